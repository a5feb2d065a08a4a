"""`verify` and `assert_equivalent`: from what the user names to a report."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from octave_compat.errors import InputError, OctaveCompatError, OctaveError
from octave_compat.folder import Folder
from octave_compat.launcher import PlainLauncher
from octave_compat.octave import MFunction, shared_session
from octave_compat.octave.program import NotAFunction
from octave_compat.verification.engine import DEFAULT_CASES, Progress, verify_function
from octave_compat.verification.live import LivePort
from octave_compat.verification.port import Port
from octave_compat.verification.reference import Reference
from octave_compat.verification.report import Report
from octave_compat.verification.signature import Rules
from octave_compat.verification.sources import OCTAVE, PYTHON
from octave_compat.verification.verdict import Cause, Verdict

Location = str | os.PathLike[str]


def verify(
    reference: Location,
    port: Location | Callable[..., Any],
    inputs: Any = None,
    *,
    cases: int = DEFAULT_CASES,
    seed: int = 0,
    rtol: float | None = None,
    atol: float | None = None,
    up_to_sign: bool | Sequence[str] = False,
    own_cases: Sequence[Sequence[Any] | Location] = (),
    timeout: float = 10,
    progress: Progress | None = None,
) -> Report:
    """Check whether `port` is the same function as `reference` is in Octave.

    reference:  a `.m` file, a local function as `file.m::name`, or a folder of `.m` files.
    port:       a callable, a `.py`, `.ipynb` or `.m` file, or a folder. `port.py::cost` names the function,
                and `port.py::cost,gradient` one for each output.
    inputs:     a declaration such as `"X(m,n); y(m,1) in {0,1}"`, or a Hypothesis strategy of argument tuples.
                By default, the reference's `% inputs:` line; without one, a declaration is worked out.
    cases:      how many to generate. With 0, only `own_cases` are run.
    rtol, atol: a stated tolerance, for iterative methods.
    up_to_sign: compare each column up to its sign, for `svd` and `eig`: `True`, or the names of outputs.
    own_cases:  your own, such as real data: argument tuples, or `.mat` files with a variable for each parameter.
    timeout:    seconds for one call, on either side.

    The report is true only if everything is the same. Raises `OctaveCompatError` where a single function
    cannot be checked at all.
    """
    _check_numbers(cases, seed, timeout, own_cases)
    rules, session = Rules(rtol, atol, up_to_sign), shared_session()

    def check(function: MFunction, opened: Port) -> Verdict:
        original = Reference(session, function, inputs, rules, own_cases, timeout, generate=cases > 0)
        return verify_function(original, opened, cases, seed, progress)

    with session.lock:
        is_folder = Path(reference).is_dir()
        if is_folder and (inputs is not None or own_cases or callable(port)):
            raise InputError(
                f"{reference} is a folder, and each of its functions has its own inputs and port. Name one .m file, "
                "or put a `% inputs:` line in each, and give a file or folder as the port."
            )
        declared = inputs if isinstance(inputs, str) else ""
        functions, skipped = (
            read_folder(Path(reference)) if is_folder else ([MFunction.read(reference, declared)], {})
        )
        wanted = [function.name for function in functions] if is_folder else []
        launcher = PlainLauncher(
            {name: data for each in functions for name, data in each.program.data.items()}
        )
        with _open_port(port, Path(str(reference).partition("::")[0]), wanted, launcher) as opened:
            opened.start()
            if is_folder:
                verdicts = [_check_in_folder(function, opened, check) for function in functions]
            else:
                verdicts = [check(functions[0], opened)]
        return Report(verdicts, session.version, seed, skipped)


def assert_equivalent(
    reference: Location, port: Location | Callable[..., Any], inputs: Any = None, **options: Any
) -> Report:
    """`verify`, for a test: raises `AssertionError` with the report unless everything is the same."""
    __tracebackhide__ = True
    report = verify(reference, port, inputs, **options)
    if not report.same:
        raise AssertionError(f"\n{report}")
    return report


def _check_numbers(cases: int, seed: int, timeout: float, own_cases: Sequence[Any]) -> None:
    if not isinstance(cases, int) or cases < (0 if len(own_cases) else 1):
        raise InputError(
            f"cases is {cases!r}. Give a whole number of 1 or more, or 0 together with your own cases."
        )
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"seed is {seed!r}. Give a whole number, 0 or more.")
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise InputError(f"timeout is {timeout!r}. Give a number of seconds above 0.")


def read_folder(path: Path) -> tuple[list[MFunction], dict[str, str]]:
    """The functions of a folder that return something, and why each other `.m` file is left out."""
    folder = Folder(path, depth=1)
    functions, skipped = [], {}
    for file in [name for name in folder.with_suffix(".m") if "/" not in name]:
        try:
            function = MFunction.find(folder, file)
        except NotAFunction:
            skipped[file] = "it is a script"
            continue
        if function.outputs:
            functions.append(function)
        else:
            skipped[file] = "it returns nothing"
    if not functions:
        raise InputError(
            f"{path} has no .m function that returns a value. Give the folder that holds the originals."
        )
    return functions, skipped


def _check_in_folder(function: MFunction, port: Port, check: Callable[[MFunction, Port], Verdict]) -> Verdict:
    """A function that has no port is never run."""
    if not port.has(function.name):
        return Verdict(
            function.name, "missing", cause=Cause("missing", "The port has no function of this name.")
        )
    try:
        return check(function, port)
    except OctaveError:
        raise
    except OctaveCompatError as error:
        return Verdict(function.name, "error", cause=Cause("error", str(error)))


def _open_port(
    port: Location | Callable[..., Any], reference: Path, wanted: list[str], launcher: PlainLauncher
) -> Port:
    """`wanted` has the functions of a folder of references, and is empty for a single one."""
    if callable(port):
        return LivePort(port)
    if not isinstance(port, str | os.PathLike):
        raise InputError(f"The port is {port!r}. Give a function, or the path of a file or folder.")
    spec, _, chosen = os.fspath(port).partition("::")
    path, names = Path(spec).absolute(), [name.strip() for name in chosen.split(",") if name.strip()]
    if names and wanted:
        raise InputError(f"{port} names one function, but {reference} is a folder. Name one .m file too.")
    if path.is_dir():
        folder = Folder(path)
        # Beside Python ports, .m files are copies of the originals. An original is never its own port.
        places = {name: (path / name).resolve() for name in folder.with_suffix(*OCTAVE)}
        in_octave = [
            name for name, place in places.items() if reference.resolve() not in (place, place.parent)
        ]
        return Port(folder, launcher, folder.with_suffix(*PYTHON) or in_octave, names, wanted)
    if not path.is_file():
        raise InputError(f"There is no file or folder {spec}. Check the path.")
    if not path.name.lower().endswith(PYTHON + OCTAVE):
        raise InputError(f"{spec} is not a .py, .ipynb or .m file. Save the port as one of those.")
    folder = Folder(path.parent, depth=1)
    if wanted:
        return Port(folder, launcher, [path.name], wanted=wanted)
    return Port.of_file(folder, path.name, launcher, names)
