"""A fit as one document, which `--json` prints as it is, and the same document as text."""

import math
from collections.abc import Iterator, Sequence
from textwrap import fill
from typing import Any

import numpy as np

from octave_compat.fitting.methods import MAX_ITER, RATE, NotRun, Run
from octave_compat.fitting.optimum import Optimum, find_optimum
from octave_compat.fitting.problem import Problem
from octave_compat.values import Array

Document = dict[str, Any]

_NEAR_ENOUGH = 1e-3  # of the lowest cost
_REGULARISE = "Add --lambda 1 for a finite answer."


def document(
    problem: Problem, fitted: Run, points: list[Array], compared: Sequence[Run | NotRun]
) -> Document:
    optimum = find_optimum(problem)
    result = {
        "rows": len(problem.y),
        "features": problem.features.shape[1],
        "degree": problem.degree,
        "lambda": problem.lambda_,
        "terms": problem.term_names(),
        **_figures(problem, fitted, points),
        "lowest_cost": optimum.cost,
        "separable": optimum.separable != "no",
        "notes": [*_column_notes(problem.features), *_notes(fitted, problem.cost(fitted.theta)[0], optimum)],
    }
    if compared:
        result["comparison"] = [_figures(problem, run, points) for run in compared]
    return result


def _figures(problem: Problem, run: Run | NotRun, points: list[Array]) -> Document:
    if isinstance(run, NotRun):
        return {"method": run.method, "error": run.reason}
    with np.errstate(all="ignore"):
        cost = problem.cost(run.theta)[0]
    if not math.isfinite(cost):
        return {"method": run.method, "error": "It diverged: the cost is no longer finite."}
    correct = problem.correct(run.theta)
    chances = [problem.probability(run.theta, point[np.newaxis]).item() for point in points]
    return {
        "method": run.method,
        "theta": run.theta.tolist(),
        "cost": cost,
        "correct": correct,
        "accuracy": correct / len(problem.y),
        "predictions": [
            {"features": point.tolist(), "probability": chance, "label": int(chance >= 0.5)}
            for point, chance in zip(points, chances, strict=True)
        ],
        "exitflag": run.exitflag,
        "iterations": run.iterations,
        "funcCount": run.evaluations,
        "seconds": run.seconds,
    }


def _column_notes(features: Array) -> Iterator[str]:
    """Columns that were probably not meant as features. Each could be one, so none is left out."""
    first = features[:, 0]
    if features.shape[1] > 1 and first[0] in (0, 1) and (np.diff(first) == 1).all():
        yield (
            "Column 1 counts the rows, and was fitted as the feature x1. If it is only a row number, as "
            "pandas and R write by default, delete it and fit again."
        )
    if (constant := np.flatnonzero(np.ptp(features, axis=0) == 0)).size:
        yield (
            f"The same in every row: {', '.join(f'x{i + 1}' for i in constant)}. Such a column only takes a "
            "share of the intercept, whose column of ones is added for you. Delete it and fit again."
        )


def _notes(fitted: Run, cost: float, optimum: Optimum) -> Iterator[str]:
    if optimum.separable == "completely":
        yield (
            "The data is separable: some boundary puts every row on its right side. The cost then falls for "
            "ever as theta grows, so there is no best theta. These numbers only show where the search "
            f"stopped, and the probabilities are too sure. {_REGULARISE}"
        )
    elif optimum.separable == "partly":
        yield (
            "The data is partly separable: some boundary puts every row on its right side, or exactly on the "
            "boundary, as when a category has only one label. Part of theta can grow for ever, so its size "
            f"only shows where the search stopped. {_REGULARISE}"
        )
    elif cost > optimum.cost * (1 + _NEAR_ENOUGH):
        yield (
            f"This is where fminunc stops, but it is not the minimum: the cost can fall to "
            f"{optimum.cost:.6g}. That happens when terms differ greatly in scale or nearly repeat one "
            "another. Put the features on a common scale, lower --degree, or raise --lambda."
        )
    elif fitted.exitflag is not None and fitted.exitflag <= 0:
        yield f"fminunc gave up within its {MAX_ITER} iterations, but the cost is within 0.1% of the minimum."


def text(result: Document) -> str:
    lines = [
        f"Logistic regression: rows {result['rows']}, features {result['features']}, "
        f"degree {result['degree']}, lambda {result['lambda']:g}",
        "",
        "theta",
        *_columns(
            [["", name, f"{x: .12g}"] for name, x in zip(result["terms"], result["theta"], strict=True)]
        ),
        "",
        *_columns(list(_summary(result))),
    ]
    if "comparison" in result:
        lines += ["", *_comparison(result), f"Gradient descent uses the rate {RATE:g}."]
    for note in result["notes"]:
        lines += ["", fill(note, 100, break_on_hyphens=False)]
    return "\n".join(lines)


def _summary(result: Document) -> Iterator[list[str]]:
    yield ["cost", f"{result['cost']:.12g}"]
    yield ["accuracy", f"{_percent(result['accuracy'])} ({result['correct']} of {result['rows']} rows)"]
    for prediction in result["predictions"]:
        yield [_question(prediction), f"{prediction['probability']:.12g} (class {prediction['label']})"]
    counts = f"{result['iterations']} iterations, {result['funcCount']} evaluations"
    yield ["fminunc", f"exit flag {result['exitflag']}, {counts}"]


def _comparison(result: Document) -> list[str]:
    questions = [_question(prediction) for prediction in result["predictions"]]
    theta = "theta, first three" if len(result["theta"]) > 3 else "theta"
    rows = [["method", "cost", "accuracy", *questions, "flag", "steps", "ms", theta]]
    for run in result["comparison"]:
        if "error" in run:
            rows.append([run["method"], f"No result. {run['error']}"])
            continue
        rows.append(
            [
                run["method"],
                f"{run['cost']:.9g}",
                _percent(run["accuracy"]),
                *(f"{prediction['probability']:.6f}" for prediction in run["predictions"]),
                "-" if run["exitflag"] is None else str(run["exitflag"]),
                str(run["iterations"]),
                f"{1000 * run['seconds']:.1f}",
                ", ".join(f"{x:.6g}" for x in run["theta"][:3]),
            ]
        )
    return _columns(rows)


def _percent(share: float) -> str:
    return f"{round(100 * share, 2):g}%"


def _question(prediction: Document) -> str:
    return f"P({', '.join(f'{x:.10g}' for x in prediction['features'])})"


def _columns(rows: list[list[str]]) -> list[str]:
    """Line cells up. The last cell of a row may be as long as it likes."""
    widths = [max(len(row[i]) for row in rows if i < len(row) - 1) for i in range(len(rows[0]) - 1)]
    return ["  ".join([*map(str.ljust, row[:-1], widths), row[-1]]) for row in rows]
