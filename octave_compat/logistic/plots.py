"""The exercise's two plots. Matplotlib is imported only when one is drawn."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..numeric import flat, floats, size_text
from ..values import Array
from .features import mapFeature

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BOUNDARY = "Decision boundary"
_GRID = 250


def plotData(X: ArrayLike, y: ArrayLike, *, ax: "Axes | None" = None) -> "Axes":
    """Plot two features, with a cross where `y` is 1 and a circle where it is 0.

    `X` holds the two features, perhaps behind a column of ones. It draws in a new figure, or on `ax`.
    """
    X = floats(X, "X")
    if X.ndim == 2 and X.shape[1] == 3 and (X[:, 0] == 1).all():
        X = X[:, 1:]
    if X.ndim != 2 or X.shape[1] != 2:
        raise InputError(f"X is {size_text(X)}, but a plot needs two columns of features.")
    labels = flat(floats(y, "y"), "y")
    if len(labels) != len(X):
        raise InputError(f"X is {size_text(X)} but y is {size_text(np.asarray(y))}: each row needs a label.")
    if (odd := labels[(labels != 0) & (labels != 1)]).size:
        raise InputError(f"y must hold only 0 and 1, but holds {odd[0]:g}.")

    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot()
    size = 7 if len(X) <= 1000 else 2
    ax.plot(*X[labels == 1].T, "k+", markersize=size, markeredgewidth=size / 4, label="y = 1")
    ax.plot(*X[labels == 0].T, "ko", markersize=size, markeredgewidth=size / 10, mfc="gold", label="y = 0")
    legend_below(ax)
    return ax


def plotDecisionBoundary(theta: ArrayLike, X: ArrayLike, y: ArrayLike, *, ax: "Axes | None" = None) -> "Axes":
    """`plotData`, and the line or curve on which the probability is 0.5.

    `X` is what `theta` was fitted to: two features behind a column of ones, or their `mapFeature` of any
    degree. The two features alone will also do.
    """
    weights = flat(floats(theta, "theta"), "theta")
    degree = (math.isqrt(8 * weights.size + 1) - 3) // 2
    if degree < 1 or (degree + 1) * (degree + 2) != 2 * weights.size:
        raise InputError(
            f"theta has {weights.size} elements, but a boundary can be drawn only for two features: "
            "3 elements for a line, or 6, 10, 15, 21, 28... for mapFeature's terms."
        )
    if not np.isfinite(weights).all():
        raise InputError("theta holds NaN or Inf, so it has no boundary. Check the fit.")
    ax = plotData(_two_features(floats(X, "X"), weights.size, degree), y, ax=ax)
    limits = np.array([ax.get_xlim(), ax.get_ylim()])
    if degree == 1:
        _draw_line(ax, weights, limits)
    else:
        _draw_curve(ax, weights, degree, limits)
    ax.set(xlim=limits[0], ylim=limits[1])
    legend_below(ax)
    return ax


def legend_below(ax: "Axes", columns: int = 4) -> None:
    """Inside the axes, a legend would hide points."""
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=3.6, ncols=columns, frameon=False)


def _two_features(X: Array, terms: int, degree: int) -> Array:
    if X.ndim == 2 and X.shape[1] == 2:
        return X
    if X.ndim != 2 or X.shape[1] != terms:
        raise InputError(f"X is {size_text(X)} but theta has {terms} elements: X needs a column for each.")
    # With other terms, or the same in another order, the curve would look plausible and be wrong.
    if not np.allclose(X, mapFeature(X[:, 1], X[:, 2], degree), rtol=1e-4, equal_nan=True):
        raise InputError(
            f"X is not a column of ones, two features and their terms as mapFeature orders them for degree "
            f"{degree}, so its boundary cannot be drawn. Build X with mapFeature."
        )
    return X[:, 1:3]


def _draw_line(ax: "Axes", theta: Array, limits: Array) -> None:
    if not theta[1:].any():
        return
    # Solving for the feature that matters more keeps a vertical line finite.
    solved = int(np.argmax(np.abs(theta[1:]) * np.ptp(limits, axis=1)))
    ends = limits.copy()
    ends[solved] = -(theta[0] + theta[2 - solved] * limits[1 - solved]) / theta[1 + solved]
    ax.plot(*ends, color="tab:blue", linewidth=2, label=_BOUNDARY)


def _draw_curve(ax: "Axes", theta: Array, degree: int, limits: Array) -> None:
    u, v = np.meshgrid(*(np.linspace(low, high, _GRID) for low, high in limits))
    z = np.array([mapFeature(across, up, degree) @ theta for across, up in zip(u, v, strict=True)])
    if z.min() < 0 < z.max():
        ax.contour(u, v, z, levels=[0], colors="tab:blue", linewidths=2)
        ax.plot([], [], color="tab:blue", linewidth=2, label=_BOUNDARY)  # a contour has no legend entry
