"""`octave-compat doctor`."""

from collections.abc import Iterator
from typing import Any

import click

from octave_compat import __version__
from octave_compat.cli._output import json_option, print_json
from octave_compat.errors import OctaveCompatError, OctaveError


@click.command("doctor")
@json_option
@click.pass_context
def command(ctx: click.Context, as_json: bool) -> None:
    """Say which Octave is used, and whether a call works.

    It also says how `grade` would isolate submissions here. The exit status is 0 if the call works, else 2.

    \b
    Example:
      octave-compat doctor
    """
    import platform

    found = {"version": __version__, "python": platform.python_version(), **_octave()}
    found["isolation"] = _isolation()
    if as_json:
        print_json(found)
    else:
        click.echo("\n".join(_lines(found)))
    ctx.exit(0 if found["works"] else 2)


def _octave() -> dict[str, Any]:
    from octave_compat.octave.locate import find_octave
    from octave_compat.values import Stopped

    found: dict[str, Any] = {}
    try:
        installation = find_octave()
        found.update(executable=str(installation.executable), origin=installation.origin)
        found["octave"] = _try_a_call()
    except (OctaveCompatError, Stopped, OSError) as error:
        return {**found, "works": False, "error": str(error)}
    return {**found, "works": True}


def _try_a_call() -> str:
    """Return Octave's version. The call needs both its linear algebra and its library of .m files."""
    import numpy as np

    from octave_compat.octave import Session

    with Session() as octave:
        (outcome,) = octave.apply(
            r"@(A, b) mean(A \ b)", [(np.array([[2.0, 1], [1, 3]]), np.array([4.0, 7]))]
        )
        if outcome.error or not np.allclose(outcome.values[0], 1.5):
            answer = outcome.error.message if outcome.error else outcome.values[0]
            raise OctaveError(f"A test call should give 1.5, but gave: {answer}. Install Octave again.")
        return octave.version


def _isolation() -> list[str]:
    try:
        from octave_compat.grading.sandbox import describe_isolation

        return describe_isolation()
    except (ImportError, OctaveCompatError, OSError) as error:  # grading needs modules that Windows lacks
        return [f"Not available: {error}"]


def _lines(found: dict[str, Any]) -> Iterator[str]:
    yield f"octave-compat {found['version']}, on Python {found['python']}"
    if "executable" in found:
        yield f"Octave:  {found['executable']} (from {found['origin']})"
    yield f"A call:  works, in Octave {found['octave']}" if found["works"] else f"Problem: {found['error']}"
    yield "Isolation for grading:"
    yield from (f"  {line}" for line in found["isolation"])
