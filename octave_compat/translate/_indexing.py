"""`x(i, j)`, `x(i, j) = value` and `x(i) = []`."""

from dataclasses import replace

from octave_compat.translate._code import Code, as_any, as_float, assignment, call, firm, helper, in_layout
from octave_compat.translate._scope import Scope
from octave_compat.translate._sizes import ONE, Size, fresh
from octave_compat.translate._subscripts import Subscript, for_helper, from_end, subscript
from octave_compat.translate._types import Kind, Layout, Type, common_kind


def _resolve(scope: Scope, target: Code, indices: list[Code]) -> tuple[Code, list[Subscript]] | None:
    """The array and its subscripts, one for each of its axes, if NumPy can do the indexing."""
    if len(indices) == 2:
        scope.needs_orientation(target)
    if scope.checks_indices or not target.type.is_array or len(indices) not in (1, 2):
        return None
    if len(indices) == 1:
        target = firm(target)
        sizes = [target.type.count]
        if not target.type.is_vector:
            return None
    else:
        sizes = [target.type.rows, target.type.columns]
    found = [item for item in map(subscript, indices, sizes) if item]
    if len(found) < len(indices):
        return None
    if len(found) == 2 and target.type.is_vector:
        along, across = found if target.type.layout is Layout.COLUMN else reversed(found)
        return (target, [along]) if across.count == across.reach == ONE else (as_any(target), found)
    return target, found


def _text(array: Code, found: list[Subscript]) -> str:
    inside = ", ".join(item.text for item in found)
    is_grid = [item.form in ("list", "mask") for item in found] == [True, True]
    return f"{array.atom}[np.ix_({inside})]" if is_grid else f"{array.atom}[{inside}]"


def _sizes(array: Type, found: list[Subscript]) -> list[Size]:
    return [array.count] if len(found) == 1 else [array.rows, array.columns]


def _picked(array: Type, found: list[Subscript]) -> Type:
    counts = [item.count for item in found]
    if len(found) == 1:
        counts = [counts[0], ONE] if array.layout is Layout.COLUMN else [ONE, counts[0]]
        layout = Layout.SCALAR if found[0].form == "one" else array.layout
    else:
        layouts = [[Layout.MATRIX, Layout.COLUMN], [Layout.ROW, Layout.SCALAR]]
        layout = layouts[found[0].form == "one"][found[1].form == "one"]
    known = replace(array.resized(*counts), layout=layout)
    if known.is_scalar and known.kind is Kind.INT:
        return replace(known, value=fresh(1 if known.low >= 1 else None, known.top))
    return known


def read(scope: Scope, target: Code, indices: list[Code], *, any_orientation: bool = False) -> Code:
    known = target.type
    if known.is_scalar and all(code.origin == "colon" or code.literal == 1 for code in indices):
        return target
    if known.is_array and [code.origin for code in indices] == ["colon"]:
        return _flattened(target)
    if _is_mask_of(indices, known) and known.is_array and indices[0].text == scope.mask:
        return Code(f"{target.atom}[{scope.mask}]", known.resized(fresh(), ONE))
    resolved = _resolve(scope, target, indices)
    if not resolved or (
        len(indices) == 1 and not any_orientation and _may_turn(scope, resolved[0], resolved[1][0])
    ):
        return helper("index", target, *map(for_helper, indices), known=_helper_result(known, indices))
    array, found = resolved
    if [item.text for item in found] == [":"]:
        return array
    for size, item in zip(_sizes(array.type, found), found, strict=True):
        for each in _elements(item, size):
            scope.in_bounds += ((size, each.text), (size, each.reach or each.text))
    is_view = all(item.form in ("one", "slice") for item in found)
    code = Code(
        _text(array, found), _picked(array.type, found), shares=array.shares if is_view else frozenset()
    )
    return replace(code, origin="block") if len(indices) == 2 else code  # two indices fix the orientation


def _flattened(array: Code) -> Code:
    column = replace(array.type, layout=Layout.COLUMN, rows=array.type.count, columns=ONE)
    if array.type.is_vector:
        return replace(array, type=column, origin="")
    return replace(array.view(f'{array.atom}.ravel(order="F")', column), origin="flat", parts=(array,))


def _may_turn(scope: Scope, vector: Code, item: Subscript) -> bool:
    """A vector of one element takes the shape of its index: `theta(2:end)` is then 1x0, not 0x1."""
    is_aligned = item.form != "mask" and item.code.type.layout is vector.type.layout
    if vector.type.never_scalar or item.form == "one" or is_aligned:
        return False
    if item.form == "list" or vector.text in scope.lessons.turning:
        return True
    if not item.count.at_least(1):
        scope.slices[item.count] = vector.text  # few operations can tell, and they will ask for the helper
    return False


def _count(code: Code, size: Size) -> Size:
    if code.origin == "colon":
        return size
    return code.type.count if code.type.kind in (Kind.INT, Kind.REAL) else fresh()


def _helper_result(known: Type, indices: list[Code]) -> Type:
    if known.kind is Kind.TEXT and len(indices) == 1 and indices[0].origin != "colon":
        return Type(Kind.TEXT) if indices[0].type.rows == ONE else Type()
    if not known.is_number or len(indices) not in (1, 2):
        return Type()
    if len(indices) == 2:
        return known.resized(_count(indices[0], known.rows), _count(indices[1], known.columns))
    count = _count(indices[0], known.count)
    return (
        known.resized(count, ONE)
        if count == ONE or indices[0].origin == "colon"
        else known.resized(fresh(), fresh())
    )


def write(scope: Scope, target: Code, indices: list[Code], value: Code) -> list[str] | Code:
    """Lines that change `target` in place and update its type, or the new value to assign to it."""
    known = target.type
    (variable,) = target.shares
    fits = value.type.kind is known.kind or (value.type.is_real and known.kind in (Kind.REAL, Kind.COMPLEX))
    if not fits or (known.kind is Kind.COMPLEX and not value.type.is_real):
        return _by_helper(scope, target, indices, value)
    (a_low, a_high), (b_low, b_high) = known.bounds, value.type.bounds
    whole = known.is_whole and value.type.is_whole
    after = replace(known, low=min(a_low, b_low), high=max(a_high, b_high), whole=whole, top=None)
    is_masked = value.type.is_scalar or (value.type.is_vector and indices and indices[0].text == scope.mask)
    if known.is_array and is_masked and _is_mask_of(indices, known):
        scope.set(variable, after)
        return [assignment(f"{target}[{indices[0]}]", value, in_place=True)]
    resolved = _resolve(scope, target, indices)
    if not resolved:
        return _by_helper(scope, target, indices, value)
    array, found = resolved
    sizes = _sizes(array.type, found)
    beyond = [not _is_within(scope, size, item) for size, item in zip(sizes, found, strict=True)]
    if appended := _appended(array, found, value, after):
        return appended
    lines = []
    if any(beyond):
        if array.text != target.text or not _can_grow(array.type, found, beyond):
            return _by_helper(scope, target, indices, value)
        needs = [item.code.text if item.form == "one" else "0" for item in found]
        lines.append(f"{target} = ml.grow({target}, {', '.join(needs)})")
        after = replace(_grown(after, beyond), low=min(after.low, 0), high=max(after.high, 0))
    scope.set(variable, after)
    place = _picked(array.type, found)
    return [*lines, assignment(_text(array, found), _fitted(value, place), in_place=True)]


def _is_mask_of(indices: list[Code], array: Type) -> bool:
    mask = indices[0].type if len(indices) == 1 else Type()
    return mask.kind is Kind.BOOL and (mask.layout, mask.rows, mask.columns) == (
        array.layout,
        array.rows,
        array.columns,
    )


def _elements(item: Subscript, size: Size) -> list[Subscript]:
    """The single indices that `item` is written as: one for `k`, two for `[k p]`."""
    if item.form == "list" and item.code.origin == "list":
        return [each for code in item.code.parts if (each := subscript(code, size))]
    return [item] if item.form == "one" else []


def _is_within(scope: Scope, size: Size, item: Subscript) -> bool:
    """Whether `item` is provably inside an axis, or was read there, which MATLAB allows only inside."""
    return all(
        bool(each.reach and size.at_least(each.reach))
        or not {(size, each.text), (size, each.reach)}.isdisjoint(scope.in_bounds)
        for each in _elements(item, size) or [item]
    )


def _fitted(value: Code, place: Type) -> Code:
    if value.type.is_scalar:
        return value
    if place.is_scalar:
        return Code(f"np.asarray({value}).item()", place)
    return in_layout(value, place.layout) if place.is_vector else as_any(value)


def _appended(array: Code, found: list[Subscript], value: Code, after: Type) -> Code | None:
    """`x(end+1) = v`, `A(end+1, :) = v` and `A(:, end+1) = v`."""
    known = array.type
    match ["next" if from_end(item.code) == 1 else item.text for item in found]:
        case ["next"] if value.type.is_scalar and known.layout is Layout.ROW:
            return call("np.append", array, value, known=after.resized(ONE, known.columns + 1))
        case ["next"] if value.type.is_scalar and known.rows.at_least(2):
            return call("np.append", array, value, known=after.resized(known.rows + 1, ONE))
        case ["next", ":"] if value.type.is_vector and value.type.count == known.columns:
            name, rows, columns = "np.vstack", known.rows + 1, known.columns
        case [":", "next"] if value.type.is_vector and value.type.count == known.rows:
            name, rows, columns = "np.column_stack", known.rows, known.columns + 1
        case _:
            return None
    return call(
        name, f"[{array}, {value}]", known=replace(after.resized(rows, columns), layout=Layout.MATRIX)
    )


def _can_grow(array: Type, found: list[Subscript], beyond: list[bool]) -> bool:
    # A column of one element grows into a row, and `:` takes its size from the value if the array is empty.
    if array.layout is Layout.COLUMN and not array.rows.at_least(2):
        return False
    return all(
        item.form == "one" and from_end(item.code) is None if grows else item.text != ":" or size.at_least(1)
        for item, grows, size in zip(found, beyond, _sizes(array, found), strict=True)
    )


def _grown(known: Type, beyond: list[bool]) -> Type:
    rows, columns = (
        beyond if len(beyond) == 2 else (known.layout is Layout.COLUMN, known.layout is Layout.ROW)
    )
    return replace(
        known,
        rows=fresh(known.rows) if rows else known.rows,
        columns=fresh(known.columns) if columns else known.columns,
    )


def _by_helper(scope: Scope, target: Code, indices: list[Code], value: Code) -> Code:
    known, after = target.type, Type()
    if known.is_number and value.type.is_number and len(indices) <= 2:
        kinds = {known.kind, value.type.kind}
        after = Type(Kind.BOOL if kinds == {Kind.BOOL} else common_kind(*kinds))
        sizes = [known.count] if len(indices) == 1 else [known.rows, known.columns]
        found = list(map(subscript, indices, sizes))
        stays = all(item and _is_within(scope, size, item) for size, item in zip(sizes, found, strict=True))
        if (stays and known.count.at_least(1)) or _is_mask_of(indices, known):
            after = after.resized(known.rows, known.columns)
    target = as_float(target) if known.kind is Kind.INT else target
    code = helper(
        "assign",
        target,
        *map(for_helper, indices),
        scope.snapshot(value) if not known.is_number else value,
        known=after,
    )
    if known.layout is Layout.MATRIX and known.count.at_least(1) and after.is_number:
        return in_layout(code, Layout.MATRIX)
    return firm(code) if known.is_array else code


def delete(target: Code, indices: list[Code]) -> Code:
    known = (
        Type(target.type.kind)
        if target.type.is_number or len(indices) == 1 and target.type.kind is Kind.TEXT
        else Type()
    )
    return helper("delete", target, *map(for_helper, indices), known=known)
