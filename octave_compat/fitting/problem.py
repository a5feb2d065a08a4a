"""A data file, checked and turned into a logistic regression problem."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np

from octave_compat.datafiles import load
from octave_compat.errors import InputError
from octave_compat.logistic.activation import sigmoid
from octave_compat.logistic.model import costFunctionReg, predict
from octave_compat.values import Array, Value

MOST_TERMS = 2000
MOST_ELEMENTS = 2**27

Term = tuple[int, ...]  # the features that are multiplied; () is the intercept


@dataclass(frozen=True)
class Problem:
    features: Array
    y: Array
    degree: int
    lambda_: float
    terms: list[Term]
    X: Array

    def cost(self, theta: Array) -> tuple[float, Array]:
        return costFunctionReg(theta, self.X, self.y, self.lambda_)

    def correct(self, theta: Array) -> int:
        return int((predict(theta, self.X) == self.y).sum())

    def probability(self, theta: Array, points: Array) -> Array:
        return sigmoid(_design(points, self.terms) @ theta)

    def term_names(self) -> list[str]:
        return [
            "*".join(f"x{i + 1}" + (f"^{power}" if power > 1 else "") for i, power in Counter(term).items())
            or "intercept"
            for term in self.terms
        ]

    def point(self, text: str) -> Array:
        """The features in a `--predict` value: `45,85`, `45 85`, or with decimal commas `45,5;85`."""
        words = re.findall(r"[^;\s]+" if ";" in text else r"[^,\s]+", text.strip("[]() "))
        try:
            point = np.array([float(word.replace(",", ".")) for word in words])
        except ValueError:
            point = np.array([np.nan])
        if point.shape != self.features.shape[1:] or not np.isfinite(point).all():
            example = ",".join(f"{value:g}" for value in self.features[0])
            raise InputError(
                f"--predict is {text!r}, but needs one number for each of the {self.features.shape[1]} "
                f"features, such as {example}."
            )
        return point


def read_problem(path: Path, degree: int = 1, lambda_: float = 0) -> Problem:
    if not 0 <= lambda_ < math.inf:
        raise InputError(f"--lambda is {lambda_}, but must be a finite number, 0 or more.")
    table = _table(load(path), path)
    _check(table, path)
    features, y = table[:, :-1], table[:, -1].copy()
    terms = _terms(features.shape, degree)
    return Problem(features, y, degree, lambda_, terms, _design(features, terms))


def _table(content: Array | dict[str, Value], path: Path) -> Array:
    """Features with the labels beside them. Saved variables must be `X` and `y`, or one such matrix."""
    if not isinstance(content, dict):
        return content
    matrices = {
        name: value.astype(float)
        for name, value in content.items()
        if isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.kind in "biuf" and value.size > 1
    }
    X, y = matrices.get("X", matrices.get("x")), matrices.get("y", matrices.get("Y"))
    if X is not None and y is not None:
        X = X.T if X.shape == (1, y.size) else X
        if 1 not in y.shape or y.size != len(X):
            sizes = f"X is {X.shape[0]}x{X.shape[1]} but y is {y.shape[0]}x{y.shape[1]}"
            raise InputError(f"In {path}, {sizes}. y needs one label for each row of X.")
        return np.column_stack([X, y.ravel()])
    if len(matrices) == 1:
        return next(iter(matrices.values()))
    raise InputError(
        f"{path} holds {', '.join(list(content)[:10]) or 'no variables'}. Save the features as X and the "
        "labels as y, or one matrix whose last column is the label."
    )


def _check(table: Array, path: Path) -> None:
    if table.shape[1] < 2:
        raise InputError(f"{path} has one column. Each row needs its features, then a label of 0 or 1.")
    finite = np.isfinite(table)
    if not finite.all():
        row, column = np.unravel_index(finite.argmin(), table.shape)
        raise InputError(
            f"{path}, data row {row + 1}, column {column + 1}: a value is missing or infinite "
            f"({table[row, column]}). Fill it in, or delete the row. Rows with this fault: "
            f"{np.count_nonzero(~finite.all(axis=1))}."
        )
    y = table[:, -1]
    if (odd := np.flatnonzero((y != 0) & (y != 1))).size:
        raise InputError(
            f"{path}: the last column is the label and must be 0 or 1, but data row {odd[0] + 1} has "
            f"{y[odd[0]]:.15g}. {_label_advice(table)}"
        )
    if (y == y[0]).all():
        raise InputError(f"{path}: every label is {y[0]:g}. A fit needs rows of both classes, 0 and 1.")


def _label_advice(table: Array) -> str:
    labels = np.unique(table[:, -1])
    if len(labels) == 2:
        return f"Write {labels[0]:g} as 0 and {labels[1]:g} as 1."
    for position, column in enumerate(table.T[:-1], 1):
        if np.array_equal(np.unique(column), [0, 1]):
            return f"If column {position} is the label, move it to the end."
    return f"That column has {len(labels)} different values; logistic regression needs two classes."


def _terms(shape: tuple[int, ...], degree: int) -> list[Term]:
    """Every product of up to `degree` features. For two features, this is the order of `mapFeature`."""
    rows, features = shape
    count = math.comb(features + degree, degree)
    if count > MOST_TERMS or rows * count > MOST_ELEMENTS:
        raise InputError(
            f"{features} features at degree {degree} make {count:,} terms for each of {rows:,} rows. "
            f"The limits are {MOST_TERMS:,} terms and {MOST_ELEMENTS:,} numbers. "
            "Lower --degree, or use less data."
        )
    return [term for n in range(degree + 1) for term in combinations_with_replacement(range(features), n)]


def _design(features: Array, terms: list[Term]) -> Array:
    X = np.ones((len(features), len(terms)), order="F")
    with np.errstate(over="ignore", invalid="ignore"):
        for column, term in zip(X.T, terms, strict=True):
            for feature, power in Counter(term).items():
                column *= features[:, feature] ** power
    if not np.abs(X).max(initial=0) < 1e150:
        raise InputError("The features, or their powers, pass 1e150. Rescale them, or lower --degree.")
    return X
