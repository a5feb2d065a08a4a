import io
import stat
import zipfile

import pytest

from octave_compat.errors import InputError
from octave_compat.grading.intake import open_class, read_submission

FUNCTIONS = ("rms", "my_fun")


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def take(path):
    with open_class(path, FUNCTIONS) as intake:
        students = {bundle.student.label: (bundle.student, intake.read(bundle)) for bundle in intake.bundles}
        return students, intake.unassigned


def files_of(students):
    return {label: submission.files for label, (_, submission) in students.items()}


@pytest.fixture(params=["zip", "wrapped zip", "folder"])
def download(request, tmp_path):
    """Each download is read as it comes, zipped again inside a folder, and unpacked."""

    def download(files):
        if request.param == "folder":
            for name, content in files.items():
                path = tmp_path / "class" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            return take(tmp_path / "class")
        prefix = "Homework 1/" if request.param == "wrapped zip" else ""
        junk = {"__MACOSX/._x": b"", f"{prefix}.DS_Store": b""}
        (tmp_path / "class.zip").write_bytes(zipped({prefix + k: v for k, v in files.items()} | junk))
        return take(tmp_path / "class.zip")

    return download


def test_one_folder_or_file_for_each_student(download):
    students, unassigned = download(
        {
            "student01/hw/deep/rms.m": b"1",
            "student01/hw/deep/lib/util.py.txt": b"2",
            "student01/hw/deep/.ipynb_checkpoints/old.ipynb": b"junk",
            "student02.py": b"3",
            "student03.zip": zipped({"work.zip": zipped({"work/RMS (1).M": b"4"})}),
            "élève 04/report.pdf": b"5",
            "notes.docx": b"6",
            "rms.m": b"7",
        }
    )
    assert files_of(students) == {
        "student01": {"rms.m": b"1", "lib/util.py": b"2"},
        "student02": {"student02.py": b"3"},
        "student03": {"RMS.m": b"4"},
        "élève 04": {},
    }
    assert "report.pdf" in students["élève 04"][1].refused[0]
    assert [line.split(":")[0] for line in unassigned] == ["notes.docx", "rms.m"]


def test_canvas(download):
    students, unassigned = download(
        {
            "student01_LATE_4021_900_my_fun-1.m": b"new",
            "student01_LATE_4021_800_my_fun.m": b"old",
            "student01_LATE_4021_801_rms-0a1b2c3d-0000-1111-2222-0123456789ab.m": b"1",
            "twin_5001_810_part-1.py": b"2",
            "twin_5001_811_part-2.py": b"3",
            "twin_5002_812_work.py": b"old",
            "twin_5002_813_work-1.py": b"new",
            "team_2_6001_820_rms.m": b"4",
            "LATE_anon_x7Yz_830_rms.m": b"5",
            "student05_7001_text.html": b"6",
            "stray.m": b"7",
        }
    )
    assert files_of(students) == {
        "anon_x7Yz": {"rms.m": b"5"},
        "student01": {"my_fun.m": b"new", "rms.m": b"1"},
        "student05": {},
        "team_2": {"rms.m": b"4"},
        "twin (5001)": {"part-1.py": b"2", "part-2.py": b"3"},
        "twin (5002)": {"work.py": b"new"},
    }
    assert [(s.id, s.late) for s, _ in students.values()][:4] == [
        ("", True),
        ("4021", True),
        ("7001", False),
        ("6001", False),
    ]
    assert unassigned == ["stray.m: not named as Canvas names a student's files"]


def test_canvas_names_in_any_script_and_files_that_start_with_a_number(download):
    students, unassigned = download(
        {
            "छात्र_7_900_rms.m": b"1",
            "student-two_8_901_2026_work.py": b"2",
            "student03_4021_902_1_rms.m": b"3",
            "student03_LATE_4021_903_my_fun.m.m": b"4",
            "team_100_4022_904_work.py": b"5",
        }
    )
    assert [(label, s.id, s.late, *work.files) for label, (s, work) in students.items()] == [
        ("student-two", "8", False, "2026_work.py"),
        ("student03", "4021", True, "1_rms.m", "my_fun.m"),
        ("team_100", "4022", False, "work.py"),
        ("छात्र", "7", False, "rms.m"),
    ]
    assert not unassigned


def test_the_downloads_of_several_sections(download):
    students, unassigned = download(
        {
            "monday.zip": zipped({"student01_1_900_rms.m": b"1"}),
            "tuesday.zip": zipped({"student02_2_901_rms.m": b"2"}),
            "roster.csv": b"",
        }
    )
    assert files_of(students) == {"student01": {"rms.m": b"1"}, "student02": {"rms.m": b"2"}}
    assert "roster.csv: not part of a download" in unassigned[0]


@pytest.mark.parametrize(
    ("files", "labels"),
    [
        ({"all.zip": zipped({"student01/rms.m": b"", "student02/rms.m": b""})}, ["student01", "student02"]),
        ({f"all/student0{n}/work.py": b"def myFun(x): ..." for n in (1, 2)}, ["student01", "student02"]),
        ({"student01.zip": b"damaged", "student02.zip": zipped({"rms.m": b""})}, ["student01", "student02"]),
    ],
    ids=["zip", "python", "damaged"],
)
def test_a_wrapped_class_is_not_taken_for_one_student(download, files, labels):
    assert list(download(files)[0]) == labels


def test_one_student_who_hands_in_both_languages_is_no_class(tmp_path):
    work = zipped({"octave/rms.m": b"", "python/rms.py": b"def rms(x): ..."})
    (tmp_path / "student01.zip").write_bytes(work)
    assert list(take(tmp_path)[0]) == ["student01"]


def test_data_keeps_its_name_and_an_empty_submission_is_pointed_out(tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped({"a/rms.m": b"", "a/data-1.txt": b"", "b/": b""}))
    students, _ = take(tmp_path / "class.zip")
    assert list(students["a"][1].files) == ["rms.m", "data-1.txt"]
    assert "Handed in: nothing" in students["b"][1].refused[0]


def test_moodle(download):
    students, _ = download(
        {
            "Student One_11_assignsubmission_file/src/rms.m": b"1",
            "Student One_11_assignsubmission_onlinetext/onlinetext.html": b"",
            "Student Two_12_assignsubmission_file_/my_fun.m": b"2",
            "Participant_13_assignsubmission_file_my_fun.m": b"3",
            "Participant_14_assignsubmission_file_all.zip": zipped({"rms.m": b"4"}),
        }
    )
    assert files_of(students) == {
        "Participant (13)": {"my_fun.m": b"3"},
        "Participant (14)": {"rms.m": b"4"},
        "Student One": {"rms.m": b"1"},
        "Student Two": {"my_fun.m": b"2"},
    }
    assert students["Student One"][0].id == "11"


def test_blackboard(download):
    latest = "Lab_1_s_01_attempt_2026-03-02-10-00-00"
    receipt = "Nom : Student One (s_01)\r\n\r\nFichiers :\r\n"
    receipt += f"\tNom d'origine : my_fun.m\r\n\tNom : {latest}_my5ffun.m\r\n"
    students, _ = download(
        {
            "Lab_1_s_01_attempt_2026-03-01-10-00-00_rms.m": b"old",
            f"{latest}_my5ffun.m": b"new",
            f"{latest}.txt": receipt.encode(),
            "Lab_1_t_02_attempt_2026-03-01-09-00-00_rms.m": b"2",
        }
    )
    assert files_of(students) == {"s_01": {"my_fun.m": b"new"}, "t_02": {"rms.m": b"2"}}
    student, submission = students["s_01"]
    assert student.name == "Student One"
    assert "2026-03-01-10-00-00 was replaced" in submission.notes[0]


def test_gradescope(download):
    metadata = b"""
submission_9:
  :submitters:
  - {":name": Student One, ":sid": 0042, ":email": one@example.edu}
  - {":name": Student Two}
  :created_at: 2026-03-02 21:03:57.297916000 Z
submission_10:
  :submitters:
  - :name: Student Two
  :created_at: 2026-03-01 21:03:57.297916000 Z
"""
    students, _ = download(
        {
            "assignment_1_export/submission_metadata.yml": metadata,
            "assignment_1_export/submission_9/rms.m": b"new",
            "assignment_1_export/submission_10/rms.m": b"old",
            "assignment_1_export/submission_11/rms.m": b"unlisted",
        }
    )
    assert files_of(students) == {
        "Student One": {"rms.m": b"new"},
        "Student Two": {"rms.m": b"new"},
        "submission_11": {"rms.m": b"unlisted"},
    }
    assert students["Student One"][0].id == "0042"


def test_a_class_of_one_is_not_taken_for_a_wrapper(tmp_path):
    for files in ({"student01/rms.m": b"1"}, {"class/student01/rms.m": b"1"}):
        (tmp_path / "class.zip").write_bytes(zipped(files))
        assert files_of(take(tmp_path / "class.zip")[0]) == {"student01": {"rms.m": b"1"}}


def test_a_folder_round_the_class_is_opened_and_a_lone_repository_is_not(tmp_path):
    for name in (
        "a/all/student01/rms.m",
        "a/all/student02/rms.m",
        "b/student01/ex1/rms.m",
        "b/student01/ex2/f.m",
    ):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    assert list(take(tmp_path / "a")[0]) == ["student01", "student02"]
    assert list(take(tmp_path / "b")[0]) == ["student01"]


def test_a_folder_that_holds_only_the_download(tmp_path):
    (tmp_path / "submissions.zip").write_bytes(zipped({"student01_4021_900_rms.m": b"1"}))
    assert files_of(take(tmp_path)[0]) == {"student01": {"rms.m": b"1"}}


def test_entries_that_point_outside_are_refused_by_name(tmp_path):
    link = zipfile.ZipInfo("student01/my_fun.m")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    inner = zipped({"..\\up.m": b"", "rms.m": b"2"})
    files = {"student01/rms.m": b"1", link: b"../x", "a/../../x.m": b"", "/y.m": b"", "student02.zip": inner}
    (tmp_path / "class.zip").write_bytes(zipped(files))
    students, unassigned = take(tmp_path / "class.zip")
    assert files_of(students) == {"student01": {"rms.m": b"1"}, "student02": {"rms.m": b"2"}}
    assert [line.split(":")[0] for line in unassigned] == ["a/../../x.m", "/y.m"]
    assert students["student01"][1].refused == ["my_fun.m: refused, because it is a link"]
    assert "../up.m: refused" in students["student02"][1].refused[0]


def test_a_link_to_the_reference_is_not_followed(tmp_path):
    (tmp_path / "answer.m").write_text("secret")
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "rms.m").symlink_to(tmp_path / "answer.m")
    submission = read_submission(tmp_path / "work", FUNCTIONS)
    assert submission.files == {}
    assert "rms.m: refused" in submission.refused[0]


def test_what_is_too_large_deep_or_damaged_is_refused_and_the_rest_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros.m", b"0")
        archive.getinfo("zeros.m").file_size = 2**31
    deep = b""
    for _ in range(6):
        deep = zipped({"in.zip": deep})
    others = {
        "deep.zip": deep,
        "cut.zip": zipped({"a.m": b"1"})[:-9],
        "big.m": b" " * 3_000_000,
        "my_fun.mlx": b"",
    }
    for name, content in {"rms.m": b"1", **others}.items():
        (tmp_path / name).write_bytes(content)
    submission = read_submission(tmp_path, FUNCTIONS)
    assert submission.files == {"rms.m": b"1"}
    refused = "\n".join(submission.refused)
    for words in (
        "bomb.zip unpacks to more than 200 MB",
        "4 deep",
        "cut.zip is damaged",
        "2 MB",
        "live script",
    ):
        assert words in refused


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent", None, "does not exist"),
        ("class.zip", b"<html>", "not a zip file"),
        ("class.rar", b"", "neither a folder nor a .zip"),
        ("class.zip", zipped({}), "No submissions were found"),
        ("class.zip", zipped({"rms.m": b""}), "rms.m: named after a function"),
        ("class.zip", zipped({"submission_metadata.yml": b"[1"}), "submission_metadata.yml is damaged"),
    ],
    ids=range(6),
)
def test_a_download_that_cannot_be_used(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        take(tmp_path / name)
