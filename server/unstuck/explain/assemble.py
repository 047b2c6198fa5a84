"""Turns a compiler's diagnostics and our own slips into the list that a student sees."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from unstuck.compilers.diagnostic import Diagnostic
from unstuck.explain.catalogue import Catalogue, Site, unknown_kind
from unstuck.explain.causes import Causes
from unstuck.explain.code import Code
from unstuck.explain.problem import Problem
from unstuck.explain.shared.slips import Slip


def assemble(
    code: Code, diagnostics: Sequence[Diagnostic], catalogue: Catalogue, slips: Iterable[Slip]
) -> list[Problem]:
    problems, causes = [], Causes(code)
    for index, diagnostic in enumerate(diagnostics):
        entry, fields = catalogue.read(diagnostic.message) or (None, {})
        site = Site(code, diagnostic, entry.kind if entry else unknown_kind(diagnostic.message), fields)
        syntax = bool(entry and entry.syntax)
        if (cause := causes.derailed_by(site, syntax)) is not None:
            problems.append(Problem(diagnostic, site.kind, causes.wording(cause, site), cause))
            continue
        advice = catalogue.advise(site, entry)[1]
        place = advice.place
        if header := next((note for note in diagnostic.notes[:1] if note.message.endswith(diagnostic.message)), None):
            where = header.message.removesuffix(f": {diagnostic.message}").replace(":", ", line ")
            advice, place = (
                replace(advice, text=f"The mistake is in an included file: {where}.", suggestions=()),
                header,
            )
        elif place and place.start is not None and code.document.lines.line_of(place.start) + 1 == site.line:
            place = None
        cause = causes.record(index, site, syntax, advice)
        problems.append(Problem(diagnostic, site.kind, advice.text, cause, place, advice.suggestions))
    return _with_slips(causes.tie_warnings(problems), slips)


def _with_slips(problems: list[Problem], slips: Iterable[Slip]) -> list[Problem]:
    """A slip that the compiler also reports lends it our words and fix. Broken code gets no second complaint."""
    starts = sorted((problem.diagnostic.start, index) for index, problem in enumerate(problems))
    for slip in sorted(slips, key=lambda slip: slip.span):
        inside = [
            index
            for _, index in starts[bisect_left(starts, (slip.cover[0],)) : bisect_left(starts, (slip.cover[1] + 1,))]
        ]
        same = [index for index in inside if problems[index].kind == slip.kind and not problems[index].suggestions]
        if same:
            problems[same[0]] = replace(problems[same[0]], explanation=slip.explanation, suggestions=slip.suggestions)
        elif not any(problems[index].diagnostic.severity == "error" for index in inside):
            diagnostic = Diagnostic(*slip.span, slip.message, "warning", f"slip.{slip.kind}")
            problems.append(Problem(diagnostic, slip.kind, slip.explanation, suggestions=slip.suggestions))
    return problems
