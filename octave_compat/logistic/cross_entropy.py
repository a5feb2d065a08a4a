"""The cross-entropy of scores against labels, with no term that cancels. See docs/mathematics.md."""

import numpy as np

from ..values import Array

PIECE = 8192  # rows; a piece's work arrays stay in the cache, and BLAS starts no threads for it
FOLD = 32  # factors multiplied together before a logarithm is taken

# NumPy converts a Python number on every call, which on small data takes as long as the arithmetic.
_ZERO, _ONE = np.array(0.0), np.array(1.0)


def cross_entropy(z: Array, y: Array) -> float:
    """The loss summed over the rows. `z` is overwritten with its derivative, `sigmoid(z) - y`."""
    if len(z) > PIECE:
        return sum(cross_entropy(z[i : i + PIECE], y[i : i + PIECE]) for i in range(0, len(z), PIECE))
    # `where` and `copysign` would be shorter, and are several times slower than arithmetic.
    miss = (z >= _ZERO).astype(float)  # for now, the label that z points to
    flip = _ONE - miss
    flip -= miss  # -1 where z >= 0, else 1
    miss -= y
    wrong_side = float(miss.dot(z))
    z *= flip
    odds = np.exp(z, z)  # of the less likely label, so at most 1
    whole = odds + _ONE
    loss = wrong_side + _sum_of_logs(whole, odds, wrong_side)
    odds /= whole
    odds *= flip
    z += miss
    return loss


def _sum_of_logs(whole: Array, odds: Array, rest: float) -> float:
    """The sum of `log(whole)`, accurate beside the `rest` of the loss, where `whole = 1 + odds`."""
    if len(whole) >= FOLD * FOLD and len(whole) % FOLD == 0:
        total = float(np.add.reduce(np.log(np.multiply.reduce(whole.reshape(FOLD, -1)))))
        if total + rest >= 0.05 * len(whole):  # then the rounding of `whole` does not show
            return total
    return float(np.add.reduce(np.log1p(odds)))
