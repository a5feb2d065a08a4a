"""Helpers that use chance, clocks, the terminal or files."""

import sys
import time
import warnings

import numpy as np
import pytest

from octave_compat import matlab as ml


def test_random_arrays_have_their_shapes_and_distributions():
    ml.rng(1)
    uniform, normal, dice = ml.rand(100, 50), ml.randn([100, 50]), ml.randi([2, 7], 100, 50)
    assert uniform.shape == normal.shape == dice.shape == (100, 50)
    assert 0 <= uniform.min() < 0.01 and 0.99 < uniform.max() < 1
    assert (normal.mean(), normal.std()) == pytest.approx((0, 1), abs=0.05)
    assert np.unique(dice).tolist() == [2, 3, 4, 5, 6, 7]
    assert np.unique(ml.randi(2, 9)).tolist() == [1, 2]
    assert np.ndim(ml.rand()) == 0
    assert sorted(ml.randperm(5)[0]) == [1, 2, 3, 4, 5]
    assert ml.randperm(5, 2).shape == (1, 2)


def test_a_seed_repeats_the_numbers():
    ml.rand("seed", 7)
    first = ml.rand(3)
    assert (ml.rand(3) != first).all()
    ml.rng(7)
    assert (ml.rand(3) == first).all()


def test_clocks_run(capsys):
    started, used = ml.tic(), ml.cputime()
    time.sleep(0.01)
    assert 0.01 <= ml.toc() <= ml.toc(started)
    assert ml.cputime() >= used
    ml.toc(nargout=0)
    assert capsys.readouterr().out.startswith("Elapsed time is ")


@pytest.mark.parametrize("at_terminal", [False, True])
def test_pause_waits_only_at_a_terminal(monkeypatch, at_terminal):
    waits = []
    monkeypatch.setattr("builtins.input", lambda: waits.append("enter"))
    monkeypatch.setattr(time, "sleep", waits.append)
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: at_terminal)
    ml.pause()
    ml.pause(2)
    assert waits == (["enter", 2] if at_terminal else [])


def test_printing_goes_to_the_stream_named(capsys):
    ml.clc()
    ml.more("off")
    ml.fprintf(ml.stderr(), "%d\\n", 2)
    ml.fflush(ml.stderr())
    assert capsys.readouterr() == ("", "2\n")


def test_warnings_can_be_switched_off():
    with warnings.catch_warnings(record=True) as issued:
        warnings.simplefilter("always")
        ml.warning("off", "my:id")
        ml.warning("my:id", "hidden")
        ml.warning("got %d", 1)
        ml.warning("on")
        ml.warning("my:id", "shown")
    assert [str(item.message) for item in issued] == ["got 1", "shown"]


def test_a_file_is_written_and_read_back(tmp_path):
    path = str(tmp_path / "mots à lire.txt")
    file = ml.fopen(path, "w")
    ml.fprintf(file, "title\\nsecond\\n")
    ml.fprintf(file, "%d\\t%s\\n", 1, "été", 2, "two")
    ml.fclose(file)
    file = ml.fopen(path)
    assert [ml.fgetl(file), ml.fgets(file)] == ["title", "second\n"]
    assert [ml.fscanf(file, "%d", 1), ml.fscanf(file, "%s", 1)] == [1, "été"]
    assert not ml.feof(file)
    assert ml.fscanf(file, "%c", np.inf) == "\n2\ttwo\n"
    assert ml.feof(file)
    assert ml.fgetl(file) == -1
    ml.fclose("all")
    with pytest.raises(ml.MatlabError, match="invalid stream"):
        ml.fgetl(file)


@pytest.mark.parametrize(
    ("text", "read", "options"),
    [
        (text, read, options)
        for text in ("a,b,c\n1,,3\n\n4,5\n 6 , 7x ,8,\nNaN,Inf,-1e3\n", "1.5, 2\r\n3, .4\r\n", "7\n8", "")
        for read, options in [(ml.csvread, ()), (ml.csvread, (1, 0)), (ml.csvread, (9, 0)), (ml.dlmread, ())]
    ]
    + [
        ("1  2\t3\n 4 5 6 \n", ml.dlmread, ()),
        ("1;2\n3;4\n", ml.dlmread, ()),
        ("x\ty\tz\n1\t\t2\n3\t4\t5\n", ml.dlmread, ("\\t", 1, 1)),
    ],
)
def test_delimited_text_is_read_as_octave_reads_it(octave, tmp_path, text, read, options):
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode())
    (outcome,) = octave.apply(f"@{read.__name__}", [(str(path), *options)], nargout=1)
    np.testing.assert_array_equal(read(str(path), *options), outcome.values[0], strict=True)


def test_a_missing_file_gives_minus_one(tmp_path):
    assert ml.fopen(str(tmp_path / "none.txt"), nargout=2) == (-1, "No such file or directory")
