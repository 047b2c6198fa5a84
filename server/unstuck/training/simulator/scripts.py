"""Edit scripts: the simulator's output, which says what to drop from a line and what to put there.

A script points at the line's pieces in place of copying them, so untouched names, constants and layout survive exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from unstuck.source.text import Edit
from unstuck.training.pieces import PIECE
from unstuck.training.simulator.lines import Line


@dataclass(frozen=True, slots=True)
class Change:
    """Put `words` in place of the pieces from `start` up to `stop`."""

    start: int
    stop: int
    words: tuple[str, ...] = ()


Script = tuple[Change, ...]


def script_between(correct: Sequence[str], broken: Sequence[str]) -> Script:
    changes: list[Change] = []
    for step in Levenshtein.opcodes(correct, broken):
        if step.tag != "equal":
            change = Change(step.src_start, step.src_end, tuple(broken[step.dest_start : step.dest_end]))
            if changes and changes[-1].stop == change.start:
                last = changes.pop()
                change = Change(last.start, change.stop, last.words + change.words)
            changes.append(change)
    return tuple(changes)


def script_edits(text: str, line: Line, script: Script) -> list[Edit]:
    """The script as edits to the program, with a space only where two pieces would otherwise run together."""
    edits = []
    for change in script:
        left_end = _end_of(line, change.start - 1) if change.start else None
        right_start = line.starts[change.stop] if change.stop < len(line.pieces) else None
        if change.start < change.stop:
            start, end = line.starts[change.start], _end_of(line, change.stop - 1)
        else:
            start = end = left_end if left_end is not None else line.starts[0] if line.pieces else line.end
        if not change.words and start != left_end and right_start is not None and text[end:right_start].isspace():
            end = right_start
        previous = line.pieces[change.start - 1] if start == left_end else ""
        written = ""
        for word in change.words:
            written += _gap(previous, word) + word
            previous = word
        if end == right_start:
            written += _gap(previous, line.pieces[change.stop])
        edits.append(Edit(start, end, written))
    return edits


def _end_of(line: Line, index: int) -> int:
    return line.starts[index] + len(line.pieces[index])


def _gap(left: str, right: str) -> str:
    return " " if left and PIECE.findall(left + right) != [left, right] else ""
