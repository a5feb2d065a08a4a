"""Files that real Octave saves, in each format, and damaged or oversized ones."""

import io
import struct
import zlib

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from octave_compat import load
from octave_compat.errors import InputError
from octave_compat.values import Handle, cell

ONE, TWO = np.array([[1.0]]), np.array([[2.0]])
VALUES = {
    "[1 2; 3 pi]": np.array([[1, 2], [3, np.pi]]),
    "[NaN NA -Inf]": np.array([[np.nan, np.nan, -np.inf]]),
    "2": TWO,
    "true": np.array([[True]]),
    "[true false]": np.array([[True, False]]),
    "[1+2i, 3]": np.array([[1 + 2j, 3]]),
    "single(1.1)": np.array([[1.1]], np.float32),
    "single([1i 2])": np.array([[1j, 2]], np.complex64),
    "int8([1 2; 3 -4])": np.array([[1, 2], [3, -4]], np.int8),
    "intmax('uint64')": np.array([[2**64 - 1]], np.uint64),
    "0:-0.1:-0.3": np.array([[0, -0.1, -0.2, -0.3]]),
    "1:2:6": np.array([[1.0, 3, 5]]),
    "zeros(0, 3)": np.zeros((0, 3)),
    "reshape(1:8, 2, 2, 2)": np.arange(1.0, 9).reshape((2, 2, 2), order="F"),
    "eye(2, 3)": np.eye(2, 3),
    "eye(3)(:, [2 3 1])": np.eye(3)[:, [1, 2, 0]],
    "sparse([1 0; 3 0])": np.array([[1.0, 0], [3, 0]]),
    "sprintf(' two\\n# name: lines ')": " two\n# name: lines ",
    "''": "",
    "['abc'; 'def']": np.array([list("abc"), list("def")]),
    "{1, 'a'; 2i, {}}": cell([ONE, np.array([[2j]]), "a", np.empty((0, 0), object)], (2, 2)),
    "struct('a', 1, 'b', struct('c', 'x'))": {"a": ONE, "b": {"c": "x"}},
    "struct('p', {1, 2})": cell([{"p": ONE}, {"p": TWO}]),
    "struct()": {},
}


def assert_same(found, expected):
    assert type(found) is type(expected)
    if isinstance(expected, dict):
        assert found.keys() == expected.keys()
        for name in expected:
            assert_same(found[name], expected[name])
    elif isinstance(expected, np.ndarray) and expected.dtype == object:
        assert found.shape == expected.shape
        for pair in zip(found.flat, expected.flat, strict=True):
            assert_same(*pair)
    else:
        assert_array_equal(found, expected, strict=True)


@pytest.fixture
def save(octave, tmp_path):
    def run(option, *expressions):
        from octave_compat.octave import MFunction

        names = [f"v{position}" for position in range(len(expressions))]
        assignments = "\n".join(f"{n} = {e};" for n, e in zip(names, expressions, strict=True))
        function = MFunction.from_text(
            f"function y = write(path)\n{assignments}\nsave('{option}', path, 'v*');\ny = 0;\nend"
        )
        (outcome,) = octave.call(function, [(str(tmp_path / "saved.mat"),)], nargout=1)
        assert outcome.error is None
        return tmp_path / "saved.mat"

    return run


@pytest.mark.parametrize("option", ["-text", "-v6", "-v7"])
def test_every_kind_of_value(save, option):
    assert_same(load(save(option, *VALUES)), {f"v{i}": value for i, value in enumerate(VALUES.values())})


def test_other_formats(save):
    assert_same(load(save("-v4", "[1 2]")), {"v0": np.array([[1.0, 2]])})
    assert load(save("-ascii", "[1 -2; 3 4]")).tolist() == [[1, -2], [3, 4]]
    assert load(save("-text", "@sin")) == {"v0": Handle("@sin")}
    with pytest.raises(InputError, match="save -v7"):
        load(save("-binary", "1"))


def test_names_and_a_missing_suffix(tmp_path):
    savemat(tmp_path / "data.mat", {"X": 1.0, "y": 2.0})
    assert_same(load(tmp_path / "data", "y"), {"y": TWO})
    with pytest.raises(InputError, match="no variable 'Y'. It has: "):
        load(tmp_path / "data.mat", "Y")


MATRIX = "# name: a\n# type: matrix\n# rows: 2\n# columns: 2\n 1 2\n"
CELL = "# name: c\n# type: cell\n# rows: 1\n# columns: 1\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_octave_text_through_a_windows_editor(tmp_path, encoding):
    (tmp_path / "a.txt").write_text(f"{MATRIX} 3 4\n", encoding, newline="\r\n")
    assert load(tmp_path / "a.txt")["a"].tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MATRIX, "line 6: the value ends after 1 of its 2 lines"),
        (f"{MATRIX} 3\n", "line 6: the row has 1 values, not 2"),
        (f"{MATRIX} 3 4x\n", "line 6: '4x' is not a number"),
        (f"{MATRIX} 3 4\n 5 6\n", "line 7: '# name:' was expected"),
        (MATRIX.replace("2\n#", "2000000000\n#"), "more than 134,217,728 numbers"),
        ("# name: r\n# type: range\n# base, limit, increment\n1 1e12 1\n", "more than 134,217,728 numbers"),
        (CELL * 100, "more than 50 levels"),
    ],
    ids=range(7),
)
def test_damaged_octave_text(tmp_path, text, message):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        load(tmp_path / "a.txt")


def mat_bytes(value):
    stream = io.BytesIO()
    savemat(stream, {"a": value})
    return stream.getvalue()


def test_mat_files_that_would_fill_memory_are_refused(tmp_path):
    plain = mat_bytes(cell([ONE]))
    packed = zlib.compress(struct.pack("<II", 14, 600 * 2**20) + bytes(10_000))
    deep = ONE
    for _ in range(60):
        deep = cell([deep])
    files = {
        "1 GB once unpacked": plain[:128] + (struct.pack("<II", 15, len(packed)) + packed) * 2,
        "134,217,728 numbers": plain[:160] + struct.pack("<ii", 2**20, 2**20) + plain[168:],
        "does not match its size": plain[:160] + struct.pack("<ii", 2**13, 2**13) + plain[168:],
        "50 levels": mat_bytes(deep),
    }
    for message, data in files.items():
        (tmp_path / "a.mat").write_bytes(data)
        with pytest.raises(InputError, match=message):
            load(tmp_path / "a.mat")


def test_a_damaged_mat_file_never_crashes(tmp_path):
    from scipy.sparse import csc_array

    plain = mat_bytes({"x": cell([np.array([[1j]]), "text", csc_array(np.eye(2))])})
    refused = 0
    for position in range(128, len(plain), 4):
        for byte in (0, 1, 14, 200):
            (tmp_path / "a.mat").write_bytes(plain[:position] + bytes([byte]) + plain[position + 1 :])
            try:
                load(tmp_path / "a.mat")
            except InputError:
                refused += 1
    assert refused > 100
