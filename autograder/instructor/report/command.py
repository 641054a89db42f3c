"""`epipole report`: gather what the class did, and write the page."""

import warnings
from pathlib import Path
from typing import Any

from ... import files
from ...checking.html_report import templates
from ...checking.text_report import printable
from ...declare import Chapter
from ...errors import UsageError
from ..book_links import teaching_sections
from ..standings import Standings
from . import mistakes
from .attention import count_problems, needing_attention
from .class_code import ClassCode
from .comparisons import compare
from .scores import distributions, pass_rates


def write_report(standings: Standings, output: Path | None) -> int:
    path = output or standings.layout.course.private / standings.name / "report.html"
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise UsageError(f"{path} is no name for a page. Give one such as report.html.")
    page = templates.get_template("report/page.html").render(
        standings=standings,
        distributions=distributions(standings),
        rates=pass_rates(standings),
        attention=needing_attention(standings),
        problem_count=count_problems(standings),
        **_of_chapter(standings, standings.chapter) if standings.chapter else {},
    )
    files.write(path, page.encode(errors="replace"))
    print(printable(f"The class report is {path}"))
    print("Keep it from students: it names them, and may show reference code.")
    return 0


def _of_chapter(standings: Standings, chapter: Chapter) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):  # Python's, on parsing students' code
        code = ClassCode.read(standings, chapter)
    return {
        "sections": teaching_sections(standings.layout.course, chapter.id),
        "named": mistakes.named_mistakes(standings),
        "unnamed": mistakes.shared_wrong_answers(standings),
        "lacks_signatures": mistakes.lacks_signatures(standings),
        "code": code,
        "comparison": compare(standings, code),
    }
