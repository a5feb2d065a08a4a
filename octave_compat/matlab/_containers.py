"""Cell arrays and structs."""

import numpy as np

from octave_compat import values
from octave_compat.values import Array, Value

from ._arrays import empty, flat, is_cell, is_struct, matrix, result, shape_from
from ._concatenation import cat, horzcat, vertcat
from ._errors import MatlabError, Unsupported
from ._indexing import _one_place, _pick, assign, index
from ._subscripts import extents, resolve


def cell(*sizes: Value) -> Array:
    """A cell array of empty matrices."""
    shape = shape_from("cell", sizes or (0,))
    return values.cell([empty() for _ in range(np.prod(shape))], shape)


def cell_array(*rows: list[Value]) -> Array:
    """`{a, b; c, d}`, written `cell_array([a, b], [c, d])`. A cell among the items is nested."""
    if len({len(row) for row in rows if row}) > 1:
        raise MatlabError("number of columns must match")
    filled = [values.cell(list(row)) for row in rows if row]
    return np.vstack(filled) if filled else cell()


def contents(c: Value, *subscripts: Value) -> list[Value]:
    """`c{i, j, ...}` where it may give any number of values."""
    if not is_cell(c):
        raise MatlabError("'{' undefined for a value that is not a cell array")
    a = matrix(c)
    place = _one_place(a, subscripts)
    return [a[place]] if place is not None else list(flat(_pick(a, subscripts)))


def content(c: Value, *subscripts: Value) -> Value:
    """`c{i, j, ...}` where it gives one value."""
    return _only(contents(c, *subscripts))


def _only(items: list[Value]) -> Value:
    if len(items) != 1:
        raise MatlabError(f"indexing produces {len(items)} results where one is needed")
    return items[0]


def assign_content(c: Value, *subscripts_and_value: Value) -> Array:
    """`c{i, j, ...} = value`, as a new cell array."""
    *subscripts, value = subscripts_and_value
    if not is_cell(c) and matrix(c).size:
        raise MatlabError("assignment with '{' to a value that is not a cell array")
    a = matrix(c) if is_cell(c) else cell()
    if any(item.positions.size != 1 for item in resolve(subscripts, extents(a.shape, len(subscripts)))):
        raise MatlabError("assignment with '{' needs exactly one element")
    return assign(a, *subscripts, values.cell([value]))


def fields(s: Value, name: str) -> list[Value]:
    """`s.name` for each element of a struct array."""
    if isinstance(s, Exception) and name in ("message", "identifier"):
        return [str(s) if name == "message" else getattr(s, "identifier", "")]
    elements = flat(matrix(s))
    if not all(isinstance(item, dict) for item in elements):
        raise MatlabError(f"a value that is not a struct cannot be indexed with .{name}")
    if not all(name in item for item in elements):
        raise MatlabError(f"invalid use of undefined value: there is no field {name!r}")
    return [item[name] for item in elements]


def getfield(s: Value, *names: str) -> Value:
    """`s.name`, or `s.a.b` for several names. It also reads `message` and `identifier` of a caught error."""
    for name in names:
        s = s[name] if isinstance(s, dict) and name in s else _only(fields(s, name))
    return s


def setfield(s: Value, name: str, value: Value) -> dict[str, Value]:
    """`s.name = value`, as a new struct."""
    if not isinstance(s, dict):
        elements = list(flat(matrix(s))) or [{}]
        if len(elements) > 1 or not isinstance(elements[0], dict):
            raise MatlabError(f"invalid assignment to .{name} of a value that is not one struct")
        s = elements[0]
    return {**s, name: value}


def assign_path(x: Value, *steps_and_value: Value) -> Value:
    """`x.a(2){3} = v`, written `assign_path(x, "a", (2,), [3], v)`. What is missing on the way is made."""
    step, *rest = steps_and_value
    value = rest[0] if len(rest) == 1 else assign_path(_existing(x, step), *rest)
    if isinstance(step, str):
        return setfield(x, step, value)
    return (assign_content if isinstance(step, list) else assign)(x, *step, value)


def _existing(x: Value, step: Value) -> Value:
    if isinstance(step, str):
        return getfield(x, step) if isfield(x, step) else None
    sizes = extents(matrix(x).shape, len(step))
    if any(item.reach > size for item, size in zip(resolve(step, sizes), sizes, strict=True)):
        return None
    return (content if isinstance(step, list) else index)(x, *step)


def struct(*pairs: Value) -> Value:
    """A struct from names and values. Cell values make a struct array."""
    names, given = pairs[::2], pairs[1::2]
    if len(names) != len(given) or not all(isinstance(name, str) for name in names):
        raise MatlabError('struct: additional arguments must occur as "field", VALUE pairs')
    cells = [matrix(value) if is_cell(value) else values.cell([value]) for value in given]
    shapes = {a.shape for a in cells if a.size != 1}
    if len(shapes) > 1:
        raise MatlabError("struct: the dimensions of the cell arrays must match")
    shape = shapes.pop() if shapes else (1, 1)
    columns = {name: flat(a) for name, a in zip(names, cells, strict=True)}
    elements = [{name: a[k % a.size] for name, a in columns.items()} for k in range(np.prod(shape))]
    return elements[0] if shape == (1, 1) else values.cell(elements, shape)


def _names(name: str, s: Value) -> list[str]:
    if not is_struct(s):
        raise MatlabError(f"{name}: the argument must be a struct with at least one element")
    return list(matrix(s).flat[0])


def fieldnames(s: Value) -> Array:
    return values.cell([*_names("fieldnames", s)]).T


def isfield(s: Value, name: Value) -> Value:
    if not is_struct(s):
        return np.False_
    known = _names("isfield", s)
    names = matrix(name) if is_cell(name) else values.cell([name])
    found = [isinstance(item, str) and item in known for item in names.flat]
    return result(np.array(found, dtype=bool).reshape(names.shape))


def rmfield(s: Value, name: Value) -> Value:
    dropped = set(matrix(name).flat) if is_cell(name) else {name}
    if missing := dropped.difference(_names("rmfield", s)):
        raise MatlabError(f"rmfield: structure does not contain remove field {min(missing)}")
    kept = [{key: value for key, value in item.items() if key not in dropped} for item in flat(matrix(s))]
    return kept[0] if isinstance(s, dict) else values.cell([*kept], matrix(s).shape)


def struct2cell(s: Value) -> Array:
    if not isinstance(s, dict):
        raise Unsupported("struct2cell of anything but one struct")
    return values.cell(list(s.values())).T


def num2cell(x: Value) -> Array:
    a = matrix(x)
    return values.cell([index(a, k + 1) for k in range(a.size)], a.shape)


def cell2mat(c: Value) -> Value:
    if not is_cell(c):
        raise MatlabError("cell2mat: C must be a cell array")
    a = matrix(c)
    if a.ndim > 2:
        return cat(a.ndim, *(cell2mat(a[..., k]) for k in range(a.shape[-1])))
    return vertcat(*(horzcat(*map(matrix, row)) for row in a))


def deal(*items: Value, nargout: int = 1) -> Value:
    if len(items) not in (1, nargout):
        raise MatlabError("deal: nargin > 1 and nargin != nargout")
    return items[0] if nargout <= 1 else items * (nargout // len(items))
