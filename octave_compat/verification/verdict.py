"""What was found about one function. It is plain data: text and counts."""

import textwrap
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from octave_compat.verification.display import count

Status = Literal["same", "edge", "differs", "missing", "error"]


class Cause(NamedTuple):
    """`kind` is short and stable, for grouping. `source` is the port's line, and `fix` a repair that was tested."""

    kind: str
    text: str
    file: str = ""
    line: int = 0
    source: str = ""
    fix: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.file and self.line else ""


@dataclass(frozen=True)
class Example:
    """One failing case. `arguments` and `call` are Octave source; `snippet` is in the port's language."""

    arguments: dict[str, str]
    call: str
    difference: str
    snippet: str


@dataclass
class Verdict:
    """`edge` is right on ordinary cases, but not on all. `missing` is a port that is absent or cannot be loaded.

    `error` is a check that could not be done. `cases` counts those that were compared.
    """

    name: str
    status: Status
    port: str = ""
    cases: int = 0
    failed: int = 0
    ordinary: int = 0
    ordinary_failed: int = 0
    edges: list[str] = field(default_factory=list)
    cause: Cause | None = None
    example: Example | None = None
    layout: str = ""
    notes: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    set_aside: dict[str, int] = field(default_factory=dict)
    inputs: str = ""
    worked_out: bool = False
    own_cases: int = 0

    @property
    def same(self) -> bool:
        return self.status == "same"

    @property
    def is_absent(self) -> bool:
        return bool(self.cause and self.cause.kind == "missing")

    @property
    def summary(self) -> str:
        if self.status == "same":
            return f"the same on {count(self.cases, 'case')}"
        if self.status == "edge":
            return f"differs only at an edge ({'; '.join(self.edges)})"
        if self.status == "differs":
            if self.ordinary_failed == self.ordinary:
                return "differs everywhere"
            return f"differs on {self.ordinary_failed:,} of {count(self.ordinary, 'ordinary case')}"
        return "no port found" if self.is_absent else "not verified"

    def details(self) -> list[tuple[str, str]]:
        """The labelled parts of the report, in order."""
        parts = []
        if cause := self.cause:
            parts.append(("Cause" if self.failed else "Reason", cause.text))
            parts.append(("Where", "\n".join(filter(None, [cause.place, cause.source]))))
            parts.append(("Try", cause.fix))
        if example := self.example:
            parts.append(
                ("Input", "; ".join(f"{name} = {value}" for name, value in example.arguments.items()))
            )
            parts += [("Result", example.difference), ("Reproduce", example.snippet)]
        keep = f"\n(worked out: correct it with --inputs, or keep it as a `% inputs:` line in {self.name}.m)"
        parts.append(("Inputs", self.inputs + keep * self.worked_out))
        parts.append(("Own cases", f"{self.own_cases:,}" if self.own_cases else ""))
        parts += [("Layout", self.layout), ("Compared", "; ".join(self.rules))]
        parts.append(
            (
                "Set aside",
                "\n".join(f"{count(amount, 'case')}: {why}" for why, amount in self.set_aside.items()),
            )
        )
        parts += [("Note", note) for note in self.notes]
        return [(label, text) for label, text in parts if text]

    def __str__(self) -> str:
        lines = [f"{self.name}: {self.summary}" + (f"  [{self.port}]" if self.port else "")]
        lines += [
            f"  {label:<10} {textwrap.indent(text, ' ' * 13).lstrip()}" for label, text in self.details()
        ]
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "cause": self.cause and self.cause._asdict(), "summary": self.summary}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Verdict":
        cause, example = (
            data["cause"] and Cause(**data["cause"]),
            data["example"] and Example(**data["example"]),
        )
        plain = {name: value for name, value in data.items() if name != "summary"}
        return cls(**{**plain, "cause": cause, "example": example})
