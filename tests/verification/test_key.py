"""How far a port may be from a key: the floors, the reference's measured noise, and the port's own."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from octave_compat.errors import InputError
from octave_compat.inputs.case import Case
from octave_compat.octave import MFunction
from octave_compat.values import Outcome, Raised, Stopped
from octave_compat.verification import key as key_module
from octave_compat.verification.key import Failure, Key
from octave_compat.verification.noise import MOVE, Noise, Probes, moved
from octave_compat.verification.signature import Form, Rules, Signature
from octave_compat.verification.trial import Trial, examine, severity

NAN, INF = np.nan, np.inf
RAISED = Outcome(error=Raised("no"))


def array(value):
    return np.atleast_2d(value * 1.0 if isinstance(value, int) else value)


def gives(*values, **more):
    return Outcome(tuple(map(array, values)), **more)


def key_of(*answers, edges=(), **rules):
    """Case `k` has the argument `k`. An answer is one output, or a tuple of them."""
    expected = [gives(*each).values if isinstance(each, tuple) else gives(each).values for each in answers]
    cases = [Case((array(k),), "zero" * (k in edges)) for k in range(len(answers))]
    signature = Signature("f", ("x",), ("y", "z")[: len(expected[0])], (Form("scalar"),))
    return Key(signature, Rules(**rules), cases, expected)


def faults(key, *outcomes):
    return {failure.case: failure.kind for failure in key.failures(range(len(outcomes)), outcomes)}


@pytest.mark.parametrize(
    ("answers", "rules", "tolerance"),
    [
        pytest.param([-2.0], {}, [2.022e-10], id="of the element"),
        pytest.param(
            [[0, 1e4, NAN, -INF]], {}, [1.001e-8, 1.01001e-6, 1.001e-8, 1.001e-8], id="of its array"
        ),
        pytest.param([0, 0, 0, 0.5, -3, 90], {}, [3e-13], id="of the typical size"),
        pytest.param([0, 1e9], {}, [1e-11], id="which counts up to 100"),
        pytest.param([0, 1e-30], {}, [1e-43], id="and may be tiny"),
        pytest.param([0, 0], {}, [0], id="or 0"),
        pytest.param([(0, 0), (1, 50)], {}, [1e-13, 5e-12], id="each output by itself"),
        pytest.param([3e9], {}, [0.25], id="a count"),
        pytest.param([9e11], {}, [0.25], id="a large count"),
        pytest.param([1e12], {}, [101], id="too large for a count"),
        pytest.param([1e10 + 0.5], {}, [1.01], id="no count"),
        pytest.param([(np.float32([0, 4]), 1)], {}, [4e-5, 4.00004e-5, 1.011e-10], id="single"),
        pytest.param([np.float32(0), np.float32(4)], {}, [4e-7], id="a single 0"),
        pytest.param([[0, -5.0]], {"rtol": 1e-3}, [1e-3, 6e-3], id="rtol"),
        pytest.param([[0, 0.5]], {"rtol": 1e-3}, [5e-4, 1e-3], id="rtol on a small output"),
        pytest.param([[0, 5.0]], {"rtol": 1e-3, "atol": 0}, [0, 5e-3], id="rtol and no floor"),
        pytest.param([[0, 5.0]], {"atol": 0.1}, [0.1, 0.1], id="atol"),
    ],
)
def test_the_tolerance_of_the_first_case(answers, rules, tolerance):
    assert_allclose(key_of(*answers, **rules).tolerance[0], tolerance, rtol=1e-5)


def test_each_fault_is_put_down_to_its_own_case_and_kind():
    key = key_of([1, 2, 3], [], 1, [1, 2], 1, 1, 1, NAN)
    changed = gives(1, changed=(0, array(9)))
    outcomes = gives([1, 2, 3]), gives([]), gives([1, 1]), gives([1, 9]), RAISED, changed, gives(1), RAISED
    assert faults(key, *outcomes) == {2: "shape", 3: "value", 4: "raised", 5: "changed", 7: "raised"}
    assert key.failures([6, 3], [gives(2), gives([1, 2])])[0][:2] == (6, "value")


def test_an_error_is_no_answer_even_where_there_are_no_numbers():
    assert faults(key_of([]), RAISED) == {0: "raised"}


def test_whole_number_types_do_not_wrap_round():
    assert faults(key_of(np.uint8(0), np.int8(-128)), gives(256), gives(np.int8(0))).keys() == {0, 1}


def test_only_a_case_with_no_digits_forgives_anything():
    key = key_of(1, 1, 1, 1, 1)
    key.tolerance[:3] = [np.array([INF])] * 3
    assert faults(key, RAISED, gives([1, 1]), gives(NAN), RAISED, gives(NAN)) == {3: "raised", 4: "value"}


def test_a_subset_and_a_stored_key_judge_as_the_whole_does():
    key = key_of((1, 2), (3, [4, 5]), (6, 7), edges=[1], up_to_sign="z")
    key.tolerance[1] = np.array([0.5, 0, 0])
    part = Key.from_bytes(key.subset([1, 0]).to_bytes())
    assert [(case.arguments[0].item(), case.edge) for case in part.cases] == [(1, "zero"), (0, "")]
    assert part.typical == key.typical == [3, 5]
    assert_array_equal(part.scale[1], [3, 5])
    assert faults(part, gives(3.4, [-4, -5]), gives(1.4, 2)) == {1: "value"}


def test_a_key_of_another_format_is_refused(monkeypatch):
    stored = key_of(1).to_bytes()
    monkeypatch.setattr(key_module, "FORMAT", 2)
    with pytest.raises(InputError, match="format 1"):
        Key.from_bytes(stored)


@pytest.fixture
def measured(octave):
    """A key for `[y, z] = f(x)` on these values of `x`. It measures its noise in Octave."""

    def measured(body, *xs, neighbours=None, **rules):
        function = MFunction.from_text(
            f"function [y, z] = f(x)\nz = 1;\n{body}\nend", neighbours=neighbours or {}
        )
        cases = [Case((array(x),)) for x in xs]
        outcomes = octave.call(function, [case.arguments for case in cases], 2)
        signature = Signature("f", ("x",), ("y", "z"), (Form.of([case.arguments[0] for case in cases]),))
        key = Key(signature, Rules(**rules), cases, [outcome.values for outcome in outcomes])
        key.measurer = Noise(key, Probes(octave, function, 2, 10))
        return key

    return measured


def test_lost_digits_widen_only_the_number_that_lost_them(measured):
    key = measured("y = log(1 + x);", 1e-10, 1e-10, 1e-10, 0.3, 1e-10)
    y = np.log1p(1e-10)
    outcomes = gives(y, 1), gives(y * 1.001, 1), gives(y, 1 + 1e-8), gives(np.log(1.3) + 1e-9, 1), RAISED
    before = key.tolerance[4]
    assert faults(key, *outcomes) == {1: "value", 2: "value", 3: "value", 4: "raised"}
    assert key.tolerance[4] is before
    assert not key.measurer.blurred


def test_too_few_digits_are_reported(measured):
    key = measured("y = log(1 + x) / x;", 3e-15)
    assert not faults(key, gives(1, 1))
    assert "too few digits" in key.measurer.blurred[0]


def test_saturation_frees_its_own_output_and_no_other(measured):
    key = measured("y = [log(1 - 1 / (1 + exp(-x))), 3];", 50.5, 50.5, 50.5)
    assert faults(key, gives([-50.5, 4], 1), gives([-50.5, 3], 2), RAISED) == {1: "value"}
    assert "saturates" in key.measurer.blurred[0]


@pytest.mark.parametrize(("y", "wrong"), [("0 / 0", 0), ("1 / 0", NAN), ("x >= 0.3", 0), ("x <= 0.3", 0)])
def test_a_tie_or_a_nan_that_is_meant_is_not_noise(measured, y, wrong):
    key = measured(f"y = {y};", 0.3)
    assert faults(key, gives(wrong, 1)) == {0: "value"}
    assert not key.measurer.blurred


@pytest.mark.parametrize("b", [1000.0, 1000.5])
def test_moving_the_inputs_shows_the_noise_of_a_builtin(measured, b):
    xs = [np.array([[1, b], [b, b * b + gap]]) for gap in (1, 2, 3)]
    key = measured("y = g(x);", *xs, neighbours={"g.m": "function y = g(x)\ny = min(eig(x));\nend"})
    outcomes = [
        gives(y * (1 + error), 1) for (y, _), error in zip(key.numbers, [1e-8, 1e-8, 1e-4], strict=True)
    ]
    assert faults(key, *outcomes) == {2: "value"}


def test_a_large_change_is_noise_if_it_differs_every_time(measured):
    key = measured("y = diff(x);", [1.5, 1.5 + 2**-40], [1.5, 1.5 + 2**-40])
    assert faults(key, gives(1.01 * 2**-40, 1), gives(2 * 2**-40, 1)) == {1: "value"}


def test_up_to_sign_either_of_two_equal_directions_will_do(measured):
    key = measured("[~, k] = max(x); y = double([k == 1; k == 2]);", [1.5, 1.5], [1.5, 0.5], up_to_sign="y")
    assert faults(key, gives([0, 1], 1), gives([0, 1], 1)) == {1: "value"}


def test_a_nan_that_other_rounding_would_avoid_is_not_compared(measured):
    key = measured("d = x / 10 - 0.03; y = d / d;", 0.3)
    assert np.isnan(key.numbers[0][0])
    assert not faults(key, gives(1, 1))


@pytest.mark.parametrize("x", [3, np.array([3.0, 3])])
def test_counts_are_not_moved(measured, x):
    assert faults(measured("y = mod(x(1), 1);", x), gives(1e-15, 1)) == {0: "value"}


def test_a_move_is_tiny_and_keeps_what_the_input_must_be():
    symmetric, single = np.array([[0, 2.0], [2, 3]]), np.float32([[1]])
    arguments = ({"a": symmetric, "b": "text"}, single, symmetric)
    struct, still_single, fixed = moved(arguments, [True, True, False], 0, zeros=False)
    assert_allclose(struct["a"], symmetric, rtol=1.1 * MOVE)
    assert_array_equal(struct["a"], struct["a"].T)
    assert (struct["a"] != symmetric).any()
    assert struct["b"] == "text" and still_single is single and fixed is symmetric
    assert 0 < abs(moved((symmetric,), [True], 0, zeros=True)[0][0, 0]) <= MOVE


@dataclass
class Rounding:
    """A port whose `y` is 1000, but for a relative `error` on its first `wrong` cases. A shake adds `noise`."""

    error: float
    noise: float
    wrong: int = 1
    saturated: bool = False
    drift: float = 0
    z: float = 1
    runs: int = 0

    def run(self, cases, shake=0):
        self.runs += 1
        offset = self.error + (self.noise if shake else 0) + self.drift * self.runs
        saturated = self.saturated and bool(shake)
        return [
            gives(1000 * (1 + (offset if x < self.wrong else 0)), self.z, saturated=saturated)
            for (x,) in cases
        ]


@pytest.mark.parametrize(
    ("port", "failed"),
    [
        pytest.param(Rounding(7.5e-8, 1e-8, wrong=20), 0, id="within its noise"),
        pytest.param(Rounding(8.5e-8, 1e-8, wrong=20), 20, id="beyond its noise"),
        pytest.param(Rounding(0.5, 0.5, wrong=2), 0, id="a rare tie"),
        pytest.param(Rounding(0.5, 0.5, wrong=3), 3, id="too many ties"),
        pytest.param(Rounding(1.5e-6, 1e-6, wrong=3), 3, id="too many errors above a millionth"),
        pytest.param(Rounding(0.9e-6, 1e-6, wrong=3), 0, id="errors below a millionth"),
        pytest.param(Rounding(0.5, 0.5, saturated=True), 1, id="a swallowed term"),
        pytest.param(Rounding(1e-8, 1e-8, saturated=True), 0, id="a swallowed term that matters little"),
        pytest.param(Rounding(1e-8, 1e-8, drift=1e-12), 1, id="random"),
        pytest.param(Rounding(NAN, 1), 1, id="NaN"),
        pytest.param(Rounding(1e-4, INF), 1, id="infinite when shaken"),
        pytest.param(Rounding(1e-4, NAN), 1, id="NaN when shaken"),
    ],
)
def test_what_a_ports_own_rounding_excuses(port, failed):
    assert len(examine(key_of(*[(1000, 1)] * 20), port).failures) == failed


def test_a_nan_where_the_reference_has_no_digits_does_not_spoil_the_excuse():
    key = key_of((1000, 1))
    key.tolerance[0][1] = INF
    assert not examine(key, Rounding(1e-8, 1e-8, z=NAN)).failures


@dataclass
class Hanging:
    """A port whose answer is 1, and which never ends on case number `at`."""

    at: int

    def run(self, cases, shake=0):
        numbers = [x.item() for (x,) in cases]
        if self.at in numbers:
            raise Stopped("timeout", numbers.index(self.at), "too slow")
        return [gives(1)] * len(cases)


def test_a_stop_at_an_edge_hides_no_ordinary_fault():
    key = key_of(1, 1, 2, edges=[0])
    assert [each[:2] for each in examine(key, Hanging(0)).failures] == [(2, "value"), (0, "stopped")]
    assert [each[:2] for each in examine(key, Hanging(1)).failures] == [(1, "stopped")]


def test_trials_are_ordered_from_right_to_worst():
    key = key_of(1, 1, 1, 1, 1, edges=[2, 3])
    ranked = [
        {},
        {2: "value"},
        {2: "raised"},
        {2: "value", 3: "value"},
        {2: "stopped"},
        {0: "value"},
        {0: "value", 1: "value", 4: "value"},
        {0: "stopped"},
    ]
    trials = [Trial(None, [Failure(*pair, RAISED) for pair in each.items()]) for each in ranked]
    found = [severity(key, trial) for trial in trials]
    assert found == sorted(set(found))
