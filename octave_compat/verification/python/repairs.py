"""The repairs to try on a Python port, and the helpers that some of them call in the worker."""

import ast
import operator
import re
from collections.abc import Iterable, Iterator
from functools import partialmethod
from typing import Any

import numpy as np

from octave_compat.verification.python.script import Script
from octave_compat.verification.repair import GUARD_LIMIT, Site

_TIES: dict[type, tuple[str, str]] = {
    ast.Gt: (">", ">="),
    ast.GtE: (">=", ">"),
    ast.Lt: ("<", "<="),
    ast.LtE: ("<=", "<"),
}
_REDUCTIONS = {
    "sum",
    "mean",
    "max",
    "min",
    "amax",
    "amin",
    "argmax",
    "argmin",
    "std",
    "var",
    "median",
    "prod",
}
_REDUCTIONS |= {
    "cumsum",
    "any",
    "all",
    "sort",
    "softmax",
    "logsumexp",
    "fft",
    "flip",
    "norm",
    "diff",
    "cumprod",
}
_SINGLE = {"float32": "float64", "single": "double", "float16": "float64", "complex64": "complex128"}
_MODULES = {"np", "numpy", "linalg", "special", "fft"}

Repair = tuple[str, str, list[tuple[int, int, str]]]


def sites(script: Script, statements: Iterable[ast.stmt]) -> Iterator[Site]:
    finder = _Finder(script)
    for statement in statements:
        for node in ast.walk(statement):
            for kind, variant, edits in finder.repairs(node):
                shown = not any("__" in new for _, _, new in edits)
                yield Site(
                    kind,
                    variant,
                    script.name,
                    script.text.count("\n", 0, edits[0][0]) + 1,
                    tuple(edits),
                    shown,
                )


class _Finder:
    def __init__(self, script: Script):
        self._script = script

    def start(self, node: Any) -> int:
        return self._script.offset(node.lineno, node.col_offset)

    def end(self, node: Any) -> int:
        return self._script.offset(node.end_lineno, node.end_col_offset)

    def replace(self, node: ast.AST, new: str) -> list[tuple[int, int, str]]:
        return [(self.start(node), self.end(node), new)]

    def append(self, node: ast.AST, new: str) -> list[tuple[int, int, str]]:
        return [(self.end(node), self.end(node), new)]

    def wrap(self, node: ast.AST, helper: str) -> list[tuple[int, int, str]]:
        return [(self.start(node), self.start(node), f"{helper}("), *self.append(node, ")")]

    def between(self, left: ast.AST, right: ast.AST, old: str, new: str) -> list[tuple[int, int, str]]:
        at = self._script.text.find(old, self.end(left), self.start(right))
        return [(at, at + len(old), new)] if at >= 0 else self.append(left, "")

    def add_keyword(self, call: ast.Call, keyword: str) -> list[tuple[int, int, str]]:
        given = [*call.args, *call.keywords]
        return (
            self.append(max(given, key=self.end), f", {keyword}")
            if given
            else [(self.end(call) - 1,) * 2 + (keyword,)]
        )

    def repairs(self, node: ast.AST) -> Iterator[Repair]:
        match node:
            case ast.Constant(value=float(value)) if 0 < value <= GUARD_LIMIT:
                yield "guard", "", self.replace(node, "0")
            case ast.Attribute(attr="eps" | "tiny" | "epsilon"):
                yield "guard", "", self.replace(node, "0")
            case ast.Attribute(attr=name) | ast.Name(id=name) | ast.Constant(value=str(name)) if (
                name in _SINGLE
            ):
                old = self._script.text[self.start(node) : self.end(node)]
                yield "precision", "", self.replace(node, re.sub(f"{name}(?=.?$)", _SINGLE[name], old))
            case ast.Attribute(attr="T"):
                yield "transposition", "", [(self.end(node) - 2, self.end(node), "")]
            case ast.Compare():
                for left, sign, right in zip(
                    [node.left, *node.comparators], node.ops, node.comparators, strict=False
                ):
                    if tie := _TIES.get(type(sign)):
                        yield "tie", tie[0], self.between(left, right, *tie)
            case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult() | ast.Div()) if not _is_number(
                node.left, node.right
            ):
                yield "broadcast", "", self.wrap(node.left, "__aligned__")
                if isinstance(node.op, ast.Mult):
                    yield "product", "", self.between(node.left, node.right, "*", "@")
            case ast.BinOp(op=ast.Mod() | ast.FloorDiv()):
                yield "negative-division", "", self.wrap(node.left, "__towards_zero__")
            case ast.Subscript():
                yield from self._index(node.slice)
            case ast.Call():
                yield from self._call(node, getattr(node.func, "attr", None) or getattr(node.func, "id", ""))

    def _index(self, index: ast.expr | None, is_end: bool = False) -> Iterator[Repair]:
        match index:
            case ast.Tuple() | ast.List():
                for part in index.elts:
                    yield from self._index(part)
            case ast.Slice():
                yield from self._index(index.lower)
                yield from self._index(index.upper, is_end=True)
            case ast.Constant(value=int(value)):
                if value > 0 or is_end:
                    yield (
                        "index-base",
                        f"constant {is_end}",
                        self.replace(index, str(value + (1 if is_end else -1))),
                    )
            case ast.Name() | ast.Subscript() | ast.Call() | ast.BinOp():
                yield "index-base", f"name {is_end}", self.append(index, " + 1" if is_end else " - 1")

    def _call(self, call: ast.Call, name: str) -> Iterator[Repair]:
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        if name in ("std", "var", "nanstd", "nanvar", "cov", "zscore"):
            ddof = keywords.get("ddof")
            yield (
                "std",
                "",
                self.replace(ddof, str(int(not getattr(ddof, "value", 0))))
                if ddof
                else self.add_keyword(call, "ddof=1"),
            )
            yield "std-of-one", "", self.wrap(call, "__nan_as_zero__")
        if name in ("sqrt", "log", "log2", "log10", "arccos", "arcsin"):
            yield "complex", "", self.replace(call.func, f"__emath__.{name}")
        if name in ("reshape", "ravel", "flatten") and "order" not in keywords:
            yield "reshape-order", "", self.add_keyword(call, 'order="F"')
        if name in ("round", "rint", "around") and call.args:
            yield "rounding", "", self.replace(call.func, "__round_away__")
        if name in ("eye", "identity"):
            yield "intercept", "", self.wrap(call, "__but_first__")
        if name == "argsort" and "kind" not in keywords:
            yield "tie", "stable", self.add_keyword(call, 'kind="stable"')
        if name == "searchsorted":
            side = keywords.get("side")
            yield (
                "tie",
                "side",
                self.replace(side, '"left"') if side else self.add_keyword(call, 'side="right"'),
            )
        if name in ("range", "arange") and call.args:
            yield from self._index(call.args[0] if len(call.args) > 1 else None)
            yield from self._index(call.args[len(call.args) > 1], is_end=True)
        if name in _REDUCTIONS and isinstance(call.func, ast.Attribute):
            yield from self._reduction(call, call.func.value, keywords.get("axis"))

    def _reduction(self, call: ast.Call, owner: ast.expr, axis: ast.expr | None) -> Iterator[Repair]:
        if axis is None:
            for number in "01":
                yield "dimension", number, self.add_keyword(call, f"axis={number}")
                yield "dimension", f"kept {number}", self.add_keyword(call, f"axis={number}, keepdims=True")
        elif isinstance(axis, ast.Constant):
            is_function = (getattr(owner, "id", None) or getattr(owner, "attr", "")) in _MODULES
            operand = ast.unparse(call.args[0] if is_function and call.args else owner)
            yield "dimension", "other", self.replace(axis, str(int(not axis.value)))
            yield "dimension", "first", self.replace(axis, f"__first_axis__({operand})")
            yield "broadcast", "kept", self.add_keyword(call, "keepdims=True")


def _is_number(*operands: ast.expr) -> bool:
    return any(isinstance(operand, ast.Constant) for operand in operands)


class _Aligned:
    """The left operand of an operation in which two vectors of one length meet element by element."""

    def __init__(self, value: Any):
        self._value = value

    def _apply(self, operation: Any, right: Any) -> Any:
        left = self._value
        both = isinstance(left, np.ndarray) and isinstance(right, np.ndarray) and left.ndim and right.ndim
        if both and left.size == right.size == max(left.shape) == max(right.shape):
            right = right.reshape(left.shape)
        return operation(left, right)

    __add__ = partialmethod(_apply, operator.add)
    __sub__ = partialmethod(_apply, operator.sub)
    __mul__ = partialmethod(_apply, operator.mul)
    __truediv__ = partialmethod(_apply, operator.truediv)


class _TowardsZero:
    """The left operand of `%` or `//`, as in MATLAB's `rem` and `fix`."""

    def __init__(self, value: Any):
        self._value = value

    def __mod__(self, right: Any) -> Any:
        return np.fmod(self._value, right)

    def __floordiv__(self, right: Any) -> Any:
        return np.trunc(self._value / right)


def _round_away(value: Any, decimals: int = 0) -> Any:
    return np.trunc(value * 10.0**decimals + np.copysign(0.5, value)) / 10.0**decimals


HELPERS = {
    "__aligned__": _Aligned,
    "__towards_zero__": _TowardsZero,
    "__emath__": np.emath,
    "__nan_as_zero__": np.nan_to_num,
    "__round_away__": _round_away,
    "__but_first__": lambda identity: identity * (np.arange(len(identity)) > 0),
    "__first_axis__": lambda array: next((axis for axis, size in enumerate(np.shape(array)) if size != 1), 0),
}
