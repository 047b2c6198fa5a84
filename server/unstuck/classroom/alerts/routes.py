"""The page and its routes, and the two routes that students' editors call."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse, JSONResponse

from unstuck.classroom.access import AnyStaff, Db, ThisStudent
from unstuck.classroom.alerts import marks
from unstuck.classroom.alerts.evidence import evidence
from unstuck.classroom.alerts.lab import Labs
from unstuck.classroom.alerts.queue import build_queue, is_present
from unstuck.classroom.names import NotFoundError, one_line
from unstuck.classroom.pages import page
from unstuck.classroom.roster import note_activity


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    stop = threading.Event()
    follower = threading.Thread(target=labs_of(app).follow, args=(stop,), name="alerts", daemon=True)
    follower.start()
    yield
    stop.set()
    await asyncio.to_thread(follower.join, 10)


def labs_of(app: FastAPI) -> Labs:
    if not hasattr(app.state, "labs"):
        app.state.labs = Labs(app.state.db)
    labs: Labs = app.state.labs
    return labs


async def _labs(request: Request) -> Labs:
    return labs_of(request.app)


AllLabs = Annotated[Labs, Depends(_labs)]
router = APIRouter(prefix="/classes/{class_id}", lifespan=_lifespan)


@router.get("/alerts")
def alerts_page(staff: AnyStaff) -> HTMLResponse:
    body = '<p id="summary" role="status"></p><div id="queue"></div><p id="basis" class="muted"></p>'
    return page(staff, "alerts", "Who needs help", body, ["/static/alerts/alerts.css"], ["/static/alerts/alerts.js"])


@router.get("/alerts/queue")
def queue(staff: AnyStaff, db: Db, labs: AllLabs) -> JSONResponse:
    with labs.lab(staff.class_id) as lab:
        lab.catch_up(now := time.time())
        items = build_queue(lab, marks.read_marks(db, staff.class_id, now), now)
        answer = {
            "items": [{**asdict(item), "mine": item.claimed_by == staff.id} for item in items],
            "present": sum(is_present(member, now) for member in lab.members),
            "episodes": lab.calibration.episodes,
            "problem": lab.slow_scorer and lab.slow_scorer.problem,
        }
    return JSONResponse(answer)


@router.get("/alerts/students/{student_id}")
def student_evidence(student_id: str, staff: AnyStaff, labs: AllLabs) -> JSONResponse:
    with labs.lab(staff.class_id) as lab:
        lab.catch_up(now := time.time())
        if all(member.id != student_id for member in lab.members):
            raise NotFoundError("This class has no such student.")
        return JSONResponse(asdict(evidence(lab.desks.get(student_id), now)))


@router.post("/alerts/{subject}/{action}", status_code=204)
def act(
    subject: str, action: Literal["claim", "release", "snooze", "resolve"], staff: AnyStaff, db: Db, labs: AllLabs
) -> None:
    with labs.lab(staff.class_id) as lab:
        lab.catch_up(now := time.time())
        items = build_queue(lab, marks.read_marks(db, staff.class_id, now), now)
    item = next((item for item in items if item.id == subject), None)
    if item is None:
        raise NotFoundError("This alert is already over.")
    if action != "claim":
        {"release": marks.release, "snooze": marks.snooze, "resolve": marks.resolve}[action](
            db, staff.class_id, subject, now
        )
    elif not marks.claim(db, staff.class_id, subject, staff.id, item.since, now):
        first = marks.read_marks(db, staff.class_id, now)[subject].claimer
        raise HTTPException(409, f"{first or 'Somebody'} has already claimed this.")


@router.put("/me/hand", status_code=204)
def raise_hand(student: ThisStudent, db: Db, note: Annotated[str | None, Body(embed=True)] = None) -> None:
    line = one_line(note or "", "Your note", limit=500, required=False)
    marks.raise_hand(db, student.class_id, student.id, line, now := time.time())
    note_activity(db, student, now)


@router.delete("/me/hand", status_code=204)
def lower_hand(student: ThisStudent, db: Db) -> None:
    marks.lower_hand(db, student.class_id, student.id, time.time())


@router.get("/me/calibration")
def calibration(student: ThisStudent, labs: AllLabs) -> dict[str, Any]:
    with labs.lab(student.class_id) as lab:
        return lab.editors_calibration.to_json()
