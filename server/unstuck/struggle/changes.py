"""What one edit did to a file: where its lines went, how much was written, and whether it was plain typing."""

from bisect import bisect_right
from dataclasses import dataclass

from rapidfuzz.distance import Postfix, Prefix

from unstuck.source.text import LINE_END, changed_runs
from unstuck.source.tokens import words

_COUNTED_CHARACTERS = 20_000  # the tokens of a larger edit are estimated from its length
_TOKEN_LENGTH = 3
_BACKSPACES = 3  # characters that a student may take back and still be writing on


@dataclass(frozen=True, slots=True)
class Change:
    runs: tuple[tuple[int, int, int, int], ...] = ()  # changed lines: (start, end) before and (start, end) after
    added: int = 0  # tokens
    removed: int = 0
    typed_to: int | None = None  # the line where new text ends, if the edit only wrote on
    unfinished: bool = False  # that text stops in the middle of a statement

    def follow(self, line: int) -> int:
        """Where a line is after the edit. One that was rewritten goes to the matching place in its replacement."""
        index = bisect_right(self.runs, line, key=lambda run: run[0]) - 1
        if index < 0:
            return line
        start, end, new_start, new_end = self.runs[index]
        if line >= end:
            return line + new_end - end
        return min(new_start + line - start, max(new_end - 1, new_start))

    def touches(self, line: int) -> bool:
        """Whether this line of the old text was rewritten or removed."""
        return any(start <= line < end for start, end, _, _ in self.runs)

    def distance(self, line: int) -> int | None:
        """How many lines lie between this line of the new text and the edit."""
        return min((max(start - line, line - end + 1, 0) for _, _, start, end in self.runs), default=None)


def split_lines(code: str) -> list[str]:
    return LINE_END.split(code) if "\r" in code else code.split("\n")


def compare(before: list[str], after: list[str]) -> Change:
    """Only the changed lines are tokenised, so a long file costs little more than a short one."""
    runs = tuple(changed_runs(before, after))
    pieces = [("\n".join(before[start:end]), "\n".join(after[first:last])) for start, end, first, last in runs]
    old_size, new_size = (sum(len(piece[side]) for piece in pieces) for side in (0, 1))
    if old_size + new_size > _COUNTED_CHARACTERS:
        return Change(runs, new_size // _TOKEN_LENGTH, old_size // _TOKEN_LENGTH)
    added = removed = 0
    for old, new in (map(words, piece) for piece in pieces):
        for first, last, new_first, new_last in changed_runs(old, new):
            removed += last - first
            added += new_last - new_first
    if not runs:
        return Change()
    first_line = runs[0][0]
    old_text = "".join(f"{line}\n" for line in before[first_line : runs[-1][1]])
    new_text = "".join(f"{line}\n" for line in after[first_line : runs[-1][3]])
    head = Prefix.similarity(old_text, new_text)
    tail = Postfix.similarity(old_text[head:], new_text[head:])
    erased, written = old_text[head : len(old_text) - tail].strip(), new_text[head : len(new_text) - tail].rstrip()
    if len(erased) > _BACKSPACES or len(written.strip()) <= len(erased):
        return Change(runs, added, removed)
    typed_to = first_line + new_text.count("\n", 0, head + len(written))
    return Change(runs, added, removed, typed_to, unfinished=not written.endswith((";", "}")))
