"""The process that runs a ported script or function, off-screen, in a scratch copy of its folder."""

import contextlib
import io
import json
import runpy
import sys
import traceback
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from octave_compat import matlab, wire
from octave_compat.porting.stand_ins import CLOCKS, DRAWING
from octave_compat.values import Arguments, Opaque, Value, cell
from octave_compat.verification.handles import python_function
from octave_compat.verification.python.layout import Layout, prepare
from octave_compat.verification.python.results import outputs_of, plain
from octave_compat.verification.signature import Signature

_drawn: list[Value] = []


def _plain(value: Any) -> Value:
    try:
        return plain(value)
    except (TypeError, ValueError):  # a module or a class, among a script's globals
        return Opaque(type(value).__name__)


def _draw(name: str, load: Callable[[str], Any], *arguments: Any, **options: Any) -> Any:
    if name != "hist" or not options.get("nargout"):
        _drawn.append(cell([name, *map(_plain, arguments)]))
    real = load(name)
    setattr(matlab, name, partial(_draw, name, lambda _: real))
    return real(*arguments, **options)


def _watch() -> None:
    """Matplotlib is imported only if something is drawn."""
    for name in set(DRAWING) & set(dir(matlab)):
        setattr(matlab, name, partial(_draw, name, matlab.__getattr__))  # type: ignore[attr-defined]
    for name in CLOCKS:
        setattr(matlab, name, lambda *_, **__: np.float64(1))


def _variables(file: str, signature: Signature | None, layout: Layout, case: Arguments) -> dict[str, Any]:
    if signature is None:
        return runpy.run_path(file, run_name="__main__")
    parts = zip(case, signature.forms, layout.vectors, strict=True)
    given = [prepare(*part, layout, lambda handle: python_function(handle, signature)) for part in parts]
    result = runpy.run_path(file)[signature.name](*given)
    return dict(zip(signature.outputs, outputs_of(result, signature.outputs, True), strict=False))


def _run(file: str, signature: Signature | None, layout: Layout, case: Arguments) -> dict[str, Value]:
    _drawn.clear()
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            found = _variables(file, signature, layout, case)
    except Exception as error:
        frames = [(Path(f.filename).resolve(), f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        path, line = next((frame for frame in reversed(frames) if frame[0].parent == Path.cwd()), (Path(), 0))
        return {"error": f"{type(error).__name__}: {error}", "file": path.name, "line": line or 0}
    finally:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
    variables = {name: _plain(value) for name, value in found.items() if not name.startswith("__")}
    return {"variables": variables, "printed": printed.getvalue(), "drawn": cell(_drawn)}


def main(exchange: Path) -> None:
    text, *values = wire.decode(exchange.read_bytes())
    job = json.loads(text)
    signature = job["signature"] and Signature.from_json(job["signature"])
    width = len(values) // len(job["layouts"])
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    _watch()
    sys.path.insert(0, str(Path.cwd()))
    replies = [
        _run(job["file"], signature, Layout(*layout), tuple(values[at * width : (at + 1) * width]))
        for at, layout in enumerate(job["layouts"])
    ]
    exchange.write_bytes(wire.encode(replies))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
