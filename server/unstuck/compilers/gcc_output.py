"""Reads the text that gcc and clang print, the one format that all their versions share."""

import codecs
import re
from dataclasses import replace
from pathlib import Path

from unstuck.compilers.diagnostic import Diagnostic, Note
from unstuck.source.document import Document
from unstuck.source.text import Edit

_STDIN = "<stdin>"
_MESSAGE = re.compile(r"(.+?):(\d+):(?:(\d+):)? (fatal error|error|warning|note): (.*?)(?: \[(-[Wf][^ ]*)\])?")
_FIXIT = re.compile(r'fix-it:"<stdin>":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"')
_INCLUDED = re.compile(r"(?:In file included| +) from <stdin>:(\d+)")
_WORD = re.compile(r"""\w+|"(?:\\.|[^"\\\r\n])*"|[-+*/%&|^!=<>]=|&&|\|\||\+\+|--|->|[^\r\n]|""")


def parse(output: str, document: Document) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    include_line, homeless, fixit_open = 1, False, False
    for line in output.splitlines():
        if included := _INCLUDED.match(line):
            include_line = int(included[1])
        elif (fixit := _FIXIT.fullmatch(line)) and found and fixit_open:
            start, end = (_offset(document, int(fixit[n]), int(fixit[n + 1])) for n in (1, 3))
            text = codecs.escape_decode(fixit[5].encode())[0].decode(errors="replace")
            edit = Edit(start, end, text.replace("\n", document.lines.newline))
            found[-1] = replace(found[-1], fixit=(*found[-1].fixit, edit))
        elif message := _MESSAGE.fullmatch(line):
            file, row, column, level, text, flag = message.groups()
            span = _span(document, int(row), int(column or 0)) if file == _STDIN else None
            elsewhere = Note(f"{Path(file).name}:{row}: {text}", path=Path(file))
            if level != "note":
                start, end = span or _span(document, include_line, 0)
                notes = () if span else (elsewhere,)
                code = (flag or "").replace("-Werror=", "-W").removeprefix("-Werror,")
                found.append(Diagnostic(start, end, text, "warning" if level == "warning" else "error", code, notes))
                homeless, fixit_open = span is None, True
            elif found:
                last = found[-1]
                if span and homeless and "macro" in text:
                    last, homeless = replace(last, start=span[0], end=span[1]), False
                found[-1] = replace(last, notes=(*last.notes, Note(text, *span) if span else elsewhere))
                # The fix-its of several notes are alternatives: keep the first.
                fixit_open = not last.fixit
    return found


def _offset(document: Document, row: int, column: int) -> int:
    """Input from a pipe has its columns counted in bytes."""
    if not 1 <= row <= len(document.lines):
        return len(document.text) if row else 0
    before = document.lines.text_of(row - 1).encode(errors="replace")[: max(column - 1, 0)]
    return document.lines.starts[row - 1] + len(before.decode(errors="ignore"))


def _span(document: Document, row: int, column: int) -> tuple[int, int]:
    if column == 0 and 1 <= row <= len(document.lines):
        start, end = document.lines.span(row - 1)
        return start + len(document.lines.indent(row - 1)), end
    start = _offset(document, row, column)
    word = _WORD.match(document.text, start)
    return start, word.end() if word else start
