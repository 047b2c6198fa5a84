"""Finds the fixes for one error: propose, check the most promising with the compiler, and stop early."""

import time
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from threading import Event
from typing import Any

from unstuck.compilers.diagnostic import Compiler, CompilerError, Diagnostic, errors_in, stop_if
from unstuck.repair import common
from unstuck.repair.acnpr.runtime import Acnpr
from unstuck.repair.candidate import Candidate, Fix, Proposer
from unstuck.repair.pool import Pool, Proposal
from unstuck.repair.ranker import Ranker, proposal_features
from unstuck.repair.titles import title_for
from unstuck.repair.verdict import Verdict, judge
from unstuck.source.document import Document

MOST_FIXES = 3
_MOST_CHECKS = 40
_SECONDS = 3.0
_WORTH_CHECKING = 0.15
"""An unchecked proposal is skipped once it is less than this share as likely as the best checked one."""
_WORTH_LISTING = 0.15
_LEAST_CHANCE = 0.01
_LEAST_CHANCE_IF_UNFINISHED = 0.1
"""For a fix that leaves a new syntax error beside it. Below these, offering nothing is better than misleading."""
_REJECTED = Verdict(False, 0, 0, 0, 0, 0, 0, False, 0)


@dataclass(frozen=True)
class Proposers:
    rules: Proposer
    patterns: Proposer
    acnpr: Acnpr
    enabled: Collection[str]


class Search:
    def __init__(
        self,
        document: Document,
        diagnostics: Sequence[Diagnostic],
        error: Diagnostic,
        compiler: Compiler,
        cancel: Event | None = None,
    ) -> None:
        self.document, self.diagnostics, self.error = document, diagnostics, error
        self._compiler, self._cancel = compiler, cancel
        self._errors = errors_in(list(diagnostics))
        self.pool = Pool(document, error)
        self._line_chances: dict[int, float] = {}

    def propose_by_rule(self, proposers: Proposers) -> None:
        arguments = (self.document, self.error, self._errors)
        is_error = self.error.severity == "error"
        if "rules" in proposers.enabled:
            shared = common.propose if is_error else common.propose_for_warning
            self.pool.add("rules", [*proposers.rules(*arguments), *shared(*arguments)])
        if "compiler" in proposers.enabled and self.error.fixit:
            self.pool.add("compiler", [Candidate(self.error.fixit, "fix-it", 0.5)])
        if "patterns" in proposers.enabled and is_error:
            self.pool.add("patterns", proposers.patterns(*arguments))

    def propose_by_model(self, proposers: Proposers) -> None:
        if "model" in proposers.enabled and self.error.severity == "error":
            prediction = proposers.acnpr.predict(self.document, self.error)
            self._line_chances = prediction.line_chances
            self.pool.add("model", prediction.candidates)

    @cached_property
    def features(self) -> Any:
        return proposal_features(self.document, self.error, self._errors, self.pool.proposals, self._line_chances)

    def check(self, proposal: Proposal) -> Verdict:
        changed = self.document.with_text(proposal.text)
        try:
            after = self._compiler.check(changed, self._cancel, quick=self.error.severity == "error")
        except CompilerError:
            return _REJECTED
        return judge(self.document, self.diagnostics, self.error, proposal.candidate.edits, proposal.text, after)

    def run(self, proposers: Proposers, ranker: Ranker, checkers: Executor) -> list[Fix]:
        deadline = time.monotonic() + _SECONDS
        self.propose_by_rule(proposers)
        # The compiler can check the likeliest rule while the model thinks.
        likely = [proposal for proposal in self.pool.proposals[:1] if proposal.candidate.prior >= 0.5]
        running = {proposal: checkers.submit(self.check, proposal) for proposal in likely}
        self.propose_by_model(proposers)
        proposals = self.pool.proposals
        if not proposals:
            return []
        verdicts: dict[Proposal, Verdict] = {}
        while True:
            verdicts.update((proposal, future.result()) for proposal, future in running.items())
            stop_if(self._cancel)
            chances = ranker.chances(self.features, [verdicts.get(proposal) for proposal in proposals])
            ranked = sorted(zip(chances.tolist(), proposals, strict=True), key=lambda pair: -pair[0])
            good = [(chance, p) for chance, p in ranked if p in verdicts and _worth_offering(chance, verdicts[p])]
            best = good[0][0] if good else 0
            worth = [p for chance, p in ranked if p not in verdicts and chance >= _WORTH_CHECKING * best]
            if not worth or len(verdicts) >= _MOST_CHECKS or time.monotonic() > deadline:
                break
            sure = not verdicts and ranked[0][0] > 0.7
            running = {proposal: checkers.submit(self.check, proposal) for proposal in worth[: 1 if sure else 2]}
        if good and (wider := self._wider(good[0][1], verdicts)):
            good.insert(0, (best, wider))
        fixes: dict[str, Fix] = {}
        for chance, proposal in good:
            edits = tuple(sorted(proposal.candidate.edits, key=lambda edit: (edit.start, edit.end)))
            title = proposal.candidate.title or title_for(self.document, edits)
            if chance >= _WORTH_LISTING * best and title not in fixes:
                preferred = not fixes and chance >= ranker.preferred_from
                fixes[title] = Fix(title, edits, chance, preferred, proposal.candidate.rule)
        return list(fixes.values())[:MOST_FIXES]

    def _wider(self, best: Proposal, verdicts: dict[Proposal, Verdict]) -> Proposal | None:
        def content(pieces: Counter[str]) -> set[str]:
            return pieces.keys() - {",", ";"}

        for other in self.pool.proposals:
            includes = content(best.added) <= content(other.added) and best.dropped <= other.dropped
            if other.candidate.widens and other is not best and includes:
                verdict = verdicts.get(other) or self.check(other)
                if verdict.accepted and verdict.errors < verdicts[best].errors:
                    return other
        return None


def _worth_offering(chance: float, verdict: Verdict) -> bool:
    unfinished = verdict.new_syntax and verdict.new_nearby
    return verdict.accepted and chance >= (_LEAST_CHANCE_IF_UNFINISHED if unfinished else _LEAST_CHANCE)
