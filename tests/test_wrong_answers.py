"""The signature by which the class report groups wrong answers that have no name."""

from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MATERIALS, REFERENCES, with_body, with_mistake

from autograder.checking import html_report, text_report
from autograder.checking.diagnosis import signature
from autograder.checking.key import PUBLIC, Key, make_key, run_trusted
from autograder.checking.outcome import Outcome
from autograder.checking.results import Result
from autograder.checking.verdict import check_exercise
from autograder.checking.worker import Code
from autograder.declare import Exercise
from autograder.judges import Mismatch


def verdict(name, sources, secret="a secret"):
    chapter = MATERIALS.chapter(name.partition(".")[0])
    exercise = chapter.exercise(name.partition(".")[2])

    def run(chapter, exercise, code, inputs):
        return run_trusted(code.sources, exercise, inputs)

    key = make_key(MATERIALS, exercise, secret)
    return check_exercise(chapter, exercise, key, Code(sources, "lib"), run)


def signed(body, name="images.covariance", **options):
    return verdict(name, with_body(name, body), **options).signature


def signed_value(value, expected):
    key = Key([{}], [expected], dict, hidden=True)
    return signature(Exercise("f", 1, []), key, [Outcome(value)], [Mismatch("it is wrong")])


def test_one_wrong_answer_by_two_routes_has_one_signature():
    centred = "C = X - X.mean(axis=0)\n"
    tripled = signed(centred + "return 3 * C.T @ C / len(X)")
    assert tripled == signed(centred + "return np.einsum('nd,ne', C / len(X), C + C + C)")
    assert tripled != signed(centred + "return 3.1 * C.T @ C / len(X)")
    assert tripled != signed(centred + "return 3 * C.T @ C / len(X)", secret="another")


def test_a_free_choice_of_sign_does_not_split_a_group():
    body = """
        values, vectors = np.linalg.eigh(covariance(X))
        return X.mean(axis=0), {} * vectors.T[::-1][:k], 7 * values[::-1][:k]
    """
    assert signed(body.format(1), "pca.fit_pca") == signed(body.format(-1), "pca.fit_pca") != ""


def test_exceptions_are_told_apart_by_message_but_not_by_address():
    assert signed("raise ValueError(object())") == signed(
        "_ = object(); raise ValueError(object())"
    )
    assert signed("raise ValueError('one')") != signed("raise ValueError('two')")


def test_only_an_unnamed_failure_on_hidden_cases_is_signed():
    assert verdict("images.covariance", REFERENCES).signature == ""
    assert verdict("images.covariance", with_mistake("images.covariance")[0]).signature == ""
    assert signed("return X", secret=PUBLIC) == ""


def test_students_never_see_it_and_results_without_it_load():
    result = verdict("images.covariance", with_body("images.covariance", "return X"))
    shown = html_report.report(result) + text_report.report(result) + repr(result)
    assert result.signature not in shown
    stored = asdict(result)
    del stored["signature"]
    assert Result.from_dict(stored).failures == result.failures


@given(st.integers(0, 10**6), st.integers(1, 5000), st.integers(-3, 6))
def test_rounding_noise_is_ignored_and_one_more_wrong_element_is_not(seed, size, power):
    rng = np.random.default_rng(seed)
    right = rng.uniform(1, 2, size + 1) * 10.0**power
    wrong = np.append(2 * right[0], right[1:])
    noisy = wrong * (1 + rng.normal(0, 1e-13, size + 1))
    assert signed_value(noisy, right) == signed_value(wrong, right)
    assert signed_value(np.append(wrong[:-1], 0), right) != signed_value(wrong, right)


@pytest.mark.filterwarnings("error")
def test_odd_values_are_signed_apart_and_without_a_warning():
    odd = [None, "\ud800", [], {"a": 1}, np.empty((0, 3)), 1j, [[1, 2], "x"], np.zeros(10**6)]
    odd += [np.array([np.nan, 1, 2]), np.array([0, np.nan, 2])]
    odd += [np.full(3, np.nan), np.full(3, 1e308), np.ones(3, dtype=bool)]
    assert len({signed_value(value, np.arange(3.0)) for value in odd}) == len(odd)
