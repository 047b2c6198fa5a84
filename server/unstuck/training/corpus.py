"""Training data on disk: JSON Lines, plain or gzipped, of broken programs and of programs that compile."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from unstuck.errors import UnstuckError
from unstuck.files import replacing

MAX_ROW_CHARACTERS = 4_000_000


@dataclass(frozen=True, slots=True)
class Case:
    """A program that fails to compile, with its fix where one is known."""

    id: str
    language: str
    file: str
    broken: str
    fixed: str | None = None
    problem: str | None = None
    origin: str | None = None  # "simulated", or the strategies that mined it
    error: str | None = None  # the first error, in the words of the compiler that checked it


@dataclass(frozen=True, slots=True)
class Program:
    """A program that compiles. Its file name tells its language."""

    id: str
    problem: str | None
    code: str
    file: str = "main.c"


def read_cases(path: Path) -> list[Case]:
    return [
        Case(
            id=row.required("id"),
            language=row.required("language").lower(),
            file=row.required("file"),
            broken=row.required("broken"),
            fixed=row.optional("fixed"),
            problem=row.optional("problem"),
            origin=row.optional("origin"),
            error=row.optional("error"),
        )
        for row in _rows(path)
    ]


def read_programs(path: Path) -> list[Program]:
    return [
        Program(row.required("id"), row.optional("problem"), row.required("code"), row.optional("file") or "main.c")
        for row in _rows(path)
    ]


def write_cases(path: Path, cases: Iterable[Case]) -> None:
    """Replace `path` in one step, so that an interrupted run leaves the old file whole."""
    _write(path, cases)


def write_programs(path: Path, programs: Iterable[Program]) -> None:
    _write(path, programs)


def _write(path: Path, records: Iterable[Case | Program]) -> None:
    with replacing(path) as raw:
        # No name and no time in the header: the same rows give the same bytes.
        packed = gzip.GzipFile("", "wb", 4, raw, mtime=0) if _is_gzip(path) else None
        for record in records:
            row = {name: value for name in record.__slots__ if (value := getattr(record, name)) is not None}
            (packed or raw).write(json.dumps(row).encode() + b"\n")
        if packed:
            packed.close()


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@dataclass(frozen=True)
class _Row:
    fields: dict[str, object]
    where: str

    def optional(self, name: str) -> str | None:
        value = self.fields.get(name)
        if name in ("id", "problem") and type(value) is int:
            return str(value)
        if value is None or isinstance(value, str):
            return value
        raise UnstuckError(f'{self.where}: "{name}" must be text, not {json.dumps(value)[:40]}.')

    def required(self, name: str) -> str:
        value = self.optional(name)
        if value is None:
            raise UnstuckError(f'{self.where}: the row has no "{name}". It has: {", ".join(self.fields)[:200]}.')
        return value


def _rows(path: Path) -> Iterator[_Row]:
    opener = gzip.open if _is_gzip(path) else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(iter(lambda: lines.readline(MAX_ROW_CHARACTERS), ""), start=1):
                if line.strip():
                    yield _parse(line, f"{path}, line {number}")
    except UnicodeDecodeError as error:
        raise UnstuckError(f"{path} is not UTF-8 text. Save it as UTF-8; a gzipped file's name ends in .gz.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise UnstuckError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def _parse(line: str, where: str) -> _Row:
    if len(line) == MAX_ROW_CHARACTERS:
        raise UnstuckError(f"{where}: a row may hold at most {MAX_ROW_CHARACTERS:,} characters.")
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "nested too deeply or too long a number")
        raise UnstuckError(f"{where}: not JSON ({reason}). Each line must be one whole JSON object.") from error
    if not isinstance(fields, dict):
        raise UnstuckError(f"{where}: each line must be one JSON object, in braces.")
    return _Row(fields, where)
