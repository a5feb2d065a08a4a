import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from octave_compat import wire
from octave_compat.errors import InputError
from octave_compat.exchange import Limit
from octave_compat.launcher import PlainLauncher
from octave_compat.octave import MFunction, OctaveProcess
from octave_compat.values import Handle, Opaque, Stopped, cell


def function(body, **neighbours):
    return MFunction.from_text(
        f"function y = f(x)\n{body}\nend\n", {f"{name}.m": text for name, text in neighbours.items()}
    )


def value(octave, body, x=1.0, **neighbours):
    (outcome,) = octave.call(function(body, **neighbours), [(x,)])
    assert outcome.error is None
    return outcome.values[0]


VALUES = [
    (np.arange(6.0).reshape(2, 3), "double"),
    (np.arange(24.0).reshape(2, 3, 4), "double"),
    (np.array([[np.nan, np.inf, -0.0, 5e-324]]), "double"),
    (np.zeros((0, 3)), "double"),
    (np.zeros((0, 0)), "double"),
    (np.array([[True, False]]), "logical"),
    (np.array([[1 + 2j], [complex(np.inf, -1)]]), "double"),
    (np.array([[1.5]], np.float32), "single"),
    (np.array([[2**62 + 1, -3]]), "int64"),
    (np.array([[200]], np.uint8), "uint8"),
    ("héllo\0 世界", "char"),
    ("", "char"),
    (np.array([["a", "b"], ["c", "d"]]), "char"),
    (cell([np.ones((2, 2)), "a", cell([])]), "cell"),
    ({"a": np.ones((1, 1)), "b": {"c": "text"}}, "struct"),
    ({}, "struct"),
    (cell([{"a": "x"}, {"a": "y"}]), "struct"),
]


@pytest.mark.parametrize(("sent", "name"), VALUES)
def test_values_keep_their_type_and_shape(octave, sent, name):
    (outcome,) = octave.apply("@(x) deal(x, class(x))", [(sent,)], nargout=2)
    assert outcome.values[1] == name
    assert wire.encode([outcome.values[0]]) == wire.encode([sent])


def test_python_numbers_arrive_as_doubles_and_vectors_as_columns(octave):
    assert value(octave, "y = x / 2;", np.int64(7)).item() == 3.5
    assert value(octave, "y = size(x);", [1, 2, 3]).tolist() == [[3, 1]]
    with pytest.raises(InputError, match="None"):
        octave.apply("@(x) x", [(None,)])


def test_awkward_results_do_not_spoil_a_batch(octave):
    assert value(octave, "y = sparse([1 0]) > 0;").tolist() == [[True, False]]
    assert value(octave, "y = eye(2);").tolist() == [[1, 0], [0, 1]]
    assert value(octave, "y = 1:3;").tolist() == [[1, 2, 3]]
    assert value(octave, "y = containers.Map();") == Opaque("containers.Map")


def test_a_handle_keeps_its_variables_and_digits(octave):
    handle = value(octave, "y = @(t) x * t + 0.12345678901234567;", 3.0)
    assert isinstance(handle, Handle)
    assert value(octave, "y = x(2);", handle).item() == 6 + 0.12345678901234567


def test_an_error_belongs_to_its_case_and_has_a_line(octave):
    first, second = octave.call(function("y = 1;\ny = [5 6](x);"), [(3,), (2,)])
    assert (first.error.identifier, first.error.file, first.error.line) == (
        "Octave:index-out-of-bounds",
        "f.m",
        3,
    )
    assert second.values[0].item() == 6


def test_a_parse_error_names_typographic_quotes(octave):
    (outcome,) = octave.call(function("y = 1;\ny = x’;"), [(1,)])
    assert (outcome.error.identifier, outcome.error.file, outcome.error.line) == ("parse", "f.m", 3)
    assert "typographic" in outcome.error.message


def test_edited_files_and_helpers_are_never_stale(octave):
    assert [value(octave, "y = g();", g=f"function y = g()\ny = {n};\nend").item() for n in range(4)] == [
        0,
        1,
        2,
        3,
    ]
    assert "undefined" in octave.call(function("y = g();"), [(1,)])[0].error.message


@pytest.mark.parametrize("name", ["save", "load", "fwrite", "zeros", "cellfun", "reshape", "cd", "evalc"])
def test_a_users_file_does_not_shadow_the_driver(octave, name):
    assert (
        value(octave, f"y = {name}();", **{name: f"function y = {name}(varargin)\ny = 41;\nend"}).item() == 41
    )
    assert octave.apply("plus", [(1, 1)])[0].values[0].item() == 2


@pytest.mark.parametrize(
    "body",
    [
        "restoredefaultpath();",
        "printf('debug> ');",
        "cd /;",
        "fclose('all');",
        "clear all;",
        "pause; figure;",
    ],
)
def test_disturbances_do_not_reach_later_replies(octave, body):
    outcomes = octave.call(function(f"{body} y = 41;"), [(1,), (2,)])
    assert [outcome.values[0].item() for outcome in outcomes] == [41, 41]
    assert octave.apply("plus", [(1, 1)])[0].values[0].item() == 2


def test_state_is_reset_between_batches(octave):
    body = (
        "global g; persistent p; g(end+1) = 1; p(end+1) = 1; y = numel(g) + numel(p); warning('off', 'all');"
    )
    assert [value(octave, body).item() for _ in range(2)] == [2, 2]
    assert octave.apply("inv", [(np.ones((2, 2)),), (np.eye(2),)])[0].singular


@pytest.mark.parametrize("call", ["input('? ')", "keyboard", "exit", "quit(3)"])
def test_prompts_and_exit_are_errors(octave, call):
    (outcome,) = octave.call(function(f"{call};"), [(1,)])
    assert outcome.error.identifier.startswith("octave_compat:")
    assert (outcome.error.file, outcome.error.line) == ("f.m", 2)


@pytest.mark.parametrize(
    ("body", "kind"),
    [("while x > 1, disp(x), end", "timeout"), ("if x > 1, kill(getpid(), 9); end", "crash")],
)
def test_a_stop_names_its_case_and_octave_recovers(octave, body, kind):
    bare = OctaveProcess(PlainLauncher())
    stopping, cases = function(f"y = x; {body}"), [(0,), (1,), (2,), (0,)]
    for call in (
        lambda cases: octave.call(stopping, cases, 1, 1),
        lambda c: bare.call(stopping, c, 1, Limit(1)),
    ):
        with pytest.raises(Stopped) as stop:
            call(cases)
        assert (stop.value.kind, stop.value.index) == (kind, 2)
        assert call([(1,)])[0].values[0].item() == 1
    bare.close()


def test_printed_text_is_kept_on_request(octave):
    assert octave.call(function("y = 1; printf('%d', x);"), [(7,)], capture=True)[0].printed == "7"


def test_threads_get_their_own_replies(octave):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: octave.apply("@(x) 2 * x", [(n,)])[0].values[0].item(), range(20)))
    assert results == list(range(0, 40, 2))


@pytest.mark.parametrize("end", ["end", ""])
def test_local_functions_and_odd_paths(octave, tmp_path, end):
    folder = tmp_path / 'é "a": b'
    folder.mkdir()
    text = f"% é\nfunction y = f(x)\ny = g(x) .+ 1;\n{end}\n"
    text += f"% inputs: x in 1:3\nfunction y = g(x)\ny = [2 4](x);\n{end}\n"
    (folder / "my-f (1).m").write_text(text, encoding="utf-16")
    whole, local = MFunction.read(folder / "my-f (1).m"), MFunction.read(f"{folder}/my-f (1).m::g")
    assert octave.call(whole, [(1,)])[0].values[0].item() == 3
    assert "`.+` as `+` on line 3" in whole.program.notes[0]
    good, bad = octave.call(local, [(2,), (3,)])
    assert (good.values[0].item(), bad.error.file, bad.error.line) == (4, "my-f (1).m", 7)
    assert (whole.declaration, local.declaration) == (None, "x in 1:3")


def test_a_scripts_functions_run_without_the_script(octave, tmp_path):
    (tmp_path / "work.m").write_text(
        "error('ran');\nfunction y = f(x)\n  % Doubles x.\n  y = 2 * x;\nend\nf(1)\n"
    )
    found = MFunction.read(f"{tmp_path}/work.m::f")
    assert (octave.call(found, [(2,)])[0].values[0].item(), found.help) == (4, "Doubles x.")
    with pytest.raises(InputError, match="script.*: f"):
        MFunction.read(tmp_path / "work.m")


def test_the_users_folder_and_settings_are_left_alone(tmp_path):
    home = tmp_path / 'a "home"'
    home.mkdir()
    files = {"octave-workspace": "mine", ".octaverc": "exit(1)", "load.m": "function load(varargin)\nend"}
    for name, text in files.items():
        (home / name).write_text(text)
    code = (
        "import os; from octave_compat.octave import Session;"
        "print(Session().apply('plus', [(1, 2)])[0].values[0].item(), os.environ['TERM'])"
    )
    from octave_compat.octave.locate import find_octave

    env = {
        **os.environ,
        "HOME": str(home),
        "TERM": "xterm",
        "OCTAVE_EXECUTABLE": str(find_octave().executable),
    }
    done = subprocess.run([sys.executable, "-c", code], cwd=home, env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("3.0 xterm\n", "")
    assert {path.name: path.read_text() for path in home.iterdir()} == files


@pytest.mark.parametrize(
    "data", [b"", b"abc", np.array([1e18]).tobytes(), np.array([1, 0, 9e9, 9e9]).tobytes()]
)
def test_damaged_tables_are_refused(data):
    with pytest.raises(ValueError):
        wire.decode(data)


@pytest.mark.parametrize("name", ["describe", "call", "run_cases", "pack", "job"])
def test_the_drivers_own_names_do_not_shadow_a_users(octave, name):
    own = MFunction.from_text(f"function y = {name}(x)\ny = x{{1}} + 1;\nend")
    assert octave.call(own, [(cell([1.0]),)])[0].values[0].item() == 2
