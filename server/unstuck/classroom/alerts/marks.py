"""Raised hands, claims, snoozes and resolutions. They are in the database, so all staff and processes share them."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, or_, select

from unstuck.classroom.alerts.tables import alert_marks
from unstuck.classroom.database import Database
from unstuck.classroom.tables import staff

# Each mark runs out, so that a student who is still stuck is never forgotten.
CLAIM_SECONDS = 20 * 60.0
SNOOZE_SECONDS = 5 * 60.0
RESOLVED_SECONDS = 10 * 60.0
HAND_SECONDS = 2 * 3600.0

ROOM_PREFIX = "room-"


@dataclass(frozen=True)
class Mark:
    hand_at: float | None = None
    hand_note: str | None = None
    claimed_by: str | None = None
    claimed_at: float | None = None
    snoozed_until: float | None = None
    resolved_at: float | None = None
    claimer: str | None = None

    def hand_is_up(self, now: float) -> bool:
        return self.hand_at is not None and now - self.hand_at < HAND_SECONDS

    # A mark is about the struggle that was going on when it was made, not about one that began `since`.
    def is_claimed(self, since: float, now: float) -> bool:
        return self.claimed_by is not None and (self.claimed_at or 0.0) >= max(since, now - CLAIM_SECONDS)

    def is_resolved(self, since: float, now: float) -> bool:
        return (self.resolved_at or 0.0) >= max(since, now - RESOLVED_SECONDS)

    def snoozed_for(self, now: float) -> float:
        return max((self.snoozed_until or 0.0) - now, 0.0)


def read_marks(db: Database, class_id: str, now: float) -> dict[str, Mark]:
    columns = alert_marks.c[
        "subject", "hand_at", "hand_note", "claimed_by", "claimed_at", "snoozed_until", "resolved_at"
    ]
    query = select(*columns, staff.c.name).outerjoin(staff, staff.c.id == alert_marks.c.claimed_by)
    query = query.where(alert_marks.c.class_id == class_id, alert_marks.c.changed_at > now - HAND_SECONDS)
    with db.read() as connection:
        return {subject: Mark(*values) for subject, *values in connection.execute(query)}


def raise_hand(db: Database, class_id: str, student_id: str, note: str, now: float) -> None:
    """Raising it again changes the note, and keeps the student's place in the queue."""
    down = or_(alert_marks.c.hand_at.is_(None), alert_marks.c.hand_at <= now - HAND_SECONDS)
    if not _set(db, class_id, student_id, now, down, hand_at=now, hand_note=note, snoozed_until=None):
        _set(db, class_id, student_id, now, hand_note=note)


def lower_hand(db: Database, class_id: str, student_id: str, now: float) -> None:
    _set(db, class_id, student_id, now, hand_at=None, hand_note=None)


def claim(db: Database, class_id: str, subject: str, staff_id: str, since: float, now: float) -> bool:
    """False if somebody else was first."""
    holder, stale = alert_marks.c.claimed_by, alert_marks.c.claimed_at < max(since, now - CLAIM_SECONDS)
    free = or_(holder.is_(None), holder == staff_id, stale)
    return _set(db, class_id, subject, now, free, claimed_by=staff_id, claimed_at=now, snoozed_until=None)


def release(db: Database, class_id: str, subject: str, now: float) -> None:
    """Back into the queue, from a claim or a snooze."""
    _set(db, class_id, subject, now, claimed_by=None, snoozed_until=None)


def snooze(db: Database, class_id: str, subject: str, now: float) -> None:
    _set(db, class_id, subject, now, claimed_by=None, snoozed_until=now + SNOOZE_SECONDS)


def resolve(db: Database, class_id: str, subject: str, now: float) -> None:
    cleared = dict.fromkeys(("hand_at", "hand_note", "claimed_by", "snoozed_until"))
    _set(db, class_id, subject, now, None, resolved_at=now, **cleared)


def _set(
    db: Database, class_id: str, subject: str, now: float, only_if: ColumnElement[bool] | None = None, **values: object
) -> bool:
    values["changed_at"] = now
    student_id = None if subject.startswith(ROOM_PREFIX) else subject
    statement = db.insert(alert_marks).values(class_id=class_id, subject=subject, student_id=student_id, **values)
    upsert = statement.on_conflict_do_update(index_elements=["class_id", "subject"], set_=values, where=only_if)
    with db.write() as connection:
        return connection.execute(upsert.returning(alert_marks.c.subject)).first() is not None
