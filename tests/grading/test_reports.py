"""The files that one class's results become, with the pages read in a real browser."""

import json
import shutil
import zipfile

import pytest
from classroom import grade, read_csv, write_files
from selenium.webdriver.common.by import By

MARKUP = "<img src=x onerror=document.title='hacked'>"
ANSWERS = {
    "Student 10_1": "return 2 * x",
    "Student 9_2": "return 3 * x",
    "=1+1_3": "return x + x + x",
    f"{MARKUP}_4": f"raise ValueError(\"</pre><script>document.title='hacked'</script>{MARKUP}\")",
    "Élève, A_5": "return 2 * x + (x == 0)",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    write_files(
        folder,
        {
            "assignment.toml": 'title = "Lab <b>1</b>"\n[functions.twice]\npoints = 10\ncases = 20\ninputs = "x"',
            "reference/twice.m": "function y = twice(x)\ny = 2 * x;\nend",
        },
    )
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for student, body in ANSWERS.items():
            archive.writestr(f"{student}_assignsubmission_file/work.py", f"def twice(x):\n    {body}\n")
        archive.writestr("stray.txt", "")
    said = grade(folder, submissions="class.zip")
    assert "stray.txt" in said and "moodle.csv" in said and "canvas.csv" not in said
    return folder / "results"


def column(browser, number):
    return [cell.text for cell in browser.find_elements(By.CSS_SELECTOR, f"#marks td:nth-child({number})")]


def test_grades_csv_keeps_names_as_text(results):
    rows = read_csv(results / "grades.csv")
    assert list(rows[0])[:3] == ["student", "twice", "total"]
    totals = {row["student"]: row["total"] for row in rows}
    assert totals == {"Student 10": "10", "Student 9": "0", "'=1+1": "0", MARKUP: "0", "Élève, A": "5"}


def test_the_moodle_worksheet(results):
    rows = {row["Identifier"]: row for row in read_csv(results / "moodle.csv")}
    assert (rows["Participant 1"]["Grade"], rows["Participant 1"]["Last modified (grade)"]) == ("10", "-")
    assert rows["Participant 3"]["Full name"] == "'=1+1"
    assert "<script" not in rows["Participant 4"]["Feedback comments"]


def test_the_canvas_gradebook(results):
    folder = results.parent
    write_files(folder, {"canvas/student01_LATE_4021_9_twice-1.m": "function y = twice(x)\ny = x + x;\nend"})
    shutil.copytree(results, folder / "for-canvas")  # for its cases
    grade(folder, submissions="canvas", out="for-canvas")
    assert (folder / "for-canvas" / "canvas.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab <b>1</b>",
        "Points Possible,,,,,10",
        "student01,4021,,,,10",
    ]


def test_the_json_has_a_version_and_lists_what_was_not_assigned(results):
    document = json.loads((results / "results.json").read_text())
    assert (document["format"], document["out_of"], len(document["students"])) == (1, 10, 5)
    assert document["unassigned"][0].startswith("stray.txt")


def test_the_table_sorts_names_naturally_and_marks_as_numbers(results, browser):
    browser.get((results / "index.html").as_uri())
    student, _, total = browser.find_elements(By.CSS_SELECTOR, "#marks th button")
    total.click()
    assert column(browser, 3) == ["0", "0", "0", "5", "10"]
    total.click()
    assert column(browser, 3) == ["10", "5", "0", "0", "0"]
    student.click()
    assert column(browser, 1)[-3:] == ["Élève, A", "Student 9", "Student 10"]


def test_the_class_page_groups_equal_faults_and_shows_the_spread(results, browser):
    browser.get((results / "index.html").as_uri())
    groups = [group.text for group in browser.find_elements(By.CSS_SELECTOR, ".fault .students")]
    assert groups == ["=1+1, Student 9", MARKUP, "Élève, A"]
    counts = [bar.text for bar in browser.find_elements(By.CSS_SELECTOR, "#spread b")]
    assert counts == ["3", "", "", "", "", "1", "", "", "", "", "1"]
    assert "stray.txt" in browser.find_element(By.ID, "attention").text


def test_names_and_messages_stay_text_and_nothing_is_loaded(results, browser):
    browser.get((results / "index.html").as_uri())
    assert browser.find_element(By.TAG_NAME, "h1").text == "Lab <b>1</b>"
    assert not browser.find_elements(By.CSS_SELECTOR, "img, link, [src]")
    assert len(browser.find_elements(By.TAG_NAME, "script")) == 1

    browser.get(browser.find_element(By.LINK_TEXT, MARKUP).get_attribute("href"))
    assert browser.title == f"{MARKUP}: Lab <b>1</b>"
    assert "</pre><script>document.title='hacked'</script>" in browser.find_element(By.TAG_NAME, "main").text
    assert not browser.find_elements(By.CSS_SELECTOR, "img, link, script, [src]")
