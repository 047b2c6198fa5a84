"""Making pairs: the simulator proposes mistakes while the compiler, on every core, judges the earlier ones."""

import math
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from unstuck.course import Course
from unstuck.errors import UnstuckError
from unstuck.languages import language_for
from unstuck.parallel import in_parallel
from unstuck.source.document import Document
from unstuck.training import runs
from unstuck.training.corpus import Case, Program
from unstuck.training.simulator.critic import Trial, judge
from unstuck.training.simulator.lines import read_source
from unstuck.training.simulator.simulator import Simulator

PROGRAMS_PER_BATCH = {"cpu": 32, "gpu": 192}
SPARE_DRAWS = 4


@dataclass(frozen=True)
class Simulation:
    cases: list[Case]
    not_compiling: int  # programs that were skipped because they already have an error
    out_of_time: bool


def simulate(
    simulator: Simulator,
    programs: Sequence[Program],
    count: int,
    course: Course,
    journal: runs.Journal,
    seed: int,
    processes: int | None = None,
    seconds: float | None = None,
) -> Simulation:
    """Up to `count` pairs, spread evenly over the programs, which are taken in a shuffled order."""
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    languages = [_language_of(program) for program in programs]
    order = random.Random(seed).sample(range(len(programs)), len(programs))
    wanted = math.ceil(count / len(programs))
    size = min(PROGRAMS_PER_BATCH["cpu" if simulator.device.type == "cpu" else "gpu"], count)

    def trials() -> Iterator[Trial]:
        left = [number for number in order if str(number) not in journal.done]
        for start in range(0, len(left), size):
            batch = left[start : start + size]
            sources = [read_source(programs[number].code.removeprefix("\ufeff"), languages[number]) for number in batch]
            rngs = [random.Random(f"{seed} {number}") for number in batch]
            proposals = simulator.propose(sources, rngs, 3 * wanted // 2 + SPARE_DRAWS)
            for number, source, mistakes in zip(batch, sources, proposals, strict=True):
                yield Trial(number, Document(source.text, languages[number], course=course), mistakes, wanted)

    made = sum(len(kept or ()) for kept in journal.done.values())
    out_of_time = False
    if made < count:
        verdicts = in_parallel(judge, trials(), processes, ahead=2 * size)
        with closing(verdicts), runs.progress("Simulating mistakes", count, made) as advance:
            for verdict in verdicts:
                journal.record(str(verdict.number), verdict.kept)
                advance(min(len(verdict.kept or ()), count - made))
                made += len(verdict.kept or ())
                out_of_time = made < count and time.monotonic() > deadline
                if made >= count or out_of_time:
                    break

    cases = []
    for number in order:
        program = programs[number]
        fixed = program.code.removeprefix("\ufeff")
        for nth, (broken, error) in enumerate(journal.done.get(str(number)) or ()):
            name = f"{program.id}/simulated-{nth}"
            cases.append(
                Case(name, languages[number], program.file, broken, fixed, program.problem, "simulated", error)
            )
    return Simulation(cases[:count], sum(kept is None for kept in journal.done.values()), out_of_time)


def _language_of(program: Program) -> str:
    language = language_for(Path(program.file))
    if language is None:
        raise UnstuckError(f"Program {program.id}: '{program.file}' is not the name of a C or Java file.")
    return language.id
