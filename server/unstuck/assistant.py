"""What the editor and the command line ask of Unstuck: a file's problems, and their fixes."""

import atexit
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING

from unstuck.compilers.diagnostic import Compiler
from unstuck.errors import UnstuckError
from unstuck.explain.problem import Problem
from unstuck.languages import LANGUAGES
from unstuck.repair.candidate import Fix
from unstuck.repair.pool import PROPOSERS
from unstuck.source.document import Document
from unstuck.source.text import apply_edits, minimal_edits

if TYPE_CHECKING:
    from unstuck.repair.model_folder import RepairModel

ROUNDS = 5
_ERRORS_TRIED = 3
_GUESS = 0.2
_SURE_WARNINGS = ("undeclared-function", "text-in-single-quotes")
_loading = Lock()


class Assistant:
    """Synchronous, and safe to call from several threads."""

    def __init__(self, compilers: Mapping[str, str] | None = None, proposers: Collection[str] | None = None) -> None:
        self._proposers = frozenset(PROPOSERS if proposers is None else proposers)
        if unknown := self._proposers - set(PROPOSERS):
            raise UnstuckError(f'There is no proposer "{min(unknown)}". Choose from {", ".join(PROPOSERS)}.')
        self._compilers = {id: language.compiler((compilers or {}).get(id)) for id, language in LANGUAGES.items()}
        self._checkers = ThreadPoolExecutor(4, "check")

    def compiler(self, language: str) -> Compiler:
        return self._compilers[language]

    def warm(self, language: str) -> None:
        """Start the compiler and load the model. Call it when idle: it also starts the next checks ahead."""
        self.compiler(language).warm()
        repair_model(None)

    def close(self) -> None:
        self._checkers.shutdown(wait=False, cancel_futures=True)
        for compiler in self._compilers.values():
            compiler.close()

    def diagnose(self, document: Document, cancel: Event | None = None) -> list[Problem]:
        return LANGUAGES[document.language].explain(document, self.compiler(document.language).check(document, cancel))

    def fixes(
        self, document: Document, problems: Sequence[Problem], problem: Problem, cancel: Event | None = None
    ) -> list[Fix]:
        """At most three, best first, each checked by the compiler. A follow-on error gets its cause's."""
        if problem.cause is not None and (
            fixes := self._own_fixes(document, problems, problems[problem.cause], cancel)
        ):
            return fixes
        return self._own_fixes(document, problems, problem, cancel)

    def fix_all(self, document: Document, cancel: Event | None = None) -> Fix | None:
        """The paper's loop as one edit: take the best fix for the first error, compile again, and repeat."""
        versions, taken = [document], list[Fix]()
        while True:
            problems = self.diagnose(current := versions[-1], cancel)
            errors = [problem for problem in problems if problem.diagnostic.severity == "error"]
            wanted = errors[:_ERRORS_TRIED] or [problem for problem in problems if _is_sure_slip(problem)]
            found = (fix for problem in wanted for fix in self._own_fixes(current, problems, problem, cancel))
            if len(taken) == ROUNDS or (fix := next(found, None)) is None:
                break
            taken.append(fix)
            versions.append(current.with_text(apply_edits(current.text, fix.edits)))
        # A guess is worth keeping only if it led to a program that compiles.
        while errors and taken and taken[-1].confidence < _GUESS:
            taken.pop()
        if not taken:
            return None
        title, edits = "; ".join(fix.title for fix in taken), minimal_edits(document.text, versions[len(taken)].text)
        return Fix(title, edits, min(fix.confidence for fix in taken), all(fix.preferred for fix in taken), "fix-all")

    def _own_fixes(
        self, document: Document, problems: Sequence[Problem], problem: Problem, cancel: Event | None
    ) -> list[Fix]:
        if problem.suggestions:
            return self._checked_suggestions(document, problems, problem, cancel)
        # numpy and onnxruntime load only now, so that the first diagnostics do not wait for them.
        from unstuck.repair.search import Proposers, Search

        model, language = repair_model(document.course.model), LANGUAGES[document.language]
        diagnostics = [other.diagnostic for other in problems]
        search = Search(document, diagnostics, problem.diagnostic, self.compiler(language.id), cancel)
        proposers = Proposers(language.propose, model.patterns, model.acnpr, self._proposers)
        return search.run(proposers, model.ranker, self._checkers)

    def _checked_suggestions(
        self, document: Document, problems: Sequence[Problem], problem: Problem, cancel: Event | None
    ) -> list[Fix]:
        from unstuck.repair.search import MOST_FIXES
        from unstuck.repair.verdict import judge

        fixes: list[Fix] = []
        for suggestion in problem.suggestions[:MOST_FIXES] if "rules" in self._proposers else ():
            text = apply_edits(document.text, suggestion.edits)
            before, after = (
                [p.diagnostic for p in found] for found in (problems, self.diagnose(document.with_text(text), cancel))
            )
            if judge(document, before, problem.diagnostic, suggestion.edits, text, after).accepted:
                fixes.append(Fix(suggestion.title, suggestion.edits, 0.5 if fixes else 0.9, not fixes, problem.kind))
        return fixes


@cache
def process_assistant(
    proposers: tuple[str, ...] | None = None, compilers: tuple[tuple[str, str], ...] = ()
) -> Assistant:
    """One that a worker process keeps warm from job to job."""
    assistant = Assistant(dict(compilers), proposers)
    atexit.register(assistant.close)
    return assistant


def repair_model(folder: Path | None) -> "RepairModel":
    """A course's own model, or the shipped one."""
    with _loading:
        return _load(folder)


@lru_cache(maxsize=2)
def _load(folder: Path | None) -> "RepairModel":
    from unstuck.repair import model_folder

    return model_folder.load(folder or model_folder.shipped_folder())


def _is_sure_slip(problem: Problem) -> bool:
    return bool(problem.suggestions) or problem.kind in _SURE_WARNINGS
