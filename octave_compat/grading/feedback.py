"""What a student is told about a lost mark, and what makes two students' faults the same one."""

import hashlib
import re
import textwrap
from dataclasses import replace

import numpy as np

from octave_compat.grading.extra_cases import BY_HAND
from octave_compat.grading.names import Use
from octave_compat.grading.records import LABELS, Mark, Status
from octave_compat.verification import Key, Verdict
from octave_compat.verification.judging import example_of, main_failures, smallest
from octave_compat.verification.trial import Trial
from octave_compat.verification.verdict import Example

LONGEST = 3000  # characters of any one part: a student's error message can be of any length

# For these kinds of cause the sentence tells one fault from another. For the rest, the kind is the fault.
_TOLD_APART = {"error", "factor", "sign", "import", "global"}


def failed(mark: Mark, verdict: Verdict, key: Key, trial: Trial | None) -> Mark:
    cause = verdict.cause
    example = _plainest(key, trial, verdict.example) if trial and verdict.example else None
    sentences = [_extent(mark.status, verdict)]
    parts = []
    fault = ""
    if cause:
        sentences.append(re.sub(r"\b([Tt]he) port\b", r"\1 function", cause.text))
        parts += [("Where", f"{cause.place}\n{cause.source}".strip()), ("Try", cause.fix)]
        fault = cause.kind
        if cause.kind in _TOLD_APART:
            fault += ": " + (re.sub(r"\d+", "N", cause.text) if cause.kind == "error" else cause.text)[:200]
    if example:
        parts += [("Input", example.call), ("Result", example.difference)]
        parts.append(
            ("Layout", verdict.layout if any(form.has_vector for form in key.signature.forms) else "")
        )
    detail = "\n".join(
        f"{label:<8}{textwrap.indent(_plain(text), ' ' * 8).lstrip()}" for label, text in parts if text
    )
    cause_text = _plain(" ".join(filter(None, sentences)))
    return replace(mark, fault=fault, symptom=_symptom(key, trial), cause=cause_text, detail=detail)


def forbidden(mark: Mark, use: Use) -> Mark:
    cause = f"The assignment does not allow {use.name} in {mark.function}."
    return replace(mark, fault=use.name, cause=cause, detail=f"Where   {use.file}, line {use.line}")


def through_helper(mark: Mark, helper: str, state: Status) -> Mark:
    """No right helper may be put beside a student's code to try, so this cannot be certain."""
    advice = (
        f"It calls {helper}, which is {LABELS[state]}. Put {helper} right first: it may be the only fault."
    )
    return replace(mark, fault=f"helper: {helper}", symptom="", cause=f"{advice} {mark.cause}")


def _plainest(key: Key, trial: Trial, example: Example) -> Example:
    """Where ordinary cases fail, so do ones of small whole numbers, and those can be worked by hand."""
    main = main_failures(key, trial.failures)[0]
    whole = [
        failure
        for failure in trial.failures
        if key.cases[failure.case].edge == BY_HAND and failure.kind == main.kind
    ]
    if key.cases[main.case].edge or not whole:
        return example
    plain = example_of(key, trial.runner, smallest(key, whole, main.kind))
    return min(example, plain, key=lambda each: len(each.call))


def _symptom(key: Key, trial: Trial | None) -> str:
    """Equal for two answers, in either language, that give the same wrong numbers."""
    failures = [each for each in (trial.failures if trial else []) if each.kind in ("value", "shape")]
    hashed = hashlib.sha256()
    for number, _, outcome in failures[:3]:
        row = key.lined_up(number, outcome)
        with np.errstate(all="ignore"):
            seen = None if row is None else (np.round(row / key.scale[number], 5) + 0.0).tolist()
        hashed.update(repr((number, seen)).encode())
    return hashed.hexdigest()[:12] if failures else ""


def _extent(status: Status, verdict: Verdict) -> str:
    if status == "edge":
        return f"Right on ordinary inputs, but not at an edge ({'; '.join(verdict.edges)})."
    if verdict.status == "edge":
        return "Right only where the answer is the usual one, as a constant would be."
    if verdict.status != "differs" or (verdict.cause and verdict.ordinary_failed == verdict.ordinary):
        return ""
    return f"Wrong on {verdict.ordinary_failed} of {verdict.ordinary} ordinary inputs."


def _plain(text: str) -> str:
    """Short, and with nothing that a terminal would obey."""
    text = text if len(text) <= LONGEST else f"{text[:LONGEST]}..."
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)
