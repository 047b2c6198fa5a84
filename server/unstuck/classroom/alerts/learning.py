"""A class's own episodes, which replace the assumed medians and calibration as they accumulate."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from unstuck.classroom.alerts.tables import fix_episodes
from unstuck.classroom.database import Database
from unstuck.history.snapshot import Snapshot
from unstuck.struggle.calibration import Calibration, Observation
from unstuck.struggle.episodes import Episode
from unstuck.struggle.model import Model, shipped_model

_LATEST = 20_000  # episodes: a class gets faster over a term


def episode_row(class_id: str, episode: Episode, last: Snapshot, model: Model) -> dict[str, Any]:
    """The key names its end, which every process sees alike even if it started too late to see the beginning."""
    end = last.id, episode.kind, episode.line, episode.message.column
    return {
        "student_id": last.student,
        "key": hashlib.sha256(ascii(end).encode()).hexdigest()[:32],
        "class_id": class_id,
        "kind": episode.kind,
        "ended_at": last.time,
        "seconds": episode.seconds,
        "steps": episode.steps,
        "censored": episode.censored,
        "quick_fix": episode.ending == "quick-fix",
        "score": episode.first_score,
        "model": model.digest,
    }


def store_episodes(db: Database, rows: Sequence[dict[str, Any]]) -> None:
    # A student may be erased at this very moment. The medians can spare the few episodes that are lost with theirs.
    with suppress(IntegrityError), db.write() as connection:
        connection.execute(db.insert(fix_episodes).on_conflict_do_nothing(), rows)


def calibrate(db: Database, class_id: str, model: Model) -> tuple[Calibration, Calibration]:
    """For the class's model, and for the shipped one that students' editors run. They share their medians."""
    query = select(*fix_episodes.c["kind", "seconds", "steps", "censored", "score", "model"])
    query = query.where(fix_episodes.c.class_id == class_id).order_by(fix_episodes.c.ended_at.desc()).limit(_LATEST)
    with db.read() as connection:
        rows = [(Observation(*row[:-1]), row.model) for row in connection.execute(query)]
    medians = model.calibration("active").with_medians([seen for seen, _ in rows])

    def fitted(scorer: Model) -> Calibration:
        prior = scorer.calibration("active")
        own = [seen for seen, digest in rows if digest == scorer.digest]
        return replace(medians, intercepts=prior.intercepts, slopes=prior.slopes).with_curve(own)

    ours = fitted(model)
    return ours, ours if model is shipped_model() else fitted(shipped_model())
