"""Ported code against NumPy written by hand and against Octave, and how translation time grows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks._timing import Row, race
from octave_compat.octave import MFunction, Session
from octave_compat.translate import Module, translate

COST = """function [J, grad] = cost(theta, X, y, lambda)
m = length(y);
h = 1 ./ (1 + exp(-(X * theta)));
t = [0; theta(2:end)];
J = (-y' * log(h) - (1 - y)' * log(1 - h)) / m + lambda / (2 * m) * sum(t .^ 2);
grad = X' * (h - y) / m + lambda / m * t;
end"""

STANDARDISE = """function Z = standardise(X)
Z = (X - mean(X)) ./ std(X);
end"""

CLASSIFY = """function p = classify(W, X)
[~, p] = max(tanh([ones(size(X, 1), 1) X] * W'), [], 2);
end"""

TRAPEZOID = """function area = trapezoid(x, y)
area = 0;
for k = 2:length(x)
    area = area + (x(k) - x(k-1)) * (y(k) + y(k-1)) / 2;
end
end"""

ELIMINATE = """function A = eliminate(A)
n = size(A, 1);
for k = 1:n-1
    for i = k+1:n
        A(i, k:n) = A(i, k:n) - A(i, k) / A(k, k) * A(k, k:n);
    end
end
end"""

NEAREST = """function idx = nearest(X, C)
idx = zeros(size(X, 1), 1);
for i = 1:size(X, 1)
    [~, idx(i)] = min(sum((C - X(i, :)) .^ 2, 2));
end
end"""

COLLATZ = """function longest = collatz(limit)
longest = 0;
for start = 1:limit
    n = start; steps = 0;
    while n > 1
        if mod(n, 2) == 0, n = n / 2; else n = 3 * n + 1; end
        steps = steps + 1;
    end
    longest = max(longest, steps);
end
end"""

EULER = """function y = euler(h, n)
y = 1;
for k = 1:n
    y(k+1) = y(k) - h * sin(y(k));
end
end"""


def _cost(theta: Any, X: Any, y: Any, lambda_: float) -> Any:
    m = len(y)
    h = 1 / (1 + np.exp(-(X @ theta)))
    t = np.concatenate([[0], theta[1:]])
    J = (-y @ np.log(h) - (1 - y) @ np.log(1 - h)) / m + lambda_ / (2 * m) * np.sum(t**2)
    return J, X.T @ (h - y) / m + lambda_ / m * t


def _standardise(X: Any) -> Any:
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


def _classify(W: Any, X: Any) -> Any:
    return np.tanh(np.column_stack([np.ones(len(X)), X]) @ W.T).argmax(axis=1) + 1


def _ported(text: str, arguments: tuple[Any, ...]) -> Callable[[], object]:
    name = MFunction.from_text(text).name
    module = translate({f"{name}.m": text}, {name: [arguments]})[f"{name}.m"]
    assert isinstance(module, Module), module
    namespace: dict[str, Any] = {}
    exec(module.text, namespace)
    return partial(namespace[name], *arguments)


def _long_function(lines: int) -> dict[str, str]:
    block = "a{0} = x * {0};\nfor i = 1:numel(x)\n  if x(i) > 0, s = s + a{0}(i); end\nend\n"
    return {"long.m": "function s = long(x)\ns = 0;\n" + "".join(map(block.format, range(lines // 4)))}


def run() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for m in (100, 5000):
        X, theta, y = rng.normal(size=(m, 20)), rng.normal(size=20) / 5, rng.integers(0, 2, m).astype(float)
        for work, text, by_hand, arguments in [
            ("logistic cost", COST, _cost, (theta, X, y, 0.5)),
            ("standardising", STANDARDISE, _standardise, (X,)),
            ("classifying", CLASSIFY, _classify, (rng.normal(size=(10, 21)), X)),
        ]:
            ours, theirs = race(_ported(text, arguments), partial(by_hand, *arguments), rounds=25, calls=20)
            yield Row(f"ported {work}, {m} rows", "NumPy by hand", ours, theirs, 1 / 1.2)

    with Session() as octave:
        for work, text, arguments in [
            ("trapezium rule", TRAPEZOID, (np.arange(20_000.0), rng.normal(size=20_000))),
            ("elimination", ELIMINATE, (rng.normal(size=(150, 150)) + 150 * np.eye(150),)),
            ("nearest centroid", NEAREST, (rng.normal(size=(5000, 3)), rng.normal(size=(16, 3)))),
            ("Collatz search", COLLATZ, (500.0,)),
            ("Euler steps into a growing array", EULER, (0.001, 5000.0)),
        ]:
            in_octave = partial(octave.call, MFunction.from_text(text), [arguments], nargout=1)
            ours, theirs = race(_ported(text, arguments), in_octave, rounds=5)
            yield Row(f"ported loop: {work}", "Octave", ours, theirs, 2)

    samples = {"long": [(np.ones((3, 1)),)]}
    long, short = race(
        *(partial(translate, _long_function(lines), samples) for lines in (10_000, 1000)), rounds=1
    )
    yield Row("translating 10,000 lines", "ten times 1,000 lines", long, 10 * short, 1 / 1.5)
