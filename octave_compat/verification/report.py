"""The report on one function or a folder of them, as text, HTML and JSON."""

from collections import Counter
from dataclasses import dataclass, field
from html import escape
from typing import Any

from octave_compat.verification.verdict import Verdict

_COLOURS = {"same": "#1a7f37", "edge": "#cf222e", "differs": "#cf222e"}


@dataclass(repr=False)
class Report:
    """True only if every function is the same. `skipped` says why each other `.m` file was not checked."""

    verdicts: list[Verdict]
    octave_version: str
    seed: int
    skipped: dict[str, str] = field(default_factory=dict)

    @property
    def same(self) -> bool:
        return all(verdict.same for verdict in self.verdicts)

    def __bool__(self) -> bool:
        return self.same

    def __getitem__(self, name: str) -> Verdict:
        return {verdict.name: verdict for verdict in self.verdicts}[name]

    @property
    def exit_status(self) -> int:
        """0 the same, 1 differs or not verified, 2 could not be done."""
        statuses = {verdict.status for verdict in self.verdicts}
        if statuses & {"edge", "differs"} or ("missing" in statuses and len(statuses) > 1):
            return 1
        return 0 if self.same else 2

    def _footer(self) -> str:
        lines = [f"Skipped {name}: {why}." for name, why in self.skipped.items()]
        counts = Counter(verdict.same for verdict in self.verdicts)
        total = (
            f"{counts[True]} of {counts.total()} functions are the same. " if len(self.verdicts) > 1 else ""
        )
        return "\n".join([*lines, f"{total}Octave {self.octave_version}, seed {self.seed}."])

    def __str__(self) -> str:
        is_table = len(self.verdicts) > 1
        parts = [str(verdict) for verdict in self.verdicts if not (is_table and verdict.is_absent)]
        if is_table:
            rows = [("Function", "Result", "Port"), *((v.name, v.summary, v.port) for v in self.verdicts)]
            widths = [max(len(row[column]) for row in rows) for column in range(2)]
            parts.append("\n".join(f"{a:<{widths[0]}}  {b:<{widths[1]}}  {c}".rstrip() for a, b, c in rows))
        return "\n\n".join([*parts, self._footer()])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        parts = [_html(verdict, len(self.verdicts) == 1 or not verdict.same) for verdict in self.verdicts]
        return "".join(parts) + f'<p style="white-space:pre-wrap">{escape(self._footer())}</p>'

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": ("same", "differs", "error")[self.exit_status],
            "same": self.same,
            "octave_version": self.octave_version,
            "seed": self.seed,
            "functions": [verdict.to_json() for verdict in self.verdicts],
            "skipped": self.skipped,
        }


def _html(verdict: Verdict, is_open: bool) -> str:
    style = 'style="text-align:left;vertical-align:top"'
    rows = "".join(
        f"<tr><th {style}>{label}</th><td {style}>"
        f'<pre style="margin:0;white-space:pre-wrap">{escape(text)}</pre></td></tr>'
        for label, text in [("Port", verdict.port), *verdict.details()]
        if text
    )
    summary = (
        f'<span style="color:{_COLOURS.get(verdict.status, "#9a6700")}">{escape(verdict.summary)}</span>'
    )
    return (
        f"<details{' open' * is_open}><summary><b>{escape(verdict.name)}</b>: {summary}</summary>"
        f"<table>{rows}</table></details>"
    )
