"""Cut the gallery's pictures out of a built book's figures, and rewrite the README's gallery.

Usage, after `make book`: python scripts/make_gallery.py [_build]
"""

import io
import sys
from pathlib import Path

from bs4 import BeautifulSoup
from PIL import Image, ImageOps

from autograder import files
from autograder.authoring import gallery
from autograder.materials import installed

SIZE = (320, 200)


def figure(picture: gallery.Picture, build: Path) -> Image.Image:
    path = build / "html" / "notebooks" / f"{picture.chapter.id}.html"
    if not path.exists():
        sys.exit(f"There is no {path}. Run `make book` first.")
    drawn = [
        path.parent / str(image["src"])
        for cell in BeautifulSoup(path.read_bytes(), "html.parser").select("div.cell")
        if picture.cell in cell.get_text()
        for image in cell.select(".cell_output img")
    ]
    if len(drawn) != 1:
        sys.exit(f"In {path}, `{picture.cell}` picks out {len(drawn)} figures, and not one.")
    with Image.open(drawn[0]) as image:
        image.seek(picture.frame)
        return image.convert("RGB")


def thumbnail(picture: gallery.Picture, build: Path) -> bytes:
    image = figure(picture, build)
    left, top, right, bottom = picture.crop
    box = (left * image.width, top * image.height, right * image.width, bottom * image.height)
    saved = io.BytesIO()
    small = ImageOps.fit(image.crop(box), SIZE, Image.Resampling.LANCZOS)
    small.save(saved, "JPEG", quality=85, optimize=True)
    return saved.getvalue()


def main(build: str = "_build") -> None:
    materials = installed()
    made = {each.path: thumbnail(each, Path(build)) for each in gallery.pictures(materials)}
    files.write_all(materials.root, made | {"README.md": gallery.readme(materials).encode()})


if __name__ == "__main__":
    main(*sys.argv[1:])
