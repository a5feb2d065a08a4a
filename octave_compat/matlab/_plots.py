"""Plots, with MATLAB's arguments. Each empties the current axes first unless `hold` is on."""

from collections.abc import Iterator

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.markers import MarkerStyle

from octave_compat.values import Array, Value, cell

from ._arrays import flat, is_omitted, is_vector, matrix, numbers, option, oriented, outputs, reals, whole
from ._errors import MatlabError, Unsupported
from ._figures import _canvas, _colormap
from ._functions import arrayfun
from ._plot_style import colour, line_spec, properties, split_properties

_HOLLOW = {"markerfacecolor": "none"}  # MATLAB's markers are, and Matplotlib's are not


def _groups(name: str, arguments: list[Value], size: int) -> Iterator[tuple[list[Array], dict[str, Value]]]:
    """Each run of up to `size` arrays, with the line spec that follows it."""
    while arguments:
        data: list[Array] = []
        while arguments and len(data) < size and not isinstance(arguments[0], str):
            data.append(numbers(arguments.pop(0)))
        style = line_spec(name, arguments.pop(0)) if arguments and isinstance(arguments[0], str) else {}
        if not data:
            raise MatlabError(f"{name}: no data to plot")
        yield data, style


def _columns(name: str, data: list[Array]) -> list[Array]:
    """The coordinates with one column for each line. A lone array is plotted against 1, 2, ..."""
    arrays = [a.reshape(-1, 1) if is_vector(a) else a for a in data]
    if len(arrays) == 1:
        (y,) = arrays
        return [y.real, y.imag] if y.dtype == complex else [np.arange(1.0, len(y) + 1)[:, None], y]
    count = next((len(a) for a in arrays if a.shape[1] == 1), len(arrays[0]))
    arrays = [a.real if len(a) == count else a.real.T for a in arrays]
    if any(len(a) != count for a in arrays):
        raise MatlabError(f"{name}: vector lengths must match")
    return arrays


def _draw(name: str, axes: Value, arguments: tuple[Value, ...], **fixed: Value) -> Value:
    given, shared = split_properties(name, arguments)
    lines = []
    for data, style in _groups(name, given, 3 if name == "plot3" else 2):
        if not all(a.size for a in data):
            continue
        style = fixed | style | shared
        columns = np.broadcast_arrays(*_columns(name, data))
        for coordinates in zip(*(a.T for a in columns), strict=True):
            lines += axes.plot(*coordinates, **({} if style.get("marker") == "." else _HOLLOW) | style)
    return lines[0] if len(lines) == 1 else cell(lines).T


def plot(*arguments: Value) -> Value:
    """`plot(y)`, `plot(x, y, "r--", x2, y2, ...)`, then name-value pairs."""
    return _draw("plot", _canvas(), arguments)


def plot3(*arguments: Value) -> Value:
    return _draw("plot3", _canvas(three_dimensional=True), arguments)


def _scaled(name: str, arguments: tuple[Value, ...], **scales: str) -> Value:
    axes = _canvas()
    axes.set(**scales)
    return _draw(name, axes, arguments)


def semilogx(*arguments: Value) -> Value:
    return _scaled("semilogx", arguments, xscale="log")


def semilogy(*arguments: Value) -> Value:
    return _scaled("semilogy", arguments, yscale="log")


def loglog(*arguments: Value) -> Value:
    return _scaled("loglog", arguments, xscale="log", yscale="log")


def stairs(*arguments: Value) -> Value:
    return _draw("stairs", _canvas(), arguments, drawstyle="steps-post")


def line(*arguments: Value) -> Value:
    """Add a line, whether or not `hold` is on."""
    return _draw("line", plt.gca(), arguments)


def stem(*arguments: Value) -> Value:
    axes = _canvas()
    tops = _draw("stem", axes, arguments, marker="o", linestyle="none")
    for top in np.ravel(tops):
        top.set_linestyle("none")
        axes.vlines(top.get_xdata(), 0, top.get_ydata(), color=top.get_color())
    return tops


def fplot(function: Value, ends: Value, *style: Value) -> Value:
    first, last = flat(numbers(ends))[:2]
    x = np.linspace(first, last, 501)
    return _draw("fplot", _canvas(), (x, arrayfun(function, x), *style))


def errorbar(x: Value, y: Value, errors: Value, spec: str = "-") -> Value:
    if not isinstance(spec, str):
        raise Unsupported("errorbar with lower and upper errors")
    data = (flat(reals(item, "errorbar")) for item in (x, y, errors))
    return _canvas().errorbar(*data, capsize=3, **_HOLLOW | line_spec("errorbar", spec))


def fill(x: Value, y: Value, shade: Value, *pairs: Value) -> Value:
    style = {"facecolor": colour(shade), "edgecolor": "black"} | properties("fill", pairs)
    return _canvas().fill(*_columns("fill", [numbers(x), numbers(y)]), **style)[0]


def _scatter(name: str, count: int, arguments: tuple[Value, ...]) -> Value:
    given, style = split_properties(name, arguments)
    points = [flat(reals(item, name)) for item in given[:count]]
    words = [item for item in given[count:] if isinstance(item, str)]
    sizes, colours, *_ = [item for item in given[count:] if not isinstance(item, str)] + [None, None]
    style = line_spec(name, "".join(word for word in words if word != "filled")) | style
    filled = "filled" in words or style.get("marker") == "." or "markerfacecolor" in style
    keywords: dict[str, Value] = {key: style[key] for key in ("marker", "linewidth", "label") if key in style}
    keywords["color"] = style.get("markerfacecolor", style.get("markeredgecolor", style.get("color")))
    if not is_omitted(colours):
        shades = numbers(colours)
        del keywords["color"]
        keywords |= {"c": shades} if shades.shape[1] == 3 else {"c": flat(shades), "cmap": _colormap()}
    keywords["marker"] = MarkerStyle(keywords.get("marker", "o"), "full" if filled else "none")
    return _canvas(count == 3).scatter(
        *points, s=36 if is_omitted(sizes) else flat(numbers(sizes)), **keywords
    )


def scatter(*arguments: Value) -> Value:
    """`scatter(x, y, sizes, colours, "filled")`."""
    return _scatter("scatter", 2, arguments)


def scatter3(*arguments: Value) -> Value:
    return _scatter("scatter3", 3, arguments)


def bar(*arguments: Value) -> Value:
    """`bar(y)` or `bar(x, y, width, "r")`. The columns of a matrix stand side by side."""
    given, style = split_properties("bar", arguments)
    if isinstance(given[-1], str):
        style.setdefault("facecolor", line_spec("bar", given.pop()).get("color"))
    width = (
        float(given.pop()) if len(given) > 1 and matrix(given[-1]).size == 1 < matrix(given[-2]).size else 0.8
    )
    x, heights = _columns("bar", [numbers(item) for item in given])
    places, count = x[:, 0], heights.shape[1]
    width *= (np.diff(np.sort(places)).min() if len(places) > 1 else 1) / count
    axes = _canvas()
    bars = [
        axes.bar(places + (k - (count - 1) / 2) * width, heights[:, k], width, **style) for k in range(count)
    ]
    return bars[0] if count == 1 else cell(bars)


def hist(x: Value, bins: Value = 10, *, nargout: int = 0) -> Value:
    """Count into this many bins, or these centres, and draw. With `nargout`, only give counts and centres."""
    a = reals(x, "hist")
    values = a[np.isfinite(a)]
    if not is_vector(a) or not values.size:
        raise Unsupported("hist of a matrix, or of no finite values,")
    centres = np.sort(flat(numbers(bins)))
    if centres.size == 1:
        n, low, high = whole(bins, "hist: the number of bins"), values.min(), values.max()
        steps = np.arange(n) + 0.5
        centres = low + steps / n * (high - low) if high > low else low + np.arange(n) - (n - 1) // 2
    edges = (centres[1:] + centres[:-1]) / 2
    counts = np.bincount(np.searchsorted(edges, a[~np.isnan(a)]), minlength=centres.size).astype(float)
    if nargout:
        return outputs("hist", nargout, oriented(counts, x), oriented(centres, x))
    bar(centres, counts, 1, "EdgeColor", "k")
    return oriented(counts, x)


def histogram(x: Value, bins: Value = None) -> Value:
    """Draw a histogram with this many bins, or these edges."""
    edges = (
        "auto"
        if bins is None
        else whole(bins, "histogram: N")
        if matrix(bins).size == 1
        else flat(matrix(bins))
    )
    return _canvas().hist(flat(reals(x, "histogram")), edges, edgecolor="black")[2]


def _surface(name: str, data: list[Value]) -> tuple[Array, Array, Array]:
    """Grids of x, y and z from `(Z)` or `(X, Y, Z)`."""
    if len(data) not in (1, 3):
        raise Unsupported(f"{name} with {len(data)} arrays")
    z = reals(data[-1], name)
    x, y = map(numbers, data[:2] if len(data) == 3 else [np.arange(1, n + 1) for n in z.shape[::-1]])
    if is_vector(x) and is_vector(y):
        x, y = np.meshgrid(flat(x), flat(y))
    if not x.shape == y.shape == z.shape:
        raise MatlabError(f"{name}: rows (Z) must be the same as length (Y), and columns (Z) as length (X)")
    return x, y, z


def _contour(name: str, arguments: tuple[Value, ...]) -> Value:
    given, style = split_properties(name, arguments)
    if isinstance(given[-1], str):
        style = line_spec(name, given.pop()) | style
    asked = flat(numbers(given.pop() if len(given) in (2, 4) else 10))
    x, y, z = _surface(name, given)
    # One number is a count of levels; a single level is written twice, as [0 0].
    levels = np.linspace(np.nanmin(z), np.nanmax(z), int(asked[0]) + 2) if asked.size == 1 else asked
    if name == "contourf":
        levels = np.append(levels, max(np.nanmax(z), levels.max()))
    elif asked.size == 1:
        levels = levels[1:-1]
    keywords = {"colors": [style["color"]]} if "color" in style else {"cmap": _colormap()}
    keywords |= {
        f"{key}s": style[key] for key in ("linewidth", "linestyle") if key in style and name == "contour"
    }
    return getattr(_canvas(), name)(x, y, z, np.unique(levels), **keywords)


def contour(*arguments: Value) -> Value:
    """`contour(Z)` or `contour(X, Y, Z)`, then a count or a vector of levels, a line spec and pairs."""
    return _contour("contour", arguments)


def contourf(*arguments: Value) -> Value:
    return _contour("contourf", arguments)


def surf(*arguments: Value) -> Value:
    given, style = split_properties("surf", arguments)
    style = {"cmap": _colormap() or "viridis", "edgecolor": colour("k"), "linewidth": 0.2} | style
    axes = _canvas(three_dimensional=True)
    axes.view_init(30, -127.5)
    return axes.plot_surface(*_surface("surf", given), **style)


def mesh(*arguments: Value) -> Value:
    given, style = split_properties("mesh", arguments)
    axes = _canvas(three_dimensional=True)
    axes.view_init(30, -127.5)
    return axes.plot_wireframe(*_surface("mesh", given), **{"linewidth": 0.5} | style)


def imagesc(*arguments: Value) -> Value:
    """`imagesc(C)` or `imagesc(x, y, C)`, then the limits of the colour scale. Pixels count from 1."""
    given = list(arguments)
    low, high = flat(numbers(given.pop())) if len(given) in (2, 4) else (None, None)
    pixels = matrix(given[-1]) if matrix(given[-1]).ndim == 3 else reals(given[-1], "imagesc")
    counts = pixels.shape[1::-1]
    edges = []
    for centres, count in zip(given[:-1] or [[1, n] for n in counts], counts, strict=True):
        first, last = flat(numbers(centres))[[0, -1]]
        half = (last - first) / max(count - 1, 1) / 2 or 0.5
        edges.append((first - half, last + half))
    extent = (*edges[0], *edges[1][::-1])
    return _canvas().imshow(pixels, _colormap(), vmin=low, vmax=high, extent=extent, aspect="auto")


def shading(style: str) -> None:
    """Show ("faceted") or hide ("flat", "interp") the grid lines of surfaces."""
    faceted = option("shading", style, ("faceted", "flat", "interp")) == "faceted"
    for surface in plt.gca().collections:
        surface.set_edgecolor("black" if faceted else "none")
