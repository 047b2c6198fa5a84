"""How often each class of error comes first in a set of broken programs (the repair paper's Tables 4 and 5)."""

from collections import Counter
from collections.abc import Sequence

from unstuck.course import Course
from unstuck.parallel import in_parallel
from unstuck.source.document import Document
from unstuck.training.corpus import Case
from unstuck.training.error_classes import ERROR_CLASSES, error_class
from unstuck.training.runs import track
from unstuck.training.workers import first_error


def count_classes(cases: Sequence[Case], course: Course, processes: int | None = None) -> Counter[str]:
    """Cases that do not record their error are compiled. Those that turn out to have none are not counted."""
    messages = [case.error for case in cases if case.error is not None]
    unknown = [Document(case.broken, case.language, course=course) for case in cases if case.error is None]
    if unknown:
        found = track(in_parallel(first_error, unknown, processes), "Compiling", len(unknown))
        messages += [message for message in found if message is not None]
    return Counter(map(error_class, messages))


def share(counts: Counter[str], name: str) -> float:
    return counts[name] / (counts.total() or 1)


def total_variation(first: Counter[str], second: Counter[str]) -> float:
    """The share of one set's errors that would have to change class for the two sets to agree."""
    return sum(abs(share(first, name) - share(second, name)) for name in ERROR_CLASSES) / 2
