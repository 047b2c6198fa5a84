import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.struggle.typist import Typist, program
from unstuck.history.snapshot import Message, Snapshot
from unstuck.struggle.calibration import Calibration
from unstuck.struggle.changes import compare
from unstuck.struggle.paper_errors import paper_error
from unstuck.struggle.watch import Watch

GOOD = program("int total = 0;", "total = 1;")
UNDECLARED = program("int total = 0;", "totl = 1;")


def follow(snapshots, **options):
    watch = Watch(Calibration(), **options)
    return [episode for snapshot in snapshots for episode in watch.observe(snapshot)], watch.unresolved()


def typed(*texts, **options):
    typist = Typist(**options)
    return [typist.writes(text) for text in texts]


def summary(episodes):
    return [(episode.line, episode.seconds, episode.ending) for episode in episodes]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_error_is_followed_while_lines_move(newline):
    moved = program("int total = 0;", "int a = 0;", "int b = 0;", "totl = 1;")
    texts = UNDECLARED, moved, moved.replace("totl", "total")
    ended, still_open = follow(typed(*(text.replace("\n", newline) for text in texts)))
    assert summary(ended) == [(5, 20, "fixed")]
    assert not still_open


def test_two_errors_of_one_kind_are_two_episodes():
    ended, _ = follow(typed(program("a = 1;", "b = 2;"), program("int a;", "a = 1;", "b = 2;"), program("int a, b;")))
    assert [(episode.message.text.split()[0], episode.seconds) for episode in ended] == [("'a'", 10), ("'b'", 20)]


def test_another_wrong_name_on_the_same_line_is_the_same_struggle():
    ended, _ = follow(typed(UNDECLARED, UNDECLARED.replace("totl", "Total"), GOOD))
    assert summary(ended) == [(3, 20, "fixed")]


def java(*body):
    return "class Main {\n  int f() {\n" + "".join(f"    {line}\n" for line in body) + "  }\n}\n"


def test_an_error_that_a_syntax_error_hides_is_not_resolved():
    texts = (
        java("int a = 1;", "return b;"),
        java("int a = (1;", "return b;"),
        java("int a = 1;", "return b;"),
        java("int a = 1;", "return a;"),
    )
    ended, _ = follow(typed(*texts, language="java"))
    assert [episode.seconds for episode in ended if "symbol" in episode.message.text] == [30]


def test_an_older_syntax_error_does_not_hide_a_fix():
    both = program("int a = 1", "int b = 2;", "b = 3;", "c = 3;")
    ended, _ = follow(typed(both, both.replace("    c = 3;\n", "")))
    assert ["'c'" in episode.message.text for episode in ended] == [True]


def test_a_half_typed_line_is_no_episode():
    lines = "", "printf(", 'printf("%d", ', 'printf("%d", total', 'printf("%d", total);'
    assert follow(typed(*(program("int total = 0;", line) for line in lines))) == ([], [])


def test_a_block_that_is_still_being_written_is_no_episode():
    text, texts = "int main(void) {\n", [""]
    for number in range(12):
        text += f"    int n{number} = {number};\n"
        texts.append(text)
    assert follow(typed(*texts, text + "}\n")) == ([], [])


def test_a_half_typed_line_counts_once_the_student_runs_it():
    typist = Typist()
    typist.writes(program(""))
    typist.writes(program('printf("hi")'))
    typist.runs("error")
    typist.writes(program('printf("hi");'))
    assert [episode.seconds for episode in follow(typist.snapshots)[0]] == [20]


def test_a_lunch_break_is_not_counted_and_a_quick_fix_is_marked():
    typist = Typist()
    typist.writes(UNDECLARED)
    typist.writes(GOOD, after=30, away=3600, fix="taken")
    (episode,), _ = follow(typist.snapshots)
    assert (episode.seconds, episode.ending, episode.censored) == (30, "quick-fix", True)
    assert follow(typist.snapshots, clock="wall")[0][0].seconds == 3630
    assert follow(typist.snapshots, clock="attempts")[0][0].seconds == 1


def test_an_error_that_is_never_fixed_is_kept_as_censored():
    _, (episode,) = follow(typed(UNDECLARED, UNDECLARED + "\n"))
    assert (episode.seconds, episode.censored) == (10, True)


@pytest.mark.parametrize(
    ("letter", "broken", "fixed"),
    [
        ("A", "boolean b = true; if (b = false) return 1; return 0;", "boolean b = true; if (!b) return 1; return 0;"),
        ("A", "int n = 1; if (n = 2) return 1; return 0;", "int n = 1; if (n == 2) return 1; return 0;"),
        ("B", 'String s = "" + 1; if (s == "1") return 1; return 0;', 'return "1".equals("" + 1) ? 1 : 0;'),
        ("I", 'return Math.abs("1");', "return Math.abs(1);"),
        ("I", 'return "a".charAt("0");', 'return "a".charAt(0);'),
        (None, 'int n = "a".substring(0); return n;', "return 1;"),
        (None, "int n = 1; if (n) n = 2; return n;", "return 1;"),
        ("O", "int n = 1;", "return 1;"),
    ],
)
def test_the_papers_four_errors(letter, broken, fixed):
    ended, _ = follow(typed(java(broken), java(fixed), language="java"))
    (episode,) = ended
    assert paper_error(episode.kind, f"    {broken}", episode.message.column, "java") == letter


def submission(time, *errors):
    messages = tuple(Message(text, line, source=source) for text, line, source in errors)
    return Snapshot(
        str(time), "s", "hw", "", None, "compile", time, language="java", compiled=not errors, errors=messages
    )


def test_a_log_without_code_under_both_rules():
    unknown = "cannot find symbol"
    log = [
        submission(0, (unknown, 10, "x = 1;"), (unknown, 20, "y = 1;")),
        submission(100, (unknown, 27, "  y = 1;")),
        submission(300, ("';' expected", 3, "int z")),
        submission(700),
    ]
    assert [episode.seconds for episode in follow(log, clock="wall", rule="kind")[0]] == [300, 400]
    assert [episode.seconds for episode in follow(log, clock="wall")[0]] == [100, 400, 700]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(["a;", "b;", "}", ""]), max_size=8), st.lists(st.sampled_from(["a;", "c", ""]), max_size=8)
)
def test_a_line_that_no_edit_touches_is_followed_to_the_same_text(before, after):
    change = compare(before, after)
    kept = [line for line in range(len(before)) if not change.touches(line)]
    assert [after[change.follow(line)] for line in kept] == [before[line] for line in kept]
