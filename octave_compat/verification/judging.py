"""From a key and a port to a verdict. Nothing here needs the reference."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from octave_compat.exchange import Limit
from octave_compat.inputs.case import size_in_bytes
from octave_compat.verification.choice import Missing
from octave_compat.verification.compare import Unlike, agree, form_notes
from octave_compat.verification.diagnose import diagnose
from octave_compat.verification.display import number, octave_call, octave_literal
from octave_compat.verification.key import Failure, Key, join
from octave_compat.verification.port import Port
from octave_compat.verification.runners import SNIPPET_LIMIT, PythonRunner, Runner
from octave_compat.verification.trial import Trial, arrange, severity
from octave_compat.verification.verdict import Example, Verdict

CHOICES = 4  # functions of one name that are tried, where nobody can be asked which is meant
_NOT_LOADED = {"global", "import", "python-2"}


def judge(key: Key, port: Port, timeout: float = 5) -> Verdict:
    """`timeout` is the seconds for one pass over the cases. Of several functions of one name, the best counts."""
    try:
        choices = port.find(key.signature, Limit(timeout, timeout))
    except Missing as missing:
        return Verdict(key.signature.name, "missing", cause=missing.cause)
    runners = [runner for choice in choices[:CHOICES] for runner in choice.runners]
    return verdict_of(key, best_trial(key, port, runners))


def best_trial(
    key: Key,
    port: Port,
    runners: Sequence[Runner],
    on_several: Callable[[Sequence[Runner]], None] | None = None,
) -> Trial:
    """The first runner that is right, or else the nearest. One that lacks an output is joined with a companion."""
    trials = []
    for runner in runners:
        trial = arrange(key, runner)
        errors = [failure.outcome.error for failure in trial.failures if failure.outcome.error]
        short = next((error.identifier for error in errors if error.identifier.startswith("outputs:")), "")
        given = [at for at in range(1, len(key.signature.outputs)) if short == f"outputs:{at}"]
        if (
            given
            and isinstance(trial.runner, PythonRunner)
            and (joined := port.companions(trial.runner, given[0]))
        ):
            if on_several and len(joined) > 1:
                on_several(joined)
            trial = best_trial(key, port, joined[:CHOICES], on_several)
        if not trial.failures:
            return trial
        trials.append(trial)
    return min(trials, key=lambda trial: severity(key, trial))


def verdict_of(key: Key, trial: Trial) -> Verdict:
    runner, failures = trial.runner, trial.failures
    ordinary_failed = sum(not key.cases[failure.case].edge for failure in failures)
    verdict = Verdict(
        key.signature.name,
        "differs" if ordinary_failed else "edge" if failures else "same",
        port=runner.label,
        cases=len(key),
        failed=len(failures),
        ordinary=sum(not case.edge for case in key.cases),
        ordinary_failed=ordinary_failed,
        layout=runner.layout.describe(key.signature) if isinstance(runner, PythonRunner) else "",
        notes=runner.notes,
        rules=key.rules.describe(),
    )
    if not failures:
        if trial.sample and not trial.sample[1].error:
            verdict.notes += form_notes(
                key.expected[trial.sample[0]], trial.sample[1].values, key.signature.outputs
            )
        return verdict
    alike = main_failures(key, failures)
    if alike[0].kind == "stopped" and ordinary_failed:
        verdict.ordinary = ordinary_failed  # the rest never ran
    edges = Counter(key.cases[failure.case].edge for failure in failures)
    verdict.edges = [edge for edge, _ in edges.most_common(2) if not ordinary_failed]
    verdict.cause = diagnose(key, runner, alike)
    if verdict.cause and verdict.cause.kind in _NOT_LOADED and ordinary_failed == verdict.ordinary:
        return Verdict(verdict.name, "missing", runner.label, cause=verdict.cause)
    verdict.example = example_of(key, runner, smallest(key, failures, alike[0].kind))
    return verdict


def main_failures(key: Key, failures: list[Failure]) -> list[Failure]:
    """Those of the commonest kind, among the ordinary cases if any of these fail."""
    chosen = [failure for failure in failures if not key.cases[failure.case].edge] or failures
    kinds = Counter(failure.kind for failure in chosen)
    return [failure for failure in chosen if failure.kind == kinds.most_common(1)[0][0]]


def smallest(key: Key, failures: list[Failure], kind: str) -> Failure:
    """Of the few smallest cases, the one with the fewest digits. An edge case may fail for a reason of its own."""
    alike = [failure for failure in failures if failure.kind == kind]
    alike = [failure for failure in alike if not key.cases[failure.case].edge] or alike
    few = sorted(alike, key=lambda failure: size_in_bytes(key.cases[failure.case].arguments))[:10]
    return min(
        few, key=lambda failure: len(octave_call("", key.cases[failure.case].arguments, SNIPPET_LIMIT))
    )


def example_of(key: Key, runner: Runner, failure: Failure) -> Example:
    arguments = key.cases[failure.case].arguments
    is_small = size_in_bytes(arguments) <= 8 * SNIPPET_LIMIT
    return Example(
        dict(zip(key.signature.parameters, map(octave_literal, arguments), strict=True)),
        octave_call(key.signature.name, arguments, SNIPPET_LIMIT),
        difference_of(key, failure),
        runner.snippet(arguments) if is_small else "",
    )


def difference_of(key: Key, failure: Failure) -> str:
    case, outcome, names = failure.case, failure.outcome, key.signature.outputs
    if outcome.changed:
        return f"after the call, {key.signature.parameters[outcome.changed[0]]} is {octave_literal(outcome.changed[1])}"
    if outcome.error:
        right = "; ".join(
            f"{name} = {octave_literal(value, 20)}"
            for name, value in zip(names, key.expected[case], strict=True)
        )
        said = outcome.error.message.partition("\n")[0][:150]
        return f"no value: {said}\nThe reference gives {right}"
    try:
        leaves = key.leaves(case, outcome.values)
    except Unlike as unlike:
        return str(unlike)
    good = agree(key.numbers[case], join([leaf.got.ravel() for leaf in leaves]), key.tolerance[case])
    lines = []
    for leaf, wrong in zip(
        leaves, np.split(~good, np.cumsum([leaf.got.size for leaf in leaves])), strict=False
    ):
        if wrong.any():
            at = np.unravel_index(np.argmax(wrong), leaf.got.shape)
            shown = [index + 1 for index, size in zip(at, leaf.got.shape, strict=True) if size > 1]
            element = leaf.path + (f"({','.join(map(str, shown))})" if shown else "")
            more = f" ({wrong.sum()} of its {wrong.size} elements differ)" if wrong.sum() > 1 else ""
            lines.append(
                f"{element} is {number(leaf.got[at].item())}, and should be {number(leaf.expected[at].item())}{more}"
            )
    return "\n".join(lines[:4])
