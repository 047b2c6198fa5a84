"""Times what a student waits for, through the language server and the command line, beside clangd and gcc.

    python benchmarks/editor.py [--quick] [--only PART ...] [--submissions CASES.jsonl.gz]

The programs are generated, and nothing was tuned on them. --submissions takes real ones for the folder instead: a file
of JSON lines with "file" and "broken".
"""

import argparse
import gzip
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path
from statistics import median

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.editor.client import SERVER, Client

UNSTUCK = [sys.executable, "-m", "unstuck"]
CLANGD = shutil.which("clangd-19") or shutil.which("clangd")
SERVERS = [("C", "c", SERVER), ("Java", "java", SERVER)]
if CLANGD:
    SERVERS.insert(1, ("C, clangd", "c", (CLANGD, "--background-index=false", "--clang-tidy=false", "--log=error")))
FUNCTION = """{static}int {verb}{number}(int limit) {{
    int {noun} = {start};
    for (int step = 1; step <= limit; step++) {{
        if (step % {divisor} == 0) {{
            {noun} {sign}= step;
        }}
    }}
    {say}("{noun} is %d\\n", {noun});
    return {noun};
}}
"""
MISTAKES = [("= step;", "= step"), ("step <= limit", "step <= limt"), ("== 0) {", "== 0 {")]
folders = count()


def program(language, lines, seed, mistakes=1):
    """About this many lines, with each mistake in a function of its own."""
    rng = random.Random(seed)
    functions = [
        FUNCTION.format(
            static="static " if language == "java" else "",
            say="System.out.printf" if language == "java" else "printf",
            verb=rng.choice(["tally", "weigh", "gather", "score"]),
            noun=rng.choice(["amount", "balance", "points", "height"]),
            number=number,
            start=rng.randrange(9),
            divisor=rng.randrange(2, 9),
            sign=rng.choice("+-"),
        )
        for number in range(lines // 10)
    ]
    for offset, index in enumerate(rng.sample(range(len(functions)), mistakes)):
        functions[index] = functions[index].replace(*MISTAKES[(seed + offset) % len(MISTAKES)])
    if language == "java":
        return "Main.java", f"public class Main {{\n{''.join(functions)}public static void main(String[] a) {{}}\n}}\n"
    return "main.c", f"#include <stdio.h>\n{''.join(functions)}int main(void) {{ return 0; }}\n"


def placed(scratch, name, text):
    path = scratch / str(next(folders)) / name
    path.parent.mkdir(parents=True)
    path.write_text(text, encoding="utf-8")
    return path


def since(started):
    return 1000 * (time.perf_counter() - started)


def timed(command):
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return since(started), done


def table(*headings):
    print(f"\n| {' | '.join(headings)} |\n|{' --- |' * len(headings)}")


def row(*cells):
    print("|", " | ".join(f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def start_up(scratch, options):
    table("From launch (ms)", "First diagnostics", "First fix")
    for label, language, command in SERVERS:
        shown, fixed = [], []
        for seed in range(options.repeats):
            path, started = placed(scratch, *program(language, 50, seed)), time.perf_counter()
            with Client(command=command) as client:
                error = client.errors(uri := client.open(path))[0]
                shown.append(since(started))
                client.actions(uri, error)
                fixed.append(since(started))
        row(label, median(shown), median(fixed))


def first_fix(client, path):
    started = time.perf_counter()
    error = client.errors(uri := client.open(path))[0]
    shown = since(started)
    actions = client.actions(uri, error)
    fixed = since(started)
    client.shut(uri)
    return shown, fixed, bool(actions)


def fix_all(client, path):
    started = time.perf_counter()
    client.execute("unstuck.file.fixAll", uri=(uri := client.open(path)))
    taken, clean = since(started), not client.errors(uri)
    client.shut(uri)
    return taken, clean


def sizes(scratch, options):
    table("Warm (ms)", "Lines", "Diagnostics", "First fix", "Had a fix", "Fix all, 3 errors", "Then compiled")
    for label, language, command in SERVERS:
        with Client(command=command) as client:
            for seed in range(10):
                first_fix(client, placed(scratch, *program(language, 50, 100 + seed)))
            for lines in options.lines:
                firsts, alls = [], []
                for seed in range(3 if lines > 500 else options.repeats):
                    time.sleep(0.1)
                    firsts.append(first_fix(client, placed(scratch, *program(language, lines, seed))))
                    if command is SERVER:
                        alls.append(fix_all(client, placed(scratch, *program(language, lines, seed, mistakes=3))))
                shown, fixed, found = zip(*firsts, strict=True)
                whole = (median(t for t, _ in alls), f"{sum(ok for _, ok in alls)}/{len(alls)}") if alls else ("", "")
                row(label, f"{lines:,}", median(shown), median(fixed), f"{sum(found)}/{len(found)}", *whole)


def while_searching(scratch, options):
    table("A 50-line file (ms)", "Diagnostics, idle", "During Fix all on 500 lines", "A request, during it")
    with Client() as client:
        for label, language in (("C", "c"), ("Java", "java")):
            first_fix(client, placed(scratch, *program(language, 50, 0)))
            idle, busy, answered = [], [], []
            for seed in range(options.repeats):
                time.sleep(0.2)
                path, started = placed(scratch, *program(language, 50, seed, mistakes=0)), time.perf_counter()
                client.diagnostics(small := client.open(path))
                idle.append(since(started))
                client.diagnostics(large := client.open(placed(scratch, *program(language, 500, seed, mistakes=3))))
                command = {"command": "unstuck.file.fixAll", "arguments": [{"uri": large}]}
                search = client.ask("workspace/executeCommand", command)
                time.sleep(0.03)
                started = time.perf_counter()
                client.execute("unstuck.run.ended", id=0)
                answered.append(since(started))
                started = time.perf_counter()
                client.change(small, client.texts[small] + "/* pasted\n   block */\n")
                client.diagnostics(small)
                busy.append(since(started))
                client.answer(search)
                client.shut(small)
                client.shut(large)
            row(label, median(idle), median(busy), median(answered))


def one_file(scratch, options):
    table("Whole process (ms)", "Lines", "The compiler alone", "`unstuck check`", "`unstuck fix`, 3 errors")
    for label, language, compiler in (("C", "c", ["gcc", "-fsyntax-only"]), ("Java", "java", ["javac"])):
        for lines in options.lines:
            path = placed(scratch, *program(language, lines, 0, mistakes=3))
            commands = (compiler, [*UNSTUCK, "check"], [*UNSTUCK, "fix"])
            repeats = range(1 if lines > 500 or options.quick else 3)
            row(label, f"{lines:,}", *(median(timed([*words, path])[0] for _ in repeats) for words in commands))


def folder(scratch, options):
    for size in (30,) if options.quick else (300, 3000):
        submissions(scratch / str(size), options, size)


def submissions(scratch, options, size):
    if options.submissions:
        with gzip.open(options.submissions, "rt", encoding="utf-8") as lines:
            cases = [json.loads(line) for line in lines]
        cases = random.Random(0).sample(cases * (size // len(cases) + 1), size)
        programs = [(case["file"], case["broken"]) for case in cases]
    else:
        programs = [program("c", 50, seed, mistakes=1 + seed % 2) for seed in range(size)]
    paths = [placed(scratch / "submissions", *one) for one in programs]
    table(f"A folder of {size} submissions", "Seconds", "Result")
    if paths[0].suffix == ".c":
        row("gcc on each in turn", f"{sum(timed(['gcc', '-fsyntax-only', path])[0] for path in paths) / 1000:.1f}", "")
    for command in ("check", "fix"):
        taken, done = timed([*UNSTUCK, command, "--json", scratch / "submissions"])
        tally = Counter(report.get("status", "checked") for report in json.loads(done.stdout)["files"])
        row(f"`unstuck {command}`", f"{taken / 1000:.1f}", ", ".join(f"{n} {what}" for what, n in tally.most_common()))


def memory(scratch, options):
    """Types a statement and deletes it, over and over. Every 20th edit is checked, and every 200th gets its fixes."""
    edits, typed = 1000 if options.quick else 10_000, "int spare = 1 + 2 *3"
    marks = [edits // 10, edits // 2, edits]
    table("Resident MB, with compilers", *(f"{mark:,} edits" for mark in marks))
    for label, language in (("C", "c"), ("Java", "java")):
        with Client() as client:
            uri, resident = client.open(placed(scratch, *program(language, 50, 0, mistakes=0))), []
            at, server = client.texts[uri].index("    return"), psutil.Process(client.process.pid)
            for number in range(edits):
                step = number % (2 * len(typed))
                if step < len(typed):
                    client.edit(uri, at + step, at + step, typed[step].replace("3", chr(ord("0") + number % 7)))
                else:
                    client.edit(uri, at, at + 1, "")
                if number % len(typed) == len(typed) - 1:
                    client.notify("textDocument/didSave", {"textDocument": {"uri": uri}})
                    errors = client.errors(uri)
                    if errors and number % 200 < len(typed):
                        client.actions(uri, errors[0])
                    client.received.clear()
                if number + 1 in marks:
                    time.sleep(0.5)
                    resident.append(sum(p.memory_info().rss for p in (server, *server.children(recursive=True))) / 1e6)
        row(label, *resident)


PARTS = {part.__name__: part for part in (start_up, sizes, while_searching, one_file, folder, memory)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--submissions", type=Path)
    options = parser.parse_args()
    options.repeats, options.lines = (3, (50, 500)) if options.quick else (9, (50, 500, 5000))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["UNSTUCK_HOME"] = str(Path(scratch, "home"))
        for name in options.only:
            PARTS[name](Path(scratch), options)


if __name__ == "__main__":
    main()
