"""The cases that a user's own Hypothesis strategy draws."""

import pickle
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from octave_compat.errors import InputError
from octave_compat.inputs.case import FIRST_BATCH, Case, Fails, as_case, size_in_bytes

if TYPE_CHECKING:
    from octave_compat.octave import Session


class _Run(NamedTuple):
    """The run of Hypothesis that drew a case. To shrink the case, the run is repeated, so runs are short."""

    seed: int
    examples: int


class StrategyInputs:
    """Offers what `DeclaredInputs` does, for a strategy of argument tuples. It needs nothing of Octave."""

    def __init__(self, strategy: Any, session: "Session | None" = None):
        from hypothesis.strategies import SearchStrategy

        if not isinstance(strategy, SearchStrategy):
            raise InputError(
                f"inputs is a {type(strategy).__name__}. Give a declaration, such as 'X(m,n); y(m,1)', "
                "or a Hypothesis strategy of argument tuples."
            )
        self.text = "a Hypothesis strategy"
        self._strategy = strategy

    def batches(self, seed: int, count: int) -> Iterator[list[Case]]:
        """`count` cases in all. A strategy that has fewer repeats itself."""
        rng = np.random.default_rng(seed)
        while count > 0:
            wanted = min(count, FIRST_BATCH)
            batch = self.search(int(rng.integers(2**62)), wanted)
            count -= wanted
            yield [batch[k % len(batch)] for k in range(wanted)]

    def search(self, seed: int, count: int) -> list[Case]:
        from octave_compat.inputs import searching

        examples = searching.generate(self._strategy, seed, count) if count > 0 else []
        return [Case(as_case(example).arguments, origin=_Run(seed, count)) for example in examples]

    def shrink(self, case: Case, fails: Fails, seconds: float) -> Case:
        """The last failure that Hypothesis reached in the time. A case it did not draw stays as it is."""
        from octave_compat.inputs import searching

        if not isinstance(case.origin, _Run):
            return case
        deadline = time.monotonic() + seconds
        drawn = self.search(*case.origin)
        verdicts = dict(zip(map(_key, drawn), fails(drawn), strict=True))
        best = case

        def is_failure(example: Any) -> bool:
            nonlocal best
            candidate = as_case(example)
            key = _key(candidate)
            if key not in verdicts:
                verdicts[key] = fails([candidate])[0]
            if verdicts[key] and size_in_bytes(candidate.arguments) <= size_in_bytes(best.arguments):
                best = candidate
            return verdicts[key]

        searching.run(self._strategy, *case.origin, is_failure, deadline)
        return best


def _key(case: Case) -> bytes:
    return pickle.dumps(case.arguments)
