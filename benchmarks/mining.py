"""Time `unstuck mine` on a course's log and on ten times as much, beside compiling every attempt with gcc.

    python benchmarks/mining.py [LOG]

Without LOG the class is simulated. The large log is ten copies, each with its own students and program texts.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from processes import UNSTUCK, cost_of

from unstuck.course import FILE_NAME, course_of_command
from unstuck.history.progsnap.reader import read_log
from unstuck.history.progsnap.writer import write_log
from unstuck.history.snapshot import Snapshot
from unstuck.training.corpus import read_cases

PROGRAM = """\
#include <stdio.h>
/* student {student} */
int main(void) {{
    int i, count, total = {problem};
    scanf("%d", &count);
    for (i = {student}; i < count; i++)
        total += i;
    printf("%d\\n", total);
    return 0;
}}
"""
SLIPS = [("i;\n", "i\n"), ("int i, ", "int "), ('", total', '" total'), ("count;", "count,")]
GCC_SAMPLE = 100


def simulated_class(students: int) -> list[Snapshot]:
    rng, snapshots = random.Random(0), []
    for student in range(students):
        for problem in range(20):
            good = PROGRAM.format(student=student, problem=problem)
            slips = [good.replace(*rng.choice(SLIPS)) for _ in range(rng.choice([0, 0, 0, 0, 0, 0, 1, 2]))]
            for code in (*slips, good):
                row = Snapshot(str(len(snapshots)), str(student), str(problem), "main.c", code, "submit", language="c")
                snapshots.append(replace(row, compiled=code == good, score=float(code == good)))
    return snapshots


def copies(snapshots: list[Snapshot], count: int) -> list[Snapshot]:
    return [
        replace(
            it,
            id=f"{copy}-{it.id}",
            student=f"{copy}-{it.student}",
            parent=None,
            code=it.code and f"typedef int copy{copy};\n{it.code}",
        )
        for copy in range(count)
        for it in snapshots
    ]


def cpu_per_compile(codes: list[str]) -> float:
    sample = random.Random(0).choices(codes, k=GCC_SAMPLE)
    before = os.times()
    for code in sample:
        subprocess.run(["gcc", "-S", "-o", os.devnull, "-x", "c", "-"], input=code.encode(), capture_output=True)
    after = os.times()
    return (after.children_user + after.children_system - before.children_user - before.children_system) / len(sample)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("log", type=Path, nargs="?")
    parser.add_argument("--quick", action="store_true", help="a tenth of the students")
    options = parser.parse_args()
    snapshots = read_log(options.log).snapshots if options.log else simulated_class(200)
    if options.quick:
        few = set(sorted({it.student for it in snapshots})[::10])
        snapshots = [it for it in snapshots if it.student in few]
    codes = sorted({it.code for it in snapshots if it.code})

    print("| Students | Events | Pairs | Time | Memory | CPU | CPU for gcc on every program (from a sample) |")
    print("| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        log, out = Path(scratch, "log.zip"), Path(scratch, "pairs.jsonl.gz")
        flags = course_of_command(snapshots[0].extra.get("ToolInstances", "")).c_flags
        Path(scratch, FILE_NAME).write_text(f"[c]\nflags = {json.dumps(flags)}\n")
        for count in (1, 10):
            events = copies(snapshots, count)
            write_log(log, events)
            seconds, cpu, megabytes = cost_of(*UNSTUCK, "mine", log, "--out", out, "--overwrite", "--course", scratch)
            plain = cpu_per_compile(codes) * len(codes) * count
            sizes = f"{len({it.student for it in events}):,} | {len(events):,} | {len(read_cases(out)):,}"
            print(f"| {sizes} | {seconds:.1f} s | {megabytes:.0f} MB | {cpu:.0f} s | {plain:.0f} s |", flush=True)


if __name__ == "__main__":
    main()
