"""Compiling many programs at once, in one process for each core."""

import atexit
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from typing import TypeVar

from unstuck.compilers.diagnostic import Compiler, CompilerError, Diagnostic, errors_in
from unstuck.languages import LANGUAGES
from unstuck.source.document import Document
from unstuck.training.runs import core_count

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Job], Result], jobs: Iterable[Job], processes: int | None = None, ahead: int = 512
) -> Generator[Result, None, None]:
    """`work(job)` for each job, in order. Jobs are drawn lazily, so that making them overlaps with the work."""
    processes = processes or core_count()
    if processes == 1:
        yield from map(work, jobs)
        return
    # Processes, because threads would wait on the model for the interpreter; spawned, because CUDA cannot be forked.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _follow_parent)
    waiting: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(work, job))
            while waiting and (waiting[0].done() or len(waiting) > ahead):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def errors_of(document: Document, command: str | None = None) -> list[Diagnostic] | None:
    """The errors that this process's compiler finds, or None if this one program is beyond its limits."""
    compiler = process_compiler(document.language, command)
    # A quick check misses warnings about flow, which matter only where they are errors.
    quick = not any(flag.startswith("-Werror") for flag in (*document.course.c_flags, *document.course.java_flags))
    try:
        return errors_in(compiler.check(document, quick=quick))
    except CompilerError:
        compiler.check(document.with_text(""))  # raises too if the fault is a missing compiler or a bad flag
        return None


def error_messages(document: Document) -> list[str] | None:
    errors = errors_of(document)
    return None if errors is None else [error.message for error in errors]


def first_error(document: Document) -> str | None:
    return next(iter(error_messages(document) or ()), None)


@cache
def process_compiler(language: str, command: str | None = None) -> Compiler:
    compiler = LANGUAGES[language].compiler(command)
    atexit.register(compiler.close)
    return compiler


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
