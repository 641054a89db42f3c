"""The book, built from a copy of the tree and read in Chromium."""

import io
import re
import runpy
import shutil
import sys
import threading
from base64 import b64encode
from contextlib import contextmanager
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from os.path import normpath
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from PIL import Image
from secrecy import leaks
from support import MATERIALS, edit_notebook, local_page, run

from autograder import files
from autograder.authoring import gallery

pytestmark = pytest.mark.book
BUILD = "from jupyter_book.cli.main import main; main()"
FAULTS = Path(__file__).with_name("page_faults.js").read_text(encoding="utf-8")
OTHER_PAGES = sorted(
    path.relative_to(MATERIALS.root).with_suffix(".html").as_posix()
    for path in MATERIALS.root.glob("book/**/*.md")
)


def build(root, *options, status=0, settings=None):
    done = run(
        sys.executable,
        "-P",
        "-c",
        BUILD,
        "build",
        *options,
        ".",
        cwd=root,
        status=status,
        env={"PYTHONPATH": str(root), **(settings or {})},
    )
    executed = re.findall(r"(\w+)\.(?:ipynb|md): Executing notebook", done.stdout)
    return set(executed), done


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    for name in ("autograder", "book", "epipole", "lib", "notebooks", "solutions"):
        shutil.copytree(MATERIALS.root / name, root / name)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(MATERIALS.root / name, root)
    assert build(root)[0] == {*MATERIALS.chapter_ids(), "primer"}
    return root


@pytest.fixture(scope="module")
def site(book):
    handler = partial(SimpleHTTPRequestHandler, directory=book / "_build/html")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def pages(book):
    html = book / "_build/html"
    return sorted([*html.glob("book/**/*.html"), *html.glob("notebooks/*.html")])


def test_it_holds_no_reference_code_and_no_path_of_this_machine(book):
    published = files.read_all(book / "_build/html")
    published = {name: data for name, data in published.items() if not name.startswith("_static")}
    for page in pages(book):  # highlighting cuts code into spans
        text = unescape(re.sub(r"<[^>]+>", "", page.read_text(encoding="utf-8")))
        published[f"text of {page.name} in {page.parent.name}"] = text.encode()
    assert leaks(published) == []
    assert [name for name, data in published.items() if str(book).encode() in data] == []


def test_every_local_link_and_anchor_leads_somewhere(book):
    texts = {page: page.read_text(encoding="utf-8") for page in pages(book)}
    anchors = {page: set(re.findall(r' id="([^"]+)"', text)) for page, text in texts.items()}
    broken = []
    for page, text in texts.items():
        for link in set(re.findall(r'(?:href|src)="([^"]+)"', text)):
            parts = urlsplit(unescape(link))
            target = Path(normpath(page.parent / unquote(parts.path))) if parts.path else page
            anchored = not parts.fragment or unquote(parts.fragment) in anchors.get(target, ())
            if not (parts.scheme or (anchored and target.exists())):
                broken.append((page.name, link))
    assert broken == []


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for all the pages, and what they asked of other hosts."""
    return local_page(browser)


def faults(page):
    """What is wrong with the open page, on a desktop and on a phone. A page is loaded only once."""
    page.wait_for_function(
        "() => [...document.querySelectorAll('.math')].every(m => m.querySelector('mjx-math'))"
    )
    found = []
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        found += [f"{fault} (at {width} px)" for fault in page.evaluate(FAULTS)]
    return found


def read(tab, address):
    """Open a page, which must have no fault and ask nothing of another host."""
    page, elsewhere = tab
    elsewhere.clear()
    page.goto(address)
    assert faults(page) + elsewhere == []
    return page


def links_in(page, selector):
    """Each link's text, and where it leads."""
    script = "all => all.map(a => [a.textContent, a.pathname + a.hash])"
    return [tuple(link) for link in page.locator(f"{selector} a").evaluate_all(script)]


@pytest.mark.browser
@pytest.mark.parametrize("name", OTHER_PAGES)
def test_a_page_reads_well(site, tab, name):
    read(tab, f"{site}/{name}")


def picture(colour, size=(300, 100)):
    saved = io.BytesIO()
    Image.new("RGBA", size, colour).save(saved, "PNG")
    return f"data:image/png;base64,{b64encode(saved.getvalue()).decode()}"


@pytest.mark.browser
def test_each_kind_of_fault_is_noticed(site, tab):
    planted = {
        "unrendered formula": r"<p class='math'>\(\nosuch{x}\)</p>",
        "unrendered markup": "<p>$x^2$</p>",
        "warning in an output": "<p class='cell_output'><i class='output'>UserWarning: x</i></p>",
        "no alt text": f"<img src='{picture('white')}'>",
        "figure too small": f"<img alt='wide' src='{picture('white', (3000, 100))}'>",
        "stretched figure": f"<img alt='a' style='aspect-ratio: 1' src='{picture('red')}'>",
        "dark on dark": f"<img alt='a' style='background: none' src='{picture('#0000')}'>",
        "faint text in the dark theme": "<p style='color: #222'>dark</p>",
        "sideways scroll": "<div style='width: 500px'>wide</div>",
    }  # fmt: skip
    page = read(tab, f"{site}/book/conventions.html")
    plant = "(article, html) => { article.innerHTML = html; return MathJax.typesetPromise() }"
    page.locator("article").first.evaluate(plant, "".join(planted.values()))
    assert {fault.partition(":")[0] for fault in faults(page)} == set(planted)


@pytest.mark.browser
@pytest.mark.parametrize("chapter", MATERIALS.chapters(), ids=lambda chapter: chapter.id)
def test_a_chapter_reads_well_with_its_exercises_figures_and_downloads(site, tab, chapter):
    page = read(tab, f"{site}/notebooks/{chapter.id}.html")
    titles = page.locator(".admonition.exercise > .admonition-title").all_inner_texts()
    assert [title.split(":")[0] for title in titles] == [
        f"Exercise {chapter.number}.{number + 1}" for number in range(len(chapter.exercises))
    ]
    reports = page.locator(".epipole-result").all_inner_texts()
    assert [report[0] for report in reports] == ["✓"] * len(chapter.exercises)
    boxes = page.locator(".admonition.exercise").evaluate_all("all => all.map(box => box.id)")
    names = [f"{chapter.id}-{exercise.name}" for exercise in chapter.exercises]
    assert boxes == [name.lower().replace("_", "-") for name in names]  # feedback links to these
    figures = page.locator(".cell_output[id^=figure-] img").count()
    assert figures == page.locator(".cell_output img").count()
    assert figures == page.locator(".figure-caption").count()
    links = page.locator(".chapter-links a[download]").evaluate_all("all => all.map(a => a.href)")
    expected = [MATERIALS.notebook(chapter.id)]
    expected += [MATERIALS.root / "lib" / f"{module}.py" for module in chapter.modules]
    assert [page.request.get(link).body() for link in links] == [p.read_bytes() for p in expected]


@pytest.mark.browser
def test_search_finds_a_chapter_and_its_function(site, browser):
    page, _ = local_page(browser)
    page.goto(f"{site}/search.html?q=whiten")
    page.get_by_text("Search finished").wait_for()
    links = page.locator("#search-results a").evaluate_all("all => all.map(a => a.pathname)")
    assert {"/notebooks/pca.html", "/book/reference/pca.html"} <= set(links)


@pytest.mark.browser
def test_the_glossary_index_chart_and_gallery_lead_to_the_chapters(site, tab):
    page, _ = tab
    page.goto(f"{site}/book/glossary.html")
    assert links_in(page, "#term-whitening + dd") == [
        ("Chapter 3: Whitening", "/notebooks/pca.html#whitening")
    ]
    page.goto(f"{site}/book/index.html")
    index = links_in(page, ".book-index")
    assert ("3: Whitening", "/notebooks/pca.html#whitening") in index
    assert ("Exercise 1.1", "/notebooks/images.html#images-to-uint8") in index
    exercises = [text for text, _ in index if text.startswith("Exercise")]
    assert len(set(exercises)) == sum(len(chapter.exercises) for chapter in MATERIALS.chapters())
    page.goto(f"{site}/book/paths.html")
    rows = [row.split("\t") for row in page.locator("tbody tr").all_inner_texts()]
    # Panoramas declare that they need 13, and only import 1 and 15. SIFT, in turn, needs 4.
    assert [cell.strip() for cell in rows[15]] == ["16. Panoramas", "1, 13, 15", "4"]
    needed = sum(len(re.findall(r"\d+", row[1])) for row in rows)
    assert page.locator(".chart circle:not(.source)").count() == needed
    page.goto(f"{site}/book/welcome.html")
    assert [target for _, target in links_in(page, ".gallery")] == [
        f"/notebooks/{each.chapter.id}.html" for each in gallery.pictures(MATERIALS)
    ]


def test_the_capstone_does_not_look_for_the_pedestrians(book):
    assert (
        b"no video called your-video.mp4"
        in (book / "_build/html/notebooks/tracking.html").read_bytes()
    )


def test_the_gallery_is_small_and_can_be_made_again(book):
    assert gallery.readme(MATERIALS) == (MATERIALS.root / "README.md").read_text(encoding="utf-8")
    script = runpy.run_path(str(MATERIALS.root / "scripts/make_gallery.py"))
    for each in gallery.pictures(MATERIALS):
        assert (MATERIALS.root / each.path).stat().st_size < 60_000
        assert Image.open(io.BytesIO(script["thumbnail"](each, book / "_build"))).size == (320, 200)


def test_a_rebuild_executes_only_what_changed(book):
    assert build(book)[0] == set()
    edit_notebook(book / "notebooks/images.ipynb", lambda cells: cells[-1]["source"].append(" "))
    with (book / "solutions/pca.py").open("a", encoding="utf-8") as reference:
        reference.write("# edited\n")
    assert build(book)[0] == {"pca"}


@contextmanager
def edited(path, old, new):
    original = path.read_text(encoding="utf-8")
    assert old in original
    path.write_text(original.replace(old, new, 1), encoding="utf-8")
    try:
        yield
    finally:
        path.write_text(original, encoding="utf-8")


def test_a_warning_fails_the_build(book):
    with edited(book / "book/conventions.md", "\n## ", "\n[broken](absent.md)\n\n## "):
        assert "absent" in build(book, status=1)[1].stderr


MENTIONS = """
See Chapter 3, *Exercise 1.1* and Figure
3.2, or Chapters 4 and 5. Not `Chapter 6`, $\\text{Chapter 7}$, or Chapter 8 of Szeliski's book.

### Nor Chapter 9

Nothing is Chapter 99, Exercise 1.99, Figure 1.99 or Question 1.99.

## """


def test_mentions_become_links_and_a_mention_or_term_that_leads_nowhere_fails(book):
    with (
        edited(book / "book/bibliography.md", "```{bib", MENTIONS + "Works\n```{bib"),
        edited(book / "notebooks/pca.ipynb", "## Reconstruction", "## Rebuilding"),
    ):
        done = build(book, "-W", "--keep-going", status=1)[1]
    assert set(re.findall(r"undefined label: '(.*)'", done.stderr)) == {
        "chapter 99", "exercise 1.99", "figure 1.99", "question 1.99", "pca: reconstruction",
    }  # fmt: skip
    page = (book / "_build/html/book/bibliography.html").read_text(encoding="utf-8")
    assert re.findall(r'href="../notebooks/([^"]+)"><span class="std std-ref">([^<]+)', page) == [
        ("pca.html", "Chapter 3"),
        ("images.html#images-to-uint8", "Exercise 1.1"),
        ("pca.html#figure-3-2", "Figure\n3.2"),
        ("knn.html", "4"),
        ("clustering.html", "5"),
    ]


def test_only_the_chosen_chapters_are_executed(book):
    assert build(book, settings={"EPIPOLE_EXECUTE": "images", "EPIPOLE_TRAINING": "0.02"})[0] == {
        "images"
    }
    assert b"did not run this chapter" in (book / "_build/html/notebooks/pca.html").read_bytes()
