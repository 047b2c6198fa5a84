"""What is said, where it points, and which errors are tied to which."""

import pytest

from tests.compilers.machines import lay_out, opened
from tests.explain.programs import line_text, problems, program
from unstuck.explain.kinds import is_syntax, kind_of, title_of

BOTH = ("c", "java")


def cases(*rows):
    return [pytest.param(language, *row[1:], id=f"{language}-{row[1][:30]}") for row in rows for language in row[0]]


def errors(compilers, language, source):
    document = program(source, language)
    found = problems(compilers[language], document)
    return document, found, [problem for problem in found if problem.diagnostic.severity == "error"]


@pytest.mark.parametrize(
    ("language", "source", "words"),
    cases(
        (BOTH, "if (a > 0) b = a * 2\nb++;", "A `;` is missing after `b = a * 2`."),
        (BOTH, "int count = 0;\ncuont++;", "Nothing here is called `cuont`. Did you mean `count`?"),
        (BOTH, "int weight = 1;\nheight = weight;\na = height;", "`height` has not been declared"),
        (BOTH, "if (a > 0) {\n    int half = a / 2;\n}\nb = half;", "`half` is declared inside the `if` on line"),
        (BOTH, "for (int i = 0; i < 3; i++);\n    a += i;", "ends that loop, and `i` with it. Remove that `;`."),
        (BOTH, "b = late;\nint late = 1;", "`late` is used before it is declared"),
        (BOTH, "if (a =< b) a = b;", "There is no `=<` operator. Write `<=`."),
        (BOTH, "if (a > = b) a = b;", "`>=` is one operator"),
        (BOTH, "If (a > b) {\n    a = b;\n}", "write `if`"),
        (BOTH, "if (a > 0 and b > 0) a = b;", "write `&&`"),
        (BOTH, "for (a = 0; a < 3; a++;) b++;", "remove the last"),
        (BOTH, "a = “x”;", '`“` looks like `"`'),
        (BOTH, "a =\u200b 1 +;", "invisible character"),
        (("c",), 'printf("%d" a);', 'Nothing joins `"%d"` and `a`. Between them, put a `,`.'),
        (("c",), 'print("hi");', "To print, use `printf`."),
        (("c",), "double d = 3;\na = d % 2;", "the value on its left is a `double`"),
        (
            ("c",),
            "int f(void) { return 1; }\nint main(void)\n    return f();\n}",
            "The body of `main(void)` must start with `{`.",
        ),
        (("java",), 'String s = "x";\na = s.length;', "its length is `s.length()`"),
        (("java",), "if (a = b) a = 1;", "The single `=` after `a` stores a value."),
        (("java",), "if (a == 1 || 2) a = 1;", "`2` gives an `int`"),
        (
            ("java",),
            'class Main { int size() { return "x"; } }',
            '`size` must return an `int`, but `"x"` is a `String`.',
        ),
        (
            ("java",),
            "class Main { void f(int n, String s) { f(s, n); } }",
            "`f` takes an `int` here, but `s` is a `String`.",
        ),
    ),
)
def test_the_first_error_names_the_students_code(compilers, language, source, words):
    first = errors(compilers, language, source)[2][0]
    assert words in first.explanation


@pytest.mark.parametrize(
    ("language", "source", "line"),
    cases(
        (BOTH, "if (a > b);\n{\n    a = b;\n}\nelse {\n}", "if (a > b);"),
        (BOTH, "while (a < b) {\n    if (a > 0) {\n        a++;\n    b--;\n}\na = 0;", "a++;"),
        (BOTH, "for (a = 0; a < 3; a++)\n    b++;\n    b++;\n}\nif (a > 0) a = 1;", "for (a = 0; a < 3; a++)"),
        (BOTH, "for (int i = 0; i < 3; i++) {\n}\na = i;", "for (int i = 0; i < 3; i++) {"),
        (("c",), "int twice(int n)\n\nint main(void) {\n    return 0;\n}", "int twice(int n)"),
        (("c",), "#include <stdio.h>\n\nint main(void) {\n    return INT_MAX;\n}", "#include <stdio.h>"),
        (("java",), "int total;\nb++;\na = total;", "int total;"),
    ),
)
def test_the_place_of_a_fix_on_another_line(compilers, language, source, line):
    document, _, (first, *_) = errors(compilers, language, source)
    assert line_text(document, (first.place or first.diagnostic).start) == line


def test_a_fix_on_the_blamed_line_has_no_place(compilers):
    assert errors(compilers, "java", "a = b\nb = 2;")[2][0].place is None


def test_an_error_in_a_header_points_into_it(compilers, tmp_path):
    lay_out(tmp_path, {"main.c": '#include "list.h"\nint main(void) { }', "list.h": "\nnode *first;\n"})
    (problem,) = problems(compilers["c"], opened(tmp_path, "main.c"))
    assert "`list.h`, at line 2" in problem.explanation
    assert problem.place.path == tmp_path / "list.h"


@pytest.mark.parametrize(
    ("language", "source"),
    cases(
        (BOTH, 'a = "total;\nb = 2;'),
        (BOTH, "for (a = 0, a < b, a++) { b--; }"),
        (BOTH, "a = total;\nb = total;"),
        (BOTH, "int c = 1\nint d = 2;\na = d;"),
        (BOTH, "if ((a > b) && (b > 0) {\n    a = 1;\n}\nb = 2;"),
        (BOTH, "}\nif (a > 0) b = 2;\nfor (a = 0; a < 3; a++) b++;"),
        (BOTH, "/* never closed\na = 1;"),
        (("c",), "strng name;\nname = 0;"),
        (("java",), "Scanner keys = new Scanner(System.in);"),
        (("java",), "System.out.println('Hello there');"),
    ),
)
def test_one_mistake_is_one_cause_and_nothing_is_hidden(compilers, language, source):
    document, found, failures = errors(compilers, language, source)
    assert [problem.diagnostic for problem in found] == compilers[language].check(document)
    (root,) = (problem for problem in failures if problem.cause is None)
    assert all(found[problem.cause] is root for problem in failures if problem is not root)


@pytest.mark.parametrize(
    ("language", "source"),
    cases(
        (BOTH, "a = 1\nb = 2;\nb++;\na = 3\nb = 4;"),
        (BOTH, "a = first;\nb = second;"),
        (BOTH, "if (a > 0) {\n    a = 1 +;\n}\nb = 2 *;"),
    ),
)
def test_separate_mistakes_stay_separate(compilers, language, source):
    failures = errors(compilers, language, source)[2]
    lines = {problem.diagnostic.start for problem in failures if problem.cause is None}
    assert len(lines) == 2


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("main.c:4:9: error: expected ‘;’ before ‘return’", "missing-semicolon"),
        ("expected ';' after expression", "missing-semicolon"),
        ("Main.java:3: error: ';' expected\n  a = b\n       ^\n1 error", "missing-semicolon"),
        ("cannot find symbol\n  total = 1;\n  ^\n  symbol", "undeclared-name"),
        ("'i' undeclared (first use in this function)", "undeclared-name"),
        ("class, interface, or enum expected", "outside-class"),
        ("incompatible types", "incompatible-types"),
        ("cannot access Point\n  bad source file", "unreadable-class"),
        ("this 'if' clause does not guard... [-Wmisleading-indentation]", "misleading-indentation"),
        ("undefined reference to `print'", "undefined-function"),
        ("unheard of trouble with 'x' in Main", "unheard-of-trouble-with-in"),
        ("", "other"),
    ],
)
def test_a_message_from_a_log_has_a_kind(message, kind):
    assert kind_of(message) == kind


def test_kinds_have_titles_and_know_if_they_stop_parsing():
    assert (title_of("missing-semicolon"), is_syntax("missing-semicolon"), is_syntax("undeclared-name")) == (
        "missing semicolon",
        True,
        False,
    )
