"""A function that may be the port, how it takes its arguments, and why there may be none."""

from collections.abc import Sequence
from typing import NamedTuple

from octave_compat.verification.names import argument_orders
from octave_compat.verification.python.script import Definition, Script
from octave_compat.verification.runners import Runner, Target
from octave_compat.verification.signature import Signature
from octave_compat.verification.verdict import Cause


class Missing(Exception):
    """The port has no such function, or none that can be called."""

    def __init__(self, cause: Cause):
        super().__init__(cause.text)
        self.cause = cause


class Choice(NamedTuple):
    """It has a runner for each way to order its arguments.

    Lower is likelier: `nearness` is of its name, and `preference` decides between equally near names.
    """

    nearness: tuple[int, ...]
    preference: tuple[int, ...]
    identity: str  # equal for copies of one definition
    runners: Sequence[Runner]


def nearest(choices: Sequence[Choice]) -> list[Choice]:
    """The different functions whose names are nearest, the preferred first."""
    ranked = sorted(choices, key=lambda choice: choice[:2])
    unique: dict[str, Choice] = {}
    for choice in ranked:
        if choice.nearness == ranked[0].nearness:
            unique.setdefault(choice.identity, choice)
    return list(unique.values())


def preferred(choices: Sequence[Choice]) -> list[Choice]:
    """Those of `nearest` between which nothing decides."""
    return [choice for choice in choices if choice.preference == choices[0].preference]


def targets_of(file: str, definition: Definition, signature: Signature) -> list[Target]:
    """A target for each way in which the definition can take the arguments."""
    in_order = Target(file, definition.name, definition.line, tuple(range(len(signature.parameters))), {})
    parameters = definition.parameters
    if parameters is None or parameters.vararg:
        return [in_order]
    positional = [each.arg for each in (*parameters.posonlyargs, *parameters.args)]
    theirs = positional + [each.arg for each in parameters.kwonlyargs]
    targets = []
    for order in argument_orders(signature.parameters, theirs, len(positional) - len(parameters.defaults)):
        leading = next((at for at in range(len(positional)) if at not in order), len(positional))
        positions = tuple(order[at] for at in range(leading))
        keywords = {theirs[at]: order[at] for at in sorted(order) if at >= leading}
        targets.append(in_order._replace(positions=positions, keywords=keywords))
    return targets


def misfit(name: str, parameters: str, signature: Signature, place: tuple[str, int] = ("", 0)) -> Cause:
    text = f"{name} takes ({parameters}), but the reference is called as {signature}. Give it the same parameters."
    return Cause("parameters", text, *place)


def unreadable_cause(script: Script, name: str) -> Cause:
    broken = next(each for each in script.unreadable if each.name == name)
    place = script.place(broken.line)
    if broken.is_python_2:
        return Cause("python-2", f"{name} is written in Python 2. Convert it to Python 3.", *place)
    return Cause("syntax", f"{name} has a syntax error: {broken.problem}.", *place)
