"""The code that a log's events refer to, from a table or from a folder for each state."""

from pathlib import PurePosixPath
from unicodedata import normalize

from unstuck.history.progsnap.bundle import Bundle
from unstuck.history.progsnap.table import MAX_CELL, Table

_TABLES = ("CodeStates/CodeStates.csv", "CodeStates/CodeState.csv", "CodeStates.csv", "CodeState.csv")
_ID_COLUMNS = ("CodeStateID", "CodeID", "ID")
_NOT_SOURCE = frozenset({".class", ".jar", ".o", ".exe", ".out", ".png", ".jpg", ".gif", ".pdf", ".zip", ".pyc"})

CodeStates = dict[str, dict[str, str]]  # by state, then by file name ("" in a table that names none)


def read_code_states(bundle: Bundle, guarded: bool) -> CodeStates:
    name = bundle.find(*_TABLES)
    states = _from_folders(bundle) if name is None else _from_table(Table(bundle, name, _ID_COLUMNS, guarded))
    # A zip made on macOS spells the accents in its file names apart from their letters.
    return states if guarded else {normalize("NFC", state): _composed(files) for state, files in states.items()}


def code_of(files: dict[str, str], section: str) -> tuple[str, str]:
    """The name and text of the file that an event is about. With several files and no name, all of them as one."""
    if section in files:
        return section, files[section]
    if len(files) == 1:
        ((name, code),) = files.items()
        return name or section, code
    return "", "\n".join(files[name] for name in sorted(files))


def _composed(files: dict[str, str]) -> dict[str, str]:
    return {normalize("NFC", name): code for name, code in files.items()}


def _from_table(table: Table) -> CodeStates:
    state, code, section = table.require(*_ID_COLUMNS), table.require("Code"), table.index("CodeStateSection")
    states: CodeStates = {}
    for position, row in enumerate(table.rows):
        files = states.setdefault(row[state].strip(), {})
        if files.setdefault("" if section is None else row[section].strip(), row[code]) != row[code]:
            raise table.error(position, f"code state {row[state]!r} appears twice with different code")
    return states


def _from_folders(bundle: Bundle) -> CodeStates:
    states: CodeStates = {}
    for name in bundle.files:
        path = PurePosixPath(name)
        if len(path.parts) < 3 or path.parts[0].lower() != "codestates":
            continue
        if path.suffix.lower() in _NOT_SOURCE or any(part.startswith(".") for part in path.parts):
            continue
        with bundle.open(name) as stream:
            data = stream.read(MAX_CELL + 1)
        if len(data) > MAX_CELL:
            raise bundle.error(name, None, f"the file is over the limit of {MAX_CELL >> 20} MB")
        try:
            states.setdefault(path.parts[1], {})["/".join(path.parts[2:])] = data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise bundle.error(name, data.count(b"\n", 0, error.start) + 1, "the text is not UTF-8") from error
    return states
