"""Who may call a route. Every route below /classes/{class_id} takes exactly one of these dependencies."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request

from unstuck.classroom.database import Database
from unstuck.classroom.roster import Student, student_for
from unstuck.classroom.staff import Staff, staff_for

COOKIE_PREFIX = "unstuck_"  # then the class's id, so that one browser can be signed in to several


async def _database(request: Request) -> Database:
    db: Database = request.app.state.db
    return db


Db = Annotated[Database, Depends(_database)]


def any_staff(class_id: str, request: Request, db: Db) -> Staff:
    token = _bearer(request)
    if not token:
        token = request.cookies.get(COOKIE_PREFIX + class_id, "")
        if request.method not in ("GET", "HEAD") and not _from_our_page(request):
            raise HTTPException(403, "That request came from another site.")
    staff = staff_for(db, class_id, token)
    if staff is None:
        raise HTTPException(401, "Open your staff link for this class to sign in. An instructor can give you one.")
    return staff


async def instructor(staff: Annotated[Staff, Depends(any_staff)]) -> Staff:
    if staff.role != "instructor":
        raise HTTPException(403, "Only an instructor can do that.")
    return staff


def present_or_past_student(class_id: str, request: Request, db: Db) -> Student:
    student = student_for(db, class_id, _bearer(request))
    if student is None:
        raise HTTPException(401, "The class server does not know you. Join the class again.")
    if student.standing == "revoked":
        raise HTTPException(403, "Your instructor has withdrawn this machine's access to the class.")
    return student


def this_student(class_id: str, request: Request, db: Db) -> Student:
    student = present_or_past_student(class_id, request, db)
    if student.standing == "left":
        raise HTTPException(410, "You have left this class.")
    return student


AnyStaff = Annotated[Staff, Depends(any_staff)]
Instructor = Annotated[Staff, Depends(instructor)]
ThisStudent = Annotated[Student, Depends(this_student)]
PresentOrPastStudent = Annotated[Student, Depends(present_or_past_student)]


def _bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _from_our_page(request: Request) -> bool:
    """Browsers send our cookie with requests from other ports of the same host too, so SameSite is not enough."""
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    origin = request.headers.get("origin")
    return origin is None or urlsplit(origin).netloc == request.headers.get("host")
