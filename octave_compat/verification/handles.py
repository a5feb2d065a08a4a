"""Function handles among the inputs. A Python port gets their translation, so that is checked first.

The reference is run with a spy around each handle. The translation must then give the same results on the
very calls that the reference made.
"""

import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from octave_compat import wire
from octave_compat.errors import InputError
from octave_compat.inputs.case import Case
from octave_compat.octave.program import MFunction, mentioned
from octave_compat.octave.session import Session
from octave_compat.values import Arguments, Handle, Outcome, Stopped, Value
from octave_compat.verification.display import octave_call, octave_literal
from octave_compat.verification.key import Key
from octave_compat.verification.python.loader import Loader
from octave_compat.verification.python.results import plain
from octave_compat.verification.signature import Rules, Signature

WATCHED = 40  # cases
# A handle's values are often near a root, where few digits are left. A wrong translation is far off.
_RULES = Rules(rtol=1e-7, atol=1e-9)

_SPY = """function calls = octave_compat_spy(target, count, varargin)
  global octave_compat_seen octave_compat_made
  octave_compat_seen = {};
  octave_compat_made = 0;
  given = watched(varargin);
  try
    [results{1:count}] = feval(target, given{:});
  end
  calls = octave_compat_seen;
end

function value = watched(value)
  if is_function_handle(value)
    handle = value;
    value = @(varargin) noted(handle, varargin{:});
  elseif iscell(value)
    value = cellfun(@watched, value, 'UniformOutput', false);
  elseif isstruct(value) && isscalar(value)
    value = structfun(@watched, value, 'UniformOutput', false);
  end
end

function varargout = noted(handle, varargin)
  global octave_compat_seen octave_compat_made
  [varargout{1:max(nargout, 1)}] = handle(varargin{:});
  octave_compat_made += 1;
  if ~bitand(octave_compat_made, octave_compat_made - 1)  % calls 1, 2, 4, 8, ...
    octave_compat_seen{end + 1} = {handle, varargin, varargout};
  end
end
"""


class Call(NamedTuple):
    handle: Handle
    arguments: Arguments
    results: Arguments


def handles_in(value: Value) -> Iterator[Handle]:
    """Every handle in a value or a tuple of values, also those that other handles captured."""
    if isinstance(value, Handle):
        yield value
        value = value.captured
    if isinstance(value, dict):
        value = tuple(value.values())
    elif isinstance(value, np.ndarray) and value.dtype == object:
        value = tuple(value.flat)
    for item in value if isinstance(value, tuple) else ():
        yield from handles_in(item)


def python_function(handle: Handle, signature: Signature) -> Callable[..., Value]:
    """What a Python port is given for a handle. Raises `InputError` if it cannot be translated."""
    from octave_compat.translate import translate_handle

    captured = {
        name: python_function(item, signature) if isinstance(item, Handle) else item
        for name, item in sorted(handle.captured.items())
    }
    if (name := _name(handle)) not in signature.neighbours:
        return _called_as(handle, translate_handle(Handle(handle.source, captured)))
    translated = _loader(tuple(signature.neighbours.items())).load(f"{name}.py", name)

    def function(*arguments: Value) -> Value:
        result = translated(*captured.values(), *arguments)
        if not any(np.ndim(argument) == 1 for argument in arguments):
            return result
        return tuple(map(_flat, result)) if isinstance(result, tuple) else _flat(result)

    return _called_as(handle, function)


def _called_as(handle: Handle, function: Callable[..., Value]) -> Callable[..., Value]:
    """Give the function the name that `func2str` gives the handle."""
    function.__name__ = handle.source if "(" in handle.source else handle.source.lstrip("@")
    return function


@lru_cache(maxsize=8)
def _loader(neighbours: tuple[tuple[str, str], ...]) -> Loader:
    return Loader({f"{name}.py": text for name, text in neighbours}, {})


def _name(handle: Handle) -> str:
    return f"handle{zlib.crc32(''.join(handle.source.split()).encode())}"


def _as_file(handle: Handle, calls: list[Call]) -> str:
    """A handle as a function of what it captured and then of its own parameters.

    Python cannot tell how many outputs are wanted, so it has as many as the reference ever asks for.
    """
    own = [call for call in calls if _name(call.handle) == _name(handle)]
    outputs = ", ".join(f"output{k}_" for k in range(max((len(call.results) for call in own), default=1)))
    if anonymous := re.fullmatch(r"@\s*\(([^)]*)\)(.*)", handle.source, re.DOTALL):
        given, body = anonymous[1].strip(), anonymous[2]
    else:
        given = ", ".join(f"x{k}" for k in range(len(own[0].arguments) if own else 1))
        body = f"{handle.source.lstrip('@')}({given})"
    parameters = ", ".join(filter(None, [*sorted(handle.captured), given]))
    return f"function [{outputs}] = {_name(handle)}({parameters})\n  [{outputs}] = {body};\nend\n"


def _flat(value: Value) -> Value:
    return value.ravel() if np.ndim(value) == 2 and 1 in value.shape else value


@dataclass
class Handles:
    """What is known of a reference's handles. `files` are its neighbours that they call, and `problem` says
    why a Python port cannot be given them."""

    signature: Signature
    files: Mapping[str, str] = field(default_factory=dict)
    problem: str = ""


def survey_handles(
    session: Session, function: MFunction, signature: Signature, sample: Sequence[Case], timeout: float
) -> Handles:
    found = {handle.source: handle for case in sample for handle in handles_in(case.arguments)}
    if not found:
        return Handles(signature)
    handles = Handles(signature, _neighbours(function, list(found.values())))
    cases = [case.arguments for case in sample[:: max(1, len(sample) // WATCHED)]]
    try:
        spied = [(function.target, len(signature.outputs), *case) for case in cases]
        outcomes = session.call(function.beside(_SPY), spied, 1, timeout)
        seen = [each.flat for outcome in outcomes if outcome.values for each in outcome.values[0].flat]
        calls = [Call(handle, tuple(given.flat), tuple(results.flat)) for handle, given, results in seen]
        callers = {
            f"{_name(handle)}.m": _as_file(handle, calls)
            for handle in found.values()
            if _neighbours(function, [handle])
        }
        handles.signature = replace(signature, neighbours=_translated({**handles.files, **callers}))
        for handle in found.values():
            python_function(handle, handles.signature)
        for call in calls:
            _compare(*call, handles.signature)
    except Stopped as stop:
        handles.problem = f"The reference {stop} while its function handles were being checked."
    except InputError as error:
        handles.problem = f"{error} This is no fault of the port. Give {function.name} a simpler handle."
    return handles


def _neighbours(function: MFunction, handles: list[Handle]) -> dict[str, str]:
    files: dict[str, str] = {}
    words = set().union(*(mentioned(handle.source) - handle.captured.keys() for handle in handles))
    while new := {n: t for n, t in function.program.files.items() if n[:-2] in words and n not in files}:
        files |= new
        words = set().union(*map(mentioned, new.values()))
    return files


def _translated(files: Mapping[str, str]) -> dict[str, str]:
    if not files:
        return {}
    from octave_compat.translate import Refusal, module_name, translate

    texts = {}
    for name, result in translate(files).items():
        if isinstance(result, Refusal):
            raise InputError(f"What a handle calls cannot be turned into Python: {result}")
        texts[module_name(name[:-2])] = result.text
    return texts


def _compare(handle: Handle, arguments: Arguments, expected: Arguments, signature: Signature) -> None:
    """Raise unless the translation gives `expected`, from Octave's shapes and from 1-D vectors."""
    names = tuple(f"output {k + 1}" for k in range(len(expected)))
    key = Key(Signature("", (), names), _RULES, [Case(arguments)], [expected])
    function = python_function(handle, signature)
    for form in (np.copy, lambda array: array.item() if array.size == 1 else _flat(array).copy()):
        try:
            with np.errstate(all="ignore"):
                result: Any = function(*(_argument(item, form, signature) for item in arguments))
            got = _received(result if isinstance(result, tuple) else [result])
            if len(got) >= len(expected) and not key.failures([0], [Outcome(got[: len(expected)])]):
                continue
            said = ", ".join(octave_literal(value, 20) for value in got)
        except Exception as error:
            said = f"an error ({error})"
        raise InputError(
            f"The handle `{handle.source}` is not the same in Python: on {octave_call('', arguments, 20)} it gives "
            f"{said}, and in Octave {', '.join(octave_literal(value, 20) for value in expected)}."
        )


def _received(results: Sequence[Any]) -> Arguments:
    """Python's results as they would arrive from a port."""
    return tuple(wire.decode(wire.encode(list(map(plain, results)))))


def _argument(value: Value, form: Callable[[Value], Value], signature: Signature) -> Value:
    if isinstance(value, Handle):
        return python_function(value, signature)
    return form(value) if isinstance(value, np.ndarray) else value
