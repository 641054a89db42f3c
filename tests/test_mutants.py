"""The tools that prove the checks must themselves notice a missing or a flaky case."""

import sys
import textwrap
from dataclasses import replace

import pytest
from support import MATERIALS, module, with_body

if sys.platform != "linux":
    pytest.skip("mutants are run under Linux's limits", allow_module_level=True)

from autograder.errors import UsageError
from autograder.materials import Materials
from benchmarks.many_secrets import flaky_cases
from benchmarks.mutants import table, trials
from benchmarks.mutants.equivalents import errors, read_listed, unlisted_entries
from benchmarks.mutants.operators import mutants_of
from benchmarks.mutants.trials import Fate, try_mutants

IMAGES = MATERIALS.chapter("images")
TO_UINT8 = IMAGES.exercise("to_uint8")
UNCLIPPED = "levels = np.clip(image, 0, «1 → 2») * 255"
IN_CLONE = {"cwd": MATERIALS.root, "env": {"PYTHONPATH": str(MATERIALS.root)}, "status": 0}


def by_change(exercise):
    return {trial.change: trial for trial in try_mutants(IMAGES, exercise)}


def listed(folder, text):
    (folder / "images.toml").write_text(text, encoding="utf-8")
    return read_listed(IMAGES, folder)


@pytest.fixture(scope="module")
def whole():
    return by_change(TO_UINT8)


@pytest.fixture(scope="module")
def weakened():
    cases = [case for case in TO_UINT8.cases if case.name != "values outside [0, 1]"]
    return by_change(replace(TO_UINT8, cases=cases))


def test_a_mutant_survives_only_once_its_case_is_removed(whole, weakened):
    assert whole[UNCLIPPED].public is whole[UNCLIPPED].hidden is Fate.WRONG
    assert weakened[UNCLIPPED].survived
    assert table.meets_goals(table.count(list(whole.values()), {}))
    assert not table.meets_goals(table.count(list(weakened.values()), {}))


def test_pasted_survivors_are_set_aside_until_a_case_catches_them(whole, weakened, tmp_path):
    weak = list(weakened.values())
    entries = listed(tmp_path, "\n".join(['[[free]]\nreason = "A"', *unlisted_entries(weak, {})]))
    counts = table.count(weak, entries)
    assert counts["free"] == len(entries) > 0
    assert table.meets_goals(counts)
    assert not [*errors(weak, entries), *unlisted_entries(weak, entries)]
    assert f"to_uint8: listed, but caught: {UNCLIPPED}" in errors(list(whole.values()), entries)
    (stale,) = errors(weak, {("to_uint8", "gone"): "same", ("to_grey", "not tried"): "same"})
    assert "no such mutant" in stale


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[same]]\nto_uint8 = ['x']", "no reason"),
        ("[[alike]]\nreason = 'A'", "alike"),
        ("[[same]]\nreason = 'A'\nto_int = ['x']", "to_int"),
        ("[[same]]\nreason = 'A'\nto_uint8 = ['x', 'x']", "twice"),
        ("[[same", "images.toml"),
    ],
)
def test_a_malformed_list_is_refused(text, cause, tmp_path):
    with pytest.raises(UsageError, match=cause):
        listed(tmp_path, text)


def test_only_the_solution_is_mutated_and_each_change_has_its_own_name():
    definition = textwrap.dedent("""\
        def f(x, scale=7):
            ### BEGIN SOLUTION
            y = x.T  # a comment
            y += 1
            y += 1
            return y.sum(axis=1) < 3
            ### END SOLUTION""")
    mutants = mutants_of(definition)
    changes = {mutant.change for mutant in mutants}
    assert len(changes) == len(mutants)
    assert all("scale=7" in mutant.definition for mutant in mutants)
    assert "«y = x.T → pass»" not in changes
    assert changes >= {
        "y = x«.T → »",
        "y «+= → -=» 1",
        "«y += 1 → pass» #2",
        "return y.sum(axis=«1 → 0») < 3",
        "return y.sum(axis=1) «< → >» 3",
    }


def with_reference(body):
    materials = Materials(MATERIALS.root, MATERIALS.exercises)
    vars(materials)["references"] = with_body("images.to_uint8", body)
    return materials


def test_a_runaway_is_stopped_and_the_mutants_after_it_are_still_graded(monkeypatch):
    monkeypatch.setattr(trials, "MATERIALS", with_reference("while False:\n    pass"))
    tried = by_change(TO_UINT8)
    assert tried["while «False → True»:"].hidden is Fate.STOPPED
    assert tried[UNCLIPPED].hidden is Fate.WRONG


def test_a_solution_that_fails_under_some_secrets_is_listed():
    unlucky = with_body("images.to_uint8", "assert image.flat[0] < image.flat[1] or image.ndim < 3")
    lines = flaky_cases(IMAGES, TO_UINT8, 12, {"images": unlucky["images"]})
    assert any('the second solution fails "colour image"' in line for line in lines)
    assert not [line for line in lines if "reference" in line]


def test_the_commands_run():
    done = module("benchmarks.mutants", "images.to_uint8", **IN_CLONE)
    assert "100.0%" in done.stdout.splitlines()[-1]
    arguments = ["images.to_uint8", "--secrets", 2, "--second"]
    done = module("benchmarks.many_secrets", *arguments, **IN_CLONE)
    assert done.stdout == "images: full marks under 2 secrets\n"
