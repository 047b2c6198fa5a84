"""The one reader behind every command that takes a LOG."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import TypeVar

from unstuck.history.progsnap import cells
from unstuck.history.progsnap.bundle import MAIN_TABLE, Bundle, open_bundle
from unstuck.history.progsnap.code_states import CodeStates, code_of, read_code_states
from unstuck.history.progsnap.messages import parse_location, parse_message, parse_repair
from unstuck.history.progsnap.table import Table, column_key
from unstuck.history.snapshot import FixUse, Message, Outcome, Snapshot

T = TypeVar("T")

# The metadata property that marks our own exports, and the newest layout of theirs that this reader knows.
EXPORT_PROPERTY = "X-UnstuckExport"
EXPORT_VERSION = 1
RESEARCH_COLUMN = "X-Research"
TOOL = "Unstuck"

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


@dataclass(slots=True)
class Log:
    snapshots: list[Snapshot]  # in the order in which they happened, within each trace
    metadata: dict[str, str]

    @property
    def problems(self) -> list[str]:
        return sorted({snapshot.problem for snapshot in self.snapshots})

    def for_research(self) -> "Log":
        """Without the students who did not agree to research. All training and mining starts here."""
        kept = [snapshot for snapshot in self.snapshots if snapshot.extra.get(RESEARCH_COLUMN, "").lower() != "no"]
        return Log(kept, self.metadata)


def read_log(path: Path) -> Log:
    """Read a ProgSnap2 folder or zip. Raises LogError with the file, the row and the cause."""
    with open_bundle(path) as bundle:
        metadata = _read_metadata(bundle)
        settings = {column_key(name): value for name, value in metadata.items()}
        export = settings.get(column_key(EXPORT_PROPERTY), "")
        if export not in ("", *map(str, range(1, EXPORT_VERSION + 1))):
            raise bundle.error("DatasetMetadata.csv", None, "a newer Unstuck wrote this log; upgrade to read it")
        if settings.get("codestaterepresentation", "").lower() == "git":
            raise bundle.error("DatasetMetadata.csv", None, "Git code states are not read; use Table or Directory")
        table = Table(bundle, bundle.find(MAIN_TABLE) or MAIN_TABLE, ("EventType", "SubjectID"), bool(export))
        states = read_code_states(bundle, bool(export))
        return Log(_Events(table, states, settings, bool(export)).snapshots(), metadata)


def _read_metadata(bundle: Bundle) -> dict[str, str]:
    name = bundle.find("DatasetMetadata.csv")
    if name is None:
        return {}
    table = Table(bundle, name, ("Property",))
    key, value = table.require("Property"), table.require("Value")
    return {row[key].strip(): row[value].strip() for row in table.rows}


@lru_cache(maxsize=1024)
def _language(file: str, tools: str) -> str:
    by_tool = (name for name, pattern in _TOOLS.items() if re.search(pattern, tools, re.IGNORECASE))
    return _SUFFIXES.get(PurePosixPath(file).suffix.lower()) or next(by_tool, "")


class _Events:
    """The main table, converted a column at a time, then folded into snapshots."""

    def __init__(self, table: Table, states: CodeStates, settings: dict[str, str], ours: bool) -> None:
        self.table, self.states, self.settings, self.ours = table, states, settings, ours
        self.used: set[int] = set()
        self.blank = [""] * len(table.rows)
        table.require("SubjectID")
        table.require("EventType")
        self.types = self.filled("EventType")
        self.students = self.filled("SubjectID")
        self.ids = [text or f"row-{row}" for text, row in zip(self.text("EventID"), table.numbers, strict=True)]
        self.problems = self.text("ProblemID")
        if table.index("ProblemID") is None or not (ours or all(self.problems)):
            self.problems = [own or wider for own, wider in zip(self.problems, self.text("AssignmentID"), strict=True)]
        self.files = self.text("CodeStateSection")
        self.first_files: dict[int, str] = {}  # for events about several files, which name none
        self.parent_events = self.text("ParentEventID")
        self.times = self.timestamps()

    def raw(self, *names: str) -> list[str]:
        index = self.table.index(*names)
        if index is None:
            return self.blank
        self.used.add(index)
        return [row[index] for row in self.table.rows]

    def text(self, *names: str) -> list[str]:
        column = self.raw(*names)
        return column if self.ours or column is self.blank else [cell.strip() for cell in column]

    def filled(self, name: str) -> list[str]:
        column = self.text(name)
        if not all(column):
            raise self.table.error(column.index(""), f"{name} is empty")
        return column

    def parsed(self, parse: Callable[[str], T], *names: str) -> list[T]:
        return self.convert(names[0], self.raw(*names), parse)

    def convert(self, name: str, column: Sequence[str], parse: Callable[[str], T]) -> list[T]:
        values: dict[str, T] = {}
        for cell in dict.fromkeys(column):
            try:
                values[cell] = parse(cell)
            except ValueError as error:
                raise self.table.error(column.index(cell), f"{name} {error}") from error
        return [values[cell] for cell in column]

    def choice(self, name: str, options: dict[str, T]) -> list[T | None]:
        def parse(cell: str) -> T | None:
            if cell.strip() not in cells.MISSING and column_key(cell) not in options:
                raise ValueError(f"{cell[:40]!r} is none of {', '.join(options)}")
            return options.get(column_key(cell))

        return self.parsed(parse, name)

    def timestamps(self) -> list[float | None]:
        """By the server's clock, or else by the student's."""
        times: list[float | None] = [None] * len(self.blank)
        for side in ("Server", "Client"):
            column, zones = self.text(f"{side}Timestamp"), self.text(f"{side}Timezone")
            if column is self.blank:
                continue
            day_first, last = None, ("", "", times[0] if times else None)
            for position, (text, zone) in enumerate(zip(column, zones, strict=True)):
                if not text or times[position] is not None:
                    continue
                if text != last[0] or zone != last[1]:
                    try:
                        try:
                            last = text, zone, cells.timestamp(text, zone, day_first)
                        except cells.AmbiguousDateError:
                            day_first = cells.day_comes_first(column)
                            last = text, zone, cells.timestamp(text, zone, day_first)
                    except ValueError as error:
                        raise self.table.error(position, f"{side}Timestamp {error}") from error
                times[position] = last[2]
        return times

    def order(self) -> list[int]:
        """Row positions by Order, else by time, else as they stand."""
        positions = list(range(len(self.blank)))
        for values in (self.parsed(cells.count, "Order"), self.times):
            keys = [value for value in values if value is not None]
            if len(keys) == len(positions):
                break
        else:
            return positions
        if keys == sorted(keys):
            return positions
        names = self.settings.get("eventorderscopecolumns", "").split(";")
        scope = [index for name in names if (index := self.table.index(name)) is not None]
        if values is self.times or self.settings.get("eventorderscope", "").lower() != "restricted":
            scope = []
        groups: dict[tuple[str, ...], list[int]] = {}
        for position, row in enumerate(self.table.rows):
            groups.setdefault(tuple(row[index] for index in scope), []).append(position)
        for group in groups.values():
            for slot, position in zip(group, sorted(group, key=keys.__getitem__), strict=True):
                positions[slot] = position
        return positions

    def code(self) -> Sequence[str | None]:
        inline = self.raw("X-CodeState", "Code")
        references = self.text("CodeStateID", "CodeID")
        if inline is not self.blank:
            return inline
        withheld = not any(any(files.values()) for files in self.states.values())
        if withheld and not self.ours and (self.states or len(set(references) - cells.MISSING) <= 1):
            return [None] * len(references)  # empty states, or one placeholder for them all
        codes: list[str | None] = []
        self.files = list(self.files)
        for position, reference in enumerate(references):
            if files := self.states.get(reference):
                file, code = code_of(files, self.files[position])
                if self.types[position].lower() not in _MESSAGE_EVENTS:
                    self.files[position] = file
                if not file:
                    self.first_files[position] = min(files)
                codes.append(code)
            elif reference in cells.MISSING:
                codes.append(None)
            else:
                raise self.table.error(position, f"code state {reference[:60]!r} is not in CodeStates")
        return codes

    def snapshots(self) -> list[Snapshot]:
        codes, order = self.code(), self.order()
        compiled, runs = self.choice("CompileResult", _COMPILED), self.choice("ExecutionResult", _OUTCOMES)
        scores, elapsed = self.parsed(cells.number, "Score"), self.parsed(cells.number, "X-ElapsedTime")
        data, places = self.raw("CompileMessageData"), self.raw("SourceLocation")
        self.raw("CompileMessageType")
        reasons, parents, languages, details, kinds, sources = (
            self.raw(name) if self.ours else self.blank
            for name in ("X-Reason", "X-Parent", "X-Language", "X-RunDetail", "X-MessageKind", "X-SourceLine")
        )
        nothing: list[None] = [None] * len(order)
        active = self.parsed(cells.number, "X-ActiveSeconds") if self.ours else nothing
        fixes = self.choice("X-Fix", _FIX_USES) if self.ours else nothing
        repairs = self.parsed(parse_repair, "X-Repair") if self.ours else nothing
        explanations, follows = (self.raw(name) if self.ours else self.blank for name in ("X-Explanation", "X-Follows"))
        tools = self.raw("ToolInstances")
        if self.ours:  # the writer derived these
            self.raw("EditType")
            self.raw("ExecutionID")
        if any(tool != TOOL for tool in tools):
            self.used -= {self.table.index("ToolInstances")}  # names a course's flags, so it stays reachable
        others = [(title, index) for index, title in enumerate(self.table.header) if title and index not in self.used]
        stated = self.settings.get("programminglanguage", "").lower()

        def snapshot(at: int, reason: str) -> Snapshot:
            row, file = self.table.rows[at], self.files[at]
            return Snapshot(
                self.ids[at],
                self.students[at],
                self.problems[at],
                file,
                codes[at],
                reasons[at] or reason,
                self.times[at],
                active[at],
                parents[at] or None,
                languages[at] if self.ours else _language(file or self.first_files.get(at, ""), tools[at]) or stated,
                compiled[at],
                run=runs[at],
                run_detail=details[at],
                fix=fixes[at],
                score=scores[at],
                elapsed=elapsed[at],
                extra={title: row[index] for title, index in others if row[index]},
                repair=repairs[at],
            )

        snapshots: list[Snapshot] = []
        by_id: dict[tuple[str, str], Snapshot] = {}
        latest: dict[tuple[str, str], Snapshot] = {}
        # A message may be listed before its Compile row, so named parents are looked up once all rows are in.
        owned: list[tuple[int, Snapshot | None]] = []
        compile_ids = {(self.students[at], self.ids[at]) for at in order if self.types[at].lower() == "compile"}
        for at in order:
            kind, student = self.types[at].lower(), self.students[at]
            parent = student, self.parent_events[at]
            if kind in _MESSAGE_EVENTS:
                if parent in compile_ids:
                    owned.append((at, None))
                    continue
                last = latest.get((student, self.problems[at]))
                if last is None or last.code != codes[at] or (last.reason != "compile" and not last.errors):
                    last = latest[student, self.problems[at]] = snapshot(at, "compile")
                    snapshots.append(last)
                owned.append((at, last))
            elif self.ours and kind == "compile" and parent in by_id:
                owner = by_id[student, self.ids[at]] = by_id[parent]
                owner.compiled, owner.compile_id = compiled[at], self.ids[at]
            else:
                made = snapshot(at, _REASONS.get(kind, self.types[at]))
                by_id[student, made.id] = latest[student, made.problem] = made
                snapshots.append(made)

        found: dict[int, tuple[Snapshot, list[Message], list[Message]]] = {}
        for at, known in owned:
            owner = known or by_id[self.students[at], self.parent_events[at]]
            if self.ours:
                message = Message(data[at], *parse_location(places[at]), kinds[at], sources[at])
                message.explanation, message.follows = explanations[at], bool(follows[at])
            else:
                message = parse_message(data[at], places[at])
            message.id, message.file = self.ids[at], "" if self.files[at] == owner.file else self.files[at]
            _, errors, warnings = found.setdefault(id(owner), (owner, [], []))
            (errors if self.types[at].lower() == "compile.error" else warnings).append(message)
        for owner, errors, warnings in found.values():
            owner.errors, owner.warnings = tuple(errors), tuple(warnings)
            if owner.compiled is None and not self.ours:
                owner.compiled = not errors
        if not self.ours:
            _link_parents(snapshots)
        return snapshots


def _link_parents(snapshots: list[Snapshot]) -> None:
    previous: dict[tuple[str, str, str], str] = {}
    for snapshot in snapshots:
        key = snapshot.student, snapshot.problem, snapshot.file
        snapshot.parent, previous[key] = previous.get(key), snapshot.id
