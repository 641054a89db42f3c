"""Take the instructor guide's pictures, of the class that `epipole demo` makes.

Usage, with `chromium` on PATH: python scripts/make_screenshots.py
"""

import io
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from autograder import files
from autograder.instructor.course import Course
from autograder.instructor.demo import CHAPTER, demo
from autograder.instructor.layout import Layout

ROOT = Path(__file__).resolve().parents[1]
STUDENT = "student-05"


def save(page: Page, name: str, width: int, height: int, centre: str = "") -> None:
    page.set_viewport_size({"width": width, "height": height})
    if centre:
        page.locator(centre).evaluate("box => box.scrollIntoView({block: 'center'})")
    shot = page.screenshot()
    saved = io.BytesIO()
    Image.open(io.BytesIO(shot)).convert("RGB").quantize(128).save(saved, "PNG", optimize=True)
    files.write(ROOT / "book" / "screenshots" / f"{name}.png", saved.getvalue())


def main() -> None:
    sys.path.append(str(ROOT / "tests"))
    jupyterlab = import_module("support").jupyterlab
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        demo(root := Path(scratch, "demo"))
        layout = Layout(course := Course(root))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(device_scale_factor=1.5)

        page.goto((course.private / CHAPTER / "report.html").as_uri())
        save(page, "report", 900, 800)
        page.goto((layout.folder("feedback", CHAPTER, STUDENT) / f"{CHAPTER}.html").as_uri())
        save(page, "feedback", 900, 682)

        with layout.gradebook() as gradebook:
            submission = gradebook.find_submission_notebook(CHAPTER, CHAPTER, STUDENT).id
        with jupyterlab(root, Path(scratch)) as address:
            page.route("https://**", lambda route: route.abort())
            page.goto(address("lab"))  # signs in
            page.goto(address(f"formgrader/submissions/{submission}/"), wait_until="networkidle")
            question = course.chapter(CHAPTER).questions[0].cell
            save(page, "marking", 1200, 460, centre=f"input#{question}")


if __name__ == "__main__":
    main()
