"""`optimset`, `optimget` and `optimoptions`."""

from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..errors import InputError
from .option_table import DEFAULTS, OPTIONS, full_name

# What Octave's `optimset("fminunc")` holds. Its tolerances are not the ones that apply when they are unset.
_LISTED = "AutoScaling FinDiffType FunValCheck GradObj MaxFunEvals MaxIter OutputFcn TypicalX"
_LISTED_DEFAULTS = {name: DEFAULTS[name] for name in _LISTED.split()} | {"TolFun": 1e-6, "TolX": 1e-6}


class Options(dict[str, Any]):
    """Options under their `optimset` names, read and set by key or by attribute. `None` means the default."""

    def __setitem__(self, name: str, value: Any) -> None:
        known = _known(name)
        super().__setitem__(known, None if _is_empty(value) else OPTIONS[known].read(value, name))

    def __missing__(self, name: str) -> Any:
        return self.get(_known(name))

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except InputError as error:
            raise AttributeError(str(error)) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def copy(self) -> "Options":
        return Options(self)


def optimset(*arguments: Any, **named: Any) -> Options:
    """Make options for `fminunc`.

        optimset("GradObj", "on", "MaxIter", 400)    optimset(GradObj="on", MaxIter=400)
        optimset(old, name, value, ...)              a changed copy of `old`
        optimset(old, new)                           the values in `new` that are not empty override
        optimset("fminunc")                          the defaults that Octave lists
        optimset()                                   every option, empty

    Names ignore case, and a unique prefix is enough. An empty value means the default.
    """
    if not arguments and not named:
        return Options(dict.fromkeys(OPTIONS))
    options, rest = Options(), list(arguments)
    if rest and _names_fminunc(rest[0]):
        options.update(_LISTED_DEFAULTS)
        del rest[0]
    elif rest and not (isinstance(rest[0], str) and rest[0]):
        _assign(options, _fields(rest.pop(0)))
    if len(rest) == 1 and not isinstance(rest[0], str):
        _assign(options, [(name, value) for name, value in _fields(rest.pop()) if not _is_empty(value)])
    if len(rest) % 2:
        raise InputError(f"Options come in pairs of a name and a value, but {rest[-1]!r} is left over.")
    _assign(options, [*zip(rest[::2], rest[1::2], strict=True), *named.items()])
    return options


def optimoptions(solver: Any, /, *arguments: Any, **named: Any) -> Options:
    """`optimset` as MATLAB now spells it: `optimoptions("fminunc", "MaxIterations", 400)`.

    The first argument may also be earlier options, of which a changed copy is returned.
    """
    if _names_fminunc(solver):
        solver = None
    elif isinstance(solver, str) or callable(solver):
        raise InputError(f'optimoptions takes "fminunc" or earlier options first, but got {solver!r}.')
    return optimset(solver, *arguments, **named)


def optimget(options: Any, name: str, default: Any = None) -> Any:
    """The value of one option, or `default` if it is unset or empty."""
    value = optimset(options)[name]
    return default if value is None else value


def settings(options: Any) -> dict[str, Any]:
    """Every option's value, checked, with the defaults filled in."""
    checked = Options()
    _assign(checked, _fields(options))
    return DEFAULTS | {name: value for name, value in checked.items() if value is not None}


def _assign(options: Options, pairs: Iterable[tuple[Any, Any]]) -> None:
    tolerances = {}
    for name, value in pairs:
        options[name] = value
        if full_name(name) == "TolFun" and options["TolFun"] is not None:
            # MATLAB has two tolerances where Octave has one. Given both, the tighter one honours both.
            tolerances[name[0].lower()] = options["TolFun"]
            options["TolFun"] = min(tolerances.values())


def _fields(options: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(options, Mapping):
        return options.items()
    if isinstance(options, SimpleNamespace):
        return vars(options).items()
    if _is_empty(options):
        return ()
    raise InputError(f"Options must come from optimset or be a dict, but are {options!r}.")


def _known(name: Any) -> str:
    if not isinstance(name, str):
        raise InputError(f"An option's name must be text, but is {name!r}. Is a value missing before it?")
    return full_name(name)


def _is_empty(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.size == 0
    return value is None or (isinstance(value, (str, list, tuple)) and not value)


def _names_fminunc(value: Any) -> bool:
    name = getattr(value, "__name__", value)
    return isinstance(name, str) and name.lower() == "fminunc"
