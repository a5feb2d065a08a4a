"""From the cases that an answer fails to its points, and from points to totals. Nothing is run."""

from itertools import pairwise

import numpy as np
import pytest

from octave_compat.grading import marking
from octave_compat.grading.records import Mark, Result, show_points
from octave_compat.grading.scheme import Rubric, Scheme, digest
from octave_compat.inputs.case import Case
from octave_compat.octave import MFunction
from octave_compat.values import Outcome
from octave_compat.verification import Key, Verdict
from octave_compat.verification.key import Failure
from octave_compat.verification.runners import OctaveRunner
from octave_compat.verification.signature import Form, Rules, Signature
from octave_compat.verification.trial import Trial
from octave_compat.verification.verdict import Cause


def rubric(name="f", ordinary=range(10), edges=(20, 21), points=10, edge_share=0.25, forbid=()):
    """`ordinary` and `edges` are the right answers, in that order."""
    answers = [(np.array([[float(answer)]]),) for answer in (*ordinary, *edges)]
    cases = [Case(answer, "zero" * (k >= len(ordinary))) for k, answer in enumerate(answers)]
    key = Key(Signature(name, ("x",), ("y",), (Form("scalar"),)), Rules(), cases, answers)
    return Rubric(name, points, edge_share, 1, list(forbid), key)


def attempt(status, failed=(), kind="value", cause="", body="y = x;", **rules):
    rules = rubric(**rules)
    verdict = Verdict(rules.name, status, cause=Cause(cause, "It is so.") if cause else None)
    if status == "missing":
        return marking._Attempt(rules, verdict)
    function = MFunction.from_text(f"function y = {rules.name}(x)\n{body}\nend")
    failures = [Failure(case, kind, Outcome((np.array([[-1.0]]),))) for case in failed]
    return marking._Attempt(rules, verdict, Trial(OctaveRunner(None, function, None, (0,), None), failures))


def marked(own, *others):
    attempts = {each.rubric.name: each for each in (own, *others)}
    return marking._mark(own, list(attempts), attempts.__getitem__)


@pytest.mark.parametrize(
    ("answer", "status", "points"),
    [
        (attempt("same"), "right", 10),
        (attempt("edge", [10, 11]), "edge", 2.5),
        (attempt("edge", [10], edge_share=1 / 3), "edge", 3.33),
        (attempt("edge", [10], edge_share=0), "edge", 0),
        (attempt("differs", [0]), "wrong", 0),
        (attempt("missing", cause="missing"), "missing", 0),
        (attempt("missing", cause="syntax"), "wrong", 0),
        (attempt("same", body="y = nnz(x);", forbid=["np.linalg.nnz"]), "forbidden", 0),
        (attempt("edge", [10], body="y = nnz(x);", forbid=["nnz"]), "forbidden", 0),
        (attempt("same", body="y = sum(x);", forbid=["nnz"]), "right", 10),
        (attempt("same", body="y = nnz(x);\nend\nfunction y = nnz(x)\ny = x;", forbid=["nnz"]), "right", 10),
    ],
)
def test_points(answer, status, points):
    mark = marked(answer)
    assert (mark.status, mark.points, mark.out_of) == (status, points, 10)
    assert bool(mark.cause) == (status != "right")


@pytest.mark.parametrize(
    ("ordinary", "edges", "failed", "kind", "points"),
    [
        pytest.param([0] * 10, [1, 1], [10, 11], "value", 0, id="a constant"),
        pytest.param([0] * 10, [1, 1], [10], "value", 2.5, id="half of the telling cases"),
        pytest.param([0] * 10, [1, 1, 1], [10, 11], "value", 0, id="under half of them"),
        pytest.param([0] * 10, [0, 0, 1], [10, 11], "value", 2.5, id="all of them"),
        pytest.param([0] * 10, [0], [10], "value", 2.5, id="none tells"),
        pytest.param([0] * 8 + [1, 2], [3] * 9, range(10, 19), "value", 0, id="guessable"),
        pytest.param([0] * 7 + [1, 2, 3], [4] * 9, range(10, 19), "value", 2.5, id="not guessable"),
        pytest.param([0] * 10, [1, 1, 1], [10], "stopped", 0, id="a stop passes no edge case"),
        pytest.param([0] * 8 + [1, 2], [3], [10], "stopped", 2.5, id="nor fails an ordinary one"),
        pytest.param([], [0, 0, 1], [2], "value", 0, id="no ordinary cases"),
    ],
)
def test_the_edge_share_is_not_for_luck(ordinary, edges, failed, kind, points):
    assert marked(attempt("edge", failed, kind, ordinary=ordinary, edges=edges)).points == points


def test_a_stop_after_another_fault_still_passes_no_edge_case():
    answer = attempt("edge", [10], "stopped", ordinary=[0] * 10, edges=[1, 1, 1, 1])
    answer.trial.failures.append(Failure(11, "changed", Outcome()))
    assert marked(answer).points == 0


def test_of_two_languages_the_better_answer_counts(monkeypatch):
    monkeypatch.setattr(marking, "_attempt", lambda _, answer: answer)
    answers = [
        attempt("same"),
        attempt("edge", [10]),
        attempt("same", body="y = nnz(x);", forbid=["nnz"]),
        attempt("differs", [0]),
        attempt("differs", [0], cause="template"),
        attempt("missing", cause="missing"),
    ]
    for better, worse in pairwise(answers):
        for both in ([better, worse], [worse, better]):
            assert marking._best_attempt(better.rubric, both) is better


@pytest.mark.parametrize(
    ("own", "helper", "is_blamed"),
    [
        ("differs", "differs", True),
        ("differs", "edge", False),
        ("differs", "same", False),
        ("edge", "edge", True),
        ("edge", "differs", False),
        ("same", "differs", False),
    ],
)
def test_a_helper_is_blamed_only_for_a_fault_like_its_own(own, helper, is_blamed):
    caller = attempt(own, body="y = sum(step(x));\nend\nfunction y = step(x)\ny = x;")
    uncalled = [attempt("differs", name=name) for name in ("sum", "stepReg")]
    mark = marked(caller, attempt(helper, name="step"), *uncalled)
    assert mark.fault == ("helper: step" if is_blamed else "")
    assert mark.points == {"same": 10, "edge": 2.5, "differs": 0}[own]


def test_totals_keep_two_decimals_and_no_rounding_error():
    result = Result(
        [Mark("f", "edge", 0.1, 0.2), Mark("g", "right", 0.02, 0.02), Mark("h", "wrong", 0, 0.07)]
    )
    assert (result.total, result.out_of) == (0.12, 0.29)
    assert Scheme([rubric(points=mark.out_of) for mark in result.marks]).out_of == 0.29
    assert (result.to_json()["total"], Result.from_json(result.to_json())) == (0.12, result)
    assert list(map(show_points, [0, 100, 2.5, 10 / 3])) == ["0", "100", "2.5", "3.33"]


def test_a_kept_mark_is_for_these_rules_and_these_files_alone():
    files = {"f.m": b"1", "g.m": b"2"}
    assert digest(b"rules", files) == digest(b"rules", dict(reversed(files.items())))
    others = [(b"other", files), (b"rules", files | {"g.m": b"3"}), (b"rules", {"f.m": b"2", "g.m": b"1"})]
    assert digest(b"rules", files) not in {digest(*other) for other in others}
