"""Write a first assignment file from a folder of `.m` files."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import octave_compat
from octave_compat.errors import InputError, OctaveCompatError, OctaveError
from octave_compat.grading.assignment import FORMAT, MOST_FUNCTIONS, Task
from octave_compat.grading.preparing import make_key
from octave_compat.octave import MFunction, Session
from octave_compat.octave.outline import outline
from octave_compat.text import read_text

POINTS = 10

_TOP = """\
# Mark a class with:  octave-compat grade {file} SUBMISSIONS --out results
# Keep this file from students: its seed fixes the graded cases.

format = {format}
title = {title}
reference = {reference}  # the folder of .m files, relative to this file
seed = "{seed}"

# provided = ["helper.m"]  # files that students were given, and need not hand in

# These hold for every function, and can be set again under any one.
# timeout = {task.timeout:<12}# seconds for all of a function's cases
# cases = {task.cases}
# edge_share = {task.edge_share:<9}# the share of the points for an answer that is wrong only at an edge
# forbid = ["std"]      # names that an answer may not use, in either language
# rtol = 1e-6           # rtol and atol replace the tolerance that is measured from the reference
# up_to_sign = true     # columns may be negated, as eigenvectors' may

# Under each function, `inputs` says what it takes:
#   x  a real number      X(m,n)  an array      y(m,1) in {{0,1}}      k in 1:n      a in [0,1]
#   m in 2:20  limits a size      X = [ones(m,1) A]  is computed by Octave
# and own_cases = ["[1 2; 3 4], 0.5"] adds calls of your own.
"""


class Draft(NamedTuple):
    name: str
    signature: str = ""
    inputs: str = ""
    worked_out: bool = False
    problem: str = ""  # why it cannot be graded as it stands


def write_assignment(folder: Path, out: Path, progress: Callable[[str, int, int], None]) -> list[Draft]:
    if os.path.lexists(out):
        raise InputError(f"{out} already exists, and was left as it is. Move it, or give another --out.")
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds the reference .m files.")
    sources = sorted(path for path in folder.glob("[!.]*.[mM]") if path.is_file())
    if not 1 <= len(sources) <= MOST_FUNCTIONS:
        raise InputError(
            f"{folder} holds {len(sources)} .m files. Give a folder with from 1 to {MOST_FUNCTIONS}, "
            "one for each function."
        )
    drafts = []
    with Session() as session:
        for done, source in enumerate(sources):
            progress(f"Trying {source.name}", done, len(sources))
            drafts.append(_draft(session, source))

    out.parent.mkdir(parents=True, exist_ok=True)
    top = _TOP.format(
        file=" ".join(out.name.split()),
        format=FORMAT,
        title=_quoted(folder.resolve().name),
        reference=_quoted(Path(os.path.relpath(folder.resolve(), out.parent.resolve())).as_posix()),
        seed=secrets.token_hex(16),
        task=Task("", 0),
    )
    with open(out, "x", encoding="utf-8") as file:
        file.write("\n".join([top, *map(_table, drafts)]))
    return drafts


def _draft(session: Session, source: Path) -> Draft:
    draft = Draft(source.stem)
    if source.suffix != ".m":
        return draft._replace(problem=f"Octave does not find {source.name}. Rename it {source.stem}.m.")
    try:
        if outline(read_text(source)).is_script:
            return draft._replace(problem="It is a script, not a function file.")
        function = MFunction.read(source)
        if function.name != source.stem:
            return draft._replace(problem=f"Octave cannot call it by this name. Rename it {function.name}.m.")
        draft = draft._replace(signature=f"{function.name}({', '.join(function.parameters)})")
        reference, _ = make_key(session, function, Task(function.name, POINTS), seed=0)
    except OctaveError:
        raise
    except OctaveCompatError as error:
        return draft._replace(problem=" ".join(str(error).split()))
    assert reference.declaration
    return draft._replace(inputs=reference.declaration.text, worked_out=reference.worked_out)


def _table(draft: Draft) -> str:
    table = [f"[functions.{draft.name}]", f"points = {POINTS}"]
    if draft.problem:
        lines = [f"{draft.name}.m is left out. {draft.problem}"]
        lines += [*table, f'inputs = ""  # for {draft.signature}'] if draft.signature else []
        return "".join(f"# {''.join(filter(str.isprintable, line))}\n" for line in lines)
    if draft.inputs and draft.worked_out:
        table += [f"# Worked out by running {draft.signature}. Narrow it to what students may assume."]
        table += [f"inputs = {_quoted(draft.inputs)}"]
    elif draft.inputs:
        table += [f"# The `% inputs:` line of {draft.name}.m applies, unless it is replaced here."]
        table += [f"# inputs = {_quoted(draft.inputs)}"]
    if draft.name in dir(octave_compat):
        table += [f'forbid = ["{draft.name}"]  # or importing it from octave_compat would earn the points']
    return "".join(f"{line}\n" for line in table)


def _quoted(text: str) -> str:
    escaped = (
        c if c.isprintable() else f"\\U{ord(c):08x}" for c in text.replace("\\", "\\\\").replace('"', '\\"')
    )
    return f'"{"".join(escaped)}"'
