"""Dynamic time warping of two students' traces, with Levenshtein distance as the cost."""

from collections.abc import Sequence

import numpy as np

from unstuck.views.arrays import Flags, Ints
from unstuck.views.distances import lengths_of, levenshtein

_FAR = 1 << 50
_WORTH_BOUNDING = 64 * 64  # cells; below this, the bounds cost more than the distances that they save
_STRIDE = 6


def align(first: Sequence[str], second: Sequence[str]) -> list[tuple[int, int, int]]:
    """The cheapest alignment as (index in first, index in second, distance), from the end to the start."""
    small = len(first) * len(second) < _WORTH_BOUNDING
    cost = levenshtein(first, second) if small else _costs_that_matter(first, second)
    total = _totals(cost)
    path = []
    i, j = cost.shape
    while i and j:
        path.append((i - 1, j - 1, cost.item(i - 1, j - 1)))
        both, up, left = total.item(i - 1, j - 1), total.item(i - 1, j), total.item(i, j - 1)
        if both <= min(up, left):
            i, j = i - 1, j - 1
        elif up <= left:
            i -= 1
        else:
            j -= 1
    return path


def _totals(cost: Ints) -> Ints:
    """`totals[i + 1, j + 1]` is the cheapest way to cell (i, j). Running sums turn each row into one scan."""
    total = np.full((cost.shape[0] + 1, cost.shape[1] + 1), _FAR)
    total[0, 0] = 0
    through = np.cumsum(cost, axis=1)
    before = through - cost
    for i in range(len(cost)):
        entered = np.minimum(total[i, 1:], total[i, :-1]) - before[i]
        total[i + 1, 1:] = through[i] + np.minimum.accumulate(entered)
    return total


def _costs_that_matter(first: Sequence[str], second: Sequence[str]) -> Ints:
    """Exact distances wherever a cheapest path could pass, and lower bounds elsewhere.

    Successive snapshots are close, so the distances between every few bound all the rest by the triangle inequality.
    """
    rows, row_of, row_slack = _anchors(first)
    columns, column_of, column_slack = _anchors(second)
    guess = levenshtein(rows, columns)[np.ix_(row_of, column_of)]
    slack = row_slack[:, None] + column_slack
    cost: Ints = np.maximum(guess - slack, np.abs(lengths_of(first)[:, None] - lengths_of(second)))
    known = slack == 0

    def measure(wanted: Flags) -> None:
        for top in range(0, len(first), _STRIDE):
            band = slice(top, top + _STRIDE)
            missing = np.flatnonzero((wanted[band] & ~known[band]).any(axis=0))
            cost[band, missing] = levenshtein(first[band], [second[j] for j in missing.tolist()])
            known[band, missing] = True

    # What the best-looking path really costs is a ceiling: a cell whose bound is above it cannot be on the best.
    looks = _through(guess)
    measure(looks == looks[0, 0])
    ceiling = _totals(np.where(known, cost, guess + slack))[-1, -1]
    measure(_through(cost) <= ceiling)
    return cost


def _through(cost: Ints) -> Ints:
    """The cost of the cheapest whole path through each cell."""
    return _totals(cost)[1:, 1:] + _totals(cost[::-1, ::-1])[:0:-1, :0:-1] - cost


def _anchors(texts: Sequence[str]) -> tuple[list[str], Ints, Ints]:
    """One text from each run of a few; for every text, its run and its distance to that run's anchor."""
    runs = [texts[start : start + _STRIDE] for start in range(0, len(texts), _STRIDE)]
    anchors = [run[len(run) // 2] for run in runs]
    slack = [levenshtein(run, [anchor])[:, 0] for run, anchor in zip(runs, anchors, strict=True)]
    return anchors, np.arange(len(texts)) // _STRIDE, np.concatenate(slack)
