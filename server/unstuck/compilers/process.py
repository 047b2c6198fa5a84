"""Finding compilers and running them under caps on time and memory."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from threading import Event

from unstuck.compilers.diagnostic import CompilerError, stop_if
from unstuck.source.document import Document

TIME_LIMIT = 10.0
MEMORY_LIMIT_KB = 2_000_000
SIZE_LIMIT = 2_000_000


def find_program(names: Sequence[str], advice: Mapping[str, str]) -> str:
    """The first of these programs on PATH. `advice` says how to install one, by `sys.platform`."""
    for name in names:
        found = shutil.which(name)
        # Windows also looks in the current folder, which may be a course folder.
        if found and (os.path.isabs(found) or os.path.dirname(name)):
            return os.path.abspath(found)
    raise CompilerError(f"{' or '.join(names)} was not found. {advice.get(sys.platform, advice['linux'])}")


def refuse_unreadable(document: Document) -> None:
    if len(document.text) > SIZE_LIMIT:
        raise CompilerError(f"This file is too large to check: the limit is {SIZE_LIMIT:,} characters.")
    if "\0" in document.text:
        raise CompilerError("This file holds binary data, so it was not checked.")


def start(command: Sequence[str], *, cap_memory: bool = True) -> "subprocess.Popen[bytes]":
    """Start a program in the C locale and its own process group, with its two output streams joined."""
    if cap_memory and sys.platform == "linux":
        command = ["/bin/sh", "-c", f'ulimit -v {MEMORY_LIMIT_KB}; exec "$@"', "sh", *command]
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=os.path.dirname(__file__),
        env={**os.environ, "LC_ALL": "C", "LANGUAGE": "C"},
        process_group=None if sys.platform == "win32" else 0,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def finish(process: "subprocess.Popen[bytes]", text: str, cancel: Event | None = None) -> str:
    """Feed a started program its input and return its output."""
    deadline, data = time.monotonic() + TIME_LIMIT, text.encode(errors="replace")
    try:
        assert process.stdin
        with contextlib.suppress(BrokenPipeError):
            process.stdin.write(data)
        while time.monotonic() < deadline:
            stop_if(cancel)
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=0.05)[0].decode(errors="replace")
        raise CompilerError(f"The compiler did not finish within {TIME_LIMIT:.0f} seconds, so it was stopped.")
    finally:
        if process.returncode is None:
            kill(process)


def kill(process: "subprocess.Popen[bytes]") -> None:
    """End a program and all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    for stream in (process.stdin, process.stdout):
        if stream:
            with contextlib.suppress(OSError):
                stream.close()
    process.wait()
