"""MATLAB's `.mat` files, versions 4 to 7. SciPy reads them; this turns its result into plain values."""

import io
import warnings
import zlib
from pathlib import Path
from struct import error as TruncatedError

import numpy as np

from octave_compat.datafiles._limits import Budget
from octave_compat.datafiles._mat_check import unpack_and_check
from octave_compat.errors import InputError
from octave_compat.values import Array, Opaque, Value, cell


def is_mat(data: bytes) -> bool:
    return _is_version_5(data) or _is_version_4(data)


def _is_version_5(data: bytes) -> bool:
    return data[124:128] in (b"\0\x01IM", b"\x01\0MI")


def _is_version_4(data: bytes) -> bool:
    """It has no signature, but starts with a small type code and has a flag for complex, 0 or 1."""
    return len(data) > 20 and any(
        int.from_bytes(data[:4], order) < 2000 and int.from_bytes(data[12:16], order) <= 1
        for order in ("little", "big")
    )


def read_mat(data: bytes, path: Path) -> dict[str, Value]:
    from scipy.io.matlab import MatReadError, MatReadWarning, loadmat

    try:
        if _is_version_5(data):
            data = unpack_and_check(data, Budget(path))
        # MATLAB stores whole doubles as bytes. `mat_dtype` restores the class, but drops imaginary parts,
        # so a file that has any is read once more without it.
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            warnings.simplefilter("error", MatReadWarning)
            typed = loadmat(io.BytesIO(data), mat_dtype=True, chars_as_strings=False)
        stored = loadmat(io.BytesIO(data), chars_as_strings=False) if caught else typed
        budget = Budget(path)
        return {
            name: _plain(typed[name], stored[name], budget) for name in typed if not name.startswith("__")
        }
    except InputError:
        raise
    except (MatReadError, MatReadWarning, ValueError, TypeError, LookupError, OverflowError, OSError,
            TruncatedError, zlib.error) as error:  # fmt: skip
        raise InputError(
            f"{path} is a damaged or incomplete .mat file ({error}). Copy it or save it again."
        ) from None


def _plain(typed: Value, stored: Value, budget: Budget) -> Value:
    if hasattr(stored, "toarray"):
        return _dense(stored, budget)
    if type(typed) is not np.ndarray:
        return Opaque("MATLAB object or function handle")
    if typed.dtype.kind == "U":
        return text_value(typed)
    if typed.dtype.kind not in "OV":
        if np.iscomplexobj(stored):
            return stored.astype(np.result_type(typed.dtype, np.complex64))
        return typed.astype(typed.dtype.newbyteorder("="), copy=False)

    pairs = list(zip(typed.ravel(order="F"), stored.ravel(order="F"), strict=True))
    if typed.dtype.names:
        items = [{name: _plain(a[name], b[name], budget) for name in typed.dtype.names} for a, b in pairs]
    elif pairs and pairs[0][0] is None:  # how SciPy gives a struct with no fields
        items = [{} for _ in pairs]
    else:
        return cell([_plain(a, b, budget) for a, b in pairs], typed.shape)
    return items[0] if typed.shape == (1, 1) else cell(items, typed.shape)


def _dense(sparse: Value, budget: Budget) -> Array:
    # `toarray` would write through a damaged index unchecked.
    budget.numbers(sparse.shape)
    sparse = sparse.tocsc()
    dense = np.zeros(sparse.shape, complex if sparse.dtype.kind == "c" else float)
    dense[sparse.indices, np.repeat(np.arange(sparse.shape[1]), np.diff(sparse.indptr))] = sparse.data
    return dense


def text_value(characters: Array) -> Value:
    """A row of characters as `str`; any other character array as it is."""
    is_row = characters.ndim == 2 and characters.shape[0] == 1
    return "".join(c or "\0" for c in characters.flat) if is_row or not characters.size else characters
