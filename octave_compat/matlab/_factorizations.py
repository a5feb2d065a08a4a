"""Matrix factorizations, with MATLAB's outputs. They call the LAPACK routines that Octave calls."""

import numpy as np
from scipy import linalg

from octave_compat.values import Value

from ._arrays import option, oriented, outputs, square
from ._errors import MatlabError, Unsupported
from ._linalg import _finite, _svd


def _is_economy(name: str, given: Value) -> bool:
    if isinstance(given, str):
        option(name, given, ("econ", "0"))
    elif given is not None and given != 0:
        raise Unsupported(f"{name} with the option {given!r}")
    return given is not None


def svd(x: Value, economy: Value = None, *, nargout: int = 1) -> Value:
    """The singular values as a column; or `U, S, V`, where `S` is a matrix and `x = U*S*V'`."""
    a = _finite("svd", x)
    # `svd(x, 0)`, unlike "econ", leaves a wide matrix's factors whole.
    full = not _is_economy("svd", economy) or (economy == 0 and len(a) <= a.shape[1])
    if nargout <= 1:
        return oriented(linalg.svdvals(a).reshape(-1, 1))
    u, values, vh = _svd(a, full)
    s = np.zeros((u.shape[1], len(vh)))
    np.fill_diagonal(s, values)
    return outputs("svd", nargout, oriented(u), oriented(s), oriented(vh.conj().T))


def eig(x: Value, other: Value = None, *, nargout: int = 1) -> Value:
    """The eigenvalues as a column, ascending for a symmetric matrix; or `V, D`, where `x*V = V*D`."""
    if other is not None:
        raise Unsupported("eig with a second argument")
    a = _finite("eig", square("eig", x))
    if not a.size:
        return outputs("eig", nargout, np.zeros((0, 0)), np.zeros((0, 0)))
    if np.array_equal(a, a.conj().T):
        values, vectors = linalg.eigh(a, lower=False, driver="ev")
    else:
        values, vectors = linalg.eig(a)
    if nargout <= 1:
        return oriented(values.reshape(-1, 1))
    return outputs("eig", nargout, oriented(vectors), oriented(np.diag(values)))


def chol(x: Value, triangle: str = "upper", *, nargout: int = 1) -> Value:
    """`R` with `R'*R = x`. With two outputs, the second is 0 or the first pivot that is not positive."""
    a = _finite("chol", square("chol", x))
    (potrf,) = linalg.get_lapack_funcs(("potrf",), (a,))
    lower = option("chol", triangle, ("upper", "lower")) == "lower"
    factor, failed = potrf(a, lower=lower) if a.size else (a, 0)
    if failed and nargout <= 1:
        raise MatlabError("chol: input matrix must be positive definite")
    done = failed - 1 if failed else len(a)
    return outputs("chol", nargout, oriented(factor[:done, :done], x), failed)


def lu(x: Value, *, nargout: int = 1) -> Value:
    """`L, U, P` with `P*x = L*U`. With two outputs `L` is permuted; one output holds both factors."""
    a = _finite("lu", x)
    if not a.size:
        return outputs("lu", nargout, *(np.zeros((0, 0)) for _ in range(3)))
    p, lower, upper = linalg.lu(a)
    if nargout <= 1:
        both = np.zeros_like(a)
        both[:, : lower.shape[1]] = np.tril(lower, -1)
        both[: len(upper)] += upper
        return oriented(both)
    return outputs(
        "lu", nargout, oriented(p @ lower if nargout == 2 else lower), oriented(upper), oriented(p.T)
    )


def qr(x: Value, economy: Value = None, *, nargout: int = 1) -> Value:
    """`Q, R`; with a third output, the columns are pivoted and `x*P = Q*R`. One output is `R`."""
    a, mode = _finite("qr", x), "economic" if _is_economy("qr", economy) else "full"
    if nargout < 3:
        q, r = linalg.qr(a, mode=mode)
        return (oriented(q), oriented(r)) if nargout == 2 else oriented(r)
    if economy == "econ":
        raise Unsupported('qr(x, "econ") with three outputs')
    q, r, order = linalg.qr(a, mode=mode, pivoting=True)
    pivots = np.eye(len(order))[:, order] if mode == "full" else order + 1
    return outputs("qr", nargout, oriented(q), oriented(r), oriented(pivots))
