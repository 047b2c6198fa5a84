import time

import pytest

from tests.classroom.setting import record
from unstuck.classroom.roster import roster
from unstuck.classroom.staff import staff_for
from unstuck.history.progsnap.reader import read_log


def path_of(link):
    return "/" + link.split("/", 3)[3]


def test_the_roster_says_who_is_active_away_paused_or_gone(lab):
    lab.sync(lab.student("Active", place="B4"))
    lab.sync(lab.student("Paused"), paused=True)
    lab.call(lab.student("Left").token, "POST", "/me/leave")
    listed = lab.call(lab.ta, "GET", "/roster").json()["students"]
    assert [(one["name"], one["place"], one["state"]) for one in listed] == [
        ("Active", "B4", "active"),
        ("Left", "", "left"),
        ("Paused", "", "paused"),
    ]
    assert [one.state for one in roster(lab.db, lab.id, time.time() + 60)] == ["gone", "left", "gone"]


def test_an_open_editor_that_nobody_touches_is_away(lab, monkeypatch):
    ada, later = lab.student(), time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    lab.sync(ada, idle=600)
    assert roster(lab.db, lab.id)[0].state == "away"


def test_joining_needs_agreement_and_a_usable_name(lab):
    for body in ({"name": "Ada"}, {"name": "Ada", "agreed": False}):
        assert lab.client.post(path_of(lab.link), json=body).status_code == 422
    for name in (" ", "x" * 101, "a\0", "\u202eadA"):
        assert lab.client.post(path_of(lab.link), json={"agreed": True, "name": name}).status_code == 400
    assert "Opening this page sent nothing" in lab.client.get(path_of(lab.link), headers={"Accept": "text/html"}).text
    assert roster(lab.db, lab.id) == []


def test_the_same_name_is_another_student(lab):
    first, second = (lab.client.post(path_of(lab.link), json={"agreed": True, "name": "Ada"}).json() for _ in range(2))
    assert first["student"] != second["student"]
    assert [one.research for one in roster(lab.db, lab.id)] == [False, False]


def test_a_replaced_join_link_stops_working_and_members_stay(lab):
    old, ada = lab.link, lab.student()
    new = lab.call(lab.instructor, "POST", "/join-link").json()["link"]
    assert [lab.client.get(path_of(link)).status_code for link in (old, new)] == [404, 200]
    assert lab.sync(ada).status_code == 200


def test_staff_are_invited_and_revoked_but_one_instructor_stays(lab):
    link = lab.call(lab.instructor, "POST", "/staff", json={"name": "New"}).json()["link"]
    new = staff_for(lab.db, lab.id, link.rpartition("/")[2])
    assert (new.name, new.role) == ("New", "ta")
    assert lab.call(lab.instructor, "DELETE", f"/staff/{new.id}").status_code == 204
    assert lab.client.get(path_of(link)).status_code == 401
    own = staff_for(lab.db, lab.id, lab.instructor)
    assert "needs an instructor" in lab.call(lab.instructor, "DELETE", f"/staff/{own.id}").json()["detail"]
    assert staff_for(lab.db, lab.id, lab.instructor) == own


def test_a_cap_on_help_reaches_students_and_ends_by_itself(lab, monkeypatch):
    ada = lab.student()
    lab.call(lab.instructor, "PUT", "/help", json={"level": "off", "minutes": 90})
    answer = lab.sync(ada).json()
    assert answer["help"] == "off" and 5000 < answer["help_seconds"] <= 5400
    later = time.time() + 5401
    monkeypatch.setattr(time, "time", lambda: later)
    assert lab.sync(ada).json()["help"] == "fix"


@pytest.fixture
def download(lab, tmp_path):
    def download(**query):
        answer = lab.call(lab.instructor, "GET", "/export.zip", params=query)
        assert answer.status_code == 200, answer.text
        (tmp_path / "out.zip").write_bytes(answer.content)
        return read_log(tmp_path / "out.zip")

    return download


def test_an_export_has_pseudonyms_no_comments_and_only_those_who_agreed(lab, download):
    ada, bob = lab.student(research=True, place="B4"), lab.student("Bob")
    lab.sync(ada, record("// Ada, 2041\nint a;"))
    lab.sync(bob, record("int b;"))
    (only,) = download().snapshots
    assert (only.code, only.extra) == ("//          \nint a;", {"X-Research": "yes"})
    assert only.student != ada.student.id and only.student == download().snapshots[0].student
    everyone = download(everyone=True)
    assert (len(everyone.snapshots), everyone.for_research().snapshots) == (2, [only])
    lab.call(ada.token, "PATCH", "/me", json={"research": False})
    assert "No student" in lab.call(lab.instructor, "GET", "/export.zip").json()["detail"]


def test_a_problem_that_is_also_a_students_name_stays_one_problem(lab, download):
    for name in ("Max Weber", "Bob", "Cy"):
        lab.sync(lab.student(name, research=True), record(problem="Max.java", file="Max.java"))
    assert {(one.problem, one.file) for one in download().snapshots} == {("Max.java", "Max.java")}


def test_export_then_import_gives_what_the_server_holds(lab, download):
    error = {"text": "expected ';'", "line": 0, "column": 5, "kind": "semicolon", "explanation": "Add one."}
    repair = {"title": "Add `;`", "edits": [[5, 5, ";"]]}
    broken = record("int x // me", compiled=False, errors=[error], repair=repair, active=4.5, fix="shown")
    lab.sync(lab.student("=Ada"), broken, record(reason="ran", run="timeout", parent=broken["id"]))
    held = lab.snapshots()
    for one in held:
        one.extra = {"X-Research": "no", "X-Name": "=Ada"}
    assert download(everyone=True, names=True).snapshots == held


def test_a_lesson_and_a_problem_narrow_an_export(lab, download):
    ada = lab.student(research=True)
    lab.sync(ada, record("before"))
    starts = lab.snapshots()[0].time + 0.002
    time.sleep(0.01)
    lab.sync(ada, record("during"), record("other", problem="max"))
    lesson = {"name": "Lab 1", "starts": starts, "ends": starts + 7200}
    assert lab.call(lab.instructor, "POST", "/lessons", json=lesson).status_code == 200
    assert [one.code for one in download(lesson="lab 1", problem="sum").snapshots] == ["during"]
    for bad in (lesson, {"name": "Backwards", "starts": 2, "ends": 1}):
        assert lab.call(lab.instructor, "POST", "/lessons", json=bad).status_code == 400
    for query in ({"lesson": "Lab 9"}, {"problem": "none"}):
        assert lab.call(lab.instructor, "GET", "/export.zip", params=query).status_code in (400, 404)
