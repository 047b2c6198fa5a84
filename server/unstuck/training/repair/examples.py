"""Training examples: a broken program, the compiler's first error, and the edits that mend it."""

import json
import lzma
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from unstuck.course import Course
from unstuck.errors import UnstuckError
from unstuck.files import replacing
from unstuck.source.document import Document
from unstuck.source.text import Edit, minimal_edits
from unstuck.training.corpus import Case
from unstuck.training.repair.workers import alone
from unstuck.training.workers import errors_of

FORMAT = 1
Breaker = Callable[[Document, random.Random], str | None]


class Example(NamedTuple):
    language: str
    broken: str
    offset: int
    message: str
    edits: tuple[Edit, ...]

    def row(self) -> list[object]:
        return [*self[:-1], [[edit.start, edit.end, edit.text] for edit in self.edits]]


def example_from(row: list[Any]) -> Example:
    language, broken, offset, message, edits = row
    return Example(language, broken, offset, message, tuple(Edit(*edit) for edit in edits))


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    with replacing(path) as file, lzma.open(file, "wb", preset=2) as lines:
        lines.write(json.dumps({"format": FORMAT}).encode() + b"\n")
        lines.writelines(json.dumps(example.row()).encode() + b"\n" for example in examples)


def read_examples(path: Path) -> list[Example]:
    try:
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            if json.loads(next(lines)) != {"format": FORMAT}:
                raise ValueError("unknown format")
            return [example_from(json.loads(line)) for line in lines]
    except (OSError, EOFError, ValueError, TypeError, StopIteration, lzma.LZMAError) as error:
        raise UnstuckError(f"Cannot read {path} as a file made by `unstuck train examples`: {error}") from error


@dataclass(frozen=True)
class ExampleMaker:
    """Turns a pair into an example, and a correct program (a case with no broken text) into `each` made-up ones."""

    breakers: dict[str, dict[Breaker, float]]
    commands: dict[str, Sequence[str]]
    course: Course
    each: int
    seed: int

    def __call__(self, cases: Sequence[Case]) -> list[list[object]]:
        return [example.row() for case in cases for example in self._examples(case)]

    def _examples(self, case: Case) -> Iterable[Example]:
        if not case.fixed:
            return
        rng = random.Random(f"{self.seed} {case.id}")
        commands: Sequence[str | None] = self.commands.get(case.language) or [None]
        for command in commands if case.broken else [rng.choice(commands)]:
            # A newer compiler may reject the correct program too, and that error is not ours to learn.
            in_correct = errors_of(alone(case, case.fixed, self.course), command) if command else None
            already = {error.message for error in in_correct or ()}
            for broken in [case.broken] if case.broken else self._broken(case, case.fixed, rng):
                errors = errors_of(alone(case, broken, self.course), command)
                if errors and errors[0].message not in already:
                    edits = minimal_edits(broken, case.fixed)
                    yield Example(case.language, broken, errors[0].start, errors[0].message, edits)

    def _broken(self, case: Case, code: str, rng: random.Random) -> list[str]:
        document, breakers = alone(case, code, self.course), self.breakers[case.language]
        made = (breaker(document, rng) for breaker in rng.choices(list(breakers), list(breakers.values()), k=self.each))
        return [broken for broken in dict.fromkeys(made) if broken and broken != code]
