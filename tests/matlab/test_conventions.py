import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matlab_cases import HELPERS

import octave_compat
from octave_compat import matlab as ml
from octave_compat.errors import InputError
from octave_compat.values import cell

V = np.array([3.0, 1.0, 2.0])
A = np.array([[1.0, 2.0], [3.0, 4.0]])


@pytest.mark.parametrize(
    ("value", "shape"),
    [
        (lambda: ml.sort(V), (3,)),
        (lambda: ml.cumsum([1, 2, 3]), (3,)),
        (lambda: ml.find(V > 1), (2,)),
        (lambda: ml.roots(V), (2,)),
        (lambda: ml.horzcat(V, 4), (4,)),
        (lambda: ml.index(V, ml.colon(2, ml.END)), (2,)),
        (lambda: ml.index(V, np.array([1, 3])), (2,)),
        (lambda: ml.assign(V, 5, 1), (5,)),
        (lambda: ml.delete(V, 1), (2,)),
        (lambda: ml.index(V, ":"), (3, 1)),
        (lambda: ml.transpose(V), (3, 1)),
        (lambda: ml.reshape(V, [], 1), (3, 1)),
        (lambda: ml.vertcat(V, V), (2, 3)),
        (lambda: ml.index(A, 1, [1, 2]), (1, 2)),
        (lambda: ml.plus(V, V[None]), (1, 3)),
        (lambda: ml.zeros(1, 3), (1, 3)),
        (lambda: ml.size(V), (1, 2)),
        (lambda: ml.sum(V), ()),
    ],
)
def test_shape_of_a_result_from_one_dimensional_arguments(value, shape):
    assert np.shape(value()) == shape


@pytest.mark.parametrize(
    "call",
    [
        ml.double,
        ml.real,
        ml.uplus,
        ml.transpose,
        ml.fliplr,
        ml.squeeze,
        ml.horzcat,
        ml.diag,
        lambda a: ml.reshape(a, 2, 2),
        lambda a: ml.index(a, ":"),
        lambda a: ml.index(a),
        lambda a: ml.mpower(a, 1),
        lambda a: ml.delete(a, []),
        lambda a: next(ml.iterate(a)),
    ],
)
def test_a_result_shares_no_memory_with_its_argument(call):
    assert not np.shares_memory(call(A), A)


def test_containers_are_not_changed():
    s, c = {"a": {"b": V}}, cell([V, "x"])
    assert ml.assign_path(s, "a", "b", (1,), 9)["a"]["b"][0] == 9
    assert ml.assign_path(c, [1], (1,), 9)[0, 0][0] == 9
    assert s["a"]["b"] is c[0, 0] is V
    assert V.tolist() == [3, 1, 2]


def test_integers_are_doubles():
    assert ml.power(2, -1) == 0.5
    assert ml.prod(np.arange(1, 26)) == pytest.approx(1.5511210043330986e25)
    assert ml.assign(np.array([1, 2]), 1, 0.5).tolist() == [0.5, 2]
    assert ml.rdivide(1, 0) == np.inf
    assert ml.uminus(np.array([True, False])).tolist() == [-1, 0]
    assert ml.sprintf("%d %.1f", 3, np.int64(2)) == "3 2.0"


@pytest.mark.parametrize(
    "call",
    [
        lambda: ml.sum(A, "all"),
        lambda: ml.mean(A, "omitnan"),
        lambda: ml.max(A, [], "all"),
        lambda: ml.std(V, V),
        lambda: ml.cov(V, V),
        lambda: ml.zeros(2, "int32"),
        lambda: ml.eig(A, A),
        lambda: ml.norm(A, 3),
        lambda: ml.mpower(A, 0.5),
        lambda: ml.sort(V, nargout=3),
        lambda: ml.index(V, slice(1, None)),
        lambda: ml.interp1(V, V, 1, "makima"),
        lambda: ml.fzero(ml.sin, 3),
        lambda: ml.regexprep("a", "[[:alpha:]]", ""),
        lambda: ml.feval("myFunction", 1),
        lambda: ml.cellfun(ml.numel, cell([1]), "ErrorHandler", print),
        lambda: ml.format("bank"),
    ],
)
def test_a_form_that_is_not_built_is_refused(call):
    with pytest.raises(ml.Unsupported, match="is not supported by octave_compat.matlab"):
        call()


def test_an_error_names_its_cause():
    with pytest.raises(ml.MatlabError, match=r"index \(3,_\): out of bound 2") as caught:
        ml.index(A, 3, 1)
    assert caught.value.identifier == "Octave:index-out-of-bounds"
    assert isinstance(caught.value, InputError)
    with pytest.raises(ml.MatlabError, match="op1 is 2x2, op2 is 1x3"):
        ml.mtimes(A, V)


def test_a_singular_matrix_warns():
    with pytest.warns(RuntimeWarning, match="singular"):
        assert np.isinf(ml.inv(np.ones((2, 2)))).all()


def test_the_library_is_re_exported():
    for function in (ml.load, ml.fminunc, ml.optimset, ml.optimget, ml.optimoptions):
        assert function is getattr(octave_compat, function.__name__)


def test_everyday_helpers_import_neither_scipy_nor_matplotlib():
    code = (
        "import sys; from octave_compat.matlab import index, mtimes, std, fprintf, disp, pause, pinv;"
        "print(sorted({'scipy', 'matplotlib'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_the_manual_names_every_helper():
    manual = (Path(__file__).parents[2] / "docs" / "matlab.md").read_text(encoding="utf-8")
    assert not HELPERS.difference(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
