import random
from pathlib import Path

import pytest

from tests.java.checking import check, versions, working_fixes
from unstuck.compilers.diagnostic import errors_in
from unstuck.repair.java import propose
from unstuck.source.document import Document
from unstuck.source.text import apply_edits
from unstuck.training.repair.java_mistakes import break_program
from unstuck.training.repair.java_seeds import seeds

LINES = Path(__file__).with_name("cases.txt").read_text(encoding="utf-8").splitlines()
CASES = [line.replace("\\n", "\n") for line in LINES if line and not line.startswith("#")]


@pytest.mark.parametrize("case", CASES)
def test_the_likeliest_working_candidate_is_what_was_meant(javac, case):
    check(javac, case)


def test_fixes_keep_line_ends_and_survive_wide_characters(javac):
    for case in (case for case in CASES if "\n»" in case or "¦\n" in case):
        before, after = (
            f"{text}\n/* é😀 */".replace("{\n", "{ // 😀\n", 1).replace("\n", "\r\n") for text in versions(case)
        )
        assert next(working_fixes(javac, before))[1] == after


def test_members_of_a_class_in_another_file_are_known(javac, tmp_path):
    (tmp_path / "Dog.java").write_text("class Dog { private int age; int getAge() { return age; } }")
    before, after = versions("int age = new Dog().«getage¦getAge»();")
    assert next(working_fixes(javac, before, tmp_path / "Main.java")) == ("Change `getage` to `getAge`", after)


def test_a_rename_leaves_the_same_name_in_another_method_alone(javac):
    check(javac, "static int f(int total) { return «totl¦total»; }\nstatic int g(int totl) { return totl; }")


def test_any_broken_program_gives_well_formed_candidates(javac):
    rng = random.Random(0)
    for _, text in rng.sample(seeds(), 120):
        for _ in range(rng.randint(1, 3)):
            text = break_program(Document(text, "java"), rng) or text
        document = Document(text, "java")
        errors = errors_in(javac.check(document))
        for candidate in (each for error in errors for each in propose(document, error, errors)):
            assert 0 < candidate.prior < 1
            assert candidate.rule.startswith("java.")
            assert len(apply_edits(text, candidate.edits)) >= len(text) - 80


def test_a_misspelt_class_may_be_in_another_file(javac, tmp_path):
    (tmp_path / "Student.java").write_text("class Student { }")
    before, after = versions("«Studnet¦Student» first = null;")
    assert next(working_fixes(javac, before, tmp_path / "Main.java"))[1] == after


def test_a_very_long_expression_has_a_type(javac):
    check(javac, "int n = 1;\n«¦double »sum = 0.5" + " + n" * 400 + ";\nSystem.out.println(sum);")
