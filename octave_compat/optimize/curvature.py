"""The damped BFGS model of the Hessian."""

import numpy as np

from ..values import Array


class Curvature:
    """The model Hessian `B` beside its inverse `H`, so that neither a step nor an update costs over O(n²).

    On small problems the time goes in the number of NumPy calls, not in arithmetic. So the two matrices
    share one array, and one product of work arrays makes the rank-two changes to both.
    """

    def __init__(self, n: int):
        self._both = np.empty((2 * n, n))
        self.B, self.H = self._both[:n], self._both[n:]
        self._vectors = np.empty((4, n))
        self._r, self._Bs, self._s, self._Hr = self._vectors
        # Rows 2k and 2k + 1 mix the four vectors into the partner of vector k, in B's change and in H's.
        self._mix = np.zeros((8, 4))
        self._partners = np.empty((8, n))
        self._left = self._partners.reshape(4, 2 * n).T
        self._change = np.empty((2 * n, n))
        self.reset()

    def reset(self) -> None:
        self.B[:] = self.H[:] = np.eye(len(self.B))

    def along(self, step: Array) -> float:
        """`s'Bs` for the step `s`, which the next `update` will use."""
        self._s[:] = step
        return float(step.dot(self.B.dot(step, self._Bs)))

    def update(self, sBs: float, before: Array, after: Array) -> None:
        """Learn from the gradient `before` and `after` the step last given to `along`, which gave `sBs`."""
        r, mix = np.subtract(after, before, self._r), self._mix
        sr = float(self._s.dot(r))
        if sr < 0.2 * sBs:  # Powell's damping keeps the model positive definite
            share = 0.8 * sBs / (sBs - sr)
            r *= share
            r += (1 - share) * self._Bs
            sr = float(self._s.dot(r))
        if not (sr > 0 and sBs > 0):  # rounding has made it indefinite all the same
            self.reset()
            return
        rHr = float(r.dot(self.H.dot(r, self._Hr)))
        # B += rr'/sr - (Bs)(Bs)'/sBs, and H += (1 + r'Hr/sr) ss'/sr - (s(Hr)' + (Hr)s')/sr
        mix[0, 0], mix[2, 1] = 1 / sr, -1 / sBs
        mix[5, 2] = (1 + rHr / sr) / sr
        mix[5, 3] = mix[7, 2] = -1 / sr
        mix.dot(self._vectors, self._partners)
        self._both += self._left.dot(self._vectors, self._change)

    def hessian(self) -> Array:
        return (self.B + self.B.T) / 2
