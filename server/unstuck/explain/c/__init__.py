"""Explains what gcc and clang say, and finds slips in C that compile."""

from collections.abc import Sequence

from unstuck.compilers.diagnostic import Diagnostic
from unstuck.explain import shared
from unstuck.explain.assemble import assemble
from unstuck.explain.c import formats, names, structure, syntax, types, warnings
from unstuck.explain.c.slips import string_comparisons
from unstuck.explain.catalogue import Catalogue
from unstuck.explain.code import Code
from unstuck.explain.problem import Problem
from unstuck.explain.shared.slips import header_slips
from unstuck.source.document import Document

CATALOGUE = Catalogue(
    (*names.MESSAGES, *syntax.MESSAGES, *formats.MESSAGES, *types.MESSAGES, *warnings.MESSAGES),
    (structure.early, *shared.BEFORE, structure.mistake, *shared.AFTER, names.mistake, types.mistake, formats.mistake),
)


def explain(document: Document, diagnostics: Sequence[Diagnostic]) -> list[Problem]:
    code = Code(document)
    return assemble(code, diagnostics, CATALOGUE, (*header_slips(code), *string_comparisons(code)))
