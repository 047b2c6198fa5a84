"""What is said, where it points, and which errors are tied to which."""

import pytest

from unstuck.help import at_level
from unstuck.messages import is_syntax, kind_of, title_of
from unstuck.mistakes.examples import both_versions

BOTH = ("c", "java")


def cases(*rows):
    return [pytest.param(language, *row[1:], id=f"{language}-{row[1][:30]}") for row in rows for language in row[0]]


def errors(assistant, language, source):
    document = both_versions(source, language)[0]
    found = assistant.review(document)
    return document, found, [problem for problem in found if problem.is_error]


@pytest.mark.parametrize(
    ("language", "source", "words"),
    cases(
        (BOTH, "if (a > 0) b = a * 2\nb++;", "A `;` is missing after `b = a * 2`."),
        (BOTH, "int count = 0;\ncuont++;", "Nothing here is called `cuont`. Did you mean `count`?"),
        (BOTH, "int weight = 1;\nheight = weight;\na = height;", "`height` has not been declared"),
        (BOTH, "if (a > 0) {\n    int half = a / 2;\n}\nb = half;", "inside a block or loop, and exists only there"),
        (BOTH, "for (int i = 0; i < 3; i++);\n    a += i;", "ends that loop, and `i` with it. Remove that `;`."),
        (BOTH, "b = late;\nint late = 1;", "`late` is used before it is declared"),
        (BOTH, "if (a =< b) a = b;", "There is no `=<` operator. Write `<=`."),
        (BOTH, "if (a > = b) a = b;", "Write `>=`."),
        (BOTH, "If (a > b) {\n    a = b;\n}", "write `if`"),
        (BOTH, "if (a > 0 and b > 0) a = b;", "Write `&&`."),
        (BOTH, "for (a = 0; a < 3; a++;) b++;", "Remove the last."),
        (BOTH, "a = “x”;", '`“` looks like `"`'),
        (BOTH, "a =\u200b 1;", "invisible character"),
        (("c",), 'printf("%d" a);', 'Nothing separates `"%d"` and `a`. Put a `,` between them.'),
        (("c",), 'print("hi");', "`printf`"),
        (("c",), "double d = 3;\na = d % 2;", "whole number"),
        (
            ("c",),
            "int f(void) { return 1; }\nint main(void)\n    return f();\n}",
            "no `{` opens the block of `int main(void)`",
        ),
        (("java",), 'String s = "x";\na = s.length;', "its length is `s.length()`"),
        (("java",), "if (a = b) a = 1;", "The single `=` after `a` stores a value."),
        (("java",), "if (a == 1 || 2) a = 1;", "`a == 2`"),
        (
            ("java",),
            'class Main { int size() { return "x"; } }',
            '`size` must return an `int`, but `"x"` is a `String`.',
        ),
        (
            ("java",),
            "class Main { void f(int n, String s) { f(s, n); } }",
            "Write `(n, s)`.",
        ),
    ),
)
def test_the_first_error_names_the_students_code(assistant, language, source, words):
    first = errors(assistant, language, source)[2][0]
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
def test_the_place_of_a_fix_on_another_line(assistant, language, source, line):
    document, _, (first, *_) = errors(assistant, language, source)
    assert document.lines.text_of(document.lines.line_of((first.place or first.diagnostic).start)).strip() == line


def test_each_line_that_lacks_its_semicolon_is_quoted_alone(assistant):
    told = [problem.explanation for problem in errors(assistant, "java", "int c = 1\nint d = 2\na = c + d;")[2]]
    assert told == ["A `;` is missing after `int c = 1`.", "A `;` is missing after `int d = 2`."]


def test_a_fix_on_the_blamed_line_has_no_place(assistant):
    assert errors(assistant, "java", "a = b\nb = 2;")[2][0].place is None


@pytest.mark.parametrize(
    ("language", "source", "edit"),
    cases(
        (BOTH, "int count = 0;\ncuont++;", "count"),
        (BOTH, "a = b\nb = 2;", "`;`"),
        (("c",), 'char w[9] = "no";\nif (w == "yes") a = 1;', "strcmp"),
        (("java",), 'if (args[0] == "yes") a = 1;', "equals"),
    ),
)
def test_a_hint_leaves_the_edit_to_the_student(assistant, language, source, edit):
    found = errors(assistant, language, source)[1]
    told, hinted = (at_level(found, level)[0] for level in ("fix", "hint"))
    assert edit in told.explanation and told.fixes
    assert hinted.explanation and edit not in hinted.explanation and not hinted.fixes


@pytest.mark.parametrize("language", BOTH)
def test_a_guess_reads_as_one(assistant, language):
    first = errors(assistant, language, "a = ;")[2][0]
    assert first.explanation.startswith("A value is missing")
    assert all(title.startswith("Guess: ") for title in first.fixes)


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
        (("c",), "for (int i = 0, i < 9, i++) b += i;"),
        (("c",), "#define SIZE 10;\nint main(void) {\n    int a[SIZE];\n    a[0] = 1;\n    return 0;\n}"),
        (("c",), "strng name;\nname = 0;"),
        (("java",), "for (i = 0; i < args.length; i++) a += args[i].length();"),
        (("java",), 'File notes = new File("notes.txt");'),
        (("java",), "System.out.println('Hello there');"),
    ),
)
def test_one_mistake_is_one_cause_and_nothing_is_hidden(assistant, language, source):
    document, found, failures = errors(assistant, language, source)
    assert [problem.diagnostic for problem in found] == assistant.compiler(language).check(document)
    (root,) = (problem for problem in failures if problem.cause is None)
    assert all(found[problem.cause] is root for problem in failures if problem is not root)


@pytest.mark.parametrize(
    ("language", "source"),
    cases(
        (BOTH, "a = 1\nb = 2;\nb++;\na = 3\nb = 4;"),
        (("java",), "int c = 1\nint d = 2\na = c + d;"),
        (BOTH, "a = first;\nb = second;"),
        (BOTH, "if (a > 0) {\n    a = 1 +;\n}\nb = 2 *;"),
    ),
)
def test_separate_mistakes_stay_separate(assistant, language, source):
    failures = errors(assistant, language, source)[2]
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


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ('string name;\nscanf("%s", &name);', "format-mismatch"),
        ('long float far = 1;\nprintf("%f", far);', "format-mismatch"),
        ("struct pupil { int age; };\npupil ada;\nada.age = 19;", "not-a-struct"),
        ("void swap(int &x) { }\nint main(void) {\n    swap(1);\n}", "undeclared-function"),
    ],
)
def test_what_the_compiler_assumed_after_an_unread_declaration_is_not_told_as_fact(assistant, source, kind):
    _, found, (first, *_) = errors(assistant, "c", source)
    assumed = [problem.cause for problem in found if problem.kind == kind]
    assert assumed == [found.index(first)]


def test_a_format_for_another_variable_is_not_tied_to_an_unread_type(assistant):
    _, found, _ = errors(assistant, "c", 'string name;\nprintf("%d %f", name, a);')
    assert [problem.cause for problem in found if problem.kind == "format-mismatch"] == [None]


@pytest.mark.parametrize(
    "source",
    [
        'if (a) {\n    b = 1;\nelse {\n    b = 2;\n}\nprintf("%d", gross);',
        "char word[] = 'hello';\nchar[10] buffer;",
        "struct pupil { int age; }\nint main(void) {\n    pupil ada;\n}",
    ],
)
def test_a_second_mistake_is_not_blamed_on_the_first(assistant, source):
    _, _, found = errors(assistant, "c", source)
    assert [problem.cause for problem in found[:2]] == [None, None]


@pytest.mark.parametrize(
    ("source", "false", "true"),
    [
        ("int twice(n) { return 2 * n; }\nint main(void) { return 0; }", "`twice` has no type", "`n` has no type"),
        ("again: a = 1;", "The value of", "`again:` is read as a label"),
        ("if (a) break;", "ends a loop,", "a loop or a `switch`"),
        (
            'void greet(void) {\n    puts("hi");\n\nint main(void) {\n    int r = greet();\n    return r;\n}',
            "yet it returns a value",
            "gives no value",
        ),
    ],
)
def test_the_words_fit_the_facts(assistant, source, false, true):
    told = " ".join(problem.explanation for problem in errors(assistant, "c", source)[1])
    assert true in told and false not in told


def test_a_structs_own_name_is_never_surely_one_of_its_variables(assistant):
    document, found, (first,) = errors(assistant, "c", "struct point { int y; } p = {1}, q = {2};\na = point.y + q.y;")
    assert [fix.preferred for fix in assistant.fixes(document, found, first)][:1] == [False]


def test_a_right_format_is_kept_where_the_function_is_only_declared_too_late(assistant):
    source = '#include <stdio.h>\nint main(void) { printf("%f", half(5)); }\ndouble half(int n) { return n / 2.0; }'
    document = both_versions(source, "c")[0]
    found = assistant.diagnose(document)
    (misfit,) = (problem for problem in found if problem.kind == "format-mismatch")
    assert "has not heard of `half` yet" in misfit.explanation
    assert not [fix.title for fix in assistant.fixes(document, found, misfit) if fix.preferred]
