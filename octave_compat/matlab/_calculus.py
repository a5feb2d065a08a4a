"""Interpolation, integration, derivatives and Fourier transforms of sampled values."""

from collections.abc import Callable

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import (
    along,
    flat,
    is_omitted,
    is_vector,
    matrix,
    numbers,
    option,
    outputs,
    padded,
    quiet,
    reals,
    result,
    scalar,
    two_dimensional,
    whole,
)
from ._errors import MatlabError, Unsupported


def _trapezoids(name: str, x: Value, y: Value, dim: Value) -> tuple[Array, int]:
    """The area under each interval, and the axis along which they lie."""
    heights, axis = along(name, numbers(x if y is None else y), dim)
    if not heights.size or heights.ndim > matrix(heights).ndim:
        raise Unsupported(f"{name} of an empty array, or along a dimension that it lacks,")
    places = numbers(1 if y is None else x)
    if places.size == 1:
        widths = places.item()
    elif places.shape == heights.shape and not is_vector(places):
        widths = np.diff(places, axis=axis)
    elif is_vector(places) and places.size == heights.shape[axis]:
        widths = np.moveaxis(padded(np.diff(flat(places)), heights.ndim), 0, axis)
    else:
        raise MatlabError(f"{name}: length of X and length of Y along DIM must match")
    return 0.5 * widths * (np.delete(heights, 0, axis) + np.delete(heights, -1, axis)), axis


@quiet
def trapz(x: Value, y: Value = None, dim: Value = None) -> Value:
    """`trapz(y)` or `trapz(x, y)`: the places come first, the other way round from NumPy."""
    areas, axis = _trapezoids("trapz", x, y, dim)
    return result(areas.sum(axis, keepdims=True), x, y)


@quiet
def cumtrapz(x: Value, y: Value = None, dim: Value = None) -> Value:
    areas, axis = _trapezoids("cumtrapz", x, y, dim)
    return result(np.insert(areas.cumsum(axis), 0, 0, axis), x, y)


@quiet
def gradient(f: Value, *spacings: Value, nargout: int = 1) -> Value:
    """Central differences, one-sided at the ends. A matrix's first output is along its rows."""
    a = numbers(f)
    axes = [along("gradient", a, None)[1]] if is_vector(a) else [1, 0, *range(2, a.ndim)]
    steps = list(spacings or [1]) * (len(axes) if len(spacings) <= 1 else 1)
    if len(steps) != len(axes) or any(a.shape[axis] < 2 for axis in axes):
        raise MatlabError("gradient: each dimension needs two or more points, and one spacing")
    slopes = []
    for axis, step in list(zip(axes, steps, strict=True))[: max(nargout, 1)]:
        places = flat(reals(step, "gradient"))
        if places.size not in (1, a.shape[axis]):
            raise MatlabError("gradient: a spacing must be one number, or one place for each point")
        run = places[0] if places.size == 1 else np.moveaxis(padded(np.gradient(places), a.ndim), 0, axis)
        slopes.append(result(np.gradient(a, axis=axis) / run, f))
    return outputs("gradient", nargout, *slopes)


def _interpolant(method: str, x: Array, y: Array) -> Callable[[Array], Array]:
    if method in ("spline", "pchip", "cubic"):
        from scipy.interpolate import CubicSpline, PchipInterpolator

        return (CubicSpline if method == "spline" else PchipInterpolator)(x, y)

    def evaluate(points: Array) -> Array:
        if method == "nearest":
            return y[np.searchsorted((x[1:] + x[:-1]) / 2, points, side="right")]
        if method == "next":
            return y[np.searchsorted(x[:-1], points)]
        if method == "previous":
            return y[np.searchsorted(x[1:], points, side="right")]
        k = np.searchsorted(x[1:-1], points, side="right")
        return (y[k + 1] - y[k]) / (x[k + 1] - x[k])[:, None] * (points - x[k])[:, None] + y[k]

    return evaluate


@quiet
def interp1(x: Value, y: Value, points: Value, method: str = "linear", outside: Value = np.nan) -> Value:
    """Interpolate. Beyond the data the result is `outside`: NaN, a number, or "extrap" to go on."""
    if method == "extrap":
        method, outside = "linear", "extrap"
    method = option("interp1", method, ("linear", "nearest", "previous", "next", "spline", "pchip"))
    knots, values, at = flat(reals(x, "interp1")), numbers(y), reals(points, "interp1")
    values = values.reshape(-1, 1) if is_vector(values) else two_dimensional("interp1", values)
    if len(values) != knots.size or knots.size < 2:
        raise MatlabError("interp1: X and Y must have the same length, of at least 2")
    if method in ("nearest", "previous", "next") and (np.diff(knots) < 0).any():
        raise Unsupported(f"interp1 by {method!r} with X out of order")
    if values.shape[1] > 1 and not is_vector(at):
        raise Unsupported("interp1 of several columns at a matrix of points")
    order = np.argsort(knots)
    knots, values, asked = knots[order], values[order], flat(at)
    if not (np.diff(knots) > 0).all():
        raise Unsupported("interp1 with repeated or NaN values of X")
    found = _interpolant(method, knots, values)(asked)
    found[np.isnan(asked)] = np.nan
    if isinstance(outside, str):
        option("interp1", outside, ("extrap",))
    else:
        found[~((knots[0] <= asked) & (asked <= knots[-1]))] = scalar(outside, "interp1: the value outside")
    return result(found.reshape(at.shape, order="F") if values.shape[1] == 1 else found, points)


def _curve(method: str, x: Value, y: Value, points: Value) -> Value:
    if not is_vector(matrix(y)) or matrix(x).size != matrix(y).size:
        raise Unsupported(f"{method} with end slopes or a matrix of values")
    return interp1(x, y, points, method, "extrap")


def spline(x: Value, y: Value, points: Value) -> Value:
    return _curve("spline", x, y, points)


def pchip(x: Value, y: Value, points: Value) -> Value:
    return _curve("pchip", x, y, points)


def _transform(name: str, x: Value, count: Value, dim: Value) -> Value:
    a, axis = along(name, numbers(x), dim)
    n = a.shape[axis] if is_omitted(count) else whole(count, f"{name}: N")
    if not a.size or n < 1 or (a.size == 1 and n > 1) or a.ndim > matrix(a).ndim:
        raise Unsupported(
            f"{name} of an empty array, of a padded scalar, or along a dimension that it lacks,"
        )
    # SciPy's transform of real data is exactly symmetric, so the inverse can tell that its result is real.
    from scipy import fft as transforms

    found = getattr(transforms, name)(a, n, axis)
    mirrored = np.roll(np.flip(a, axis), 1, axis).conj()
    return result(found.real if n == a.shape[axis] and np.array_equal(a, mirrored) else found, x)


def fft(x: Value, count: Value = None, dim: Value = None) -> Value:
    return _transform("fft", x, count, dim)


def ifft(x: Value, count: Value = None, dim: Value = None) -> Value:
    return _transform("ifft", x, count, dim)


def fftshift(x: Value) -> Value:
    return result(np.fft.fftshift(matrix(x)), x)


def ifftshift(x: Value) -> Value:
    return result(np.fft.ifftshift(matrix(x)), x)
