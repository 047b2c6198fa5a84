"""How much of a problem each help level shows, the same in the editor and the terminal."""

from collections.abc import Sequence
from dataclasses import replace

from unstuck.course import HelpLevel
from unstuck.explain.problem import Problem


def is_slip(problem: Problem) -> bool:
    """Whether we found it, and not the compiler."""
    return problem.diagnostic.code.startswith("slip.")


def at_level(problems: Sequence[Problem], level: HelpLevel) -> dict[int, Problem]:
    """The problems to show, by their index: `hint` has no patches, and `off` only the compiler's own words."""
    if level == "off":
        return {index: Problem(p.diagnostic, p.kind, "") for index, p in enumerate(problems) if not is_slip(p)}
    return {index: replace(p, suggestions=()) if level == "hint" else p for index, p in enumerate(problems)}
