"""Rules for builtins that NumPy does as MATLAB does, and MATLAB's named constants."""

import math
from collections.abc import Callable

import numpy as np

from octave_compat.translate._code import (
    Code,
    boolean,
    constant,
)
from octave_compat.translate._types import Kind, scalar

# A rule gets the builtin's name and arguments. It returns None to leave the call to the library.
Rule = Callable[[str, list[Code]], Code | None]


class Rules(dict[str, Rule]):
    def __call__(self, *names: str) -> Callable[[Rule], Rule]:
        """Decorate the rule for these builtins."""

        def register(rule: Rule) -> Rule:
            self.update(dict.fromkeys(names, rule))
            return rule

        return register


def _named_number(text: str, value: float) -> Code:
    return Code(text, scalar(Kind.REAL, low=value, high=value, python=True))


CONSTANTS = {
    "pi": _named_number("np.pi", math.pi),
    "e": _named_number("np.e", math.e),
    "eps": _named_number("np.finfo(float).eps", float(np.finfo(float).eps)),
    "true": boolean(True),
    "false": boolean(False),
    **dict.fromkeys(["Inf", "inf"], constant(math.inf)),
    **dict.fromkeys(["NaN", "nan", "NA"], Code("np.nan", scalar(Kind.REAL, python=True))),
    **dict.fromkeys("ijIJ", constant(1j)),
    "stdout": constant(1),
    "stderr": constant(2),
}
