"""What a check found."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from numpy.typing import NDArray

Status = Literal["passed", "failed", "not started"]


@dataclass
class Failure:
    """One failed case, or with no `case`, a fault that fails them all.

    A hidden case's failure has only `case`, `summary`, `where` and `code`.

    Attributes:
        where: The student's file and line, whose text is `code`.
        arguments: The names of the case's inputs.
    """

    case: str | None
    summary: str
    detail: str = ""
    where: str = ""
    code: str = ""
    printed: str = ""
    arguments: list[str] = field(default_factory=list)
    expected: NDArray[Any] | None = None
    actual: NDArray[Any] | None = None


@dataclass
class Result:
    """One exercise's verdict.

    Attributes:
        passed: How many of its `cases` passed.
        mistake: The hint of the known mistake that the code matches.
        folder: The folder whose code ran.
        where: The file and line at which the exercise is defined.
        signature: Equal for equal wrong answers that match no known mistake, on hidden cases.
            It is for the class report, and no page shows it.
    """

    id: str
    status: Status
    score: float
    points: float
    passed: int
    cases: int
    folder: str
    where: str
    failures: list[Failure] = field(default_factory=list)
    mistake: str | None = None
    notes: list[str] = field(default_factory=list)
    pictures: bool = False
    signature: str = field(default="", repr=False)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Result":
        return replace(cls(**stored), failures=[Failure(**each) for each in stored["failures"]])


def total(results: Iterable[Result]) -> float:
    return round(float(sum(result.score for result in results)), 2)
