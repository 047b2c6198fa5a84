"""Works through many cases in parallel, with a checkpoint."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from unstuck.course import Course
from unstuck.parallel import core_count, in_parallel
from unstuck.source.document import Document
from unstuck.training.corpus import Case
from unstuck.training.runs import Journal, fingerprint, track

Row = TypeVar("Row")
_CHUNK = 10


def resumable(
    work: Callable[[Sequence[Case]], list[Row]], cases: Sequence[Case], checkpoint: Path, title: str, jobs: int | None
) -> list[Row]:
    """The rows that `work` makes of the cases. A stopped run goes on where it was, if `title` and cases are alike."""
    journal = Journal(checkpoint, fingerprint(title, list(cases)))
    starts = range(0, len(cases), _CHUNK)
    missing = [start for start in starts if str(start) not in journal.done]
    processes = min(jobs or core_count(), len(missing) // 2 + 1)
    results = in_parallel(work, (cases[start : start + _CHUNK] for start in missing), processes, 4 * processes)
    for start, rows in zip(missing, track(results, title, len(missing)), strict=True):
        journal.record(str(start), rows)
    journal.finish()
    return [row for start in starts for row in journal.done[str(start)]]


def alone(case: Case, text: str, course: Course) -> Document:
    """One version of a case. Its folder does not exist, so it has no siblings."""
    return Document(text, case.language, Path(__file__, Path(case.file).name), course)
