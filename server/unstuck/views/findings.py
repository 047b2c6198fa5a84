"""What a teacher would want to be told about a lesson, each statement with the snapshots that bear it out."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import chain
from statistics import mean, median

import numpy as np

from unstuck.history.snapshot import Snapshot
from unstuck.views.arrays import Ints, Singles
from unstuck.views.distances import Estimator, levenshtein
from unstuck.views.flow import Flow
from unstuck.views.work import Work
from unstuck.wording import count

_EACH = 3  # statements under one heading


@dataclass(frozen=True)
class Finding:
    text: str
    snapshots: list[int]  # one for each student concerned
    nodes: list[int] = field(default_factory=list)  # of the flow that it was read from
    student: int | None = None  # whom the text is about. The page adds the name, which it may be hiding.


def findings(work: Work, flow: Flow, sketches: Singles) -> dict[str, list[Finding]]:
    return {
        "routes": main_routes(work, flow),
        "time": lost_time(work, flow),
        "errors": common_errors(work, flow),
        "apart": far_from_everyone(work, sketches),
    }


def main_routes(work: Work, flow: Flow) -> list[Finding]:
    """For the commonest places to get to, the stages that most of the students there came through."""
    arrived = defaultdict(list)
    for student in range(len(work.traces)):
        arrived[flow.route(student)[-1]].append(student)
    found: list[Finding] = []
    for end, students in sorted(arrived.items(), key=lambda entry: -len(entry[1]))[:_EACH]:
        if found and len(students) <= len(work.traces) / 20:
            break
        places = defaultdict(list)
        for route in map(flow.route, students):
            for node in set(route) - {end}:
                places[node].append(route.index(node) / len(route))
        way = sorted((n for n in places if len(places[n]) > len(students) / 2), key=lambda n: mean(places[n]))
        text = f"{count(len(students), 'student')} got to {flow.nodes[end].name}"
        if way:
            text += f"{', most' if len(students) > 1 else ''} by {' → '.join(flow.nodes[n].name for n in way)}"
        elif len(students) > 1:
            text += ", most in one go" if sum(len(flow.visits[n]) == 1 for n in students) > len(students) / 2 else ""
        found.append(Finding(text, [int(work.traces[student][-1]) for student in students], [*way, end]))
    return found


def lost_time(work: Work, flow: Flow) -> list[Finding]:
    """The stages that took the most working time. In a log without times, failed attempts stand in for it."""
    timed = bool(work.seconds.any())
    cost = work.seconds if timed else work.failed.astype(float)
    node_of = np.array(flow.node_of)
    totals = np.bincount(node_of, cost)
    found = []
    for node in np.argsort(-totals, kind="stable")[: _EACH - 1].tolist():
        if not totals[node]:
            break
        here = node_of == node
        each = np.bincount(work.student_of[here], cost[here])
        last = sorted(work.last_of_each(here & (cost > 0)), key=lambda n: -each[work.student_of[n]])
        name, students = flow.nodes[node].name, count(len(last), "student")
        if timed:
            typical = _duration(median(each[each > 0].tolist()))
            text = f"{name} took {totals[node] / totals.sum():.0%} of all time, typically {typical} each for {students}"
        else:
            text = f"{name} took {count(int(totals[node]), 'failed attempt')} by {students}"
        found.append(Finding(text, last, [node]))
    return found


def common_errors(work: Work, flow: Flow) -> list[Finding]:
    """By how many students met them. Where the log has no messages, the stages whose runs fail most."""
    met: dict[str, dict[int, int]] = defaultdict(dict)
    for trace in work.traces:
        before: set[tuple[str, str]] = set()
        for n in trace.tolist():
            snapshot = work.snapshots[n]
            errors = _errors(snapshot)
            # While a student types, every half-written line is an error. It is a real one if they leave it so.
            for error, _ in errors & before if snapshot.reason == "pause" else errors:
                met[error][work.student_of.item(n)] = n
            before = errors if snapshot.compiled is not None else before
    ranked = sorted(met.items(), key=lambda entry: (-len(entry[1]), entry[0]))[:_EACH]
    if ranked:
        return [Finding(f"{count(len(who), 'student')}: {error}", list(who.values())) for error, who in ranked]

    node_of = np.array(flow.node_of)
    found = []
    for node, failures in Counter(node_of[work.failed].tolist()).most_common(_EACH):
        runs = count(int((node_of[work.failed | work.passed] == node).sum()), "run")
        last = work.last_of_each(work.failed & (node_of == node))
        found.append(Finding(f"{failures} of {runs} failed in {flow.nodes[node].name}", last, [node]))
    return found


def _errors(snapshot: Snapshot) -> set[tuple[str, str]]:
    """What went wrong, in a few words, and the text of the line where it did."""
    errors = set()
    if snapshot.passed is False and (snapshot.run_detail or snapshot.score is not None):
        errors.add((snapshot.run_detail or "failed tests", ""))
    if snapshot.compiled is False and not snapshot.errors:
        errors.add(("did not compile (the log has no message)", ""))
    if snapshot.errors:
        from unstuck.explain.kinds import kind_of, title_of  # loads the grammars, which most logs can do without

        lines = dict(enumerate((snapshot.code or "").split("\n")))
        for error in snapshot.errors:
            if not error.follows and (kind := error.kind or kind_of(error.text)) != "other":
                errors.add((title_of(kind), lines.get(error.line or 0, "")))
    return errors


def far_from_everyone(work: Work, sketches: Singles) -> list[Finding]:
    """Students whose latest program is unusually many edits from anything that any classmate has written.

    Edits are counted, not their share of the program, so starter code makes no difference.
    """
    if len(work.traces) < 4:
        return []
    latest = [int(trace[-1]) for trace in work.traces]
    estimator = Estimator(work.texts, sketches)
    authors = np.bincount(np.unique(np.c_[work.text_of, work.student_of], axis=0)[:, 0], minlength=len(work.texts))

    def by_others(student: int) -> Ints:
        own = work.text_of[work.traces[student]]
        chosen = authors > 0
        chosen[own] = authors[own] > 1
        return np.flatnonzero(chosen)

    def gap(student: int, texts: Ints) -> int:
        program = work.texts[work.text_of[latest[student]]]
        return int(levenshtein([work.texts[text] for text in texts.tolist()], [program]).min())

    blocks = (estimator.ranks(work.text_of[latest[start : start + 128]]) for start in range(0, len(latest), 128))
    gaps = []
    for student, ranks in enumerate(chain.from_iterable(blocks)):
        others = by_others(student)
        gaps.append(gap(student, others[np.argpartition(ranks[others], min(16, len(others) - 1))[:16]]))
    low, usual, high = np.percentile(gaps, [25, 50, 75])
    limit = max(high + 1.5 * (high - low), 2 * usual, 30)
    suspects = [student for student in np.argsort(gaps)[::-1][: _EACH + 1].tolist() if gaps[student] > limit]
    for student in [] if work.long_programs else suspects:  # before naming anyone, try every program
        gaps[student] = gap(student, by_others(student))
    far = sorted((student for student in suspects if gaps[student] > limit), key=lambda student: -gaps[student])
    return [
        Finding(
            f"is {gaps[student]:,} edits from anyone else (usual:\u00a0{usual:,.0f})", [latest[student]], [], student
        )
        for student in far[:_EACH]
    ]


def _duration(seconds: float) -> str:
    return f"{seconds:.0f}\u00a0s" if seconds < 90 else f"{seconds / 60:.0f}\u00a0min"
