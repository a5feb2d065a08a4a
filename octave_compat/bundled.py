"""Where the `reference_m` and `data` folders are: inside an installed package, or beside it in a checkout."""

from pathlib import Path
from typing import Literal


def bundled(folder: Literal["reference_m", "data"]) -> Path:
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
