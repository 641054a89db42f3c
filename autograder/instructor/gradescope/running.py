"""Grade the one submission in Gradescope's container, and write `results.json`."""

import json
import tempfile
from pathlib import Path, PurePosixPath
from typing import Any

from ... import files
from ...checking import text_report
from ...checking.results import Result, total
from ...checking.worker import Code
from ...declare import Chapter
from ...errors import CannotGrade
from ...stored import read_record
from ..book_links import Section
from ..collecting.archives import Refused, Unpacker, open_download
from ..collecting.arranging import Expected, arrange
from ..grading import Grader
from ..submitted import read_code
from .bundle import KEYS, RECORD
from .container import launcher, seal

# Students may submit any number of times, and each verdict tells a little of the hidden cases.
_VISIBILITY = "after_published"


def run(home: Path) -> None:
    target = home / "results" / "results.json"
    target.unlink(missing_ok=True)
    seal(home)
    record = read_record(home / "source" / RECORD)
    keys = files.read_all(home / "source" / KEYS)
    grader = Grader(record["declaration"], keys, record["references"], record["points"])
    code, problems = _find_work(home / "submission", Expected(**record["expected"]), grader.chapter)
    results = []
    if code:
        launch = launcher(grader.references)
        results = grader.grade(code, launch)
        if any(result.status == "failed" for result in results):
            grader.require_fair(launch)
    sections = {cell: Section(**each) for cell, each in record["sections"].items()}
    verdicts = [
        _verdict(result, f"{grader.chapter.number}.{number}", sections)
        for number, result in enumerate(results, 1)
        if result.points
    ]
    report = {
        "score": total(results),
        "visibility": _VISIBILITY,
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [_receipt(code, problems), *verdicts],
    }
    files.write(target, json.dumps(report, indent=2))


def _find_work(upload: Path, expected: Expected, chapter: Chapter) -> tuple[Code | None, list[str]]:
    """The modules, as `collect` would find them, and what the student should put right."""
    unpacker, given = Unpacker(), {PurePosixPath(name).name for name in expected.released}
    try:
        with open_download(upload) as members:
            arranged = arrange(unpacker.unzip(unpacker.read(members), given), expected)
    except Refused as reason:
        return None, [f"The upload is refused: {reason}."]
    problems = [f"The upload {problem}" for problem in arranged.problems]
    with tempfile.TemporaryDirectory() as folder:
        files.write_all(Path(folder), arranged.files)
        try:
            return read_code(Path(folder), chapter), problems
        except CannotGrade as problem:
            return None, problems or [str(problem)]


def _receipt(code: Code | None, problems: list[str]) -> dict[str, Any]:
    """Shown at once, while there is time to upload again."""
    if code:
        found = ", ".join(f"lib/{module}.py" for module in code.sources)
        outcome = f"Graded: {found}. Scores appear when your instructor publishes them."
    else:
        outcome = "Nothing could be graded. Run `epipole submit`, and upload the zip that it makes."
    return {
        "name": "Your upload",
        "number": "0",
        "status": "failed" if problems else "passed",
        "output": text_report.printable("\n".join([*problems, outcome])),
        "visibility": "visible",
    }


def _verdict(result: Result, number: str, sections: dict[str, Section]) -> dict[str, Any]:
    name, output = result.id.partition(".")[2], text_report.report(result)
    if result.status != "passed" and (section := sections.get(name)):
        output += f"\n  In the book, read “{section.title}”. {section.url}".rstrip()
    return {
        "name": name,
        "number": number,
        "score": result.score,
        "max_score": result.points,
        "output": output,
    }
