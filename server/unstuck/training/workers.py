"""The compiler that each worker process keeps, and what training asks of it."""

import atexit
from functools import cache

from unstuck.compilers.diagnostic import Compiler, CompilerError, Diagnostic, errors_in
from unstuck.languages import LANGUAGES
from unstuck.source.document import Document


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
