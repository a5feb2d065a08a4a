"""Generated arguments for `octave_compat.matlab`, and the comparison of its results with Octave's."""

import contextlib
import functools
import io
import math
import os
import warnings
from typing import NamedTuple

import numpy as np
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from octave_compat import matlab as ml
from octave_compat.octave import MFunction
from octave_compat.values import cell

EXAMPLES = int(os.environ.get("MATLAB_EXAMPLES", "30"))

# `_ported` holds what only generated code calls. It mirrors no builtin, so the translator's tests cover it.
HELPERS = {name for name in ml.__all__ if not getattr(ml, name).__module__.endswith("._ported")}

# Few values, so that ties and zeros are common.
WHOLE = [1, 2, 0, 3, -1, 5, -2, 7, 4, -6]
FINITE = [*WHOLE, 0.5, -2.5, 0.1, 0.3, 1.7, -0.25, math.pi]
POOLS = {
    "real": np.array([*FINITE, np.nan, np.inf, -np.inf]),
    "finite": np.array(FINITE),
    "whole": np.array(WHOLE, dtype=float),
    "count": np.array([1.0, 2, 3, 4, 6, 12, 0, 17, 91]),
    "place": np.array([1.0, 2, 1, 2, 3, 4]),
    "logical": np.array([True, False]),
    "complex": np.array([1 + 2j, 0, -1, 2 - 1j, 3, -0.5 + 0.25j, 1 + 2j, 2 + 1j]),
    "wide": np.array([1, 0, -1, 12, 345, -6789, 123456, 1e7, 0.5, 0.05, 0.002, 1e-7, 99.5, -1234.5678, 1e10]),
    "letter": np.array(list("abAB c")),
}
SHAPES = {
    "vector": [(1, 3), (3, 1), (1, 1), (1, 4), (4, 1), (1, 2), (1, 6)],
    "square": [(2, 2), (3, 3), (1, 1), (4, 4)],
    "three": [(1, 3), (3, 1)],
    "one": [(1, 1)],
}
SHAPES["full"] = [(2, 3), (3, 2), (3, 3), (4, 3), (2, 2), *SHAPES["vector"][:5]]
SHAPES["plane"] = [*SHAPES["full"], (0, 0), (1, 0), (0, 3), (3, 0), (0, 1)]
SHAPES["solid"] = [*SHAPES["full"], (2, 3, 2), (1, 1, 3), (3, 1, 2)]
SHAPES["any"] = [*SHAPES["plane"], (2, 3, 2), (1, 1, 3), (3, 1, 2)]
SHAPES["long"] = [(1, 9), (2, 14), (1, 30), (1, 17)]


def _filled(pool, shape, choices):
    a = POOLS[pool][np.frombuffer(choices, np.uint8)[: math.prod(shape)] % len(POOLS[pool])].reshape(shape)
    return a.real.copy() if pool == "complex" and not a.imag.any() else a


def arrays(shapes, *pools):
    shapes = SHAPES.get(shapes) if isinstance(shapes, str) else shapes
    return st.builds(
        _filled, st.sampled_from(pools), st.sampled_from(shapes), st.binary(min_size=30, max_size=30)
    )


def of(*values):
    return st.sampled_from(values)


class Form(NamedTuple):
    """One calling form: the helpers it tests, its arguments, and the call in each language."""

    names: str
    arguments: tuple
    nargout: int = 1
    source: str | None = None
    python: object = None


def forms(names, *arguments, nargout=1):
    """The plain call of each of these functions. An argument is a strategy or a fixed value."""
    return [Form(name, arguments, nargout) for name in names.split()]


def written(names, source, python, *arguments):
    """A form that is written out in each language."""
    return [Form(names, arguments, 1, source, python)]


def statements(names, parameters, body, python, *arguments):
    """A form that needs statements in Octave. They leave their result in `x`."""
    return written(names, f"function x = form({parameters})\n{body}\nend", python, *arguments)


_collected = {}


def examples(arguments):
    """Hypothesis's examples for these arguments. Drawing is slow, so forms that are alike share them."""
    key = tuple(id(item) if isinstance(item, st.SearchStrategy) else None for item in arguments)
    strategies = [item for item in arguments if isinstance(item, st.SearchStrategy)]
    drawn = _collected.setdefault(tuple(filter(None, key)), [])
    if not drawn:

        @settings(max_examples=EXAMPLES * max(len(strategies), 1), phases=[Phase.generate])
        @given(st.tuples(*strategies))
        def collect(values):
            drawn.append(values)

        collect()
    return [_arguments(arguments, iter(values)) for values in drawn]


def _arguments(arguments, drawn):
    values = [next(drawn) if isinstance(item, st.SearchStrategy) else item for item in arguments]
    # A strategy of tuples gives several arguments that belong together.
    values = [part for value in values for part in (value if isinstance(value, tuple) else [value])]
    for value in values:
        if isinstance(value, np.ndarray):
            value.flags.writeable = False  # a helper that changes its argument fails
    return tuple(values)


def difference(ours, theirs, one_dimensional=False):
    """How a result differs from Octave's in type, shape or value, or None."""
    if isinstance(theirs, np.ndarray) and theirs.dtype.kind == "U" and not theirs.size:
        theirs = ""
    if isinstance(ours, np.ndarray) and ours.dtype.kind == "U" and not ours.size:
        ours = ""
    if isinstance(theirs, str) or isinstance(ours, str):
        return None if type(ours) is type(theirs) and ours == theirs else "text"
    if isinstance(theirs, dict) or isinstance(ours, dict):
        if type(ours) is not type(theirs) or list(ours) != list(theirs):
            return "fields"
        return _first(map(difference, ours.values(), theirs.values()))
    a = np.asarray(ours)
    if a.ndim == 1 and theirs.ndim == 2 and 1 in theirs.shape and one_dimensional:
        a = a.reshape(-1, 1) if len(theirs) != 1 else a[None]
    if (a.shape or (1, 1)) != theirs.shape:
        return "shape"
    if a.dtype.kind.replace("i", "f") != theirs.dtype.kind and not _nearly_real(a, theirs):
        return "type"
    if a.dtype.kind == "O":
        return _first(difference(*pair, one_dimensional) for pair in zip(a.flat, theirs.flat, strict=True))
    if a.dtype.kind == "U":
        return None if (a == theirs).all() else "text"
    close = (np.allclose(part(a), part(theirs), 1e-9, 1e-11, equal_nan=True) for part in (np.real, np.imag))
    return None if all(close) else "values"


def _nearly_real(a, b):
    """Whether one is real and the other complex by rounding alone."""
    imaginary = np.abs(np.imag(a) + np.imag(b)) if {a.dtype.kind, b.dtype.kind} == {"f", "c"} else None
    return imaginary is not None and 0 < imaginary.max(initial=0) < 1e-12


def _first(differences):
    return next(filter(None, differences), None)


def _as_scalars(arguments):
    """The same arguments with Python's scalars for 1x1 arrays, which take the helpers' quick paths."""
    return [x.item() if _is_numeric(x) and x.size == 1 else x for x in arguments]


def _is_numeric(x):
    return isinstance(x, np.ndarray) and x.dtype.kind in "fcb"


def _as_vectors(arguments):
    return [x[0] if _is_numeric(x) and x.shape[:-1] == (1,) else x for x in arguments]


def _call(function, arguments, nargout):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "(?i).*matrix.*(singular|ill-conditioned)")
        return function(*arguments, nargout=nargout) if nargout > 1 else (function(*arguments),)


def _fault(function, arguments, outcome, nargout):
    for layout in (list, _as_scalars, _as_vectors):
        try:
            values = _call(function, layout(arguments), nargout)
        except ml.MatlabError as error:
            if outcome.error:
                continue
            return f"raised {error!r}"
        if outcome.error:
            return f"gave {values!r}"
        for ours, theirs in zip(values, outcome.values, strict=True):
            if isinstance(ours, np.ndarray) and ours.shape == (1, 1) and ours.dtype.kind != "O":
                return "gave a 1x1 array, not a scalar"
            if found := difference(ours, theirs, layout is _as_vectors):
                return f"differs in {found} ({layout.__name__}): {ours!r}"
    return None


def check(octave, form):
    """Fail unless the helper and Octave give the same values, or both an error, on every example."""
    function = form.python or getattr(ml, form.names)
    cases = examples(form.arguments)
    source = form.source or form.names.removesuffix("_")
    if source.startswith("function"):
        outcomes = octave.call(MFunction.from_text(source), cases)
    else:
        outcomes = octave.apply(source, cases, nargout=form.nargout)
    faults, compared = [], 0
    for arguments, outcome in zip(cases, outcomes, strict=True):
        try:
            fault = _fault(function, arguments, outcome, form.nargout)
        except ml.Unsupported:
            continue
        compared += not outcome.error
        if fault:
            faults.append(f"on {arguments!r} it {fault}; Octave: {outcome.error or outcome.values!r}")
    assert not faults, f"{len(faults)} of {len(cases)}:\n" + "\n".join(sorted(faults, key=len)[:3])
    assert compared >= len(cases) / 10, "too few examples were valid to show anything"


def printed(function):
    """A function that returns what this one prints."""

    @functools.wraps(function)
    def capture(*arguments):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            function(*arguments)
        return output.getvalue()

    return capture


WORDS = st.text("ab AB,1", max_size=6)
WORD_CELLS = st.lists(st.text("abA ", min_size=1, max_size=2), min_size=2, max_size=4).map(cell)
