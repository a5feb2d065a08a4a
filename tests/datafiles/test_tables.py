import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_array_equal

from octave_compat import load
from octave_compat.datafiles import _large, _load
from octave_compat.datafiles._table import read_table
from octave_compat.errors import InputError

CLEAN = [[1.5, -2, 0], [30.25, 4e-3, 1]]
SAME = {
    "commas": "1.5,-2,0\n30.25,4e-3,1\n",
    "no last line end": "1.5, -2, 0\r\n30.25, .004, +1",
    "tabs": "1.5\t-2\t0\n30.25\t4E-03\t1\n",
    "tabs and spaces": "1.5 -2\t0\n30.25\t\t0.004 1\n",
    "lined up with tabs": "1.5\t\t-2\t\t0\n30.25\t0.004\t1\n",
    "save -ascii": " 1.50000000e+00 -2.00000000e+00 0.00000000e+00\n 3.02500000e+01 4.00000000e-03 1.0e+00\n",
    "lined up": "   1.5     -2   0\n 30.25  0.004   1\n",
    "decimal commas": "1,5;-2;0\n30,25;0,004;1\n",
    "decimal commas and tabs": "1,5\t-2\t0\n30,25\t0,004\t1\n",
    "decimal commas and spaces": "1,5 -2 0\n30,25 0,004 1\n",
    "quoted decimal commas": '"1,5",-2,0\n"30,25","0,004",1\n',
    "all quoted": '"a, b","c","d"\n"1.5","-2","0"\n"30.25","0.004","1"\n',
    "semicolons and points": "sep=;\n1.5;-2;0\n30.25;0.004;1\n",
    "bars": "1.5|-2|0\n30.25|0.004|1\n",
    "rows as in source": "1.5, -2, 0;\n30.25, 0.004, 1;\n",
    "comments": "% by me\n# 1,2,3\n1.5,-2,0 % first, of 2\n  #2\n30.25,0.004,1 # last\n",
    "header": "x1,x2,y\n1.5,-2,0\n30.25,0.004,1\n",
    "header with numbers": "Exam 1,2nd exam,Admitted\n1.5,-2,0\n30.25,0.004,1\n",
    "titles": "Résultats 2024,,\nExported,2024-01-02\n,,\na,b,c\n1.5,-2,0\n30.25,0.004,1\n",
    "title as wide as the data": "Exam scores 2024\na b c\n1.5 -2 0\n30.25 0.004 1\n",
    "empty rows": "\n1.5,-2,0\n,,\n  \n30.25,0.004,1\n\n\x1a",
    "empty columns": ",a,b,c,\n,1.5,-2,0,\n,30.25,0.004,1,\n",
    "typeset minus": "1.5,\u22122,0\n30.25,\xa00.004,1\n",
}
REFUSED = {
    "1,2,3\n4,5\n": "line 2 has 2 values, but line 1 has 3",
    "% note\n1,2\n\n3,4,5\n": "line 4 has 3 values, but line 2 has 2",
    "3\n1,2\n3,4\n": "line 2 has 2 values",
    "1,2,3\n4,5O,6\n": "line 2, column 2: '5O' is not a number",
    "1,2O,3\n4,5,6\n": "line 1, column 2: '2O'",
    "a,b,c\n1.2.3,x,y\n4,5,6\n": "line 2, column 1: '1.2.3'",
    "1O.5\n2\n": "line 1, column 1",
    "yes,no,1\n4,5,6\n": "line 1, column 1.*start it with #",
    "1,2,yes\n4,5,no\n": "line 1, column 3: 'yes'",
    "1,,3\n4,5,6\n": "line 1, column 2: a value is missing",
    "1\t2\t3\n4\t\t6\n": "line 2, column 2: a value is missing",
    "1\t\t3\n\t5\t6\n": "line 2, column 1: a value is missing",
    "1\t\t3\n4\t5\t\n": "line 2, column 3: a value is missing",
    "2024\n1.5,2.5,0\n": "line 2 has 3 values, but line 1 has 1",
    "1,2,3\n4 5 6\n": "line 2 does not separate its numbers as line 1 does",
    "1,2,\n,5,6\n": "line 2, column 1: a value is missing",
    "#N/A,2,3\n4,5,6\n": "line 1, column 1: a value is missing",
    "1,2,3\n#DIV/0!,5,6\n": "line 2, column 1: a value is missing",
    "1\t2\t#N/A\n4\t5\t#N/A\n": "line 1, column 3: a value is missing",
    "?,?,?\n4,5,6\n": "line 1, column 1: a value is missing",
    "1,50%,3\n4,60%,6\n": "'50%' is not a number",
    "1;50 %;3\n4;60 %;6\n": "'50 %' is not a number",
    "1,2\n1_000,3\n": "'1_000'",
    "1,2\nTotal,3\n": "line 2, column 1: 'Total'",
    '1,2\n"1,234.5",3\n': "thousands separators",
    "1 234\t5\n2 345\t6\n": "thousands separators",
    "1,234\t5\n12\t6\n": "line 1: the comma in '1,234' may mark decimals or thousands",
    "1,5;2\n1.234;3\n": "point on line 2 and one with a comma on line 1",
    "": "holds no numbers",
    "Dear reader\n": "does not start with a table",
    "PK\x03\x04": "Save the sheet as CSV",
}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "my données.TXT"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize("form", SAME)
def test_forms_of_one_table(saved, form):
    values = load(saved(SAME[form]))
    assert values.tolist() == CLEAN
    assert values.dtype == np.float64 and values.flags.writeable


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(saved, encoding):
    assert load(saved(SAME["commas"], encoding)).tolist() == CLEAN
    assert load(saved(SAME["titles"], encoding)).tolist() == CLEAN


@pytest.mark.parametrize("text", REFUSED)
def test_slips_are_refused_with_their_place(saved, text):
    with pytest.raises(InputError, match=REFUSED[text]):
        load(saved(text))


def test_one_row_one_column_and_special_values(saved):
    assert load(saved("1\n2\n")).shape == (2, 1)
    assert_array_equal(load(saved("NaN NA Inf -inf\n")), [[np.nan, np.nan, np.inf, -np.inf]])


@settings(max_examples=60)
@given(arrays(float, array_shapes(min_dims=2, max_dims=2)), st.sampled_from([",", ";", "\t", " ", ", "]))
def test_any_doubles_come_back_exactly(values, separator):
    text = "\n".join(separator.join(map(repr, row)) for row in values.tolist())
    assert_array_equal(read_table(text, "f").values, values, strict=True)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.txt", "wb") as file:
        file.truncate(2**30 + 1)
    with pytest.raises(InputError, match="larger than 1024 MB"):
        load(tmp_path / "huge.txt")


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (" ", "."), ("   ", "."), (";", ",")])
def test_large_tables_are_exact_without_the_careful_reader(saved, monkeypatch, separator, mark):
    random = np.random.default_rng(0)
    values = random.normal(size=(10_000, 5)) * 10.0 ** random.integers(-320, 300, size=(10_000, 5))
    rows = "".join(f" {separator.join(map(repr, row))}\r\n" for row in values.tolist()).replace(".", mark)
    monkeypatch.delattr(_load, "read_table")
    assert_array_equal(load(saved(f"Résultats\r\n\r\n{rows}", "utf-8-sig")), values, strict=True)


LATER_ROWS = [
    *("1|2", "1|2|3|4", "1||3", "||", "|2|3", "1|2|", "1|2|3|", "1|2x|3", "1|2 2|3", "1|0x10|3", "1|1_0|3"),
    *("1|1e|3", "1|-|3", "1|1.5|3", "1|1,5|3", '1|"2"|3', "1|NA|3", "nan|-inf|+3", "1|1d2|3", "1|true|3"),
    *("#N/A|2|3", "% note", "1|2|3 % note", "", " ", "1|2|3\r4|5|6", "1|2|3\f4|5|6", "1|1e999|1e-999"),
]


@pytest.mark.parametrize("row", ["7.5,8,9", "7,5;8;9", "7;8;9", " 7.5 8 9", "7.5   8   9", "7\t8\t9"])
def test_the_quick_way_never_differs_from_the_careful_one(saved, row):
    head = f"a title\n\n{row}\n"
    separator = row[row.index("8") + 1 : -1]
    taken = 0
    for later in LATER_ROWS:
        text = f"{head}{' ' * row.startswith(' ')}{later.replace('|', separator)}\n{row}\n"
        path = saved(text)
        quick = _large.read_large_table(path, head.encode())
        if quick is not None:
            assert_array_equal(quick, load(path), strict=True)
            taken += 1
    assert taken >= 3


def test_a_large_table_does_not_close_up_its_empty_cells(saved):
    with pytest.raises(InputError, match="line 30001, column 3: a value is missing"):
        load(saved(f"{1 / 3}\t\t{2 / 3}\n" * 30_000 + "4\t5\t\n"))
