"""Turns a compiler's diagnostics and our own slips into the list that a student sees."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from unstuck.compilers.diagnostic import Diagnostic
from unstuck.explain.catalogue import Advice, Catalogue, Site
from unstuck.explain.causes import Causes, tie_echoes
from unstuck.explain.code import Code
from unstuck.explain.problem import Problem
from unstuck.explain.shared.slips import Slip


def assemble(
    code: Code, diagnostics: Sequence[Diagnostic], catalogue: Catalogue, slips: Iterable[Slip]
) -> list[Problem]:
    problems, causes = {}, Causes(code)
    # Errors go first: a warning that the compiler prints before an error can still be its effect.
    for index in sorted(range(len(diagnostics)), key=lambda index: diagnostics[index].severity != "error"):
        site = catalogue.site(code, diagnostics[index])
        if (cause := causes.derailed_by(site)) is not None:
            problems[index] = Problem(site.diagnostic, site.kind, causes.wording(cause, site), cause)
            continue
        advice = _in_included_file(site) or catalogue.advise(site)[1]
        place = advice.place
        if place and place.start is not None and code.document.lines.line_of(place.start) + 1 == site.line:
            place = None
        cause = causes.record(index, site, advice)
        problems[index] = Problem(site.diagnostic, site.kind, advice.text, cause, place, advice.suggestions)
    return tie_echoes(code, _with_slips([problems[index] for index in sorted(problems)], slips))


def _in_included_file(site: Site) -> Advice | None:
    notes = site.diagnostic.notes
    if not (notes and notes[0].path and notes[0].start is None and notes[0].message.endswith(site.diagnostic.message)):
        return None
    if not site.code.document.lines.text_of(site.line - 1).lstrip().startswith("#"):
        return None
    where = notes[0].message.removesuffix(f": {site.diagnostic.message}").rpartition(":")
    text = f"The compiler noticed this while reading `{where[0]}`, at line {where[2]}."
    return Advice(
        f"{text} The mistake is there, or in the code just above this `#include`.", notes[0], site.diagnostic.end
    )


def _with_slips(problems: list[Problem], slips: Iterable[Slip]) -> list[Problem]:
    """A slip that the compiler also reports lends it our words and fix. Broken code gets no second complaint."""
    starts = sorted((problem.diagnostic.start, index) for index, problem in enumerate(problems))
    for slip in sorted(slips, key=lambda slip: slip.span):
        first, last = (bisect_left(starts, (offset,)) for offset in (slip.cover[0], slip.cover[1] + 1))
        inside = [index for _, index in starts[first:last]]
        same = [index for index in inside if problems[index].kind == slip.kind and not problems[index].suggestions]
        if same and problems[same[0]].cause is None:
            problems[same[0]] = replace(problems[same[0]], explanation=slip.explanation, suggestions=slip.suggestions)
        elif not same and not any(problems[index].diagnostic.severity == "error" for index in inside):
            diagnostic = Diagnostic(*slip.span, slip.message, "warning", f"slip.{slip.kind}")
            problems.append(Problem(diagnostic, slip.kind, slip.explanation, suggestions=slip.suggestions))
    return problems
