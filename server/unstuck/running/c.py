"""Building and starting C programs, with sanitizers where the compiler has them, so that a crash has a line."""

import contextlib
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from unstuck.compilers import c_project, neighbours
from unstuck.compilers.gcc import CCompiler
from unstuck.running.program import BuildFailed, Program, run_tool
from unstuck.source.document import Document
from unstuck.source.scopes import Declaration, declarations

# With address randomisation at its widest, gcc's sanitizer before version 14 collides with a relocatable program.
_SANITIZE = [
    "-fsanitize=address,undefined",
    "-fno-sanitize=object-size",
    *(["-no-pie"] if sys.platform == "linux" else []),
]
_NOT_PROGRAMS = ("configure", "gradlew", "mvnw")


class CLauncher:
    def __init__(self, compiler: str | None, scratch: Path) -> None:
        self._compiler, self._scratch = CCompiler(compiler).program, scratch
        self._sanitized = False

    def build(self, document: Document, path: Path) -> Program:
        program = str(self._scratch / ("program.exe" if sys.platform == "win32" else "program"))
        folders = [word for folder in c_project.quote_folders(document) for word in ("-iquote", str(folder))]
        inputs = [
            "-x",
            "c",
            *map(str, linked_sources(document, path)),
            "-x",
            "none",
            *map(str, _given_objects(document)),
        ]
        command = [self._compiler, "-g", *folders, *inputs, *document.course.c_flags, "-o", program, "-lm"]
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
    """The file, and each one near it that defines something that is needed. One with a `main` is another program."""
    folders = dict.fromkeys([path.parent, *(header.parent for header in c_project.included_files(document))])
    if root := c_project.project_root(path.parent):
        folders.update(dict.fromkeys([root, root / "src"]))
    siblings = {
        other: Document(text, document.language, other, document.course)
        for folder in folders
        for other in neighbours.listing(document, folder, ".c")
        if other != path and (text := neighbours.saved(other))
    }
    offered = {other: names for other, sibling in siblings.items() if "main" not in (names := _offered(sibling))}
    linked = {path: document}
    while True:
        included = [other for source in linked.values() for other in c_project.included_files(source)]
        sources = [*linked.values(), *(siblings[other] for other in included if other in siblings)]
        missing = set[str]().union(*map(_needed, sources)).difference(*map(_offered, sources))
        # Of two that would do, the one whose header is included.
        useful = [other for other, names in offered.items() if names & missing]
        needed = max(useful, key=lambda other: other.stem in {header.stem for header in included}, default=None)
        if needed is None:
            return list(linked)
        linked[needed] = siblings[needed]


def _given_objects(document: Document) -> list[Path]:
    """A course may hand out a header with its object file and no source."""
    headers = [path for path in c_project.included_files(document) if not path.with_suffix(".c").exists()]
    return [compiled for header in headers if (compiled := header.with_suffix(".o")).is_file()]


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
