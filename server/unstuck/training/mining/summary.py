"""What each strategy yielded (the repair paper's Table 1)."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from unstuck.training.error_classes import error_class
from unstuck.training.mining.mine import Pair, kept


@dataclass(frozen=True)
class Yield:
    strategy: int | None  # None for all of them together, where a pair that several found counts once
    found: int
    kept: int
    classes: Counter[str]  # of each kept pair's first error
    errors_per_pair: float


def yields(pairs: Sequence[Pair], strategies: Collection[int]) -> list[Yield]:
    rows = []
    for strategy in (*sorted(strategies), None):
        found = [pair for pair in pairs if strategy is None or strategy in pair.strategies]
        good = kept(found)
        classes = Counter(error_class(pair.errors[0]) for pair in good)
        errors = sum(len(pair.errors) for pair in good)
        rows.append(Yield(strategy, len(found), len(good), classes, errors / (len(good) or 1)))
    return rows
