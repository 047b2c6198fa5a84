"""Gathers every proposer's candidates, drops those that would remove work, and merges those that agree."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from unstuck.repair.candidate import Candidate
from unstuck.source.document import Document
from unstuck.source.text import apply_edits

PROPOSERS = ("rules", "compiler", "patterns", "model")
_PIECE = re.compile(r"\w+|\S")
_MOST_DROPPED = 3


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
    def __init__(self, document: Document) -> None:
        self._document = document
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
        """A rule that names its edit knows why it removes something. Any other edit may only trim."""
        dropped, original = proposal.dropped, self._document.text
        if any(proposal.text.count(mark) != original.count(mark) for mark in ("//", "/*")):
            return True
        if any(piece.isalnum() for piece in dropped) and dropped[";"] and not proposal.added:
            return True
        return dropped.total() > _MOST_DROPPED and len(dropped) > 1
