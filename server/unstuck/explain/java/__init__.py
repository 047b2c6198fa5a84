"""Explains what javac says, and finds slips in Java that compile."""

from collections.abc import Sequence

from unstuck.compilers.diagnostic import Diagnostic
from unstuck.explain import shared
from unstuck.explain.assemble import assemble
from unstuck.explain.catalogue import Catalogue
from unstuck.explain.code import Code
from unstuck.explain.java import classes, flow, names, structure, syntax, types
from unstuck.explain.java.slips import format_slips, string_comparisons
from unstuck.explain.problem import Problem
from unstuck.explain.shared.slips import header_slips
from unstuck.source.document import Document

CATALOGUE = Catalogue(
    (*names.MESSAGES, *syntax.MESSAGES, *types.MESSAGES, *flow.MESSAGES, *classes.MESSAGES),
    (
        structure.early,
        *shared.BEFORE,
        structure.mistake,
        *shared.AFTER,
        names.mistake,
        types.mistake,
        flow.mistake,
        classes.mistake,
    ),
)


def explain(document: Document, diagnostics: Sequence[Diagnostic]) -> list[Problem]:
    code = Code(document)
    return assemble(code, diagnostics, CATALOGUE, (*header_slips(code), *string_comparisons(code), *format_slips(code)))
