import copy
import pickle
from types import SimpleNamespace

import numpy as np
import pytest

from octave_compat import fminunc, optimget, optimoptions, optimset
from octave_compat.errors import InputError


@pytest.mark.parametrize(
    "options",
    [
        optimset("GradObj", "on", "MaxIter", 5),
        optimset("gradobj", "ON", "maxi", "5"),
        optimset(GradObj=True, MaxIter=np.array([[5.0]])),
        optimset(optimset("MaxIter", 9), "GradObj", "on", MaxIter=5),
        optimset({"GradObj": "on", "MaxIter": 9}, {"GradObj": [], "MaxIter": 5}),
        optimset(SimpleNamespace(GradObj="on", MaxIter=5)),
        optimoptions("fminunc", "SpecifyObjectiveGradient", True, "MaxIterations", 5),
        optimoptions(optimoptions(fminunc, MaxIterations=5), SpecifyObjectiveGradient=1),
    ],
)
def test_every_spelling_gives_the_same_options(options):
    assert options == {"GradObj": "on", "MaxIter": 5}
    assert options.MaxIter == options["maxiter"] == optimget(options, "MaxIterations") == 5


def test_an_empty_value_means_the_default():
    old = optimset("MaxIter", 5)
    for empty in ([], "", None, np.zeros((0, 0))):
        assert optimget(optimset(old, "MaxIter", empty), "MaxIter", 7) == 7
    assert old.MaxIter == 5
    assert set(optimset().values()) == {None}
    assert optimget([], "TolX") is None
    assert optimget(optimset(TolX=0), "TolX", 1) == 0


def test_listed_defaults_are_octaves(octave):
    (outcome,) = octave.apply("@() optimset('fminunc')", [()], nargout=1)
    assert optimset("fminunc") == optimset(outcome.values[0])


def test_the_tighter_of_matlabs_two_tolerances_applies():
    assert optimoptions("fminunc", OptimalityTolerance=1e-9, FunctionTolerance=1e-3).TolFun == 1e-9
    assert optimoptions(optimset(TolFun=1e-9), FunctionTolerance=1e-3).TolFun == 1e-3


def test_options_are_set_like_a_struct_and_can_be_copied():
    options = optimset()
    options.maxiter = "7"
    assert copy.deepcopy(options) == pickle.loads(pickle.dumps(options)) == optimset(optimset(), MaxIter=7)
    with pytest.raises(InputError, match="MaxIter"):
        options.MaxItre = 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("MaxItre", 1), "Did you mean 'MaxIter'"),
        (("zzz", 1), "The options are Algorithm"),
        (("Tol", 1), "ambiguous: write TolFun or TolX"),
        (("largescale", "off"), "LargeScale is not supported"),
        (("HessUpdate", "dfp"), "HessUpdate is not supported"),
        (("MaxIter",), "'MaxIter' is left over"),
        (("GradObj", "MaxIter", 4), "4 is left over"),
        (("MaxIter", 1, 2, 3), "name must be text, but is 2"),
        (("MaxIter", "many"), "MaxIter must be a number.*'many'"),
        (("TolX", -1), "TolX must be a number, 0 or more"),
        (("TolX", np.nan), "TolX must be a number"),
        (("GradObj", "yes"), "one of 'on', 'off', but is 'yes'"),
        (("Algorithm", "newton"), "'lbfgs'"),
        (("TypicalX", [1, 0]), "finite and not 0"),
        (("OutputFcn", "show"), "must be a function"),
        ((3, "MaxIter", 1), "must come from optimset"),
    ],
)
def test_bad_options_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        optimset(*arguments)


def test_other_solvers_and_unchecked_dicts_are_refused():
    with pytest.raises(InputError, match="fmincon"):
        optimoptions("fmincon")
    with pytest.raises(InputError, match="Did you mean 'GradObj'"):
        fminunc(abs, 1, {"GradOjb": "on"})


def test_a_copy_is_still_options():
    options = optimset(MaxIter=3)
    changed = options.copy()
    changed.maxiter = "5"
    assert (options.MaxIter, changed.MaxIter) == (3, 5)
