"""The zip that an instructor uploads. It holds the graded cases and their answers, but not the reference."""

import io
import json
import stat
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from octave_compat.errors import InputError
from octave_compat.grading.assignment import Assignment
from octave_compat.grading.gradebook import Progress
from octave_compat.grading.gradescope import results
from octave_compat.grading.gradescope.packing import write_wheel
from octave_compat.grading.preparing import check_reference, prepare
from octave_compat.grading.records import Files

FORMAT = 1

# Where `grade` would let students import one of these, so does the autograder.
_COMMON = {"pandas": "pandas", "seaborn": "seaborn", "sklearn": "scikit-learn", "sympy": "sympy"}
_SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(
    assignment: Assignment, out: Path, packages: Sequence[str], visibility: str, progress: Progress
) -> list[str]:
    """Returns the packages that the image will have beyond our own."""
    if out.exists():
        raise InputError(f"{out} already exists. Delete it, or give another name with --out.")
    common = [package for module, package in _COMMON.items() if find_spec(module)]
    requirements = list(dict.fromkeys([*common, *map(_requirement, packages)]))
    scheme = prepare(assignment, progress=progress)
    check_reference(assignment, scheme)

    python = "{}.{}".format(*sys.version_info).encode()
    files = {
        name: Path(__file__).with_name(name).read_bytes().replace(b"@PYTHON@", python) for name in _SCRIPTS
    }
    files |= {
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
        "settings.json": json.dumps({"format": FORMAT, "visibility": visibility}).encode(),
        "scheme.json": scheme.to_bytes(),
        "unmarked.json": results.unmarked(scheme.functions),
    }
    with tempfile.TemporaryDirectory() as folder:
        wheel = write_wheel(Path(folder))
        files[wheel.name] = wheel.read_bytes()
    packed = _zipped(files)
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("xb") as file:
        file.write(packed)
    return requirements


def _requirement(text: str) -> str:
    try:
        return str(Requirement(text))
    except InvalidRequirement:
        raise InputError(
            f"{text!r} is not a package. Give each its own --package, such as pandas or 'pandas>=2'."
        ) from None


def _zipped(files: Files) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o600)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
