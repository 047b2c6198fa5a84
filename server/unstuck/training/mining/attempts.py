"""From a log's events to each student's attempts at a problem: the code, whether it compiled, how much it passed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PureWindowsPath

from unstuck.history.progsnap.bare_methods import whole_program
from unstuck.history.snapshot import Snapshot
from unstuck.languages import LANGUAGES

_COMPILING_REASONS = ("compile", "submit", "run", "ran")
_TYPING_REASONS = ("pause", "edit", "leave", "close", "open")


@dataclass(slots=True)
class Attempt:
    code: str
    compiled: bool | None  # None where the log does not say
    score: float = 0.0  # the share of the tests that it passed
    while_typing: bool = False  # the editor compiled it unasked, so it may be merely unfinished


@dataclass(frozen=True)
class Trace:
    """One student's attempts at one file of one problem."""

    problem: str
    file: str
    language: str
    tools: str  # the log's ToolInstances, which may hold the course's compiler command
    attempts: list[Attempt]
    scored: bool  # False if no test ever marked this problem, so that a clean run or compile stands for passing


def traces_in(snapshots: Iterable[Snapshot]) -> list[Trace]:
    grouped: dict[tuple[str, str, str], list[Snapshot]] = {}
    marked, run = set(), set()
    for snapshot in snapshots:
        was_compiled = snapshot.compiled is not None or snapshot.reason in _COMPILING_REASONS
        if was_compiled and snapshot.code and snapshot.language in LANGUAGES:
            grouped.setdefault((snapshot.student, snapshot.problem, snapshot.file), []).append(snapshot)
            if snapshot.score is not None:
                marked.add(snapshot.problem)
            if snapshot.run is not None:
                run.add(snapshot.problem)
    traces = []
    for (_, problem, file), events in grouped.items():
        language = events[0].language
        name = PureWindowsPath(file).name  # no folders, which may be named after the student
        if not name.lower().endswith(tuple(LANGUAGES[language].suffixes)):
            name = f"main{LANGUAGES[language].suffixes[0]}"
        tools = next((event.extra["ToolInstances"] for event in events if "ToolInstances" in event.extra), "")
        attempts = _attempts(events, problem in marked, problem in run)
        traces.append(Trace(problem, name, language, tools, attempts, problem in marked))
    return traces


def _attempts(events: Sequence[Snapshot], marked: bool, run: bool) -> list[Attempt]:
    attempts: list[Attempt] = []
    latest: dict[str | None, Attempt] = {}
    for code, same in groupby(events, key=lambda event: event.code):
        rows = list(same)
        # A run can end after the student has typed on; its outcome belongs to the attempt that ran.
        if code not in latest or any(row.reason != "ran" for row in rows):
            typing = all(row.reason in _TYPING_REASONS for row in rows)
            latest[code] = Attempt(whole_program(rows[0]).removeprefix("\ufeff"), None, while_typing=typing)
            attempts.append(latest[code])
        attempt = latest[code]
        attempt.compiled = next((row.compiled for row in reversed(rows) if row.compiled is not None), attempt.compiled)
        if marked:
            attempt.score = max(attempt.score, *(row.score or 0.0 for row in rows))
        elif not run or any(row.run == "success" for row in rows):
            attempt.score = 1.0
    return attempts
