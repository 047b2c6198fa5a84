"""`unstuck train simulator` and `unstuck simulate`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table

from unstuck.cli.long_runs import CourseFile, Device, Jobs, Overwrite, Seed, check_output, checkpoint_for, course_from
from unstuck.errors import UnstuckError
from unstuck.training import runs
from unstuck.training.corpus import read_cases, read_programs, write_cases
from unstuck.training.error_classes import ERROR_CLASSES
from unstuck.training.simulator.settings import PRESETS

MAX_PAIRS = 2_000_000


def train(
    pairs: Annotated[list[Path], typer.Argument(help="Files of real pairs, such as `unstuck mine` writes.")],
    out: Annotated[Path, typer.Option(help="The simulator to write.")] = Path("simulator.pt"),
    preset: Annotated[str, typer.Option(help="course (a few thousand pairs) or paper (tens of thousands).")] = "course",
    epochs: Annotated[int | None, typer.Option(min=1, show_default="the preset's")] = None,
    seed: Seed = 0,
    device: Device = "auto",
    overwrite: Overwrite = False,
) -> None:
    """Learn from real pairs how beginners break programs. Run it again to resume."""
    if preset not in PRESETS:
        raise UnstuckError(f"There is no preset '{preset}'. Choose {' or '.join(PRESETS)}.")
    check_output(out, overwrite, *pairs)
    cases = [case for path in pairs for case in read_cases(path)]

    from unstuck.training.simulator.train import train_simulator

    settings = replace(PRESETS[preset], epochs=epochs or PRESETS[preset].epochs)
    outcome = train_simulator(cases, settings, checkpoint_for(out), seed, runs.choose_device(device))
    outcome.simulator.save(out)
    checkpoint_for(out).unlink()
    typer.echo(f"Learned from {outcome.pairs_used:,} of {len(cases):,} pairs; held-out loss {outcome.script_loss:.2f}.")
    typer.echo(f"Wrote {out}.")


def simulate(
    programs: Annotated[Path, typer.Argument(help="A file of programs that compile.")],
    simulator: Annotated[Path, typer.Option(help="From `unstuck train simulator`.")] = Path("simulator.pt"),
    out: Annotated[Path, typer.Option(help="The pairs to write.")] = Path("simulated.jsonl.gz"),
    count: Annotated[
        int | None, typer.Option(min=1, max=MAX_PAIRS, help="Pairs to make.", show_default="5 for each program")
    ] = None,
    compare: Annotated[Path | None, typer.Option(help="Real pairs, whose error classes to show alongside.")] = None,
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long and write what there is.")] = None,
    course: CourseFile = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    device: Device = "auto",
    overwrite: Overwrite = False,
) -> None:
    """Break correct programs as beginners would, to make pairs for training. Run it again to resume."""
    check_output(out, overwrite, programs, simulator, compare)
    settings, correct = course_from(course), read_programs(programs)
    real = read_cases(compare) if compare else None
    if not correct:
        raise UnstuckError(f"{programs} holds no programs.")
    count = count or min(5 * len(correct), MAX_PAIRS)

    from unstuck.training.class_tables import count_classes
    from unstuck.training.simulator import generate
    from unstuck.training.simulator.simulator import Simulator

    rookie = Simulator.load(simulator, runs.choose_device(device))
    key = runs.fingerprint(correct, simulator.read_bytes(), count, settings.c_flags, settings.java_flags, seed)
    journal = runs.Journal(checkpoint_for(out), key)
    made = generate.simulate(rookie, correct, count, settings, journal, seed, jobs, seconds)
    write_cases(out, made.cases)
    typer.echo(f"Wrote {len(made.cases):,} simulated pairs to {out}.")
    if made.not_compiling:
        typer.echo(f"Skipped {made.not_compiling:,} programs that do not compile as they are.")
    if made.out_of_time:
        typer.echo("Time ran out. Run the command again with --overwrite to go on from here.")
    else:
        journal.finish()
        if len(made.cases) < count:
            typer.echo(f"That is fewer than {count:,}: give more programs for more pairs.")
    _show_classes(count_classes(made.cases, settings), None if real is None else count_classes(real, settings, jobs))


def _show_classes(simulated: Counter[str], real: Counter[str] | None) -> None:
    from unstuck.training.class_tables import share, total_variation

    sets = {"Simulated": simulated} if real is None else {"Real": real, "Simulated": simulated}
    columns = [Column(heading, justify="right") for title in sets for heading in (title, "Share")]
    table = Table("First error", *columns, box=box.SIMPLE_HEAD)
    for name, meaning in ERROR_CLASSES.items():
        cells = [cell for counts in sets.values() for cell in (f"{counts[name]:,}", f"{share(counts, name):.1%}")]
        table.add_row(f"{name} {meaning}", *cells)
    Console().print(table)
    if real is not None:
        typer.echo(f"The shares differ by {total_variation(real, simulated):.1%} (total variation).")
