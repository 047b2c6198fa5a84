"""A class's snapshots as ProgSnap2. By default: only those who agreed to research, under pseudonyms."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from sqlalchemy import select

from unstuck.classroom.classes import get_class
from unstuck.classroom.database import Database
from unstuck.classroom.feed import problems, read_snapshots
from unstuck.classroom.lessons import find_lesson
from unstuck.classroom.tables import snapshots, students
from unstuck.errors import UnstuckError
from unstuck.history.progsnap.dialect import NAME_COLUMN, RESEARCH_COLUMN
from unstuck.history.progsnap.writer import write_zip
from unstuck.history.pseudonymise import Pseudonymiser
from unstuck.history.snapshot import Snapshot

_SHARED_BY = 3  # students with one path, from which it is the course's and not their own


@dataclass(frozen=True)
class Selection:
    lesson: str | None = None
    problem: str | None = None
    everyone: bool = False  # also those who declined research, marked so that training skips them
    names: bool = False  # real names, and the code exactly as written


@dataclass(frozen=True)
class Exported:
    snapshots: int
    students: int
    left_out: int  # students who did not agree to research


def export_class(db: Database, class_id: str, stream: IO[bytes], selection: Selection) -> Exported:
    lesson = find_lesson(db, class_id, selection.lesson) if selection.lesson else None
    since, until = (lesson.starts, lesson.ends) if lesson else (None, None)
    known = {name: workers for name, workers, _ in problems(db, class_id)}
    if selection.problem and selection.problem not in known:
        raise UnstuckError(
            f'This class has no problem "{selection.problem}". It has: {", ".join(map(repr, list(known)[:30]))}.'
        )
    with db.read() as connection:
        everybody = connection.execute(select(students).where(students.c.class_id == class_id)).all()
    chosen = {row.id: row for row in everybody if row.research or selection.everyone}
    if everybody and not chosen:
        raise UnstuckError(
            "No student in this class has agreed to research. For your own teaching, export everyone (--everyone)."
        )
    shared = {name for name, workers in known.items() if workers >= _SHARED_BY}
    hiders = {row.id: Pseudonymiser(row.name, row.pseudonym, shared) for row in chosen.values()}
    exported: set[str] = set()

    def selected() -> Iterator[Snapshot]:
        own = snapshots.c.student_id.in_(list(chosen))
        for snapshot in read_snapshots(db, class_id, selection.problem, since, until, own):
            student = chosen[snapshot.student]
            exported.add(student.id)
            if not selection.names:
                snapshot = hiders[student.id].hide(snapshot)
            snapshot.extra = {RESEARCH_COLUMN: "yes" if student.research else "no", NAME_COLUMN: student.name}
            yield snapshot

    metadata = {"X-Class": get_class(db, class_id).name, **({"X-Lesson": lesson.name} if lesson else {})}
    columns = [RESEARCH_COLUMN, NAME_COLUMN] if selection.names else [RESEARCH_COLUMN]
    count = write_zip(stream, selected(), metadata, columns)
    return Exported(count, len(exported), len(everybody) - len(chosen))
