"""Each language as one object: its compiler, its explanations and its proposers. Its id also names its grammar."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from unstuck.compilers.diagnostic import Compiler, Diagnostic
from unstuck.compilers.gcc import CCompiler
from unstuck.compilers.javac import JavaCompiler
from unstuck.explain import c as explain_c
from unstuck.explain import java as explain_java
from unstuck.explain.problem import Problem
from unstuck.repair import c as repair_c
from unstuck.repair import java as repair_java
from unstuck.repair.candidate import Proposer
from unstuck.source.document import Document


@dataclass(frozen=True)
class Language:
    id: str
    name: str
    suffixes: tuple[str, ...]
    compiler: Callable[[str | None], Compiler]
    """Takes the compiler's command, or None for the usual one."""
    explain: Callable[[Document, Sequence[Diagnostic]], list[Problem]]
    propose: Proposer


LANGUAGES = {
    language.id: language
    for language in (
        Language("c", "C", (".c", ".h"), CCompiler, explain_c.explain, repair_c.propose),
        Language("java", "Java", (".java",), JavaCompiler, explain_java.explain, repair_java.propose),
    )
}


def language_for(path: PurePath) -> Language | None:
    return next((language for language in LANGUAGES.values() if path.suffix.lower() in language.suffixes), None)
