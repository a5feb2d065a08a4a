import textwrap

import pytest

from octave_compat import verify
from octave_compat.verification import engine


@pytest.fixture(autouse=True)
def time_to_shrink(monkeypatch):
    """So that the smallest input does not depend on how busy the machine is."""
    monkeypatch.setattr(engine, "SHRINK_SECONDS", 60)


@pytest.fixture
def write(tmp_path):
    def write(name, text, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), **options)
        return path

    return write


@pytest.fixture
def check(write, monkeypatch):
    """The verdict on Python source, or a callable, as a port of the Octave function `f`. Nothing is shrunk."""
    monkeypatch.setattr(engine, "SHRINK_SECONDS", 0)

    def check(reference, port, inputs, file="port.py", **options):
        if isinstance(port, str):
            port = write(
                file, ("" if file.endswith(".m") else "import numpy as np\n") + textwrap.dedent(port)
            )
        name = reference.split("(")[0].split()[-1]
        path = write(f"original/{name}.m", f"function {reference}\nend\n")
        return verify(path, port, inputs, **{"cases": 200, **options}).verdicts[0]

    return check
