"""Mining from end to end: attempts, strategies, filters, and the compiler's check of both halves of each pair."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from unstuck.course import Course
from unstuck.parallel import core_count, in_parallel
from unstuck.source.document import Document
from unstuck.training import runs
from unstuck.training.corpus import Case, Program
from unstuck.training.mining.attempts import Trace
from unstuck.training.mining.differences import strip_comments
from unstuck.training.mining.filters import Rejection, objection_to_edit
from unstuck.training.mining.strategies import STRATEGIES, Find
from unstuck.training.workers import error_messages


@dataclass
class Pair:
    trace: Trace
    find: Find
    strategies: set[int] = field(default_factory=set)
    errors: list[str] = field(default_factory=list)
    rejection: Rejection | None = None

    def case(self) -> Case:
        """Named by its content, so that nothing in it points at a student."""
        trace, broken, fixed = self.trace, self.find.broken, self.find.fixed
        origin = f"strategy {', '.join(map(str, sorted(self.strategies)))}"
        name = f"mined-{runs.fingerprint(trace.problem, broken, fixed)[:12]}"
        return Case(name, trace.language, trace.file, broken, fixed, trace.problem or None, origin, self.errors[0])


class Compiles:
    """Compiles each distinct program once, on every core, and keeps the errors in the run's checkpoint."""

    def __init__(self, course_of: Callable[[Trace], Course], journal: runs.Journal, processes: int | None) -> None:
        self._course_of, self._journal, self._processes = course_of, journal, processes

    def errors(self, title: str, programs: Iterable[tuple[Trace, str]]) -> list[list[str] | None]:
        """Each program's errors; None for one that the compiler could not check."""
        documents = [Document(code, trace.language, course=self._course_of(trace)) for trace, code in programs]
        keys = [runs.fingerprint(it.text, it.language, it.course.c_flags, it.course.java_flags) for it in documents]
        new = {key: it for key, it in zip(keys, documents, strict=True) if key not in self._journal.done}
        if new:
            found = in_parallel(error_messages, new.values(), min(len(new), self._processes or core_count()))
            for key, errors in zip(new, runs.track(found, title, len(new)), strict=True):
                self._journal.record(key, errors)
        return [self._journal.done[key] for key in keys]


def mine_pairs(
    traces: Sequence[Trace], compiles: Compiles, strategies: Collection[int], max_distance: int
) -> list[Pair]:
    """Every distinct pair that the strategies find, each either kept or with the reason why it is not."""
    _settle_attempts(traces, compiles)
    pairs = _find_pairs(traces, strategies)
    for pair in pairs:
        pair.rejection = objection_to_edit(pair.find, max_distance)

    # The log's own messages will not do: they are about the text with its comments, or about none of strategy 2's.
    standing = kept(pairs)
    found = compiles.errors("Compiling broken programs", ((pair.trace, pair.find.broken) for pair in standing))
    for pair, errors in zip(standing, found, strict=True):
        pair.errors, pair.rejection = errors or [], None if errors else Rejection.NO_ERROR

    standing = kept(pairs)
    texts = [(pair.trace, text) for pair in standing for text in (pair.find.fixed, pair.find.written)]
    found = compiles.errors("Compiling fixes", texts)
    for pair, in_fix, in_written in zip(standing, found[::2], found[1::2], strict=True):
        if in_fix != []:
            pair.rejection = Rejection.FIX_FAILS
        elif not set(pair.errors) <= set(in_written or ()):
            pair.rejection = Rejection.INVENTED  # such as half of a renaming, which strategy 2 put back
    return pairs


def kept(pairs: Iterable[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.rejection is None]


def rejections(pairs: Iterable[Pair]) -> Counter[Rejection]:
    return Counter(pair.rejection for pair in pairs if pair.rejection)


def working_programs(traces: Iterable[Trace]) -> list[Program]:
    """Each student's last attempt that passed a test, as seeds for the simulator."""
    programs = {}
    for trace in traces:
        if last := next((it for it in reversed(trace.attempts) if it.compiled and it.score > 0), None):
            code = strip_comments(last.code, trace.language)
            name = f"program-{runs.fingerprint(trace.problem, code)[:12]}"
            programs[name] = Program(name, trace.problem or None, code, trace.file)
    return [programs[name] for name in sorted(programs)]


def _settle_attempts(traces: Sequence[Trace], compiles: Compiles) -> None:
    """Compile the attempts for which the log gives no result."""
    unknown = []
    for trace in traces:
        for attempt in trace.attempts:
            if attempt.compiled is None and trace.scored and attempt.score > 0:
                attempt.compiled = True
            elif attempt.compiled is None:
                unknown.append((trace, attempt))
    found = compiles.errors("Compiling attempts", ((trace, attempt.code) for trace, attempt in unknown))
    for (_, attempt), errors in zip(unknown, found, strict=True):
        attempt.compiled = errors == []


def _find_pairs(traces: Sequence[Trace], strategies: Collection[int]) -> list[Pair]:
    pairs: dict[tuple[str, str, str], Pair] = {}
    for trace in traces:
        clean = cache(partial(strip_comments, language=trace.language))
        # Strategy 2 goes last, so that a pair which a student wrote whole is known as such.
        for number in sorted(strategies, key=lambda number: number == 2):
            for find in STRATEGIES[number](trace.attempts, clean):
                pairs.setdefault((trace.problem, find.broken, find.fixed), Pair(trace, find)).strategies.add(number)
    return [pairs[key] for key in sorted(pairs)]
