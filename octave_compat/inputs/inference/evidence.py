"""What operators and builtins say about the parameters that flow into them."""

import re
from collections import defaultdict

from octave_compat.inputs.inference.hints import Flow, Hints, axis_name
from octave_compat.syntax import nodes

_LOGS = {"log", "log2", "log10", "log1p"}
_ROUNDING = {"floor", "ceil", "round", "fix"}
_ELEMENTWISE = _LOGS | _ROUNDING | {"abs", "sqrt", "exp", "double", "sin", "cos", "tan", "tanh", "mod", "rem"}
_BUILDERS = {"zeros", "ones", "eye", "rand", "randn", "cell", "true", "false", "NaN", "nan", "Inf", "inf"}
_REDUCTIONS = {"sum", "mean", "prod", "cumsum", "cumprod", "median", "sumsq", "any", "all", "sort"}
_TOTALS = {"sum", "sumsq", "mean", "norm", "dot", "trace"}
_ORDERINGS = {"<", ">", "<=", ">="}
_PROPORTIONAL = _ROUNDING | {
    "abs",
    "double",
    "sum",
    "mean",
    "median",
    "norm",
    "cumsum",
    "sort",
    "diff",
    "std",
}
_WINDOWED = {"filter", "conv", "conv2", "movmean", "movmedian", "movsum", "movmax", "movmin", "circshift"}
_COEFFICIENTS = {"filter": 2, "freqz": 2, "polyval": 1, "roots": 1, "polyder": 1, "polyint": 1}  # how many
_OF_REALS = (_ELEMENTWISE - {"mod", "rem"}) | {"min", "max", "sign", "hypot", "atan", "atan2", "sinh", "cosh"}
_WEIGHTS = re.compile(r"W\w*|Theta\w*|weights\d?")
_DIGITS = 1000  # a loop that takes a number apart needs one with several digits

# The tag that a builtin gives to its arguments: to all of them, or to those from a position on.
_ARGUMENT_TAGS: list[tuple[str, slice, set[str]]] = [
    ("count", slice(None), _BUILDERS | {"randperm", "factorial", "primes", "magic", "hilb"}),
    ("count", slice(1, None), {"reshape", "repmat", "nchoosek", "circshift"}),
    ("count", slice(2, None), {"linspace", "logspace"}),
    ("scalar", slice(2), {"linspace", "logspace"}),
    ("whole", slice(None), {"gcd", "lcm", "isprime", "factor", "bitand", "bitor", "bitxor", "dec2bin"}),
    ("index", slice(1), {"accumarray"}),
    ("index", slice(1, None), {"sub2ind"}),
    ("vector", slice(None), {"length", "dot", "polyval", "conv", "trapz", "interp1", "isvector"}),
    (
        "matrix",
        slice(1),
        {"det", "inv", "pinv", "trace", "eig", "svd", "chol", "qr", "lu", "rank", "columns"},
    ),
    ("numel", slice(None), {"numel"}),
    ("flattened", slice(1), {"vec"}),
    ("matrix", slice(1), {"triu", "tril", "cov", "expm", "conv2", "rot90", "sortrows"}),
    ("empty", slice(1), {"isempty"}),
    ("NaN", slice(1), {"isnan", "isfinite"}),
    ("Inf", slice(1), {"isinf"}),
    ("complex", slice(1), {"real", "imag", "conj", "angle", "arg"}),
    ("caseless", slice(2), {"lower", "upper", "tolower", "toupper", "strcmpi", "strncmpi"}),
    ("array", slice(1), _REDUCTIONS | {"norm", "std", "var", "find", "diff", "mode", "unique", "rows"}),
    ("dimension", slice(1, 2), _REDUCTIONS | {"size"}),
    ("dimension", slice(2, 3), {"max", "min", "std", "var"}),
    ("text", slice(1), {"upper", "lower", "strsplit", "strtrim", "regexprep", "regexp", "strrep", "strtok"}),
    ("text", slice(2), {"strcmp", "strcmpi", "strfind"}),
    ("handle", slice(1), {"feval", "func2str", "arrayfun", "fminunc", "fzero", "quad", "integral"}),
]


class Evidence:
    """`called` holds each function and operator met, and `if`, `for`, `while` and `recursion`."""

    def __init__(self) -> None:
        self.hints: dict[str, Hints] = defaultdict(Hints)
        self.called: set[str] = set()

    def tag(self, tag: str, flow: Flow) -> None:
        if tag in ("count", "index"):
            self.tag("counted", flow)
        if tag in ("scalar", "divisor", "count"):
            names = flow.shaped
        elif tag == "counted":
            names = flow.valued
        else:
            of_elements = tag in ("index", "whole", "NaN", "Inf", "complex")
            names = frozenset({flow.part_of} if flow.is_all or of_elements else ())
        for name in names:
            self.hints[name].tags.add("scalar" if tag == "count" and flow.is_rounded else tag)

    def condition(self, flow: Flow) -> None:
        self.tag("scalar", flow)
        self.tag("flag", flow)

    def unary(self, operator: str, flow: Flow) -> Flow:
        if "'" in operator:
            self.called.add("'")
            self.tag("array", flow)
            return Flow(
                flow.part_of,
                False,
                flow.shaped,
                flow.valued,
                counts_to=flow.counts_to,
                scaled=flow.scaled,
                span=flow.span,
            )
        if operator == "!":
            self.tag("flag", flow)
        constant = -flow.constant if operator == "-" and isinstance(flow.constant, float) else None
        return Flow(
            shaped=flow.shaped, valued=flow.valued, constant=constant, scaled=flow.scaled, span=flow.span
        )

    def binary(self, operator: str, left: Flow, right: Flow) -> Flow:
        self.called.add(operator)
        shaped, valued = left.shaped | right.shaped, left.valued | right.valued
        for one, other in ((left, right), (right, left)):
            self._note_operand(operator, one, other, one is left)
            if operator in ("==", "!="):
                self._equality(one, other)
            elif operator in _ORDERINGS:
                self._threshold(one, other)
                if other.constant is None:
                    self.tag("compared", one)
            elif operator in ("&&", "||"):
                self.condition(one)
            elif operator in ("&", "|"):
                self.tag("flag", one)
            elif operator == "-" and other.constant == 1 and one.part_of:
                self.hints[one.part_of].tags.add("complement")
            elif operator == "^":
                self.tag("divisor" if one is left else "scalar", one)
            elif one.part_of:
                self.hints[one.part_of].tags.add("arithmetic")
        if operator in ("*", "/") and (
            right.is_total or (right.size and not right.valued and right.constant is None)
        ):
            self.tag("factor", left)
        if operator == "/":
            self.tag("divisor", right)
            shaped = left.shaped
        if operator in ("*", "\\") and left.constant is None and right.constant is None:
            shaped = frozenset()
        if operator not in ("+", "-", "*", "/", "^", ".*", "./", ".^"):
            return Flow(shaped=shaped)
        size = f"{left.size}{operator}{right.size}" if left.size and right.size and operator in "+-*^" else ""
        rounded = left.is_rounded or right.is_rounded
        return Flow(
            shaped=shaped,
            valued=valued,
            size=size if len(size) < 500 else "",
            constant=_folded(operator, left.constant, right.constant),
            is_rounded=rounded,
            scaled=frozenset()
            if "^" in operator
            else left.scaled
            if "/" in operator
            else left.scaled | right.scaled,
            span=max(left.span, right.span),
            factors=(left.part_of, right.part_of) if operator == "*" and left.constant is None else ("", ""),
        )

    def _note_operand(self, operator: str, one: Flow, other: Flow, is_left: bool) -> None:
        is_equality = operator in ("==", "!=")
        is_test = is_equality or operator in _ORDERINGS
        if is_test or operator in ("+", "-") or ("/" in operator and is_left):
            self._meet(one, other.constant)
        if is_test:
            self._measure(one, other)
        is_length = "__" in other.size and not other.valued
        is_bound = is_test and (is_length or self.called & {"for", "while"})
        is_power = "^" in operator and not is_left
        if len(one.valued) == 1 and (is_bound or is_power or (is_equality and other.constant != 0)):
            self.tag("counted", one)
        if operator == "+":
            self._note_bias(one, *other.factors)

    def _note_bias(self, bias: Flow, left: str, right: str) -> None:
        """Any shape of b runs in X*W + b, by broadcasting, so only the names can tell."""
        if _WEIGHTS.fullmatch(right):
            self.tag("row", bias)
        elif _WEIGHTS.fullmatch(left):
            self.tag("array", bias)
        elif right in ("w", "theta") and bias.part_of in ("b", "bias"):
            self.tag("scalar", bias)

    def _meet(self, flow: Flow, constant: float | str | None) -> None:
        for name in flow.scaled:
            self.hints[name].constants += [constant] if isinstance(constant, float) else []

    def _measure(self, length: Flow, other: Flow) -> None:
        """Note a length that is compared with a number, as in numel(x) > 10."""
        if isinstance(other.constant, float) and not length.valued:
            for name, axis in re.findall(r"(\w+)__(\d)", length.size):
                self.hints[name].extend([int(axis)], other.constant)
                self.hints[name].tags |= {"empty"} if other.constant == 0 else set()

    def _equality(self, one: Flow, other: Flow) -> None:
        if isinstance(other.constant, float) and not one.is_all and "__" in one.size:
            self.hints[one.size.split("__")[0].lstrip("(")].lengths.add(other.constant)
        if one.part_of and other.constant is not None:
            self.hints[one.part_of].options.append(other.constant)
        elif one.part_of and other.counts_to:
            self.hints[one.part_of].tags.add("label")
            self.hints[one.part_of].bound = other.counts_to
        elif other.constant == 0 and one.is_rounded:
            for name in one.valued:
                self.hints[name].tags.add("whole")  # as in mod(n, 2) == 0

    def _threshold(self, one: Flow, other: Flow) -> None:
        for name in one.valued if isinstance(other.constant, float) else ():
            self.hints[name].thresholds.append(other.constant)  # type: ignore[arg-type]

    def note_subscripts(self, hints: Hints, node: nodes.Index, subscripts: list[Flow]) -> None:
        constants = [subscript.constant for subscript in subscripts]
        hints.subscripts.update(constant for constant in constants if isinstance(constant, float))
        for axis, constant in enumerate(constants * (2 if len(constants) == 1 else 1)):
            hints.literal_uses[axis] += constant is not None
        for axis, subscript in enumerate(subscripts * (2 if len(subscripts) == 1 else 1)):
            hints.extend([axis], subscript.span)
        if node.braces:
            hints.tags.add("cell")
        elif len(subscripts) == 1:
            hints.tags.add("flattened" if isinstance(node.arguments[0], nodes.Colon) else "vector")
        elif len(subscripts) == 2:
            hints.tags.add("array" if constants[1] == 1 else "row" if constants[0] == 1 else "matrix")
        elif subscripts:
            hints.tags.add("pages")
        for axis, (argument, subscript) in enumerate(zip(node.arguments, subscripts, strict=True)):
            if isinstance(argument, nodes.Range) and subscript.counts_to not in ("", "?"):
                hints.prefix_axes.add(axis)

    def _size(self, name: str, array: Flow, dimension: Flow) -> Flow:
        if not array.is_all:
            return Flow()
        self.hints[array.part_of].uses -= 1  # asking its size reads none of it
        self.hints[array.part_of].tags.add("measured")
        rows, columns = axis_name(array.part_of, 0), axis_name(array.part_of, 1)
        if name in ("numel", "length"):
            return Flow(size=f"{rows}*{columns}")
        if name == "columns" or dimension.constant == 2:
            self.tag("along", array)
            return Flow(size=columns)
        self.tag("array", array)
        if name == "rows" or dimension.constant == 1:
            self.tag("rows", array)
            return Flow(size=rows)
        return Flow()

    def call(self, name: str, arguments: list[Flow]) -> Flow:
        """Note what a builtin says of its arguments."""
        first, last = arguments[0], arguments[-1]
        for tag, which, names in _ARGUMENT_TAGS:
            for argument in arguments[which] if name in names else ():
                self.tag(tag, argument)
        for argument in arguments[: _COEFFICIENTS.get(name, 0)]:
            self.tag("scalar", Flow(shaped=argument.listed))
        span = max(argument.span for argument in arguments)
        for argument in arguments if name in _WINDOWED else ():
            self.hints[argument.part_of].extend((0, 1), span)
        if name in _ELEMENTWISE:
            return self._elementwise(name, first, last)
        if name in ("size", "numel", "length", "rows", "columns"):
            return self._size(name, first, last)
        if name in ("min", "max") and len(arguments) == 2:
            self._threshold(first, last)
            self._threshold(last, first)
            self._meet(first, last.constant)
            self._meet(last, first.constant)
            self._measure(first, last)
            self._measure(last, first)
            return Flow(scaled=first.scaled | last.scaled, span=span)
        if name in ("min", "max") or name in _REDUCTIONS:
            self.tag("array", first)
            for parameter in first.shaped if len(arguments) > 1 and last.constant in (1, 2) else ():
                self.hints[parameter].tags.add("along" if len(first.shaped) == 1 else "rows")
        if name in ("lower", "upper"):
            return first
        scaled = first.scaled if name in _PROPORTIONAL | {"min", "max"} else frozenset()
        return Flow(is_total=name in _TOTALS, scaled=scaled, span=span * (name in _BUILDERS))

    def note_builtin(self, name: str, arguments: list[Flow]) -> None:
        """Unless a builtin is known to take any real, a parameter named like a count is one."""
        for argument in arguments if name not in _OF_REALS else ():
            if argument.is_all or name in ("mod", "rem"):
                self.tag("counted", argument)

    def _elementwise(self, name: str, first: Flow, last: Flow) -> Flow:
        for parameter in first.valued if name in _LOGS else ():
            self.hints[parameter].tags.add("logged")
        is_remainder = name in ("mod", "rem")
        if is_remainder and self.called & {"while", "recursion"}:
            self.tag("whole", first)
            self.tag("whole", last)
            self._meet(first, last.span**3 if last.span < 10 else float(_DIGITS))
        if is_remainder:
            self._meet(first, last.constant)
        return Flow(
            shaped=first.shaped,
            valued=first.valued,
            is_rounded=is_remainder or name in _ROUNDING,
            scaled=first.scaled if name in _PROPORTIONAL else frozenset(),
            span=max(first.span, last.span),
            counts_to=first.counts_to if is_remainder else "",
        )


def _folded(operator: str, left: float | str | None, right: float | str | None) -> float | None:
    """A constant that is written as 24*60 or 2^8."""
    if not (isinstance(left, float) and isinstance(right, float) and 0 < left < 1e6):
        return None
    return left * right if operator == "*" else left**right if operator == "^" and 0 < right < 40 else None
