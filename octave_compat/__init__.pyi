from .errors import OctaveCompatError as OctaveCompatError

__version__: str
