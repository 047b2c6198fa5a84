"""Reasons to set a mined pair aside. Those that need no compiler come first, since they are cheap."""

from enum import Enum

from unstuck.training.mining.differences import Block, differing_blocks
from unstuck.training.mining.strategies import Find
from unstuck.training.pieces import PIECE, edit_distance


class Rejection(Enum):
    NO_CHANGE = "differ only in comments or spacing"
    TOO_FAR = "are too far apart"
    DELETION = "were fixed by deleting a line of code"
    UNFINISHED = "were only unfinished typing"
    NO_ERROR = "have no error when compiled here"
    FIX_FAILS = "have a fix that does not compile here on its own"
    INVENTED = "have an error that the student never had"


def objection_to_edit(find: Find, max_distance: int) -> Rejection | None:
    distance = edit_distance(find.broken, find.fixed, max_distance)
    if distance == 0:
        return Rejection.NO_CHANGE
    if distance > max_distance:
        return Rejection.TOO_FAR
    blocks = differing_blocks(find.broken, find.fixed)
    if _deletes_code(blocks):
        return Rejection.DELETION
    if find.while_typing and all(map(_types_on, blocks)):
        return Rejection.UNFINISHED
    return None


def _deletes_code(blocks: list[Block]) -> bool:
    """A line with a word on it is gone, and has not moved elsewhere. Removing a lone brace is a real fix."""
    arrived = {piece for block in blocks for line in block.fixed for piece in PIECE.findall(line)}
    gone = {piece for block in blocks if not block.fixed for line in block.broken for piece in PIECE.findall(line)}
    return any(piece.isidentifier() for piece in gone - arrived)


def _types_on(block: Block) -> bool:
    """The fix only carries on where the text stopped, by more than the one mark that a student may forget."""
    broken, fixed = (PIECE.findall("\n".join(lines)) for lines in (block.broken, block.fixed))
    return len(fixed) > len(broken) + 1 and "".join(fixed).startswith("".join(broken))
