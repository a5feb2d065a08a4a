"""MATLAB's builtins and language operations on plain NumPy arrays, with the results that GNU Octave gives.

Indices start at 1, a 1-D array counts as a row, and no function changes its arguments. docs/matlab.md has
the conventions. Names are imported on first use, so a helper that needs no SciPy or Matplotlib loads neither.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
