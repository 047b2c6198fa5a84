"""Offsets in a text, to and from the protocol's positions in any of its three encodings."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from lsprotocol import types

from unstuck.source.text import Lines

_WIDTHS: dict[str, Callable[[str], int]] = {
    "utf-8": lambda text: len(text.encode("utf-8", "surrogatepass")),
    "utf-16": lambda text: len(text.encode("utf-16-le", "surrogatepass")) // 2,
    "utf-32": len,
}


class Positions:
    """Converts for the editor's `text`. Offsets count from `origin`, which skips a byte-order mark."""

    def __init__(self, text: str, encoding: str, origin: int = 0) -> None:
        self._text, self._width, self._origin = text, _WIDTHS[encoding], origin

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._text)

    def position(self, offset: int) -> types.Position:
        offset = min(offset + self._origin, len(self._text))
        line = self._lines.line_of(offset)
        return types.Position(line, self._width(self._text[self._lines.starts[line] : offset]))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if position.line >= len(self._lines):
            return len(self._text) - self._origin
        line = self._lines.text_of(position.line)
        column = min(position.character, len(line))
        if not line.isascii():
            column, remaining = 0, position.character
            while column < len(line) and (remaining := remaining - self._width(line[column])) >= 0:
                column += 1
        return max(0, self._lines.starts[position.line] + column - self._origin)
