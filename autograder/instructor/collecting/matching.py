"""Decide which student each sender is. A key decides; a name decides only if nobody shares it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from nbgrader.api import Gradebook, Student

from .people import Person, as_id, as_number, folded, numbered_id
from .platforms import MOODLE, PLAIN
from .report import Report, listed

_FIX = "Give --roster with their platform id in a column lms_user_id."
_UNDO = "Correct the roster, or move the earlier attempts and submission away."


class _Index:
    """People by a property, so that a class of thousands is matched in linear time."""

    def __init__(self, people: Iterable[Person], keys: Callable[[Person], Iterable[str]]) -> None:
        self._keys, self._ids = keys, defaultdict[str, set[str]](set)
        for person in people:
            for key in filter(None, keys(person)):
                self._ids[key].add(person.id)

    def like(self, person: Person) -> set[str]:
        return {each for key in self._keys(person) for each in self._ids.get(key, ())}


def known_people(gradebook: Gradebook, folders: Iterable[str]) -> dict[str, Person]:
    return {name: Person(name) for name in folders} | {
        row.id: Person(row.id, **{ours: getattr(row, its) or "" for ours, its in _COLUMNS})
        for row in gradebook.students
    }


def candidates(
    people: Mapping[str, Person], senders: list[Person], earlier: Mapping[str, str], platform: str
) -> tuple[dict[Person, set[str]], set[Person]]:
    """Whom each sender may be, and the senders of whom only the name says so.

    `earlier` holds the answers of past runs, by key. One stands unless another key contradicts it.
    """
    indexes = [_Index(people.values(), keys) for keys in _KEYS]
    found = {s: next(filter(None, (each.like(s) for each in indexes)), set()) for s in senders}
    taken = {*earlier.values(), *(name for names in found.values() for name in names)}
    by_name, named = _Index(people.values(), lambda each: each.spellings), set()
    for sender, names in found.items():
        if past := earlier.get(sender.key):
            found[sender] = {past} if past in names else {past, *names}
        elif not names:
            free = by_name.like(sender) - taken
            found[sender] = {name for name in free if _may_be(sender, people[name], platform)}
            named.add(sender)
    return found, named


def contested(chosen: Mapping[Person, str]) -> list[Person]:
    """Those who were taken for the same student as someone else."""
    claims = Counter(map(folded, chosen.values()))
    return [sender for sender, name in chosen.items() if claims[folded(name)] > 1]


class Register:
    """Everyone that the gradebook, `submitted/` or the roster knows.

    Attributes:
        doubts: Why each sender was not identified, and whom they may be.
    """

    def __init__(
        self, gradebook: Gradebook, folders: list[str], platform: str, report: Report
    ) -> None:
        self._gradebook, self._platform, self._report = gradebook, platform, report
        self.people = known_people(gradebook, folders)
        self.doubts: dict[Person, tuple[str, set[str]]] = {}
        self.on_roster: set[str] = set()

    def enrol(self, roster: list[Person]) -> None:
        """A student whom the course knows already keeps that id, and so their marks."""
        spelt = {folded(name): name for name in self.people}
        ids = {folded(row.id) for row in roster}
        others = [each for each in self.people.values() if folded(each.id) not in ids]
        by_key = _Index(others, lambda each: [each.lms_id, folded(each.email), _padless(each)])
        by_name = _Index(filter(is_named_by_us, others), lambda each: each.spellings)
        namesakes = _Index(roster, lambda each: each.spellings)
        for row in roster:
            same = by_key.like(row)
            if not same and len(namesakes.like(row)) == 1:
                alike = by_name.like(row)
                same = {n for n in alike if _may_be(row, self.people[n], self._platform)}
            same -= self.on_roster
            name = spelt.get(folded(row.id)) or (same.pop() if len(same) == 1 else row.id)
            if folded(name) != folded(row.id):
                self._report.note(name, f"keeps this id, and is the roster's {row.id}.")
                row = replace(row, login=row.login or row.id)
            self.people[name] = _filled(replace(row, id=name), self.people.get(name, Person()))
            self.on_roster.add(name)

    def identify(self, senders: list[Person], earlier: Mapping[str, str]) -> dict[Person, str]:
        """The ids of those who can be told."""
        chosen = {}
        for sender, names in candidates(self.people, senders, earlier, self._platform)[0].items():
            if (past := earlier.get(sender.key)) and (others := names - {past}):
                problem = f"was collected as {past}, but now matches {listed(others)}."
                self._doubt(sender, f"{problem} {_UNDO}", names)
            elif name := self._one_of(names, sender):
                chosen[sender] = name
        for sender in contested(chosen):
            name = chosen.pop(sender)
            self._doubt(sender, f"is one of several who match {name}. {_FIX}", {name})
        self._remember(chosen)
        return chosen

    def _doubt(self, sender: Person, problem: str, names: set[str]) -> None:
        self._report.problem(sender.label, problem)
        self.doubts[sender] = problem, names & self.people.keys()

    def _one_of(self, names: set[str], sender: Person) -> str | None:
        if len(names) == 1:
            return next(iter(names))
        new = as_id(sender.login or sender.email.lower()) or numbered_id(sender)
        if names:
            self._doubt(sender, f"could be any of {listed(names)}. {_FIX}", names)
        elif self.on_roster:
            fix = "Add a row with this id." if self._platform == PLAIN else _FIX
            self._doubt(sender, f"matches nobody on the roster. {fix}", names)
        elif not new or new in self.people:
            self._doubt(sender, f"cannot be given a folder of their own. {_FIX}", names)
        else:
            return new
        return None

    def _remember(self, chosen: Mapping[Person, str]) -> None:
        new = [name for name in chosen.values() if name not in self.people]
        for sender, name in chosen.items():
            person = _filled(self.people.get(name, Person(name)), sender)
            is_moodle = self._platform == MOODLE
            self.people[name] = replace(person, lms_id=sender.lms_id) if is_moodle else person
        namesakes = _Index(self.people.values(), lambda each: each.spellings if each.name else ())
        for name in new:
            if others := namesakes.like(self.people[name]) - {name}:
                self._report.problem(name, f"shares a name with {listed(others)}; kept apart.")

    def save(self) -> None:
        """In one transaction, where `Gradebook`'s own methods commit for each student."""
        rows = {row.id: row for row in self._gradebook.students}
        for name, person in self.people.items():
            row = rows.get(name) or Student(id=name)
            for ours, its in _COLUMNS:
                setattr(row, its, getattr(person, ours) or None)
            self._gradebook.db.add(row)
        self._gradebook.db.commit()


_COLUMNS = [("lms_id", "lms_user_id"), *((n, n) for n in ("email", "first_name", "last_name"))]


_KEYS: list[Callable[[Person], Iterable[str]]] = [  # the surest first
    lambda each: [each.lms_id],
    lambda each: each.handles,
    lambda each: [as_number(each.lms_id)],
    lambda each: map(as_number, each.handles),
]


def _padless(person: Person) -> str:
    """An id as a spreadsheet may leave it, in a form that no other kind of key has."""
    return f"id {number}" if (number := as_number(person.id)) else ""


def _may_be(person: Person, known: Person, platform: str) -> bool:
    """Namesakes differ in their keys. Moodle, though, numbers each assignment's afresh."""
    pairs = [(person.email, known.email)]
    pairs += [] if platform == MOODLE else [(person.lms_id, known.lms_id)]
    return all(folded(one) == folded(other) for one, other in pairs if one and other)


def is_named_by_us(person: Person) -> bool:
    number = re.search(r"-(\d+)$", person.id)
    return bool(number and person.id == numbered_id(replace(person, lms_id=number[1])))


def _filled(person: Person, other: Person) -> Person:
    """The person, with gaps filled from another description. A name is taken whole."""
    named = person if person.name else other
    return replace(
        person,
        lms_id=person.lms_id or other.lms_id,
        email=person.email or other.email,
        first_name=named.first_name,
        last_name=named.last_name,
    )
