import pytest

from octave_compat.errors import InputError
from octave_compat.grading.assignment import Task, read_assignment

FUNCTION = "[functions.rms]\npoints = 10\n"


@pytest.fixture
def write(tmp_path):
    (tmp_path / "reference").mkdir()
    for name in ("rms", "spread"):
        (tmp_path / "reference" / f"{name}.m").write_text(f"function y = {name}(x)\ny = x;\nend\n")

    def write(text, encoding="utf-8"):
        (tmp_path / "assignment.toml").write_bytes(text.encode(encoding))
        return tmp_path / "assignment.toml"

    return write


def test_a_function_inherits_and_overrides_the_top_of_the_file(write):
    text = f"""
        timeout = 2
        forbid = ["eval"]
        {FUNCTION}
        [functions.spread]
        points = 2.5
        timeout = 9
        forbid = ["std"]
        inputs = "x(n,1)"
    """
    assert read_assignment(write(text)).tasks == (
        Task("rms", 10, timeout=2, forbid=("eval",)),
        Task("spread", 2.5, inputs="x(n,1)", timeout=9, forbid=("eval", "std")),
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows(write, encoding):
    text = f'title = "Régression linéaire"\n{FUNCTION}'.replace("\n", "\r\n")
    assert read_assignment(write(text, encoding)).title == "Régression linéaire"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[functions.rms]\npionts = 1", "unknown key `pionts`. Did you mean `points`"),
        (f'Title = "x"\n{FUNCTION}', "Did you mean `title`"),
        ("[function.rms]\npoints = 1", "Did you mean `functions`"),
        (f'{FUNCTION}title = "x"', "Move it to the top"),
        (f"points = 1\n{FUNCTION}", "Move it under a function's heading"),
        (f"zebra = 1\n{FUNCTION}", "The keys here are format, title"),
        ("[functions.rms]", "has no points"),
        ("[functions]\nrms = 10", "must be a table"),
        ('[functions.rms]\npoints = "ten"', "`points` is 'ten', but must be a number"),
        ("[functions.rms]\npoints = 3.333", "at most two"),
        ("[functions.rms]\npoints = -1", "`points` is -1"),
        ("[functions.rms]\npoints = nan", "`points` is nan"),
        ("[functions.rms]\npoints = true", "`points` is True"),
        ("[functions.rms]\npoints = 2,5", "not valid TOML.*line 2"),
        (f"{FUNCTION}edge_share = 50", "from 0 to 1"),
        (f'{FUNCTION}forbid = "std"', "a list of texts"),
        (f"cases = 1000000\n{FUNCTION}", "from 10 to 2000"),
        (f"format = 2\n{FUNCTION}", "a later octave-compat"),
        ("[functions.RMS]\npoints = 1", "there is no RMS.m.*Did you mean `rms`"),
        (f'reference = "elsewhere"\n{FUNCTION}', "elsewhere does not exist"),
        (f'provided = ["reference/rms.m"]\n{FUNCTION}', "both graded and provided"),
        (f'provided = ["helper.m"]\n{FUNCTION}', "helper.m does not exist"),
        ("", "lists 0 functions"),
        pytest.param("a = " + "[" * 5000, "too deeply", id="nesting"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        read_assignment(write(text))
