"""Run a script or function in either language, and keep its variables, what it prints and what it draws."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from octave_compat import wire
from octave_compat.folder import write_files
from octave_compat.octave import MFunction
from octave_compat.octave.driver import literal
from octave_compat.octave.outline import outline
from octave_compat.porting.project import Project
from octave_compat.porting.stand_ins import own_files
from octave_compat.syntax import ParseError, nodes, parse
from octave_compat.values import Arguments, Outcome, Raised, Value
from octave_compat.verification.python.layout import Layout
from octave_compat.verification.signature import Signature

OUTPUTS = 4  # of `octave_compat_run`, less the recorded calls
_RUN = "octave_compat_run.m"

_SCRIPT = """function octave_compat_found = octave_compat_body()
  source({file});
  octave_compat_names = who();
  octave_compat_found = struct();
  for octave_compat_name = octave_compat_names(:)'
    octave_compat_found.(octave_compat_name{{1}}) = eval(octave_compat_name{{1}});
  end
end
"""
_FUNCTION = """function octave_compat_found = octave_compat_body(varargin)
  octave_compat_found = struct();
  {outputs}{name}(varargin{{:}});
end
"""


class Run(NamedTuple):
    """`variables` are a script's, or a function's outputs. Each of `drawn` is a name and its arguments."""

    variables: dict[str, Value] = {}  # noqa: RUF012
    printed: str = ""
    drawn: Sequence[Arguments] = ()
    error: Raised | None = None


def runnable(project: Project, file: str, inputs: str = "") -> MFunction:
    """`octave_compat_run` around `file`. Its first argument is the seconds allowed."""
    program = project.program(file, inputs, watched=True)
    files = {name: _recording(name, text) for name, text in program.files.items()}
    if project.is_script(file):
        body = _SCRIPT.format(file=literal(file))
        # MATLAB lets a script call the functions at its end. Octave finds them if they are files.
        files |= {
            f"{each.name}.m": files[file][each.start : each.end] for each in outline(files[file]).functions
        }
    else:
        function = project.function(file)
        files = dict(function.edited(files).beside(own_files()[_RUN]).program.files)
        outputs = ", ".join(f"octave_compat_found.{name}" for name in function.outputs)
        body = _FUNCTION.format(outputs=outputs and f"[{outputs}] = ", name=function.target)
    data = {**program.data, "octave_compat_body.m": body.encode()}
    text = own_files()[_RUN]
    return MFunction(
        replace(program, files={**files, _RUN: text}, data=data), _RUN, outline(text).functions[0]
    )


def _recording(file: str, text: str) -> str:
    """A function file that reports each call of its main function. No line moves."""
    try:
        first = next(iter(parse(text).body), None)
    except ParseError:
        return text
    if not (isinstance(first, nodes.Function) and first.parameters and file[:-2].isidentifier()):
        return text
    names = ", ".join(
        f"'{item.name}'" if isinstance(item, nodes.Name) else "'0'" for item in first.parameters
    )
    call = f"; octave_compat_log('call', '{file[:-2]}', nargin, {{{names}}});"
    return text[: first.header_end] + call + text[first.header_end :]


def from_octave(outcome: Outcome, project: Project) -> Run:
    if outcome.error:
        return Run(error=outcome.error)
    variables, printed, drawn, failure = outcome.values[:OUTPUTS]
    if not isinstance(failure, dict):
        return Run(variables, printed, [tuple(call.flat) for call in drawn.flat])
    places = zip((Path(path).name for path in failure["files"].flat), failure["lines"].flat, strict=True)
    file, line = next((place for place in places if place[0] in project.texts), ("", 0))
    message = re.sub(r"\S*/inbox/\w+/", "", failure["message"]).strip()
    return Run(error=Raised(message, failure["identifier"], file, max(int(line), 0)))


def in_python(
    files: Mapping[str, bytes],
    file: str,
    signature: Signature | None,
    calls: Sequence[tuple[Layout, Arguments]],
    seconds: float,
) -> list[Run]:
    """Make the `calls` of the function in `file`, in a scratch copy of `files`. A script has no `signature`."""
    job = {"file": file, "signature": signature and asdict(signature), "layouts": [each for each, _ in calls]}
    with tempfile.TemporaryDirectory(prefix="octave-compat-") as scratch:
        folder, exchange = Path(scratch, "work"), Path(scratch, "exchange")
        write_files(folder, files)
        exchange.write_bytes(wire.encode([json.dumps(job), *(value for _, case in calls for value in case)]))
        try:
            done = subprocess.run(
                [sys.executable, "-B", "-P", "-m", "octave_compat.porting.child", str(exchange)],
                cwd=folder,
                env={
                    **os.environ,
                    "MPLBACKEND": "Agg",
                    "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path[1:])),
                },
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            return [Run(error=Raised(f"did not finish in {seconds:g} s", "timeout"))] * len(calls)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            return [Run(error=Raised(f"ended with exit status {done.returncode}. {said}"))] * len(calls)
        return list(map(_from_python, wire.decode(exchange.read_bytes())))


def _from_python(reply: dict[str, Value]) -> Run:
    if "error" in reply:
        return Run(error=Raised(reply["error"], "", reply["file"], int(np.asarray(reply["line"]).item())))
    return Run(reply["variables"], reply["printed"], [tuple(call.flat) for call in reply["drawn"].flat])
