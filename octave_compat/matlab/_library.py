"""Builtins that the package's root offers too."""

from octave_compat.datafiles import load
from octave_compat.optimize.options import optimget, optimoptions, optimset
from octave_compat.optimize.unconstrained import fminunc

__all__ = ["fminunc", "load", "optimget", "optimoptions", "optimset"]
