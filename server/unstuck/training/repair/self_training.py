"""Examples from broken programs that have no fix on record: repair them, and keep what the compiler passes."""

from collections.abc import Sequence
from dataclasses import dataclass

from unstuck.assistant import process_assistant
from unstuck.compilers.diagnostic import CompilerError
from unstuck.course import Course
from unstuck.source.text import apply_edits
from unstuck.training.corpus import Case
from unstuck.training.repair.examples import Example
from unstuck.training.repair.workers import alone

_ROUNDS = 10
_LEAST_CONFIDENCE = 0.1


@dataclass(frozen=True)
class SelfTaught:
    course: Course

    def __call__(self, cases: Sequence[Case]) -> list[list[object]]:
        return [example.row() for case in cases for example in self._steps(case)]

    def _steps(self, case: Case) -> list[Example]:
        assistant, steps = process_assistant(), list[Example]()
        document = alone(case, case.broken, self.course)
        for _ in range(_ROUNDS):
            try:
                problems = assistant.diagnose(document)
            except CompilerError:
                break
            first = next((problem for problem in problems if problem.diagnostic.severity == "error"), None)
            if first is None or (steps and first.diagnostic.code.startswith("link.")):
                return steps
            if not (fixes := assistant.fixes(document, problems, first)):
                break
            error = first.diagnostic
            if fixes[0].confidence >= _LEAST_CONFIDENCE:
                steps.append(Example(case.language, document.text, error.start, error.message, fixes[0].edits))
            document = document.with_text(apply_edits(document.text, fixes[0].edits))
        return []
