"""What became of each file, as text and JSON."""

import textwrap
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from octave_compat.translate import module_name

Status = Literal["verified", "differs", "not checked", "refused"]


@dataclass(frozen=True)
class Result:
    """`reason` is one line: on what it was verified, or why not. `details` show a difference.

    `inputs` is the declaration that it was checked on, and `cases` how many were drawn from that.
    `other_shapes` is a call outside worked-out inputs on which the port is wrong, and raises no error.
    """

    status: Status
    reason: str
    details: str = ""
    notes: tuple[str, ...] = ()
    inputs: str = ""
    worked_out: bool = False
    cases: int = 0
    other_shapes: str = ""

    @property
    def verified(self) -> bool:
        return self.status == "verified"

    @property
    def summary(self) -> str:
        return f"verified on {self.reason}" if self.verified else f"{self.status}: {self.reason}"

    def lines(self) -> list[str]:
        label = "Worked-out inputs" if self.worked_out else "Inputs"
        wrong = f"Keep to these inputs. Outside them it is wrong, with no error: {self.other_shapes}"
        parts = [self.inputs and f"{label}: {self.inputs}", self.other_shapes and wrong, self.details]
        return [part for part in (*parts, *self.notes) if part]


@dataclass(frozen=True)
class PortReport:
    """`results` are by the name of the `.m` file. `tests` is the pytest file, if anything was ported."""

    results: dict[str, Result]
    out: Path
    tests: str | None
    octave_version: str
    data: list[str] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        """0 all verified, 1 not all, 2 nothing could be ported."""
        statuses = {result.status for result in self.results.values()}
        return 0 if statuses == {"verified"} else 2 if statuses == {"refused"} else 1

    def __str__(self) -> str:
        lines = []
        for file, result in self.results.items():
            lines.append(f"{file}: {result.summary}")
            lines += [textwrap.indent(part, "    ") for part in result.lines()]
        counts = Counter(result.status for result in self.results.values())
        total = ", ".join(f"{number} {status}" for status, number in counts.most_common())
        lines += ["", f"{total}. Octave {self.octave_version}."]
        if self.tests:
            lines.append(
                f"Written to {self.out}. After an edit, check again with: pytest {self.out / self.tests}"
            )
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        files = [
            {
                "source": file,
                "port": None if result.status == "refused" else python_file(file),
                **asdict(result),
            }
            for file, result in self.results.items()
        ]
        return {
            "verdict": ("verified", "not verified", "error")[self.exit_status],
            "octave_version": self.octave_version,
            "out": str(self.out),
            "tests": self.tests,
            "data": self.data,
            "files": files,
        }


def python_file(file: str) -> str:
    return module_name(file.removesuffix(".m")) + ".py"
