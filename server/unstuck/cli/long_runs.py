"""Options and checks that the long commands share."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from unstuck.course import FILE_NAME, Course, find_course, read_course
from unstuck.errors import UnstuckError

Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed and data give the same result.")]
Device = Annotated[str, typer.Option(help="auto (a GPU when there is one), cpu, cuda or mps.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=256, help="Compilers to run at once.", show_default="one a core")]
CourseFile = Annotated[
    Path | None,
    typer.Option("--course", help=f"The course's {FILE_NAME}, or its folder, for compiler flags.", show_default=False),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the output file if it exists.")]


def course_from(path: Path | None) -> Course:
    """The course that was named, else the one that the current folder belongs to."""
    if path is None:
        return find_course(Path.cwd())
    return read_course(path / FILE_NAME if path.is_dir() else path)


def check_output(out: Path, overwrite: bool, *others: Path | None) -> None:
    """Refuse, before the work starts, an output that would lose something."""
    if out.is_dir():
        raise UnstuckError(f"{out} is a folder. Give the name of a file to write.")
    if any(path and out.resolve() == path.resolve() for path in others):
        raise UnstuckError(f"{out} is named twice in this command. Choose another file to write.")
    if out.exists() and not overwrite:
        raise UnstuckError(f"{out} exists. Choose another name, or add --overwrite to replace it.")


def checkpoint_for(out: Path) -> Path:
    return out.with_name(f"{out.name}.checkpoint")


def printable(text: str) -> str:
    """Text from a log, with nothing in it that a terminal would obey or could not show."""
    inert = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text.expandtabs(4))
    return inert.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)
