"""What each language must say about building and starting a program."""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from unstuck.source.document import Document

BUILD_SECONDS = 60


class BuildFailed(Exception):
    """Carries what the compiler printed, or why there is nothing to run."""


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    folder: Path
    """Where it starts, and so where it finds its data files."""
    environment: Mapping[str, str] = field(default_factory=dict)


class Launcher(Protocol):
    def __init__(self, compiler: str | None, scratch: Path) -> None:
        """All that is built goes in `scratch`, never in the student's folder."""

    def build(self, document: Document, path: Path) -> Program: ...

    def locate(self, process: "subprocess.Popen[bytes]") -> str:
        """Where a running program is, as a stack trace here or in `report`. This may end the program."""

    def report(self) -> str:
        """What the program wrote about a crash elsewhere than on its terminal."""

    @staticmethod
    def started_by(words: Sequence[str]) -> str | None:
        """The program's name, if a student would start one in this language with this simple command."""


def run_tool(command: Sequence[str]) -> str:
    """The output of a build tool that succeeded."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=BUILD_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BuildFailed(str(error)) from error
    output = done.stdout.decode(errors="replace")
    if done.returncode:
        raise BuildFailed(output)
    return output
