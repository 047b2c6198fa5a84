"""What is known about one version of one buffer."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from threading import Event

from unstuck.assistant import Assistant
from unstuck.compilers.diagnostic import Cancelled, Note
from unstuck.course import Course, find_course
from unstuck.errors import UnstuckError
from unstuck.explain.problem import Problem
from unstuck.lsp.buffers import Buffer
from unstuck.repair.candidate import Fix
from unstuck.source.document import Document

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Analysis:
    buffer: Buffer
    document: Document
    problems: tuple[Problem, ...] = ()
    failure: str | None = None
    """Why the text could not be checked."""

    @property
    def errors(self) -> list[int]:
        """Indices into `problems`, from the top of the file down."""
        found = [index for index, problem in enumerate(self.problems) if problem.diagnostic.severity == "error"]
        return sorted(found, key=lambda index: self.problems[index].diagnostic.start)

    def line_of(self, index: int) -> int:
        return self.document.lines.line_of(self.problems[index].diagnostic.start)

    def pointing_at(self, index: int, fix: Fix) -> Analysis:
        """With the problem's place taken from a fix that we trust, if that is on another line than the error."""
        problem, lines = self.problems[index], self.document.lines
        elsewhere = self.line_of(index) not in {lines.line_of(edit.start) for edit in fix.edits}
        if problem.place or problem.cause is not None or not (fix.preferred and elsewhere):
            return self
        line = lines.line_of(fix.edits[0].start)
        start, end = lines.span(line)
        place = Note("The fix probably belongs here.", start + len(lines.indent(line)), end)
        return replace(
            self, problems=(*self.problems[:index], replace(problem, place=place), *self.problems[index + 1 :])
        )


def prepare(buffer: Buffer, others: Iterable[Buffer]) -> Analysis:
    """The buffer as a document of its course, not yet checked."""
    unsaved = {other.path: other.text for other in others if other.path and other.uri != buffer.uri}
    try:
        course, failure = find_course(buffer.path), None
    except UnstuckError as error:
        course, failure = Course(help="off"), str(error)
    return Analysis(buffer, Document(buffer.text, buffer.language, buffer.path, course, unsaved), failure=failure)


def analyse(assistant: Assistant, prepared: Analysis, cancel: Event) -> Analysis:
    if prepared.failure:
        return prepared
    try:
        return replace(prepared, problems=tuple(assistant.diagnose(prepared.document, cancel)))
    except Cancelled:
        raise
    except UnstuckError as error:
        return replace(prepared, failure=str(error))
    except Exception as error:
        log.exception("Checking %s failed", prepared.buffer.uri)
        return replace(prepared, failure=f"Unstuck could not check this file, through a fault of its own: {error!r}")
