"""What a teaching assistant reads on the way over: the code, the last edits, and the checked fix."""

from dataclasses import dataclass
from itertools import pairwise

from unstuck.classroom.alerts.lab import Desk
from unstuck.classroom.alerts.queue import first_obstacle
from unstuck.source.text import apply_edits, changed_runs
from unstuck.struggle.changes import split_lines

_MAX_DIFF_ROWS = 40

Row = tuple[str, int, str]  # "+", "-" or " "; the line's number from 1; its text


@dataclass(frozen=True)
class Diff:
    title: str
    age: float
    rows: list[Row]
    more: int  # rows left out


@dataclass(frozen=True)
class Evidence:
    lines: list[str]
    line: int | None  # the error's, from 1
    edits: list[Diff]  # the newest first
    fix: Diff | None


def evidence(desk: Desk | None, now: float) -> Evidence:
    work = desk and (desk.alert.work if desk.alert else desk.watch.current)
    if not work or not work.steps:
        return Evidence([], None, [], None)
    versions = [step.snapshot for step in work.steps if step.snapshot.code is not None]
    edits = [
        _diff("", now - (after.time or now), before.code or "", after.code or "")
        for before, after in pairwise(versions)
        if before.code != after.code
    ]
    fix, latest = None, work.steps[-1].snapshot
    # A later snapshot of the same text, such as the one at a run, need not carry the fix again.
    for version in versions:
        if version.repair and (code := version.code) is not None and code == latest.code:
            fix = _diff(version.repair.title, 0.0, code, apply_edits(code, version.repair.edits))
    episode = first_obstacle(desk)
    line = episode.line + 1 if episode and episode.line is not None else None
    return Evidence(work.lines or [], line, edits[::-1], fix)


def _diff(title: str, age: float, before: str, after: str) -> Diff:
    old, new = split_lines(before), split_lines(after)
    rows: list[Row] = []
    shown = 0
    for start, end, new_start, new_end in changed_runs(old, new):
        if new_start > shown:
            rows.append((" ", new_start, new[new_start - 1]))
        rows += [("-", number + 1, old[number]) for number in range(start, end)]
        rows += [("+", number + 1, new[number]) for number in range(new_start, new_end)]
        shown = new_end
    return Diff(title, age, rows[:_MAX_DIFF_ROWS], max(len(rows) - _MAX_DIFF_ROWS, 0))
