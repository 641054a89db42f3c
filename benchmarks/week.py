"""Time an instructor's commands, on a Canvas download in which no two submissions are the same.

Usage: python -m benchmarks.week [--chapter pca] [--sizes 30 1000]
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from autograder import files
from autograder.instructor.sample_class import SAMPLE_ANSWER, hand_in

from .classes import student
from .common import MATERIALS, run, seconds, with_one_mistake
from .similarity import SECOND_SOLUTIONS, disguised

COMMANDS = {
    "collect": ["download.zip", "--roster", "gradebook.csv"],
    "grade": [],
    "feedback": [],
    "export": ["--into", "gradebook.csv", "-o", "filled.csv"],
    "report": [],
}


def prepare(course: Path, name: str, size: int) -> None:
    """Half start from the references and have a mistake, and half from other solutions."""
    run(course.parent, "autograder", "init", course.name)
    files.write(course / "course.toml", f"[{name}]\nwritten_questions = false\n")
    run(course, "autograder", "release", name)
    chapter, model = MATERIALS.chapter(name), course.parent / "model"
    right = MATERIALS.references_for(chapter)
    hand_in(course / "release" / f"{name}.zip", right, SAMPLE_ANSWER, model)
    work, upload, download = files.read_all(model), course.parent / "upload.zip", {}
    rows = [f"Student,ID,SIS User ID,SIS Login ID,Section,{name} (1)", "Points Possible,,,,,100"]
    for number in range(size):
        sources = with_one_mistake(chapter, number // 2) if number % 2 else SECOND_SOLUTIONS
        own = {each: disguised(sources[each], number, edits=0.25) for each in chapter.modules}
        files.write_zip(upload, work | files.as_files("lib", own))
        download[f"student_{5000 + number}_{90000 + number}_work.zip"] = upload.read_bytes()
        rows.append(f"Student No{number},{5000 + number},,{student(number)},Vision,")
    files.write_zip(course / "download.zip", download)
    files.write(course / "gradebook.csv", "\n".join(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chapter", default="pca")
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 1000])
    options = parser.parse_args()
    print("| Students |", *(f"`{command}` |" for command in COMMANDS))
    print("|---" * (len(COMMANDS) + 1) + "|")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            prepare(course := Path(scratch, "course"), options.chapter, size)
            times = [
                seconds(partial(run, course, "autograder", command, options.chapter, *arguments))
                for command, arguments in COMMANDS.items()
            ]
            filled = (course / "filled.csv").read_text(encoding="utf-8").splitlines()[2:]
            assert sum(not row.endswith(",") for row in filled) == size
        print(f"| {size:,} |", *(f"{each:.1f} |" for each in times), flush=True)


if __name__ == "__main__":
    main()
