"""Works out a declaration by trying arguments against the reference.

The source and the parameters' names put the guesses in order (`reading`, `priors`). The first that runs
(`kinds`) is generalised to all sizes (`relations`, `draft`), and then to the widest ranges (`domains`).
"""

from itertools import islice
from typing import TYPE_CHECKING

from octave_compat.errors import InputError
from octave_compat.inputs.declaration import Declaration
from octave_compat.inputs.parsing import parse_declaration
from octave_compat.values import Raised

if TYPE_CHECKING:
    from octave_compat.inputs.inference.probing import Probe
    from octave_compat.octave import MFunction, Session

PARAMETER_LIMIT = 16
_GUESSES = 4
_USABLE = 0.3  # the share of the ordinary cases on which the reference must run


def infer_declaration(session: "Session", function: "MFunction") -> Declaration:
    """A declaration on which `function` runs, as general as can be found. The same function gets the same."""
    from octave_compat.inputs.inference.probing import Probe
    from octave_compat.inputs.inference.structs import with_fields_as_parameters

    flattened, structs = with_fields_as_parameters(function)
    probe = Probe(session, flattened)
    reason = _beyond_guessing(probe)
    text = None if reason else _guess(probe)
    if text is None and (error := probe.fatal_error) and error.identifier == "parse":
        raise InputError(f"Octave cannot read {function.name}: {_failure(error)}. Correct the .m file.")
    if text is None:
        raise InputError(
            f"Cannot work out the inputs of {function.name}({', '.join(function.parameters)}): "
            f"{reason or _what_was_tried(probe)}.\n"
            "Declare them with --inputs, or on a comment line of the .m file, as in\n"
            "    % inputs: X(m,n); y(m,1) in {0,1}; K in 2:5; lambda in [0,10]"
        )
    return parse_declaration("; ".join([text, *structs]), function.parameters)


def _guess(probe: "Probe") -> str | None:
    from octave_compat.inputs.inference.domains import Domains
    from octave_compat.inputs.inference.draft import Draft
    from octave_compat.inputs.inference.kinds import working_guesses
    from octave_compat.inputs.inference.priors import AXES
    from octave_compat.inputs.inference.relations import Relations

    least: list[int] = []
    for kinds, sizes in islice(working_guesses(probe), _GUESSES):
        # Once a matrix has been seen to run, a vector in its place would be too narrow to trust.
        ranks = [len(AXES.get(kind.form, ())) for kind in kinds]
        least = least or ranks
        if all(rank >= first for rank, first in zip(ranks, least, strict=True)):
            draft = Draft(probe, kinds, Relations(probe, kinds, sizes))
            if Domains(probe, draft).settle() >= _USABLE:
                return draft.text()
    return None


def _beyond_guessing(probe: "Probe") -> str:
    if len(probe.names) > PARAMETER_LIMIT:
        return f"it has more than {PARAMETER_LIMIT} parameters"
    if list(probe.function.parameters) == ["varargin"]:
        return "it takes only varargin"
    for name in probe.names:
        if "struct" in probe.hints[name].tags:
            return f"{name} is a struct, which is declared as in a; {name} = struct('a', a)"
        if "cell" in probe.hints[name].tags:
            return f"{name} is a cell array, which is declared as in a(n,1); b(m,1); {name} = {{a, b}}"
    return ""


def _what_was_tried(probe: "Probe") -> str:
    tried = f"scalars, vectors and matrices of many sizes did not work in general (calls: {probe.calls:,})"
    if error := probe.fatal_error or probe.first_error:
        tried += f". One failure was: {_failure(error)}"
    return tried


def _failure(error: Raised) -> str:
    place = f"{error.file}, line {error.line}: " if error.line else ""
    return place + " ".join(error.message.split())[:300].rstrip(".")
