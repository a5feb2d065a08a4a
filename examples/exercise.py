"""The logistic regression exercise, ported line by line: `python examples/exercise.py [OUTPUT_FOLDER]`.

It prints what the Octave original prints, and saves its plots. It needs no Octave and no display.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from octave_compat import (
    costFunction,
    costFunctionReg,
    fminunc,
    gradientDescent,
    load,
    mapFeature,
    optimset,
    plotData,
    plotDecisionBoundary,
    predict,
    sigmoid,
)
from octave_compat.bundled import bundled

options = optimset("GradObj", "on", "MaxIter", 400)


def admissions(out):
    """Who is admitted, from two exam scores: a straight boundary."""
    data = load(bundled("data") / "admissions.txt")
    X, y = data[:, :2], data[:, 2]
    scores = {"xlabel": "Exam 1 score", "ylabel": "Exam 2 score"}
    plotData(X, y).set(title="Admitted (y = 1) and not admitted", **scores)
    plt.savefig(out / "admissions.png")

    m, n = X.shape
    X = np.column_stack([np.ones(m), X])
    initial_theta = np.zeros(n + 1)
    cost, grad = costFunction(initial_theta, X, y)
    print(f"Admissions\n  At theta = 0 the cost is {cost:.6f} and the gradient is {grad}")

    def show(method, theta, cost):
        print(f"  {method}\n    theta: {theta}\n    cost: {cost:.6f}")
        print(f"    chance of admission with scores 45 and 85: {sigmoid([1, 45, 85] @ theta):.6f}")
        print(f"    training accuracy: {100 * np.mean(predict(theta, X) == y):.1f}%")

    theta, J_history = gradientDescent(lambda t: costFunction(t, X, y), initial_theta, 0.001, 50_000)
    show("Gradient descent, 50,000 steps", theta, J_history[-1])

    theta, cost, _, output, *_ = fminunc(lambda t: costFunction(t, X, y), initial_theta, options)
    show(f"fminunc, {output.iterations} iterations", theta, cost)
    plotDecisionBoundary(theta, X, y).set(title="The boundary that fminunc finds", **scores)
    plt.savefig(out / "admissions-boundary.png")

    _, ax = plt.subplots(layout="constrained")
    ax.plot(J_history, label="Gradient descent, rate 0.001")
    ax.axhline(cost, color="black", linestyle="--", label=f"fminunc, after {output.iterations} iterations")
    ax.set(title="Gradient descent has far to go", xlabel="Step", ylabel="Cost", ylim=(0, None))
    ax.legend()
    plt.savefig(out / "gradient-descent.png")


def microchips(out):
    """Which microchips pass, from two tests: a curved boundary, held in check by regularisation."""
    data = load(bundled("data") / "microchips.txt")
    X, y = mapFeature(data[:, 0], data[:, 1]), data[:, 2]
    initial_theta = np.zeros(X.shape[1])

    print("Microchips, with features up to degree 6")
    _, panels = plt.subplots(1, 3, figsize=(15, 5), layout="constrained")
    for ax, lambda_ in zip(panels, (0, 1, 100), strict=True):
        theta, cost, *_ = fminunc(lambda t, L=lambda_: costFunctionReg(t, X, y, L), initial_theta, options)
        accuracy = 100 * np.mean(predict(theta, X) == y)
        print(f"  lambda = {lambda_:<3}  cost: {cost:.6f}  training accuracy: {accuracy:.1f}%")
        plotDecisionBoundary(theta, X, y, ax=ax).set(title=f"λ = {lambda_}", xlabel="Test 1", ylabel="Test 2")
    plt.savefig(out / "microchips-boundaries.png")


if __name__ == "__main__":
    plt.switch_backend("Agg")
    out = Path(sys.argv[1] if len(sys.argv) > 1 else "demo-output")
    out.mkdir(parents=True, exist_ok=True)
    admissions(out)
    microchips(out)
    print(f"The plots are in {out}")
