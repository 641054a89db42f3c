"""A student, as a roster, the gradebook or a download describes one."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Person:
    """Whatever is not known is empty.

    Attributes:
        id: The folder in `submitted/`, and the key in the gradebook.
        lms_id: The platform's own key, as its file names give it.
        number: The institution's key.
        last_name: Or the whole name, where nothing says how to split it.
    """

    id: str = ""
    lms_id: str = ""
    login: str = ""
    email: str = ""
    number: str = ""
    first_name: str = ""
    last_name: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def key(self) -> str:
        """Tells the senders of one download apart."""
        return self.lms_id or self.login

    @property
    def label(self) -> str:
        return f"{self.name} ({self.key})" if self.name and self.key else self.name or self.key

    @cached_property
    def handles(self) -> set[str]:
        return {folded(each) for each in (self.id, self.login, self.email, self.number) if each}

    @cached_property
    def spellings(self) -> set[str]:
        """The name from each of its words on, run together: Canvas writes `lastfirst`."""
        text = folded(self.name or self.login)
        words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()
        return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def as_number(key: str) -> str:
    """What is left of a key that a spreadsheet took for a number. Other keys leave nothing."""
    is_number = re.fullmatch(r"\d+|\d{1,3}([,.' ]\d{3})+", key)
    return re.sub(r"\D", "", key).lstrip("0") if is_number else ""


def numbered_id(person: Person) -> str:
    """A folder for someone of whom only a name and the platform's number are known."""
    return as_id(f"{as_id(person.name.lower()):.40} {person.lms_id}")


def as_id(text: str) -> str:
    """A folder's name in any script, less what file systems and nbgrader's patterns trip on."""
    shown = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))
    return re.sub(r'[\s/\\:*?"<>|+,\[\]{}]+', "-", shown)[:60].strip(".-")
