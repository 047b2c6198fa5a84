"""Decides which errors only follow from an earlier one."""

from dataclasses import replace

from unstuck.explain.catalogue import Advice, Site
from unstuck.explain.code import PRIMITIVES, Code
from unstuck.explain.problem import Problem

_LOCAL_NAMES = ("undeclared-name",)
_GLOBAL_NAMES = ("unknown-type", "undeclared-function", "undefined-function", "unknown-package")


class Causes:
    """Sees the diagnostics in order, and remembers what each independent error may have broken."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._lines: dict[int, int] = {}
        self._reach: list[tuple[int, int, int]] = []
        self._last_syntax: tuple[int, int] | None = None
        self._lost_names: dict[tuple[str, int], int] = {}
        self._missing_names: dict[tuple[str, str, int], int] = {}

    def derailed_by(self, site: Site, syntax: bool) -> int | None:
        """The earlier error that made the compiler misread this code, so that its complaint means nothing."""
        code = self._code
        for start, end, index in self._reach[-3:]:
            if start <= site.diagnostic.start <= end:
                return index
        if self._last_syntax and site.diagnostic.severity == "error":
            index, at = self._last_syntax
            if syntax and code.statement_start(site.at) <= at <= site.at:
                return index
            if self._lines[index] == site.line and site.at >= at - 1:
                return index
            lost_track = site.kind in ("unfinished-file", "outside-class", "outside-function")
            if lost_track and (code.brace_balance == 0 or code.function(site.at) >= 0 > code.brace_balance - 1):
                return index
            if syntax and code[site.at] in ("else", "catch") and code.statement_start(site.at - 1) <= at:
                return index
        if site.kind in _LOCAL_NAMES:
            return self._lost_names.get((site["name"] or site["here"], code.function(site.at)))
        return None

    def wording(self, cause: int, site: Site) -> str:
        where = "on this line" if self._lines[cause] == site.line else f"on line {self._lines[cause]}"
        return f"This follows from the other error {where}, and will probably go once that one is fixed."

    def record(self, index: int, site: Site, syntax: bool, advice: Advice) -> int | None:
        """Remember an explained diagnostic. Returns the earlier one that says the same, if any."""
        code = self._code
        self._lines[index] = site.line
        if advice.reach >= 0:
            start = advice.place.start if advice.place and advice.place.start is not None else site.diagnostic.start
            start = min(start, code.start(site.at - 1), site.diagnostic.start)
            self._reach.append((0 if site.kind == "unclosed-comment" else start, advice.reach, index))
        if site.diagnostic.severity != "error":
            return None
        if syntax:
            self._last_syntax = index, site.at
        first = code.statement_start(site.at - 1 if syntax else site.at)
        looks_declared = code[first] in PRIMITIVES or code.kind(first) == code.kind(first + 1) == "name"
        if (syntax or site.kind in _LOCAL_NAMES) and (looks_declared or code[first] == "for"):
            function, token = code.function(site.at), first + 1
            while code[token] not in (";", "{", "}", "") and token < first + 200:
                declares = code[token - 1] in (",", "*") or code[token - 1] in PRIMITIVES or token == first + 1
                if (declares or token == site.at) and (syntax or site.at == first):
                    self._lost_names.setdefault((code[token], function), index)
                token += 1
        if site.kind in _LOCAL_NAMES or site.kind in _GLOBAL_NAMES:
            local = site.kind in _LOCAL_NAMES and site["sort"] in ("", "variable") and not site["here"][:1].isupper()
            key = site["name"] or site["here"], site["of"], code.function(site.at) if local else -1
            if (earlier := self._missing_names.setdefault(key, index)) != index:
                return earlier
        return None

    def tie_warnings(self, problems: list[Problem]) -> list[Problem]:
        """A warning on a line that the compiler could not parse describes the same trouble."""
        broken = {}
        for index, problem in enumerate(problems):
            if problem.cause is None and problem.diagnostic.severity == "error":
                broken[problem.diagnostic.start] = index
        for index, problem in enumerate(problems):
            cause = broken.get(problem.diagnostic.start)
            if problem.diagnostic.severity == "warning" and cause is not None:
                problems[index] = replace(problem, cause=cause)
        return [
            replace(problem, cause=problems[problem.cause].cause)
            if problem.cause is not None and problems[problem.cause].cause is not None
            else problem
            for problem in problems
        ]
