"""How Octave's `format short` and `format long` write the numbers of one array."""

import math
from collections.abc import Callable

import numpy as np

from octave_compat.values import Array

from ._printf import _spelled


def _digits(value: float) -> int:
    return math.floor(math.log10(value)) + 1 if value else 0


def _places(digits: int, precision: int) -> tuple[int, int]:
    """The places before and after the point that show `precision` digits of a number of this many digits."""
    if digits > 0:
        return digits, precision - digits if precision > digits else precision
    return 1, precision - digits if digits else precision - 1


def _style(a: Array, precision: int) -> tuple[int, str]:
    """The width, with room for a sign, and the format that all of the numbers share."""
    parts = [a.real, a.imag] if a.dtype == complex else [a]
    sizes = [np.abs(part[np.isfinite(part)]) for part in parts]
    most = [_digits(part.max(initial=0)) for part in sizes]
    least = [_digits(part.min()) if part.size else 0 for part in sizes]
    # Of the real and the imaginary parts, the larger sets the small end too, unless there is one number.
    high, low = max(most), min(least) if a.size == 1 else max(least)
    is_finite = np.isfinite(a).all()
    if all((part == np.floor(part)).all() for part in sizes):
        width, decimals = max(high + 1, 2 if is_finite else 4), 0
        fits = width < precision + (4 if a.size == 1 and a.dtype == float else 3)
    else:
        left, decimals = map(max, _places(high, precision), _places(low, precision))
        width = left + decimals + 2
        fits = width < (10 if precision == 5 else 20)
    return (width, f".{decimals}f") if fits else (precision + 6, f".{precision - 1}e")


def number_writer(a: Array, precision: int) -> Callable[[complex], str]:
    """A function that writes any element of `a`, each at the same width."""
    width, template = _style(a, precision)

    def write(value: float, room: int) -> str:
        text = "0" if value == 0 else format(value, template) if math.isfinite(value) else _spelled(value)
        return text.rjust(room)

    def write_complex(z: complex) -> str:
        sign = "-" if math.copysign(1, z.imag) < 0 and z.imag == z.imag else "+"
        return f"{write(z.real, width)} {sign} {write(abs(z.imag), width - 1)}i"

    return write_complex if a.dtype == complex else lambda value: write(value.real, width)
