"""The one reader behind every command that takes a LOG."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from unstuck.history.progsnap.bundle import MAIN_TABLE, METADATA, Bundle, open_bundle
from unstuck.history.progsnap.code_states import read_code_states
from unstuck.history.progsnap.dialect import EXPORT_PROPERTY, EXPORT_VERSION, RESEARCH_COLUMN
from unstuck.history.progsnap.events import Events
from unstuck.history.progsnap.table import Table, column_key
from unstuck.history.snapshot import Snapshot


@dataclass(slots=True)
class Log:
    snapshots: list[Snapshot]  # in the order in which they happened, within each trace
    metadata: dict[str, str]

    @property
    def problems(self) -> list[str]:
        return sorted({snapshot.problem for snapshot in self.snapshots})

    def for_research(self) -> "Log":
        """Without the students who did not agree to research. All training and mining starts here."""
        kept = [one for one in self.snapshots if one.extra.get(RESEARCH_COLUMN, "").strip().lower() != "no"]
        return Log(kept, self.metadata)


def read_log(path: Path) -> Log:
    """Read a ProgSnap2 folder or zip. Raises LogError with the file, the row and the cause."""
    with open_bundle(path) as bundle, _collector_paused():
        metadata = _read_metadata(bundle)
        settings = {column_key(name): value.lower() for name, value in metadata.items()}
        export = settings.get(column_key(EXPORT_PROPERTY), "")
        if export not in ("", *map(str, range(1, EXPORT_VERSION + 1))):
            raise bundle.error(METADATA, None, "a newer Unstuck wrote this log; upgrade to read it")
        if settings.get("codestaterepresentation") == "git":
            raise bundle.error(METADATA, None, "Git code states are not read; use Table or Directory")
        restricted = settings.get("eventorderscope") == "restricted"
        scope = settings.get("eventorderscopecolumns", "").split(";") if restricted else []
        ours, language = bool(export), settings.get("programminglanguage", "")
        table = Table(bundle, bundle.find(MAIN_TABLE) or MAIN_TABLE, ("EventType", "SubjectID"), ours)
        return Log(Events(table, read_code_states(bundle, ours), ours, language, scope).snapshots(), metadata)


def _read_metadata(bundle: Bundle) -> dict[str, str]:
    name = bundle.find(METADATA)
    if name is None:
        return {}
    table = Table(bundle, name, ("Property",))
    key, value = table.require("Property"), table.require("Value")
    return {row[key].strip(): row[value].strip() for row in table.rows}


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, and searching them for cycles takes a third of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
