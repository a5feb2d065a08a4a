"""Put a file's translated functions together as a Python module, and have ruff lay it out."""

import ast
import keyword
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

from octave_compat.errors import OctaveCompatError
from octave_compat.translate._calls import FROM_PACKAGE
from octave_compat.translate._code import Refused
from octave_compat.translate._comments import docstring
from octave_compat.translate._program import Program, Source

_LIBRARIES = {"matplotlib", "numpy", "octave_compat", "pytest", "scipy"}


def module_name(stem: str) -> str:
    """The module for `stem`.m. As `random.py`, it would be imported by NumPy in place of Python's own."""
    plain = stem.rstrip("_")
    is_taken = plain in sys.stdlib_module_names or plain in _LIBRARIES or keyword.iskeyword(plain)
    return f"{stem}_" if is_taken else stem


def module_text(program: Program, source: Source) -> str:
    main, *others = source.routines
    pieces, previous = [], 0
    for routine in [*others, main] if main.is_script else source.routines:
        if not main.is_script:
            pieces += source.comments.between(previous, routine.node.start)
            previous = routine.node.end
        pieces += [*routine.translation().lines, ""]
    pieces += [] if main.is_script else source.comments.between(previous, len(source.text))
    body = "\n".join(pieces)
    try:
        tree = ast.parse(body)
        compile(tree, source.name, "exec")
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise Refused(
            f"Python cannot hold this code: {getattr(error, 'msg', 'it is nested too deeply')}", 1
        ) from None
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    top, late = _imports(program, source, used)
    title = (
        main.help
        if main.is_script and main.help
        else f"Ported from {Path(source.name).name!a}.".replace("'", "")
    )
    return "\n".join([*docstring(title), "", *top, "", body, *late, ""])


def _imports(program: Program, source: Source, used: set[str]) -> tuple[list[str], list[str]]:
    """The imports at the top, and those that must wait for the end because the files call each other."""
    own = {routine.python_name for routine in source.routines}
    neighbours = {
        routine.python_name: routine
        for routine in program.public.values()
        if routine.python_name in used - own
    }
    package = sorted(used.intersection(FROM_PACKAGE))
    libraries = ["import numpy as np"] * ("np" in used)
    libraries += [f"from octave_compat import {', '.join(package)}"] * bool(package)
    libraries += ["from octave_compat import matlab as ml"] * ("ml" in used)

    is_circular = any(source.name in pair and pair[0] != pair[1] for pair in program.circular)
    imports = [
        f"from {module_name(neighbours[name].name)} import {name}"
        for name in sorted(neighbours, key=str.lower)
    ]
    top, late = ([], imports) if is_circular else (imports, [])
    # Whether a neighbour counts as first-party depends on where the linter is run.
    split = ["", "# isort: split"] * bool(libraries and top)
    return [*["from copy import copy", ""] * ("copy" in used), *libraries, *split, *top], late


def formatted(modules: Mapping[str, str]) -> dict[str, str]:
    """Ruff's layout. Where the author's own way of writing breaks one of its style rules, the line says so."""
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{number}.py") for number, name in enumerate(modules)}
        for name, path in paths.items():
            path.write_text(modules[name], encoding="utf-8")
        for task in (
            (
                ["check", "--select", "I", "--fix"],
                ["format"],
                ["check", "--add-noqa", "--ignore", "F821"],
                ["format"],
            )
            if modules
            else ()
        ):
            done = subprocess.run(
                [find_ruff_bin(), *task, "--isolated", "--no-cache", "."],
                cwd=folder,
                capture_output=True,
                text=True,
            )
            if done.returncode > 1:
                raise OctaveCompatError(f"ruff could not format the translation: {done.stderr.strip()}")
        return {name: path.read_text(encoding="utf-8") for name, path in paths.items()}
