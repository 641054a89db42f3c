"""Which words of the book's prose count as a cross-reference."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.authoring.links import mentions


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("As Chapter 3 showed.", ["chapter 3"]),
        ("Start with chapter 1.", ["chapter 1"]),
        ("Chapter 12’s blocks", ["chapter 12"]),
        ("Chapter 4’s Figure 4.2", ["chapter 4", "figure 4.2"]),
        ("In Chapter 3, 40 numbers were enough", ["chapter 3"]),
        ("Chapters 4, 6 and 13–15", ["chapter 4", "chapter 6", "chapter 13", "chapter 15"]),
        ("Figures 2.1 to 2.10.", ["figure 2.1", "figure 2.10"]),
        ("Question 3.1(b) and Exercise 3.2", ["question 3.1", "exercise 3.2"]),
        ("Chapter 2 of this book", ["chapter 2"]),
        ("Figure 3.2 of Chapter 3", ["figure 3.2", "chapter 3"]),
        ("the detector of Chapter 18", ["chapter 18"]),
        ("Chapter 7 of Szeliski", []),
        ("Chapters 9 and 11 of ", []),
        ("Szeliski (2022), Chapter 7", []),
        ("Its Figure 4.1 shows", []),
        ("Nielsen’s chapter 2", []),
        ("as in Figure 3 there", []),
    ],
)
def test_what_a_sentence_mentions(text, labels):
    assert [mention.label for mention in mentions(text)] == labels


WORDS = ["Chapter", "Chapters", "Figure", "Figures", "3", "12.10", "and", "of", ",", ".", "–", "\n"]


@given(st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_mentions_do_not_overlap_and_each_ends_with_its_number(text):
    done = 0
    for mention in mentions(text):
        assert done <= mention.start
        assert text[mention.start : mention.end].endswith(mention.number)
        done = mention.end
