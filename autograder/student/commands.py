"""The student's commands. Each returns its exit status."""

import json
from pathlib import Path

from ..checking import text_report
from ..checking.results import Result, total
from ..checking.verdict import Run
from ..checking.worker import Worker
from ..declare import Chapter
from ..errors import EpipoleError, UsageError, unknown
from ..handout import Release
from ..materials import find_installed, installed
from ..sources import definition_text
from ..stubs import named_by, without_markers
from . import delivery, submission
from .debugging import run_here
from .workspace import Selection, Workspace, borrowed_notice, select


def start(folder: Path) -> int:
    _describe(delivery.start(Workspace(folder)))
    print(f"Next: go to {folder}, run `jupyter lab` and open {installed().chapters()[0].id}.ipynb.")
    return 0


def add(archive: Path) -> int:
    workspace = Workspace.around(Path.cwd()) or Workspace(Path.cwd())
    chapter, delivered = delivery.add(workspace, archive)
    _describe(delivered)
    print(f"Next: run `jupyter lab` in {workspace.root} and open {chapter}.ipynb.")
    return 0


def _describe(delivered: delivery.Delivery) -> None:
    for verb, names in [("Added", delivered.added), ("Updated", delivered.updated)]:
        if names:
            print(f"{verb} {', '.join(names)}.")
    for name in delivered.beside:
        print(f"You had edited {Path(name).name}, so it is kept. Its new version is {name}.")
    if not any(vars(delivered).values()):
        print("Your notebooks and lib/ are up to date.")


def list_exercises(as_json: bool) -> int:
    workspace = Workspace.around(Path.cwd())
    chapters = workspace.chapters() if workspace else installed().chapters()
    if as_json:
        releases = workspace.releases() if workspace else {}
        print(json.dumps([_listing(each, releases.get(each.id)) for each in chapters], indent=2))
        return 0
    for chapter in chapters:
        print(f"{chapter.number:>2}  {chapter.id}: {chapter.title}")
        for exercise in chapter.exercises:
            worth = f"{exercise.points:g} pt" if exercise.points else "does not count"
            print(f"      {exercise.id:<44} {worth}")
    return 0


def _listing(chapter: Chapter, release: Release | None) -> dict[str, object]:
    rows = [
        {
            "id": exercise.id,
            "points": exercise.points,
            "mistakes": len(
                release.key(exercise).mistakes()
                if release
                else installed().mistakes(chapter.id, exercise.name)
            ),
        }
        for exercise in chapter.exercises
    ]
    return {"id": chapter.id, "title": chapter.title, "exercises": rows}


def check(name: str | None, as_json: bool, watch: bool, debug: bool) -> int:
    workspace = Workspace.here()
    selection = workspace.select(name)
    with Worker() as worker:
        if not debug:
            workspace.warm_up(selection, worker, freeze=True)
        run = run_here if debug else worker.run
        if watch:
            _watch(workspace, selection, run, as_json)
        return _check_once(workspace, selection, run, as_json)


def _watch(workspace: Workspace, selection: Selection, run: Run, as_json: bool) -> None:
    """Check now and after every save, until interrupted."""
    import watchfiles

    checked = None
    # Waking now and then also catches a save made before the watcher was ready.
    events = watchfiles.watch(workspace.root, rust_timeout=1000, yield_on_timeout=True)
    while True:
        try:
            if (code := workspace.code()) != checked:
                checked = code
                _check_once(workspace, selection, run, as_json)
                if not as_json:
                    print("Watching lib/. Press Ctrl+C to stop.\n", flush=True)
        except EpipoleError as error:
            print(error, flush=True)
        next(events)


def _check_once(workspace: Workspace, selection: Selection, run: Run, as_json: bool) -> int:
    results: list[Result] = []
    for result in workspace.check(selection, run):
        results.append(result)
        if not as_json:
            print(text_report.report(result), flush=True)
    passed = sum(result.status == "passed" for result in results)
    if as_json:
        keys = ("id", "status", "score", "points", "mistake")
        rows = [{key: getattr(result, key) for key in keys} for result in results]
        print(json.dumps(rows, indent=2), flush=True)
    else:
        points = sum(result.points for result in results)
        print(
            f"\n{passed} of {len(results)} passed, {total(results):g}/{points:g} points.", end=" "
        )
        print(f"Ran {workspace.lib}")
    return int(passed < len(results))


def solution(name: str) -> int:
    materials = installed()
    chapters = materials.chapters()
    for chapter in chapters:
        for number, question in enumerate(chapter.questions, 1):
            if name == f"{chapter.id}.q{number}":
                print(materials.answers(chapter.id)[question.name])
                return 0
    (_, exercise), *others = select(chapters, name)
    if others:
        raise UsageError(f'"{name}" is a chapter. Name one exercise, such as "{exercise.id}".')
    print(without_markers(definition_text(materials.references[exercise.module], exercise.name)))
    return 0


def borrow(names: list[str], give_back: bool) -> int:
    workspace = Workspace.here()
    borrowed = workspace.state()["borrowed"]
    offered = borrowed if give_back else [each for g in workspace.lenders() for each in g.ids]
    chosen = list(borrowed) if give_back and not names else []
    for name in names:
        matching = named_by(name, offered)
        if not matching and give_back:
            raise UsageError(f'"{name}" is not borrowed. `epipole borrow` shows what is.')
        if not matching and not find_installed():
            given = ", ".join(dict.fromkeys(offered)) or "none"
            raise UsageError(f'Your instructor has not given out "{name}". Given out: {given}.')
        if not matching:
            raise unknown("exercise", name, offered)
        chosen += matching
    kept = [each for each in borrowed if each not in chosen]
    borrowed = kept if give_back else list(dict.fromkeys(borrowed + chosen))
    workspace.save_state(borrowed=borrowed)
    print(borrowed_notice(borrowed) if borrowed else "Nothing is borrowed: all code is your own.")
    return 0


def submit(name: str) -> int:
    workspace = Workspace.here()
    chapter = workspace.chapter(name)
    selection = select([chapter])
    with Worker() as worker:
        workspace.warm_up(selection, worker, freeze=True)
        status = _check_once(workspace, selection, worker.run, as_json=False)
    gaps = submission.written_gaps(workspace, chapter)
    for gap in gaps:
        print(gap)
    unfinished = bool(status or gaps)
    path = submission.pack(workspace, chapter)
    print(f"Wrote {path}. Upload that file{', or finish the above first' if unfinished else ''}.")
    return int(unfinished)
