"""Ties a declaration's items to each other and to the function's parameters."""

import math
from dataclasses import replace
from difflib import get_close_matches

from octave_compat.errors import InputError
from octave_compat.inputs.declaration import (
    ANY_REAL,
    ANY_SIZE,
    ELEMENT_LIMIT,
    IGNORED,
    Choice,
    Computed,
    Declaration,
    Item,
    Reals,
    Wholes,
)
from octave_compat.inputs.expression import error_at

ITEM_LIMIT = 200


def link(text: str, items: list[Item], parameters: tuple[str, ...]) -> Declaration:
    """Add the sizes that were left unsaid, put the items in working order, and check that they fit."""
    items = _with_sizes(text, items, parameters)
    if len(items) > ITEM_LIMIT:
        raise InputError(f"The inputs have more than {ITEM_LIMIT} names, the limit. Compute some of them.")
    items = _with_needs(text, items)
    given = _given(text, items, parameters)
    declared = {item.name for item in items}
    items += [Item(name, (), Choice((0.0,))) for name in given if name not in declared]  # the ignored ones
    declaration = Declaration(text, given, _in_order(text, items))
    _check_elements(declaration)
    return declaration


def _refuse(text: str, item: Item, message: str) -> InputError:
    return error_at(text, item.place, f"In the inputs, {message}")


def _with_sizes(text: str, items: list[Item], parameters: tuple[str, ...]) -> list[Item]:
    first = {item.name: item for item in reversed(items)}
    sizes = {name for item in items for size in item.shape for name in size.names}
    counts = sizes | {name for item in items if isinstance(item.domain, Wholes) for name in item.needs}
    unsaid: dict[str, Item] = {}
    for item in items:
        for name in () if item.is_computed else item.needs:
            other = first.get(name)
            if other is None and name not in counts and name in parameters:
                raise _refuse(text, item, f"the range of {item.name} uses {name}. Declare {name} too.")
            if other is None:
                unsaid.setdefault(name, Item(name, (), ANY_SIZE, item.place))
            elif other.shape or not (other.is_numeric or other.is_computed):
                raise _refuse(
                    text, item, f"{item.name} uses {name} as one number, which it is not. Rename one."
                )
            elif name in sizes and isinstance(other.domain, Reals) and other.domain is not ANY_REAL:
                raise _refuse(text, other, f"{name} is a size, so it is whole. Write {name} in a:b.")
    return list(unsaid.values()) + [
        replace(item, domain=ANY_SIZE) if item.name in counts and item.domain is ANY_REAL else item
        for item in items
    ]


def _with_needs(text: str, items: list[Item]) -> list[Item]:
    """Of the words in each computed item, keep those that name an earlier item or a drawn one."""
    drawn = {item.name for item in items if not item.is_computed}
    bounds = {name for item in items if not item.is_computed for name in item.needs}
    seen: set[str] = set()
    result = []
    for item in items:
        if item.name in seen and (not item.is_computed or item.name in bounds):
            raise _refuse(text, item, f"{item.name} is declared twice. Remove one, or rename it.")
        if isinstance(item.domain, Computed):
            names = tuple(name for name in item.domain.names if name in seen or name in drawn)
            item = replace(item, domain=Computed(item.domain.source, names))
        seen.add(item.name)
        result.append(item)
    return result


def _given(text: str, items: list[Item], parameters: tuple[str, ...]) -> tuple[str, ...]:
    """The parameters that get a value."""
    named = [name for name in parameters if name != "varargin"]
    used = {name for item in items for name in item.needs if name != item.name}
    spare = {item.name: item for item in items if item.name not in used and item.name not in named}
    declared = {item.name for item in items}
    missing = [name for name in named if name not in declared and not IGNORED.fullmatch(name)]
    if spare and ("varargin" not in parameters or missing):
        item = next(iter(spare.values()))
        lower = {name.lower(): name for name in missing}
        close = get_close_matches(item.name.lower(), lower, 1)
        advice = f"Did you mean {lower[close[0]]}?" if close else "Remove it, or correct its name."
        takes = ", ".join(parameters) or "nothing"
        raise _refuse(
            text,
            item,
            f"{item.name} is not a parameter, and nothing uses it. The function takes {takes}. {advice}",
        )
    given = named[: named.index(missing[0])] if missing else named
    if missing and (not given or declared & set(named[len(given) :])):
        raise error_at(
            text,
            len(text),
            f"The inputs do not declare {missing[0]}. Add {missing[0]} for a scalar, or {missing[0]}(m,n) "
            "for an array. Only the last parameters can be left out.",
        )
    return (*given, *spare)


def _in_order(text: str, items: list[Item]) -> tuple[Item, ...]:
    """Draw all that can be drawn, then compute all that can be computed, and so on: few trips to Octave."""
    done: list[Item] = []
    known: set[str] = set()
    waiting = list(items)
    while waiting:
        ready = [item for item in waiting if not item.is_computed and known.issuperset(item.needs)]
        if not ready:
            ready = [item for item in waiting if item.is_computed][:1]
        if not ready or not known.issuperset(ready[0].needs):
            item = (ready or waiting)[0]
            name = next(name for name in item.needs if name not in known)
            raise _refuse(
                text, item, f"{item.name} needs {name}, which has no value yet. Put each after what it needs."
            )
        done += ready
        known.update(item.name for item in ready)
        waiting = [item for item in waiting if item not in ready]
    return tuple(done)


def _check_elements(declaration: Declaration) -> None:
    largest: dict[str, float] = {}
    for name, position in declaration.sizes.items():
        largest[name] = declaration.items[position].ends(largest)[1]
    total = 0.0
    for item in declaration.items:
        if largest.keys() >= {name for size in item.shape for name in size.names}:
            total += math.prod(max(1.0, float(size.evaluate(largest))) for size in item.shape)
        if total > ELEMENT_LIMIT:
            raise too_large(declaration, item)


def too_large(declaration: Declaration, item: Item) -> InputError:
    message = (
        f"{item.name} can take a case past {ELEMENT_LIMIT:,} elements, the limit. Make the sizes smaller."
    )
    return _refuse(declaration.text, item, message)
