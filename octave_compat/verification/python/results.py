"""Turn whatever a Python port returns into plain values."""

import dataclasses
import numbers
from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from octave_compat.values import Opaque, Value, cell
from octave_compat.wire import CLASSES, NESTING_LIMIT


def outputs_of(result: Any, names: Sequence[str], is_alone: bool) -> list[Any]:
    """The outputs in one function's result. A function that `is_alone` may name them, or list them."""
    if is_alone and len(names) == 1:
        return [result]
    if is_alone and isinstance(result, Mapping) and all(name in result for name in names):
        return [result[name] for name in names]
    if isinstance(result, tuple) or (is_alone and isinstance(result, list) and len(result) == len(names)):
        return list(result)
    return [result]


def plain(value: Any, depth: int = 0) -> Value:
    if type(value) is np.ndarray and value.dtype.char in "d?" and value.ndim:
        return value.copy()
    if isinstance(value, float | bool):
        return value
    if isinstance(value, str):
        return str(value)
    if depth > NESTING_LIMIT // 2:
        return Opaque("nested too deeply")
    if fields := _fields(value):
        return {str(name): plain(item, depth + 1) for name, item in fields.items()}
    if isinstance(value, Mapping):
        return {}
    if isinstance(value, list | tuple | range | Iterator):
        return _sequence([plain(item, depth + 1) for item in value], isinstance(value, tuple))
    if isinstance(value, np.ma.MaskedArray):
        return plain(np.where(np.ma.getmaskarray(value), np.nan, value.data), depth + 1)
    if hasattr(value, "toarray"):
        return plain(value.toarray(), depth + 1)
    if hasattr(value, "__array__"):
        return _array(np.array(value), depth)
    if isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real):
        return np.array([[complex(value)]])
    if hasattr(value, "__float__"):
        try:
            return float(value)
        except OverflowError:
            return np.inf if value > 0 else -np.inf
    return Opaque("None" if value is None else f"a {type(value).__name__}")


def _fields(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return value._asdict()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return vars(value) if isinstance(value, SimpleNamespace) else None


def _sequence(items: list[Value], is_tuple: bool) -> Value:
    """A list of equal arrays is one array. A tuple may be several outputs, so the comparison decides."""
    arrays = [np.asarray(item) for item in items if isinstance(item, float | bool | np.ndarray)]
    if is_tuple or len(arrays) < len(items) or any(array.dtype == object for array in arrays):
        return cell(items)
    arrays = [array.reshape(()) if array.size == 1 else array for array in arrays]
    return np.array(arrays) if len({array.shape for array in arrays}) <= 1 else cell(items)


def _array(array: Any, depth: int) -> Value:
    if array.dtype.kind in "OU":
        if array.ndim == 0:
            return plain(array.item(), depth + 1)
        return cell([plain(item, depth + 1) for item in array.ravel("F")], array.shape)
    if array.dtype.kind not in "biufc":
        return Opaque(f"an array of {array.dtype}")
    if array.real.dtype.name not in CLASSES or array.dtype.kind in "iu":
        array = array.astype(complex if array.dtype.kind == "c" else float)
    return array.reshape(array.shape or (1, 1))
