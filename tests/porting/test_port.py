"""The `port` command: its statuses, its files, and that its checks can fail."""

import json
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from classroom import write_files
from click.testing import CliRunner
from matplotlib import pyplot as plt

from octave_compat.cli import main
from octave_compat.porting import Checker, api, planning, port

ROOT = Path(__file__).parents[2]
TWICE = "function y = twice(x)\n% inputs: x(n,1)\ny = 2 * x;\nend\n"
COURSE = {
    "shift.m": "function y = shift(x, k)\n% inputs: x(n,1); k in 1:3\ny = x + k;\nend\n",
    "twice.m": "function y = twice(x)\ny = 2 * x;\nend\n",
    "lookup.m": "function y = lookup(table, key)\ny = table{2}(key);\nend\n",
    "show.m": "function show(x)\n% inputs: x(1,n)\nfprintf('%.3f\\n', x);\nend\n",
    "noisy.m": "function y = noisy(x)\n% inputs: x\ny = x + rand();\nend\n",
    "my demo.m": """clear all; tic
        x = load('marks.txt');
        y = shift(twice(x), 1);
        third = lookup({'a', @(k) k / 3}, 1);
        fprintf('Total: %.2f\\n', total(y)); pause
        h = plot(x, y); title('Marks'); toc
        function s = total(v)
          s = sum(v);
        end""",
    "marks.txt": "1\n2\n4\n",
    "private.txt": "not named by any file",
    "opens.m": "function ok = opens(name)\nok = fopen(name) > 0;\nend\n",
    "stops.m": "x = [1 2] * [3 4];",
    "broken.m": "function y = broken(x)\ny = x +* 2;\nend\n",
    "shell.m": "x = 1;\nsystem('touch {trace}');",
    "hidden.m": "eval(['sys' 'tem(\"touch {trace}\")']);",
    "far.m": "x = 1;\nsave('{trace}', 'x');",
    "submitWork.m": "fclose(fopen('{trace}', 'w'));",
    "lib/helper.m": "x = 1;",
}


@pytest.fixture(scope="module", autouse=True)
def few_cases():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planning, "CASE_COUNTS", (20, 10))
        yield


def run(*arguments):
    return CliRunner().invoke(main, ["port", *map(str, arguments)])


@pytest.fixture(scope="module")
def course(tmp_path_factory, few_cases):
    top = tmp_path_factory.mktemp("porting") / "l'été 2"
    trace = top.parent / "trace"
    write_files(top / "source", {name: text.replace("{trace}", str(trace)) for name, text in COURSE.items()})
    done = run(top / "source", "--out", top / "out", "--json")
    assert done.exit_code == 1, done.output
    assert not trace.exists()
    return top, {each["source"]: each for each in json.loads(done.stdout)["files"]}


@pytest.mark.parametrize(
    ("file", "status", "reason"),
    [
        ("shift.m", "verified", "21 cases (1 recorded"),
        ("twice.m", "verified", "21 cases"),
        ("lookup.m", "verified", "1 case (1 recorded"),
        ("show.m", "verified", "printed text"),
        ("my demo.m", "verified", "3 variables, printed text, plotted values"),
        ("noisy.m", "not checked", "random numbers"),
        ("opens.m", "not checked", "could not be worked out"),
        ("stops.m", "not checked", "stops.m, line 1"),
        ("broken.m", "refused", "line 2"),
        ("shell.m", "refused", "line 2: `system`"),
        ("submitWork.m", "refused", "never run"),
    ],
)
def test_statuses(course, file, status, reason):
    top, results = course
    assert results[file]["status"] == status and reason in results[file]["reason"]
    written = top / "out" / f"{file[:-2]}.py"
    assert written.exists() == (status != "refused")
    if written.exists():
        assert written.read_text().startswith("# NOT VERIFIED") == (status != "verified")


def test_only_named_data_comes_along_and_the_source_is_untouched(course):
    top, results = course
    assert {path.name for path in (top / "out").glob("*.txt")} == {"marks.txt"}
    assert {str(path.relative_to(top / "source")) for path in (top / "source").rglob("*.*")} == set(COURSE)
    assert not any("helper" in file for file in results)


def test_worked_out_inputs_are_stated_in_the_port(course):
    top, results = course
    assert (
        f"Written for these inputs: {results['twice.m']['inputs']}" in (top / "out" / "twice.py").read_text()
    )


def test_the_generated_tests_pass(course):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "not show and not twice"]
    done = subprocess.run(command, cwd=course[0] / "out", capture_output=True, text=True)
    assert done.returncode == 0 and "3 passed" in done.stdout, done.stdout


@pytest.fixture(scope="module")
def edited(course):
    with Checker(course[0] / "source", shutil.copytree(course[0] / "out", course[0] / "edited")) as opened:
        yield opened


SHIFT = "import numpy as np\ndef shift(x, k):\n    "


@pytest.mark.parametrize(
    "body",
    [
        "return x - k",
        "return x.reshape(len(x), x.shape[1]) + k",  # only for columns
        "return x + np.full(len(x), k)",  # only for 1-D
        "return x + len(range(k))",  # only for ints
        "return x + k * (type(k) is float)",  # only for floats
    ],
)
def test_a_function_must_be_right_in_every_layout(edited, body):
    path = edited.folder / "shift.py"
    before = path.read_text()
    path.write_text(SHIFT + body)
    try:
        with pytest.raises(AssertionError, match="shift.m: differs"):
            edited.require("shift.m", "x(n,1); k in 1:3", 20)
    finally:
        path.write_text(before)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Total: ", "Total: 1", "prints 'Total: 117.00' where Octave prints 'Total: 17.00'"),
        ("ml.plot(x, y)", "ml.plot(x, y + 1e-6)", "plotting call"),
        ("ml.toc(", "third += 1e-6; ml.toc(", "third is 0.33333"),
    ],
)
def test_a_script_must_print_plot_and_compute_the_same(edited, old, new, message):
    path = edited.folder / "my demo.py"
    before = path.read_text()
    path.write_text(before.replace(old, new))
    try:
        with pytest.raises(AssertionError, match=message):
            edited.require("my demo.m", variables={"third": "third"})
    finally:
        path.write_text(before)


def test_a_wrong_translation_is_marked(tmp_path, monkeypatch):
    def mistranslate(*arguments, **options):
        module = translate(*arguments, **options)["twice.m"]
        return {"twice.m": replace(module, text='"""Ported."""\n\n\ndef twice(x):\n    return x.nothing\n')}

    translate = api.translate
    monkeypatch.setattr(api, "translate", mistranslate)
    write_files(tmp_path, {"twice.m": TWICE})
    done = run(tmp_path / "twice.m", "--out", tmp_path / "out")
    lines = (tmp_path / "out" / "twice.py").read_text().split("\n")
    assert done.exit_code == 1 and lines[0].startswith("# NOT VERIFIED, differs")
    assert f"twice.py, line {lines.index('    return x.nothing') + 1}" in done.output


def test_a_port_that_is_silently_wrong_on_other_shapes_is_found(tmp_path):
    write_files(
        tmp_path,
        {
            "total.m": "function s = total(x)\ns = sum(x);\nend",
            "total.py": "import numpy as np\ndef total(x):\n    return np.sum(x)",
        },
    )
    with Checker(tmp_path / "total.m", tmp_path) as opened:
        opened.planner.plan("total.m", "x(n,1)", 20).worked_out = True
        assert opened.check("total.m", {}).other_shapes.startswith("total([")


def test_the_exercise_prints_octaves_numbers_and_draws(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "data")
    report = port(ROOT / "reference_m" / "exercise.m", tmp_path)
    assert report.exit_status == 0 and list(report.results) == ["exercise.m"]
    assert "printed text, plotted values" in report.results["exercise.m"].reason
    monkeypatch.chdir(tmp_path)
    plt.close("all")
    history = runpy.run_path("exercise.py")["exercise"]("admissions.txt", 5)[3]
    assert "fminunc: cost" in capsys.readouterr().out
    assert list(plt.gca().lines[0].get_ydata()) == list(history.ravel())
    plt.close("all")


def test_numerical_homework_is_verified(tmp_path):
    report = port(ROOT / "examples" / "porting", tmp_path)
    assert report.exit_status == 0 and len(report.results) == 5, report


def test_worked_out_vectors_lie_as_the_script_passes_them(tmp_path):
    write_files(
        tmp_path,
        {"twice.m": "function y = twice(x)\ny = 2 * x(end:-1:2) + x(1);", "demo.m": "y = twice(1:3);"},
    )
    report = port(tmp_path, tmp_path / "out")
    assert report.exit_status == 0 and report.results["twice.m"].inputs.startswith("x(1,"), report


def test_containers_tables_and_names_that_python_has(tmp_path):
    sources = {
        "select.m": "function y = select(s, x)\n"
        "% inputs: b(n,1); r(1,n); s = struct('b', b, 'in', struct('r', r), 'c', {{r, r}}); x(n,1)\n"
        "y = [x + s.b; (x' + s.in.r + s.c{2})'];\nend",
        "random.m": "function y = random(c)\n% inputs: a(n,1); b(m,1); c = {a; b}\n"
        "y = [c{1}; c{2}; size(c)'];\nend",
        "code.m": "t = csvread('t.csv', 1, 0);\ny = random({t(:, 1); t(:, 2)})",
        "t.csv": "a,b\n1,2\n3,4\n",
    }
    write_files(tmp_path, sources)
    report = port(tmp_path, tmp_path / "out")
    assert report.exit_status == 0 and "Written as random_.py" in str(report), report
    done = subprocess.run([sys.executable, "code_.py"], cwd=tmp_path / "out", capture_output=True, text=True)
    assert done.stdout.split() == ["y", "=", *"132421"], done.stderr


def test_edits_are_never_overwritten_unasked(tmp_path):
    write_files(tmp_path, {"twice.m": TWICE})
    arguments = (tmp_path / "twice.m", "--out", tmp_path)
    assert run(*arguments).exit_code == 0
    assert run(*arguments, "--inputs", "x(1,n)").exit_code == 0
    (tmp_path / "twice.py").write_text("mine")
    done = run(*arguments)
    assert done.exit_code == 2 and "--force" in done.output and (tmp_path / "twice.py").read_text() == "mine"
    assert run(*arguments, "--force").exit_code == 0 and "def twice" in (tmp_path / "twice.py").read_text()


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("absent.m", [], "no file or folder"),
        ("marks.txt", [], "not a .m file"),
        ("lib", [], "never run"),
        ("broken.m", [], "refused: line 2"),
        (".", ["--inputs", "x"], "for one function"),
        ("twice.m", ["--inputs", "x(m,"], "x(m,"),
        ("twice.m", ["--timeout", "0"], "above 0"),
    ],
)
def test_nothing_could_be_done(course, tmp_path, source, options, message):
    done = run(course[0] / "source" / source, "--out", tmp_path / "out", *options)
    assert done.exit_code == 2 and message in done.output and not (tmp_path / "out").exists()
