"""Random numbers. They have MATLAB's shapes and distributions, not its sequences."""

import numpy as np

from octave_compat.values import Value

from ._arrays import flat, numbers, option, oriented, shape_from, whole
from ._errors import MatlabError

_generator = np.random.default_rng()


def rng(seed: Value) -> None:
    """Make what follows repeatable. `seed` is a number, "default" or "shuffle"."""
    global _generator
    if isinstance(seed, str):
        _generator = np.random.default_rng(
            0 if option("rng", seed, ("default", "shuffle")) == "default" else None
        )
    else:
        _generator = np.random.default_rng(flat(numbers(seed)).view(np.uint64))


def _seeded(name: str, arguments: tuple[Value, ...]) -> bool:
    """Act on the old form `rand("seed", n)`."""
    if len(arguments) != 2 or not isinstance(arguments[0], str):
        return False
    option(name, arguments[0], ("seed", "state", "twister"))
    rng(arguments[1])
    return True


def rand(*sizes: Value) -> Value:
    return None if _seeded("rand", sizes) else oriented(_generator.random(shape_from("rand", sizes)))


def randn(*sizes: Value) -> Value:
    return (
        None if _seeded("randn", sizes) else oriented(_generator.standard_normal(shape_from("randn", sizes)))
    )


def randi(bounds: Value, *sizes: Value) -> Value:
    """Whole numbers from 1 to `bounds`, or from `bounds[0]` to `bounds[1]`."""
    ends = [1, *(whole(end, "randi: a bound") for end in flat(numbers(bounds)))]
    if len(ends) not in (2, 3) or ends[-2] > ends[-1]:
        raise MatlabError("randi: require IMIN <= IMAX")
    return oriented(_generator.integers(ends[-2], ends[-1] + 1, shape_from("randi", sizes)).astype(float))


def randperm(n: Value, count: Value = None) -> Value:
    total = whole(n, "randperm: N")
    drawn = total if count is None else whole(count, "randperm: M")
    if not 0 <= drawn <= total:
        raise MatlabError("randperm: M must be from 0 to N")
    return oriented(_generator.choice(total, drawn, replace=False) + 1)
