"""`if`, `switch`, loops, `try` and jumps, and the types of variables where their paths meet."""

from collections.abc import Callable
from dataclasses import replace

from octave_compat.syntax import nodes as n
from octave_compat.translate import _arrays, _statements
from octave_compat.translate._assignments import store
from octave_compat.translate._code import EMPTY, Binding, Code, Refused, as_any, as_float, call, firm, infix
from octave_compat.translate._expressions import expression, test
from octave_compat.translate._scope import Loop, Scope, Types, join_paths
from octave_compat.translate._sizes import ONE, ZERO, fresh, now
from octave_compat.translate._types import Kind, Layout, Type, forget, integer, join, scalar
from octave_compat.translate._usage import parameter_name

DEEPEST_LOOP = 12
_PASSES = 40


def statement(scope: Scope, node: n.Statement) -> list[str]:
    match node:
        case n.If(clauses=clauses):
            return _branches(scope, clauses, lambda condition: test(scope, condition))
        case n.Switch():
            return _switch(scope, node)
        case n.For():
            return _for(scope, node)
        case n.While() | n.DoUntil():
            return _while(scope, node)
        case n.Try() | n.UnwindProtect():
            return _try(scope, node)
        case n.Jump(keyword=keyword):
            return _jump(scope, keyword)
        case n.Declare():
            return _declare(scope, node)
    raise Refused("a function inside another function or a block is not supported")


def indented(lines: list[str]) -> list[str]:
    while lines and not lines[-1]:
        lines = lines[:-1]
    if all(not line or line.startswith("#") for line in lines):
        lines = [*lines, "pass"]
    return [f"    {line}" if line else "" for line in lines]


def _suite(scope: Scope, header: str, body: list[n.Statement], start: int, end: int) -> list[str]:
    trailing, start = scope.routine.source.comments.trailing(start, body[0].start if body else end)
    certain = scope.in_bounds
    lines = _statements.block(scope, body, start, end)
    scope.in_bounds = certain
    return [f"{header}:{trailing}", *indented(lines)]


def _leave(scope: Scope) -> Types | None:
    """The variables at the end of this path, if it has one."""
    return scope.types if scope.reachable else None


def _meet(scope: Scope, paths: list[Types | None]) -> None:
    joined = join_paths(paths)
    scope.reachable = joined is not None
    scope.types = scope.types if joined is None else joined


def _branches(scope: Scope, clauses: list[n.Clause], condition: Callable[[n.Expression], Code]) -> list[str]:
    entry, certain = scope.types, scope.in_bounds
    lines: list[str] = []
    paths: list[Types | None] = []
    for clause in clauses:
        scope.types, scope.reachable, scope.position = dict(entry), True, clause.start
        code = condition(clause.test) if clause.test else None
        start = clause.test.end if clause.test else clause.start
        if code and code.literal is False:
            continue
        if code and code.literal is not True:
            lines += _suite(scope, f"{'elif' if lines else 'if'} {code}", clause.body, start, clause.end)
            paths.append(_leave(scope))
            continue
        lines += (
            _suite(scope, "else", clause.body, start, clause.end)
            if lines
            else _statements.block(scope, clause.body, start, clause.end)
        )
        paths.append(_leave(scope))
        break
    else:
        paths.append(entry)
    scope.in_bounds = certain
    _meet(scope, paths)
    return lines


def _switch(scope: Scope, node: n.Switch) -> list[str]:
    subject, lines = expression(scope, node.subject), []
    if not subject.text.isidentifier():
        name = scope.temporary("choice")
        lines, subject = [f"{name} = {subject}"], Code(name, subject.type)
    known = scalar(Kind.BOOL, python=True)

    def is_plain(label: Code) -> bool:
        both = (subject.type, label.type)
        return all(item.kind is Kind.TEXT for item in both) or all(item.is_scalar for item in both)

    def matches(label: n.Expression) -> Code:
        if isinstance(label, n.Matrix) and label.braces and len(label.rows) == 1 and len(label.rows[0]) > 1:
            labels = [expression(scope, item) for item in label.rows[0]]
            if all(map(is_plain, labels)):
                return Code(f"{subject} in ({', '.join(map(str, labels))})", known, Binding.COMPARE)
        code = expression(scope, label)
        return (
            infix(subject, "==", code, known)
            if is_plain(code)
            else call("ml.matches", as_any(subject), as_any(code), known=known)
        )

    clauses = sorted(node.clauses, key=lambda clause: clause.test is None)
    return lines + _branches(scope, clauses, matches)


def _repeat(scope: Scope, once: Callable[[], list[str]]) -> tuple[list[str], Types, Loop]:
    """Translate a loop's body until the types at its head cover those at its foot."""
    if len(scope.loops) >= DEEPEST_LOOP:
        raise Refused(f"loops are nested more than {DEEPEST_LOOP} deep")
    since, head = now(), scope.types
    for _ in range(_PASSES):
        loop = Loop()
        scope.loops.append(loop)
        scope.types, scope.reachable = dict(head), True
        lines = once()
        scope.loops.pop()
        loop.foot = join_paths([_leave(scope), *loop.continues])
        changes = {
            name: joined
            for name, known in (loop.foot or {}).items()
            if known is not (before := head.get(name))
            and (
                joined := join(before, known, since) if before else replace(forget(known, since), unsure=True)
            )
            != before
        }
        if not changes:
            return lines, head, loop
        head = head | changes
    raise Refused("the types of the variables in this loop could not be worked out")


def _while(scope: Scope, node: n.While | n.DoUntil) -> list[str]:
    endless = False

    def once() -> list[str]:
        nonlocal endless
        if isinstance(node, n.While):
            condition = test(scope, node.test)
            endless = bool(condition.literal)
            return _suite(
                scope, f"while {'True' if endless else condition}", node.body, node.test.end, node.end
            )
        endless = True
        lines = _statements.block(scope, node.body, node.start, node.test.start)
        if scope.loops[-1].continues:
            raise Refused("`continue` in `do ... until` is not supported")
        if scope.reachable:
            lines += [f"if {test(scope, node.test)}:", "    break"]
            scope.loops[-1].breaks.append(dict(scope.types))
        return ["while True:", *indented(lines)]

    lines, head, loop = _repeat(scope, once)
    _meet(scope, [None if endless else head, *loop.breaks])
    return lines


def _for(scope: Scope, node: n.For) -> list[str]:
    if not isinstance(node.target, n.Name):
        raise Refused("a loop variable must be a plain name")
    variable, usage = node.target.name, scope.usage
    values = expression(scope, node.values)
    is_range = values.origin == "range" and values.type.layout is Layout.ROW
    is_private = variable not in usage.public_counters and not (
        usage.evaluates_text or scope.routine.is_script
    )
    reads = usage.reads[variable]
    is_index = 2 * usage.as_index[variable] >= reads if reads else is_range and values.parts[0].literal == 1
    shift = is_range and is_private and is_index  # then it counts from 0, as Python's indices do
    text, known = _counting(values, int(shift)) if is_range else _columns(scope, values)
    name = scope.name(variable)

    def once() -> list[str]:
        outer = scope.shifted
        scope.shifted = outer | {variable} if shift else outer - {variable}
        scope.set(variable, Type() if variable in usage.shared else known)
        lines = _suite(scope, f"for {name} in {text}", node.body, node.values.end, node.end)
        scope.shifted = outer
        return lines

    runs = values.type.is_number and values.type.count.at_least(1)
    # A loop over nothing leaves its variable empty.
    empty = Type(Kind.REAL, Layout.MATRIX, ONE, ZERO)
    is_preset = not runs and variable in scope.lessons.two_dimensional
    lines, head, loop = _repeat(scope, once)
    skipped = head | {variable: empty if is_preset else replace(known, layout=Layout.CONFLICT)}
    _meet(scope, [None if runs else skipped, loop.foot, *loop.breaks])
    return [f"{name} = np.zeros((1, 0))"] * is_preset + lines


def _counting(values: Code, shift: int) -> tuple[str, Type]:
    first, step, last = values.parts
    least, most = (first, last) if step.type.bounds[0] > 0 else (last, first)
    known = replace(integer(fresh(least.type.value, most.type.value, vague=False)), low=least.type.bounds[0])
    return call("range", *_arrays.range_arguments(first, step, last, shift), known=known).text, known


def _columns(scope: Scope, values: Code) -> tuple[str, Type]:
    values = scope.snapshot(values)
    row = firm(values)
    if row.type.is_number and row.type.layout is Layout.ROW:
        return row.text, row.type.element()
    known = values.type
    values = as_float(values) if known.kind is Kind.INT else values
    column = Type(values.type.kind, rows=known.rows, columns=ONE) if known.is_number else Type()
    if known.is_number and known.rows == ONE:
        column = values.type.element()
    return f"ml.iterate({as_any(values)})", Type(Kind.TEXT) if known.kind is Kind.TEXT else column


def _jump(scope: Scope, keyword: str) -> list[str]:
    if keyword == "return":
        return scope.routine.returning(scope)
    if not scope.loops:
        raise Refused(f"`{keyword}` is used outside a loop")
    (scope.loops[-1].breaks if keyword == "break" else scope.loops[-1].continues).append(dict(scope.types))
    scope.reachable = False
    return [keyword]


def _try(scope: Scope, node: n.Try | n.UnwindProtect) -> list[str]:
    second = node.handler if isinstance(node, n.Try) else node.cleanup
    middle = node.body_end
    interrupted, count, outer = dict(scope.types), len(scope.assigned), scope.checks_indices
    scope.checks_indices = True
    lines = _suite(scope, "try", node.body, node.start, middle)
    scope.checks_indices = outer
    finished = _leave(scope)
    for name, known in scope.assigned[count:]:
        interrupted[name] = (
            join(interrupted[name], known) if name in interrupted else replace(known, unsure=True)
        )
    scope.types, scope.reachable = interrupted, True
    if isinstance(node, n.UnwindProtect):
        lines += _suite(scope, "finally", second, middle, node.end)
        scope.reachable &= finished is not None
        return lines
    header = "except Exception"
    if node.error_name and scope.usage.reads[node.error_name]:
        scope.types[node.error_name] = Type()
        header += f" as {scope.name(node.error_name)}"
    lines += ["except ml.Unsupported:", "    raise", *_suite(scope, header, second, middle, node.end)]
    _meet(scope, [finished, _leave(scope)])
    return lines


def _declare(scope: Scope, node: n.Declare) -> list[str]:
    """A global is an attribute of `ml.shared`, and a persistent variable one of its function."""
    lines = []
    for position, item in enumerate(node.variables):
        variable = parameter_name(item, position)
        if variable in scope.routine.parameters or (node.keyword == "persistent" and scope.routine.is_script):
            raise Refused(f"`{variable}` cannot be `{node.keyword}` here")
        holder, _, name = scope.name(variable).rpartition(".")
        scope.set(variable, Type())
        if isinstance(item, n.Assign) or node.keyword == "persistent":
            value = expression(scope, item.value) if isinstance(item, n.Assign) else EMPTY
            lines += [f"if {name!r} not in vars({holder}):", *indented(store(scope, variable, value))]
    return lines
