"""A class's work on one problem, in the form that the views compute on."""

from collections.abc import Iterable

import numpy as np

from unstuck.errors import UnstuckError
from unstuck.history.snapshot import Snapshot, active_between
from unstuck.views.arrays import Flags, Floats, Ints

MAX_SNAPSHOTS = 150_000
MAX_CHARACTERS = 400_000_000
LONG_PROGRAM = 6000  # characters, on average


class Work:
    """The snapshots that hold code, each with the student's whole program at that moment. It only ever grows."""

    def __init__(self, snapshots: Iterable[Snapshot] = ()) -> None:
        self.snapshots: list[Snapshot] = []
        self.texts = [""]  # distinct programs; the empty one is always there, to mark the map's origin
        self.students: dict[str, int] = {}
        self.parents: list[int | None] = []  # the student's snapshot of the same file before this one
        self._numbers = {"": 0}
        self._text_of: list[int] = []
        self._traces: list[list[int]] = []
        self._files: list[dict[str, int]] = []
        self._seconds: list[float] = []
        self._characters = 0
        self.extend(snapshots)

    def __len__(self) -> int:
        return len(self.snapshots)

    def extend(self, snapshots: Iterable[Snapshot]) -> None:
        for snapshot in snapshots:
            if snapshot.code is not None:
                self._add(snapshot)
        self.text_of: Ints = np.array(self._text_of, np.int64)
        self.traces: list[Ints] = [np.array(trace) for trace in self._traces]
        self.student_of: Ints = np.array([self.students[s.student] for s in self.snapshots], np.int64)
        self.seconds: Floats = np.array(self._seconds)  # of work between each snapshot and the student's next
        outcomes = [outcome(snapshot) for snapshot in self.snapshots]
        self.passed: Flags = np.array([result is True for result in outcomes], bool)
        self.failed: Flags = np.array([result is False for result in outcomes], bool)

    @property
    def long_programs(self) -> bool:
        """Aligning two traces takes time with the square of the programs' length."""
        return self._characters > LONG_PROGRAM * len(self.texts)

    def code(self, n: int) -> str:
        """The file that snapshot `n` holds. How its lines end is no difference between programs."""
        return (self.snapshots[n].code or "").replace("\r\n", "\n")

    def last_of_each(self, chosen: Flags) -> list[int]:
        """Each student's last snapshot among those chosen."""
        return list({self.student_of.item(n): n for n in np.flatnonzero(chosen).tolist()}.values())

    def _add(self, snapshot: Snapshot) -> None:
        if len(self) >= MAX_SNAPSHOTS or self._characters > MAX_CHARACTERS:
            raise UnstuckError(
                f"problem {snapshot.problem} has more than {MAX_SNAPSHOTS:,} snapshots or {MAX_CHARACTERS:,} "
                "characters of code, which is too much for one picture. Choose one lesson at a time."
            )
        student = self.students.setdefault(snapshot.student, len(self.students))
        if student == len(self._traces):
            self._traces.append([])
            self._files.append({})
        trace, files = self._traces[student], self._files[student]
        if trace:
            self._seconds[trace[-1]] = active_between(self.snapshots[trace[-1]], snapshot) or 0.0
        self.parents.append(files.get(snapshot.file))
        files[snapshot.file] = len(self)
        trace.append(len(self))
        self.snapshots.append(snapshot)
        self._seconds.append(0.0)
        program = "\n".join(filter(None, (self.code(n) for _, n in sorted(files.items()))))
        if program not in self._numbers:
            self._numbers[program] = len(self.texts)
            self.texts.append(program)
            self._characters += len(program)
        self._text_of.append(self._numbers[program])


def outcome(snapshot: Snapshot) -> bool | None:
    """Whether an attempt to run worked. A build that the student asked for and that failed is a failed attempt."""
    if snapshot.passed is None and snapshot.reason == "compile" and snapshot.compiled is False:
        return False
    return snapshot.passed
