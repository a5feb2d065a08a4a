import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st
from matlab_cases import HELPERS, Form, check
from matlab_table import TABLE

from octave_compat import matlab as ml

# What Octave's values cannot judge: the reason, the file that tests it instead, and the names.
NOT_COMPARED = [
    (
        "draws, and Octave has no figures here",
        "test_plots.py",
        "axis bar box cla clf close colorbar colormap contour contourf drawnow figure gca gcf grid "
        "histogram hold imagesc ishold jet legend line loglog mesh plot plot3 saveas scatter scatter3 "
        "semilogx semilogy set shading stairs stem subplot surf "
        "errorbar fill fplot xticks yticks text title view xlabel xlim ylabel ylim zlabel zlim",
    ),
    ("gives random numbers", "test_effects.py", "rand randi randn randperm rng"),
    (
        "acts on the clock or the terminal",
        "test_effects.py",
        "clc cputime fflush more pause stderr tic toc warning",
    ),
    ("acts on a file", "test_effects.py", "csvread dlmread fclose feof fgetl fgets fopen fscanf"),
    ("is the library's own", "test_conventions.py", "fminunc load optimget optimoptions optimset"),
    ("is an exception", "test_conventions.py", "MatlabError Unsupported"),
]


@pytest.mark.parametrize("form", TABLE, ids=lambda form: form.names.split()[0])
def test_helper_agrees_with_octave(octave, form):
    check(octave, form)


def test_every_public_name_is_compared_or_has_a_reason():
    compared = {name for form in TABLE for name in form.names.split()}
    excused = {name for _, _, names in NOT_COMPARED for name in names.split()}
    assert sorted(compared | excused) == sorted(HELPERS)
    for _, file, names in NOT_COMPARED:
        used = re.findall(r"\bml\.(\w+)", Path(__file__).with_name(file).read_text(encoding="utf-8"))
        assert set(names.split()) <= set(used)


def _refuses(x):
    raise ml.Unsupported("this")


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("std", lambda x: ml.std(x, 1)),
        ("@(x) x(:)", lambda x: ml.transpose(ml.index(x, ":"))),
        ("@(x) x > 0", lambda x: ml.double(ml.gt(x, 0))),
        ("@(x) x(7)", lambda x: 0),
        ("sum", _refuses),
    ],
    ids=["value", "shape", "type", "no error", "nothing compared"],
)
def test_the_comparison_can_fail(octave, source, wrong):
    with pytest.raises(AssertionError):
        check(octave, Form("wrong", (st.just(np.array([[1.0, -2, 4]])),), source=source, python=wrong))
