"""The one owner of threads, debouncing and cancellation.

State changes on the main loop. Threads get immutable documents, and an event that tells them to stop.
"""

from __future__ import annotations

import asyncio
import contextlib
import logging
import math
import threading
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol, TypeVar

from unstuck.assistant import Assistant
from unstuck.compilers.diagnostic import Cancelled
from unstuck.errors import UnstuckError
from unstuck.explain.problem import Problem
from unstuck.lsp.analysis import Analysis, analyse, prepare
from unstuck.lsp.buffers import Buffer
from unstuck.lsp.right_of_way import RightOfWay
from unstuck.repair.candidate import Fix
from unstuck.source.document import Document

DEBOUNCE = 0.08
"""Seconds from a keystroke to its check."""
PAUSE = 0.9
"""Seconds without a keystroke after which the student has stopped typing."""
_PREPARED_ERRORS = 4

T = TypeVar("T")
log = logging.getLogger(__name__)


class Listener(Protocol):
    def analysed(self, analysis: Analysis) -> None:
        """Once for every text that was checked."""

    def show(self, analysis: Analysis, typed_line: int | None = None) -> None: ...

    def wants_fixes(self, document: Document) -> bool: ...

    def failed(self, message: str) -> None: ...


@dataclass(eq=False)
class _Job:
    """All work on one version of one buffer. A newer version cancels it."""

    analysis: Analysis
    news: bool
    """Whether its siblings have yet to be checked against this text."""
    began: float = field(default_factory=time.time)
    analysed: asyncio.Event = field(default_factory=asyncio.Event)
    hurry: asyncio.Event = field(default_factory=asyncio.Event)
    cancel: threading.Event = field(default_factory=threading.Event)
    searches: dict[int, Future[list[Fix]]] = field(default_factory=dict)
    task: asyncio.Task[None] | None = None

    async def wait(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.hurry.wait(), seconds)

    def stop(self) -> None:
        self.cancel.set()
        self.analysed.set()
        for search in self.searches.values():
            search.cancel()
        if self.task:
            self.task.cancel()


class Scheduler:
    def __init__(self, assistant: Assistant, listener: Listener) -> None:
        self._assistant, self._listener = assistant, listener
        self._jobs: dict[str, _Job] = {}
        # Separate pools, so that neither a fix search nor a sibling stands before the check that the student awaits.
        self._checks = ThreadPoolExecutor(3, "check")
        self._rechecks = ThreadPoolExecutor(1, "recheck")
        self._searches = ThreadPoolExecutor(2, "fix")
        self._right_of_way = RightOfWay()

    def buffer(self, uri: str) -> Buffer | None:
        return self._jobs[uri].analysis.buffer if uri in self._jobs else None

    def buffers(self) -> list[Buffer]:
        return [job.analysis.buffer for job in self._jobs.values()]

    def update(self, buffer: Buffer, typed_line: int | None = None) -> Document:
        """Take a buffer that was just opened or changed. Only a keystroke waits for its check."""
        job = self._replace(buffer, news=buffer.uri in self._jobs or not self._seen_on_disk(buffer))
        job.task = asyncio.create_task(self._follow(job, typed_line))
        return job.analysis.document

    def remove(self, uri: str) -> None:
        if job := self._jobs.pop(uri, None):
            job.stop()
            if not job.analysis.buffer.is_saved():
                self._recheck_siblings(job.analysis.buffer)

    def recheck(self, buffers: Iterable[Buffer]) -> None:
        """Check again, because something other than these buffers' own text has changed."""
        for buffer in buffers:
            job = self._replace(buffer, self._jobs[buffer.uri].news)
            job.task = asyncio.create_task(self._refresh(job))

    def hurry(self, uri: str) -> None:
        """The student has finished typing: they saved, or asked for help."""
        if uri in self._jobs:
            self._jobs[uri].hurry.set()

    def show_all(self) -> None:
        for job in self._jobs.values():
            if job.analysed.is_set():
                self._listener.show(job.analysis)

    async def answer(self, uri: str, question: Callable[[Analysis], Awaitable[T]]) -> T | None:
        """About the buffer's present text; None if that changes first. If only a sibling does, it is asked again."""
        buffer = self.buffer(uri)
        while (job := self._jobs.get(uri)) and job.analysis.buffer is buffer:
            await job.analysed.wait()
            answer = None if job.cancel.is_set() else await question(job.analysis)
            if not job.cancel.is_set():
                return answer
        return None

    async def fixes(self, analysis: Analysis, index: int) -> list[Fix]:
        """Empty once the text has changed."""
        job = self._job_of(analysis)
        if job is None:
            return []
        if index not in job.searches:
            work = partial(self._assistant.fixes, analysis.document, analysis.problems, analysis.problems[index])
            job.searches[index] = self._search(job, work)
        return await self._found(job, job.searches[index]) or []

    async def fix_all(self, analysis: Analysis) -> Fix | None:
        job = self._job_of(analysis)
        if job is None:
            return None
        return await self._found(job, self._search(job, partial(self._assistant.fix_all, analysis.document)))

    def best_fix(self, document: Document, problems: Sequence[Problem]) -> Fix | None:
        """For the first error. This blocks, so it is for other threads."""
        first = next((index for index, p in enumerate(problems) if p.diagnostic.severity == "error"), None)
        if first is None:
            return None
        for job in list(self._jobs.values()):
            if job.analysis.document is document and (search := job.searches.get(first)):
                with contextlib.suppress(Cancelled, CancelledError):
                    return next(iter(search.result()), None)
        return next(iter(self._assistant.fixes(document, problems, problems[first])), None)

    def close(self) -> None:
        """Returns once no thread is at work and no compiler is left running."""
        for job in self._jobs.values():
            job.stop()
        # First to free a thread that waits for a hung compiler, then for any that a thread has started since.
        self._assistant.close()
        for pool in (self._checks, self._rechecks, self._searches):
            pool.shutdown(cancel_futures=True)
        self._assistant.close()

    def _search(self, job: _Job, work: Callable[[threading.Event], T]) -> Future[T]:
        return self._searches.submit(self._right_of_way.search, work, job.cancel)

    async def _found(self, job: _Job, search: Future[T]) -> T | None:
        """A request that is cancelled leaves the search running, for the next one."""
        done, loop = asyncio.Event(), asyncio.get_running_loop()
        search.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(done.set))
        await done.wait()
        if job.cancel.is_set():
            return None
        if error := search.exception():
            log.error("The search for fixes failed", exc_info=error)
            if isinstance(error, UnstuckError):
                self._listener.failed(str(error))
            return None
        return search.result()

    def _job_of(self, analysis: Analysis) -> _Job | None:
        job = self._jobs.get(analysis.buffer.uri)
        return job if job and job.analysis.document is analysis.document else None

    def _seen_on_disk(self, buffer: Buffer) -> bool:
        """Whether the open files were checked against this text already. Not every editor reports new files."""
        earliest = min((job.began for job in self._jobs.values()), default=math.inf)
        return buffer.is_saved() and not buffer.written_since(earliest)

    def _replace(self, buffer: Buffer, news: bool) -> _Job:
        if buffer.uri in self._jobs:
            self._jobs[buffer.uri].stop()
        job = self._jobs[buffer.uri] = _Job(prepare(buffer, self.buffers()), news)
        return job

    async def _follow(self, job: _Job, typed_line: int | None) -> None:
        """Check, show, and once the student is not typing, prepare the first fix and look at the siblings."""
        paused_at = asyncio.get_running_loop().time() + PAUSE
        if typed_line is not None:
            await job.wait(DEBOUNCE)
        with self._right_of_way.check():
            await self._analyse(job, self._checks)
        if typed_line is not None and not job.hurry.is_set():
            self._listener.show(job.analysis, typed_line)
            await job.wait(paused_at - asyncio.get_running_loop().time())
        self._settle(job)
        if not job.analysis.failure and self._listener.wants_fixes(job.analysis.document):
            await self._prepare_fixes(job)

    async def _refresh(self, job: _Job) -> None:
        await self._analyse(job, self._rechecks)
        self._settle(job)

    def _settle(self, job: _Job) -> None:
        self._listener.show(job.analysis)
        if job.news:
            job.news = False
            self._recheck_siblings(job.analysis.buffer)

    async def _analyse(self, job: _Job, pool: ThreadPoolExecutor) -> None:
        job.analysis = await asyncio.wrap_future(pool.submit(analyse, self._assistant, job.analysis, job.cancel))
        job.analysed.set()
        self._listener.analysed(job.analysis)

    async def _prepare_fixes(self, job: _Job) -> None:
        """The first error's at once, and the next few while the student reads."""
        for index in job.analysis.errors[:1]:
            await self._prepare_fix(job, index)
        self._rechecks.submit(self._assistant.warm, job.analysis.buffer.language)
        await asyncio.sleep(PAUSE)
        for index in job.analysis.errors[1:_PREPARED_ERRORS]:
            await self._prepare_fix(job, index)

    async def _prepare_fix(self, job: _Job, index: int) -> None:
        if fixes := await self.fixes(job.analysis, index):
            job.analysis = job.analysis.pointing_at(index, fixes[0])
            self._listener.show(job.analysis)

    def _recheck_siblings(self, buffer: Buffer) -> None:
        self.recheck(other for other in self.buffers() if other.may_use(buffer))
