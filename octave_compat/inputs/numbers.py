"""Styles of numbers. Each draws the elements of many arrays at once, laid end to end."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from octave_compat.inputs.declaration import ANY_REAL, Choice, Item, Reals
from octave_compat.values import Array

_MODEST = 4.0
_FEW_CLASSES = 16


class Special(NamedTuple):
    """What a function's constants make worth drawing."""

    values: Array  # the constants, more than once so that they are drawn most, and their neighbours
    steps: Array  # the grids that it may round to, halfway between whose points are exact numbers


class Request(NamedTuple):
    """A call for the elements of several arrays of one item. `low` and `high` have an entry an element."""

    item: Item
    rng: np.random.Generator
    lengths: Array
    low: Array
    high: Array
    special: Special

    def uniform(self) -> Array:
        return self.rng.random(len(self.low))

    def each_array(self) -> Array:
        """A uniform number that the elements of one array share."""
        return np.repeat(self.rng.random(len(self.lengths)), self.lengths)

    def inside(self, values: Array, otherwise: Array) -> Array:
        return np.where((values >= self.low) & (values <= self.high), values, otherwise)

    @property
    def is_real(self) -> bool:
        return isinstance(self.item.domain, Reals)


Style: TypeAlias = Callable[[Request], Array]


def ordinary(request: Request) -> Array:
    """Dense reals, or whole numbers among which every class appears."""
    if request.is_real:
        return _dense(request)
    return _members(request, varied=True)


def _dense(request: Request) -> Array:
    # Long arrays get smaller elements, so that sums of their products stay modest too.
    scale = np.repeat(np.clip(64 / np.maximum(request.lengths, 1), 1e-3, 1) ** 0.2, request.lengths)
    values = request.rng.standard_normal(len(scale)) * scale * (0.7 + request.each_array())
    if request.item.domain is ANY_REAL:
        return request.inside(values, values / 8)
    low, high = np.maximum(request.low, -_MODEST), np.minimum(request.high, _MODEST)
    values = request.inside(values, request.inside(-values, low + request.uniform() * (high - low)))
    # A range that the user chose is meant: some ordinary cases span it, and all do if it is far from 0.
    spans = (high - low < 1) | (request.each_array() < 0.25)
    return np.where(spans, _across(request), values)


def _across(request: Request) -> Array:
    """Anywhere in the range; in a wide one, often with every order of magnitude equally likely."""
    low, high, uniform = request.low, request.high, request.uniform()
    even = low * (1 - uniform) + high * uniform
    largest = np.where(even > 0, high, -low)
    least = np.maximum(np.maximum(low, -high), 0)
    wide = (largest > 100 * np.where(least > 0, least, 10)) & (request.each_array() < 0.6)
    if not wide.any():
        return even
    least = np.where(least > 0, least, 0.01)
    share = 0.5 * (request.each_array() + request.uniform())
    share = np.where(request.each_array() < 0.5, share, request.uniform())
    return np.where(wide, np.sign(even) * least ** (1 - share) * np.abs(largest) ** share, even)


def _members(request: Request, varied: bool = False) -> Array:
    domain = request.item.domain
    if isinstance(domain, Choice):
        return domain.numbers[_indices(request, np.full(len(request.low), len(domain.numbers)), varied)]
    low, high = request.low, request.high
    if varied and not request.item.shape:
        low = np.where((low >= 0) & (high >= 5), np.maximum(low, 2), low)  # a count of 0 or 1 is an edge
    values = low + _indices(request, high - low + 1, varied)
    return (
        np.where(high - low > 1000, np.rint(_across(request)), values)
        if (high - low > 1000).any()
        else values
    )


def _indices(request: Request, span: Array, varied: bool) -> Array:
    indices = np.floor(request.uniform() * span)
    if varied and request.item.shape and (span <= _FEW_CLASSES).any():
        lengths = request.lengths
        owner = np.repeat(np.arange(len(lengths)), lengths)
        offset = np.arange(len(span)) - (np.cumsum(lengths) - lengths)[owner]
        dealt = (offset < np.where(lengths[owner] >= span, span, 2)) & (span <= _FEW_CLASSES)
        indices = np.where(dealt, (np.floor(request.each_array() * span) + offset) % span, indices)
        indices = indices[np.argsort(owner + 0.5 * request.uniform())]
    return indices.astype(np.int64)


def _on_grid(request: Request, values: Array, step: Array | float) -> Array:
    """The nearest multiples of `step`, a power of two, or of a smaller one where the range is narrow."""
    width = request.high - request.low
    steps = np.minimum(step, 2.0 ** np.floor(np.log2(np.where(width > 0, width, 1))))
    return (
        np.clip(np.rint(values / steps), np.ceil(request.low / steps), np.floor(request.high / steps)) * steps
    )


def short(request: Request) -> Array:
    """Multiples of a quarter: sums and products of them are exact, so a tie stays a tie."""
    if not request.is_real:
        return _members(request)
    fine = np.minimum(0.25, 2.0 ** np.floor(np.log2(np.maximum(request.high - request.low, 1e-300) / 8)))
    return _on_grid(request, _dense(request), fine)


def halves(request: Request) -> Array:
    if not request.is_real:
        return _members(request)
    values = _dense(request)
    return request.inside(np.floor(2 * values) + 0.5, _on_grid(request, values, 0.5))


def halfway(request: Request) -> Array:
    """Ties for rounding to other digits than the units: 0.125 is one for hundredths, and 15 for tens."""
    if not request.is_real:
        return _members(request)
    values, steps = _dense(request), request.special.steps
    step = steps[(request.uniform() * len(steps)).astype(int)]
    nearby = request.inside((np.floor(values / step) + 0.5) * step, _on_grid(request, values, 0.125))
    return request.inside((np.floor(2 * values) + 0.5) * step, nearby)


def small_wholes(request: Request) -> Array:
    reach = np.where(request.each_array() < 0.5, 1, 3)
    steps = np.floor(request.uniform() * (2 * reach + 1)) - reach
    centre = np.clip(0, np.ceil(request.low), np.floor(request.high))
    return request.inside(centre + steps, request.inside(centre - steps, short(request)))


def zeros(request: Request) -> Array:
    return request.inside(np.zeros(len(request.low)), short(request))


def some_zeros(request: Request) -> Array:
    values = ordinary(request)
    return np.where(request.uniform() < 0.4, request.inside(np.zeros(len(values)), values), values)


def ends(request: Request) -> Array:
    end = np.where(request.uniform() < 0.5, request.low, request.high)
    return np.where(request.uniform() < 0.5 + request.each_array(), end, short(request))


def large(request: Request) -> Array:
    return _across(request) if request.is_real else _members(request)


def small(request: Request) -> Array:
    if not request.is_real:
        return _members(request)
    values = request.rng.standard_normal(len(request.low)) * 10 ** (-1.5 - 3.5 * request.each_array())
    nearest = np.clip(0, request.low, request.high)
    reach = np.minimum(np.where(nearest == 0, 1, 100 * np.abs(nearest)), request.high - request.low)
    return request.inside(nearest + values * reach, nearest - values * reach)


def one_sign(request: Request) -> Array:
    values = ordinary(request)
    return request.inside(np.abs(values) * np.where(request.each_array() < 0.6, -1, 1), values)


def constants(request: Request) -> Array:
    special = request.special.values
    special = special[
        (special >= request.low.min(initial=np.inf)) & (special <= request.high.max(initial=-np.inf))
    ]
    values = short(request)
    if not len(special):
        return values
    chosen = special[(request.uniform() * len(special)).astype(int)]
    return np.where(request.uniform() < 0.5 + request.each_array(), request.inside(chosen, values), values)


def special_values(literals: list[float]) -> Special:
    exact = np.array([value for value in literals if 1e-100 < abs(value) < 1e100])
    beside = [exact * (1 + sign * 2.0**-bits) for sign in (1, -1) for bits in (12, 20)]
    beside += [np.rint(exact) + 1, np.rint(exact) - 1]
    # (k + 0.5) * c is exact if c is short, and (k + 0.5) / c if 2k + 1 cancels all of c but its power of two.
    scaled = [int(value) for value in np.abs(exact) * 1024 if value.is_integer() and value < 2**44]
    steps = {0.5, 0.25, 0.125, *(c / 1024 for c in scaled), *(1024 / (c & -c) for c in scaled)} - {1}
    return Special(np.concatenate([exact, exact, exact, -exact, -exact, *beside]), np.array(sorted(steps)))
