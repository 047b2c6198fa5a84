"""A log replayed through the editor's own episode and feature code: one case each time that an error is reported."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from unstuck.errors import UnstuckError
from unstuck.history.snapshot import Snapshot
from unstuck.struggle.calibration import Calibration, Observation
from unstuck.struggle.episodes import Episode, Rule
from unstuck.struggle.features import NAMES, WINDOW
from unstuck.struggle.paper_errors import paper_error
from unstuck.struggle.watch import Clock, Watch, Work, observation

FOLDS = 5


@dataclass(frozen=True)
class Timeline:
    """Snapshots, and how their errors are timed."""

    snapshots: Sequence[Snapshot]
    clock: Clock
    rule: Rule
    error: str | None = None  # a kind, or one of the paper's letters: the error-specific mode

    @property
    def has_code(self) -> bool:
        return any(snapshot.code for snapshot in self.snapshots)

    @property
    def students(self) -> set[str]:
        return {snapshot.student for snapshot in self.snapshots}

    @property
    def problems(self) -> set[str]:
        return {snapshot.problem for snapshot in self.snapshots}

    def of(self, students: Collection[str]) -> "Timeline":
        return replace(self, snapshots=[snapshot for snapshot in self.snapshots if snapshot.student in students])

    def sample(self, count: int) -> "Timeline":
        return self.of(set(sorted(self.students, key=_hash)[:count]))

    def wants(self, episode: Episode, work: Work) -> bool:
        if self.error is None or self.error.lower() == episode.kind:
            return True
        for message in episode.messages:
            lines = work.lines[message.line :] if work.lines and message.line is not None else []
            line = message.source or next(iter(lines), "")
            if paper_error(episode.kind, line, message.column, work.latest.language) == self.error.upper():
                return True
        return False


@dataclass(frozen=True, slots=True)
class Case:
    student: str
    episode: Episode  # as it finally was: read it for labels only
    spent: float
    first: bool
    event_ids: tuple[str, ...]
    snapshots: tuple[Snapshot, ...]  # the window's, oldest first

    @property
    def counts(self) -> bool:
        return not self.episode.draft

    @property
    def remaining(self) -> float:
        return self.episode.seconds - self.spent


@dataclass(frozen=True)
class Cases:
    cases: list[Case]
    windows: NDArray[np.float32]  # (cases, WINDOW, features)

    def where(self, keep: Sequence[bool] | NDArray[np.bool_]) -> "Cases":
        rows = np.flatnonzero(keep)
        return Cases([self.cases[row] for row in rows], self.windows[rows])

    def labels(self, calibration: Calibration) -> NDArray[np.float32]:
        """1 if the error lasts longer than its kind's median from here on, 0 if not, NaN if nobody knows."""
        labels = (
            calibration.is_slow(case.episode.kind, case.remaining, case.episode.censored) if case.counts else None
            for case in self.cases
        )
        return np.array([np.nan if label is None else label for label in labels], np.float32)

    def grades(self, calibration: Calibration, clock: Clock) -> NDArray[np.float32]:
        """The labels by degrees: a fix that takes about the median could have gone either way, and gets about 1/2.

        Counted in attempts, most fixes take exactly the median, so there the labels stay as they are.
        """
        labels = self.labels(calibration)
        if clock == "attempts":
            return labels
        medians = np.array([case.remaining / calibration.median(case.episode.kind) for case in self.cases], np.float32)
        return np.where(np.isnan(labels), labels, medians**2 / (1 + medians**2))

    def weights(self) -> NDArray[np.float64]:
        """The errors of one compile mostly end together, so ten of them say less than ten compiles would."""
        together = Counter(id(case.snapshots[-1]) for case in self.cases)
        return np.array([together[id(case.snapshots[-1])] ** -0.5 for case in self.cases])


def timeline(
    snapshots: Sequence[Snapshot], clock: Clock | None = None, rule: Rule | None = None, error: str | None = None
) -> Timeline:
    """By default: active time for an editor's log, the wall clock for submissions, attempts without times."""
    timed = any(one.time is not None or one.elapsed is not None or one.active is not None for one in snapshots)
    if clock is None:
        typed = any(one.active is not None or one.reason in ("edit", "pause") for one in snapshots)
        clock = "attempts" if not timed else "active" if typed else "wall"
    elif clock != "attempts" and not timed:
        raise UnstuckError(f"This log has no times, so it has no {clock} clock. Use --clock attempts.")
    return Timeline(snapshots, clock, rule or ("followed" if any(one.code for one in snapshots) else "kind"), error)


def fold_of(student: str) -> int:
    """Fold 0 is held out from training. It depends on the id alone, so a student stays there as a log grows."""
    return _hash(student) % FOLDS


def replay(log: Timeline, calibration: Calibration) -> Cases:
    cases, windows = [], []
    for snapshot, watch in _watched(log, calibration):
        work = watch.work_on(snapshot)
        if not work.steps or work.steps[-1].snapshot is not snapshot:
            continue
        errors = {error.id for error in snapshot.errors} - {""}
        recent = tuple(step.snapshot for step in work.steps)
        for episode in work.tracker.open:
            if episode.last_report == work.tracker.step and log.wants(episode, work):
                ids = tuple(message.id for message in episode.messages if message.id in errors)
                cases.append(Case(snapshot.student, episode, episode.seconds, not episode.steps, ids, recent))
                windows.append(watch.window(work, episode))
    return Cases(cases, np.array(windows, np.float32).reshape(-1, WINDOW, len(NAMES)))


def observations(cases: Cases) -> list[Observation]:
    return [observation(case.episode) for case in cases.cases if case.first and case.counts]


def medians_of(cases: Cases) -> Calibration:
    return Calibration().with_medians(observations(cases), prior_episodes=0)


def _watched(log: Timeline, calibration: Calibration) -> Iterator[tuple[Snapshot, Watch]]:
    snapshots = log.snapshots
    # A log may be in order only within each problem, and a student's habits must not come from their future.
    if all(snapshot.time is not None for snapshot in snapshots):
        latest: dict[tuple[str, str], float] = {}
        times = []
        for snapshot in snapshots:
            trace = snapshot.student, snapshot.problem
            latest[trace] = max(latest.get(trace, -np.inf), snapshot.time or 0.0)
            times.append(latest[trace])
        snapshots = [snapshots[index] for index in np.argsort(times, kind="stable")]
    watches = {student: Watch(calibration, log.clock, log.rule) for student in log.students}
    for snapshot in snapshots:
        watches[snapshot.student].observe(snapshot)
        yield snapshot, watches[snapshot.student]


def _hash(student: str) -> int:
    return int.from_bytes(hashlib.sha256(student.encode(errors="replace")).digest())
