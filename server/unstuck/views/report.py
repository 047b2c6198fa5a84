"""The offline report on a log: the page, and the map and clusters as data."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from difflib import get_close_matches

from unstuck.errors import UnstuckError
from unstuck.history.progsnap.dialect import NAME_COLUMN
from unstuck.history.snapshot import Snapshot
from unstuck.views.page import offline_page
from unstuck.views.payload import Json, paper_json, picture_json
from unstuck.views.picture import Picture


class Report:
    def __init__(self, title: str, snapshots: Sequence[Snapshot], with_data: bool = False) -> None:
        by_problem = defaultdict(list)
        for snapshot in snapshots:
            if snapshot.code is not None:
                by_problem[snapshot.problem].append(snapshot)
        if snapshots and not by_problem:
            raise UnstuckError(f"{title} holds no code, and both views are drawn from the students' code.")
        self.title = title
        self.simulated = any("simulated" in s.extra.get("ToolInstances", "").lower() for s in snapshots[:1])
        self.pictures = {problem: Picture(by_problem[problem], with_clusters=True) for problem in sorted(by_problem)}
        self._with_data = with_data
        self._names = {one.student: one.extra[NAME_COLUMN] for one in snapshots if NAME_COLUMN in one.extra}

    def page(self) -> str:
        problems = [
            picture_json(picture, self._names)
            | {"id": problem, "paper": paper_json(picture, self._with_data)}
            | _lessons(picture)
            for problem, picture in self.pictures.items()
        ]
        return offline_page(self.title, {"title": self.title, "simulated": self.simulated, "problems": problems})

    def data(self) -> Json:
        """A row for each event that carries code. Each problem has its own map, and no cluster spans two."""
        rows = []
        used = 0
        for picture in self.pictures.values():
            clusters = (picture.clusters().labels + used).tolist()
            used = max(clusters)
            points = picture.points().round(4).tolist()
            for snapshot, (x, y), cluster in zip(picture.work.snapshots, points, clusters, strict=True):
                row = {"student": snapshot.student, "x": x, "y": y, "cluster": cluster}
                rows += [{"event_id": event} | row for event in snapshot.event_ids]
        return {"snapshots": rows}


def choose(
    snapshots: Sequence[Snapshot], problem: str | None, lesson: str | None, students: Collection[str]
) -> Sequence[Snapshot]:
    """The part of a log that was asked for. Asking for something that is not there is an error."""
    if problem is not None:
        _require("problem", [problem], {snapshot.problem for snapshot in snapshots})
        snapshots = [snapshot for snapshot in snapshots if snapshot.problem == problem]
    if lesson is not None:
        _require("lesson", [lesson], {lesson_of(snapshot) for snapshot in snapshots} - {""})
        snapshots = [snapshot for snapshot in snapshots if lesson_of(snapshot) == lesson]
    if students:
        _require("student", students, {snapshot.student for snapshot in snapshots})
        snapshots = [snapshot for snapshot in snapshots if snapshot.student in students]
    return snapshots


def lesson_of(snapshot: Snapshot) -> str:
    """ProgSnap2 has no lessons. The nearest thing is the day here, or else the section or term."""
    if snapshot.time is not None:
        return datetime.fromtimestamp(min(max(snapshot.time, 1e5), 3e10)).date().isoformat()  # Windows' range
    return snapshot.extra.get("CourseSectionID") or snapshot.extra.get("TermID", "")


def _lessons(picture: Picture) -> Json:
    each = [lesson_of(snapshot) for snapshot in picture.work.snapshots]
    numbers = {lesson: n for n, lesson in enumerate(sorted(set(each)))}
    return {"lessons": list(numbers), "lessonOf": [numbers[lesson] for lesson in each]}


def _require(what: str, wanted: Collection[str], known: Collection[str]) -> None:
    for name in wanted:
        if name not in known:
            listed = sorted(known) if len(known) <= 30 else get_close_matches(name, known, 10, 0)
            choices = f" It has {', '.join(listed)}{'' if len(listed) == len(known) else ' and more'}."
            raise UnstuckError(f"the log has no {what} {name!r}.{choices if known else ''}")
