"""A person's verdicts on mined pairs, saved one by one."""

from collections.abc import Sequence
from pathlib import Path

from unstuck.training.corpus import Case
from unstuck.training.runs import Journal, fingerprint


class Review:
    """Verdicts go by a pair's content, so they still hold after a longer log is mined."""

    def __init__(self, cases: Sequence[Case], verdicts: Path) -> None:
        self.cases = cases
        self._keys = [fingerprint(case.broken, case.fixed) for case in cases]
        self._journal = Journal(verdicts, "review")
        self.position = 0
        self._skip_decided()

    @property
    def current(self) -> Case | None:
        return self.cases[self.position] if self.position < len(self.cases) else None

    def decide(self, accepted: bool) -> None:
        self._journal.record(self._keys[self.position], accepted)
        self._skip_decided()

    def undo(self) -> None:
        if self.position:
            self.position -= 1
            self._journal.record(self._keys[self.position], None)

    def with_verdict(self, *verdicts: bool | None) -> list[Case]:
        """True is accepted, False rejected, None not seen yet."""
        return [
            case for case, key in zip(self.cases, self._keys, strict=True) if self._journal.done.get(key) in verdicts
        ]

    def _skip_decided(self) -> None:
        while self.current and self._journal.done.get(self._keys[self.position]) is not None:
            self.position += 1
