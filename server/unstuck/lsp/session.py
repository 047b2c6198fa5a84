"""One editor's session: its events in, diagnostics and fixes out, at the help level that applies."""

from __future__ import annotations

import asyncio
from functools import reduce

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from unstuck.assistant import Assistant
from unstuck.course import HelpLevel, lower_help
from unstuck.errors import UnstuckError
from unstuck.lsp.actions import Actions, is_automatic
from unstuck.lsp.analysis import Analysis
from unstuck.lsp.buffers import open_buffer, path_of, typed_line
from unstuck.lsp.recording import Recording
from unstuck.lsp.runs import Runs
from unstuck.lsp.scheduler import Scheduler
from unstuck.lsp.settings import Settings, read_help
from unstuck.lsp.squiggles import Squiggles
from unstuck.source.document import Document

FILE_STATUS = "unstuck/fileStatus"


class Session:
    def __init__(self, server: LanguageServer, recording: Recording, settings: Settings) -> None:
        self._server, self._recording, self._settings = server, recording, settings
        self._help = settings.help
        self._encoding = types.PositionEncodingKind(server.workspace.position_encoding).value
        self._told: set[str] = set()
        self.loop = asyncio.get_running_loop()
        self.scheduler = Scheduler(Assistant(settings.compilers, settings.proposers), self)
        self._squiggles = Squiggles(server.text_document_publish_diagnostics)
        workspace = server.client_capabilities.workspace
        versioned = bool(workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes)
        self._actions = Actions(self.scheduler, self._squiggles, versioned, recording.fix_shown)
        self.runs = Runs(self.scheduler, recording, settings.compilers, self.help_level)

    def help_level(self, document: Document) -> HelpLevel:
        return reduce(lower_help, (document.course.help, self._recording.help_cap(document.path)), self._help)

    def close(self) -> None:
        self.scheduler.close()
        self.runs.close()

    # What the editor tells us.

    def opened(self, params: types.DidOpenTextDocumentParams) -> None:
        if buffer := open_buffer(params.text_document, self._encoding):
            self._recording.opened(buffer.uri, self.scheduler.update(buffer))

    def changed(self, params: types.DidChangeTextDocumentParams) -> None:
        if before := self.scheduler.buffer(params.text_document.uri):
            after = before.changed(params.text_document.version, params.content_changes)
            taken = self._actions.taken(before, after)
            if taken:
                self._recording.fix_taken(after.uri)
            self._recording.changed(
                after.uri, self.scheduler.update(after, None if taken else typed_line(before, after))
            )

    def saved(self, params: types.DidSaveTextDocumentParams) -> None:
        if saved := self.scheduler.buffer(params.text_document.uri):
            self.scheduler.hurry(saved.uri)
            # Any of them may use this file through a third.
            others = [other for other in self.scheduler.buffers() if other.path and other is not saved]
            self.scheduler.recheck(other for other in others if other.language == saved.language)

    def closed(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        if self.scheduler.buffer(uri):
            self._recording.closed(uri)
            self.scheduler.remove(uri)
            self._actions.forget(uri)
            self._squiggles.clear(uri)

    def files_changed(self, params: types.DidChangeWatchedFilesParams) -> None:
        buffers = [buffer for buffer in self.scheduler.buffers() if buffer.path]
        if {path_of(change.uri) for change in params.changes} - {buffer.path for buffer in buffers}:
            self.scheduler.recheck(buffers)

    def configured(self, params: types.DidChangeConfigurationParams) -> None:
        ours = params.settings.get("unstuck") if isinstance(params.settings, dict) else None
        if isinstance(ours, dict) and "help" in ours:
            try:
                self._help = read_help(ours["help"])
            except UnstuckError as error:
                self._tell(str(error), types.MessageType.Error)
            self.scheduler.show_all()

    # What the editor asks for.

    async def code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        async def listed(analysis: Analysis) -> list[types.CodeAction]:
            return await self._actions.listed(analysis, params) if self.help_level(analysis.document) == "fix" else []

        if not is_automatic(params):
            self.scheduler.hurry(params.text_document.uri)
        return await self.scheduler.answer(params.text_document.uri, listed) or []

    async def fix_all(self, uri: str) -> None:
        self.scheduler.hurry(uri)
        answer = await self.scheduler.answer(uri, self._edit_or_reason)
        if isinstance(answer, str):
            self._tell(answer)
        elif answer:
            await self._server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(answer, "Fix all"))

    async def _edit_or_reason(self, analysis: Analysis) -> types.WorkspaceEdit | str:
        if analysis.failure or not analysis.problems:
            return analysis.failure or "This file has no errors."
        if (level := self.help_level(analysis.document)) != "fix":
            return f'Fixes are switched off here: the help level is "{level}".'
        none_found = "Unstuck found no fix that it can stand behind. Start with the first error's explanation."
        return await self._actions.fix_all(analysis) or none_found

    # What the scheduler reports.

    def analysed(self, analysis: Analysis) -> None:
        if analysis.failure is None:
            self._recording.diagnosed(analysis.buffer.uri, analysis.document, list(analysis.problems))
        else:
            self.failed(analysis.failure)

    def failed(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._tell(message, types.MessageType.Error)

    def show(self, analysis: Analysis, typed_line: int | None = None) -> None:
        level = self.help_level(analysis.document)
        self._squiggles.show(analysis, level, typed_line)
        if self._settings.file_status and typed_line is None:
            status = {"uri": analysis.buffer.uri, "help": level, "errors": len(analysis.errors)}
            self._server.protocol.notify(FILE_STATUS, {**status, "failure": analysis.failure})

    def wants_fixes(self, document: Document) -> bool:
        """A hint needs the search too, for the place."""
        return self.help_level(document) != "off"

    def _tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self._server.window_show_message(types.ShowMessageParams(kind, message))
