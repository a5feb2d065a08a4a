"""`verify` beside the test that a user would write by hand: Hypothesis, with one `oct2py.feval` a case."""

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks._timing import Row, command, race

ROOT = Path(__file__).parents[1]
ORIGINAL, PORT = ROOT / "reference_m/costFunction.m", ROOT / "examples/verify/ex2.py"
VERIFY = (sys.executable, "-m", "octave_compat", "verify")
STABLE_PORT = """
import numpy as np
from scipy.special import expit

def costFunction(theta, X, y):
    z = X @ theta
    return np.mean(np.logaddexp(0, z) - y * z), X.T @ (expit(z) - y) / len(y)
"""


def by_hand(cases: int, rows: tuple[int, int], columns: tuple[int, int]) -> float:
    """Seconds for each case of the hand-written test, leaving out its start-up."""
    import numpy as np
    import oct2py
    from hypothesis import HealthCheck, given, settings
    from hypothesis import strategies as st
    from hypothesis.extra.numpy import arrays

    from octave_compat import costFunction

    calls = 0

    @settings(max_examples=cases, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.data(), st.integers(*rows), st.integers(*columns))
    def test(data: st.DataObject, m: int, n: int) -> None:
        nonlocal calls
        theta, X = (
            data.draw(arrays(float, shape, elements=st.floats(-0.5, 0.5))) for shape in ((n, 1), (m, n))
        )
        y = data.draw(arrays(float, (m, 1), elements=st.sampled_from([0.0, 1.0])))
        J, grad = octave.feval(str(ORIGINAL), theta, X, y, nout=2)
        ours = costFunction(theta, X, y)
        np.testing.assert_allclose(np.r_[ours[0], ours[1].ravel()], np.r_[J, np.ravel(grad)], atol=1e-9)
        calls += 1

    with oct2py.Oct2Py() as octave:
        start = time.perf_counter()
        test()
        return (time.perf_counter() - start) / calls


def run() -> Iterator[Row]:
    from octave_compat import costFunction, verify

    peer, each = "Hypothesis and `oct2py.feval`", by_hand(300, (1, 8), (1, 8))
    with tempfile.TemporaryDirectory() as scratch:
        stable, folder = Path(scratch, "stable.py"), Path(scratch, "originals")
        stable.write_text(STABLE_PORT)
        folder.mkdir()
        for name in ("sigmoid", "costFunction", "costFunctionReg", "predict"):
            shutil.copy(ORIGINAL.with_stem(name), folder)
        many, many_stable, usual, wrong, four = race(
            command(*VERIFY, ORIGINAL, PORT, "--cases", "30000"),
            command(*VERIFY, ORIGINAL, stable, "--cases", "30000"),
            command(*VERIFY, ORIGINAL, PORT),
            command(*VERIFY, folder / "costFunctionReg.m", PORT, status=1),
            command(*VERIFY, folder, PORT, status=1),
            rounds=3,
        )
    yield Row("`verify --cases 30000`, a textbook port", peer, many, 30000 * each, 50)
    yield Row("`verify --cases 30000`, a port that does not saturate", peer, many_stable, 30000 * each, 50)
    yield Row("`verify`, the default 2,000 cases", f"200 cases of {peer}", usual, 200 * each, 1)
    yield Row("`verify`, a wrong port, diagnosed and shrunk", f"200 cases of {peer}", wrong, 200 * each)
    yield Row("`verify`, a folder of four, two of them wrong", f"800 cases of {peer}", four, 800 * each)

    large = "m in 500:1000; n in 10:20; theta(n,1) in [-0.5,0.5]; X(m,n) in [-0.5,0.5]; y(m,1) in {0,1}"
    from_python, on_large = race(
        lambda: verify(ORIGINAL, costFunction), lambda: verify(ORIGINAL, costFunction, large), rounds=3
    )
    yield Row("`verify()` from Python, 2,000 cases", peer, from_python, 2000 * each)
    yield Row("the same, up to 1,000 by 20", peer, on_large, 2000 * by_hand(50, (500, 1000), (10, 20)))
