import time

import pytest

from tests.editor.client import Client
from unstuck.classroom.classes import create_class, join_link
from unstuck.classroom.database import Database
from unstuck.classroom.feed import Feed
from unstuck.classroom.roster import roster
from unstuck.classroom.serving import running


@pytest.fixture(scope="session")
def _shared_client():
    with Client() as client:
        yield client


@pytest.fixture
def client(_shared_client):
    """One server with default settings serves most tests. Each leaves it with no file open."""
    yield _shared_client
    for uri in _shared_client.texts:
        _shared_client.shut(uri)
    _shared_client.execute("unstuck.run.ended", id=0)
    _shared_client.texts.clear()
    _shared_client.received.clear()


class Lab:
    """A real class server on loopback, as its staff see it."""

    def __init__(self, db):
        self.db, self.id = db, create_class(db, "CS1")
        self.link = str(join_link(db, self.id))

    def students(self):
        return [(member.name, member.place) for member in roster(self.db, self.id)]

    def await_snapshot(self, wanted):
        deadline = time.monotonic() + 60
        while not (found := [snapshot for snapshot in Feed(self.id).read(self.db)[1] if wanted(snapshot)]):
            assert time.monotonic() < deadline, "the snapshot never arrived"
            time.sleep(0.1)
        return found[0]


@pytest.fixture
def lab(tmp_path):
    db = Database(tmp_path / "class.db")
    with running(db):
        yield Lab(db)
    db.close()
