"""A wheel of the running octave-compat, made with no network and no build backend."""

import tomllib
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from wheel.wheelfile import WheelFile

import octave_compat
from octave_compat.bundled import bundled

PACKAGE = Path(octave_compat.__file__).parent


def write_wheel(folder: Path) -> Path:
    stem = f"octave_compat-{octave_compat.__version__}"
    path = folder / f"{stem}-py3-none-any.whl"
    with WheelFile(path, "w") as wheel:
        for name, file in sorted(dict(_files()).items()):
            wheel.writestr(name, file.read_bytes())
        for name, lines in _description().items():
            wheel.writestr(f"{stem}.dist-info/{name}", "\n".join([*lines, ""]))
    return path


def _files() -> Iterator[tuple[str, Path]]:
    folders = {"": PACKAGE, "reference_m": bundled("reference_m"), "data": bundled("data")}
    for place, folder in folders.items():
        for file in folder.rglob("*"):
            inner = file.relative_to(folder)
            if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in inner.parts):
                yield Path(PACKAGE.name, place, inner).as_posix(), file


def _description() -> dict[str, list[str]]:
    python, needs = _requirements()
    return {
        "METADATA": [
            "Metadata-Version: 2.1",
            "Name: octave-compat",
            f"Version: {octave_compat.__version__}",
            f"Requires-Python: {python}",
            *(f"Requires-Dist: {need}" for need in needs),
        ],
        "WHEEL": [
            "Wheel-Version: 1.0",
            "Generator: octave-compat",
            "Root-Is-Purelib: true",
            "Tag: py3-none-any",
        ],
        "entry_points.txt": ["[console_scripts]", "octave-compat = octave_compat.cli:main"],
    }


def _requirements() -> tuple[str, list[str]]:
    if bundled("data").parent != PACKAGE:  # a checkout, whose installed metadata goes stale with each pull
        project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text("utf-8"))["project"]
        return project["requires-python"], project["dependencies"]
    installed = metadata.distribution("octave-compat")
    needs = [need for need in installed.requires or () if "extra ==" not in need]
    return installed.metadata["Requires-Python"], needs
