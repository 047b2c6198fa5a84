"""Does a fix keep a program's meaning? Break passing C programs with the simulator, repair them, and run their tests.

    python benchmarks/meaning.py cpack-c.zip cpack-tests.json --simulator simulator.pt

TESTS is JSON: {problem: [{"input": ..., "output": ...}]}. This runs the log's programs, under limits on time, memory
and output, but in no sandbox: give it only a log whose programs you would run yourself.
"""

import argparse
import contextlib
import json
import os
import random
import signal
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from unstuck.assistant import process_assistant
from unstuck.course import Course
from unstuck.history.progsnap.reader import read_log
from unstuck.parallel import in_parallel
from unstuck.source.document import Document
from unstuck.source.text import apply_edits
from unstuck.source.tokens import words
from unstuck.training import runs
from unstuck.training.corpus import Case, Program, read_programs, write_cases
from unstuck.training.error_classes import ERROR_CLASSES, error_class
from unstuck.training.mining.attempts import traces_in

Tests = list[dict[str, str]]

SECONDS = 2
LIMITS = f"ulimit -t {SECONDS}; ulimit -v 262144; ulimit -f 2048; ulimit -c 0; exec ./program"
OUTCOMES = ("the original again", "different, passes", "compiles, fails a test", "does not compile")


def passes(job: tuple[str, Tests]) -> bool | None:
    """Whether the program prints what every test expects; None if it does not build."""
    code, tests = job
    with tempfile.TemporaryDirectory() as scratch:
        build = ["gcc", "-w", "-x", "c", "-", "-o", "program", "-lm"]
        if subprocess.run(build, input=code.encode(), cwd=scratch, capture_output=True, timeout=60).returncode:
            return None
        return all(_output(Path(scratch), test["input"]) == test["output"].encode() for test in tests)


def _output(scratch: Path, given: str) -> bytes | None:
    with tempfile.TemporaryFile(dir=scratch) as printed:
        running = subprocess.Popen(
            ["/bin/sh", "-c", LIMITS],
            stdin=subprocess.PIPE,
            stdout=printed,
            stderr=subprocess.DEVNULL,
            cwd=scratch,
            env={},
            start_new_session=True,
        )
        try:
            running.communicate(given.encode(), timeout=2 * SECONDS)
        except subprocess.TimeoutExpired:
            return None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(running.pid, signal.SIGKILL)
            running.wait()
        printed.seek(0)
        return printed.read() if running.returncode >= 0 else None


def repair(job: tuple[Case, Tests]) -> tuple[str, str]:
    """The outcome, and the repaired program."""
    case, tests = job
    fix = process_assistant().fix_all(Document(case.broken, case.language))
    repaired = apply_edits(case.broken, fix.edits) if fix else case.broken
    if words(repaired) == words(case.fixed or ""):
        return OUTCOMES[0], repaired
    return {True: OUTCOMES[1], False: OUTCOMES[2], None: OUTCOMES[3]}[passes((repaired, tests))], repaired


def passing_programs(options: argparse.Namespace, tests: dict[str, Tests]) -> list[Program]:
    """A sample of distinct programs that had full marks and pass here too."""
    seen = {tuple(words(program.code)) for program in read_programs(options.exclude)} if options.exclude else set()
    programs = []
    for trace in traces_in(read_log(options.log).for_research().snapshots):
        for attempt in trace.attempts:
            if attempt.score >= 1 and trace.problem in tests and (key := tuple(words(attempt.code))) not in seen:
                seen.add(key)
                programs.append(Program(str(len(programs)), trace.problem, attempt.code))
    random.Random(options.seed).shuffle(programs)
    verdicts = in_parallel(passes, ((it.code, tests[it.problem or ""]) for it in programs), options.jobs, ahead=16)
    chosen: list[Program] = []
    with contextlib.closing(verdicts):
        for program, verdict in zip(programs, verdicts, strict=True):
            chosen += [program] * bool(verdict)
            if len(chosen) == options.count:
                break
    print(f"{len(chosen)} passing programs, drawn from {len(programs)} with full marks")
    return chosen


def broken_programs(options: argparse.Namespace, programs: list[Program]) -> list[Case]:
    from unstuck.training.simulator.generate import simulate
    from unstuck.training.simulator.simulator import Simulator

    simulator = Simulator.load(options.simulator, runs.choose_device("cpu"))
    with tempfile.TemporaryDirectory() as scratch:
        journal = runs.Journal(Path(scratch, "checkpoint"), "meaning")
        return simulate(simulator, programs, options.count, Course(), journal, options.seed, options.jobs).cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("log", type=Path)
    parser.add_argument("tests", type=Path)
    parser.add_argument("--simulator", type=Path, required=True)
    parser.add_argument("--exclude", type=Path, help="programs to leave out, such as the repair model's training seeds")
    parser.add_argument("--misses", type=Path, help="write the cases that do not pass again, with the repair as fixed")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--quick", action="store_const", const=20, dest="count")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    tests = json.loads(options.tests.read_text(encoding="utf-8-sig"))
    programs = passing_programs(options, tests)
    if not programs:
        parser.error("no program in the log passes these tests")
    cases = broken_programs(options, programs)
    repairs = in_parallel(repair, ((case, tests[case.problem]) for case in cases), options.jobs)
    results = list(zip(cases, runs.track(repairs, "Repairing", len(cases)), strict=True))

    print("| First error | Programs | " + " | ".join(OUTCOMES) + " | pass again |\n" + "| --- " * 7 + "|")
    for name in (*ERROR_CLASSES, "All"):
        counts = Counter(outcome for case, (outcome, _) in results if name in ("All", error_class(case.error or "")))
        if total := counts.total():
            again = (counts[OUTCOMES[0]] + counts[OUTCOMES[1]]) / total
            print(f"| {name} | {total} | " + " | ".join(str(counts[it]) for it in OUTCOMES) + f" | {again:.1%} |")
    if options.misses:
        misses = [(case, outcome, text) for case, (outcome, text) in results if outcome in OUTCOMES[2:]]
        write_cases(
            options.misses,
            (Case(it.id, it.language, it.file, it.broken, text, it.problem, why, it.error) for it, why, text in misses),
        )


if __name__ == "__main__":
    main()
