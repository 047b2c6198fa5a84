"""Problems as the protocol's diagnostics, and which of them the student sees now."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lsprotocol import types

from unstuck.compilers.diagnostic import Note
from unstuck.course import HelpLevel
from unstuck.help import at_level, is_slip
from unstuck.lsp.analysis import Analysis

SOURCE = "unstuck"
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


@dataclass(frozen=True)
class _Shown:
    params: types.PublishDiagnosticsParams
    identities: frozenset[tuple[str, str]]


class Squiggles:
    def __init__(self, publish: Callable[[types.PublishDiagnosticsParams], None]) -> None:
        self._publish = publish
        self._shown: dict[str, _Shown] = {}

    def show(self, analysis: Analysis, level: HelpLevel, typed_line: int | None = None) -> None:
        """While a line is being typed, what is mended goes at once; what is new there and below waits."""
        buffer, diagnostics = analysis.buffer, render(analysis, level)
        before = self._shown.get(buffer.uri)
        if typed_line is not None:
            kept = {
                index: diagnostic
                for index, diagnostic in diagnostics.items()
                if analysis.line_of(index) < typed_line or self.is_shown(analysis, index)
            }
            if len(kept) < len(diagnostics) and before and _identities(analysis, kept) == before.identities:
                return
            diagnostics = kept
        listed = [_failure(analysis.failure)] if analysis.failure else list(diagnostics.values())
        params = types.PublishDiagnosticsParams(buffer.uri, listed, buffer.version)
        if before is None or before.params != params:
            self._shown[buffer.uri] = _Shown(params, _identities(analysis, diagnostics))
            self._publish(params)

    def is_shown(self, analysis: Analysis, index: int) -> bool:
        shown = self._shown.get(analysis.buffer.uri)
        return shown is not None and _identity(analysis, index) in shown.identities

    def clear(self, uri: str) -> None:
        if self._shown.pop(uri, None):
            self._publish(types.PublishDiagnosticsParams(uri, []))


def render(analysis: Analysis, level: HelpLevel) -> dict[int, types.Diagnostic]:
    """The diagnostic for each problem that this help level shows, by the problem's index."""
    rendered = {}
    for index, problem in at_level(analysis.problems, level).items():
        found = problem.diagnostic
        message = problem.explanation or found.message
        if problem.explanation and not is_slip(problem):
            message += f"\nCompiler: {found.message}"
        notes = [*([problem.place] if problem.place else []), *found.notes]
        if problem.cause is not None:
            cause = analysis.problems[problem.cause].diagnostic
            notes.insert(0, Note("This probably follows from the error here. Fix that first.", cause.start, cause.end))
        rendered[index] = types.Diagnostic(
            range=analysis.buffer.positions.range(found.start, found.end),
            message=message,
            severity=_SEVERITIES[found.severity],
            code=None if level == "off" else problem.kind,
            source=SOURCE,
            related_information=list(_related(analysis, notes, found.start)) or None,
        )
    return rendered


def _related(analysis: Analysis, notes: list[Note], fallback: int) -> Iterator[types.DiagnosticRelatedInformation]:
    buffer = analysis.buffer
    for note in notes:
        if note.path and note.path != buffer.path:
            location = types.Location(note.path.absolute().as_uri(), _top())
        else:
            start = fallback if note.start is None else note.start
            location = types.Location(buffer.uri, buffer.positions.range(start, note.end or start))
        yield types.DiagnosticRelatedInformation(location, note.message)


def _failure(message: str) -> types.Diagnostic:
    return types.Diagnostic(_top(), message, types.DiagnosticSeverity.Warning, code="not-checked", source=SOURCE)


def _top() -> types.Range:
    return types.Range(types.Position(0, 0), types.Position(0, 0))


def _identity(analysis: Analysis, index: int) -> tuple[str, str]:
    """The same while other lines move."""
    return analysis.problems[index].diagnostic.message, analysis.document.lines.text_of(analysis.line_of(index))


def _identities(analysis: Analysis, diagnostics: dict[int, types.Diagnostic]) -> frozenset[tuple[str, str]]:
    return frozenset(_identity(analysis, index) for index in diagnostics)
