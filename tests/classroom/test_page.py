"""The class page in a real browser."""

import os
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.classroom.setting import Lab, record
from unstuck.classroom.classes import get_class
from unstuck.classroom.database import Database
from unstuck.classroom.intake import Upload, store
from unstuck.classroom.lessons import lessons
from unstuck.classroom.serving import running
from unstuck.classroom.staff import staff_link
from unstuck.history import codec
from unstuck.history.progsnap.reader import read_log

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as driver, closing(driver.chromium.launch(executable_path=chromium)) as browser:
        yield browser.new_page(ignore_https_errors=True)


def test_an_instructor_runs_a_class_and_a_ta_looks_on(page, tmp_path):
    failures = []
    page.on("pageerror", lambda error: failures.append(error))
    page.on("dialog", lambda dialog: dialog.accept())
    shown = expect(page.locator("main"))
    with closing(Database(tmp_path / "class.db")) as db, running(db, tls=True):
        lab = Lab(db, name=MARKUP)
        page.goto(staff_link(db, lab.id, lab.instructor))
        assert lab.instructor not in page.url
        expect(page.get_by_label("Join link")).to_have_value(lab.link, timeout=30_000)

        ada = lab.student(MARKUP, place="javascript:alert(1)", research=True)
        lab.student("Bob", place="https://meet.example.edu/bob")
        store(db, [Upload(ada.student, [codec.decode(record(problem=MARKUP), "")], paused=True)])
        shown.to_contain_text("1 active · 1 paused", timeout=30_000)
        assert page.locator("#roster a").all_inner_texts() == ["meet.example.edu"]

        page.get_by_label("Most help allowed").select_option("off")
        page.get_by_role("button", name="Set", exact=True).click()
        shown.to_contain_text("Capped at the compiler's words until")
        page.get_by_label("Lesson name").fill("Lab 1")
        page.get_by_role("button", name="Add").click()
        expect(page.locator("#lessons")).to_contain_text("Lab 1")
        assert (get_class(db, lab.id).help_cap, len(lessons(db, lab.id))) == ("off", 1)
        assert page.locator("img").count() == 0

        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert len(read_log(download.value.path()).snapshots) == 1

        page.get_by_label("Manage Bob").click()
        page.get_by_role("button", name="Erase").click()
        expect(page.locator("#roster tbody tr")).to_have_count(1)

        page.get_by_label("Name", exact=True).fill("New TA")
        page.get_by_role("button", name="Invite").click()
        page.goto(page.get_by_label("Link", exact=True).input_value())
        expect(page.locator("#roster tbody tr")).to_have_count(1)
        expect(page.get_by_role("button", name="Download")).to_be_hidden()
        page.get_by_role("button", name="Sign out").click()
        shown.to_contain_text("open your staff link")
    assert failures == []
