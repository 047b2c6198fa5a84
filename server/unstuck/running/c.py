"""Building and starting C programs, with sanitizers where the compiler has them, so that a crash has a line."""

import contextlib
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from unstuck.compilers.gcc import CCompiler
from unstuck.compilers.process import SIZE_LIMIT
from unstuck.running.program import BuildFailed, Program, run_tool
from unstuck.source.document import Document
from unstuck.source.scopes import Declaration, declarations

# With address randomisation at its widest, gcc's sanitizer before version 14 collides with a relocatable program.
_SANITIZE = [
    "-fsanitize=address,undefined",
    "-fno-sanitize=object-size",
    *(["-no-pie"] if sys.platform == "linux" else []),
]
_INCLUDED = re.compile(r'#\s*include\s*"([^"]+)"')
_NOT_PROGRAMS = ("configure", "gradlew", "mvnw")


class CLauncher:
    def __init__(self, compiler: str | None, scratch: Path) -> None:
        self._compiler, self._scratch = CCompiler(compiler).program, scratch
        self._sanitized = False

    def build(self, document: Document, path: Path) -> Program:
        program = str(self._scratch / ("program.exe" if sys.platform == "win32" else "program"))
        sources = [str(source) for source in linked_sources(document, path)]
        command = [self._compiler, "-g", "-x", "c", *sources, *document.course.c_flags, "-o", program, "-lm"]
        try:
            run_tool([*command, *_SANITIZE])
            self._sanitized = True
        except BuildFailed:
            try:
                run_tool(command)
            except BuildFailed as failure:
                if "main" in _offered(document):
                    raise
                raise BuildFailed(f"{path.name} has no `main` function. Run the file that has it.") from failure
        # Their long reports go to a file, and the student gets an explanation instead.
        log = f'log_path="{self._scratch / "report"}"'
        options = f"{log}:detect_leaks=0:handle_abort=1:allocator_may_return_null=1"
        return Program([program], path.parent, {"ASAN_OPTIONS": options, "UBSAN_OPTIONS": log})

    def locate(self, process: "subprocess.Popen[bytes]") -> str:
        if self._sanitized and sys.platform != "win32":
            process.send_signal(signal.SIGABRT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(5)
        return ""

    def report(self) -> str:
        return "".join(file.read_text(encoding="utf-8", errors="replace") for file in self._scratch.glob("report.*"))

    @staticmethod
    def started_by(words: Sequence[str]) -> str | None:
        if words[0] == "valgrind":
            words = [word for word in words[1:] if not word.startswith("-")] or words
        if words[0] in ("make", "mingw32-make"):
            return "" if "run" in words else None
        program = PureWindowsPath(words[0])
        local = words[0].startswith(("./", ".\\", "../", "..\\")) or program.name in ("a.exe", "a.out")
        return (
            program.stem
            if local and program.suffix in ("", ".out", ".exe") and program.stem not in _NOT_PROGRAMS
            else None
        )


def linked_sources(document: Document, path: Path) -> list[Path]:
    """The file, and each sibling that defines something that is needed. One with a `main` is another program."""
    siblings = {
        other: Document(other.read_text(encoding="utf-8-sig", errors="replace"), document.language)
        for other in sorted(path.parent.glob("*.c"))
        if other != path and other.is_file() and other.stat().st_size <= SIZE_LIMIT
    }
    offered = {other: names for other, sibling in siblings.items() if "main" not in (names := _offered(sibling))}
    linked = {path: document}
    while True:
        included = [path.parent / name for source in linked.values() for name in _INCLUDED.findall(source.text)]
        sources = [*linked.values(), *(siblings[other] for other in included if other in siblings)]
        missing = set().union(*map(_needed, sources)).difference(*map(_offered, sources))
        needed = next((other for other, names in offered.items() if names & missing), None)
        if needed is None:
            return list(linked)
        linked[needed] = siblings[needed]


def _needed(document: Document) -> set[str]:
    """The names that a file uses and leaves for another file, or a library, to define."""
    own = {
        found.name
        for found in declarations(document)
        if not (found.node.type == "declaration" and (found.kind == "function" or _storage(found) == "extern"))
    }
    return {token.text for token in document.tokens if token.kind == "name"} - own


def _offered(document: Document) -> set[str]:
    """The functions and variables that a file defines for others."""
    return {
        found.name
        for found in declarations(document)
        if not _storage(found)
        and (
            found.node.type == "function_definition"
            or (found.kind == "variable" and found.node.parent == document.syntax.root)
        )
    }


def _storage(found: Declaration) -> str:
    specifiers = (child.children[0].type for child in found.node.children if child.type == "storage_class_specifier")
    return next(specifiers, "")
