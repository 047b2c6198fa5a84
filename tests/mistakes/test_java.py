"""What Java's examples cannot show: other files, other line ends, and what must not be offered."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from unstuck.mistakes.catalogue import catalogue_of
from unstuck.mistakes.examples import both_versions, examples_of
from unstuck.source.document import Document
from unstuck.source.text import apply_edits
from unstuck.training.repair.java_mistakes import break_program
from unstuck.training.repair.java_seeds import seeds


def readings(assistant, document):
    return [reading for problem in assistant.diagnose(document) for reading in problem.readings]


def results(assistant, document):
    return [apply_edits(document.text, each.edits) for each in readings(assistant, document) if each.edits]


@pytest.mark.parametrize(
    ("sibling", "example"),
    [
        ("class Dog { private int age; int getAge() { return age; } }", "int age = new Dog().«getage¦getAge»();"),
        ("class Dog { }", "«Dgo¦Dog» first = null;"),
        ("class Dog extends java.util.BitSet { }", "int n = new Dog().«cardinalty¦cardinality»();"),
    ],
)
def test_a_class_in_another_file_is_known(assistant, tmp_path, sibling, example):
    (tmp_path / "Dog.java").write_text(sibling)
    broken, fixed = both_versions(example, "java")
    assert fixed in results(assistant, replace(broken, path=tmp_path / "Main.java"))


def test_edits_keep_line_ends_and_survive_wide_characters(assistant):
    def saved(text):
        return f"/* é😀 */\n{text}".replace("\n", "\r\n")

    own = {rule.name for rule in catalogue_of("java").rules if ".java." in rule.find.__module__} - {"missing_import"}
    adding_lines = [
        example
        for example in examples_of("java")
        if example.fixed and example.fixed.count("\n") > example.broken.text.count("\n")
        if example.rule in own and not example.broken.text.startswith("// Main")
    ]
    assert len(adding_lines) > 20
    for example in adding_lines:
        assert saved(example.fixed) in results(assistant, example.broken.with_text(saved(example.broken.text)))


@pytest.mark.parametrize(
    ("source", "never"),
    [
        ("List<Integer> all = new ArrayList<>();\nall.apend(1);", "append"),
        ("int[] c = {1};\nc.sise(1);", "size"),
        ('StdOut.println("hi");', '"StdOut"'),
        ("int[] c = {1};\nfor (int i = 0; i < 1; i++) for (int j = 0; j < 1; j++) if (c[j] > c) a++;", "> c[j]"),
        ("for i in all { }", "(i in all)"),
        ("static int half(int n) { return n / 2.0; }", "double half"),
        ("private double kilos;\nint compareTo(Main other) { return kilos - other.kilos; }", "(int) "),
    ],
)
def test_no_reading_brings_in_what_would_be_false_or_harmful(assistant, source, never):
    document = both_versions(source, "java")[0]
    told = [each.words for each in readings(assistant, document)]
    assert assistant.diagnose(document)
    assert not [each for each in [*told, *results(assistant, document)] if never in each]


@pytest.mark.parametrize(
    "source",
    [
        "static int fee(int n) {\nif (n == 1) return 5;\n}",
        "static int count(int[] c) {\nint found;\nif (c.length > 0) found = 1;\nreturn found;\n}",
        "int[] c = new int[];",
        "int left;\nwhile (left > 0) left--;",
        "double balance;\nbalance -= 20;",
        "static int fact(int n) {\nif (n == 0) return 1;\nelse fact(n - 1);\n}",
        "static double average(int[] c) {\nint sum = 0;\nfor (int x : c) sum += x;\n}",
        "static int twice(int n) {\nint n = 0;\nreturn n * 2;\n}",
        "static int findMax(int n) { return n; }\nstatic int least() { return findMin(1); }",
        "static boolean has(String s, char letter) { return s.charAt(0) == c; }",
        "int sum = 0;\na + b;\nSystem.out.println(sum);",
        "static String role;\nstatic boolean may() { return role == System.lineSeparator(); }",
    ],
)
def test_a_made_up_value_or_a_deliberate_reading_is_only_a_guess(assistant, source):
    document = both_versions(source, "java")[0]
    problems = assistant.diagnose(document)
    fixes = assistant.fixes(document, problems, problems[0])
    assert fixes and not any(fix.preferred for fix in fixes)


def test_a_file_name_that_no_class_can_have_leaves_dropping_public(assistant):
    document = Document("public class EggTimer { }\n", "java", Path("/nowhere/Egg Timer.java"))
    assert results(assistant, document) == ["class EggTimer { }\n"]


def test_no_mistake_fails_on_any_broken_program(assistant, caplog):
    rng = random.Random(0)
    for _, text in rng.sample(seeds(), 120):
        for _ in range(rng.randint(1, 3)):
            text = break_program(Document(text, "java"), rng) or text
        assert all(0 <= each.prior < 1 for each in readings(assistant, Document(text, "java")))
    assert not caplog.records


def test_correct_programs_raise_no_alarm(assistant):
    for _, text in random.Random(1).sample(seeds(), 60):
        assert assistant.diagnose(Document(text, "java")) == []


def test_a_very_long_expression_has_a_type(assistant):
    broken, fixed = both_versions("«¦double »sum = 0.5" + " + a" * 400 + ";\nSystem.out.println(sum);", "java")
    assert fixed in results(assistant, broken)
