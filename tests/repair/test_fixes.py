"""The whole pipeline, with the shipped model and real compilers. All programs here are model-written."""

import json
import random
import re
from pathlib import Path
from threading import Event

import pytest

from tests.repair.marks import c_program
from unstuck.assistant import Assistant
from unstuck.compilers.diagnostic import Cancelled, errors_in
from unstuck.course import Course
from unstuck.errors import UnstuckError
from unstuck.source.document import Document
from unstuck.source.text import apply_edits
from unstuck.source.tokens import tokenize, words
from unstuck.training.repair.perturb import perturb

HERE = Path(__file__).parent
LINES = (HERE / "c_cases.txt").read_text(encoding="utf-8").splitlines()
CASES = [line.replace("⏎", "\n") for line in LINES if not line.startswith("# ")]
MISTAKES = [json.loads(line) for line in (HERE / "mistakes.jsonl").read_text(encoding="utf-8").splitlines()]


def first_fixes(assistant, document):
    problems = assistant.diagnose(document)
    first = min(problems, key=lambda problem: problem.diagnostic.severity != "error")
    return assistant.fixes(document, problems, first)


@pytest.mark.parametrize("case", CASES)
def test_the_first_fix_is_the_one_meant(assistant, case):
    broken, fixed = c_program(case)
    fixes = first_fixes(assistant, Document(broken, "c"))
    assert apply_edits(broken, fixes[0].edits) == fixed


@pytest.mark.parametrize("case", MISTAKES, ids=lambda case: case["id"])
def test_common_mistakes_are_fixed_as_meant_with_any_line_ends(assistant, case, tmp_path):
    for newline in ("\n", "\r\n"):
        document = Document(case["broken"].replace("\n", newline), case["language"], tmp_path / case["file"])
        result = apply_edits(document.text, assistant.fix_all(document).edits)
        assert result == case["fixed"].replace("\n", newline)


def test_a_title_says_what_is_declared(assistant):
    broken, _ = c_program('int n = 3;\nfor (i = 0; i < n; i++) n--;\nprintf("%d", i);')
    assert first_fixes(assistant, Document(broken, "c"))[0].title == "Declare `i` as an int"


def test_fix_all_mends_several_errors_in_one_edit(assistant):
    broken, fixed = c_program('int total = 0«¦;» /* sum */\ntotal = «totl¦total» + 1;\nprintf("%d\\n", total«¦)»;')
    assert apply_edits(broken, assistant.fix_all(Document(broken, "c")).edits) == fixed


def test_a_correct_program_has_nothing_to_fix(assistant):
    assert assistant.fix_all(Document(c_program(CASES[0])[1], "c")) is None


@pytest.mark.parametrize(
    "program",
    [
        '#include <stdio.h>\nint n;\nscanf("%d", &n);\n',
        "int main(void) {\n    int a = 1;\n    if (a) break;\n    return a;\n}\n",
        "int main(void) {\n    launch_rocket(3, 2, 1);\n    return 0;\n}\n",
    ],
)
def test_no_fix_deletes_work_that_cannot_be_mended(assistant, program):
    kept = {token.text for token in tokenize(program, "c") if token.kind != "punct"}
    for fix in first_fixes(assistant, Document(program, "c")):
        assert kept <= set(words(apply_edits(program, fix.edits))), fix.title


@pytest.mark.parametrize(
    ("body", "misleading"),
    [
        ("int i, sum = 0;\nfor (i = 0; i < zz; i++) sum += i;", r"i < (\d|EOF|i;)"),
        ("int x = 2;\nx + 1 = 3 * x;", r"x \+ 1 (?!=[^=])"),
        ("int n = 3;\ntower(n);", "tolower"),
        ("int least;\nleast = INT_MIN\nputchar(least);", r"least =\s+putchar"),
        ('int n = 1;\nprintf("%d"n;)', r'"%d"\W*\)'),
        ("int few[2] = {1, 2}, many[9];\nmany = few;", "memcpy"),
        ("for ()", r"for \((?!.*\))"),
    ],
)
def test_no_fix_merely_compiles(assistant, body, misleading):
    broken, _ = c_program(body)
    offered = [apply_edits(broken, fix.edits) for fix in first_fixes(assistant, Document(broken, "c"))]
    assert not [text for text in offered if re.search(misleading, text)]


def test_every_listed_fix_applies_and_removes_its_error(assistant):
    rng, checked = random.Random(1), 0
    for case in rng.sample(CASES, 40):
        text = perturb(Document(c_program(case)[1] + "// the end", "c"), rng) or ""
        document = Document(text, "c")
        problems = assistant.diagnose(document)
        errors = [problem for problem in problems if problem.diagnostic.severity == "error" and problem.cause is None]
        fixes = assistant.fixes(document, problems, errors[0]) if errors else []
        assert len(fixes) <= 3 and not any(fix.preferred for fix in fixes[1:])
        assert [fix.confidence for fix in fixes] == sorted((fix.confidence for fix in fixes), reverse=True)
        for fix in fixes:
            result, error = apply_edits(text, fix.edits), errors[0].diagnostic
            after = errors_in(assistant.compiler("c").check(document.with_text(result)))
            assert (error.message, error.start) not in {(other.message, other.start) for other in after}
            assert "// the end" in result
            checked += 1
    assert checked > 20


@pytest.mark.parametrize("proposer", ["model", "rules", "compiler", "patterns"])
def test_each_proposer_works_alone(proposer):
    broken, fixed = c_program('int a = 1;\nprintf("%d\\n", a)«¦;»')
    alone = Assistant(proposers=[proposer])
    assert apply_edits(broken, alone.fix_all(Document(broken, "c")).edits) == fixed
    alone.close()


def test_a_slip_keeps_its_fix_where_warnings_are_errors(assistant):
    broken, fixed = c_program('int a;\nscanf("%d", «¦&»a);')
    document = Document(broken, "c", course=Course(c_flags=("-Wformat", "-Werror")))
    assert apply_edits(broken, first_fixes(assistant, document)[0].edits) == fixed


def test_a_search_can_be_cancelled(assistant):
    document, cancel = Document(c_program(CASES[0])[0], "c"), Event()
    problems = assistant.diagnose(document)
    cancel.set()
    with pytest.raises(Cancelled):
        assistant.fixes(document, problems, problems[0], cancel)


def test_an_unknown_proposer_is_named():
    with pytest.raises(UnstuckError, match='no proposer "oracle"'):
        Assistant(proposers=["oracle"])
