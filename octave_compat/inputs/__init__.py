"""What a function takes: declarations, the cases made from them, and working a declaration out."""

from octave_compat.inputs.case import Case, as_case
from octave_compat.inputs.declaration import Choice, Computed, Declaration, Item, Reals, Wholes
from octave_compat.inputs.declared import DeclaredInputs
from octave_compat.inputs.expression import Expression
from octave_compat.inputs.inference import infer_declaration
from octave_compat.inputs.parsing import parse_declaration
from octave_compat.inputs.strategy import StrategyInputs

__all__ = [
    "Case",
    "Choice",
    "Computed",
    "Declaration",
    "DeclaredInputs",
    "Expression",
    "Item",
    "Reals",
    "StrategyInputs",
    "Wholes",
    "as_case",
    "infer_declaration",
    "parse_declaration",
]
