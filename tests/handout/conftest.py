import pytest
from classroom import EXAMPLE
from click.testing import CliRunner

from octave_compat.cli import main


@pytest.fixture(scope="session")
def handout(tmp_path_factory):
    """The handout of the example class."""
    out = tmp_path_factory.mktemp("handout") / "week 1 é"
    done = CliRunner().invoke(main, ["handout", str(EXAMPLE / "assignment.toml"), "--out", str(out)])
    assert done.exit_code == 0, done.output
    return out
