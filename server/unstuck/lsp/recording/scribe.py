"""The thread that owns the recorder and writes to the store."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Concatenate, ParamSpec, TypeVar

from unstuck.explain.problem import Problem
from unstuck.history import journal
from unstuck.history.codec import MAX_MESSAGE, MAX_MESSAGES
from unstuck.history.membership import covering
from unstuck.history.recorder import Recorder, Take
from unstuck.history.snapshot import Repair
from unstuck.history.store import Store
from unstuck.lsp.recording.coaching import Coaching
from unstuck.lsp.recording.editor import Editor
from unstuck.lsp.recording.syncing import Syncing
from unstuck.repair.candidate import Fix
from unstuck.source.document import Document

P = ParamSpec("P")
T = TypeVar("T")
BestFix = Callable[[Document, list[Problem]], Fix | None]

FIX_WAIT_SECONDS = 0.5
LOOK_SECONDS = 15.0  # between looks at a student who makes no snapshots
LAST_WRITE_SECONDS = 5.0

_log = logging.getLogger(__name__)


class Scribe:
    def __init__(self, store: Store, editor: Editor, syncing: Syncing, best_fix: BestFix) -> None:
        self._store, self._editor, self._syncing, self._best_fix = store, editor, syncing, best_fix
        self._recorder = Recorder(self._keep)
        self._coaching = Coaching(editor, syncing)
        self._inbox: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="recording", daemon=True)
        self._searches = ThreadPoolExecutor(1, "fix-for-staff")
        self._search: Future[Fix | None] | None = None
        self._stopping = False

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self.post(Recorder.close_all)
        self._inbox.put(None)
        self._thread.join(LAST_WRITE_SECONDS)
        self._searches.shutdown(wait=False, cancel_futures=True)

    def post(self, event: Callable[Concatenate[Recorder, float, P], object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Tell the recorder of an event, dated now."""
        now = time.monotonic()
        self._inbox.put(lambda: event(self._recorder, now, *args, **kwargs))

    def call(self, work: Callable[[Recorder, float], T]) -> Future[T]:
        """Run something after every event so far, and before any later one."""
        future: Future[T] = Future()

        def run(recorder: Recorder, now: float) -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work(recorder, now))
                except Exception as error:
                    future.set_exception(error)

        self.post(run)
        return future

    def new_person(self) -> None:
        """Nothing that is held in memory about the last one may carry over."""
        self.post(lambda recorder, _: recorder.forget())
        self._inbox.put(self._coaching.reset)

    def _run(self) -> None:
        due: float | None = None
        while True:
            wait = LOOK_SECONDS if due is None else min(max(due - time.monotonic(), 0), LOOK_SECONDS)
            try:
                with suppress(queue.Empty):
                    if (work := self._inbox.get(timeout=wait)) is None:
                        return
                    work()
                # Time must not run ahead of events that are waiting: one of them may postpone a snapshot.
                due = self._catch_up() if self._inbox.empty() else time.monotonic()
            except Exception:
                _log.exception("Recording failed.")

    def _catch_up(self) -> float | None:
        recorder, syncing, now = self._recorder, self._syncing, time.monotonic()
        before = len(syncing.open_files)
        syncing.open_files = [(document.path, at) for document, at in recorder.open_documents() if document.path]
        if len(syncing.open_files) > before:
            syncing.wake()
        due = recorder.advance(now)
        if recorder.trouble != syncing.problem:
            if recorder.trouble and not syncing.problem:
                self._editor.warn(f"Snapshots are not being saved. Explanations and fixes go on. {recorder.trouble}")
            syncing.problem = recorder.trouble
            syncing.wake()
        if not self._stopping and (front := recorder.document(recorder.activity.front or "")):
            self._coaching.look(now, front, recorder.activity.peek(now))
        return due

    def _keep(self, take: Take) -> bool:
        document = take.document
        shared = covering(self._syncing.classes, document.path.resolve() if document.path else None)
        if shared and take.snapshot.errors and not (take.snapshot.repair or self._stopping):
            take.snapshot.repair = self._repair(document, list(take.problems or ()))
        workspace = self._editor.folder_of(document.path)
        kept = journal.keep(self._store, take.snapshot, document.path, document.course, take.uri, workspace)
        if kept:
            self._syncing.wake()
            if not self._stopping:
                self._coaching.observe(kept, document)
        return kept is not None

    def _repair(self, document: Document, problems: list[Problem]) -> Repair | None:
        """The fix that a TA will see. A snapshot goes without one sooner than late."""
        if self._search and not self._search.done():
            return None
        self._search = self._searches.submit(self._best_fix, document, problems)
        try:
            fix = self._search.result(FIX_WAIT_SECONDS)
        except Exception:  # too slow, or the compiler failed, which the student has been told
            return None
        if fix is None or len(fix.edits) > MAX_MESSAGES or any(len(edit.text) > MAX_MESSAGE for edit in fix.edits):
            return None
        return Repair(fix.title, tuple(fix.edits))
