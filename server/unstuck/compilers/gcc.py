"""The student's gcc or clang, fed the unsaved text through a pipe."""

import os
import re
import subprocess
import tempfile
from functools import cached_property
from threading import Event, Lock

from unstuck.compilers import gcc_output, process
from unstuck.compilers.diagnostic import CompilerError, Diagnostic, errors_in
from unstuck.compilers.linking import link_errors
from unstuck.source.document import Document

_ADVICE = {
    "linux": "Install it with `sudo apt install build-essential` (Debian, Ubuntu) or `sudo dnf install gcc` (Fedora).",
    "darwin": "Install it by running `xcode-select --install` in Terminal.",
    "win32": "Install MSYS2 from msys2.org, run `pacman -S mingw-w64-ucrt-x86_64-gcc` in it, and add its ucrt64\\bin "
    "folder to PATH.",
}
_WARNINGS = ("-Wall", "-Wno-unused-variable", "-Wno-unused-but-set-variable", "-Wno-misleading-indentation")
_LOCAL_INCLUDE = re.compile(r"#\s*include\s*[^<\s]")


class CCompiler:
    def __init__(self, command: str | None = None) -> None:
        self._names = [command] if command else ["gcc", "clang", "cc"]
        self._lock = Lock()
        self._waiting: list[tuple[tuple[str, ...], subprocess.Popen[bytes]]] = []
        self._library: dict[str, bool] = {}

    @cached_property
    def program(self) -> str:
        return process.find_program(self._names, _ADVICE)

    @cached_property
    def _version(self) -> str:
        return process.finish(process.start([self.program, "--version"]), "")

    @cached_property
    def _format(self) -> tuple[str, ...]:
        """Flags for plain output. On macOS gcc is clang, and gcc before 7 has no fix-its."""
        if "clang" in self._version:
            return ("-fno-caret-diagnostics", "-fdiagnostics-parseable-fixits", "-ferror-limit=100")
        major = re.search(r"\) (\d+)\.", self._version)
        fixits = ("-fdiagnostics-parseable-fixits",) if not major or int(major[1]) >= 7 else ()
        return ("-fno-diagnostics-show-caret", "-fmax-errors=100", *fixits)

    def describe(self) -> str:
        return self._version.partition("\n")[0].strip()

    def warm(self) -> None:
        """Start compilers ahead: they load, then wait for their input."""
        for quick in (False, True, True):
            command = self._command(Document("", "c"), quick)
            with self._lock:
                if sum(waiting == command for waiting, _ in self._waiting) < 1 + quick:
                    self._waiting.append((command, process.start(command)))

    def check(self, document: Document, cancel: Event | None = None, *, quick: bool = False) -> list[Diagnostic]:
        process.refuse_unreadable(document)
        running = self._start(self._command(document, quick))
        output = process.finish(running, document.text, cancel)
        found = gcc_output.parse(output, document)
        if running.returncode and not errors_in(found):
            raise CompilerError(f"The compiler could not check this file: {output.strip()[:300]}")
        if document.path and document.path.suffix.lower() == ".h":
            return found
        return link_errors(document, found, self._in_library)

    def close(self) -> None:
        with self._lock:
            while self._waiting:
                process.kill(self._waiting.pop()[1])

    def _command(self, document: Document, quick: bool) -> tuple[str, ...]:
        folder = document.path.parent if document.path and _LOCAL_INCLUDE.search(document.text) else None
        return (
            self.program,
            *(("-fsyntax-only",) if quick else ("-S", "-o", os.devnull)),
            *self._format,
            *("-fdiagnostics-color=never", "-fmessage-length=0"),
            *(_WARNINGS if "-Werror" not in document.course.c_flags else ()),
            *(flag for flag in document.course.c_flags if not flag.startswith("-l")),
            *(("-iquote", str(folder.absolute())) if folder else ()),
            *("-x", "c", "-"),
        )

    def _start(self, command: tuple[str, ...]) -> "subprocess.Popen[bytes]":
        with self._lock:
            for index, (waiting, running) in enumerate(self._waiting):
                if waiting == command and running.poll() is None:
                    return self._waiting.pop(index)[1]
        return process.start(command)

    def _in_library(self, name: str) -> bool:
        """Whether the C and maths libraries have this function, by asking the linker once."""
        if name not in self._library:
            with tempfile.TemporaryDirectory() as folder:
                flags = ["-w", "-fno-builtin", "-x", "c", "-", "-o", os.path.join(folder, "probe"), "-lm"]
                running = process.start([self.program, *flags])
                process.finish(running, f"char {name}(void); int main(void) {{ return {name}(); }}")
            self._library[name] = running.returncode == 0
        return self._library[name]
