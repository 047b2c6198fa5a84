"""A case is a program with `«broken¦fixed»` marks. Without a class, it is a class's body, if it starts with a
modifier, or else the body of `main`.
"""

import re
from pathlib import Path

from tests.repair.marks import both_versions
from unstuck.compilers.diagnostic import errors_in
from unstuck.repair.java import propose
from unstuck.source.document import Document
from unstuck.source.text import apply_edits


def versions(case):
    if not re.search(r"\bclass ", case):
        if not case.startswith(("static ", "private ", "public ")):
            case = f"public static void main(String[] args) {{\n{case}\n}}"
        case = f"import java.util.*;\npublic class Main {{\n{case}\n}}\n"
    return both_versions(case)


def working_fixes(javac, text, path=Path("/nowhere/Main.java")):
    """The titles and results of the candidates for the first error that compile, likeliest first."""
    document = Document(text, "java", path)
    errors = sorted(errors_in(javac.check(document)), key=lambda error: error.start)
    assert errors, "the broken program compiles"
    for candidate in sorted(propose(document, errors[0], errors), key=lambda candidate: -candidate.prior):
        result = apply_edits(text, candidate.edits)
        if not errors_in(javac.check(document.with_text(result))):
            yield candidate.title, result


def check(javac, case):
    before, after = versions(case)
    title, result = next(working_fixes(javac, before), (None, before))
    assert result == after
    assert title
