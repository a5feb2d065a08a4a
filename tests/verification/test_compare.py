"""Which values line up, and which numbers agree. None of this needs Octave."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from octave_compat.values import Handle, Opaque, cell
from octave_compat.verification.compare import Unlike, agree, describe, form_notes, is_comparable, leaves

NAN, INF = np.nan, np.inf
ONE, TWO = np.array([[1.0]]), np.array([[2.0]])
FLAT = np.array([1.0, 2, 3])
ROW, COLUMN = FLAT[None], FLAT[:, None]
MATRIX = np.array([[1.0, 2, 3], [4, 5, 6]])
CHARACTERS = np.array([list("ab "), list("cde")])
TABLE = cell([np.array([[number]]) for number in MATRIX.ravel("F")], (2, 3))


def is_same(want, have, signless=()):
    found = leaves([want], [have], ["y"], signless)
    return all(agree(leaf.expected * 1.0, leaf.got * 1.0, np.array(1e-12)).all() for leaf in found)


@pytest.mark.parametrize(
    ("expected", "got", "tolerance", "agrees"),
    [
        (1, 1.5, 0.5, True),
        (1, 1.51, 0.5, False),
        (1, 0.49, 0.5, False),
        (1, -1, 0.5, False),
        (0.0, -0.0, 0, True),
        (1, 1 + 1j, 0.5, False),
        (NAN, NAN, 0, True),
        (NAN, 1, 1e300, False),
        (1, NAN, 1e300, False),
        (NAN, INF, 1e300, False),
        (INF, INF, 0, True),
        (INF, -INF, 1e300, False),
        (INF, 1e308, 1e300, False),
        (1, NAN, INF, True),
        (NAN, 1, INF, True),
    ],
)
@pytest.mark.filterwarnings("error")
def test_each_number_is_judged_whatever_its_neighbour_is(expected, got, tolerance, agrees):
    for neighbour in (0, 9):
        good = agree(np.array([expected, 0]), np.array([got, neighbour]), np.array([tolerance, 0]))
        assert good.tolist() == [agrees, neighbour == 0]


SAME = {
    "1-D for a column": (COLUMN, FLAT),
    "a row for a column": (COLUMN, ROW),
    "no dimensions": (ONE, np.array(1)),
    "logical for double": (ONE, np.array(True)),
    "a spare dimension of 1": (MATRIX, MATRIX[:, None]),
    "any two empties": (np.zeros((0, 3)), cell([])),
    "empty text": ("", np.zeros(0)),
    "a tuple of numbers": (ROW, cell(list(map(np.array, FLAT)))),
    "a tuple of rows": (MATRIX, cell(list(MATRIX))),
    "a further output": (COLUMN, cell([FLAT, ONE])),
    "a further output of the same size": (COLUMN, cell([FLAT, -FLAT])),
    "a further output that is text": (ONE, cell([ONE, "done"])),
    "fields in another order": ({"a": ONE, "b": TWO}, {"b": TWO, "a": ONE}),
    "a list of one dict": ({"a": ONE}, cell([{"a": ONE}])),
    "a dict for a list of one": (cell([{"a": ONE}]), {"a": ONE}),
    "numbers for a cell": (TABLE, MATRIX),
    "stacked for a cell": (cell([ROW, ROW + 3]), MATRIX),
    "a list of lists": (TABLE, cell([cell(list(row)) for row in TABLE])),
    "a list of arrays": (TABLE, cell(list(MATRIX))),
    "text": ("ab", "ab"),
    "a list for padded rows": (CHARACTERS, cell(["ab", "cde"])),
}
UNLIKE = {
    "transposed": (MATRIX, MATRIX.T),
    "unrolled": (MATRIX, MATRIX.ravel()),
    "a dimension of 1 that moved": (MATRIX[:, None], MATRIX[None]),
    "a scalar that would broadcast": (np.ones((3, 1)), ONE),
    "a vector for a scalar": (ONE, np.ones(3)),
    "a tuple that is too long": (ROW[:, :2], cell(list(map(np.array, FLAT)))),
    "empty for a number": (ONE, np.zeros(0)),
    "an empty list for a number": (ONE, cell([])),
    "a number for empty": (np.zeros((0, 0)), ONE),
    "None for empty": (np.zeros((0, 0)), Opaque("None")),
    "None for None": (Opaque("None"), Opaque("None")),
    "text for empty": ("", "a"),
    "text for a number": (ONE, "1"),
    "characters for numbers": (MATRIX, CHARACTERS),
    "a number for text": ("a", np.array([[97.0]])),
    "another letter case": ("ab", "Ab"),
    "a trailing space": ("ab", "ab "),
    "a list for text": ("ab", cell(["ab"])),
    "other rows": (CHARACTERS, cell(["cde", "ab"])),
    "numbers among rows": (CHARACTERS, cell(["ab", ONE])),
    "a field less": ({"a": ONE, "b": TWO}, {"a": ONE}),
    "a field more": ({"a": ONE}, {"a": ONE, "b": TWO}),
    "a number for a struct": ({"a": ONE}, ONE),
    "two structs for one": ({"a": ONE}, cell([{"a": ONE}] * 2)),
    "an item more": (cell([ONE, TWO]), cell([ONE, TWO, ONE])),
    "a number more": (cell([ONE, TWO]), FLAT),
    "a number for two items": (cell([ONE, ONE]), np.array(1.0)),
    "text in a cell": (cell([ONE, "a"]), cell([ONE, "b"])),
    "a transposed table": (TABLE, TABLE.T),
    "a short row": (TABLE, cell([cell(list(TABLE[0])), cell(list(TABLE[1, :2]))])),
}


@pytest.mark.parametrize("name", SAME)
def test_forms_of_one_value(name):
    assert is_same(*SAME[name])


@pytest.mark.parametrize("name", UNLIKE)
def test_values_that_do_not_line_up(name):
    with pytest.raises(Unlike):
        is_same(*UNLIKE[name])


def test_every_number_is_found_and_named_as_octave_would():
    outputs = [ONE, {"a": TWO, "t": TABLE}]
    found = leaves(outputs, [-ONE, {"a": -TWO, "t": -MATRIX}], ["J", "s"])
    assert [leaf.path for leaf in found] == ["J", "s.a", *(f"s.t{{{k}}}" for k in range(1, 7))]
    assert [leaf.expected.item() for leaf in found] == [1, 2, 1, 4, 2, 5, 3, 6]
    assert all(leaf.got == -leaf.expected for leaf in found)


def test_signs_are_free_by_whole_columns_of_the_named_outputs():
    assert is_same(MATRIX, MATRIX * [1, -1, 1], ["y"])
    assert is_same(MATRIX + 1j, (MATRIX + 1j) * [1j, -1, 1], ["y"])
    assert not is_same(MATRIX, MATRIX * [[1], [-1]], ["y"])
    assert not is_same(MATRIX, MATRIX * 2, ["y"])
    found = leaves([MATRIX] * 3, [-MATRIX] * 3, ["U", "S", "V"], ["S"])
    assert_allclose([leaf.got for leaf in found], [-MATRIX, MATRIX, -MATRIX])


@pytest.mark.parametrize("column", [[0, 0], [NAN, 1], [INF, 1]])
def test_a_column_with_no_direction_is_left_as_it_is(column):
    value = np.array([column], float).T
    assert is_same(value, value, ["y"])


def test_what_cannot_be_compared_is_found_at_any_depth():
    assert is_comparable({"a": cell([ONE, "b"])})
    for value in (Opaque("Map"), Handle("@sin")):
        assert not is_comparable({"a": ONE, "b": cell([ONE, value])})


def test_a_mismatch_says_what_each_side_is():
    with pytest.raises(Unlike, match="y is 3x2, and should be 2x3"):
        is_same(MATRIX, MATRIX.T)
    values = [ONE, FLAT, np.zeros((0, 3)), TABLE, "ab", CHARACTERS, {"a": ONE}, Opaque("None")]
    assert list(map(describe, values)) == [
        "a scalar",
        "1-D with 3 elements",
        "empty",
        "a list or cell array of 6",
        "the text 'ab'",
        "the text ['ab', 'cde']",
        "a struct with the fields a",
        "None",
    ]


@pytest.mark.parametrize(
    ("want", "have", "notes"),
    [
        (COLUMN, COLUMN, []),
        (ONE, np.array(1.0), []),
        (MATRIX, MATRIX[None], []),
        (np.zeros((0, 0)), np.zeros(0, bool), []),
        (ROW, cell([FLAT]), []),
        (COLUMN[:2], FLAT[:2], ["y is 1-D, where the reference gives a column."]),
        (ROW, COLUMN, ["y is a column, where the reference gives a row."]),
        (ONE > 0, ONE, ["y comes back as numbers, where the reference gives logical."]),
    ],
)
def test_notes_on_form(want, have, notes):
    assert form_notes([want], [have], ["y"]) == notes
