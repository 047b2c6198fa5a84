"""Spreads work that needs a compiler over the cores."""

import atexit
import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from unstuck.assistant import Assistant
from unstuck.compilers.diagnostic import Compiler
from unstuck.languages import LANGUAGES
from unstuck.source.document import Document
from unstuck.training.corpus import Case
from unstuck.training.runs import Journal, core_count, fingerprint, track

T = TypeVar("T")
R = TypeVar("R")
_CHUNK = 10
_work: Callable[[Any], Any]


def in_parallel(work: Callable[[T], R], items: Sequence[T], title: str, jobs: int | None = None) -> Iterator[R]:
    """Results in order. `work` is pickled once for each process, so it may carry data and keep state."""
    jobs = min(jobs or core_count(), len(items))
    if jobs <= 1:
        yield from track(map(work, items), title, len(items))
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _receive, (work,))
    try:
        yield from track(pool.map(_run, items), title, len(items))
    finally:
        pool.shutdown(cancel_futures=True)


def resumable(
    work: Callable[[Sequence[Case]], list[R]], cases: Sequence[Case], checkpoint: Path, title: str, jobs: int | None
) -> list[R]:
    """The rows that `work` makes of the cases. A run that was stopped goes on where it was; `title` names its settings."""
    journal = Journal(checkpoint, fingerprint(title, list(cases)))
    starts = range(0, len(cases), _CHUNK)
    missing = [start for start in starts if str(start) not in journal.done]
    chunks = [cases[start : start + _CHUNK] for start in missing]
    for start, rows in zip(missing, in_parallel(work, chunks, title, jobs), strict=True):
        journal.record(str(start), rows)
    journal.finish()
    return [row for start in starts for row in journal.done[str(start)]]


@cache
def compiler_for(language: str, command: str | None = None) -> Compiler:
    """This process's compiler."""
    compiler = LANGUAGES[language].compiler(command)
    atexit.register(compiler.close)
    return compiler


@cache
def assistant_for(proposers: tuple[str, ...] | None) -> Assistant:
    assistant = Assistant(proposers=proposers)
    atexit.register(assistant.close)
    return assistant


def alone(text: str, language: str, file: str) -> Document:
    """A program of one file. Its folder does not exist, so it has no siblings."""
    return Document(text, language, Path(__file__, Path(file).name))


def _receive(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work


def _run(item: object) -> Any:
    return _work(item)
