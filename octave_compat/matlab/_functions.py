"""Functions that take a function."""

import inspect
import sys
from collections.abc import Callable

import numpy as np

from octave_compat.values import Array, Value, cell

from ._arrays import aligned, flat, is_cell, matrix, numbers, option, outputs, result
from ._errors import MatlabError, Unsupported
from ._indexing import index


def str2func(name: str) -> Callable[..., Value]:
    """The builtin of this name. Source text and users' functions cannot be looked up."""
    package = sys.modules[__package__]
    for known in (name, f"{name}_"):
        if known in package.__all__:
            return getattr(package, known)
    raise Unsupported(f"calling {name!r} by its name, in place of the function itself,")


def func2str(function: Callable[..., Value]) -> str:
    """The name of a named function."""
    name = getattr(function, "__name__", "<lambda>")
    package = sys.modules[__package__]
    if "<locals>" in getattr(function, "__qualname__", "") and function.__module__.startswith(__package__):
        name = next(known for known, value in vars(package).items() if value is function)
    if name == "<lambda>":
        raise Unsupported("func2str of an anonymous function")
    return name.removesuffix("_")


def feval(function: Value, *arguments: Value, nargout: int = 1) -> Value:
    """Call for `nargout` outputs. The function takes `nargout=`, or returns a tuple of all that it has."""
    function = str2func(function) if isinstance(function, str) else function
    if nargout > 1 and "nargout" in inspect.signature(function).parameters:
        return function(*arguments, nargout=nargout)
    returned = function(*arguments)
    values = returned if isinstance(returned, tuple) else (returned,)
    if len(values) < nargout:
        raise MatlabError("function called with too many outputs")
    return outputs("feval", nargout, *values)


def bsxfun(function: Value, x: Value, y: Value) -> Value:
    a, b = np.broadcast_arrays(*aligned("bsxfun", matrix(x), matrix(y)))
    function = str2func(function) if isinstance(function, str) else function
    if isinstance(function, np.ufunc) or function.__module__.startswith(__package__):
        a, b = (numbers(a), numbers(b)) if isinstance(function, np.ufunc) else (a, b)
        return result(matrix(function(a, b)), x, y)
    # Any other function is promised no more than a column at a time.
    pairs = zip(*(item.reshape(len(item), -1, order="F").T for item in (a, b)), strict=True) if a.size else []
    found = [flat(matrix(function(result(p[:, None].copy()), result(q[:, None].copy())))) for p, q in pairs]
    return result(np.concatenate(found or [np.zeros(0)]).reshape(a.shape, order="F"), x, y)


def _map(name: str, function: Value, arguments: tuple[Value, ...], nargout: int) -> Value:
    uniform = True
    while len(arguments) > 2 and isinstance(arguments[-2], str):
        if name == "arrayfun" and arguments[-2].lower() not in ("uniformoutput", "errorhandler", "un", "uni"):
            break
        option(name, arguments[-2], ("uniformoutput", "uni", "un"))
        uniform, arguments = bool(arguments[-1]), arguments[:-2]
    arrays = [matrix(argument) for argument in arguments]
    if len({a.shape for a in arrays}) != 1:
        raise MatlabError(f"{name}: all the input arguments must have the same size and shape")
    if name == "cellfun" and not all(map(is_cell, arguments)):
        raise MatlabError("cellfun: C must be a cell array")
    items = [flat(a) if name == "cellfun" else _elements(a) for a in arrays]
    calls = [feval(function, *each, nargout=nargout) for each in zip(*items, strict=True)]
    if nargout == 0 and all(value is None for value in calls):
        return None
    columns = [calls] if nargout <= 1 else [[call[k] for call in calls] for k in range(nargout)]
    gathered = (_uniform(name, values) if uniform else cell(values) for values in columns)
    shaped = (result(a.reshape(arrays[0].shape, order="F"), *arguments) for a in gathered)
    return outputs(name, nargout, *shaped)


def _elements(a: Array) -> Value:
    if a.dtype.kind in "fb":
        return flat(a)
    column = flat(a if a.dtype.kind in "OU" else numbers(a))
    return [index(column, k + 1) for k in range(a.size)]


def _uniform(name: str, values: list[Value]) -> Array:
    arrays = [matrix(value) for value in values]
    if any(a.size != 1 or a.dtype.kind == "O" for a in arrays):
        raise MatlabError(f"{name}: all values must be scalars when UniformOutput = 1")
    if len({a.dtype.kind if a.dtype.kind in "bU" else "f" for a in arrays}) > 1:
        raise MatlabError(f"{name}: return values must be of the same type (class)")
    return np.concatenate(arrays) if arrays else np.zeros(0)


def arrayfun(function: Value, *arguments: Value, nargout: int = 1) -> Value:
    """Call on each element. End the arguments with `"UniformOutput", False` to get a cell array."""
    return _map("arrayfun", function, arguments, nargout)


def cellfun(function: Value, *arguments: Value, nargout: int = 1) -> Value:
    """Call on what each cell holds. End the arguments with `"UniformOutput", False` to get a cell array."""
    return _map("cellfun", function, arguments, nargout)
