"""How much one data file may hold. A small file can declare a huge array, so sizes are counted first."""

import math
from collections.abc import Sequence
from pathlib import Path

from octave_compat.errors import InputError

FILE_BYTES = 2**30
LINE_CHARACTERS = 2**25
NUMBERS = 2**27  # 1 GB of doubles
ITEMS = 500_000  # variables, cells and fields: each costs a Python object
DEPTH = 50


class Budget:
    """What is left of the limits while one file is read."""

    def __init__(self, path: Path):
        self._path = path
        self._numbers = 0
        self._items = 0

    def numbers(self, shape: Sequence[int]) -> int:
        """Count an array's elements, and return how many they are."""
        if min(shape, default=0) < 0:
            raise ValueError("a negative size")
        self._numbers += math.prod(shape)
        if self._numbers > NUMBERS:
            raise self.exceeded(f"{NUMBERS:,} numbers")
        return math.prod(shape)

    def items(self, count: int, depth: int) -> None:
        self._items += count
        if self._items > ITEMS:
            raise self.exceeded(f"{ITEMS:,} variables, cells and fields")
        if depth > DEPTH:
            raise self.exceeded(f"{DEPTH} levels of cells and structs")

    def exceeded(self, limit: str) -> InputError:
        return InputError(
            f"{self._path} holds more than {limit}, the limit for a data file. Save only the part you need."
        )
