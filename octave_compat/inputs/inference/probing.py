"""Runs the reference on guessed arguments."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from octave_compat.inputs.expression import Expression, Reader
from octave_compat.inputs.inference.hints import axis_name
from octave_compat.inputs.inference.priors import AXES, Kind, labels_of
from octave_compat.inputs.inference.reading import read_hints
from octave_compat.values import Arguments, Array, Handle, Outcome, Raised, Stopped, Value

if TYPE_CHECKING:
    from octave_compat.octave import MFunction, Session

_TIMEOUT = 2.0
_STOP_LIMIT = 6
_FATAL = ("parse", "Octave:undefined-function", "octave_compat:input", "octave_compat:exit")
_LENGTH_LIMIT = 10**6

# Octave reports each automatic broadcast as a language extension.
_BROADCASTS = """function count = broadcasts_in(target, outputs, varargin)
  results = cell(1, outputs);
  [results{:}] = feval(target, varargin{:});
  warning('on', 'Octave:language-extension');
  unwind_protect
    printed = evalc('[results{:}] = feval(target, varargin{:});');
  unwind_protect_cleanup
    warning('off', 'Octave:language-extension');
  end_unwind_protect
  count = numel(strfind(printed, 'automatic broadcasting'));
end
"""

Kinds = tuple[Kind, ...]
Sizes = dict[str, int]  # the length of each axis that the kinds have, by `axis_name`


class Probe:
    """A reference, what its source suggests, and the means to try it."""

    def __init__(self, session: "Session", function: "MFunction"):
        self.session = session
        self.function = function
        self.names = [name for name in function.parameters if name != "varargin"]
        self.hints, self.called = read_hints(function)
        self.labels = {n: labels_of(n, self.hints[n], self.called, function.text) for n in self.names}
        self.calls = 0
        self.stops = 0
        self.first_error: Raised | None = None
        self.fatal_error: Raised | None = None  # one that other arguments are unlikely to cure
        self._outputs = len([name for name in function.outputs if name != "varargout"] or function.outputs)

    @property
    def is_exhausted(self) -> bool:
        """A call that hangs costs seconds, so only a few are put up with."""
        return self.stops >= _STOP_LIMIT

    def axes(self, kinds: Kinds) -> list[str]:
        """The lengths and counts that are open to choice."""
        axes = []
        for name, kind in zip(self.names, kinds, strict=True):
            is_count = kind.form == "scalar" and kind.whole and "whole" not in self.hints[name].tags
            if is_count or (kind.formula and axis_name(name, 0) in formula_of(kind).names):
                axes.append(axis_name(name, 0))
            axes += [axis_name(name, axis) for axis in AXES.get(kind.form, ())]
        return axes

    def arguments(self, kinds: Kinds, sizes: Sizes) -> Arguments:
        return tuple(self._argument(position, kind, sizes) for position, kind in enumerate(kinds))

    def _argument(self, position: int, kind: Kind, sizes: Sizes) -> Value:
        name = self.names[position]
        if kind.form == "choice":
            return kind.values[0]
        if kind.form == "handle":
            return Handle(str(kind.values[0]))
        if kind.form == "scalar" and kind.whole:
            return sizes.get(axis_name(name, 0), 6)
        shape = [sizes.get(axis_name(name, axis), 1) for axis in range(3 if kind.form == "pages" else 2)]
        if kind.formula:
            formula = formula_of(kind)
            length = formula.evaluate({axis: sizes.get(axis, 1) for axis in formula.names})
            shape = [int(np.clip(length, 0, _LENGTH_LIMIT)), 1]
        if kind.form != "scalar" and (self.labels[name] or kind.whole):
            classes = sizes.get(axis_name(self.hints[name].bound, 0), min([2, *sizes.values()]))
            return np.resize(self.labels[name][::-1] or np.arange(1.0, max(1, classes) + 1), shape)
        return harmless(position, tuple(shape))

    def works(self, kinds: Kinds, trials: Sequence[Sizes]) -> list[bool]:
        return [not outcome.error for outcome in self.run([self.arguments(kinds, sizes) for sizes in trials])]

    def run(self, calls: Sequence[Arguments], together: bool = False) -> list[Outcome]:
        """A call that hangs or crashes has an error as its outcome; if they are `together`, all then have."""
        self.calls += len(calls)
        stopped = Outcome(error=Raised("it did not finish"))
        if not calls or self.is_exhausted:
            return [stopped] * len(calls)
        try:
            outcomes = self.session.call(self.function, list(calls), nargout=self._outputs, timeout=_TIMEOUT)
        except Stopped as stop:
            self.stops += 1
            self.first_error = self.first_error or Raised(str(stop))
            if together:
                return [stopped] * len(calls)
            before = self.run(calls[: stop.index])
            return [*before, stopped, *self.run(calls[stop.index + 1 :])]
        errors = [outcome.error for outcome in outcomes if outcome.error]
        self.first_error = self.first_error or next(iter(errors), None)
        self.fatal_error = self.fatal_error or next((e for e in errors if e.identifier in _FATAL), None)
        return outcomes

    def broadcasts(self, calls: list[Arguments]) -> list[float]:
        """How many operations of each call broadcast; endless if it fails."""
        from octave_compat.octave import MFunction

        counter = MFunction.from_text(_BROADCASTS)
        staged = {name: text for name, text in self.function.staged.items() if isinstance(text, str)}
        counter = replace(
            counter, program=replace(self.function.program, files={**staged, **counter.program.files})
        )
        calls = [(self.function.target, self._outputs, *call) for call in calls]
        try:
            outcomes = self.session.call(counter, calls, nargout=1, timeout=3 * _TIMEOUT)
        except Stopped:
            return [np.inf] * len(calls)
        return [np.inf if outcome.error else outcome.values[0].item() for outcome in outcomes]


@lru_cache(maxsize=64)
def formula_of(kind: Kind) -> Expression:
    return Reader(kind.formula, frozenset()).expression()


@lru_cache(maxsize=1024)
def harmless(position: int, shape: tuple[int, ...]) -> Array:
    """Numbers that few functions refuse: between 0 and 1, rising, and positive definite where square."""
    if shape == (1, 1):
        return np.array([[0.3 + 0.55 * position / (position + 3)]])
    values = np.random.default_rng(position).uniform(0.1, 0.9, shape)
    if len(shape) == 2 and shape[0] == shape[1]:
        return (values + values.T) / (4 * len(values)) + 0.5 * np.eye(len(values))
    return np.sort(values, axis=None).reshape(shape) if 1 in shape else values


def numbers_in(outcome: Outcome) -> list[Array]:
    return [
        value for value in outcome.values if isinstance(value, np.ndarray) and value.dtype.kind in "biufc"
    ]


def is_finite(outcome: Outcome) -> bool:
    return not outcome.error and all(np.isfinite(value).all() for value in numbers_in(outcome))
