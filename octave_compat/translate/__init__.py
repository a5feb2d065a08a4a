"""Translate MATLAB and Octave source into NumPy. Nothing here runs Octave or checks the result.

    results = translate(
        {"costFunction.m": text, "sigmoid.m": text, "ex2.m": text},
        samples={"costFunction": [(theta, X, y), ...], "sigmoid": [(z,), ...]},
        data={"ex2data1.txt": array, "weights.mat": {"Theta1": array}},
    )
    results["costFunction.m"]  # a Module, or a Refusal

**samples** say what a function's parameters are: argument tuples of `octave_compat.values`, drawn from its
declaration or recorded from real calls. Only their kinds and shapes matter. Give a few dozen, the smallest
sizes among them: a size that is 1 in every sample is taken to be 1, sizes that always agree are taken to
agree, and a number that is always whole and serves as a size or index is taken to be whole. A function
without samples is still right for any arguments, but is written with helpers throughout.

**data** is what `octave_compat.load` gives for each file that the code loads, by the name that the code uses.

**cautious** names files to write with helpers throughout, whatever their samples. That is less readable, but
keeps even the shapes of empty arrays, so it is worth a second try where a port differs.

Write each `Module.text` to `module_name(stem) + ".py"`, in one folder on `sys.path`: they import each other.
A function has its file's name, takes arrays in their sampled shapes or vectors as 1-D, and returns a tuple
for several outputs. A script is top-level code: run it with `runpy.run_path`, in the folder of its data,
and find its variables among the globals through `Module.variables`. Vectors may be 1-D there too.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from octave_compat.translate._callables import callable_for
from octave_compat.translate._code import Refused
from octave_compat.translate._modules import formatted, module_name, module_text
from octave_compat.translate._program import Program
from octave_compat.values import Arguments, Handle, Value

__all__ = ["Module", "Refusal", "formatted", "module_name", "translate", "translate_handle"]


@dataclass(frozen=True)
class Module:
    """The Python for one file. `function` is the name of its function, or None for a script."""

    text: str
    function: str | None
    variables: dict[str, str] = field(default_factory=dict)  # a script's, from MATLAB's name to Python's


@dataclass(frozen=True)
class Refusal:
    """Why a file was not translated. `reason` names what is on that line."""

    file: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.reason}."


def translate(
    files: Mapping[str, str],
    samples: Mapping[str, Sequence[Arguments]] | None = None,
    data: Mapping[str, Value] | None = None,
    *,
    cautious: Collection[str] = (),
) -> dict[str, Module | Refusal]:
    """Translate the `.m` files of one folder, given as text by file name. No text makes this raise."""
    program = Program(files, samples or {}, data or {}, cautious)
    program.settle()
    texts: dict[str, str] = {}
    results: dict[str, Module | Refusal] = {}
    for source in program.sources:
        try:
            if source.refusal:
                raise source.refusal
            texts[source.name] = module_text(program, source)
        except Refused as refusal:
            results[source.name] = Refusal(source.name, refusal.line, refusal.reason)
    texts = formatted(texts)
    for source in program.sources:
        if source.name in texts:
            main = source.routines[0]
            function = None if main.is_script else main.python_name
            results[source.name] = Module(texts[source.name], function, main.translation().variables)
    return {name: results[name] for name in files}


def translate_handle(handle: Handle) -> Callable[..., Value]:
    """A Python function that does what an Octave handle does. Raises `InputError` if it cannot be translated.

    It takes scalars and arrays. Given 1-D arrays, it takes them for columns (for rows, if that fails), and
    returns a vector as 1-D. Each distinct source is translated once.
    """
    return callable_for(handle)
