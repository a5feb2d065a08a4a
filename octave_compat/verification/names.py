"""Recognise a function, and its parameters, under the other names that people give them."""

import re
from collections.abc import Sequence

_FILLERS = {
    *("function", "func", "fun", "fn", "compute", "calculate", "calc", "get", "make", "find", "my", "the"),
    *("of", "and", "with", "py", "python", "np", "numpy", "port", "ported", "vectorized", "vec"),
}
_QUALIFIERS = {"reg", "logistic", "linear", "regression", "lr", "multi"}
_SYNONYMS = {
    **dict.fromkeys(("regularized", "regularize", "regularization"), "reg"),
    **dict.fromkeys(("grad", "derivative", "deriv", "prime"), "gradient"),
    **dict.fromkeys(("loss", "j"), "cost"),
    "prediction": "predict",
    "mapping": "map",
    "normalization": "normalize",
    "equation": "eqn",
    "idx": "index",
}
_PARAMETERS = dict.fromkeys(("lam", "lamb", "lamda", "lmbda", "lambd", "lmd", "lmb", "l", "reg"), "lambda")
EXACT, RESPELLED, SYNONYM = range(3)


def words(name: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?=function)|(?<=function)", "_", name)
    found = [
        re.sub(r"(?<=..[^s])s$", "", re.sub(r"is(?=e|ation)", "iz", word))
        for word in spaced.lower().split("_")
    ]
    return {_SYNONYMS.get(word, word) for word in found if word} - _FILLERS


def _squashed(name: str) -> str:
    return name.replace("_", "").lower()


def distance(wanted: str, name: str, outputs: Sequence[str] = ()) -> int | None:
    """How far `name` is from `wanted`; `None` if it is no name for it. `cost_and_grad` may list `outputs`."""
    if _squashed(name) == _squashed(wanted):
        return EXACT if name == wanted else RESPELLED
    ours, theirs = words(wanted), words(name)
    if theirs and ours < theirs:
        theirs -= set().union(*map(words, outputs[1:])) - ours
    different = ours ^ theirs
    if ours & theirs - _QUALIFIERS and different <= _QUALIFIERS:
        return SYNONYM + len(different)
    return None


def output_distance(wanted: str, output: str, name: str) -> int | None:
    """The same for a function that gives one `output` of `wanted`, as `gradient_reg` does for `costReg`."""
    ours, theirs, own = words(wanted), words(name), words(output)
    if not own or not own <= theirs or not theirs - own <= ours | _QUALIFIERS:
        return None
    return len((ours ^ theirs) & _QUALIFIERS)


def argument_orders(ours: Sequence[str], theirs: Sequence[str], required: int) -> list[dict[int, int]]:
    """Ways to pass our arguments, as {their position: ours}: by name, and in order if the names leave doubt."""
    if not required <= len(ours) <= len(theirs):
        return []
    matched: dict[int, int] = {}
    for spelling in (str, _bare, _squashed, _meaning):
        for our, name in enumerate(ours):
            same = [
                at
                for at, other in enumerate(theirs)
                if at not in matched and spelling(other) == spelling(name)
            ]
            if len(same) == 1 and our not in matched.values():
                matched[same[0]] = our
    is_certain = len(ours) - len(matched) == 0 or sorted(map(_meaning, ours)) == sorted(map(_meaning, theirs))
    rest = [our for our in range(len(ours)) if our not in matched.values()]
    by_name = matched | dict(zip((at for at in range(len(theirs)) if at not in matched), rest, strict=False))
    in_order = {at: at for at in range(len(ours))}
    orders = [by_name] if all(at in by_name for at in range(required)) else []
    return orders if orders and (is_certain or by_name == in_order) else [*orders, in_order]


def _bare(name: str) -> str:
    return name.strip("_")


def _meaning(name: str) -> str:
    """`mytheta`, `x_data` and `lam` are `theta`, `X` and `lambda`."""
    core = re.sub(
        r"^(my|initial|init)|(data|vec|vector|matrix|mat|train|flattened|val)$", "", _squashed(name)
    )
    return _PARAMETERS.get(core, core or name)
