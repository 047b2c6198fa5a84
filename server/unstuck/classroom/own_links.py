"""The instructor links that this user created, kept beside the certificate so that each start can print them again."""

from unstuck.classroom.classes import DEFAULT_RETENTION_DAYS, create_class
from unstuck.classroom.database import Database
from unstuck.classroom.names import one_line
from unstuck.classroom.site import server_folder
from unstuck.classroom.staff import invite, staff_for, staff_link
from unstuck.files import replacing


def create_own_class(
    db: Database, name: str, instructor: str = "Instructor", retention_days: int = DEFAULT_RETENTION_DAYS
) -> str:
    instructor = one_line(instructor, "The instructor's name")
    class_id = create_class(db, name, retention_days)
    with replacing(server_folder() / f"{class_id}.token", private=True) as stream:
        stream.write(invite(db, class_id, instructor, "instructor").encode())
    return class_id


def own_staff_link(db: Database, class_id: str) -> str | None:
    """None if the class was created elsewhere, or the link has been revoked."""
    file = server_folder() / f"{class_id}.token"
    token = file.read_text(encoding="utf-8") if file.is_file() else ""
    return staff_link(db, class_id, token) if staff_for(db, class_id, token) else None
