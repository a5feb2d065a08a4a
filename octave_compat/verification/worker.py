"""The child process that calls a Python port. It is given code and inputs, and never an expected output."""

import builtins
import json
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from octave_compat import wire
from octave_compat.exchange import READY
from octave_compat.process import Room
from octave_compat.values import Arguments, Handle, Value
from octave_compat.verification.python.layout import Layout, prepare
from octave_compat.verification.python.loader import Loader
from octave_compat.verification.python.repairs import HELPERS
from octave_compat.verification.python.results import outputs_of, plain
from octave_compat.verification.shake import shaken
from octave_compat.verification.signature import Signature

_NONE = np.zeros((0, 0))


class _Problem(BaseException):
    """Something to report in our own words: its identifier, and a message."""


def serve(
    room: Room, live: Callable[..., Any] | None = None, preset: Mapping[str, Any] | None = None
) -> None:
    """Answer requests until standard input closes. `live` is a port that was never a file of ours."""
    requests, signals = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr = open(1, "w", errors="replace", closefd=False)  # noqa: SIM115
    builtins.input = _refuse_prompt
    os.environ["MPLBACKEND"] = "Agg"
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    progress = os.open(room.work / "progress", os.O_WRONLY | os.O_APPEND)
    reply = os.open(room.work / "reply", os.O_WRONLY)
    loaders: dict[tuple[str, int], Loader] = {}
    while os.write(signals, READY) and os.read(requests, 1):
        request_id, job, *values = wire.decode((room.inbox / "request").read_bytes())
        plan = json.loads(job["plan"])
        if (version := (job["folder"], plan["shake"])) not in loaders:
            files = json.loads((room.inbox / job["folder"] / "program.json").read_bytes())
            helpers = {**HELPERS, "__shake__": partial(shaken, shake=plan["shake"])}
            loaders[version] = Loader(files, {**(preset or {}), **helpers})
        count, width = int(job["count"].item()), int(job["width"].item())
        cases = [tuple(values[k * width : (k + 1) * width]) for k in range(count)]
        answers = _answer(plan, cases, loaders[version], live, progress)
        with open(os.dup(reply), "wb") as file:
            file.seek(0)
            file.write(wire.encode([request_id, np.zeros(count), *answers]))


def _refuse_prompt(*_: object) -> str:
    raise _Problem("prompt", "calls input, which waits for a person to type")


def _answer(
    plan: dict[str, Any], cases: list[Arguments], loader: Loader, live: Any, progress: int
) -> list[Value]:
    """The cases are shared out evenly between the plan's layouts."""
    signature = Signature.from_json(plan["signature"])
    layouts = [Layout(*layout) for layout in plan["layouts"]]
    errors, changes, results = [], [], []
    for number, case in enumerate(cases):
        os.write(progress, b".")
        layout = layouts[number * len(layouts) // len(cases)]
        error: Value = _NONE
        try:
            outputs, changed = _call(plan["targets"], case, signature, layout, loader, live)
        except BaseException as raised:
            error, changed = _describe(raised, loader), _NONE
            outputs = [_NONE] * len(signature.outputs)
        errors.append(error)
        changes.append(changed)
        results += outputs
    return errors + changes + results


def _call(
    targets: list[dict[str, Any]],
    case: Arguments,
    signature: Signature,
    layout: Layout,
    loader: Loader,
    live: Any,
) -> tuple[list[Value], Value]:
    outputs: list[Any] = []
    changed: Value = _NONE
    for target in targets:
        function = live if target["live"] else loader.load(target["file"], target["name"], target["line"])
        given = [
            prepare(*parts, layout, partial(_function_of, signature))
            for parts in zip(case, signature.forms, layout.vectors, strict=True)
        ]
        before = list(map(_snapshot, given))
        result = function(
            *[given[at] for at in target["positions"]],
            **{name: given[at] for name, at in target["keywords"].items()},
        )
        outputs += outputs_of(result, signature.outputs, len(targets) == 1)
        for position, argument in enumerate(given):
            if _snapshot(argument) != before[position]:
                changed = {"position": position, "value": plain(argument)}
    if len(outputs) < len(signature.outputs):
        if outputs[0] is None:
            raise _Problem("nothing", "returns None")
        absent = ", ".join(signature.outputs[len(outputs) :])
        raise _Problem(
            f"outputs:{len(outputs)}",
            f"returns {', '.join(signature.outputs[: len(outputs)])} but no {absent}",
        )
    return [plain(output) for output in outputs[: len(signature.outputs)]], changed


def _function_of(signature: Signature, handle: Handle) -> Any:
    from octave_compat.verification.handles import python_function

    return python_function(handle, signature)


def _snapshot(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.shape, _snapshot(
            argument.tolist()
        ) if argument.dtype == object else argument.tobytes()
    if isinstance(argument, list):
        return list(map(_snapshot, argument))
    if isinstance(argument, dict):
        return {name: _snapshot(item) for name, item in argument.items()}
    return argument


def _describe(error: BaseException, loader: Loader) -> str:
    """The message, identifier, file and line, as the Octave driver gives them."""
    identifier, message = type(error).__name__, f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, _Problem):
        identifier, message = error.args
    elif "only 0-dimensional arrays" in f"{error}{error.__cause__}":
        message += " (NumPy no longer takes an array of one element as a number: add .item())"
    elif isinstance(error, SystemExit):
        identifier, message = "exit", "calls exit, which ends Python"
    elif isinstance(error, ModuleNotFoundError):
        identifier, message = (
            "import",
            f"needs the module {error.name}, which is not installed or not among the files",
        )
    elif isinstance(error, NameError) and (
        reason := loader.absent.get(error.name or "") or loader.absent.get("*")
    ):
        identifier, message = reason[0], f"uses {error.name}, which {reason[1]}"
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    file, line = next((place for place in reversed(places) if place[0] in loader.files), ("", 0))
    return "\0".join([message[:1000], identifier, file, str(line or 0)])


if __name__ == "__main__":
    from octave_compat.launcher import end_with_parent

    end_with_parent(int(sys.argv[3]))
    serve(Room(Path(sys.argv[1]), Path(sys.argv[2])))
