"""Errors, warnings, clocks and waiting."""

import re
import sys
import time
import warnings
from typing import NoReturn

import numpy as np

from octave_compat.values import Value

from ._arrays import is_omitted, logicals, scalar
from ._containers import getfield
from ._errors import MatlabError, Unsupported
from ._printf import sprintf

_started: int | None = None
_warnings_on: dict[str, bool] = {}


def _message(arguments: tuple[Value, ...]) -> tuple[str, str]:
    """The message and the identifier of `error` or `warning`."""
    if len(arguments) == 1:  # a lone message is no format
        return arguments[0].removesuffix("\n"), ""
    has_identifier = re.fullmatch(r"[^\s%]+:[^\s%]*[^\s%:]", arguments[0])
    text = sprintf(*arguments[1:]) if has_identifier else sprintf(*arguments)
    return text.removesuffix("\n"), arguments[0] if has_identifier else ""


def error(first: Value, *arguments: Value) -> None:
    """Raise `MatlabError`, from `(template, ...)`, `(identifier, template, ...)` or a struct."""
    if isinstance(first, dict):
        raise MatlabError(first["message"], first.get("identifier", ""))
    if not is_omitted(first):
        raise MatlabError(*_message((first, *arguments)))


def rethrow(caught: Value) -> NoReturn:
    if isinstance(caught, Exception):
        raise caught
    raise MatlabError(getfield(caught, "message"), getfield(caught, "identifier"))


def assert_(condition: Value, *message: Value) -> None:
    if message and not isinstance(message[0], str):
        raise Unsupported("assert(observed, expected), in place of assert(condition),")
    passed = logicals(condition)
    if not (passed.size and passed.all()):
        raise MatlabError(*_message(message or ("assert (cond) failed",)))


def warning(first: str, *arguments: Value) -> None:
    """Issue a Python warning. "off" and "on" switch all of them, or those with one identifier."""
    if first in ("on", "off"):
        identifier = arguments[0] if arguments else "all"
        if identifier == "all":
            _warnings_on.clear()
        _warnings_on[identifier] = first == "on"
        return
    message, identifier = _message((first, *arguments))
    if _warnings_on.get(identifier, _warnings_on.get("all", True)):
        warnings.warn(message, stacklevel=2)


def tic() -> int:
    """Start the clock. The result can be given to `toc`."""
    global _started
    _started = time.perf_counter_ns() // 1000
    return _started


def toc(start: Value = None, *, nargout: int = 1) -> Value:
    """The seconds since `tic`; printed if `nargout` is 0."""
    start = _started if start is None else start
    if start is None:
        raise MatlabError("toc: function called before timer initialization with 'tic()'")
    seconds = np.float64(time.perf_counter_ns() // 1000 - start) / 1e6
    return seconds if nargout else print(f"Elapsed time is {seconds:g} seconds")


def cputime() -> Value:
    return np.float64(time.process_time())


def pause(seconds: Value = None) -> None:
    """Show the figures, and wait for Enter or for a time. With no terminal there is nobody to wait for."""
    if isinstance(seconds, str):
        raise Unsupported(f"pause({seconds!r})")
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        return
    if "matplotlib.pyplot" in sys.modules:
        from ._figures import drawnow

        drawnow()
    if seconds is None:
        input()
    else:
        time.sleep(scalar(seconds, "pause: the time"))


def clc() -> None:
    """Do nothing: what a script has printed stays on the screen."""


def more(state: str = "off") -> None:
    """Do nothing: output is never paged."""
