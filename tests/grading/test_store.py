import pytest

from octave_compat.errors import InputError
from octave_compat.grading.store import open_store


def run(folder, **files):
    with open_store(folder) as store:
        for name, text in files.items():
            store.write(f"{name}.csv", [text])
        store.remove_stale()
    return store.edited


def contents(folder):
    return {path.name: path.read_text() for path in folder.glob("*.csv")}


def test_our_own_files_are_replaced_and_removed(tmp_path):
    run(tmp_path, a="1", b="1")
    assert run(tmp_path, a="2") == {}
    assert contents(tmp_path) == {"a.csv": "2"}


def test_an_edited_file_is_never_replaced_or_removed(tmp_path):
    run(tmp_path, a="1")
    (tmp_path / "a.csv").write_text("edited")
    assert run(tmp_path, a="1") == {"a.csv": None}
    assert run(tmp_path, a="2") == {"a.csv": "a.new.csv"}
    assert contents(tmp_path) == {"a.csv": "edited", "a.new.csv": "2"}

    (tmp_path / "a.new.csv").write_text("edited too")
    assert run(tmp_path, a="3") == {"a.csv": "a.new.new.csv"}
    run(tmp_path)
    assert contents(tmp_path) == {"a.csv": "edited", "a.new.csv": "edited too"}


def test_a_file_that_was_there_before_is_not_ours(tmp_path):
    (tmp_path / "a.csv").write_text("last year")
    run(tmp_path, a="1")
    assert contents(tmp_path) == {"a.csv": "last year", "a.new.csv": "1"}


def test_two_runs_cannot_share_a_folder(tmp_path):
    with open_store(tmp_path), pytest.raises(InputError, match="Another run"):
        run(tmp_path)


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "state.sqlite").write_text("not a database, but long enough to be read as one")
    with pytest.raises(InputError, match="Cannot use .*state.sqlite"):
        run(tmp_path)
