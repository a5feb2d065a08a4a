import pytest

from octave_compat.grading.names import uses


def borrowed(sources, file):
    return {use.name for use in uses(sources, file, "f") if not use.own}


@pytest.mark.parametrize(
    ("body", "calls_std"),
    [
        ("s = std(x);", True),
        ("std = std(x); s = std;", True),
        ("g = @std; s = g(x);", True),
        ("s = feval('std', x);", True),
        ('eval("s = std(x);");', True),
        ("if std(x) > 0 s = 1; end", True),
        ("s(ceil(std(x))) = 1;", True),
        ("s = inner(x);\nend\nfunction s = inner(x)\ns = std(x);", True),
        ("s = outer(x);", True),
        ("s = 1; % not std(x)", False),
        ("disp('std'); s = 1;", False),
        ("std = 2; s = std * x;", False),
        ("[a, std] = deal(1, 2); s = std;", False),
        ("for std = 1:2, s = std; end", False),
        ("r.std = 1; s = r.std;", False),
        ("g = @(std) std + 1; s = g(x);", False),
        ("s = std(x);\nend\nfunction s = std(x)\ns = 1;", False),
        ("s = 1;\nend\nfunction s = unused(x)\ns = std(x);", False),
    ],
)
def test_octave(body, calls_std):
    sources = {
        "f.m": f"function s = f(x)\n{body}\nend\n",
        "outer.m": "function s = outer(x)\ns = std(x);\nend",
    }
    assert ("std" in borrowed(sources, "f.m")) == calls_std


@pytest.mark.parametrize(
    ("source", "calls_std"),
    [
        ("def f(x): return np.std(x)", True),
        ("def f(x): return x.std()", True),
        ("def f(x):\n std = x.std()\n return std", True),
        ("from numpy import std as s\ndef f(x): return s(x)", True),
        ("def f(x):\n from numpy import std as s\n return s(x)", True),
        ("from numpy import *\ndef f(x): return std(x)", True),
        ("from numpy import std as f", True),
        ("g = np.std\ndef f(x): return g(x)", True),
        ("def f(x): return getattr(np, 'std')(x)", True),
        ("import util\ndef f(x): return util.spread(x)", True),
        ("from util import *\ndef f(x): return spread(x)", True),
        ("def f(x):\n std = 2\n return std", False),
        ("def f(std): return std", False),
        ("def f(x): return 'std'", False),
        ("def std(x): return 1\ndef f(x): return std(x)", False),
        ("from numpy import std\ndef f(x): return 1\nprint(f(1), std([1]))", False),
    ],
)
def test_python(source, calls_std):
    sources = {"work.py": source, "util.py": "def spread(x): return x.std()"}
    assert ("std" in borrowed(sources, "work.py")) == calls_std
