"""Make the two synthetic data sets beside this file: `python data/make_data.py [FOLDER]`.

Each line holds two features and a 0 or 1 label. Labels are drawn from a logistic model, so the classes
overlap a little and the best fit is finite.
"""

import sys
from pathlib import Path

import numpy as np


def draw_labels(random: np.random.RandomState, log_odds: np.ndarray) -> np.ndarray:
    return random.uniform(size=log_odds.size) < 1 / (1 + np.exp(-log_odds))


def admissions(random: np.random.RandomState) -> np.ndarray:
    """Two exam scores of 100 applicants, and who was admitted: a straight boundary."""
    scores = random.uniform(30, 100, size=(100, 2)).round(4)
    return np.column_stack([scores, draw_labels(random, scores @ [0.18, 0.16] - 21)])


def microchips(random: np.random.RandomState) -> np.ndarray:
    """Two test results of 120 microchips, and which were accepted: a tilted oval boundary."""
    radius = 1.05 * np.sqrt(random.uniform(size=120))
    angle = random.uniform(0, 2 * np.pi, size=120)
    u, v = radius * np.cos(angle), radius * np.sin(angle)
    labels = draw_labels(random, 9 * (0.52 - (u**2 + 0.6 * u * v + v**2)))
    return np.column_stack([(u + 0.1).round(4), (v + 0.1).round(4), labels])


def main(folder: Path) -> None:
    for make in (admissions, microchips):
        # NumPy promises that RandomState, unlike its newer generators, gives the same numbers for ever.
        rows = make(np.random.RandomState(2))
        np.savetxt(folder / f"{make.__name__}.txt", rows, fmt="%.10g", delimiter=",")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
