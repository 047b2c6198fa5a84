"""The student's javac, kept warm in one JVM that restarts if it dies."""

import struct
import subprocess
from functools import cached_property
from pathlib import Path
from threading import Event, Lock, Timer

from unstuck.compilers import java_project, process
from unstuck.compilers.diagnostic import CompilerError, Diagnostic, stop_if
from unstuck.source.document import Document

_ADVICE = {
    "linux": "Install a JDK with `sudo apt install default-jdk` (Debian, Ubuntu) or `sudo dnf install java-devel`.",
    "darwin": "Install a JDK from adoptium.net, or with `brew install --cask temurin`.",
    "win32": "Install a JDK from adoptium.net, and let the installer add it to PATH.",
}
_JVM = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms24m", "-Xmx256m", "-Xss8m")
_OPTIONS = ("-proc:none", "-implicit:none", "-XDshould-stop.ifError=FLOW", "-Xlint:divzero,empty")


class JavaCompiler:
    def __init__(self, command: str | None = None) -> None:
        self._name = command or "javac"
        self._lock = Lock()
        self._worker: subprocess.Popen[bytes] | None = None

    @cached_property
    def program(self) -> str:
        return process.find_program([self._name], _ADVICE)

    @cached_property
    def java(self) -> str:
        """The JVM that belongs to this javac."""
        javac = Path(self.program).resolve()
        return str(javac.with_stem("java"))

    def describe(self) -> str:
        return process.finish(process.start([self.program, "-version"], cap_memory=False), "").strip()

    def warm(self) -> None:
        if self._worker is None:
            self.check(Document('class Warm { void run() { System.out.println("" + 1); } }', "java"))

    def check(self, document: Document, cancel: Event | None = None, *, quick: bool = False) -> list[Diagnostic]:
        process.refuse_unreadable(document)
        others = [item for path, text in java_project.needed_sources(document).items() for item in (path.name, text)]
        request = _encode(
            [*_OPTIONS, *document.course.java_flags],
            [str(jar) for jar in java_project.jars(document)],
            [document.path.name if document.path else "", document.text, *others],
        )
        with self._lock:
            stop_if(cancel)
            reply = self._ask(request)
        if len(reply) == 1:
            raise CompilerError(f"javac could not check this file: {reply[0][:300]}")
        return [_diagnostic(document, *reply[at : at + 6]) for at in range(0, len(reply), 6)]

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            process.kill(worker)

    def _ask(self, request: bytes) -> list[str]:
        fresh = self._worker is None or self._worker.poll() is not None
        if fresh or self._worker is None:
            self.close()
            command = [self.java, *_JVM, str(Path(__file__).with_name("Worker.java"))]
            self._worker = process.start(command, cap_memory=False)
        worker = self._worker
        assert worker.stdin and worker.stdout
        watchdog = Timer(process.TIME_LIMIT * (3 if fresh else 1), worker.kill)
        watchdog.start()
        try:
            while fresh and worker.stdout.readline() not in (b"unstuck-ready\n", b""):
                pass
            worker.stdin.write(request)
            worker.stdin.flush()
            (count,) = struct.unpack(">i", worker.stdout.read(4))
            return [worker.stdout.read(*struct.unpack(">i", worker.stdout.read(4))).decode() for _ in range(count)]
        except (OSError, ValueError, struct.error) as error:
            self.close()
            raise CompilerError(
                "javac stopped or took too long on this file. It restarts at the next check."
            ) from error
        finally:
            watchdog.cancel()


def _encode(*lists: list[str]) -> bytes:
    parts = []
    for items in lists:
        parts.append(struct.pack(">i", len(items)))
        for item in items:
            data = item.encode(errors="replace")
            parts += [struct.pack(">i", len(data)), data]
    return b"".join(parts)


def _diagnostic(document: Document, *fields: str) -> Diagnostic:
    """The range runs from javac's caret to the end of what it blames, within the caret's line."""
    kind, code, _, position, end, message = fields
    start = _offset(document.text, int(position))
    last = min(_offset(document.text, int(end)), document.lines.span(document.lines.line_of(start))[1])
    return Diagnostic(start, max(start, last), message, "error" if kind == "ERROR" else "warning", code)


def _offset(text: str, units: int) -> int:
    """javac counts UTF-16 units, and gives -1 for no position."""
    if text.isascii():
        return min(max(units, 0), len(text))
    return len(text.encode("utf-16-le", "replace")[: 2 * max(units, 0)].decode("utf-16-le", "ignore"))
