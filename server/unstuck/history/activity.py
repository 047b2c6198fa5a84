"""Active time: how long a student really worked on each file."""

from collections import defaultdict

from unstuck.history.snapshot import IDLE_SECONDS


class Activity:
    """The time between two signs of life goes to the file that was in front, up to IDLE_SECONDS of it."""

    def __init__(self) -> None:
        self._file: str | None = None
        self._last = 0.0
        self._earned: defaultdict[str, float] = defaultdict(float)

    def touch(self, now: float, file: str | None = None) -> None:
        if self._file is not None:
            self._earned[self._file] += self._running(now)
        self._file, self._last = file or self._file, now

    def peek(self, now: float) -> float:
        """Seconds on the file in front that no snapshot holds yet."""
        return 0.0 if self._file is None else self._earned[self._file] + self._running(now)

    def take(self, file: str) -> float:
        return self._earned.pop(file, 0.0)

    def give_back(self, file: str, seconds: float) -> None:
        self._earned[file] += seconds

    def close(self, file: str) -> None:
        if self._file == file:
            self._file = None

    def _running(self, now: float) -> float:
        return min(max(now - self._last, 0.0), IDLE_SECONDS)

    @property
    def front(self) -> str | None:
        return self._file
