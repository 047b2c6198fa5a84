"""Snapshots as a ProgSnap2 zip that other tools read, and that our reader turns back into the same snapshots.

A snapshot is one event. Its compile result is a Compile event below it, and its messages are events below that.
"""

import csv
import hashlib
import io
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from unstuck.files import replacing
from unstuck.history.progsnap.bundle import MAIN_TABLE, METADATA
from unstuck.history.progsnap.dialect import EXPORT_PROPERTY, EXPORT_VERSION, TOOL
from unstuck.history.progsnap.messages import format_location, format_repair
from unstuck.history.progsnap.table import guard
from unstuck.history.snapshot import EVENT_TYPES, Snapshot

_SHARED = ("SubjectID", "ProblemID", "CodeStateID")
_COLUMNS = (
    *("EventID", "Order", *_SHARED, "ToolInstances", "EventType", "CodeStateSection", "ParentEventID"),
    *("EditType", "CompileResult", "CompileMessageType", "CompileMessageData", "SourceLocation"),
    *("ExecutionID", "ExecutionResult", "Score"),
    *("X-Reason", "X-Parent", "X-Language", "X-ActiveSeconds", "X-ElapsedTime", "X-RunDetail", "X-Fix", "X-Repair"),
    *("X-MessageKind", "X-SourceLine", "X-Explanation", "X-Follows"),
)
_README = """Programming process data in ProgSnap2 (https://cssplice.github.io/progsnap2/), written by Unstuck.

X-Reason         why the snapshot was taken: open, pause (in typing), run, ran, leave (the view), close, restore
X-Parent         the EventID of the snapshot of the same file before this one
X-ActiveSeconds  seconds of work on the file since that snapshot, with breaks left out
X-Fix            a quick fix was shown, or taken, since that snapshot
X-Repair         the best checked fix, as JSON: a title, then [start, end, text] edits counted in characters
X-RunDetail      how a run failed
X-MessageKind    the kind of a compiler message, the same for every compiler version
X-Explanation    the plain words that the student saw
X-Follows        the error is only the consequence of an earlier one
X-Research       "no" where the student did not agree to research: use these rows for teaching only
X-Name           the student's name, in an export with real names

A text cell that would start with = + - or @ has an apostrophe put before it, so that spreadsheets do not run it.
"""


def write_log(
    path: Path,
    snapshots: Iterable[Snapshot],
    metadata: Mapping[str, str] | None = None,
    extra_columns: Sequence[str] = (),
    clock: str = "Server",
) -> int:
    """Write the zip whole or not at all, and count its snapshots. `clock` is "Client" for the student's own."""
    with replacing(path, private=True) as stream:
        return write_zip(stream, snapshots, metadata, extra_columns, clock)


def write_zip(
    stream: IO[bytes],
    snapshots: Iterable[Snapshot],
    metadata: Mapping[str, str] | None = None,
    extra_columns: Sequence[str] = (),
    clock: str = "Server",
) -> int:
    """Only one snapshot is in memory at a time. `extra_columns` names the keys of `extra` to keep."""
    header = list(dict.fromkeys([*_COLUMNS, f"{clock}Timestamp", f"{clock}Timezone", *extra_columns]))
    places = {name: place for place, name in enumerate(header)}
    properties = {
        "Version": "6",
        "IsEventOrderingConsistent": "true",
        "EventOrderScope": "Restricted",
        "EventOrderScopeColumns": "SubjectID",
        "CodeStateRepresentation": "Table",
        EXPORT_PROPERTY: str(EXPORT_VERSION),
        **(metadata or {}),
    }
    count = order = 0
    seen: set[str] = set()
    with (
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
        tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as spool,
    ):
        spool.write("CodeStateID,Code\r\n")
        with _member(archive, MAIN_TABLE) as text:
            main = csv.writer(text)
            main.writerow(header)
            for snapshot in snapshots:
                count += 1
                state = _state_id(snapshot.code)
                if snapshot.code is not None and state not in seen:
                    seen.add(state)
                    quoted = guard(snapshot.code).replace('"', '""')  # csv.writer takes a long cell letter by letter
                    spool.write(f'{state},"{quoted}"\r\n')
                shared = {"SubjectID": guard(snapshot.student), "ProblemID": guard(snapshot.problem)}
                shared |= {"CodeStateID": state, "ToolInstances": TOOL, **_when(snapshot.time, clock)}
                shared |= {name: guard(snapshot.extra[name]) for name in extra_columns if name in snapshot.extra}
                template = [shared.get(name, "") for name in header]
                for event in _events(snapshot):
                    order += 1
                    row = template.copy()
                    row[places["Order"]] = str(order)
                    for name, value in event.items():
                        if value is not None and value != "":
                            row[places[name]] = guard(value) if isinstance(value, str) else repr(value)
                    main.writerow(row)
        spool.seek(0)
        with _member(archive, "CodeStates/CodeStates.csv") as text:
            shutil.copyfileobj(spool, text)
        with _member(archive, METADATA) as text:
            csv.writer(text).writerows([("Property", "Value"), *((k, guard(v)) for k, v in properties.items())])
        archive.writestr("README.txt", _README)
    return count


def _member(archive: zipfile.ZipFile, name: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(archive.open(name, "w", force_zip64=True), encoding="utf-8", newline="")


def _state_id(code: str | None) -> str:
    # The letter keeps spreadsheets from reading an id such as 12e34 as a number.
    return "" if code is None else "c" + hashlib.blake2b(code.encode(), digest_size=10).hexdigest()


def _when(time: float | None, clock: str) -> dict[str, str]:
    if time is None:
        return {}
    moment = datetime.fromtimestamp(time, UTC).replace(tzinfo=None)
    return {f"{clock}Timestamp": moment.isoformat(timespec="milliseconds"), f"{clock}Timezone": "+0000"}


def _events(snapshot: Snapshot) -> Iterator[dict[str, str | float | None]]:
    kind = EVENT_TYPES.get(snapshot.reason, snapshot.reason)
    result = {True: "Warning" if snapshot.warnings else "Success", False: "Error", None: None}[snapshot.compiled]
    yield {
        "EventID": snapshot.id,
        "EventType": kind,
        "CodeStateSection": snapshot.file,
        "EditType": "GenericEdit" if kind == "File.Edit" else None,
        "CompileResult": result if kind == "Compile" else None,
        "ExecutionID": snapshot.id if kind == "Run.Program" else None,
        "ExecutionResult": snapshot.run and snapshot.run.capitalize(),
        "Score": snapshot.score,
        "X-Reason": snapshot.reason,
        "X-Parent": snapshot.parent,
        "X-Language": snapshot.language,
        "X-ActiveSeconds": snapshot.active,
        "X-ElapsedTime": snapshot.elapsed,
        "X-RunDetail": snapshot.run_detail,
        "X-Fix": snapshot.fix,
        "X-Repair": format_repair(snapshot.repair),
    }
    compile_id = snapshot.id
    if kind != "Compile" and (result or snapshot.errors or snapshot.warnings):
        compile_id = f"{snapshot.id}.compile"
        yield {
            "EventID": compile_id,
            "EventType": "Compile",
            "CodeStateSection": snapshot.file,
            "ParentEventID": snapshot.id,
            "CompileResult": result,
        }
    for severity, messages in (("error", snapshot.errors), ("warning", snapshot.warnings)):
        for number, message in enumerate(messages, 1):
            yield {
                "EventID": f"{snapshot.id}.{severity}{number}",
                "EventType": f"Compile.{severity.capitalize()}",
                "CodeStateSection": message.file or snapshot.file,
                "ParentEventID": compile_id,
                "CompileMessageType": severity,
                "CompileMessageData": message.text,
                "SourceLocation": format_location(message),
                "X-MessageKind": message.kind,
                "X-SourceLine": message.source,
                "X-Explanation": message.explanation,
                "X-Follows": "yes" if message.follows else None,
            }
