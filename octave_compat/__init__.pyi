from .datafiles import load as load
from .errors import OctaveCompatError as OctaveCompatError

__version__: str
