"""Move MATLAB coursework to Python and know that it is right.

Public names are imported on first use, so that importing the package costs almost nothing.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
