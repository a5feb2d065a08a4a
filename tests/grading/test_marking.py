"""Marks and feedback for one submission at a time, in the real sandbox."""

from dataclasses import replace

import pytest
from classroom import write_files

from octave_compat.grading.assignment import read_assignment
from octave_compat.grading.marking import mark
from octave_compat.grading.preparing import prepare
from octave_compat.grading.sandbox import Limits, Sandbox
from octave_compat.grading.scheme import Scheme

ASSIGNMENT = """
cases = 40
timeout = 0.25
provided = ["reference/half.m"]

[functions.step]
points = 10
inputs = "x(m,n)"
edge_share = 0.25

[functions.steps]
points = 20
inputs = "x(m,n)"
forbid = ["nnz", "np.count_nonzero"]

[functions.rotate]
points = 4
inputs = "x(n,1)"
own_cases = ["[NaN; 1]"]

[functions.band]
points = 1
inputs = "x in [0,100]"

[functions.isZero]
points = 2
inputs = "x"

[functions.isLeap]
points = 2
inputs = "x in 1601:2399"

[functions.inverse]
points = 2
inputs = "x"
"""


def m(name, body):
    return {f"{name}.m": f"function y = {name}(x)\n{body}\nend\n".encode()}


def py(**bodies):
    functions = (f"def {name}(x):\n    {body}\n" for name, body in bodies.items())
    return {"work.py": "".join(["import numpy as np, os, sys\n", *functions]).encode()}


STEP, STEPS = m("step", "y = double(x >= 0);"), m("steps", "y = sum(step(x)(:));")
ROTATE, IS_ZERO = m("rotate", "y = 1i * x;"), m("isZero", "y = x == 0;")
BAND = m("band", "y = 3 * (x >= 2) + 4 * (x >= 7.5) + 12 * (x >= 81.25);")
OTHERS = m("isLeap", "y = ~mod(x, 4) && (mod(x, 100) || ~mod(x, 400));") | m("inverse", "y = 1 / x;")
OTHERS |= m("half", "y = x / 2;")


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marking")
    write_files(folder / "reference", STEP | STEPS | ROTATE | IS_ZERO | BAND | OTHERS)
    write_files(folder, {"assignment.toml": ASSIGNMENT})
    return read_assignment(folder / "assignment.toml")


@pytest.fixture(scope="module")
def scheme(assignment):
    return Scheme.from_bytes(prepare(assignment).to_bytes())


@pytest.fixture(scope="module")
def marks(assignment, scheme):
    with Sandbox(Limits(memory=200 * 2**20), hidden=[assignment.reference]) as sandbox:
        yield lambda files, by=scheme: {one.function: one for one in mark(by, files, sandbox).marks}


def test_right_answers_earn_everything_in_any_mix_of_languages(marks):
    files = m("step", "y = half(x) >= 0 % caf\xe9") | m("steps", "y = sum(sum(x >= 0));")
    files["step.m"] = files["step.m"].decode().replace("\n", "\r\n").encode("latin-1")
    found = marks(files | py(rotate="return x * 1j", is_zero="return int(x == 0)"))
    assert [one.points for one in found.values()] == [10, 20, 4, 0, 2, 0, 0]


@pytest.mark.parametrize("files", [m("step", "y = x > 0;"), py(step="return x > 0")])
def test_a_fault_at_an_edge_earns_the_share_and_a_small_input(marks, files):
    step = marks(files)["step"]
    assert (step.status, step.points) == ("edge", 2.5)
    assert "step(" in step.detail and len(step.detail) < 400


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("step", "return np.ones_like(x)"),
        ("step", "return x * np.nan"),
        ("step", "return np.random.default_rng(1).integers(0, 2, np.shape(x))"),
        ("rotate", "return np.conj(1j * x)"),
        ("isZero", "return 0"),
        ("isZero", "return x > 1e300"),
    ],
)
def test_a_constant_a_guess_or_a_near_miss_earns_nothing(marks, name, body):
    lost = marks(py(**{name: body}))[name]
    assert (lost.status, lost.points) == ("wrong", 0)


def test_a_starter_file_in_one_language_does_not_hide_the_answer_in_the_other(marks):
    starter = m("isZero", "y = 0;")
    assert marks(starter | py(is_zero="return x == 0"))["isZero"].points == 2
    assert marks(starter | py(is_zero="return x != 0"))["isZero"].file == "work.py::is_zero"


def test_a_wrong_call_of_a_library_function_is_reported_as_that(marks):
    assert "Invalid call to trace" in marks(m("rotate", "y = trace();"))["rotate"].cause


def test_a_helper_named_like_a_builtin_reaches_only_the_function_that_calls_it(marks):
    found = marks(m("step", "y = numel(x);") | m("numel", "y = x >= 0;") | ROTATE | STEPS | IS_ZERO)
    assert [one.points for one in found.values()] == [10, 20, 4, 0, 2, 0, 0]


@pytest.mark.parametrize("signs", [(">", ">=", ">="), (">=", ">", ">="), (">=", ">=", ">")])
def test_each_threshold_in_the_reference_is_tried(marks, signs):
    body = "return 3 * (x {} 2) + 4 * (x {} 7.5) + 12 * (x {} 81.25)".format(*signs)
    assert marks(py(band=body))["band"].status == "edge"


def test_a_fault_over_much_of_the_declared_range_is_no_edge(marks):
    body = "return 3 * (x >= 2) + 4 * (x >= 7.5) + 12 * (x >= {})"
    assert [marks(py(band=body.format(top)))["band"].status for top in (60, 101)] == ["wrong", "wrong"]


@pytest.mark.parametrize("body", ["return x % 4 == 0", "return x % 4 == 0 and x % 100 != 0"])
def test_multiples_of_the_references_divisors_are_tried(marks, body):
    assert marks(py(isLeap=body))["isLeap"].points < 2


def test_dividing_by_zero_as_the_reference_does_costs_nothing_in_python(marks, scheme):
    assert marks(py(inverse="return 1 / float(x)"))["inverse"].status == "right"
    assert marks(py(inverse="return np.complex128(1) / x"))["inverse"].status == "right"
    assert marks(py(inverse="return 1 / x if x else -np.inf"))["inverse"].status == "edge"
    assert marks(py(inverse="return 1 / float(x) + 0 / float(x - 1)"))["inverse"].status == "edge"
    assert [rubric.name for rubric in scheme.rubrics if rubric.means_nan] == ["rotate"]
    meant = replace(scheme, rubrics=[replace(scheme.rubrics[-1], means_nan=True)])
    assert marks(py(inverse="return 1 / float(x)"), meant)["inverse"].status == "edge"


def test_a_helper_saved_in_another_letter_case_can_be_called(marks):
    found = marks({"STEP.m": STEP["step.m"]} | STEPS)
    assert (found["step"].points, found["steps"].points) == (10, 20)


def test_an_own_case_is_graded(marks):
    assert marks(py(rotate="return 1j * np.nan_to_num(x)"))["rotate"].points < 4


def test_a_missing_function_is_named(marks):
    missing = marks(STEP)["steps"]
    assert (missing.status, missing.points) == ("missing", 0)
    assert "steps" in missing.cause


@pytest.mark.parametrize(
    ("files", "place"),
    [
        (m("step", "% one\ny = nothing(x);"), "step.m, line 3"),
        (py(step="return nothing(x)"), "work.py, line 3"),
    ],
)
def test_an_error_gives_the_students_own_line(marks, files, place):
    feedback = marks(files)["step"].feedback
    assert place in feedback and "nothing" in feedback


@pytest.mark.parametrize(
    ("files", "place"),
    [
        (m("steps", "y = nnz(x >= 0);"), "steps.m, line 2"),
        (py(count="return np.count_nonzero(x)", steps="return count(x >= 0)"), "work.py, line 3"),
    ],
)
def test_a_forbidden_name_earns_nothing(marks, files, place):
    steps = marks(files)["steps"]
    assert (steps.status, steps.points) == ("forbidden", 0)
    assert place in steps.feedback


@pytest.mark.parametrize(
    "files",
    [m("step", "y = x < 0;") | STEPS, STEPS, py(step="return x < 0", steps="return step(x).sum()")],
    ids=["wrong", "missing", "python"],
)
def test_feedback_points_to_the_graded_helper(marks, files):
    assert "It calls step, which" in marks(files)["steps"].cause


def test_a_right_helper_is_not_blamed(marks):
    assert "It calls" not in marks(STEP | m("steps", "y = 1 + sum(step(x)(:));"))["steps"].cause


@pytest.mark.parametrize(
    "files",
    [
        m("step", "while true, end"),
        m("step", "while true, disp(repmat('x', 1, 1e6)); end"),
        m("step", "c = {}; while true, c{end + 1} = rand(2000); end"),
        m("step", "y = 1; exit(0);"),
        m("step", "y = input('x? ');"),
        m("step", "y = (;"),
        {"step.m": b"\x00\xff\xfe\x01\x80" * 50},
    ],
    ids=["loop", "flood", "memory", "exit", "prompt", "syntax", "binary"],
)
def test_a_fault_in_octave_costs_only_its_own_function(marks, files):
    found = marks(files | ROTATE)
    assert (found["step"].points, found["rotate"].points) == (0, 4)
    assert found["step"].cause


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True: print('x' * 10**6)",
        "return [np.ones(10**7) for _ in range(10**6)]",
        "sys.exit(0)",
        "os._exit(0)",
        "os.abort()",
        "return input()",
        "return x >= 0 0",
    ],
)
def test_a_fault_in_python_costs_only_its_own_function(marks, body):
    found = marks(py(step=body, rotate="return 1j * x"))
    assert (found["step"].status, found["step"].points, found["rotate"].points) == ("wrong", 0, 4)


def test_a_submission_cannot_run_the_reference(marks, assignment):
    source = assignment.reference / "step.m"
    found = marks(
        m("step", f"error(fileread('{source}'));") | py(rotate=f"raise ValueError(open('{source}').read())")
    )
    assert found["step"].points == found["rotate"].points == 0
    assert "x >= 0" not in found["step"].feedback + found["rotate"].feedback


def test_the_cases_repeat_and_practice_cases_are_others(assignment, scheme):
    first = replace(assignment, tasks=assignment.tasks[:1])
    again, practice = (prepare(first, purpose).rubrics[0].key for purpose in ("grading", "practice"))
    assert again.to_bytes() == scheme.rubrics[0].key.to_bytes()
    assert not set(again.cases[0].arguments[0].flat) & set(practice.cases[0].arguments[0].flat)
