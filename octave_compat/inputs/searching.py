"""Everything that runs Hypothesis. Importing this module imports it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Thread
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, configuration
from hypothesis import strategies as st
from hypothesis.errors import HypothesisException
from platformdirs import user_cache_path

from octave_compat.errors import InputError

# Hypothesis mixes the literals of whatever modules are imported into its draws, but none below 100.
# Choices that stay below it are therefore the same for the same seed.
CHOICES = 96


class _Failure(Exception):
    """Tells Hypothesis that an example fails."""


class _Stop(BaseException):
    """Ends a run at once: Hypothesis lets it through."""


def changes(starts: int) -> st.SearchStrategy[Any]:
    """A case to start from, and changes to it: which item, where, which number, and for how many elements."""
    choice = st.integers(0, CHOICES - 1)
    change = st.tuples(choice, choice, choice, st.sampled_from([1, 2, 3, 10**9]))
    return st.tuples(st.integers(0, starts - 1), st.lists(change, min_size=1, max_size=4))


def tuples_of(numbers: Sequence[float], length: int) -> st.SearchStrategy[Any]:
    return st.tuples(*[st.sampled_from(numbers)] * length)


def generate(strategy: st.SearchStrategy[Any], seed: int, count: int) -> list[Any]:
    """Up to `count` examples: fewer if the strategy has no more."""
    examples: list[Any] = []

    def keep(example: Any) -> bool:
        examples.append(example)
        return False

    run(strategy, seed, count, keep, float("inf"))
    return examples[:count]


def run(
    strategy: st.SearchStrategy[Any], seed: int, count: int, judge: Callable[[Any], bool], deadline: float
) -> None:
    """Draw examples until `judge` calls one a failure, then offer it ever simpler ones.

    Hypothesis cannot shrink a given value. So callers `generate` first, judge that in one batch, and
    run again with the same seed and count.

    Hypothesis gets a thread of its own, as it refuses to run inside a user's `@given` test. `judge` stays in
    the caller's thread, where Ctrl-C reaches it. Only one of the two runs at a time.
    """
    questions: SimpleQueue[tuple[bool, Any]] = SimpleQueue()
    answers: SimpleQueue[bool | None] = SimpleQueue()

    def ask(example: Any) -> None:
        questions.put((False, example))
        if (answer := answers.get()) is None:
            raise _Stop
        if answer:
            raise _Failure

    def work() -> None:
        try:
            _test(strategy, seed, count, ask)()
            questions.put((True, None))
        except BaseException as error:
            questions.put((True, error))

    thread = Thread(target=work, daemon=True)
    with _own_storage():
        thread.start()
        try:
            failed = False
            while not (question := questions.get())[0] and time.monotonic() < deadline:
                answers.put(answer := judge(question[1]))
                failed |= answer
        finally:
            answers.put(None)
        thread.join()
    finished, error = question
    if finished and error and not failed:
        kind = "" if isinstance(error, HypothesisException) else f"{type(error).__name__}: "
        raise InputError(f"The strategy cannot draw cases ({kind}{error}). Correct it.") from error


def _test(strategy: st.SearchStrategy[Any], seed: int, count: int, ask: Callable[[Any], None]) -> Any:
    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count,
        phases=[Phase.generate, Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def test(example: Any) -> None:
        ask(example)

    return test


@contextmanager
def _own_storage() -> Iterator[None]:
    """Hypothesis keeps caches in the working directory unless told otherwise, and has no way to ask where."""
    previous = vars(configuration).get("__hypothesis_home_directory")
    configuration.set_hypothesis_home_dir(user_cache_path("octave-compat") / "hypothesis")
    try:
        yield
    finally:
        configuration.set_hypothesis_home_dir(previous)
