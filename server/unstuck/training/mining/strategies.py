"""The repair paper's three ways of pairing an attempt that failed to compile with a later one that worked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from unstuck.training.mining.attempts import Attempt
from unstuck.training.mining.differences import differing_blocks

MAX_SPAN = 3
MAX_BLOCKS = 50  # more is a rewrite, and each block costs a copy of the program and a compile

Clean = Callable[[str], str]


@dataclass(frozen=True)
class Find:
    broken: str
    fixed: str
    written: str  # what the student really compiled; `broken` is only a part of it in strategy 2
    while_typing: bool


def first_working(attempts: Sequence[Attempt], clean: Clean) -> Iterator[Find]:
    """Strategy 1: the first attempt to pass any test, with the last failure before it."""
    for failure, success in _last_failure_before_first(attempts, lambda score: score > 0):
        broken = clean(failure.code)
        yield Find(broken, clean(success.code), broken, failure.while_typing)


def transplanted(attempts: Sequence[Attempt], clean: Clean) -> Iterator[Find]:
    """Strategy 2: the first attempt to pass every test, with one short block put back as the last failure had it."""
    for failure, success in _last_failure_before_first(attempts, lambda score: score >= 1):
        written, fixed = clean(failure.code), clean(success.code)
        blocks = differing_blocks(written, fixed)
        for block in blocks if len(blocks) <= MAX_BLOCKS else ():
            if block.span <= MAX_SPAN:
                lines = fixed.split("\n")
                lines[block.line : block.line + len(block.fixed)] = block.broken
                yield Find("\n".join(lines), fixed, written, failure.while_typing)


def near_misses(attempts: Sequence[Attempt], clean: Clean) -> Iterator[Find]:
    """Strategy 3: each attempt that passes every test, with those failures just before it that differ in one block."""
    for index, success in enumerate(attempts):
        if success.compiled and success.score >= 1:
            earlier = (attempts[before] for before in reversed(range(index)))
            for failure in takewhile(lambda attempt: not attempt.compiled, earlier):
                broken, fixed = clean(failure.code), clean(success.code)
                blocks = differing_blocks(broken, fixed)
                if len(blocks) == 1 and blocks[0].span <= MAX_SPAN:
                    yield Find(broken, fixed, broken, failure.while_typing)


STRATEGIES = {1: first_working, 2: transplanted, 3: near_misses}


def _last_failure_before_first(
    attempts: Sequence[Attempt], enough: Callable[[float], bool]
) -> list[tuple[Attempt, Attempt]]:
    failure = None
    for attempt in attempts:
        if not attempt.compiled:
            failure = attempt
        elif enough(attempt.score):
            return [(failure, attempt)] if failure else []
    return []
