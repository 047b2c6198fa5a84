"""Folding the main table's events into snapshots."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from unstuck.history.progsnap import cells
from unstuck.history.progsnap.code_states import CodeStates, code_of
from unstuck.history.progsnap.columns import Columns
from unstuck.history.progsnap.dialect import TOOL
from unstuck.history.progsnap.messages import parse_location, parse_message, parse_repair
from unstuck.history.progsnap.table import Table
from unstuck.history.snapshot import FixUse, Message, Outcome, Snapshot

_REASONS = {
    "file.edit": "edit",
    "file.open": "open",
    "file.init": "open",
    "file.close": "close",
    "run.program": "ran",
    "run.test": "ran",
    "debug.program": "ran",
    "debug.test": "ran",
    "file.run": "ran",
    "compile": "compile",
    "submit": "submit",
    "file.submit": "submit",
}
_MESSAGE_EVENTS = ("compile.error", "compile.warning")
_COMPILED = {"success": True, "warning": True, "error": False}
_OUTCOMES: dict[str, Outcome] = {"success": "success", "error": "error", "testfailed": "error", "timeout": "timeout"}
_FIX_USES: dict[str, FixUse] = {"shown": "shown", "taken": "taken"}
_SUFFIXES = {".c": "c", ".h": "c", ".java": "java", ".dart": "dart", ".py": "python", ".cpp": "cpp"}
_TOOLS = {"java": r"\b(javac?|codeworkout|bluej)\b", "c": r"\b(gcc|clang|c)\b(?![+#])", "python": r"\bpython"}


class Events:
    """`ours` says that we wrote the log, so its X- columns mean what we mean by them, and nothing is inferred."""

    def __init__(self, table: Table, states: CodeStates, ours: bool, language: str, scope: list[str]) -> None:
        self._table, self._ours, self._stated_language = table, ours, language
        columns = Columns(table, ours)
        self._students, self._types = columns.filled("SubjectID"), columns.filled("EventType")
        self._kinds = list(map(str.lower, self._types))
        self._ids = [text or f"row-{row}" for text, row in zip(columns.text("EventID"), table.numbers, strict=True)]
        self._parent_events = columns.text("ParentEventID")
        self._problems = columns.text("ProblemID")
        if not (ours or all(self._problems)):
            assignments = columns.text("AssignmentID")
            self._problems = [own or wider for own, wider in zip(self._problems, assignments, strict=True)]
        self._files = list(columns.text("CodeStateSection"))
        self._first_files: dict[int, str] = {}  # for events about several files, which name none
        self._times = columns.times()
        self._order = columns.order(self._times, scope)
        self._codes = self._read_code(columns, states)
        self._compiled = columns.choice("CompileResult", _COMPILED)
        self._runs = columns.choice("ExecutionResult", _OUTCOMES)
        self._scores = columns.parsed("Score", cells.number)
        self._elapsed = columns.parsed("X-ElapsedTime", cells.number)
        self._data, self._places = columns.raw("CompileMessageData"), columns.raw("SourceLocation")
        self._tools = columns.peek("ToolInstances")  # may hold a course's flags, so it stays among the extra columns
        columns.raw("CompileMessageType")
        if ours:
            self._read_our_columns(columns)
        self._others = columns.unused()

    def snapshots(self) -> list[Snapshot]:
        students, problems, ids, kinds = self._students, self._problems, self._ids, self._kinds
        snapshots: list[Snapshot] = []
        by_id: dict[tuple[str, str], Snapshot] = {}
        latest: dict[tuple[str, str], Snapshot] = {}
        # A message may be listed before its Compile row, so named parents are looked up once all rows are in.
        compiles = {(students[at], ids[at]) for at in self._order if kinds[at] == "compile"}
        messages: list[tuple[int, Snapshot | None]] = []
        for at in self._order:
            kind, student = kinds[at], students[at]
            parent = student, self._parent_events[at]
            if kind in _MESSAGE_EVENTS and parent in compiles:
                messages.append((at, None))
            elif kind in _MESSAGE_EVENTS:
                last = latest.get((student, problems[at]))
                if last is None or last.reason != "compile" or self._codes[at] not in (None, last.code):
                    last = latest[student, problems[at]] = self._snapshot(at, "compile")
                    snapshots.append(last)
                messages.append((at, last))
            elif self._ours and kind == "compile" and parent in by_id:
                owner = by_id[student, ids[at]] = by_id[parent]
                owner.compiled, owner.compile_id = self._compiled[at], ids[at]
            else:
                made = self._snapshot(at, _REASONS.get(kind, self._types[at]))
                by_id[student, made.id] = latest[student, made.problem] = made
                snapshots.append(made)
        self._attach([(at, owner or by_id[students[at], self._parent_events[at]]) for at, owner in messages])
        if not self._ours:
            _link_parents(snapshots)
        return snapshots

    def _read_our_columns(self, columns: Columns) -> None:
        self._reasons, self._parents = columns.raw("X-Reason"), columns.raw("X-Parent")
        self._languages, self._details = columns.raw("X-Language"), columns.raw("X-RunDetail")
        self._message_kinds, self._sources = columns.raw("X-MessageKind"), columns.raw("X-SourceLine")
        self._explanations, self._follows = columns.raw("X-Explanation"), columns.raw("X-Follows")
        self._active = columns.parsed("X-ActiveSeconds", cells.number)
        self._fixes, self._repairs = columns.choice("X-Fix", _FIX_USES), columns.parsed("X-Repair", parse_repair)
        for derived in ("EditType", "ExecutionID", *(["ToolInstances"] if set(self._tools) == {TOOL} else [])):
            columns.raw(derived)

    def _read_code(self, columns: Columns, states: CodeStates) -> Sequence[str | None]:
        inline, references = columns.raw("X-CodeState", "Code"), columns.text("CodeStateID", "CodeID")
        if any(inline):
            return self._carried_forward(inline)
        withheld = not any(any(files.values()) for files in states.values())
        if withheld and not self._ours and (states or len(set(references) - cells.MISSING) <= 1):
            return [None] * len(references)  # empty states, or one placeholder for them all
        codes: list[str | None] = []
        for at, reference in enumerate(references):
            # pandas writes a column of whole numbers that has gaps as 12.0.
            if files := states.get(reference) or states.get(reference.removesuffix(".0")):
                file, code = code_of(files, self._files[at])
                if self._kinds[at] not in _MESSAGE_EVENTS:
                    self._files[at] = file
                if not file:
                    self._first_files[at] = min(files)
                codes.append(code)
            elif reference in cells.MISSING:
                codes.append(None)
            else:
                raise self._table.error(at, f"code state {reference[:60]!r} is not in CodeStates")
        return codes

    def _carried_forward(self, inline: list[str]) -> list[str | None]:
        """A blank cell is an empty file only at an edit or an opening. Any other event leaves the code as it was."""
        codes: list[str | None] = list(inline)
        latest: dict[tuple[str, str, str], int] = {}
        for at in self._order:
            trace, file = (self._students[at], self._problems[at]), self._files[at]
            if inline[at] or _REASONS.get(self._kinds[at]) in ("edit", "open"):
                latest[*trace, file] = latest[*trace, ""] = at
            elif (source := latest.get((*trace, file))) is None:
                codes[at] = None
            else:
                codes[at], self._files[at] = inline[source], self._files[source]
        return codes

    def _snapshot(self, at: int, reason: str) -> Snapshot:
        row, file = self._table.rows[at], self._files[at]
        made = Snapshot(
            *(self._ids[at], self._students[at], self._problems[at], file, self._codes[at], reason, self._times[at]),
            extra={title: row[index] for title, index in self._others if row[index]},
        )
        made.compiled, made.run = self._compiled[at], self._runs[at]
        made.score, made.elapsed = self._scores[at], self._elapsed[at]
        if self._ours:
            made.reason, made.parent = self._reasons[at] or reason, self._parents[at] or None
            made.language, made.run_detail = self._languages[at], self._details[at]
            made.active, made.fix, made.repair = self._active[at], self._fixes[at], self._repairs[at]
        else:
            made.language = _language(file or self._first_files.get(at, ""), self._tools[at]) or self._stated_language
        return made

    def _attach(self, messages: list[tuple[int, Snapshot]]) -> None:
        found: dict[int, tuple[Snapshot, list[Message], list[Message]]] = {}
        for at, owner in messages:
            if self._ours:
                message = Message(self._data[at], *parse_location(self._places[at]))
                message.kind, message.source = self._message_kinds[at], self._sources[at]
                message.explanation, message.follows = self._explanations[at], bool(self._follows[at])
            else:
                message = parse_message(self._data[at], self._places[at])
            message.id, message.file = self._ids[at], "" if self._files[at] == owner.file else self._files[at]
            _, errors, warnings = found.setdefault(id(owner), (owner, [], []))
            (errors if self._kinds[at] == "compile.error" else warnings).append(message)
        for owner, errors, warnings in found.values():
            owner.errors, owner.warnings = tuple(errors), tuple(warnings)
            if owner.compiled is None and not self._ours:
                owner.compiled = not errors


@lru_cache(maxsize=1024)
def _language(file: str, tools: str) -> str:
    by_tool = (name for name, pattern in _TOOLS.items() if re.search(pattern, tools, re.IGNORECASE))
    return _SUFFIXES.get(PurePosixPath(file).suffix.lower()) or next(by_tool, "")


def _link_parents(snapshots: list[Snapshot]) -> None:
    previous: dict[tuple[str, str, str], str] = {}
    for snapshot in snapshots:
        key = snapshot.student, snapshot.problem, snapshot.file
        snapshot.parent, previous[key] = previous.get(key), snapshot.id
