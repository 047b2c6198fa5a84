"""The grid, the summary, the class list and merged problems."""

import csv
import io
import time

import pytest
from fastapi.testclient import TestClient

from tests.struggle.test_marks import failing
from tests.struggle.test_queue import BROKEN, GOOD, Seated, queue, stuck
from tests.struggle.typist import program
from unstuck.classroom.app import create_app
from unstuck.classroom.class_list import parse_names
from unstuck.classroom.feed import Feed
from unstuck.classroom.retention import DAY, expire
from unstuck.classroom.roster import erase_student


def get(lab, path, **query):
    return lab.call(lab.ta, "GET", path, params=query).json()


def cells(lab):
    found = get(lab, "/lab/grid")
    return {row["name"]: dict(zip(found["problems"], row["cells"], strict=True)) for row in found["students"]}


def works(lab, name, problem="sum", ago=60):
    student = Seated(lab, name, ago=ago)
    student.problem = problem
    student.writes(GOOD, after=60)
    return student.uploads()


def test_the_grid_has_each_state_and_counts_time_once(lab):
    stuck(lab, "Stuck", 9)
    works(lab, "Working", "maze")
    lab.student("Absent")
    passed = works(lab, "Passed")
    passed.tests([], after=0)
    passed.uploads()
    first = cells(lab)
    states = {name: [cell and cell["state"] for cell in row.values()] for name, row in first.items()}
    assert states == {
        "Absent": [None, None],
        "Passed": [None, "passed"],
        "Stuck": [None, "stuck"],
        "Working": ["working", None],
    }
    assert first["Stuck"]["sum"]["minutes"] == 9
    lab.client = TestClient(create_app(lab.db))
    assert cells(lab) == first


def test_a_summary_keeps_to_its_lesson_and_says_whom_to_follow_up(lab):
    stuck(lab, "Ada", 20)
    failing(lab, "Ben")
    works(lab, "Fine")
    works(lab, "Yesterday", ago=DAY)
    typing = works(lab, "Typing")
    typing.writes(program("int total = 0;", "total = 1;", "total ="), after=0)
    typing.uploads()
    lab.call(lab.instructor, "PUT", "/class-list", json={"text": "Ada\nZed Missing"})
    lesson = {"name": "Lab 1", "starts": time.time() - 3600, "ends": time.time() + 60}
    lab.call(lab.instructor, "POST", "/lessons", json=lesson)
    found = get(lab, "/summary/figures", lesson="Lab 1")
    assert {person["name"]: person["follow_up"] for person in found["people"] if person["follow_up"]} == {
        "Ada": ["sum: did not compile for 20 min of 20 min"],
        "Ben": ["sum: 2 of 5 tests still failing after 12 min"],
        "Yesterday": ["sent no work"],
        "Zed Missing": ["has not joined"],
    }
    assert [(one["students"], one["times"]) for one in found["mistakes"]] == [(1, 3), (1, 3), (1, 1)]
    assert found["mistakes"][0]["title"] == "Failed the test “empty” of sum"
    assert get(lab, "/summary/figures")["problems"][0]["students"] == 5


def test_a_mistake_that_stays_is_made_once_through_reopening_other_files_and_restarts(lab):
    ada = stuck(lab, "Ada")

    def made():
        ada.uploads()
        # Her clock runs some seconds ahead, and so may be in the next minute.
        return [one["times"] for one in get(lab, "/summary/figures", until=time.time() + 60)["mistakes"]]

    ada.writes(BROKEN, after=1, reason="open")
    ada.writes(BROKEN + "\n", after=1)
    assert made() == [1]
    for ada.file, code in (("other.c", GOOD), ("sum.c", BROKEN)):
        ada.writes(code, after=1)
    assert made() == [1]
    lab.client = TestClient(create_app(lab.db))
    ada.writes(BROKEN + "\n", after=1)
    assert made() == [1]
    ada.writes(GOOD, after=1)
    ada.writes(BROKEN, after=1)
    assert made() == [2]


def test_one_who_is_reading_a_file_has_started_it(lab):
    ada = Seated(lab, "Ada")
    ada.writes(BROKEN, after=0, reason="open")
    ada.uploads()
    assert cells(lab)["Ada"]["sum"]["state"] == "working"
    assert [one["name"] for one in get(lab, f"/students/{ada.student}/work")["problems"]] == ["sum"]


def test_the_csv_runs_no_formula(lab):
    works(lab, '=HYPERLINK("x"), Zoë', problem="\t@SUM(1);=2")
    text = lab.call(lab.ta, "GET", "/summary/students.csv").content.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text)))[1][:3] == ['\'=HYPERLINK("x"), Zoë', "'\t@SUM(1);=2", "1"]
    assert lab.call(lab.ta, "GET", "/summary/mistakes.csv").status_code == 200


def test_a_students_page_has_their_code_days_later(lab):
    ada = works(lab, "Ada", ago=3 * DAY)
    found = get(lab, f"/students/{ada.student}/work")
    assert (found["evidence"]["versions"][0]["code"], found["problems"][0]["cell"]["state"]) == (GOOD, "started")


def test_an_erased_student_leaves_the_grid_and_the_summary(lab):
    ada = stuck(lab, "Ada")
    assert get(lab, f"/students/{ada.student}/work")["mistakes"]
    erase_student(lab.db, lab.id, ada.student)
    assert (cells(lab), get(lab, "/summary/figures")["mistakes"]) == ({}, [])


@pytest.mark.parametrize(
    "text",
    [
        "Ada Lovelace\nZoë O'Neil\n",
        "\ufeffName\r\n\r\nAda Lovelace\r\nZoë O'Neil",
        "Ada Lovelace <ada@example.edu>\nZoë O'Neil 20270001",
        "CS1 roster\t\t\nID\tFirst name\tLAST NAME\tGroup\n1\tAda\tLovelace\tA\n\t\t\n2\tZoë\tO'Neil\tB",
        'Student;E-mail\n"Ada Lovelace";ada@example.edu\nZoë O\'Neil;zoe@example.edu',
    ],
)
def test_a_class_list_is_read_as_it_is_pasted(text):
    assert parse_names(text) == ["Ada Lovelace", "Zoë O'Neil"]


def test_the_class_list_shows_who_has_not_joined_and_expires(lab):
    for name in ("ada lovelace", "Zoe ONeil", "Wei Chen", "Grace Hopper", "Guest"):
        lab.student(name)
    text = "Lovelace, Ada\nZoë O'Neil\nChen Wei\nChen Wei\nGrace Brewster Hopper\nAlan Turing"
    assert lab.call(lab.instructor, "PUT", "/class-list", json={"text": text}).status_code == 204
    assert get(lab, "/class-list") == {"listed": 6, "missing": ["Chen Wei", "Alan Turing"], "unlisted": ["Guest"]}
    assert lab.call(lab.instructor, "PUT", "/class-list", json={"text": "123\n456"}).status_code == 400
    expire(lab.db, time.time() + 366 * DAY)
    assert get(lab, "/class-list")["listed"] == 0


def test_two_students_of_one_name_are_told_apart(lab):
    first, _ = stuck(lab, "Wei Chen"), stuck(lab, "wei chen")
    assert len({item["name"].casefold() for item in queue(lab)}) == 2
    lab.call(lab.instructor, "PUT", f"/students/{first.student}/label", json={"label": "group B"})
    assert (
        {one["name"] for one in get(lab, "/roster")["students"]}
        == set(cells(lab))
        == {"Wei Chen (group B)", "wei chen"}
    )


def test_merged_files_are_one_problem_everywhere_until_they_are_split(lab):
    for number, problem in enumerate(["sum.c", "sum.c", "Sum1.c", "my sum.c"]):
        student = Seated(lab, f"Student {number}", ago=120)
        student.problem = problem
        student.writes(BROKEN, after=0)
        student.writes(BROKEN + "\n", after=120)
        student.uploads()
    feed = Feed(lab.id, "sum")
    assert (feed.read(lab.db)[1], queue(lab)) == ([], [])
    for names, into in ((["sum.c", "Sum1.c"], "sum.c"), (["sum.c", "my sum.c"], "sum")):
        assert lab.call(lab.instructor, "POST", "/merges", json={"names": names, "into": into}).status_code == 204
    assert get(lab, "/overview")["problems"] == [{"name": "sum", "students": 4, "snapshots": 8}]
    assert get(lab, "/lab/grid")["problems"] == [item["problem"] for item in queue(lab)] == ["sum"]
    assert [snapshot.problem for snapshot in feed.read(lab.db)[1]] == ["sum"] * 8
    lab.call(lab.instructor, "DELETE", "/merges", params={"problem": "sum"})
    assert len(get(lab, "/lab/grid")["problems"]) == 3
