"""Statements that are not ended, or are ended with the wrong sign."""

from collections.abc import Iterator

from unstuck.analysis.code import ASSIGNMENTS, CONTROL, PRIMITIVES, Code
from unstuck.mistakes.mistake import SYNTAX, Only, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, REMOTE, UNLIKELY, VERY_LIKELY, Reading
from unstuck.mistakes.shared.keys import ends_in_a_division
from unstuck.mistakes.site import Site
from unstuck.source.text import Edit

_JUMPS = ("break", "continue", "return")
_MISTAKEN_FOR = {",": ";.", ";": ",:", ":": ";,", ".": ",;", ")": "]}", "]": ")", "}": ")"}


def _could_end(code: Code, last: int) -> bool:
    if code[last] == ")" and code[(word := code.partner.get(last, 0) - 1)] == "while":
        return code.ends_do_loop(word)
    if code[last] == "}":
        return code[code.partner.get(last, 0) - 1] in ("=", "]")
    return code.ends_value(last) or code[last] in _JUMPS or code[last - 1] + code[last] == ".*"


def _goes_on_below(code: Code, at: int) -> bool:
    """The next line is a condition and no statement, so it is an operator that is missing."""
    if not code.starts_line(at) or code.kind(at) == "keyword":
        return False
    signs = {code[each] for each in code.line_around(at) if code.parent(each) == code.parent(at)}
    return not signs.isdisjoint(("&&", "||")) and signs.isdisjoint(ASSIGNMENTS | {"?"})


@mistake(
    SYNTAX,
    says="A `;` is missing after `{statement}`.",
    hint="The statement `{statement}` is not ended.",
    title="Add `;` at the end of line {line}",
    example=[
        "if (a > 0) b = a * 2«¦;»\nb++;",
        "int c = 1«¦;» // one\na = c;",
        "do {\n    a++;\n} while (a < b)«¦;»\nb = 0;",
        "if (a > b) { a = b«¦;» }",
        Only("c", 'if (a) {\n    printf("yes")«¦;»\nelse\n    printf("no");'),
        Only("c", "int c[2] = {1, 2}«¦;»\na = c[0];"),
    ],
)
def missing_semicolon(site: Site) -> Iterator[Reading]:
    code, wanted = site.code, ";" in site.said.expected
    for end in dict.fromkeys((site.gap, site.on_line.start, site.on_line.stop, site.nearby.start)):
        bracketed = code[code.parent(end)] in ("(", "[")
        if not _could_end(code, end - 1) or not (code.starts_line(end) or (end == site.gap and wanted)):
            continue
        alone = code.kind(end - 1) == "name" and code[end - 2] in (";", "{", "}")
        follows = code.kind(end) == "keyword" or code[end] == "}"
        prior = POSSIBLE
        if alone or bracketed or code[end] == "{" or ends_in_a_division(code, end - 1):
            prior = UNLIKELY
        elif wanted and end == site.gap and (code.starts_line(end) or follows):
            prior = CERTAIN
        title = () if code.starts_line(end) else "Add `;` after `{statement}`"
        statement = code.statement_before(end)
        if code[end - 1] == "}":
            statement = code.quote(code.statement_start(code.partner.get(end - 1, 0)), end - 1)
        about = {"statement": statement, "line": code.line(end - 1)}
        if not _goes_on_below(code, end):
            yield Reading(site.edit.insert(end, ";"), prior, title=title, about=about)


@mistake(
    SYNTAX,
    says="The condition on line {line} goes on in the next line, but nothing joins the two. Perhaps `{sign}` does.",
    hint="The condition on line {line} goes on in the next line. What joins the two?",
    title="Add `{sign}` at the end of line {line}",
    guess=True,
    example=[
        "if (a > 9«¦ ||»\n    b > 9 ||\n    a == b) a = 1;",
        Only("java", "boolean all = a > 9«¦ &&»\n    Math.abs(b) > 9 &&\n    a != b;"),
    ],
)
def condition_not_joined(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.gap
    if code.ends_value(at - 1) and _goes_on_below(code, at):
        sign, end = next(code[each] for each in code.line_around(at) if code[each] in ("&&", "||")), code.end(at - 1)
        reach = code.end(code.expression_end(at) + 1)
        yield Reading((Edit(end, end, f" {sign}"),), VERY_LIKELY, reach=reach, sign=sign, line=code.line(at - 1))


@mistake(
    SYNTAX,
    says="`{statement}` ends with `{wrong}`, but a statement ends with `;`.",
    hint="Look at the sign that ends `{statement}`.",
    title="Change the `{wrong}` after `{last}` to `;`",
    example=["a = b«:¦;»\nb = 2;", "int c«,¦;»\nchar d;", "int c = 1«,¦;» double d = 2;"],
)
def wrong_sign_ends_statement(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in dict.fromkeys((site.gap - 1, site.gap, site.on_line.start - 1)):
        if code[at] not in (":", ",", ".") or not _could_end(code, at - 1) or code[code.parent(at)] in ("(", "["):
            continue
        ends = code.starts_line(at + 1) or code[at + 1] in PRIMITIVES or code[at + 1] == "}"
        label = code[code.statement_start(at)] in ("case", "default") or code[code.parent(at) - 1] in ("=", "]")
        unfinished = code[at] == "." and code.kind(at - 1) == "name" and code.grammar.has_classes
        if not (label or unfinished):
            about = {"statement": code.statement_before(at), "wrong": code[at], "last": code[at - 1]}
            reach = code.end(code.expression_end(at + 1)) if ends else -1
            yield Reading(site.edit.swap([at], ";"), VERY_LIKELY if ends else UNLIKELY, reach=reach, about=about)


@mistake(
    SYNTAX,
    says="`{label}` is a label, so it ends with `:`.",
    hint="Look at how `{label}` ends.",
    title="End `{label}` with `:`",
    example=["switch (a) {\n    case 1«;¦:»\n        b = 2;\n}", "switch (a) {\n    case 1«¦:»\n        b = 2;\n}"],
)
def label_without_colon(site: Site) -> Iterator[Reading]:
    code = site.code
    for word in (word for word in site.nearby if code[word] in ("case", "default")):
        end = word + 1 if code[word] == "default" else code.operand_end(word + 1) + 1
        if code[end] == ";" or (code[end] not in (":", "->") and code.starts_line(end)):
            edits = (Edit(code.end(end - 1), code.end(end if code[end] == ";" else end - 1), ":"),)
            yield Reading(edits, CERTAIN, label=code.quote(word, end - 1))


@mistake(
    SYNTAX,
    says="No `:` follows `{header}`. Remove it; several statements go between `{{` and `}}`.",
    hint="Look at what follows `{header}`.",
    title="Remove the `:` after `{header}`",
    example="if (a > b)«:¦»\n    a = b;",
)
def colon_after_header(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.near if code[at] == ":"):
        word = code.partner.get(at - 1, at) - 1
        if code[word] in (*CONTROL, "else"):
            yield Reading(site.edit.remove(at), header=code.quote(word, at - 1))


@mistake(
    SYNTAX,
    says="`{sign}` is missing between `{last}` and `{next}`.",
    hint="Something is missing between `{last}` and `{next}`.",
    title="Add `{sign}` after `{last}`",
    example="for (a = 0; a < 3«¦;» a++) b++;",
)
def expected_sign(site: Site) -> Iterator[Reading]:
    """The parser expects a separator wherever it is lost, but an operator seldom starts what follows one."""
    code, at = site.code, site.gap
    follows = code.kind(at) != "punct" or code[at] in ("{", "}", "(", ";", "&", "*") or code.starts_line(at)
    in_header = code[code.parent(at) - 1] == "for"
    for sign in (sign for sign in site.said.expected if sign not in "{}"):
        if follows or sign in "([" or (sign in ")]" and code[at] in (")", "]", ",", "=", "&&", "||")):
            prior = VERY_LIKELY if in_header and sign == ";" and code.is_atom(at) else POSSIBLE
            yield Reading(site.edit.insert(at, sign), prior, sign=sign, last=code[at - 1], next=code[at])


@mistake(
    SYNTAX,
    "bad-operands",
    "not-assignable",
    says="The `{sign}` after `{last}` does not belong there. Remove it.",
    hint="There is one sign too many after `{last}`.",
    title="Remove the `{sign}` after `{last}`",
    example="a = b / «/ ¦»2;",
)
def stray_sign(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in site.near:
        if code[at] == "*" and "*" in (code[at - 1], code[at + 1]):
            continue  # `n ** 3` is a power, and with one star less it is another number
        if (doubled := code[at] == code[at - 1] and code[at] not in "(){}") or code.kind(at) == "punct":
            filler = doubled and code[at] in (code[at - 2], code[at + 1])
            yield Reading(
                site.edit.remove(at), EVEN if doubled else REMOTE, guess=filler, sign=code[at], last=code[at - 1]
            )


@mistake(
    SYNTAX,
    says="After `{last}`, `{meant}` belongs where the `{sign}` is.",
    hint="Look again at the `{sign}` after `{last}`.",
    title="Change the `{sign}` after `{last}` to `{meant}`",
    example=Only("c", 'scanf("%d"«.¦,» &a);'),
)
def mistaken_sign(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in site.near:
        for meant in _MISTAKEN_FOR.get(code[at], ""):
            prior = (
                LIKELY if (code.kind(at - 1), code[at], meant, code[at + 1]) == ("string", ".", ",", "&") else REMOTE
            )
            yield Reading(site.edit.swap([at], meant), prior, sign=code[at], meant=meant, last=code[at - 1])
