"""What a problem says once the search has ended, so that its words and its first fix tell one story."""

import re
from collections.abc import Sequence
from dataclasses import replace

from unstuck.mistakes.causes import follows_from
from unstuck.mistakes.problem import Problem, place_of
from unstuck.repair.candidate import Fix
from unstuck.source.document import Document
from unstuck.wording import fill

_CLOSE = 0.4
"""A second fix is told too if it is this share as likely as the first."""
_BELIEVED = 0.6
_UNSURE = "Unstuck is not sure. {first}"
_TORN = "Unstuck is not sure. {first} Or else: {second}"
_BOTH = "{first} Or else: {second}"
_SENTENCE = re.compile(r"(?:`[^`]*`|[^`])+?(?:[.?]\)?(?: |$)|$)")


def settled(document: Document, problems: Sequence[Problem], index: int, fixes: Sequence[Fix]) -> list[Problem]:
    """All the problems, with this one told as its fixes have it, and the errors that they end tied to it."""
    result, problem = list(problems), problems[index]
    if problem.cause is not None or problem.setup or not problem.readings:
        return result
    if not fixes:
        told = problem.standing
        place = place_of(document, problem.diagnostic, told)
        result[index] = replace(problem, explanation=told.words, hint=told.hint, place=place)
        return result
    result[index] = _told_by(problem, fixes)
    line_of = document.lines.line_of
    mended = {
        at
        for at, other in enumerate(problems)
        if at > index and other.cause is None and not other.fixes and other.diagnostic in fixes[0].mends
    }
    for at, other in enumerate(problems) if fixes[0].confidence >= _BELIEVED else ():
        if at in mended or other.cause in mended:
            words = follows_from(line_of(problem.diagnostic.start) + 1, line_of(other.diagnostic.start) + 1)
            result[at] = replace(other, cause=index, explanation=words, hint=words, place=None)
    return result


def _told_by(problem: Problem, fixes: Sequence[Fix]) -> Problem:
    first = fixes[0]
    rivals = [fix for fix in fixes[1:2] if not first.preferred and fix.confidence >= _CLOSE * first.confidence]
    # The words of a model's edit say themselves that it is a guess.
    stands = first.rule == problem.standing.rule or all(each.rule != first.rule for each in problem.readings)
    sure = first.preferred or stands or not problem.is_error or first.confidence >= _BELIEVED
    return replace(
        problem,
        explanation=_joined(first.words, [fix.words for fix in rivals], sure),
        hint=_joined(first.hint, [fix.hint for fix in rivals], sure),
        place=first.place,
        fixes=tuple(fix.title for fix in fixes),
    )


def _joined(first: str, rivals: list[str], sure: bool) -> str:
    """A rival's sentences that the first reading has said are left out."""
    sentences = (sentence.strip() for rival in rivals for sentence in _SENTENCE.findall(rival))
    second = " ".join(sentence for sentence in sentences if sentence not in first)
    return fill((_BOTH, "{first}") if sure else (_TORN, _UNSURE), {"first": first, "second": second})
