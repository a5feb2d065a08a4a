import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose

from octave_compat import mapFeature, plotData, plotDecisionBoundary

FEATURES = np.array([[-2.0, -1], [2, 3], [0, -2], [1, 0.5]])
Y = [0, 1, 0, 1]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.mark.parametrize("X", [FEATURES.tolist(), mapFeature(*FEATURES.T, 1)])
def test_each_class_has_its_own_points(X):
    ones, zeros = plotData(X, np.array([Y]).T == 1).lines
    assert ones.get_xydata().tolist() == [[2, 3], [1, 0.5]]
    assert zeros.get_xydata().tolist() == [[-2, -1], [0, -2]]


@pytest.mark.parametrize("theta", [[1, 2, 3], [1, 2, 0], [1, 0, 2]])
def test_a_line_in_any_direction(theta):
    ends = plotDecisionBoundary(theta, mapFeature(*FEATURES.T, 1), Y).lines[-1].get_xydata()
    assert_allclose(theta[0] + ends @ theta[1:], 0, atol=1e-12)
    assert np.linalg.norm(ends[1] - ends[0]) > 4


def test_a_curve_is_not_transposed():
    ax = plotDecisionBoundary([-1, 0, 0, 1, 0, 4], mapFeature(*FEATURES.T, 2), Y)
    u, v = ax.collections[0].get_paths()[0].vertices.T
    assert_allclose(u**2 + 4 * v**2, 1, atol=1e-3)


@pytest.mark.parametrize(
    ("theta", "X", "y", "message"),
    [
        ([1, 2, 3], FEATURES, [0, 1], "X is 4x2 but y is"),
        ([1, 2, 3], FEATURES, [1, 2, 1, 2], "only 0 and 1"),
        ([1, 2, 3, 4], FEATURES, Y, "only for two features"),
        ([1, 2, 3], np.ones((4, 6)), Y, "a column for each"),
        ([1] * 6, mapFeature(*FEATURES.T, 2)[:, [0, 1, 2, 3, 5, 4]], Y, "Build X with mapFeature"),
    ],
)
def test_what_cannot_be_drawn_is_refused(theta, X, y, message):
    with pytest.raises(ValueError, match=message):
        plotDecisionBoundary(theta, X, y)
