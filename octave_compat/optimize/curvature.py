"""The damped BFGS model of the Hessian."""

import math

import numpy as np

from ..values import Array

_TINY = 1e-300  # below this, a reciprocal may overflow


class Curvature:
    """The model Hessian as `B = J J'` and its inverse as `K K'`, so that nothing in a step costs over O(n²).

    Square roots lose half as many digits as `B` itself would on badly scaled problems.
    On small problems the time goes in the number of NumPy calls, not in arithmetic. So `J` and `K`
    share one array, and one product of work arrays makes the rank-one change to each.
    """

    def __init__(self, n: int):
        self._both = np.empty((2 * n, n))
        self.J, self.K = self._both[:n], self._both[n:]
        self._columns, self._rows = np.empty((3, n)), np.empty((2, n))
        self._r, self._Bs, self._s = self._columns
        self._Js, self._Kr = self._rows  # J's and K'r
        # Rows 2k and 2k + 1 mix `_columns` into the partner of `_rows[k]`, in J's change and in K's.
        self._mix = np.zeros((4, 3))
        self._partners = np.empty((4, n))
        self._left = self._partners.reshape(2, 2 * n).T
        self._change = np.empty((2 * n, n))
        self.reset()

    def reset(self) -> None:
        self.J[:] = self.K[:] = np.eye(len(self.J))

    def solve(self, gradient: Array) -> Array:
        return self.K.dot(gradient.dot(self.K))

    def along(self, step: Array) -> float:
        """`s'Bs` for the step `s`. The next `update` is for the last step given here."""
        self._s[...] = step
        Js = step.dot(self.J, self._Js)
        self._sBs = sBs = float(Js.dot(Js))
        return sBs

    def update(self, before: Array, after: Array) -> None:
        """Learn from the gradients `before` and `after` the step."""
        r, sBs, mix = np.subtract(after, before, self._r), self._sBs, self._mix
        Bs = self.J.dot(self._Js, self._Bs)
        sr = float(self._s.dot(r))
        if sr < 0.2 * sBs:  # Powell's damping keeps the model positive definite
            share = 0.8 * sBs / (sBs - sr)
            r *= share
            r += (1 - share) * Bs
            sr = float(self._s.dot(r))
        if not (_TINY < sr < math.inf and sBs > _TINY):  # rounding or underflow has undone that
            self.reset()
            return
        r.dot(self.K, self._Kr)
        # With v = sqrt(sr / sBs) J's:  J += (r - Jv) v' / sr  and  K += s (v - K'r)' / sr.
        mix[0, 0] = mix[1, 2] = math.sqrt(sr / sBs) / sr
        mix[0, 1], mix[3, 2] = -1 / sBs, -1 / sr
        mix.dot(self._columns, self._partners)
        self._both += self._left.dot(self._rows, self._change)

    def hessian(self) -> Array:
        return self.J @ self.J.T
