"""Each class as it works now. A process follows the stored snapshots by itself, so uploads never wait for scoring."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from unstuck.classroom.alerts.installed import SlowScorer, class_model
from unstuck.classroom.alerts.learning import calibrate, episode_row, store_episodes
from unstuck.classroom.database import Database
from unstuck.classroom.feed import read_snapshots
from unstuck.classroom.roster import Member, roster
from unstuck.classroom.tables import classes, snapshots, students
from unstuck.history.snapshot import IDLE_SECONDS, Snapshot
from unstuck.struggle.alerts import Alarm, Alert, Policy
from unstuck.struggle.live import rescore
from unstuck.struggle.model import Model
from unstuck.struggle.watch import Watch

_REPLAY_SECONDS = 30 * 60.0  # how far back a process reads when it starts: enough to find every alert again
_FORGET_SECONDS = 2 * 3600.0  # after so long without a snapshot, a student's open errors count as unresolved
_LEARN_SECONDS = 60.0
_ROUND_SECONDS = 5.0


@dataclass(slots=True)
class Desk:
    watch: Watch
    alarm: Alarm
    snapshot_at: float = 0.0
    counted_to: float = 0.0  # the date up to which `idle` is counted
    idle: float = 0.0  # seconds of reading and thinking since the latest snapshot
    alert: Alert | None = None


class Lab:
    def __init__(self, db: Database, class_id: str, policy: Policy) -> None:
        self.db, self.class_id, self.policy = db, class_id, policy
        self.desks: dict[str, Desk] = {}
        self.members: list[Member] = []
        self.rooms: set[str] = set()  # the ids of the items for the room that are up
        self.slow_scorer: SlowScorer | None = None
        self.model: Model | None = None
        self._seq: int | None = None
        self._episodes: list[dict[str, Any]] = []
        self._learn(time.time())

    def catch_up(self, now: float) -> None:
        with self.db.read() as connection:
            last = connection.scalar(select(classes.c.last_seq).where(classes.c.id == self.class_id)) or 0
        if now - self._learned_at > _LEARN_SECONDS:
            self._learn(now)
        if last != self._seq:
            since = now - (_REPLAY_SECONDS if self._seq is None else _FORGET_SECONDS)
            window = snapshots.c.seq > (self._seq or 0), snapshots.c.seq <= last
            new, self._seq = list(read_snapshots(self.db, self.class_id, None, since, None, *window)), last
            self._take(new)
        self.members = roster(self.db, self.class_id, now)
        members = {member.id: member for member in self.members}
        for student, desk in list(self.desks.items()):
            if student not in members or now - desk.snapshot_at > _FORGET_SECONDS:
                self._forget(student, erased=student not in members)
                continue
            # Only time that ends in a sign of life counts, so walking away from an error never raises an alert.
            if (active_at := members[student].active_at) > desk.counted_to:
                desk.idle += min(active_at - desk.counted_to, IDLE_SECONDS)
                desk.counted_to = active_at
            desk.alert = desk.alarm.check(desk.idle)
        if self.slow_scorer:
            self.slow_scorer.keep_up(
                [(desk.watch, desk.watch.current) for desk in self.desks.values() if desk.watch.current]
            )

    def save(self) -> None:
        if self._episodes:
            store_episodes(self.db, self._episodes)
            self._episodes = []

    def _take(self, new: list[Snapshot]) -> None:
        """In rounds of one snapshot for each student, so that a round's errors are scored together."""
        assert self.model
        rounds: list[list[Snapshot]] = []
        counts: dict[str, int] = {}
        for snapshot in new:
            counts[snapshot.student] = turn = counts.get(snapshot.student, -1) + 1
            if turn == len(rounds):
                rounds.append([])
            rounds[turn].append(snapshot)
        for batch in rounds:
            moved = [(desk, snapshot) for snapshot in batch if (desk := self._observe(snapshot, self.model))]
            if not self.slow_scorer:
                rescore(self.model, [(desk.watch, desk.watch.work_on(snapshot)) for desk, snapshot in moved])
            for desk, _ in moved:
                desk.alarm.check()

    def _observe(self, snapshot: Snapshot, model: Model) -> Desk | None:
        if snapshot.student not in self.desks:
            watch = Watch(self.calibration)
            self.desks[snapshot.student] = Desk(watch, Alarm(watch, self.policy))
        desk, moment = self.desks[snapshot.student], snapshot.time or 0.0
        if moment < desk.snapshot_at - IDLE_SECONDS:  # the backlog of another machine that was offline
            return None
        desk.snapshot_at, desk.counted_to, desk.idle = max(moment, desk.snapshot_at), moment, 0.0
        self._episodes += [episode_row(self.class_id, ended, snapshot, model) for ended in desk.watch.observe(snapshot)]
        return desk

    def _forget(self, student: str, erased: bool) -> None:
        assert self.model
        files = self.desks.pop(student).watch.files.values()
        if erased:
            self._episodes = [row for row in self._episodes if row["student_id"] != student]
            return
        for work in files:
            unresolved = (episode for episode in work.tracker.open if not episode.draft)
            self._episodes += [episode_row(self.class_id, episode, work.latest, self.model) for episode in unresolved]

    def _learn(self, now: float) -> None:
        self.save()
        model = class_model(self.db, self.class_id, self.model)
        if model is not self.model:
            self.model, self.slow_scorer = model, SlowScorer(model) if model.encoder else None
            for desk in self.desks.values():
                for episode in desk.watch.unresolved():
                    episode.score, episode.first_score = 0.0, None
        self.calibration, self.editors_calibration = calibrate(self.db, self.class_id, model)
        for desk in self.desks.values():
            desk.watch.calibration = self.calibration
        self._learned_at = now


class Labs:
    """The classes that this process follows."""

    def __init__(self, db: Database, policy: Policy | None = None) -> None:
        self.db, self.policy = db, policy or Policy()
        self._labs: dict[str, Lab] = {}
        self._locks: dict[str, threading.Lock] = {}

    @contextmanager
    def lab(self, class_id: str) -> Iterator[Lab]:
        """A class's lab, for this thread alone."""
        with self._locks.setdefault(class_id, threading.Lock()):
            if class_id not in self._labs:
                self._labs[class_id] = Lab(self.db, class_id, self.policy)
            yield self._labs[class_id]

    def follow(self, stop: threading.Event) -> None:
        """Keep up, and keep learning, also while nobody has the page open."""
        while not stop.wait(_ROUND_SECONDS):
            try:
                self.round(time.time())
            except Exception:  # such as a database that is restarting; the next round tries again
                logging.getLogger(__name__).exception("Could not bring the alerts up to date")

    def round(self, now: float) -> None:
        with self.db.read() as connection:
            busy = set(connection.scalars(select(students.c.class_id).where(students.c.seen_at > now - 60).distinct()))
        for class_id in busy | set(self._labs):
            with self.lab(class_id) as lab:
                lab.catch_up(now)
                lab.save()
                if class_id not in busy and not lab.desks:
                    del self._labs[class_id]
