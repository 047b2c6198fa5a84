"""Any message at any place in any text is explained without a crash."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.explain.programs import MODULES, program
from unstuck.compilers.diagnostic import Diagnostic
from unstuck.explain.kinds import CATALOGUES, kind_of
from unstuck.explain.runs import Run, explain_run
from unstuck.source.document import Document
from unstuck.source.text import apply_edits

quick = settings(max_examples=400, derandomize=True, deadline=None, database=None)
PIECES = [
    *"(){}[];,=.&*\"'\\#\n:",
    "",
    "if",
    "else",
    "for",
    "while",
    "do",
    "int",
    "a",
    "main",
    "==",
    "；",
    '"%d"',
    "class",
]


def test_damaged_examples_with_each_others_messages(compilers):
    examples = {
        language: [program(entry.example, language) for entry in catalogue.mistakes]
        for language, catalogue in CATALOGUES.items()
    }
    said = {
        language: [compilers[language].check(each, quick=True) for each in found]
        for language, found in examples.items()
    }

    @quick
    @given(st.sampled_from(sorted(examples)), st.randoms(use_true_random=False))
    def check(language, random):
        number = random.randrange(len(examples[language]))
        text, own = examples[language][number].text, said[language][number]
        for _ in range(random.randrange(4)):
            at = random.randrange(len(text) + 1)
            text = text[:at] + random.choice(PIECES) + text[at + random.choice([0, 1, 3, 200]) :]
        diagnostics = []
        for other in (*own, *random.choice(said[language]), *random.choice(said[language])):
            start = min(max(other.start + random.choice([0, 0, -2, 3, -999, 999]), 0), len(text))
            diagnostics.append(Diagnostic(start, min(start + 1, len(text)), other.message, other.severity))
        found = MODULES[language].explain(Document(text, language), diagnostics)
        assert [problem.diagnostic for problem in found[: len(diagnostics)]] == diagnostics
        for problem in found:
            assert problem.cause is None or found[problem.cause].cause is None
            assert problem.place is None or 0 <= problem.place.start <= problem.place.end <= len(text)
            for suggestion in problem.suggestions:
                assert apply_edits(text, suggestion.edits) != text

    check()


OUTPUT = [
    *(
        'Exception in thread "main" ',
        "java.lang.ArrayIndexOutOfBoundsException",
        "StackOverflowError",
        ": ",
        "\n",
        "9" * 5000,
    ),
    *(
        "\n\tat A.f(A.java:",
        "0",
        "99",
        ")",
        "ERROR: AddressSanitizer: ",
        "\n #0 0x1 in f a.c:",
        "a.c:",
        ":1: runtime error: ",
    ),
    *("index 1 out of bounds for type 'int [", "]", '\n"main" ', ": a.c:", ": f: Assertion `x' failed", "\x1b["),
]


@quick
@given(st.lists(st.sampled_from(OUTPUT), max_size=12).map("".join), st.none() | st.integers(), st.booleans())
def test_any_output_and_status(output, status, stopped):
    outcome = explain_run(program("while (a < b) b = a / b;", "c"), Run(status, output, stopped, 5))
    assert outcome.kind and kind_of(output)
    assert outcome.line is None or outcome.line >= 0
