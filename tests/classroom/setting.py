"""A class with staff, reached in-process (`lab`) or through a real port (`site`)."""

import time
import uuid

import pytest
from fastapi.testclient import TestClient

from unstuck.classroom.app import create_app
from unstuck.classroom.classes import create_class, join_link
from unstuck.classroom.feed import read_snapshots
from unstuck.classroom.roster import enrol
from unstuck.classroom.serving import running
from unstuck.classroom.staff import invite


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def record(code="int x;", **fields):
    plain = {"problem": "sum", "file": "sum.c", "reason": "pause", "time": time.time(), "language": "c"}
    return {"id": uuid.uuid4().hex, "code": code, **plain, **fields}


class Lab:
    def __init__(self, db, client=None, name="CS1"):
        self.db, self.client = db, client
        self.id = create_class(db, name)
        self.instructor = invite(db, self.id, "Instructor", "instructor")
        self.ta = invite(db, self.id, "Assistant", "ta")

    @property
    def link(self):
        return str(join_link(self.db, self.id))

    def call(self, token, method, path, **options):
        return self.client.request(method, f"/classes/{self.id}{path}", headers=bearer(token), **options)

    def student(self, name="Ada Lovelace", **details):
        return enrol(self.db, self.id, name, **details)

    def sync(self, joined, *records, **fields):
        body = {"sent_at": time.time(), "snapshots": records, "idle": 0, **fields}
        return self.call(joined.token, "POST", "/me/sync", json=body)

    def snapshots(self):
        return list(read_snapshots(self.db, self.id))


@pytest.fixture
def lab(db):
    return Lab(db, TestClient(create_app(db)))


@pytest.fixture
def site(db):
    with running(db):
        yield Lab(db)
