"""Statements and calls that were begun and left, or that lack a part."""

from collections.abc import Iterator
from dataclasses import replace

from unstuck.analysis.c.formats import Conversion, conversions_in, letters_for
from unstuck.analysis.c.library import USAGE
from unstuck.analysis.c.statements import body_around, functions_called, statement_end
from unstuck.analysis.c.types import REAL, TYPE_WORDS, declared_type, type_of
from unstuck.analysis.c.uses import is_changed
from unstuck.analysis.code import COMPARISONS, CONTROL, Code
from unstuck.mistakes.mistake import ANY, SYNTAX, mistake
from unstuck.mistakes.reading import EVEN, LIKELY, POSSIBLE, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.shared.headers import blamed_for_headers
from unstuck.mistakes.site import Site
from unstuck.source.splice import comma
from unstuck.source.text import Edit, apply_edits

_DROPS = (Guard.DROPS_CONTROL, Guard.DROPS_WORDS, Guard.DROPS_MUCH, Guard.REDIRECTS_CALL)
_BETWEEN_STATEMENTS = (";", "{", "}", "")


@mistake(
    SYNTAX,
    "wrong-argument-count",
    says="`{begun}` on line {line} begins something that is never finished. Finish it, or remove it.",
    hint="Line {line} begins something that is never finished.",
    title="Remove the unfinished `{begun}`",
    exempt=_DROPS,
    guess=True,
    example=["a = 1;«\nfor¦»", "a = 1;«\nprintf()¦»", "a = 1;«\nint¦»"],
)
def abandoned_start(site: Site) -> Iterator[Reading]:
    code = site.code
    for line in {code.line_around(site.nearby.start), site.on_line}:
        word, rest = code[line.start], "".join(code.texts[line.start + 1 : line.stop])
        begins = word in (*CONTROL, *TYPE_WORDS, *USAGE) or (word == "return" and code.function(line.start) < 0)
        leads_on = code[line.stop] in ("(", "{") or (word in TYPE_WORDS and code.kind(line.stop) == "name")
        if begins and rest in ("", "(", "()") and code[line.start - 1] in _BETWEEN_STATEMENTS and not leads_on:
            if USAGE.get(word) == "" and rest == "()":
                continue
            edits = site.edit.replace(line.start, line.stop)
            yield Reading(edits, LIKELY, begun=code.quote(line[0], line[-1]), line=code.line(line.start))


@mistake(
    "break-outside-loop",
    says="`break` only ends a loop or a `switch`, and this one is in neither. An `if` ends by itself.",
    hint="`break` only ends a loop or a `switch`, and this one is in neither.",
    title="Remove the `break`",
    exempt=_DROPS,
    guess=True,
    example="if (a) {\n    b = 1;«\n    break;¦»\n}",
    correct="if (a) break;",
)
def break_with_no_loop(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    if site.word == "break" and code[at - 1] in (";", "}") and code[at + 1] == ";" and not _follows_a_loop(code, at):
        yield Reading(site.edit.replace(at, at + 2), LIKELY)


@mistake(
    "break-outside-loop",
    says="`break` only ends a loop or a `switch`, and this one is in neither. To end `{function}`, write `{meant};`.",
    hint="`break` only ends a loop or a `switch`, and this one is in neither.",
    title="End `{function}` here with `{meant}`",
    exempt=_DROPS,
    guess=True,
    example="if (a) «break¦return 0»;",
)
def break_to_leave_function(site: Site) -> Iterator[Reading]:
    code, function = site.code, site.code.function(site.at)
    is_void = code[function - 1] == "void"
    if site.word == "break" and (is_void or code[function] == "main") and not _follows_a_loop(code, site.at):
        meant = "return" if is_void else "return 0"
        yield Reading(site.edit.swap([site.at], meant), EVEN, meant=meant)


def _follows_a_loop(code: Code, at: int) -> bool:
    return not {"for", "while", "switch"}.isdisjoint(code.texts[body_around(code, at).start : at])


@mistake(
    SYNTAX,
    says="A `for` has three parts, and this one has only a test. That is how `{meant}` is written.",
    hint="A `for` has three parts, and this one has only a test.",
    title="Change `for` to `{meant}`",
    guess=True,
    example=["«for¦while» (a < 3) a++;", "«for¦if» (a < 3) b++;"],
)
def for_with_only_a_test(site: Site) -> Iterator[Reading]:
    code = site.code
    for opener, semicolons in blamed_for_headers(site, site.on_line):
        word, closer = opener - 1, code.partner[opener]
        inside = set(code.texts[opener + 1 : closer])
        if not semicolons and inside & COMPARISONS and not inside & {",", "=", ":"}:
            body = range(closer, statement_end(code, word))
            moves = any(code[at] in inside and code.kind(at) == "name" and is_changed(code, at) for at in body)
            meant = "while" if moves else "if"
            yield Reading(site.edit.swap([word], meant), LIKELY, meant=meant)


@mistake(
    "missing-expression",
    says="A value is missing in this `for`. Perhaps it should read `{meant}`.",
    hint="A value is missing in this `for`.",
    title="Write `{meant}`",
    guess=True,
    example=["for (a = «¦0»; a < 3; a++) b++;", "for (a = 0; «¦a »< 3; a++) b++;"],
)
def gap_in_for(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    for opener, semicolons in blamed_for_headers(site, site.on_line):
        counter = code[next((each - 1 for each in code.children(opener) if code[each] == "="), -1)]
        if semicolons[:1] == [at] and code[at - 1] == "=":
            yield Reading(site.edit.insert(at, "0"), EVEN, meant=f"{counter} = 0")
        elif counter and at - 1 in semicolons and site.word in COMPARISONS:
            meant = f"{counter} {code.quote(at, code.expression_end(at))}"
            yield Reading(site.edit.insert(at, counter), VERY_LIKELY, meant=meant)


def _latest_values(code: Code, before: int, conversion: Conversion) -> list[str]:
    """The variables that suit a code, those that were changed last first."""
    changed = (at for at in reversed(range(body_around(code, before).start, before)) if code.kind(at) == "name")
    names = dict.fromkeys(code[at] for at in changed if code[code.parent(at) - 1] != "for" and is_changed(code, at))
    wanted = REAL if conversion.type in REAL else (conversion.type,)
    return [name for name in names if declared_type(code, code.lookup(name, code.start(before))) in wanted]


@mistake(
    "missing-expression",
    says="Nothing follows the `,`, so `{conversion}` has no value to print. Perhaps you meant `{meant}`.",
    hint="Nothing follows the `,`, so `{conversion}` has no value to print.",
    title="Print `{meant}`",
    guess=True,
    example='int count = a + b;\nprintf("%d",«¦ count»);',
)
def nothing_to_print(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    if code[at - 4] + code[at - 1] + code[at] == "printf,)" and code.kind(at - 2) == "string":
        codes = conversions_in(code, range(at - 2, at - 1), reads=False)
        if len(codes) == 1 and codes[0]:
            for meant, prior in zip(_latest_values(code, at, codes[0]), (LIKELY, POSSIBLE), strict=False):
                edit = Edit(code.end(at - 1), code.start(at), comma(site.document)[1:] + meant)
                yield Reading((edit,), prior, conversion=codes[0].text, meant=meant)


@mistake(
    SYNTAX,
    says="`{callee}` is a function, so what it is given goes in parentheses: `{callee}(...)`.",
    hint="`{callee}` is a function. Look at how a function is called.",
    title="Put parentheses around what `{callee}` is given",
    example=['printf« ¦(»"hello"«¦)»;', 'printf« ¦("%d", »a«¦)»;'],
)
def call_without_parentheses(site: Site) -> Iterator[Reading]:
    code, name = site.code, site.gap - 1
    if not ((code[name] in USAGE or functions_called(code, code[name])) and code.is_atom(name + 1)):
        return
    end = statement_end(code, name)
    if code[end] != ";" or code.line(end) != code.line(name) or ")" in code.texts[name:end]:
        return
    opening, closing = Edit(code.end(name), code.start(name + 1), "("), Edit(code.end(end - 1), code.end(end - 1), ")")
    if code[name] != "printf" or code.kind(name + 1) == "string":
        yield Reading((opening, closing), callee=code[name])
        return
    # As it stands, `printf n;` reads as a declaration of `n`.
    called = Code(site.document.with_text(apply_edits(site.document.text, (opening, closing))))
    if letters := letters_for(type_of(called, name + 2, end), reads=False):
        opening = replace(opening, text=f'("%{letters}"{comma(site.document)}')
        says = "`printf` takes a format and the values for it, in parentheses: `{call}`."
        call = f"printf{opening.text}{code.quote(name + 1, end - 1)})"
        yield Reading((opening, closing), says=says, title="Write `{call}`", callee="printf", call=call)


@mistake(
    ANY,
    says="Nothing separates the format from `{value}`. Put a `,` between them.",
    hint="Nothing separates the format from `{value}`.",
    title="Put a `,` before `{value}`",
    example=['printf("%d"«¦, »(a + b));', 'printf("%d"«.¦, »a);'],
)
def format_joined_to_value(site: Site) -> Iterator[Reading]:
    code = site.code
    for text in (at for at in site.on_line if code.kind(at) == "string" and code[at - 2] in ("printf", "scanf")):
        value = text + 2 if code[text + 1] == "." else text + 1
        joined = code[text + 1] in ("(", ".") or (site.kind == "not-a-function" and code.kind(value) == "name")
        if (
            joined
            and "%" in code[text]
            and code[value] != "&"
            and (type_of(code, value, code.operand_end(value)) or code[value].isupper())
        ):
            edit = Edit(code.end(text), code.start(value), comma(site.document))
            yield Reading((edit,), VERY_LIKELY, value=code.quote(value, code.operand_end(value)))
