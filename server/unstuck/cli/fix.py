"""`unstuck fix`."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from unstuck.cli import options
from unstuck.errors import UnstuckError
from unstuck.wording import count

if TYPE_CHECKING:
    from unstuck.cli.batch import Result


def fix(
    paths: options.Paths,
    write: Annotated[bool, typer.Option("--write", help="Change the files. Without this, only show the diff.")] = False,
    as_json: options.Json = False,
    encoding: options.Encoding = "utf-8",
    jobs: options.Jobs = None,
    cc: options.Cc = None,
    javac: options.Javac = None,
) -> None:
    """Fix the errors in C and Java files. Your compiler checks every fix.

    Exits with 0 if no errors remain after the fixes, 1 if some do, and 2 if a file could not be read or written.
    """
    from unstuck.cli import batch
    from unstuck.cli.files import find_sources
    from unstuck.cli.printing import print_json, say

    request = batch.Request(True, encoding, "fix", options.compilers(cc, javac))
    results = []
    for result in batch.process(find_sources(paths), request, jobs):
        results.append(result)
        if not as_json:
            _print(result)
    # Only now, so that each file was checked against its siblings as they were given.
    if write:
        results = [_written(result) for result in results]
    for result in results:
        if result.failure:
            say(f"{result.path}: {result.failure}", "red", err=True)
    if as_json:
        print_json([_json(result, write) for result in results])
    else:
        tally = ", ".join(f"{n} {status.replace('-', ' ')}" for status, n in Counter(map(_status, results)).items())
        advice = " Nothing was changed: add --write to apply this." if not write and any(r.fix for r in results) else ""
        say(f"{count(len(results), 'file')}: {tally}.{advice}", err=True)
    raise typer.Exit(batch.exit_code(results))


def _status(result: "Result") -> str:
    if result.failure:
        return "failed"
    if result.fix:
        return "partly-fixed" if result.errors else "fixed"
    return "not-fixed" if result.errors else "clean"


def _written(result: "Result") -> "Result":
    from unstuck.cli.files import write_source

    try:
        if result.source and result.fix:
            write_source(result.source, result.text)
    except UnstuckError as error:
        return replace(result, failure=str(error))
    return result


def _print(result: "Result") -> None:
    """The diff goes to standard output and all else to standard error, so that the diff can be saved."""
    from unstuck.cli.printing import print_diff, print_problems, say

    if result.source and result.fix:
        say(f"{result.path}: {result.fix}", bold=True, err=True)
        print_diff(result.path, result.source.content, result.source.with_text(result.text))
    if result.errors and result.help != "fix":
        say(f'{result.path}: fixes are switched off here: the help level is "{result.help}".', err=True)
    print_problems(result.path, result.text, result.problems, err=True)


def _json(result: "Result", write: bool) -> dict[str, object]:
    from unstuck.cli.printing import problems_json

    return {
        "path": str(result.path),
        "status": _status(result),
        "failure": result.failure,
        "help": result.help,
        "fix": result.fix,
        "text": result.text if result.fix else None,
        "written": write and bool(result.fix) and not result.failure,
        "problems": problems_json(result.text, result.problems),
    }
