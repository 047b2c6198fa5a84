"""What proposers offer, and what students get."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from unstuck.compilers.diagnostic import Diagnostic
from unstuck.source.document import Document
from unstuck.source.text import Edit


@dataclass(frozen=True, slots=True)
class Candidate:
    """An edit that nobody has checked yet."""

    edits: tuple[Edit, ...]
    rule: str
    prior: float
    """The chance that this is what the student meant, if it compiles."""
    title: str | None = None
    """Without one, the title is worded from the edits."""
    widens: bool = False
    """It mends the same slip in other places too, so it goes ahead of a likelier fix whose changes it includes."""

    @property
    def main_edits(self) -> tuple[Edit, ...]:
        """Without an `#include` that the others need, which makes a fix no larger and no less likely."""
        return tuple(edit for edit in self.edits if not edit.text.startswith("#include")) or self.edits


@dataclass(frozen=True, slots=True)
class Fix:
    """An edit that the student's compiler has checked."""

    title: str
    edits: tuple[Edit, ...]
    confidence: float
    preferred: bool
    rule: str


Proposer = Callable[[Document, Diagnostic, Sequence[Diagnostic]], Iterable[Candidate]]
"""Called with the document, the error to fix, and all its errors."""
