"""Gradescope's results.json. Its default format renders HTML, so every text is marked as plain."""

import json
from collections.abc import Sequence
from typing import Any

from octave_compat.grading.records import Result

FORMAT = 1


def marked(result: Result, remarks: Sequence[str], visibility: str) -> bytes:
    tests = [
        {
            "name": mark.function,
            "score": mark.points,
            "max_score": mark.out_of,
            "status": "passed" if mark.status == "right" else "failed",
            "output": f"{mark.heading}\n{mark.feedback}".strip(),
            "visibility": visibility,
        }
        for mark in result.marks
    ]
    return _document("\n".join(remarks), tests, score=result.total)


def unmarked(functions: Sequence[str]) -> bytes:
    """With no score anywhere: Gradescope adds up the scores that it finds, and would count the rest as 0."""
    output = (
        "NOT MARKED. The autograder stopped before it had a mark, so this is not a 0, whatever is shown. "
        "Submit again, and tell your instructor if it happens again."
    )
    return _document(output, [{"name": name, "output": "Not marked."} for name in functions])


def _document(output: str, tests: list[dict[str, Any]], **score: float) -> bytes:
    document = {
        **score,
        "output": output,
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "extra_data": {"format": FORMAT, "marked": bool(score)},
        "tests": tests,
    }
    return json.dumps(document, indent=2, allow_nan=False).encode()
