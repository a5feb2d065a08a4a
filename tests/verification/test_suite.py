"""No false alarm and no miss on the ports in `tests/suite`. Set SUITE_SEEDS=20 for the long run."""

import ast
import os
from pathlib import Path

import pytest

from octave_compat.folder import Folder
from octave_compat.launcher import PlainLauncher
from octave_compat.octave import MFunction
from octave_compat.verification import Port, Reference, Rules, engine, verify_function

SUITE = Path(__file__).parents[1] / "suite"
SEEDS = int(os.environ.get("SUITE_SEEDS", "0"))
# Other true names for a fault: a half is also a tie, and exchanged axes are also a transposition.
ALSO = {"tie": ["rounding"], "rounding": ["tie", "negative-division"], "dimension": ["transposition"]}


def ports(name):
    """Each port's label, how to open it, and its first line of explanation."""
    for node in ast.parse((SUITE / f"{name}.py").read_text()).body:
        if isinstance(node, ast.FunctionDef) and node.name.startswith(("right_", "wrong_")):
            yield (
                node.name,
                (Folder(SUITE, 0), f"{name}.py", PlainLauncher(), [node.name]),
                ast.get_docstring(node),
            )
    for path in sorted((SUITE / "octave_ports" / name).glob("*.m")):
        yield path.name, (Folder(path.parent), path.name, PlainLauncher()), MFunction.read(path).help


def rules(name):
    body = ast.parse((SUITE / f"{name}.py").read_text()).body
    stated = [node.value for node in body if isinstance(node, ast.Assign) and node.targets[0].id == "OPTIONS"]
    return Rules(**ast.literal_eval(stated[0])) if stated else Rules()


@pytest.mark.parametrize("name", sorted(path.stem for path in SUITE.glob("*.m")))
def test_right_ports_pass_and_wrong_ones_are_diagnosed(octave, monkeypatch, name):
    monkeypatch.setattr(engine, "SHRINK_SECONDS", 0)
    reference = Reference(octave, MFunction.read(SUITE / f"{name}.m"), rules=rules(name))
    problems = []
    for label, opening, explanation in ports(name):
        with Port.of_file(*opening) as port:
            for seed in range(max(SEEDS, 1)):
                verdict = verify_function(
                    reference, port, engine.DEFAULT_CASES if SEEDS or label[0] == "w" else 400, seed
                )
                if label.startswith("right_"):
                    is_expected = verdict.same
                else:
                    cause, named = explanation.split(":")[0], verdict.cause and verdict.cause.kind
                    is_expected = verdict.status in ("edge", "differs") and (
                        named is None or cause == "other" or named in ALSO.get(cause, ()) or named == cause
                    )
                if not is_expected:
                    problems.append(f"{label}, seed {seed}: {explanation}\n{verdict}")
                    break
    assert not problems, "\n\n".join(problems)
