"""The kinds of value that a parameter might take, and how unlikely each is before anything is run."""

import re
from typing import NamedTuple

from octave_compat.inputs.declaration import IGNORED
from octave_compat.inputs.inference.hints import Hints, is_function_name

AXES = {"scalar": (), "column": (0,), "row": (1,), "matrix": (0, 1), "pages": (0, 1, 2)}
_ARRAY_TAGS = {"array", "vector", "numel", "matrix", "row", "flattened", "along", "pages"}

COUNT_NAME = re.compile(
    r"[mnkNK]|num_?[a-zA-Z]\w*|n(_\w+|[A-Z]\w+)|\w*(iters?|iterations|steps|epochs|count|degree|size|order)"
)
SIZE_NAME = re.compile(r"[mnN]|num\w*|n_\w+|\w*(size|rows|cols|columns)")
LABEL_NAME = re.compile(r"[yY]_?(val|train|test|true|cv)?|labels?|targets?")
_MASK_NAME = re.compile(r"\w*(mask|flags?)|is_\w+")
_SCALAR_NAME = re.compile(
    r"lambda_?|lam|alpha|gamma|sigma|delta|eta|eps\w*|tol\w*|lr|dt|h|lo|hi|low|high|reg\w*|gain|"
    r"\w*(rate|step|threshold|scale|factor|temperature|limit|radius)",
    re.IGNORECASE,
)
_VECTOR_NAME = re.compile(
    r"[yuvw](_?(val|train|test|true|pred|cv))?|(initial_)?theta|labels|idx|\w*vec(tor)?"
)
_MATRIX_NAME = re.compile(r"(?![XY]\d$)[A-Z]\w*|\w*(data|img|image|mat|matrix|grid|points|features|samples)")
_ROW_NAME = re.compile(r"mu|sigma|means?|stds?|row")
_FORM_WORDS = {"matrix": "matrix", "column": "vector", "row": "row vector"}
_WHOLE_WORDS = "integer|whole number|number of|count|first|1 to"

_HANDLES = ("@(x) x.^3 - 2*x + 0.5", "@(x) sum(x(:).^2 + sin(x(:)))", "@(t, x) sin(t) - 0.5*x")
_TEXTS = ("Hello, World", "a", "  two  words ", "level", "Room 101: 3.5 kg!", "UPPER_lower-case")


class Kind(NamedTuple):
    """A form from `AXES`; "choice" or "handle", with `values`; or "unrolled", a column `formula` long."""

    form: str
    whole: bool = False
    values: tuple[str | float, ...] = ()
    formula: str = ""


def kinds_of(name: str, hints: Hints, called: set[str], help_text: str) -> list[tuple[float, Kind]]:
    """Every kind worth trying for a parameter, with its cost, cheapest first."""
    if IGNORED.fullmatch(name):
        return [(0.0, Kind("choice", values=(0.0,)))]
    kinds = [(-1.0, Kind("choice", values=values))] if (values := _choices(hints)) else []
    if "handle" in hints.tags or (is_function_name(name) and hints.tags & {"vector", "matrix"}):
        kinds += [(-1.0 + 0.01 * rank, Kind("handle", values=(text,))) for rank, text in enumerate(_HANDLES)]
    if hints.pieces:
        kinds.append((-1.0, Kind("unrolled", formula="+".join(hints.pieces.values()))))
    for form, cost in _form_costs(name, hints, called, help_text).items():
        whole = _is_whole(name, hints, form, called, help_text)
        kinds.append((cost, Kind(form, whole)))
        if form in ("scalar", "column"):
            kinds.append((cost + 1.3, Kind(form, not whole)))
    return sorted(kinds, key=lambda entry: entry[0])


def _choices(hints: Hints) -> tuple[str | float, ...]:
    texts = [option for option in hints.options if isinstance(option, str)]
    numbers = [option for option in hints.options if isinstance(option, float)]
    if texts and not is_array(hints):
        texts += [text.swapcase() for text in texts if "caseless" in hints.tags]
        return (*dict.fromkeys(texts), "other")  # the last one reaches an `otherwise`
    if texts or "text" in hints.tags:
        return _TEXTS
    if "switch" in hints.tags and numbers:
        return (*dict.fromkeys(numbers), max(numbers) + 1)
    if "dimension" in hints.tags:
        return (1.0, 2.0)
    if "flag" in hints.tags and not is_array(hints) and not hints.tags & {"arithmetic", "count", "whole"}:
        return (0.0, 1.0)
    return ()


def is_array(hints: Hints) -> bool:
    return bool(hints.tags & _ARRAY_TAGS)


def is_scalar(name: str, hints: Hints) -> bool:
    """Whether its use, or else its name, says that it is one number."""
    # A capital letter that is a divisor, or the base of a power, is more likely a square matrix.
    divisor = "divisor" in hints.tags and (not _MATRIX_NAME.fullmatch(name) or name in "CLT")
    named = _SCALAR_NAME.fullmatch(name) or COUNT_NAME.fullmatch(name)
    subscript = "index" in hints.tags and len(name) == 1 and not _VECTOR_NAME.fullmatch(name)
    return not is_array(hints) and bool(hints.tags & {"scalar", "count"} or divisor or named or subscript)


def _form_costs(name: str, hints: Hints, called: set[str], help_text: str) -> dict[str, float]:
    tags = hints.tags
    if is_scalar(name, hints):
        return {"scalar": 0.0, "column": 1.6, "row": 1.5, "matrix": 1.7}
    if _VECTOR_NAME.fullmatch(name):
        costs = {"scalar": 2.0, "column": 0.0, "row": 0.3, "matrix": 1.5}
    elif _MATRIX_NAME.fullmatch(name):
        costs = {"scalar": 2.5, "column": 1.2, "row": 1.4, "matrix": 0.0}
    else:
        costs = {"scalar": 1.2, "column": 0.5, "row": 0.8, "matrix": 0.75}
    if not is_array(hints) and not _MATRIX_NAME.fullmatch(name) and called <= _SCALAR_WORK:
        costs["scalar"] = -0.1  # a formula that is elementwise is widened to matrices later
    is_time = name == "t" and called - {"()"} <= _SCALAR_WORK
    if (is_time or tags & {"compared", "factor"}) and name not in "xz" and costs["column"] == 0.5:
        costs["scalar"] = min(costs["scalar"], 0.4)  # a time, a threshold or a weight
    costs["scalar"] += 2.0 * is_array(hints)
    costs["row"] -= 0.4 * bool("row" in tags or _ROW_NAME.fullmatch(name))
    # numel suggests a vector, but not in sum(a(:)) / numel(a).
    is_vector = "vector" in tags or ("numel" in tags and not ("flattened" in tags and name.isalpha()))
    costs["matrix"] -= 0.7 * bool(tags & {"matrix", "along"} or ("flattened" in tags and not is_vector))
    costs["matrix"] += 0.5 * is_vector - 0.3 * ("rows" in tags)
    for form, words in _FORM_WORDS.items():
        costs[form] -= 0.5 * _is_described(name, words, help_text)
    costs["matrix"] -= 0.5 * bool(re.search(rf"\b(column|row)s? of {name}\b", help_text))
    return costs | ({"pages": -0.5} if "pages" in tags else {})


def _is_described(name: str, words: str, help_text: str) -> bool:
    after = r"( (is|(can |may |must )?be) (an?|the) |\s*[-:]\s+)([\w-]+ ){0,3}"
    return bool(re.search(rf"\b({words}),? {name}\b|\b{name}{after}({words})", help_text))


_SCALAR_WORK = {
    "+",
    "-",
    "*",
    "/",
    "^",
    "<",
    ">",
    "<=",
    ">=",
    "==",
    "!=",
    "&&",
    "||",
    "if",
    "while",
    "recursion",
}
_SCALAR_WORK |= {"abs", "sqrt", "exp", "log", "sin", "cos", "tan", "atan2", "mod", "rem", "error", "deal"}
_SCALAR_WORK |= {"for", "floor", "ceil", "round", "fix", "sign", "gcd", "lcm"}


def _is_whole(name: str, hints: Hints, form: str, called: set[str], help_text: str) -> bool:
    if hints.tags & {"index", "whole", "label"}:
        return True
    # One letter says little: m may be a mass and k a gain. If a fraction raises, whole is the next guess.
    is_counted = (
        "counted" in hints.tags or "recursion" in called or _is_described(name, _WHOLE_WORDS, help_text)
    )
    is_named = COUNT_NAME.fullmatch(name) and (len(name) > 1 or is_counted)
    return form == "scalar" and bool("count" in hints.tags or is_named)


def labels_of(name: str, hints: Hints, called: set[str], source: str) -> tuple[float, ...]:
    """The values of an array that seems to hold class labels or a mask, or nothing."""
    tested = {option for option in hints.options if isinstance(option, float)}
    is_label = bool(LABEL_NAME.fullmatch(name))
    if 1 in tested and (is_label or not hints.tags & {"arithmetic", "logged"}) and not hints.thresholds:
        return tuple(sorted(tested if len(tested) > 1 else {0.0, 1.0}))
    if hints.thresholds or "logged" in hints.tags or "label" in hints.tags:
        return ()
    has_log = bool(called & {"log", "log1p"})
    weighs_logs = "complement" in hints.tags and has_log and "index" not in hints.tags
    logistic = is_label and has_log and re.search(r"sigmoid|1\s*\+\s*exp|log1p\s*\(\s*exp", source)
    said = re.search(
        rf"%.*\b{re.escape(name)}\b(\([^)]*\))? (= 1 (if|when)|is (an? )?(binary|logical))", source
    )
    mask = "flag" in hints.tags or _MASK_NAME.fullmatch(name)
    return (0.0, 1.0) if weighs_logs or mask or said or (logistic and "index" not in hints.tags) else ()
