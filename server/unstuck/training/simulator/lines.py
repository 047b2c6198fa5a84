"""A program as the simulator sees it: lines of pieces, with constants and rare names abstracted."""

from dataclasses import dataclass

from unstuck.source.text import Lines
from unstuck.source.tokens import tokenize
from unstuck.training.pieces import PIECE

MAX_PIECES = 64
CONTEXT_PIECES = 4

# What a piece is to the line that is being broken.
BEFORE, CODE, QUOTED, AFTER = ROLES = range(4)

NAME, NUMBER, TEXT, LINE_END = "<name>", "<number>", "<text>", "<newline>"


@dataclass(frozen=True, slots=True)
class Line:
    """The pieces of one line, outside comments. `words` and `roles` end in one more entry, for the line's end."""

    pieces: list[str]
    starts: list[int]  # offsets in the program
    end: int
    words: list[str]
    roles: list[int]


@dataclass(frozen=True, slots=True)
class Source:
    text: str
    lines: list[Line]
    names: frozenset[str]

    def view(self, index: int) -> tuple[list[str], list[int]]:
        """The words and roles of a line, then of its neighbours' nearest pieces."""
        line = self.lines[index]
        before = self.lines[index - 1].words[-1 - CONTEXT_PIECES : -1] if index else []
        after = self.lines[index + 1].words[:CONTEXT_PIECES] if index + 1 < len(self.lines) else []
        return line.words + before + after, line.roles + [BEFORE] * len(before) + [AFTER] * len(after)

    def breakable(self) -> list[int]:
        return [index for index, line in enumerate(self.lines) if len(line.pieces) <= MAX_PIECES]


def is_name(piece: str) -> bool:
    return piece.isascii() and piece.isidentifier()


def is_number(piece: str) -> bool:
    return piece[0] in "0123456789"


def read_source(text: str, language: str) -> Source:
    """Lines that hold only a comment are left out, and a run of blank lines counts as one."""
    comment = 255
    marks = bytearray([CODE]) * len(text)
    names = set()
    for token in tokenize(text, language, comments=True):
        if token.kind == "name":
            names.add(token.text)
        elif token.kind == "comment":
            marks[token.start : token.end] = bytes([comment]) * len(token.text)
        elif token.kind in ("string", "char") and len(token.text) > 2:
            marks[token.start + 1 : token.end - 1] = bytes([QUOTED]) * (len(token.text) - 2)

    lines: list[Line] = []
    starts = [*Lines(text).starts]
    for start, stop in zip(starts, [*starts[1:], len(text)], strict=True):
        everything = list(PIECE.finditer(text, start, stop))
        found = [match for match in everything if marks[match.start()] != comment]
        if found or not (everything or (lines and not lines[-1].pieces)):
            pieces = [match.group() for match in found]
            roles = [marks[match.start()] for match in found]
            words = [_abstract(piece, role) for piece, role in zip(pieces, roles, strict=True)]
            end = found[-1].end() if found else start + len(text[start:stop].rstrip("\r\n"))
            lines.append(Line(pieces, [match.start() for match in found], end, [*words, LINE_END], [*roles, CODE]))
    return Source(text, lines, frozenset(names))


def _abstract(piece: str, role: int) -> str:
    if role == QUOTED and piece[0].isalnum():
        return TEXT
    return NUMBER if is_number(piece) else piece
