"""`unstuck review`: accept or reject mined pairs, one key each."""

import difflib
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from unstuck.cli.long_runs import Overwrite, check_output, printable
from unstuck.errors import UnstuckError
from unstuck.training.corpus import Case, read_cases, write_cases
from unstuck.training.mining.review import Review

CONTEXT_LINES = 3
KEYS = "y accept   n reject   u undo   w whole program   q save and quit"


def review(
    pairs: Annotated[Path, typer.Argument(help="Pairs from `unstuck mine`.")],
    out: Annotated[Path, typer.Option(help="The accepted pairs to write.")] = Path("reviewed.jsonl.gz"),
    keep_unseen: Annotated[bool, typer.Option("--keep-unseen", help="Also write the pairs not yet reviewed.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Accept or reject each mined pair. Every verdict is saved at once; run it again to go on."""
    cases, verdicts = read_cases(pairs), Path(f"{out}.verdicts")
    going_on = out.is_file() and verdicts.exists() and _texts(read_cases(out)) <= _texts(cases)
    check_output(out, overwrite or going_on, pairs)
    if unfixed := next((case for case in cases if case.fixed is None), None):
        raise UnstuckError(f'{pairs}: case {unfixed.id} has no "fixed" program, so there is no pair to review.')
    session, console, context = (
        Review(cases, verdicts),
        Console(highlight=False, markup=False, emoji=False),
        CONTEXT_LINES,
    )
    while case := session.current:
        console.clear()
        _show(console, case, f"{session.position + 1} of {len(cases)}", context)
        key = _read_key()
        context = len(case.broken) if key == "w" else CONTEXT_LINES
        if key == "q":
            break
        if key == "u":
            session.undo()
        elif key in ("y", "n"):
            session.decide(key == "y")
    written = session.with_verdict(True, None) if keep_unseen else session.with_verdict(True)
    write_cases(out, written)
    accepted, rejected, unseen = (len(session.with_verdict(verdict)) for verdict in (True, False, None))
    typer.echo(f"{accepted:,} accepted, {rejected:,} rejected, {unseen:,} unseen. Wrote {len(written):,} to {out}.")


def _texts(cases: list[Case]) -> set[tuple[str, str | None]]:
    return {(case.broken, case.fixed) for case in cases}


def _read_key() -> str:
    try:
        while True:
            key = typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1) or "q"
            if key.lower() in ("y", "n", "u", "w", "q"):
                return key.lower()
    except (KeyboardInterrupt, EOFError):
        return "q"


def _show(console: Console, case: Case, place: str, context: int) -> None:
    console.print(printable("   ".join(filter(None, (place, case.problem, case.origin)))), style="bold")
    if case.error:
        console.print(printable(case.error.partition("\n")[0]), style="yellow")
    console.print()
    broken, fixed = ([printable(line) for line in text.splitlines()] for text in (case.broken, case.fixed or ""))
    for group in difflib.SequenceMatcher(None, broken, fixed).get_grouped_opcodes(context):
        for tag, start, stop, new_start, new_stop in group:
            old, new = broken[start:stop], fixed[new_start:new_stop]
            if tag == "equal":
                for number, line in enumerate(old, start + 1):
                    console.print(f"{number:4}   {line}", style="dim")
                continue
            for sign, style, first, lines, others in (
                ("-", "red", start, old, new),
                ("+", "green", new_start, new, old),
            ):
                for index, line in enumerate(lines):
                    marked = _marked(line, others[index] if len(lines) == len(others) else line)
                    console.print(Text.assemble(f"{first + index + 1:4} {sign} ", marked, style=style))
        console.print()
    console.print(KEYS, style="cyan")


def _marked(line: str, other: str) -> Text:
    """The line, with the characters that the other lacks in reverse video."""
    text = Text(line)
    for tag, start, stop, _, _ in difflib.SequenceMatcher(None, line, other).get_opcodes():
        if tag != "equal":
            text.stylize("reverse", start, stop)
    return text
