"""The picture of a fit: the data with its boundary, beside the cost of each step. It needs no display."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from octave_compat.errors import InputError
from octave_compat.fitting.methods import NotRun, Run
from octave_compat.fitting.problem import Problem
from octave_compat.logistic.plots import legend_below, plotData, plotDecisionBoundary
from octave_compat.values import Array

FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"--plot is {path}, but its name must end in one of {', '.join(FORMATS)}.")


def draw(problem: Problem, fitted: Run, points: list[Array], compared: Sequence[Run | NotRun]) -> Figure:
    figure = Figure(figsize=(12, 5.5), layout="constrained")
    data, costs = figure.subplots(1, 2)
    features = problem.features.shape[1]
    {1: _one_feature, 2: _two_features}.get(features, _many_features)(data, problem, fitted.theta, points)
    legend_below(data)
    _costs(costs, [run for run in compared or [fitted] if isinstance(run, Run) and run.history])
    return figure


def save(figure: Figure, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120)


def _mark(ax: Axes, across: Sequence[float], up: Sequence[float]) -> None:
    if across:
        ax.plot(across, up, "*", color="tab:red", markersize=14, label="Predicted")
        ax.autoscale_view()


def _one_feature(ax: Axes, problem: Problem, theta: Array, points: list[Array]) -> None:
    plotData(np.column_stack([problem.features, problem.y]), problem.y, ax=ax)
    _mark(ax, [x for (x,) in points], [problem.probability(theta, x[np.newaxis]).item() for x in points])
    grid = np.linspace(*ax.get_xlim(), 400)
    ax.plot(grid, problem.probability(theta, grid[:, np.newaxis]), linewidth=2, label="Probability")
    ax.axhline(0.5, color="grey", linestyle=":")
    ax.set(title="Data and fitted probability", xlabel="x1", ylabel="Label, or probability of 1")


def _two_features(ax: Axes, problem: Problem, theta: Array, points: list[Array]) -> None:
    # Points go first, so that the boundary is drawn over an area that holds them too.
    _mark(ax, [x for x, _ in points], [y for _, y in points])
    plotDecisionBoundary(theta, problem.features, problem.y, ax=ax)
    ax.set(title="Data and decision boundary", xlabel="x1", ylabel="x2")


def _many_features(ax: Axes, problem: Problem, theta: Array, points: list[Array]) -> None:
    """With more than two features, the one direction worth seeing is across the boundary."""
    z = problem.X @ theta
    classes = [z[problem.y == 1], z[problem.y == 0]]
    ax.hist(classes, bins=30, color=["black", "gold"], label=["y = 1", "y = 0"])
    ax.axvline(0, linewidth=2, label="Decision boundary")
    ax.set(title="Rows on each side of the boundary", xlabel="Log-odds, X * theta", ylabel="Rows")


def _costs(ax: Axes, runs: list[Run]) -> None:
    for run in runs:
        ax.plot(run.history, label=run.method)
    ax.set(title="Cost of each step", xlabel="Step", ylabel="Cost")
    ax.set_ylim(0, 1.1 * runs[0].history[0])  # a diverging method must not flatten the others
    if len(runs) > 1:
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.set_xlim(left=0)
        legend_below(ax, columns=3)
