import csv
import subprocess
import sys

import pytest

from tests.training.commands import unstuck
from unstuck.errors import UnstuckError
from unstuck.history.progsnap.dialect import RESEARCH_COLUMN
from unstuck.history.progsnap.writer import write_log
from unstuck.history.snapshot import Snapshot
from unstuck.training.corpus import Case, read_cases, read_programs, write_cases
from unstuck.training.mining.attempts import traces_in
from unstuck.training.mining.differences import strip_comments
from unstuck.training.mining.filters import Rejection, objection_to_edit
from unstuck.training.mining.strategies import Find

GOOD = """\
#include <stdio.h>
int main(void) {
    int sum = 1, i;
    for (i = 1; i < 5; i++)
        sum = sum * i;
    printf("%d", sum);
    return 0;
}
"""
COMMA = GOOD.replace("* i;", "* i, ;")
UNDECLARED = GOOD.replace("1, i;", "1;")
WRONG = GOOD.replace("i < 5", "i < 4")
FAILS = None


def mine(folder, attempts, *options, tools="gcc", file="sum.c", results=True):
    """Mine one student's (code, score) attempts; returns {broken: case} and what the command printed."""
    (folder / "log").mkdir(exist_ok=True)
    with (folder / "log" / "MainTable.csv").open("w", newline="", encoding="utf-8") as table:
        rows = csv.writer(table)
        rows.writerow(
            [
                "SubjectID",
                "ProblemID",
                "ToolInstances",
                "CodeStateSection",
                "Code",
                "EventType",
                "CompileResult",
                "Score",
            ]
        )
        for code, score in attempts:
            result = "Error" if score is FAILS else "Success"
            rows.writerow(["ada", "sum", tools, file, code, "Compile", result if results else "", ""])
            if score is not FAILS:
                rows.writerow(["ada", "sum", tools, file, code, "Submit", "", score])
    said = unstuck("mine", folder / "log", "--out", folder / "pairs.jsonl", "--jobs", 1, "--overwrite", *options)
    return {case.broken: case for case in read_cases(folder / "pairs.jsonl")}, " ".join(said.split())


@pytest.mark.parametrize("results", [True, False])
def test_each_strategy_finds_its_pairs_and_the_table_counts_them(tmp_path, results):
    pairs, said = mine(tmp_path, [(UNDECLARED, FAILS), (COMMA, FAILS), (GOOD, 1)], results=results)
    assert {broken: (case.fixed, case.origin) for broken, case in pairs.items()} == {
        COMMA: (GOOD, "strategy 1, 2, 3"),
        UNDECLARED: (GOOD, "strategy 3"),
    }
    assert "undeclared" in pairs[UNDECLARED].error
    assert "1 1 1 0 0 0 1 0 0 0 1 1.00 2 1 1 0 0 0 1 0 0 0 1 1.00 3 2 2 1 0 0 1 0 0 0 2" in said


def test_strategy_1_takes_a_partial_pass_and_strategy_2_keeps_only_the_mistake(tmp_path):
    both = COMMA.replace("sum = 1", "sum = 2")
    partial = GOOD.replace("sum = 1", "sum = 2")
    pairs, _ = mine(tmp_path, [(both, FAILS), (WRONG, 0), (partial, 0.5), (GOOD, 1)])
    assert {broken: (case.fixed, case.origin) for broken, case in pairs.items()} == {
        both: (partial, "strategy 1"),
        COMMA: (GOOD, "strategy 2"),
    }


def test_strategy_2_does_not_invent_an_error_from_half_a_renaming(tmp_path):
    renamed = GOOD.replace("sum", "product").replace("return 0;", "return 0")
    pairs, said = mine(tmp_path, [(renamed, FAILS), (GOOD, 1)], "--strategy", 2)
    assert pairs == {}
    assert "an error that the student never had" in said


def test_strategy_3_stops_at_an_attempt_that_compiled_and_wants_one_block(tmp_path):
    two_blocks = COMMA.replace("return 0;", "return 0")
    attempts = [(UNDECLARED, FAILS), (WRONG, 0), (COMMA, FAILS), (two_blocks, FAILS), (GOOD, 1)]
    assert list(mine(tmp_path, attempts, "--strategy", 3)[0]) == [COMMA]


def test_the_logs_flags_apply_unless_a_course_is_named_and_harmful_ones_never(tmp_path):
    attempts = [(GOOD.replace("1, i;", "1, i, unused;"), FAILS), (GOOD, 1)]
    pairs, said = mine(tmp_path, attempts, tools=f"gcc -Wall -Werror -MF {tmp_path}/written -MD -fplugin=./x.so")
    assert [case.error for case in pairs.values()] == ["unused variable 'unused'"]
    assert "Compiler flags: -Wall -Werror Strategy" in said
    assert not (tmp_path / "written").exists()
    (tmp_path / "unstuck.toml").write_text('[c]\nstandard = "c11"\n')
    assert mine(tmp_path, attempts, "--course", tmp_path, tools="gcc -Wall -Werror")[0] == {}


def test_nothing_written_names_the_student(tmp_path):
    signed = [
        (f"\ufeff/* by ada\n */\n\n{code} // ada".replace("\n", "\r\n"), s) for code, s in ((COMMA, FAILS), (GOOD, 1))
    ]
    pairs, _ = mine(tmp_path, signed, "--programs", tmp_path / "programs.jsonl", file="C:\\ada\\sum.c")
    assert (pairs[COMMA].fixed, pairs[COMMA].file) == (GOOD, "sum.c")
    assert [program.code for program in read_programs(tmp_path / "programs.jsonl")] == [GOOD]
    assert "ada" not in (tmp_path / "pairs.jsonl").read_text() + (tmp_path / "programs.jsonl").read_text()


def test_bare_java_methods_are_mined(tmp_path):
    method = "public int twice(int n) {\n  return 2 * n;\n}"
    pairs, _ = mine(tmp_path, [(method.replace("n;", "n"), FAILS), (method, 1)], tools="CodeWorkout", file="")
    assert [(case.language, case.error) for case in pairs.values()] == [("java", "';' expected")]


def test_a_log_without_programs_and_an_existing_output_are_refused(tmp_path):
    with pytest.raises(UnstuckError, match="no compiled C or Java programs"):
        mine(tmp_path, [("print(", FAILS)], tools="python", file="a.py")
    (tmp_path / "kept.jsonl").write_text("mine")
    with pytest.raises(UnstuckError, match="exists"):
        unstuck("mine", tmp_path / "log", "--out", tmp_path / "kept.jsonl")


def test_a_missing_compiler_is_an_error_and_not_an_empty_result(tmp_path):
    mine(tmp_path, [(COMMA, FAILS), (GOOD, 1)])
    command = [sys.executable, "-m", "unstuck", "mine", "log"]
    done = subprocess.run(
        command, cwd=tmp_path, env={"PATH": "", "UNSTUCK_HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert (done.returncode, "was not found" in done.stderr) == (2, True)


def test_comments_go_and_strings_stay():
    code = 'int/**/a; // note\n\n  puts("http://x /* y */");\r\n/* a\n b */\n'
    assert strip_comments(code, "c") == 'int a;\n  puts("http://x /* y */");\n'


@pytest.mark.parametrize(
    ("broken", "fixed", "while_typing", "objection"),
    [
        ("a = 1;\n", "a=1;\n", False, Rejection.NO_CHANGE),
        ("a = b + c + d;\n", "f(1, 2, 3);\n", False, Rejection.TOO_FAR),
        ("f();\nx = y;\n", "f();\n", False, Rejection.DELETION),
        ("f();\n}\n", "f();\n", False, None),
        ("f(a\n", "f(a, b);\n", True, Rejection.UNFINISHED),
        ("f(a\n", "f(a, b);\n", False, None),
        ("f(a)\n", "f(a);\n", True, None),
    ],
)
def test_filters(broken, fixed, while_typing, objection):
    assert objection_to_edit(Find(broken, fixed, broken, while_typing), 5) is objection


def test_without_scores_a_clean_run_passes_even_if_it_ends_after_more_typing():
    events = [
        ("a", "pause", False, None),
        ("b", "run", True, None),
        ("c", "pause", True, None),
        ("b", "ran", None, "success"),
    ]
    snapshots = [
        Snapshot("1", "s", "p", "a.c", code, why, language="c", compiled=ok, run=run) for code, why, ok, run in events
    ]
    [trace] = traces_in(snapshots)
    assert [(attempt.code, attempt.score) for attempt in trace.attempts] == [("a", 0), ("b", 1), ("c", 0)]


def test_review_keeps_verdicts_between_sittings(tmp_path):
    cases = [Case(str(n), "c", "main.c", f"int a{n} \x1b[2J[red]", f"int a{n};") for n in range(4)]
    pairs, out = tmp_path / "pairs.jsonl", tmp_path / "reviewed.jsonl"
    write_cases(pairs, cases)
    said = unstuck("review", pairs, "--out", out, keys="y\nYunq")
    assert "1 - int a0 \\x1b[2J[red]" in said
    assert "1 accepted, 1 rejected, 2 unseen" in said
    assert read_cases(out) == cases[:1]
    said = unstuck("review", pairs, "--out", out, "--keep-unseen", keys="wn")
    assert said.startswith("3 of 4")
    assert read_cases(out) == [cases[0], cases[3]]
    assert read_cases(pairs) == cases
    write_cases(pairs, cases[1:3])
    with pytest.raises(UnstuckError, match="exists"):
        unstuck("review", pairs, "--out", out, keys="q")


def test_students_who_did_not_agree_to_research_are_left_out(tmp_path):
    snapshots = [
        Snapshot(
            f"{student}{ok}",
            student,
            "sum",
            "sum.c",
            code,
            "compile",
            language="c",
            compiled=ok,
            extra={RESEARCH_COLUMN: agreed},
        )
        for student, agreed, broken in (("ada", "yes", COMMA), ("bob", "no", UNDECLARED))
        for code, ok in ((broken, False), (GOOD, True))
    ]
    write_log(tmp_path / "log.zip", snapshots, extra_columns=[RESEARCH_COLUMN])
    said = unstuck("mine", tmp_path / "log.zip", "--out", tmp_path / "pairs.jsonl", "--jobs", 1)
    assert [case.broken for case in read_cases(tmp_path / "pairs.jsonl")] == [COMMA]
    assert "did not agree to research use: 1" in said
