import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from click.testing import CliRunner
from hypothesis import strategies as st

from octave_compat import assert_equivalent, verify
from octave_compat.cli import main
from octave_compat.errors import InputError, OctaveCompatError

DOUBLE = "function y = f(x)\n% inputs: x\ny = 2 * x;\nend\n"


def run(*words):
    return CliRunner().invoke(main, ["verify", *map(str, words)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("port", "status", "verdict"),
    [("def f(x): return x + x", 0, "same"), ("def f(x): return x", 1, "differs"), ("f = (", 2, "error")],
)
def test_the_command(write, tmp_path, port, status, verdict):
    files = write("f.m", DOUBLE), write("p.py", f"print('noise')\n{port}")
    result = run(*files, "--json", "--cases", 500)
    document = json.loads(result.stdout)
    assert (result.exit_code, document["verdict"], document["format"]) == (status, verdict, 1)
    assert document["octave_version"][0].isdigit()
    assert document["functions"][0]["cases"] == (500, 200, 0)[status]
    assert sorted(tmp_path.iterdir()) == sorted(files)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.m", "p.py"], "no file absent.m"),
        (["f.m", "absent.py"], "no file or folder absent.py"),
        (["p.py", "f.m"], "not a .m file"),
        (["f.m::g", "p.py"], "no function g"),
        (["f.m", "p.py", "--cases", "0"], "cases is 0"),
        (["f.m", "p.py", "--inputs", "x(2"], "x(2"),
        (["f.m", "n.ipynb"], "not a Jupyter notebook"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(write, tmp_path, monkeypatch, words, message):
    write("f.m", DOUBLE), write("p.py", "def f(x): return 2 * x"), write("n.ipynb", "[1")
    monkeypatch.chdir(tmp_path)
    result = run(*words)
    assert result.exit_code == 2
    assert message in result.output


def test_a_case_from_a_file(write, tmp_path):
    case = write("case.mat", "# name: x\n# type: scalar\n1234.5\n")
    result = run(
        write("f.m", DOUBLE), write("p.py", "def f(x): return min(2 * x, 1e3)"), "--case", case, "--cases", 9
    )
    assert (result.exit_code, "x = 1234.5" in result.output) == (1, True)


def test_folders_give_a_table_and_run_only_what_has_a_port(write, tmp_path):
    write("m/f.m", DOUBLE), write("m/script.m", "x = 1"), write("m/show.m", "function show(x)\nend")
    write("m/g.m", "function y = g(x)\ny = f(x) + 1;\nend")
    write("m/send.m", f"function y = send(x)\nfclose(fopen('{tmp_path}/ran', 'w')); y = x;\nend")
    write("py/a.py", "def f(x): return 2 * x"), write("py/sub/b.py", "def g(x): return 2 * x")
    write("py/send.m", "function y = send(x)\ny = x;\nend")
    report = verify(tmp_path / "m", tmp_path / "py", cases=50)
    assert {verdict.name: verdict.status for verdict in report.verdicts} == {
        "f": "same",
        "g": "differs",
        "send": "missing",
    }
    assert (report.exit_status, report["g"].worked_out, list(report.skipped)) == (
        1,
        True,
        ["script.m", "show.m"],
    )
    assert "1 of 3 functions are the same" in str(report)
    assert not (tmp_path / "ran").exists()
    assert not verify(tmp_path / "m", tmp_path / "m", cases=50)


def test_assert_equivalent_and_the_notebook_view(write):
    reference = write("f.m", DOUBLE)
    assert_equivalent(reference, lambda x: 2 * x, cases=20)
    with pytest.raises(AssertionError, match="y is 1, and should be 2"):
        assert_equivalent(reference, lambda x: x, cases=20)
    page = verify(reference, lambda x: "<script>", cases=20)._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_a_strategy_stands_in_for_a_declaration(write):
    strategy = st.tuples(st.lists(st.integers(0, 50), min_size=1, max_size=4))
    reference = write("f.m", DOUBLE)
    assert verify(reference, lambda x: 2 * x, strategy, cases=50)
    assert verify(reference, lambda x: 2 * x.clip(0, 9), strategy, cases=50)["f"].example.call == "f(10)"
    with pytest.raises(InputError, match="one for each parameter"):
        verify(reference, lambda x: x, st.tuples(st.just(1), st.just(2)), cases=5)


def test_the_same_seed_gives_the_same_report(write):
    reports = [
        str(verify(write("f.m", DOUBLE), lambda x: 2 * x + (x > 1.5), seed=seed)) for seed in (4, 4, 5)
    ]
    assert reports[0] == reports[1]
    assert reports[0].replace("seed 4", "seed 5") != reports[2]


@pytest.mark.parametrize(
    ("action", "kind"),
    [
        ("while True: pass", "timeout"),
        ("while True: print('x' * 9999)", "flood"),
        ("input()", "prompt"),
        ("sys.exit()", "exit"),
        ("os._exit(0)", "crash"),
        ("os.kill(os.getpid(), 9)", "crash"),
    ],
)
def test_a_port_that_does_not_return(check, action, kind):
    port = f"import os, sys\ndef f(x):\n if x == 0:\n  {action}\n return 2 * x"
    verdict = check("y = f(x), y = 2 * x;", port, "x", timeout=3 if kind == "flood" else 1)
    assert (verdict.status, verdict.cause.kind, verdict.example.call) == ("edge", kind, "f(0)")


@pytest.mark.parametrize("action", ["while true, end", "input('')", "exit", "kill(getpid(), 9)"])
def test_a_reference_that_does_not_return(check, action):
    with pytest.raises(OctaveCompatError, match=r"The reference .* f\(0\)"):
        check(f"y = f(x), if x == 0, {action}; end, y = x;", lambda x: x, "x", timeout=1)


def test_ctrl_c_leaves_nothing_running(write, tmp_path):
    marker, scratch = tmp_path / "looping", tmp_path / "scratch"
    scratch.mkdir()
    reference = write("f.m", DOUBLE.replace("y = 2 * x;", f"fclose(fopen('{marker}', 'w')); while true, end"))
    command = [
        sys.executable,
        "-m",
        "octave_compat",
        "verify",
        reference,
        write("p.py", "def f(x): return x"),
    ]
    process = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while not marker.exists() and process.poll() is None:
        time.sleep(0.05)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=30)[1].strip(), process.returncode) == ("Interrupted.", 130)
    assert len(children) == 2
    assert not any(child.is_running() for child in children)
    assert not list(scratch.iterdir())
