"""Gathers every proposer's candidates, drops those that would remove work, and merges those that agree."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from unstuck.compilers.diagnostic import Diagnostic
from unstuck.repair.candidate import Candidate
from unstuck.repair.common.spelling import nearness
from unstuck.source.document import Document
from unstuck.source.text import apply_edits
from unstuck.source.tokens import KEYWORDS

PROPOSERS = ("rules", "compiler", "patterns", "model")
_PIECE = re.compile(r"\w+|\S")
_WORD = re.compile(r"\w")
_MOST_DROPPED = 3
_ALIKE = 0.3
_CONTROL = frozenset(("break", "continue", "return", "for", "while", "do", "switch", "case"))
_SPARE_WORDS = {"int", "long", "short", "char", "float", "double", "void", "unsigned", "struct"}
_SPARE_WORDS |= {"static", "const", "final", "else", "if"}
"""Words that are often just one too many, and hold none of the student's work."""


@dataclass(eq=False)
class Proposal:
    candidate: Candidate
    """The first of those merged. Rules come first, since their layout and titles are the best."""
    text: str
    dropped: Counter[str]
    added: Counter[str]
    priors: dict[str, float] = field(default_factory=dict)
    """By proposer."""


class Pool:
    def __init__(self, document: Document, error: Diagnostic) -> None:
        self._document = document
        self._blamed = document.text[error.start : error.end]
        self._unchanged = "".join(document.text.split())
        self._proposals: dict[str, Proposal] = {}

    @property
    def proposals(self) -> list[Proposal]:
        return list(self._proposals.values())

    def add(self, proposer: str, candidates: Iterable[Candidate]) -> None:
        original = self._document.text
        for candidate in sorted(candidates, key=lambda candidate: -candidate.prior):
            try:
                text = apply_edits(original, candidate.edits)
            except ValueError:
                continue
            key = "".join(text.split())
            key = text if key == self._unchanged else key
            if key not in self._proposals:
                before = Counter(p for edit in candidate.edits for p in _PIECE.findall(original[edit.start : edit.end]))
                after = Counter(piece for edit in candidate.edits for piece in _PIECE.findall(edit.text))
                proposal = Proposal(candidate, text, before - after, after - before)
                if text == original or (candidate.title is None and self._removes_work(proposal)):
                    continue
                self._proposals[key] = proposal
            priors = self._proposals[key].priors
            known = priors.get(proposer, 0)
            # The model can reach one text along several paths.
            priors[proposer] = min(known + candidate.prior, 1) if proposer == "model" else max(known, candidate.prior)

    def _removes_work(self, proposal: Proposal) -> bool:
        """A rule that names its edit knows why it removes something. Any other edit may only trim or replace."""
        dropped, original = proposal.dropped, self._document.text
        if any(proposal.text.count(mark) != original.count(mark) for mark in ("//", "/*")):
            return True
        if dropped.total() > _MOST_DROPPED and len(dropped) > 1:
            return True
        lost = [piece for piece in dropped if _WORD.match(piece) and piece not in _SPARE_WORDS]
        gained = [piece for piece in proposal.added if _WORD.match(piece)]
        if _CONTROL.intersection(lost) and not {"for", "while", "if"}.intersection(gained):
            return True
        # A call to a function that is not written yet is no misspelling of some other one.
        calls = [word for word in lost if word not in _CONTROL and re.search(rf"\b{word}\s*\(", original)]
        if any(max((nearness(word, other) for other in gained), default=0) < _ALIKE for word in calls):
            return True
        stray = dropped.total() == 1 and self._blamed in lost and self._blamed not in KEYWORDS[self._document.language]
        return len(lost) > len(gained) and not stray and "".join(lost) not in "".join(gained)
