"""Lessons: named windows of time, by which snapshots are filtered."""

from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from unstuck.classroom import tables
from unstuck.classroom.credentials import new_id
from unstuck.classroom.database import Database
from unstuck.classroom.names import NotFoundError, one_line
from unstuck.errors import UnstuckError

_LATEST = 32_503_680_000  # the year 3000
_table = tables.lessons


@dataclass(frozen=True)
class Lesson:
    id: str
    name: str
    starts: float
    ends: float


def lessons(db: Database, class_id: str) -> list[Lesson]:
    query = select(_table).where(_table.c.class_id == class_id).order_by(_table.c.starts)
    with db.read() as connection:
        return [Lesson(row.id, row.name, row.starts, row.ends) for row in connection.execute(query)]


def find_lesson(db: Database, class_id: str, id_or_name: str) -> Lesson:
    known = lessons(db, class_id)
    for lesson in known:
        if id_or_name.strip().casefold() in (lesson.id, lesson.name.casefold()):
            return lesson
    listed = ", ".join(lesson.name for lesson in known) or "none"
    raise NotFoundError(f'This class has no lesson "{id_or_name}". Its lessons: {listed}.')


def add_lesson(db: Database, class_id: str, name: str, starts: float, ends: float) -> Lesson:
    lesson = Lesson(new_id(), one_line(name, "A lesson's name"), starts, ends)
    if not 0 <= starts < ends < _LATEST:
        raise UnstuckError("A lesson must end after it starts.")
    if any(other.name.casefold() == lesson.name.casefold() for other in lessons(db, class_id)):
        raise UnstuckError(f'This class already has a lesson called "{lesson.name}".')
    with db.write() as connection:
        connection.execute(insert(_table).values(class_id=class_id, **vars(lesson)))
    return lesson


def remove_lesson(db: Database, class_id: str, lesson_id: str) -> None:
    with db.write() as connection:
        if not connection.execute(
            delete(_table).where(_table.c.class_id == class_id, _table.c.id == lesson_id)
        ).rowcount:
            raise NotFoundError("This class has no such lesson.")
