"""Slips that compile get one warning and a fix that clears it. Their correct look-alikes get nothing."""

from dataclasses import replace

import pytest

from tests.explain.programs import problems, program
from tests.explain.test_wording import BOTH, cases
from unstuck.course import Course
from unstuck.source.text import apply_edits

C, JAVA = ("c",), ("java",)
TEXT = "String s = args[0], t = args[1];\n"
PRINTF = "System.out.printf"


@pytest.mark.parametrize(
    "course", [Course(), Course(c_flags=("-Wall", "-Wextra"), java_flags=("-Xlint:all",))], ids=["default", "strict"]
)
@pytest.mark.parametrize(
    ("language", "before", "slip", "mended"),
    cases(
        (BOTH, "", "if (a > b);\n    a = b;", "if (a > b)\n"),
        (BOTH, "", "for (a = 0; a < 3; a++);\n{\n    b++;\n}", "a++)\n"),
        (BOTH, "", "while (a < b);\na++;", "while (a < b)\n"),
        (BOTH, "", "if (a > b) a = 1;\nelse;\n    a = 2;", "else\n"),
        (C, "", "if (a = 5) b = 1;", "if (a == 5)"),
        (C, "", "if (a > 0 && (b = 2)) a = 1;", "(b == 2)"),
        (C, "", "if (a =! b) a = 1;", "a != b"),
        (C, "", "if (a = abs(a)) b = 1;", "a == abs(a)"),
        (C, "", "while (a = getchar() != EOF) b++;", "while ((a = getchar()) != EOF)"),
        (C, "", 'scanf("%d %d", &a, b);', "&a, &b"),
        (C, "int c[2];\n", 'scanf("%d", c[1]);', "&c[1]"),
        (C, "char c = 0;\n", 'scanf(" %c", c);', "&c"),
        (C, "struct { float x; } p = {0};\n", 'fscanf(stdin, "%*d %f", p.x);', "&p.x"),
        (C, "int *p = &a;\n", 'scanf("%d", *p);', '"%d", p)'),
        (C, "char name[9];\n", 'scanf("%8s", &name);', '"%8s", name'),
        (C, "double d;\n", 'scanf("%f", &d);', '"%lf"'),
        (C, "", 'printf("%d%% of %5d", a, 2.5);', "of %5f"),
        (C, "", 'printf("%.2f", a);', '"%d"'),
        (C, "", 'printf("%*d" " %d", 3, a, sizeof a);', 'u", 3'),
        (C, "", 'printf("%d", &a);', '"%d", a)'),
        (C, "char c = 'x';\n", 'printf("%s", c);', '"%c"'),
        (C, "", 'printf("%d", "text");', '"%s"'),
        (C, 'char s[9] = "no";\n', 'if (s == "yes") a = 1;', 'if (strcmp(s, "yes") == 0)'),
        (C, 'char s[9] = "a", t[9] = "b";\n', "if (a && s != t) a = 1;", "strcmp(s, t) != 0"),
        (C, "char c = 'x';\n", 'if (c == "y") a = 1;', "c == 'y'"),
        (JAVA, "boolean done = false;\n", "if (done = true) a = 1;", "done == true"),
        (JAVA, TEXT, 'if (s == "yes") a = 1;', 's.equals("yes")'),
        (JAVA, TEXT, "if (a > 0 && s != t) a = 1;", "&& !s.equals(t))"),
        (JAVA, TEXT, "boolean same = s + t == args[2];", "(s + t).equals(args[2])"),
        (
            JAVA,
            "var keys = new java.util.Scanner(System.in);\n",
            'if (keys.next() == "q") a = 1;',
            'keys.next().equals("q")',
        ),
        (JAVA, "", f'{PRINTF}("%5d%n", a / 2.0);', '"%5f%n"'),
        (JAVA, "", 'String s = String.format("%.2f", a);', '"%d"'),
        (JAVA, TEXT, f'{PRINTF}("%s %d", s, t);', '"%s %s"'),
        (JAVA, "", f'{PRINTF}("%lf", 2.5);', '"%f"'),
        (JAVA, "", f'{PRINTF}("%d%", a);', '"%d%%"'),
    ),
)
def test_a_slip_gets_one_warning_and_its_fix_clears_it(compilers, language, before, slip, mended, course):
    def reported(document):
        found = problems(compilers[language], document)
        return [
            problem
            for problem in found
            if problem.kind not in ("unused-name", "misleading-indentation") and problem.cause is None
        ]

    document = program(before + slip, language, course)
    (problem,) = reported(document)
    fixed = apply_edits(document.text, problem.suggestions[0].edits)
    assert problem.diagnostic.severity == "warning" and problem.explanation
    assert mended in fixed and mended not in document.text
    assert reported(document.with_text(fixed)) == []


@pytest.mark.parametrize(
    ("language", "source"),
    cases(
        (BOTH, "do {\n    a++;\n} while (a < b);\n{\n    b++;\n}"),
        (BOTH, "do\n    a++;\nwhile (a < b);\n    b++;"),
        (BOTH, "for (a = 0; a * a < b; a++);\nb = a;"),
        (BOTH, "for (a = 0; a < b; a++)\n    ;\n{\n}"),
        (BOTH, "while (++a < b);\nb = a;"),
        (BOTH, "if ((a = b) > 0) b = 1;"),
        (BOTH, "if (a == 1 || a == 2 && b > 0) b = 1; // if (a = 1);"),
        (C, "while (getchar() != '\\n');\na = 1;"),
        (C, "while ((a = getchar()) != EOF) b++;"),
        (C, "if ((a = b)) b = 1;"),
        (C, 'char s[9], *to = s, *from = "x";\nwhile (*to++ = *from++);\nputs(s);'),
        (C, 'FILE *f;\nif (f = fopen("x", "r")) fclose(f);'),
        (
            C,
            'char s[9], *p = s;\nint *q = &a;\nscanf("%8s %d %c", s, q, p);\n'
            "if (p == s || p == NULL || s[0] == 'x') a = 1;",
        ),
        (C, 'float f = 1;\nchar c = 1;\nprintf("%f %d %c %5.1f%% %zu", f, c, a, 2.0, sizeof a);'),
        (C, 'if (sizeof "ab" == 3 || *"a" == 97 || "ab"[0] == 97) a = 1;'),
        (JAVA, TEXT + "if (s == null || null != t || s.length() == t.length() || s.charAt(0) == 'x') a = 1;"),
        (JAVA, TEXT + "if (s == t || s.equals(t)) a = 1;"),
        (JAVA, TEXT + 'if (s.intern() == "x") a = 1;'),
        (JAVA, TEXT + "Object o = s;\nif (o == s || args == args) a = 1;"),
        (JAVA, "class Main { String s; boolean f(int s, int t) { return s == t; } }"),
        (JAVA, TEXT + "while ((s = System.getenv(t)) != null) a++;"),
        (JAVA, TEXT + f'{PRINTF}("%s %c %,d %5.1f%% %b%n %.3s", a, a, 3L, a * 1.0, s, t);'),
        (JAVA, f'{PRINTF}("%2$d %1$s", "x", a);\n{PRINTF}("%s %s", (Object[]) args);'),
        (JAVA, 'java.text.MessageFormat.format("{0}%", a);'),
    ),
)
def test_a_correct_look_alike_gets_no_alarm(compilers, language, source):
    found = problems(compilers[language], program(source, language))
    assert [problem.diagnostic.message for problem in found] == []


@pytest.mark.parametrize(("language", "source"), cases((C, 'printf("%d %d", a);'), (JAVA, f'{PRINTF}("%d %d", a);')))
def test_too_few_values_get_a_warning_but_no_guess(compilers, language, source):
    (problem,) = problems(compilers[language], program(source, language))
    assert (problem.kind, problem.suggestions) == ("format-count", ())
    assert "2 `%` codes" in problem.explanation


def test_a_slip_that_the_course_makes_an_error_keeps_its_fix(compilers):
    document = replace(program("if (a = 5) b = 1;\nreturn b;", "c"), course=Course(c_flags=("-Wall", "-Werror")))
    (problem,) = problems(compilers["c"], document)
    assert (problem.diagnostic.severity, problem.suggestions[0].title) == ("error", "Compare with `==`")
