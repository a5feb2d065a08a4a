"""What marking leaves behind, as plain data."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeAlias

Files: TypeAlias = dict[str, bytes]
Status: TypeAlias = Literal["right", "edge", "wrong", "missing", "forbidden"]

LABELS: dict[Status, str] = {
    "right": "right",
    "edge": "wrong at an edge",
    "wrong": "wrong",
    "missing": "missing",
    "forbidden": "uses a forbidden name",
}


def show_points(points: float) -> str:
    """At most two decimals, which is what gradebooks keep."""
    return f"{points:.2f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class Mark:
    """One function of one submission. All text is plain, and parts of it were written by the student."""

    function: str
    status: Status
    points: float
    out_of: float
    fault: str = ""  # the kind of mistake, where it is known
    symptom: str = ""  # equal for two answers that give the same wrong numbers
    cause: str = ""  # a sentence or two
    detail: str = ""  # a small failing input with both values, or the error and its line
    notes: list[str] = field(default_factory=list)
    file: str = ""  # where the function was found

    @property
    def heading(self) -> str:
        return (
            f"{self.function}: {show_points(self.points)}/{show_points(self.out_of)}, {LABELS[self.status]}"
        )

    @property
    def feedback(self) -> str:
        """All that the student is told, less the heading."""
        return "\n".join(filter(None, [self.cause, self.detail, *(f"Note: {note}" for note in self.notes)]))


@dataclass(frozen=True)
class Result:
    """The marks of one submission, in the assignment's order."""

    marks: list[Mark]

    @property
    def total(self) -> float:
        return round(sum(mark.points for mark in self.marks), 2)

    @property
    def out_of(self) -> float:
        return round(sum(mark.out_of for mark in self.marks), 2)

    def to_json(self) -> dict[str, Any]:
        return {"total": self.total, "functions": [asdict(mark) for mark in self.marks]}

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> "Result":
        return cls([Mark(**mark) for mark in document["functions"]])


@dataclass(frozen=True)
class Unmarked:
    """The grader failed on a submission. It is no result, and above all not a 0."""

    reason: str


@dataclass(frozen=True)
class Student:
    """`label` is unique in a class. `id` is whatever the LMS named in `origin` identifies the student by."""

    label: str
    name: str = ""
    id: str = ""
    email: str = ""
    late: bool = False
    origin: Literal["folder", "Canvas", "Moodle", "Blackboard", "Gradescope"] = "folder"
