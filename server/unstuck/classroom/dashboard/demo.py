"""Plays the simulated lab into a class server, as if its students' editors were uploading."""

import time
from collections import deque
from dataclasses import replace

from unstuck.classroom.alerts.marks import raise_hand
from unstuck.classroom.classes import create_class
from unstuck.classroom.dashboard.simulation import OPENS_AT, simulate
from unstuck.classroom.database import Database
from unstuck.classroom.intake import Upload, store
from unstuck.classroom.lessons import add_lesson
from unstuck.classroom.roster import enrol
from unstuck.classroom.staff import invite

CLASS_NAME = "Simulated lab (no real students)"
_ANIMALS = """Otter Heron Lynx Badger Finch Gecko Marten Ibis Koala Lemur Moose Newt Osprey Panda Quail Raven Stoat
Tapir Urchin Vole Walrus Yak Zebra Alpaca Bison Crane Dingo Egret Ferret Gibbon Hare Impala Jackal Kiwi Llama Mole"""


class DemoLab:
    """A class whose lab began a while ago. Call `advance` every second or so."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.began = time.time() - OPENS_AT
        self.class_id = create_class(db, CLASS_NAME)
        self.token = invite(db, self.class_id, "Demo instructor", "instructor")
        add_lesson(db, self.class_id, "Simulated lab: loops", self.began, self.began + 3 * 3600)
        self._to_come = []
        for number, animal in enumerate(_ANIMALS.split()):
            seat = f"Row {number // 6 + 1}, seat {number % 6 + 1}"
            student = enrol(db, self.class_id, f"Simulated {animal}", seat).student
            lab = (replace(snapshot, time=self.began + (snapshot.time or 0)) for snapshot in simulate(number))
            self._to_come.append((student, deque(lab)))
        self.advance(time.time())
        raise_hand(db, self.class_id, student.id, "Should -1 count as a mark?", time.time() - 40)

    def advance(self, now: float) -> None:
        uploads = []
        for student, to_come in self._to_come:
            due = []
            while to_come and (to_come[0].time or 0) <= now:
                due.append(to_come.popleft())
            uploads.append(Upload(student, due))
        store(self._db, uploads)
