"""Stages of a solution: the clusters behind the default flow diagram.

The paper's clusters chain, so one of them swallows the class while the rest hold a snapshot each. Here the snapshots
are instead split again and again by one question, "does the code hold this phrase?". Typing more can only turn a no
into a yes, so students move through the stages in one direction, and every split gives a finer diagram.
"""

from typing import NamedTuple

import numpy as np

from unstuck.views.arrays import Ints, Singles
from unstuck.views.phrases import Vocabulary
from unstuck.views.work import Work

MOST_STAGES = 40


class _Split(NamedTuple):
    worth: float
    feature: int


class Stages:
    """Question number n moves the texts that answer yes out of an earlier stage and into stage n + 1."""

    def __init__(self, work: Work) -> None:
        self.vocabulary = Vocabulary(work)
        self.questions: list[tuple[int, int]] = []  # (stage, feature)
        # A student who takes many snapshots should not count for many students.
        sizes = np.bincount(work.student_of)
        mass = (1 / np.sqrt(sizes[work.student_of])).astype(np.float32)
        fewest = max(1 if len(work.traces) < 6 else 2, len(work.traces) // 25)
        rows = self.vocabulary.rows[work.text_of]

        def best(members: Ints) -> _Split:
            held = rows[members].astype(np.float32)
            return _best_split(held, mass[members], work.student_of[members], self.vocabulary.weights, fewest)

        members = [np.argsort(work.student_of, kind="stable")]
        splits = [best(members[0])]
        # The beginning gets a stage of its own, so that the diagram has one root.
        if (begun := self.vocabulary.begun) is not None and rows[:, begun].any():
            blank = ~rows[:, begun]
            if len(set(work.student_of[blank].tolist())) >= len(work.traces) / 2:
                splits = [_Split(np.inf, begun)]
        while len(members) < MOST_STAGES and max(splits).worth > 0:
            stage = _next_to_split(members, splits)
            yes = rows[members[stage], splits[stage].feature]
            self.questions.append((stage, splits[stage].feature))
            members.append(members[stage][yes])
            members[stage] = members[stage][~yes]
            splits.append(best(members[-1]))
            splits[stage] = best(members[stage])

    def __len__(self) -> int:
        return len(self.questions) + 1

    def of_snapshots(self, work: Work, count: int) -> Ints:
        """Each snapshot's stage when there are `count` of them. Snapshots added since the fit get one too."""
        self.vocabulary.extend(work.texts)
        stages = np.zeros(len(work.texts), np.int64)
        for new, (stage, feature) in enumerate(self.questions[: count - 1], 1):
            stages[(stages == stage) & self.vocabulary.rows[:, feature]] = new
        return stages[work.text_of]


def _next_to_split(members: list[Ints], splits: list[_Split]) -> int:
    """The stage whose split explains most, unless one holds so much of the class that it has to go first."""
    sizes = [len(stage) if split.worth > 0 else 0 for stage, split in zip(members, splits, strict=True)]
    if max(sizes) > 2 * sum(map(len, members)) / len(members):
        return sizes.index(max(sizes))
    return splits.index(max(splits))


def _best_split(held: Singles, mass: Singles, students: Ints, weights: Singles, fewest: int) -> _Split:
    """The feature that says most about all the others, among those that leave enough students on both sides."""
    if not held.size:
        return _Split(0.0, 0)
    together = (held.T * mass) @ held
    yes, total = together.diagonal(), mass.sum()
    no = total - yes
    starts = np.flatnonzero(np.r_[True, students[1:] != students[:-1]])
    each = np.add.reduceat(held, starts)
    sizes = np.diff(np.r_[starts, len(students)])
    allowed = ((each > 0).sum(axis=0) >= fewest) & ((each < sizes[:, None]).sum(axis=0) >= fewest)
    # The variance between the two sides, summed over the features. The root of the balance tempers lopsided splits.
    apart = np.square(together - np.outer(yes, yes) / total) @ np.square(weights)
    balance = np.where(allowed, yes * no / total**2, 1)
    worth = np.where(allowed, apart / total / np.sqrt(balance) * weights, 0)
    return _Split(float(worth.max()), int(worth.argmax()))
