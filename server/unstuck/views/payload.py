"""A picture as the JSON that the page reads (static/model.js is the other end)."""

from collections.abc import Mapping
from typing import Any

from rapidfuzz.distance import Postfix, Prefix

from unstuck.views.flow import Flow, paper_flow
from unstuck.views.picture import Picture
from unstuck.views.work import Work, outcome

Json = dict[str, Any]

NOTHING: Json = {"students": [], "since": 0, "snapshots": [], "flows": [], "defaultFlow": 0, "findings": {}}
NO_PAPER: Json = {
    "clusters": [],
    "note": "These programs are so long that aligning them would be slow. `unstuck report --data` does it anyway.",
}
_TOO_MANY_NODES = (
    "The paper's diagram has too many nodes to draw for this class. Each snapshot's cluster is in its details. "
    "To see the diagram, take one lesson, or make a report on fewer students with --student."
)


def picture_json(picture: Picture, names: Mapping[str, str], since: int = 0) -> Json:
    """For a page that already has `since` snapshots, only the later ones are included."""
    work = picture.work
    points = picture.points().round(2).tolist()
    return {
        "students": [{"id": student, "name": names.get(student, student)} for student in work.students],
        "since": since,
        "snapshots": [_snapshot(work, n) | {"at": points[n]} for n in range(since, len(work))],
        "flows": [_flow(flow) for flow in picture.flows],
        "defaultFlow": picture.default_flow,
        "findings": {topic: [vars(finding) for finding in found] for topic, found in picture.findings.items()},
    }


def paper_json(picture: Picture, insist: bool = False) -> Json:
    if picture.work.long_programs and not insist:
        return NO_PAPER
    labels, exact = picture.clusters()
    flow = paper_flow(picture.work.traces, labels)
    drawn = {"flow": _flow(flow)} if flow else {"note": _TOO_MANY_NODES}
    return {"clusters": labels.tolist(), "exact": exact, **drawn}


def _flow(flow: Flow) -> Json:
    nodes, arrows = [vars(node) for node in flow.nodes], [vars(arrow) for arrow in flow.arrows]
    return {"nodes": nodes, "arrows": arrows, "nodeOf": flow.node_of, "visits": flow.visits}


def _snapshot(work: Work, n: int) -> Json:
    snapshot, parent = work.snapshots[n], work.parents[n]
    fields = {
        "id": snapshot.id,
        "student": work.student_of.item(n),
        "file": snapshot.file,
        "reason": snapshot.reason,
        "time": snapshot.time,
        "elapsed": snapshot.elapsed,
        "parent": parent,
        "edit": _edit("" if parent is None else work.code(parent), work.code(n)),
        "passed": outcome(snapshot),
        "compiled": snapshot.compiled,
        "score": snapshot.score,
        "detail": snapshot.run_detail,
        "errors": [{"line": error.line, "text": error.text} for error in snapshot.errors],
    }
    return {name: value for name, value in fields.items() if value not in (None, "", [])}


def _edit(before: str, after: str) -> tuple[int, str, int]:
    """What is kept of the parent's start, what is new, and what is kept of its end, in JavaScript's UTF-16 units."""
    front = Prefix.similarity(before, after)
    back = Postfix.similarity(before[front:], after[front:])
    middle = slice(front, len(after) - back)
    return _units(after[:front]), after[middle], _units(after[middle.stop :])


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
