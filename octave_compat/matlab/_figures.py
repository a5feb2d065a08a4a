"""Figures, axes and their decoration, on Matplotlib's current figure. Handles are Matplotlib's objects."""

from collections.abc import Callable
from weakref import WeakSet

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import ListedColormap, hsv_to_rgb
from matplotlib.container import Container
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from octave_compat.values import Array, Value

from ._arrays import flat, is_cell, matrix, numbers, option, scalar, whole
from ._errors import MatlabError, Unsupported
from ._plot_style import label, properties, split_properties

_held: WeakSet[Axes] = WeakSet()
_SIDES = {"north": "upper", "south": "lower", "east": "right", "west": "left"}
_LOCATIONS = {"best": "best", "north": "upper center", "south": "lower center", "east": "center right"}
_LOCATIONS |= {"west": "center left"}
_LOCATIONS |= {y + x: f"{_SIDES[y]} {_SIDES[x]}" for y in ("north", "south") for x in ("east", "west")}


def _canvas(three_dimensional: bool = False) -> Value:
    """The axes for a new plot: emptied unless `hold` is on, and of the right kind."""
    axes = plt.gca()
    held = axes in _held
    if (axes.name == "3d") == three_dimensional or (held and axes.name == "3d"):
        if not held:
            axes.clear()
            axes.set_aspect("auto")
        return axes
    if held and axes.has_data():
        raise Unsupported("adding a 3-D plot to a 2-D one")
    place: Value = axes.get_subplotspec()
    axes.remove()
    axes = plt.gcf().add_subplot(place, projection="3d" if three_dimensional else None)
    if held:
        _held.add(axes)
    return axes


def figure(which: Value = None) -> Figure:
    if isinstance(which, str):
        raise Unsupported("figure with properties")
    return plt.figure(which if which is None or isinstance(which, Figure) else whole(which, "figure: N"))


def gcf() -> Figure:
    return plt.gcf()


def gca() -> Axes:
    return plt.gca()


def clf() -> None:
    plt.clf()


def cla() -> None:
    plt.cla()


def close(which: Value = None) -> None:
    plt.close(which if which is None or isinstance(which, str | Figure) else whole(which, "close: N"))


def subplot(*place: Value) -> Axes:
    """`subplot(rows, columns, k)` or `subplot(221)`; a vector `k` spans several places."""
    if len(place) == 1:
        place = tuple(map(int, str(whole(place[0], "subplot: the place"))))
    if len(place) != 3:
        raise Unsupported("subplot with anything but rows, columns and a place")
    span = flat(numbers(place[2])).astype(int)
    rows, columns = (whole(size, "subplot: a size") for size in place[:2])
    plt.gcf().set_layout_engine("tight")
    places: Value = (int(span.min()), int(span.max()))
    axes = plt.subplot(rows, columns, places)
    for other in plt.gcf().axes:
        spec = other.get_subplotspec()
        if other is not axes and spec and spec.get_geometry()[:2] == (1, 1):
            other.remove()  # the one full plot that the figure held before
    return axes


def _switch(name: str, state: Value, is_on: bool) -> bool:
    return not is_on if state is None else option(name, state, ("on", "off", "all")) != "off"


def hold(state: str | None = None) -> None:
    axes = plt.gca()
    (_held.add if _switch("hold", state, axes in _held) else _held.discard)(axes)


def ishold() -> Value:
    return np.bool_(plt.gca() in _held)


def grid(state: str | None = None) -> None:
    if state == "minor":
        plt.minorticks_on()
        plt.grid(True, which="both")
    else:
        plt.grid(None if state is None else _switch("grid", state, False))


def box(state: str | None = None) -> None:
    plt.box(_switch("box", state, plt.gca().get_frame_on()))


def _lines_of(text: Value) -> str:
    return "\n".join(map(label, flat(matrix(text)) if is_cell(text) else [text]))


def _caption(name: str) -> Callable[..., Value]:
    def apply(text: Value, *pairs: Value) -> Value:
        if name == "zlabel" and plt.gca().name != "3d":
            return None  # seen from above, as MATLAB shows a flat plot, there is no z axis
        return getattr(plt.gca(), f"set_{name}")(_lines_of(text), **properties(name, pairs))

    return apply


title = _caption("title")
xlabel = _caption("xlabel")
ylabel = _caption("ylabel")
zlabel = _caption("zlabel")


def text(x: Value, y: Value, words: Value, *pairs: Value) -> Value:
    return plt.text(scalar(x, "text: X"), scalar(y, "text: Y"), _lines_of(words), **properties("text", pairs))


def _series(axes: Axes) -> list[Value]:
    """What a legend names, in the order of drawing. A bar chart or a contour plot is one entry."""
    firsts = {id(group[0]): group for group in axes.containers if isinstance(group, Container) and len(group)}
    entries: list[Value] = []
    for artist in axes.get_children():
        if isinstance(artist, ContourSet):
            entries += artist.legend_elements()[0][:1]
        elif id(artist) in firsts or isinstance(artist, Line2D | PathCollection):
            entries.append(firsts.get(id(artist), artist))
    return entries


def legend(*arguments: Value) -> Value:
    """Name the plots in order, or those whose handles come first. "Location" and "off" are understood."""
    axes, items = plt.gca(), list(arguments)
    handles = list(np.ravel(items.pop(0))) if items and _is_handles(items[0]) else _series(axes)
    items, style = split_properties("legend", items)
    if len(items) >= 2 and isinstance(items[-2], str) and items[-2].lower() == "location":
        style["loc"] = _LOCATIONS[option("legend", items[-1].lower().removesuffix("outside"), _LOCATIONS)]
        del items[-2:]
    names = [name for item in items for name in (flat(matrix(item)) if is_cell(item) else [item])]
    if names in (["off"], ["hide"], ["boxoff"]):
        if shown := axes.get_legend():
            (shown.set_frame_on if names == ["boxoff"] else shown.set_visible)(False)
        return None
    if names in ([], ["show"]):
        return axes.legend(**style)
    return axes.legend(handles[: len(names)], [label(name) for name in names[: len(handles)]], **style)


def _is_handles(x: Value) -> bool:
    return all(hasattr(item, "get_label") for item in matrix(x).flat) and matrix(x).size > 0


def _limits(name: str) -> Callable[..., Value]:
    def apply(ends: Value = None) -> Value:
        axes = plt.gca()
        if ends is None:
            return np.array([sorted(getattr(axes, f"get_{name}")())])
        low, high = (end if np.isfinite(end) else None for end in flat(numbers(ends)))
        is_inverted = getattr(axes, f"{name[0]}axis").get_inverted()
        getattr(axes, f"set_{name}")(*((high, low) if is_inverted else (low, high)))
        return None

    return apply


xlim = _limits("xlim")
ylim = _limits("ylim")
zlim = _limits("zlim")


def xticks(places: Value) -> None:
    plt.gca().set_xticks(flat(numbers(places)))


def yticks(places: Value) -> None:
    plt.gca().set_yticks(flat(numbers(places)))


def axis(*settings: Value) -> Value:
    """Set limits `[x0 x1 y0 y1]` and modes such as "equal", "square" or "off". Alone, get the limits."""
    axes = plt.gca()
    modes: dict[str, Callable[[], object]] = {
        "equal": lambda: axes.set_aspect("equal"),
        "image": lambda: axes.axis("image"),
        "square": lambda: axes.set_box_aspect((1, 1, 1) if axes.name == "3d" else 1),  # type: ignore[arg-type]
        "normal": lambda: axes.set_aspect("auto"),
        "tight": lambda: axes.autoscale(tight=True),
        "auto": axes.autoscale,
        "manual": lambda: axes.autoscale(False),
        "on": axes.set_axis_on,
        "off": axes.set_axis_off,
        "ij": lambda: axes.yaxis.set_inverted(True),
        "xy": lambda: axes.yaxis.set_inverted(False),
    }
    for setting in settings:
        if isinstance(setting, str):
            modes[option("axis", setting, modes)]()
            continue
        ends = flat(numbers(setting))
        if ends.size not in (4, 6):
            raise MatlabError("axis: LIMITS must have 4 or 6 elements")
        for limit, pair in zip(
            (xlim, ylim, zlim)[: 2 + (axes.name == "3d")], ends.reshape(-1, 2), strict=False
        ):
            limit(pair)
    return None if settings else np.hstack([xlim(), ylim()])


def view(*angles: Value) -> None:
    """`view(azimuth, elevation)`, `view(2)` or `view(3)`, for 3-D axes."""
    given = tuple(np.hstack([flat(numbers(angle)) for angle in angles]))
    azimuth, elevation = {(2,): (0, 90), (3,): (-37.5, 30)}.get(given, given)
    axes: Value = plt.gca()
    if axes.name == "3d":
        axes.view_init(elevation, azimuth - 90)


def set(handles: Value, *pairs: Value) -> None:
    style = properties("set", pairs)
    for handle in np.ravel(handles):
        if isinstance(handle, Axes) and "fontsize" in style:
            handle.tick_params(labelsize=style.pop("fontsize"))
        handle.set(**style)


def _ramp(count: Value) -> Array:
    return np.linspace(0, 1, whole(count, "the number of colours"))


def gray(count: Value = 256) -> Array:
    return np.tile(_ramp(count)[:, None], 3)


def hsv(count: Value = 256) -> Array:
    hues = _ramp(count + 1)[:-1]
    return hsv_to_rgb(np.column_stack([hues, np.ones((len(hues), 2))]))


def jet(count: Value = 256) -> Array:
    return plt.get_cmap("jet")(_ramp(count))[:, :3]


def colormap(colours: Value) -> None:
    """Colour the current figure's images, and later ones, by a name or by rows of red, green and blue."""
    colours = colours() if callable(colours) else colours
    if isinstance(colours, str):
        colours = (
            "viridis" if colours in ("default", "parula") else option("colormap", colours, plt.colormaps)
        )
    current: Value = plt.gcf()
    current.matlab_colormap = colours if isinstance(colours, str) else ListedColormap(numbers(colours))
    for axes in current.axes:
        for drawn in (*axes.images, *axes.collections):
            drawn.set_cmap(current.matlab_colormap)


def _colormap() -> Value:
    return getattr(plt.gcf(), "matlab_colormap", None)


def colorbar() -> Value:
    axes = plt.gca()
    drawn = [item for item in (*axes.images, *axes.collections) if item.get_array() is not None]
    return plt.colorbar(drawn[-1] if drawn else plt.cm.ScalarMappable(cmap=_colormap()), ax=axes)


def drawnow() -> None:
    """Bring the figures' windows up to date, where there are windows."""
    if plt.get_fignums() and plt.gcf().canvas.required_interactive_framework:
        plt.pause(0.001)


def saveas(handle: Value, path: str, extension: str | None = None) -> None:
    (handle if isinstance(handle, Figure) else figure(handle)).savefig(path, format=extension)
