"""handout.json: a title, and the marking scheme of the practice cases. It is plain data."""

import json
from pathlib import Path
from typing import NamedTuple

from octave_compat.errors import InputError
from octave_compat.grading.scheme import Scheme
from octave_compat.text import MEGABYTE, read_bytes

FORMAT = 1
NAME = "handout.json"
SIZE_LIMIT = 256 * MEGABYTE


class Handout(NamedTuple):
    title: str
    scheme: Scheme

    def to_bytes(self) -> bytes:
        practice = json.loads(self.scheme.to_bytes())
        return json.dumps({"format": FORMAT, "title": self.title, "practice": practice}, indent=1).encode()


def read_handout(path: Path) -> Handout:
    """`path` is the handout's folder, or its handout.json."""
    file = path / NAME if path.is_dir() else path
    if not file.is_file() or file.suffix.lower() != ".json":
        raise InputError(
            f"{path} is not a handout. Give the folder that holds {NAME} first, unzipped, and then your work."
        )
    data = read_bytes(file, SIZE_LIMIT)
    try:
        document = json.loads(data)
        if (version := document["format"]) == FORMAT:
            return Handout(document["title"], _scheme(document["practice"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{file} is damaged, or was made by another version of octave-compat. Download the handout again, "
            "and install the version that its README.md names."
        ) from None
    raise InputError(
        f"{file} has format {version!r:.20}, and this version reads {FORMAT}. Upgrade octave-compat to read it."
    )


def _scheme(practice: object) -> Scheme:
    scheme = Scheme.from_bytes(json.dumps(practice).encode())
    if min(number for each in scheme.rubrics for number in (each.points, each.edge_share, each.timeout)) < 0:
        raise ValueError  # as `min` does when there are no rubrics
    return scheme
