"""Code in the wrong place: outside any method or class, or inside another method."""

import re
import textwrap
from collections.abc import Iterator

from unstuck.analysis.code import ASSIGNMENTS, CONTROL, Code
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, VERY_LIKELY, Reading
from unstuck.mistakes.site import Site
from unstuck.source.splice import indent_step, line_after, remove
from unstuck.source.text import Edit

_TYPE_WORDS = ("class", "interface", "enum", "record")
_ACTING_WORDS = (*CONTROL, "return", "else", "do", "try", "throw")
_LONGEST_HEADER = 14


def _is_class_body(code: Code, brace: int) -> bool:
    return code[brace] == "{" and any(word in _TYPE_WORDS for word in code.texts[code.statement_start(brace) : brace])


def _method_at(code: Code, start: int) -> int | None:
    """The name, if a method with a body starts at this token."""
    name = next((at for at in range(start, start + _LONGEST_HEADER) if code[at + 1] in ("(", "=", ";", "{")), start)
    return name if name in code.functions else None


def _end_of(code: Code, start: int) -> int:
    """The last token of the statement or member that starts here."""
    at = start
    while code[at] not in (";", "{", "}", ""):
        at = max(code.partner.get(at, at), at) + 1
    at = max(code.partner.get(at, at), at) if code[at] == "{" else at
    goes_on = code[at + 1] in (";", "else", "catch", "finally") or (code[start], code[at + 1]) == ("do", "while")
    return _end_of(code, at + 1) if goes_on and code[at] in (";", "}") else at


def _acts(code: Code, start: int) -> bool:
    """Whether this statement can only stand in a method."""
    after = code.operand_end(start) + 1
    calls = code[after - 1] == ")" and code[after] == ";" and (code[start + 1] == "." or not code[start].istitle())
    is_name = code.kind(start) == "name" or code[start] == "this"
    return code[start] in _ACTING_WORDS or (is_name and (calls or code[after] in (*ASSIGNMENTS, "++", "--")))


def _members(code: Code, first: int) -> list[int]:
    """Where each statement or member starts, from this one to the end of its block."""
    starts = []
    while code[first] not in ("}", ""):
        starts.append(first)
        first = _end_of(code, first) + 1
    return starts


def _loose_statements(site: Site) -> list[int]:
    """The run of statements at the error that stand directly in a class, whose braces all pair up."""
    code = site.code
    start = code.statement_start(site.at)
    if code.brace_balance or not _is_class_body(code, code.parent(start)) or not _acts(code, start):
        return []
    run = _members(code, start)
    run = run[: next((n for n, at in enumerate(run) if _method_at(code, at) or code[at] == "@"), len(run))]
    return run[: max((n for n, at in enumerate(run) if _acts(code, at)), default=-1) + 1]


def _lines(site: Site, first: int, last: int, indent: str) -> tuple[int, int, str]:
    """The stretch of whole lines that these tokens are on, and its text at another indentation."""
    lines = site.document.lines
    start, end = lines.starts[site.code.line(first) - 1], lines.ends[site.code.line(last) - 1]
    rows = textwrap.dedent("\n".join(site.document.text[start:end].splitlines()))
    return start, end, textwrap.indent(rows, indent).replace("\n", lines.newline)


def _margin(site: Site, at: int) -> str:
    return site.document.lines.indent(site.code.line(at) - 1)


@mistake(
    SYNTAX,
    says="This is outside any method: the `}}` on line {line} has already ended `{method}`. Move that `}}` below it.",
    hint="This is outside any method. Where does `{method}` end?",
    title="Move the `}}` of `{method}` below these lines",
    example='static void hi() {\n«}\n¦»System.out.println("hi");«¦\n}»',
)
def method_closed_too_early(site: Site) -> Iterator[Reading]:
    code, run = site.code, _loose_statements(site)
    closer = run[0] - 1 if run else -1
    if code[closer] == "}" and (name := code.owner(code.partner.get(closer, 0))) in code.functions:
        end = code.end(_end_of(code, run[-1]))
        moved = line_after(site.document, end, "}", _margin(site, name))
        edits = remove(site.document, code.start(closer), code.end(closer)), moved
        place = site.mark(closer, "The method ends here")
        yield Reading(edits, VERY_LIKELY, place=place, reach=end, line=code.line(closer), method=code[name])


@mistake(
    SYNTAX,
    says="`{old}` is outside any method, where only fields and methods can be declared. Statements belong in a "
    "method, such as `main`.",
    hint="`{old}` is outside any method, where only fields and methods can be declared.",
    title="Put these statements into a `main` method",
    example=[
        "class Main {\n«¦    public static void main(String[] args) {\n    »"
        "    int n = 1;\n«¦    »    n++;\n«¦    }\n»}",
        "class Main {\n    int total;\n    total = 0;\n    void add() { }\n}",
    ],
)
def statement_outside_a_method(site: Site) -> Iterator[Reading]:
    code, run = site.code, _loose_statements(site)
    if not run:
        return
    last, members = _end_of(code, run[-1]), _members(code, code.parent(run[0]) + 1)
    old, reach = code.quote(run[0], code.expression_end(run[0])), code.end(last)
    yield Reading((), LIKELY, reach=len(site.document.text), old=old)
    first = run[0]
    for at in reversed([at for at in members if at < run[0]]):
        if _method_at(code, at) or code[at] in ("public", "private", "protected", "static", *_TYPE_WORDS):
            break
        first = at
    others = [at for at in members if not first <= at <= last and "static" not in code.texts[at : at + 2]]
    if not others and "main" not in code.uses and code.starts_line(first) and code.starts_line(last + 1):
        margin, newline = _margin(site, first), site.document.lines.newline
        start, end, body = _lines(site, first, last, margin + indent_step(site.document))
        new = newline.join((f"{margin}public static void main(String[] args) {{", body, f"{margin}}}"))
        yield Reading((Edit(start, end, new),), LIKELY, reach=reach, old=old)


@mistake(
    SYNTAX,
    says="The method `{inner}` is inside `{outer}`, but methods cannot be nested. Move it out, below `{outer}`.",
    hint="The method `{inner}` is inside `{outer}`. Where may a method be declared?",
    title="Move `{inner}` out of `{outer}`",
    example=[
        "class Main { void run() {\n«    static int one() { return 1; }\n¦»    one();\n}"
        "«¦\n\nstatic int one() { return 1; }»\n}",
        "class Main {\n    void run() {\n        int n = 4;\n«        public int half(int m) {\n"
        "            return m / 2;\n        }\n¦»        n = half(n);\n    }«¦\n\n    public int half(int m) {\n"
        "        return m / 2;\n    }»\n}",
    ],
)
def method_inside_a_method(site: Site) -> Iterator[Reading]:
    code = site.code
    start = code.statement_start(site.at)
    outer, inner = code.function(start), _method_at(code, start)
    if outer < 0 or inner is None or code.brace_balance or _is_class_body(code, code.parent(start)):
        return
    last, closer = _end_of(code, start), _end_of(code, outer)
    yield Reading((), EVEN, reach=len(site.document.text), inner=code[inner], outer=code[outer])
    if code.starts_line(start) and code.starts_line(last + 1):
        first, end, moved = _lines(site, start, last, _margin(site, outer))
        below = Edit(code.end(closer), code.end(closer), site.document.lines.newline * 2 + moved)
        edits = remove(site.document, first, end), below
        yield Reading(edits, CERTAIN, reach=len(site.document.text), inner=code[inner], outer=code[outer])


@mistake(
    "outside-class",
    says="In Java, every method belongs to a class, and this file has none. Put them inside `public class {new}`.",
    hint="In Java, every method belongs to something larger, which this file does not have.",
    title="Put the methods inside `public class {new}`",
    example="// Main\n«static int one() { return 1; }¦public class Main {\n    static int one() { return 1; }\n}»",
)
def methods_without_a_class(site: Site) -> Iterator[Reading]:
    code, path = site.code, site.document.path
    name = path.stem if path and path.stem.isidentifier() else "Main"
    if code.functions and not code.brace_balance and not any(code.uses[word] for word in _TYPE_WORDS):
        first = next(at for at in _members(code, 0) if code[at] not in ("import", "package"))
        start, end, body = _lines(site, first, len(code) - 1, indent_step(site.document))
        new = site.document.lines.newline.join((f"public class {name} {{", body, "}"))
        if code.starts_line(first) and not re.search(r"[Cc]las+\b", code.source(first, code.functions[0])):
            yield Reading((Edit(start, end, new),), CERTAIN, reach=len(site.document.text), new=name)


@mistake(
    "outside-class",
    says="The method `{method}` is outside any class: the `}}` on line {line} has already ended `{own}`. Move that "
    "`}}` to the end.",
    hint="The method `{method}` is outside any class. Where does `{own}` end?",
    title="Move the `}}` of `{own}` to the end",
    example="class Main {\n«}\n¦»int size() { return 1; }«¦\n}»",
)
def class_closed_too_early(site: Site) -> Iterator[Reading]:
    code = site.code
    start = code.statement_start(site.at)
    if site["compact"]:
        # Newer compilers blame the whole file.
        start = next((at for at in _members(code, 0) if _method_at(code, at)), start)
    closer, name = start - 1, _method_at(code, start)
    if name and not code.brace_balance and not code.unopened and _is_class_body(code, code.partner.get(closer, -1)):
        moved = line_after(site.document, code.end(len(code) - 1), "}", "")
        edits = remove(site.document, code.start(closer), code.end(closer)), moved
        own, place = code[code.owner(code.partner[closer])], site.mark(closer, "The class ends here")
        reach = len(site.document.text)
        yield Reading(edits, VERY_LIKELY, place=place, reach=reach, method=code[name], own=own, line=code.line(closer))
