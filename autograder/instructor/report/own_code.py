"""What a student wrote for each exercise, and its fingerprints."""

import builtins
import io
import keyword
import re
import tokenize
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from copydetect.utils import get_copied_slices, hashed_kgrams
from numpy.typing import NDArray

from ...declare import Exercise
from ...sources import Sources, definition_text, definitions
from .similarity import Fingerprints

RUN = 8  # a fingerprint is the hash of this many tokens in a row
MAX_CHARACTERS, MAX_HELPERS = 20_000, 10  # that are read for one exercise

_DOCSTRING = re.compile(r'^ +r?""".*?"""\n', re.MULTILINE | re.DOTALL)
_NOT_OWN_WORK = {"def", "class", "import", "from", "@"}


class Token(NamedTuple):
    """`kind` is the same whatever a variable is called."""

    kind: str
    start: int
    end: int


@dataclass(frozen=True)
class Excerpt:
    """An exercise's definition, less the stub's docstrings, and the student's helpers that it uses.

    Attributes:
        given: The stub's statements, which are left out of the comparison.
    """

    exercise: str
    text: str
    given: frozenset[tuple[str, ...]]

    def hashes(self) -> list[int]:
        return _hashes(self._tokens(), self.exercise).tolist()

    def marked(self, shared: Collection[int]) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether these fingerprints cover it."""
        tokens, cuts = self._tokens(), [0]
        places = np.flatnonzero(np.isin(_hashes(tokens, self.exercise), list(shared)))
        for first, last in get_copied_slices(places, RUN).T:
            for token in tokens[first:last]:
                if len(cuts) > 1 and not self.text[cuts[-1] : token.start].strip(" ,()"):
                    cuts[-1] = token.end
                else:
                    cuts += [token.start, token.end]
        pieces = zip(cuts, [*cuts[1:], None], strict=True)
        return [(self.text[start:end], bool(at % 2)) for at, (start, end) in enumerate(pieces)]

    def _tokens(self) -> list[Token]:
        own = (each for each in _statements(self.text) if _kinds(each) not in self.given)
        return [token for statement in own for token in statement]


class Starter:
    """What students start from. `handed_out` is the stubs, with any references that were given."""

    def __init__(
        self, exercises: Iterable[Exercise], stubs: Sources, handed_out: Iterable[str]
    ) -> None:
        self.exercises = list(exercises)
        self._names = {module: set(definitions(stub)) for module, stub in stubs.items()}
        texts = {e.name: definition_text(stubs[e.module], e.name) for e in self.exercises}
        self._docstrings = {name: _DOCSTRING.findall(text) for name, text in texts.items()}
        self._given = {name: frozenset(map(_kinds, _statements(t))) for name, t in texts.items()}
        tokens = [token for text in handed_out for each in _statements(text) for token in each]
        self._hashes = {each for name in texts for each in _hashes(tokens, name).tolist()}

    def excerpts(self, sources: Sources) -> dict[str, Excerpt]:
        """By exercise, where it is defined. A helper goes with the first exercise to use it."""
        found = {}
        modules = {exercise.module for exercise in self.exercises}
        defined = {module: definitions(sources.get(module, "")).keys() for module in modules}
        helpers = {module: defined[module] - self._names[module] for module in modules}
        for exercise in self.exercises:
            if exercise.name in defined[exercise.module]:
                text = self._text(exercise.name, sources[exercise.module], helpers[exercise.module])
                found[exercise.name] = Excerpt(exercise.name, text, self._given[exercise.name])
        return found

    def fingerprints(self, excerpts: dict[str, Excerpt]) -> Fingerprints:
        """Less those of the code that was handed out."""
        return {name: set(each.hashes()) - self._hashes for name, each in excerpts.items()}

    def _text(self, name: str, source: str, helpers: set[str]) -> str:
        texts = [definition_text(source, name)]
        for docstring in self._docstrings[name]:
            texts[0] = texts[0].replace(docstring, "")
        for text in texts:
            for word in re.findall(r"\w+", text[:MAX_CHARACTERS]) if helpers else ():
                if word in helpers and len(texts) <= MAX_HELPERS:
                    helpers.remove(word)
                    texts.append(definition_text(source, word))
        return "\n\n".join(texts)[:MAX_CHARACTERS]


def _hashes(tokens: list[Token], exercise: str) -> NDArray[np.int64]:
    """Every run is kept: winnowing would vary with Python's hash seed. Exercises share none."""
    return hashed_kgrams(_kinds(tokens), RUN).astype(np.int64) ^ hash(exercise)


def _kinds(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(token.kind for token in tokens)


def _statements(text: str) -> Iterator[list[Token]]:
    """Without comments, docstrings, signatures, imports, commas or layout.

    copydetect's own filter is not used, as it makes `np.sum` and `np.exp` alike.
    """
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    statement: list[Token] = []
    before = ("", "")
    with suppress(tokenize.TokenError, SyntaxError):  # a long text was cut short
        for each in _ungrouped(tokenize.generate_tokens(io.StringIO(text).readline)):
            if each.type == tokenize.NEWLINE:
                if len(statement) > 1 and statement[0].kind not in _NOT_OWN_WORK:
                    yield statement
                statement = []
            elif kind := _kind(each, before):
                start, end = (starts[row - 1] + column for row, column in (each.start, each.end))
                statement.append(Token(kind, start, end))
                before = (before[1], each.string)


def _ungrouped(tokens: Iterable[tokenize.TokenInfo]) -> Iterator[tokenize.TokenInfo]:
    """Keeps only the round brackets of calls, as a formatter adds and removes others."""
    is_call, last = [], ""
    for token in tokens:
        is_kept = True
        if token.string == "(":
            is_kept = last in (")", "]") or (last.isidentifier() and not keyword.iskeyword(last))
            is_call.append(is_kept)
        elif token.string == ")" and is_call:
            is_kept = is_call.pop()
        if is_kept:
            yield token
        last = token.string


def _kind(token: tokenize.TokenInfo, before: tuple[str, str]) -> str:
    text = token.string
    if token.type == tokenize.NAME:
        is_attribute = before[1] == "." and before[0] != "self"
        is_fixed = is_attribute or keyword.iskeyword(text) or text in vars(builtins)
        return text if is_fixed else "name"
    if token.type == tokenize.STRING:
        return "text"
    return text if token.type in (tokenize.OP, tokenize.NUMBER) and text != "," else ""
