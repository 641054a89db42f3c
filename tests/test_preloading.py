"""Imports made ahead of a check, and work that a check does not repeat."""

import gc
import os
import sys
from contextlib import closing

import pytest
from support import MATERIALS, REFERENCES, run, with_body, with_mistake, write_lib

from autograder import files
from autograder.checking.key import make_key
from autograder.checking.preloading import import_ahead, imports_for
from autograder.checking.verdict import check_exercise
from autograder.checking.worker import Code, Worker
from autograder.instructor.sandbox.forks import Sandbox
from autograder.student.workspace import Workspace

CHAPTER = MATERIALS.chapter("images")
COVARIANCE = CHAPTER.exercise("covariance")
UNUSED = "colorsys"  # a module that the checker never imports
NEEDS_IT = with_body(COVARIANCE.id, f"import sys; assert {UNUSED!r} in sys.modules")


def status(worker, sources):
    key = make_key(MATERIALS, COVARIANCE)
    return check_exercise(CHAPTER, COVARIANCE, key, Code(sources, "lib"), worker.run).status


def test_a_running_worker_takes_more_imports_without_starting_again():
    with Worker() as worker:
        process = worker.start()
        worker.start(["no_such_module"])  # before it has even greeted us
        assert status(worker, NEEDS_IT) == "failed"
        worker.start([UNUSED])
        assert status(worker, NEEDS_IT) == "passed"
        assert worker.start() is process


def test_an_import_that_ends_the_worker_costs_no_points(tmp_path, monkeypatch):
    (tmp_path / "fatal.py").write_text("raise SystemExit", encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(MATERIALS.root), prepend=os.pathsep)
    with Worker() as worker:
        process = worker.start()
        worker.start(["fatal"])
        assert status(worker, REFERENCES) == "passed"
        assert worker.start() is not process


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is Linux's")
def test_the_sandbox_makes_the_imports_that_a_worker_asks_for():
    with closing(Sandbox([])) as sandbox:
        for preload, expected in [([], "failed"), ([UNUSED], "passed")]:
            with Worker(launch=sandbox.launch) as worker:
                worker.start(preload)
                assert status(worker, NEEDS_IT) == expected


def test_only_a_torch_exercise_imports_torch_ahead():
    exercises = MATERIALS.chapter("convnets").exercises
    assert not imports_for(REFERENCES, [each for each in exercises if not each.torch])
    assert imports_for({}, exercises) >= {"torch", "torch._dynamo"}


def test_importing_ahead_leaves_a_notebooks_garbage_collector_as_it_was():
    frozen = gc.get_freeze_count()
    with pytest.raises(TypeError):
        import_ahead([".relative"])
    import_ahead([UNUSED])
    assert gc.isenabled()
    assert gc.get_freeze_count() <= frozen


def test_a_faulty_exercise_that_others_call_is_run_once(workspace):
    write_lib(workspace, with_mistake("images.covariance")[0])
    space, ran = Workspace(workspace), []

    def run(chapter, exercise, *rest):
        ran.append(exercise.id)
        return worker.run(chapter, exercise, *rest)

    with Worker() as worker:
        *_, last = space.check(space.select(COVARIANCE.id) + space.select("pca.fit_pca"), run)
    assert "calls images.covariance, which does not pass" in last.notes[-1]
    assert ran.count(COVARIANCE.id) == 1


def test_tritons_objects_are_collected_at_exit_though_they_were_frozen(tmp_path):
    """The real one comes only with torch's CUDA build."""
    stand_in = "import os\nclass Cycle:\n def __del__(self, write=os.write): write(1, b'freed')\n"
    files.write(tmp_path / "triton.py", f"{stand_in}cycle = Cycle()\ncycle.itself = cycle\n")
    script = f"import {import_ahead.__module__} as m; m.import_ahead(['triton'], freeze=True)"
    assert run(sys.executable, "-c", script, cwd=tmp_path, status=0).stdout == "freed"
