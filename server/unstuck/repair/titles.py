"""Words an edit as a title."""

from unstuck.source.document import Document
from unstuck.source.text import Edit, apply_edits
from unstuck.source.tokens import words

_SHOWN = 48


def title_for(document: Document, edits: tuple[Edit, ...]) -> str:
    lines = document.lines
    row = lines.line_of(edits[0].start)
    changes = list(dict.fromkeys((document.text[edit.start : edit.end].strip(), edit.text.strip()) for edit in edits))
    (old, new), edit = changes[0], edits[0]
    if len(changes) == 1 and old and new:
        return f"Change {_code(old)} to {_code(new)}"
    if len(changes) == 1 and old:
        row = lines.line_of(edit.start + document.text[edit.start : edit.end].index(old))
        return f"Remove the {'extra ' if not old[0].isalnum() else ''}{_code(old)} on line {row + 1}"
    start, end = lines.span(row)
    if len(edits) == 1 and new:
        before, after = words(document.text[start : edit.start]), words(document.text[edit.end : end])
        if edit.text.lstrip(" \t")[0] in "\r\n":
            return f"Add {_code(new)} after line {row + 1}"
        if not before:
            return f"Add {_code(new)} {'before' if edit.text[-1] == chr(10) else 'at the start of'} line {row + 1}"
        return f"Add {_code(new)} " + (f"before {_code(after[0])}" if after else f"at the end of line {row + 1}")
    if all(start <= edit.start and edit.end <= end for edit in edits):
        moved = (Edit(edit.start - start, edit.end - start, edit.text) for edit in edits)
        return f"Change line {row + 1} to {_code(apply_edits(document.text[start:end], moved))}"
    return f"Change lines {row + 1} to {lines.line_of(edits[-1].end) + 1}"


def _code(text: str) -> str:
    text = " ".join(text.split())
    return f"`{text if len(text) <= _SHOWN else text[: _SHOWN - 1] + '…'}`"
