"""The whole pipeline, with the shipped model and real compilers. All programs here are model-written."""

import json
import random
import re
import shutil
import sys
from pathlib import Path
from threading import Event

import pytest

from tests.repair.marks import c_program
from unstuck.assistant import Assistant, repair_model
from unstuck.compilers.diagnostic import Cancelled, errors_in
from unstuck.course import Course
from unstuck.errors import UnstuckError
from unstuck.languages import LANGUAGES
from unstuck.mistakes.catalogue import catalogue_of
from unstuck.mistakes.examples import examples_of
from unstuck.repair.evidence import rule_label, verdict_features
from unstuck.repair.model_folder import shipped_folder
from unstuck.repair.pool import PROPOSERS
from unstuck.source.document import Document
from unstuck.source.text import apply_edits
from unstuck.source.tokens import tokenize, words
from unstuck.training.repair.perturb import perturb

HERE = Path(__file__).parent
EXAMPLES = [example for example in examples_of("c") if example.role == "example" and example.fixed]
MISTAKES = [json.loads(line) for line in (HERE / "mistakes.jsonl").read_text(encoding="utf-8").splitlines()]


def first_fixes(assistant, document):
    problems = assistant.diagnose(document)
    first = min(problems, key=lambda problem: problem.diagnostic.severity != "error")
    return assistant.fixes(document, problems, first)


@pytest.mark.parametrize("case", MISTAKES, ids=lambda case: case["id"])
def test_common_mistakes_are_fixed_as_meant_with_any_line_ends(assistant, case, tmp_path):
    for newline in ("\n", "\r\n"):
        document = Document(case["broken"].replace("\n", newline), case["language"], tmp_path / case["file"])
        problems = assistant.diagnose(document)
        fix = assistant.fix_all(document, guess=True) or assistant.fixes(document, problems, problems[0])[0]
        assert apply_edits(document.text, fix.edits) == case["fixed"].replace("\n", newline)


def test_a_title_says_what_is_declared(assistant):
    broken, _ = c_program('int n = 3;\nfor (i = 0; i < n; i++) n--;\nprintf("%d", i);')
    assert first_fixes(assistant, Document(broken, "c"))[0].title == "Declare `int i` on line 4"


def test_two_places_for_one_declaration_do_not_make_it_a_guess(assistant):
    broken, _ = c_program('int n = 3, sum = 0;\nfor (i = 0; i < n; i++) sum += i;\nprintf("%d", sum);')
    assert first_fixes(assistant, Document(broken, "c"))[0].preferred


@pytest.mark.parametrize(("body", "asked"), [("int a = 1\nreturn a;", False), ("int a = 1;\nreturn a 2;", True)])
def test_the_network_is_asked_only_where_no_reading_is_plainly_right(assistant, monkeypatch, body, asked):
    network, calls = repair_model(None).acnpr, []
    predict = network.predict
    monkeypatch.setattr(network, "predict", lambda *arguments: calls.append(arguments) or predict(*arguments))
    assert first_fixes(assistant, Document(c_program(body)[0], "c"))
    assert bool(calls) == asked


@pytest.mark.parametrize(
    "body",
    [
        "int a = 1;\nif (a == 0 && a != 2)",
        "int a = 1;\nfor (a = 0; a < 3; a++)",
        'int a[2] = {1};\nprintf(3"%d", a[0]);',
    ],
)
def test_a_fix_that_only_makes_a_new_slip_is_never_sure(assistant, body):
    document = Document(c_program(body)[0], "c")
    fix = assistant.fix_all(document)
    assert fix is None or not assistant.diagnose(document.with_text(apply_edits(document.text, fix.edits)))


def test_a_model_s_edit_is_never_sure_against_a_likely_reading(assistant):
    text = "int sum(int v[]) { return v[0]; }\nint main(void) {\n    int v[1] = {1}, sum = 0;\n    return sum(v);\n}\n"
    assert not [fix for fix in first_fixes(assistant, Document(text, "c")) if fix.preferred and fix.rule == "model"]


@pytest.mark.parametrize("comment", ["/* a = 5;\na = 6;", "/*\na = 5;\na = 6;"])
def test_code_in_an_unclosed_comment_is_never_surely_switched_on(assistant, comment):
    document = Document(c_program(f"int a = 1;\n{comment}\nreturn a;")[0], "c")
    assert first_fixes(assistant, document) and assistant.fix_all(document) is None


def test_a_method_s_declared_name_is_never_surely_changed(assistant):
    text = "class Sums {\nint count7(int n) {\nif (n == 0) return 0;\nreturn count(n / 10) + count(n % 10);\n}\n}\n"
    fix = assistant.fix_all(Document(text, "java"), guess=True)
    assert apply_edits(text, fix.edits) == text.replace("count(", "count7(")


def test_a_title_says_that_every_use_of_a_letter_is_quoted(assistant):
    text = "class Zs {\nboolean both(String s) {\nreturn s.charAt(0) == z && s.charAt(1) == z;\n}\n}\n"
    fix = first_fixes(assistant, Document(text, "java"))[0]
    assert (fix.title, apply_edits(text, fix.edits)) == ("Guess: Put each `z` in quotes", text.replace("z", "'z'"))


@pytest.mark.parametrize(
    "text",
    [
        "#include <stdio.h>\nint main() {#include<stdio.h>\nint main()\n{\nint n = 1\nreturn n;\n}\n",
        '#include <stdio.h>\nint twice(int);\nint n;\nscanf("%d", &n);\nint twice(int n)\n{\nreturn 2 * m;\n}\n'
        "int main()\nint z = twice(n);\nif (z == n)\n{\nz++;\n}\n}\nreturn 0;\n}\n",
    ],
)
def test_a_directive_and_a_prototype_are_never_surely_made_something_else(assistant, text):
    fix = assistant.fix_all(Document(text, "c"))
    assert apply_edits(text, fix.edits if fix else ()).splitlines()[:2] == text.splitlines()[:2]


@pytest.mark.parametrize(("margin", "sure"), [("    ", True), ("", False)])
def test_a_block_surely_ends_at_an_outdent_only_if_the_student_goes_on_indenting(assistant, margin, sure):
    text = (
        "#include <stdio.h>\nint main() {\nint i, j;\nfor (i = 0; i < 3; i++)\n{\n"
        '    for (j = 0; j < i; j++)\n    {\n        printf(" ");\n    }\n'
        f'for (j = 0; j < 2; j++)\n{{\n{margin}printf("*");\n}}\nreturn 0;\n}}\n'
    )
    fix = assistant.fix_all(Document(text, "c"))
    assert apply_edits(text, fix.edits if fix else ()) == (text.replace("\nfor (j", "\n}\nfor (j") if sure else text)


def test_signs_in_the_wrong_order_are_sure_though_other_errors_remain(assistant):
    broken, fixed = c_program("int a = 1;\nif (a «=>¦>=» 9) a = 2;\nif (a «=<¦<=» 5) a = 3;\nreturn a;")
    assert apply_edits(broken, assistant.fix_all(Document(broken, "c")).edits) == fixed


def test_the_semicolon_that_ends_a_do_loop_is_sure(assistant):
    broken, fixed = c_program("int a = 1;\ndo {\na++;\n} while (a < 3)«¦;»\nreturn a;")
    assert apply_edits(broken, assistant.fix_all(Document(broken, "c")).edits) == fixed


def test_fix_all_mends_several_errors_in_one_edit(assistant):
    broken, fixed = c_program('int total = 0«¦;» /* sum */\ntotal = «totl¦total» + 1;\nprintf("%d\\n", total«¦)»;')
    assert apply_edits(broken, assistant.fix_all(Document(broken, "c")).edits) == fixed


@pytest.mark.parametrize("guess", [False, True])
@pytest.mark.parametrize(
    "body",
    [
        "int a = 48, b = 18, r;\nwhile (r = a % b) { a = b; b = r; }",
        'int a = 1;\nif (a = 5); puts("five");',
        'int a;\nscanf("%d", a);\nreturn toupper(a);',
    ],
)
def test_fix_all_never_changes_a_program_that_compiles(assistant, body, guess):
    document = Document(c_program(body)[0], "c", course=Course(c_flags=("-Wno-error=implicit-function-declaration",)))
    assert assistant.fix_all(document, guess=guess) is None


def test_fix_all_takes_every_sure_fix_and_stops_at_the_first_doubt(assistant):
    steps = "".join(f"n = n + {step}«¦;»\nputchar(n);\n" for step in range(8))
    broken, fixed = c_program(f"int n = 0;\n{steps}n = ;\nn++\nputchar(n);")
    document = Document(broken, "c")
    fix = assistant.fix_all(document)
    assert fix.preferred and apply_edits(broken, fix.edits) == fixed
    assert not assistant.fix_all(document.with_text(fixed), guess=True).preferred


def test_the_shipped_ranker_knows_exactly_todays_mistakes_and_features(assistant):
    """When this fails, retrain it: docs/training.md says how."""
    names = repair_model(None).ranker.names
    proposers = ("model", "pattern", "fix-it")
    rules = {
        rule_label(language, name)
        for language in LANGUAGES
        for name in (rule.name for rule in catalogue_of(language).rules)
    }
    assert {label for label in names.labels if label.startswith("rule ") and not label.endswith(proposers)} == rules
    document = Document(c_program("int a = 1«¦;»\nreturn a;")[0], "c")
    problems = assistant.diagnose(document)
    search = assistant.search(document, problems, problems[0])
    search.propose_at_once(repair_model(None), PROPOSERS)
    features = {*search.evidence[0].features, *verdict_features(search.check(search.pool.proposals[0]))}
    assert features | {f"language {language}" for language in LANGUAGES} == set(names.features)


def test_rules_still_fix_where_onnxruntime_does_not_load(assistant, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    broken, fixed = c_program("int a = 1«¦;»\nreturn a;")
    document = Document(broken, "c", course=Course(model=shutil.copytree(shipped_folder(), tmp_path / "model")))
    assert apply_edits(broken, assistant.fix_all(document).edits) == fixed
    assert "onnxruntime does not load" in assistant.trouble(document)


@pytest.mark.parametrize(
    "program",
    [
        '#include <stdio.h>\nint n;\nscanf("%d", &n);\n',
        "int half(int a) {\n    if (a) break;\n    return a;\n}\n",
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
        ("int list[3] = {0};\nprint(list, 3);", "printf"),
        ('char s[] = "ab";\nstrrev(s);', "strlen"),
        ("int n;\ncin >> n;\nn = endl;", "n = cin"),
        ("int x = 1, y = 2;\nx = min(x, y);", r"= main\("),
        ("for ()", r"for \((?!.*\))"),
    ],
)
def test_no_fix_merely_compiles(assistant, body, misleading):
    broken, _ = c_program(body)
    offered = [apply_edits(broken, fix.edits) for fix in first_fixes(assistant, Document(broken, "c"))]
    assert not [text for text in offered if re.search(misleading, text)]


def test_every_listed_fix_applies_and_removes_its_error(assistant):
    rng, checked = random.Random(1), 0
    for example in rng.sample(EXAMPLES, 40):
        text = perturb(Document(example.fixed + "// the end", "c"), rng) or ""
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
    assert apply_edits(broken, alone.fix_all(Document(broken, "c"), guess=True).edits) == fixed
    alone.close()


def test_a_slip_keeps_its_fix_where_warnings_are_errors(assistant):
    broken, fixed = c_program('int a;\nscanf("%d", «¦&»a);')
    document = Document(broken, "c", course=Course(c_flags=("-Wformat", "-Werror")))
    assert apply_edits(broken, first_fixes(assistant, document)[0].edits) == fixed


def test_a_search_can_be_cancelled(assistant):
    document, cancel = Document(c_program("int a = 1«¦;»\nreturn a;")[0], "c"), Event()
    problems = assistant.diagnose(document)
    cancel.set()
    with pytest.raises(Cancelled):
        assistant.fixes(document, problems, problems[0], cancel)


def test_an_unknown_proposer_is_named():
    with pytest.raises(UnstuckError, match='no proposer "oracle"'):
        Assistant(proposers=["oracle"])
