"""MATLAB's line specs, colours and name-value pairs as Matplotlib's keywords."""

import re
from collections.abc import Callable, Sequence

from octave_compat.values import Value

from ._arrays import flat, numbers, scalar
from ._errors import MatlabError, Unsupported

_COLOURS = {"r": "red", "g": "lime", "b": "blue", "c": "cyan", "m": "magenta", "y": "yellow", "k": "black"}
_COLOURS |= {"w": "white", "green": "lime"}
_MARKERS = {"d": "D", "p": "*", "h": (6, 1, 0), "*": (8, 2, 0), "square": "s", "diamond": "D"}
_SPEC = re.compile(
    r"(?P<linestyle>--|-\.|-|:)|(?P<color>[rgbcmykw])"
    r"|(?P<marker>[+o*.xsd^v<>ph])|;(?P<label>.*?);"
)
_SYMBOLS = re.findall(
    r"\w+",
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega "
    "Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega infty pm leq geq neq "
    "approx times cdot circ partial nabla",
)


def colour(x: Value) -> Value:
    return _COLOURS.get(x, x) if isinstance(x, str) else tuple(flat(numbers(x)))


def _marker(name: str) -> Value:
    return _MARKERS.get(name, name)


def _number(x: Value) -> float:
    return scalar(x, "a size")


def label(text: str) -> str:
    """Text that Matplotlib shows as MATLAB does: TeX's names and scripts are set, and `$` is a dollar."""

    def piece(match: re.Match[str]) -> str:
        if match["name"]:
            return f"${match[0]}$" if match["name"] in _SYMBOLS else match[0]
        if match["script"]:
            return "$" + match["script"] + r"{\mathrm{" + match["body"].strip("{}") + "}}$"
        return match["plain"] or r"\$"

    scripts = r"(?P<script>[_^])(?P<body>[A-Za-z0-9]|\{[-+A-Za-z0-9]+\})"
    return re.sub(rf"\\(?P<name>[A-Za-z]+)|\\(?P<plain>[_^])|{scripts}|\$", piece, text)


_PROPERTIES: dict[str, tuple[str, Callable[[Value], Value]]] = {
    "color": ("color", colour),
    "linecolor": ("color", colour),
    "edgecolor": ("edgecolor", colour),
    "facecolor": ("facecolor", colour),
    "facealpha": ("alpha", _number),
    "linewidth": ("linewidth", _number),
    "linestyle": ("linestyle", str),
    "marker": ("marker", _marker),
    "markersize": ("markersize", _number),
    "markerfacecolor": ("markerfacecolor", colour),
    "markeredgecolor": ("markeredgecolor", colour),
    "displayname": ("label", label),
    "fontsize": ("fontsize", _number),
    "fontweight": ("fontweight", str),
    "horizontalalignment": ("horizontalalignment", str),
    "rotation": ("rotation", _number),
    "xdata": ("xdata", lambda x: flat(numbers(x))),
    "ydata": ("ydata", lambda x: flat(numbers(x))),
    "xlim": ("xlim", lambda x: flat(numbers(x))),
    "ylim": ("ylim", lambda x: flat(numbers(x))),
    "xtick": ("xticks", lambda x: flat(numbers(x))),
    "ytick": ("yticks", lambda x: flat(numbers(x))),
    "xscale": ("xscale", str),
    "yscale": ("yscale", str),
}


def split_properties(name: str, arguments: Sequence[Value]) -> tuple[list[Value], dict[str, Value]]:
    """The arguments before the name-value pairs, and the pairs as keywords."""
    names = (k for k, item in enumerate(arguments) if isinstance(item, str) and item.lower() in _PROPERTIES)
    start = next(names, len(arguments))
    return list(arguments[:start]), properties(name, arguments[start:])


def properties(name: str, pairs: Sequence[Value]) -> dict[str, Value]:
    if len(pairs) % 2:
        raise MatlabError(f"{name}: properties must come in pairs of a name and a value")
    keywords = {}
    for key, value in zip(pairs[::2], pairs[1::2], strict=True):
        if not isinstance(key, str) or key.lower() not in _PROPERTIES:
            raise Unsupported(f"{name} with the property {key!r}")
        keyword, convert = _PROPERTIES[key.lower()]
        keywords[keyword] = convert(value)
    return keywords


def line_spec(name: str, spec: str) -> dict[str, Value]:
    """The keywords for a text such as "r--o". A marker with no line style draws no line."""
    if _SPEC.sub("", spec):
        raise Unsupported(f"{name} with the line style or property {spec!r}")
    style = {
        key: value for match in _SPEC.finditer(spec) for key, value in match.groupdict().items() if value
    }
    converters = {"color": colour, "marker": _marker, "label": label, "linestyle": str}
    return {"linestyle": "none" if "marker" in style else "-"} | {
        key: converters[key](value) for key, value in style.items()
    }
