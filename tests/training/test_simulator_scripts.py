import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unstuck.source.text import apply_edits
from unstuck.training.corpus import Case
from unstuck.training.pieces import PIECE, edit_distance
from unstuck.training.simulator.examples import Example, examples_in
from unstuck.training.simulator.lines import read_source
from unstuck.training.simulator.scripts import Change, script_between, script_edits
from unstuck.training.simulator.spellings import NEIGHBOUR, STRANGER, TYPO, Spellings
from unstuck.training.simulator.vocabulary import Vocabulary


def replay(correct, broken):
    """Break `correct` with the script that leads to `broken`, by way of the model's steps."""
    source = read_source(correct, "c")
    line = source.lines[0]
    script = script_between(line.pieces, read_source(broken, "c").lines[0].pieces)
    vocabulary = Vocabulary.of([Example(source, 0, script)])
    assert vocabulary.script(vocabulary.steps(script)[:-1], len(line.pieces)) == (script or None)
    return apply_edits(correct, script_edits(correct, line, script))


@pytest.mark.parametrize(
    ("correct", "broken"),
    [
        ("  x = 1; // one\r\n", "  x = 1 // one\r\n"),
        ('printf("%d", a);', 'printf("%d, a);'),
        ("int a,b;", "int a b;"),
        ("\tint a;", "\ta;"),
        ("a += 2;", "a + = 2;"),
        ("f(a);", "f(a)；"),
        ("if (a) {", "if (a)) {"),
        ("\t\r\n", "\t}\r\n"),
    ],
)
def test_a_script_changes_only_its_own_pieces(correct, broken):
    assert replay(correct, broken) == broken


pieces = st.lists(st.sampled_from(["a", "int", "1", "+", "=", "==", ";", "(", "++", "-"]), max_size=8)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(pieces, pieces, st.sampled_from(["", " "]))
def test_a_script_never_runs_pieces_together(correct, broken, gap):
    assert PIECE.findall(replay(gap.join(correct), " ".join(broken))) == broken


def test_distance_counts_a_missing_quote_once_and_ignores_spacing():
    assert edit_distance('printf("a b c d e f g", x);', 'printf( "a b c d e f g, x);') == 1
    assert edit_distance("x = f(a, b);", "") == 6


@pytest.mark.parametrize(
    ("broken", "script"),
    [
        ("totl = count;", (Change(0, 1, (TYPO,)),)),
        ("sum = count;", (Change(0, 1, (STRANGER,)),)),
        ("total = main;", (Change(2, 3, (NEIGHBOUR,)),)),
        ("total = count 7;", (Change(3, 3, ("<number>",)),)),
        ("total = int;", (Change(2, 3, ("int",)),)),
        ("total = count;\n}", (Change(4, 4, ("}",)),)),
    ],
)
def test_names_and_numbers_are_abstracted(broken, script):
    program = "int main() {{\nint total, count;\n{}\nreturn 0; }}\n".format
    [example] = examples_in(Case("1", "c", "main.c", program(broken), program("total = count;")), Spellings())
    assert (example.index, example.script) == (2, script)


@pytest.mark.parametrize("name", ["i", "_", "_1", "aaa", "total"])
def test_a_new_typo_is_another_name(name):
    source = read_source(name, "c")
    for seed in range(30):
        [change] = Spellings().restore((Change(0, 1, (TYPO,)),), source, 0, random.Random(seed))
        assert change.words[0] != name
        assert change.words[0].isidentifier()


def test_the_letter_of_a_wrong_format_is_kept():
    [example] = examples_in(Case("1", "c", "main.c", 'scanf("%f", &n);', 'scanf("%d", &n);'), Spellings())
    assert example.script == (Change(4, 5, ("f",)),)
