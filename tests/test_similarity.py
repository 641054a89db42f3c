"""Which submissions count as similar."""

import random

import pytest
from support import CHAPTERS, MATERIALS, REFERENCES, STUBS, with_body

from autograder.instructor.report.own_code import MAX_CHARACTERS, Starter
from autograder.instructor.report.similarity import find_similar, members, size
from autograder.sources import definition_text
from benchmarks.similarity import SECOND_SOLUTIONS, disguised, evidence

STARTER = Starter(MATERIALS.chapter("knn").exercises, STUBS, [STUBS["knn"]])


def fingerprints(source):
    return STARTER.fingerprints(STARTER.excerpts({"knn": source}))


def invented(seed):
    """The fingerprints of a submission that is like no other."""
    return {name: {hash((seed, name, n)) for n in range(60)} for name in "abcdefghij"}


def sharing(seed, source, names):
    return invented(seed) | {name: invented(source)[name] for name in names}


def groups(students):
    return [members(pairs) for pairs in find_similar(invented(0), students).groups]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.id)
def test_disguised_copies_are_listed_and_independent_solutions_are_not(chapter):
    found = evidence(chapter)
    assert found["independent"] < 1 <= min(found["renamed"], found["edited"])


def test_names_layout_comments_and_the_stub_count_for_nothing():
    assert fingerprints(disguised(REFERENCES["knn"])) == fingerprints(REFERENCES["knn"])
    assert size(fingerprints(STUBS["knn"])) == 0
    commented = "".join(f"    # {line}\n" for line in REFERENCES["knn"].splitlines())
    assert size(fingerprints(STUBS["knn"].replace("    # YOUR CODE HERE\n", commented))) == 0


def test_code_that_is_moved_to_a_helper_is_still_found():
    helper = definition_text(REFERENCES["knn"], "holdout_split").replace("holdout_split", "mine")
    moved = f"{helper}\ndef holdout_split(*given):\n    return mine(*given)\n"
    assert fingerprints(moved)["holdout_split"] >= fingerprints(REFERENCES["knn"])["holdout_split"]


def test_only_the_matching_text_is_marked():
    body = "note = {'é': [n**2 for n in range(9)]}  # my own"
    excerpt = STARTER.excerpts(with_body("knn.holdout_split", body))["holdout_split"]
    pieces = excerpt.marked(fingerprints(REFERENCES["knn"])["holdout_split"])
    marked = [text for text, is_marked in pieces if is_marked]
    assert "".join(text for text, _ in pieces) == excerpt.text
    assert "for label in np.unique(y):" in marked
    assert not any(word in text for text in marked for word in ("def ", "note", "my own"))


def test_huge_binary_and_unparsable_modules_are_survived():
    for source in (random.Random(0).randbytes(9999).decode(errors="replace"), "(" * 9999, "def"):
        assert fingerprints(source) == {}
    huge = "def vote():\n    x = [\n" + "        1 + 2,\n" * 20_000 + "    ]\n"
    assert len(STARTER.excerpts({"knn": huge})["vote"].text) == MAX_CHARACTERS
    assert fingerprints(huge) == {"vote": set()}


def test_a_copied_pair_is_found_without_the_reference():
    students = [SECOND_SOLUTIONS["knn"], STUBS["knn"], STUBS["knn"]]
    students.append(disguised(students[0], edits=0.25))
    found = find_similar(fingerprints(REFERENCES["knn"]), [*map(fingerprints, students)])
    assert [*map(members, found.groups)] == [[1, 4]]


def test_a_few_copied_exercises_are_enough_and_one_is_not():
    assert groups([invented(1), sharing(2, 1, "abc"), sharing(3, 1, "j")]) == [[1, 2]]


def test_what_much_of_the_class_writes_alike_is_discounted():
    found = find_similar(invented(0), [sharing(n, 0, "abcde") for n in range(1, 31)])
    assert (found.groups, len(found.commonplace)) == ([], 30)


def test_hundreds_of_copies_make_one_group_and_hide_no_pair():
    copies = [sharing(n, 1, "abcdefghi") for n in range(1, 301)]
    found = find_similar(invented(0), [*copies, invented(301), sharing(302, 301, "abcd")])
    assert [len(pairs) for pairs in found.groups] == [299, 1]


def test_a_whole_copy_is_listed_though_each_piece_of_it_is_common():
    halves = [sharing(n, 0, "abcde" if n % 2 else "fghij") for n in range(1, 31)]
    assert groups([*halves, invented(0)]) == [[0, 31]]
