"""The assignment file: what is graded, for how many points, and under which rules."""

import difflib
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from octave_compat.errors import InputError
from octave_compat.text import read_text

FORMAT = 1
MOST_FUNCTIONS = 200


@dataclass(frozen=True)
class Task:
    """One graded function. A tolerance of `None` is `verify`'s default."""

    name: str
    points: float
    inputs: str | None = None
    own_cases: tuple[str, ...] = ()
    cases: int = 100
    timeout: float = 5
    edge_share: float = 0.5
    forbid: tuple[str, ...] = ()
    rtol: float | None = None
    atol: float | None = None
    up_to_sign: bool | tuple[str, ...] = False


@dataclass(frozen=True)
class Assignment:
    path: Path
    title: str
    reference: Path
    tasks: tuple[Task, ...]
    seed: str = ""
    provided: tuple[Path, ...] = ()  # files that students were given, and need not hand in

    def source(self, task: Task) -> Path:
        return self.reference / f"{task.name}.m"


class _Kind(NamedTuple):
    wanted: str
    accepts: Callable[[Any], bool]


def _number(low: float, high: float) -> _Kind:
    return _Kind(f"a number from {low:g} to {high:g}", lambda v: type(v) in (int, float) and low <= v <= high)


def _texts(example: str) -> _Kind:
    return _Kind(
        f"a list of texts, such as {example}",
        lambda v: isinstance(v, list) and all(isinstance(item, str) and item.strip() for item in v),
    )


_TEXT = _Kind("text in quotes", lambda v: isinstance(v, str) and bool(v.strip()))

# These stand at the top of the file for all functions, or in one function's table.
_SHARED_KEYS = {
    "cases": _Kind("a whole number from 10 to 2000", lambda v: type(v) is int and 10 <= v <= 2000),
    "timeout": _number(0.1, 600),
    "edge_share": _number(0, 1),
    "forbid": _texts('["std", "var"]'),
    "rtol": _number(0, 1),
    "atol": _number(0, 1e6),
    "up_to_sign": _Kind(
        "true, false or a list of outputs", lambda v: isinstance(v, bool) or _texts("").accepts(v)
    ),
}
_FUNCTION_KEYS = {
    "points": _number(0, 100_000),
    "inputs": _TEXT,
    "own_cases": _texts('["[1 2; 3 4], 0.5"]'),
    **_SHARED_KEYS,
}
_TOP_KEYS = {
    "format": _Kind(f"{FORMAT}; a later format needs a later octave-compat", lambda v: v == FORMAT),
    "title": _TEXT,
    "reference": _TEXT,
    "seed": _Kind("text in quotes, or a whole number", lambda v: type(v) in (str, int)),
    "provided": _texts('["reference/helper.m"]'),
    "functions": _Kind("one table for each function, such as [functions.sigmoid]", lambda v: type(v) is dict),
    **_SHARED_KEYS,
}


def read_assignment(path: str | Path) -> Assignment:
    """Read an assignment file, and check all that can be checked without Octave."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the assignment file; `octave-compat init` writes one.")
    try:
        document = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path} is not valid TOML: {error}. Text goes in straight quotes, "like this", '
            "a path takes / and not \\, and a number takes a decimal point."
        ) from None
    except RecursionError:
        raise InputError(f"{path} nests its brackets too deeply. Check that it is the right file.") from None

    _check_keys(document, _TOP_KEYS, str(path))
    functions = document.get("functions", {})
    if not 1 <= len(functions) <= MOST_FUNCTIONS:
        raise InputError(
            f"{path} lists {len(functions)} functions. It needs from 1 to {MOST_FUNCTIONS} tables "
            "such as [functions.sigmoid], each with its `points`."
        )
    assignment = Assignment(
        path=path,
        title=document.get("title", path.resolve().parent.name),
        reference=path.parent / document.get("reference", "reference"),
        tasks=tuple(_task(name, table, document, path) for name, table in functions.items()),
        seed=str(document.get("seed", "")),
        provided=tuple(path.parent / name for name in document.get("provided", ())),
    )
    _check_files(assignment)
    return assignment


def _task(name: str, table: Any, document: dict[str, Any], path: Path) -> Task:
    where = f"{path}, [functions.{name}]"
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table. Write that heading, and `points = 10` under it.")
    _check_keys(table, _FUNCTION_KEYS, where)
    if isinstance(points := table.get("points"), float) and round(points, 2) != points:
        raise InputError(f"{where} has points = {points}. Gradebooks keep two decimals, so give at most two.")
    if "points" not in table:
        raise InputError(f"{where} has no points. Add a line such as `points = 10`.")
    settings = {key: document[key] for key in _SHARED_KEYS if key in document} | table
    settings["forbid"] = [*document.get("forbid", ()), *table.get("forbid", ())]
    frozen: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in settings.items()}
    return Task(name, **frozen)


def _check_keys(table: dict[str, Any], kinds: dict[str, _Kind], where: str) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise InputError(f"{where}: unknown key `{key}`. {_advice_on_key(key, kinds)}")
        if not kinds[key].accepts(value):
            raise InputError(f"{where}: `{key}` is {value!r:.60}, but must be {kinds[key].wanted}.")


def _advice_on_key(key: str, kinds: dict[str, _Kind]) -> str:
    if key in _TOP_KEYS:
        return "Move it to the top of the file, above the first [functions...] heading."
    if key in _FUNCTION_KEYS:
        return "Move it under a function's heading, such as [functions.sigmoid]."
    return _suggestion(key, kinds) or f"The keys here are {', '.join(kinds)}."


def _suggestion(word: str, choices: Iterable[str]) -> str:
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower, n=1)
    return f"Did you mean `{by_lower[close[0]]}`?" if close else ""


def _check_files(assignment: Assignment) -> None:
    path, folder = assignment.path, assignment.reference
    if not folder.is_dir():
        raise InputError(
            f"{path}: the reference folder {folder} does not exist. "
            "Set `reference` to the folder of .m files, relative to the assignment file."
        )
    present = [file.stem for file in folder.glob("*.m")]
    for task in assignment.tasks:
        if task.name not in present:
            advice = _suggestion(task.name, present) or "Add the file, or remove the function's table."
            raise InputError(f"{path}: there is no {task.name}.m in {folder}. {advice}")
    graded = {task.name for task in assignment.tasks}
    for file in assignment.provided:
        if not file.is_file():
            raise InputError(f"{path}: the provided file {file} does not exist. Check `provided`.")
        if file.stem in graded:
            raise InputError(
                f"{path}: {file.name} is both graded and provided, which gives its answer away. "
                "Remove it from one of the two."
            )
