"""All that marking needs, as plain data. It holds the expected outputs, so students must never see it."""

import base64
import hashlib
import json
from dataclasses import dataclass, field, fields

from octave_compat import __version__
from octave_compat.errors import InputError
from octave_compat.grading.records import Files
from octave_compat.verification import Key

FORMAT = 1


@dataclass(frozen=True)
class Rubric:
    """How one function is marked."""

    name: str
    points: float
    edge_share: float
    timeout: float
    forbid: list[str]
    key: Key
    means_nan: bool = False  # NaN or Inf is written in the reference or its cases, so is no accident


@dataclass(frozen=True)
class Scheme:
    rubrics: list[Rubric]
    provided: Files = field(default_factory=dict)  # added to each submission that lacks them

    @property
    def functions(self) -> list[str]:
        return [rubric.name for rubric in self.rubrics]

    @property
    def out_of(self) -> float:
        return round(sum(rubric.points for rubric in self.rubrics), 2)

    def to_bytes(self) -> bytes:
        rubrics = [
            {item.name: getattr(rubric, item.name) for item in fields(rubric)}
            | {"key": _encode(rubric.key.to_bytes())}
            for rubric in self.rubrics
        ]
        provided = {name: _encode(data) for name, data in self.provided.items()}
        return json.dumps({"format": FORMAT, "rubrics": rubrics, "provided": provided}).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Scheme":
        try:
            document = json.loads(data)
            if document["format"] != FORMAT:
                raise ValueError(f"its format is {document['format']}, and this version reads {FORMAT}")
            rubrics = [
                Rubric(**rubric | {"key": Key.from_bytes(base64.b64decode(rubric["key"]))})
                for rubric in document["rubrics"]
            ]
            return cls(rubrics, {name: base64.b64decode(text) for name, text in document["provided"].items()})
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"The stored cases cannot be read ({error}). Have them made again.") from None


def digest(context: bytes, files: Files) -> str:
    """Changes with `context`, with any file, and with our version."""
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    return hashlib.sha256(
        json.dumps([__version__, context.hex(), hashes], sort_keys=True).encode()
    ).hexdigest()


def _encode(data: bytes) -> str:
    return base64.b64encode(data).decode()
