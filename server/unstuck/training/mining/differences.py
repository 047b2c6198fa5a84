"""Programs without their comments and blank lines, and the blocks of lines in which two of them differ."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from unstuck.source.text import Edit, apply_edits
from unstuck.source.tokens import tokenize
from unstuck.training.pieces import PIECE


@dataclass(frozen=True)
class Block:
    line: int  # in the fixed program
    broken: list[str]
    fixed: list[str]

    @property
    def span(self) -> int:
        return max(len(self.broken), len(self.fixed))


def strip_comments(code: str, language: str) -> str:
    """Comments go by the tokenizer, so that a `//` in a string stays. Every line ends in a bare newline."""
    comments = [token for token in tokenize(code, language, comments=True) if token.kind == "comment"]
    bare = apply_edits(code, [Edit(comment.start, comment.end, " ") for comment in comments])
    return "".join(f"{kept}\n" for line in re.split(r"[\r\n]", bare) if (kept := line.rstrip(" \t\f\v")))


def differing_blocks(broken: str, fixed: str) -> list[Block]:
    """Lines that differ only in spacing count as the same."""
    theirs, ours = broken.split("\n"), fixed.split("\n")
    keys = [[" ".join(PIECE.findall(line)) for line in lines] for lines in (theirs, ours)]
    blocks = []
    their_line = our_line = 0
    for same in Indel.editops(*keys).as_matching_blocks():  # ends with an empty one
        if (same.a, same.b) != (their_line, our_line):
            blocks.append(Block(our_line, theirs[their_line : same.a], ours[our_line : same.b]))
        their_line, our_line = same.a + same.size, same.b + same.size
    return blocks
