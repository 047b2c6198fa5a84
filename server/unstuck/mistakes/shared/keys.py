"""A sign typed with the wrong key, or in the wrong order."""

import re
from collections.abc import Iterator

from unstuck.analysis.code import COMPARISONS, CONTROL, OPERATORS, Code
from unstuck.mistakes.mistake import ANY, SYNTAX, Only, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.splice import spaced
from unstuck.source.text import Edit

_ONE_KEY_AWAY = {",=": "<=", ".=": ">=", "1=": "!=", "<]": "<=", ">]": ">="}
_DIVISION = re.compile(r" *// *\(*[\w.]+(?:[()]* *[-+*/%] *\(*[\w.]+)*[()]*;")
_POWERS = {"²": 2, "³": 3}


@mistake(
    ANY,
    says="Division is written with `/`, not with a backslash.",
    hint="Look at which way the sign after `{left}` leans.",
    title="Divide with `/`",
    example=["a = (a + b) «\\¦/» 2;", "a = a«\\¦/»b + b«\\¦/»2;", "a «\\¦/»= b;"],
    correct=Only("c", 'printf("%d", a\\n);'),
)
def backslash_for_division(site: Site) -> Iterator[Reading]:
    code = site.code
    signs = [at for at in site.on_line if code[at] == "\\" and _divides(code, at)]
    if any(at in site.near for at in signs):
        left = code.quote(code.operand_start(signs[0] - 1), signs[0] - 1)
        yield Reading(site.edit.swap(signs, "/"), CERTAIN, reach=code.end_of_line(site.at), left=left)


def _divides(code: Code, at: int) -> bool:
    escape = code.touches(at) and code[at + 1] in ("n", "t", "0")
    follows = code.kind(at + 1) in ("name", "number") or code[at + 1] in ("(", "=")
    follows = follows and not code.starts_line(at + 1)
    return code.ends_value(at - 1) and code.kind(at - 1) != "string" and follows and not escape


@mistake(
    SYNTAX,
    says="`//` starts a comment, so the rest of line {line} is not read. Whole numbers are divided with `/`.",
    hint="`//` starts a comment, so the rest of line {line} is not read.",
    title="Divide with `/`",
    exempt=(Guard.CHANGES_COMMENTS,),
    example=["a = b «//¦/» 2;\nb = 0;", "while (a > 0) {\n    a = (a + 1)«//¦/»10;\n}"],
    correct="a = b // half\nb = 0;",
)
def comment_for_division(site: Site) -> Iterator[Reading]:
    code = site.code
    for last in (at for at in site.nearby if ends_in_a_division(code, at)):
        start = site.document.text.index("//", code.end(last))
        reach = code.end_of_line(last + 1)
        yield Reading((Edit(start, start + 1, ""),), CERTAIN, reach=reach, line=code.line(last))


def ends_in_a_division(code: Code, last: int) -> bool:
    """Whether the comment after this token reads as the rest of its statement."""
    return code.ends_value(last) and bool(_DIVISION.match(code.document.text, code.end(last)))


@mistake(
    ANY,
    says="A raised digit, as in `{written}`, is not code. Multiply instead: `{product}`.",
    hint="A raised digit, as in `{written}`, is not code.",
    title="Multiply out each raised digit on this line",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH),
    example=["a = 3 * «b²¦b*b» + 8 / «a³¦(a*a*a)»;", "a = (a + b)«²¦*(a + b)»;"],
)
def raised_digit(site: Site) -> Iterator[Reading]:
    code, edits = site.code, list[Edit]()
    for at in site.on_line:
        first = code.operand_start(at - 1) if code[at] in _POWERS and code[at - 1] in (")", "]") else at
        factor, power = code.source(first, at + 1)[:-1], _POWERS.get(code[at][-1])
        if power and (first < at or factor in site.scope):
            product = "*".join([factor] * power)
            new = f"({product})" if code[first - 1] in ("/", "%") else product
            edits.append(Edit(code.start(first), code.end(at), new))
    if edits:
        written, reach = site.document.text[edits[0].start : edits[0].end], code.end_of_line(site.at)
        yield Reading(tuple(edits), CERTAIN, reach=reach, written=written, product=edits[0].text)


@mistake(
    SYNTAX,
    says="The `{sign}` is inside the brackets. It belongs after the `{closer}`.",
    hint="Look at the order of the signs after `{last}`.",
    title="Move the `{sign}` after the `{closer}`",
    example=["int c[] = {1};\nif (c[0«!]¦]!»= 0) a = 1;", "if ((a - b«==)¦)==»1) a = 1;"],
)
def sign_before_its_bracket(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.near if code[at + 1] in (")", "]") and code.ends_value(at - 1)):
        joins = code[at] + code[at + 2] in COMPARISONS
        takes = code[at] in OPERATORS and code.is_atom(at + 2) and code.ends_value(at + 1)
        if (joins or takes) and code.touches(at):
            edit = Edit(code.start(at), code.end(at + 1), code[at + 1] + code[at])
            about = {"sign": code[at], "closer": code[at + 1], "last": code[at - 1]}
            yield Reading((edit,), CERTAIN, reach=code.end_of_line(at), about=about)


@mistake(
    ANY,
    says="`{written}` compares nothing. It is one key away from `{meant}`.",
    hint="`{written}` compares nothing. Check the signs in this condition.",
    title="Write `{written}` as `{meant}`",
    exempt=(Guard.DROPS_WORDS,),
    example=["if (a «,=¦<=» 2) b = 1;", "if (a «1=¦!=» 2) b = 1;"],
    choice="if (a «<]¦<=» 2) b = 1;",
)
def comparison_mistyped(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.near if code.in_condition(at) and code.ends_value(at - 1)):
        written = code.source(at, at + 2)
        if meant := _ONE_KEY_AWAY.get(written):
            edit = Edit(code.start(at), code.end(at + 1), meant)
            yield Reading((edit,), VERY_LIKELY, reach=code.end_of_line(at), written=written, meant=meant)


@mistake(
    SYNTAX,
    says="Braces hold statements or lists. What stands after `{last}` here goes in `{opener} {closer}`.",
    hint="Braces hold statements or lists. Look at the kind of bracket after `{last}`.",
    title="Change the `{{ }}` after `{last}` to `{opener} {closer}`",
    example=[
        "int c[] = {1, 2};\na = c«{¦[»1«}¦]»;",
        "a = «{¦(»a + b«}¦)» * 2;",
        "if «{¦(»a > b«}¦)»\n    a = b;",
    ],
)
def braces_for_brackets(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.near if code[at] == "{" and code.partner.get(at, -1) in site.on_line):
        closer, found = code.partner[at], site.scope.get(code[at - 1])
        if {";", ","} & {code[each] for each in code.children(at)} or closer == at + 1:
            continue
        if found and "[" in found.type and found.start != code.start(at - 1):
            pair = "[]"
        elif code[at - 1] in OPERATORS | CONTROL or code[closer + 1] in OPERATORS:
            pair = "()"
        else:
            continue
        edits = site.edit.swap([at], pair[0]) + site.edit.swap([closer], pair[1])
        about = {"opener": pair[0], "closer": pair[1], "last": code[at - 1]}
        yield Reading(edits, CERTAIN, reach=code.end_of_next_block(at), about=about)


@mistake(
    SYNTAX,
    says="The two choices of a `?` are separated by `:`, not by a second `?`.",
    hint="Look at what separates the two choices after the `?`.",
    title="Change the second `?` to `:`",
    example="a = a > b ? 1 «?¦:» 0;",
)
def choices_without_colon(site: Site) -> Iterator[Reading]:
    code = site.code
    asks = [at for at in site.on_line if code[at] == "?"]
    if len(asks) == 2 and ":" not in code.texts[asks[0] : code.expression_end(asks[1]) + 1]:
        yield Reading(site.edit.swap(asks[1:], ":"), VERY_LIKELY)


@mistake(
    "missing-expression",
    says="By itself, `{sign}` is an operator. As a character it goes in single quotes: `'{sign}'`.",
    hint="By itself, `{sign}` is an operator. How is a character written?",
    title="Write the character as `'{sign}'`",
    example=["char c = «*¦'*'»;", "char c = 0;\nif (c == «+¦'+'» || c == «-¦'-'») a = 1;"],
    choice="switch (a) {\ncase «/¦'/'»:\n    b = 1;\n}",
)
def unquoted_sign(site: Site) -> Iterator[Reading]:
    code = site.code
    signs = [
        at
        for at in site.on_line
        if code[at] in ("+", "-", "*", "/", "%", "#", "@")
        and code[at - 1] in ("=", "==", "!=", "case")
        and code[at + 1] in (";", ")", ":", "&&", "||")
    ]
    if any(at in site.near for at in signs):
        edits = tuple(edit for at in signs for edit in site.edit.wrap(at, at + 1, "'", "'"))
        title = "Put each of these characters in single quotes" if len(signs) > 1 else ()
        yield Reading(edits, LIKELY, title=title, reach=code.end_of_line(site.at), sign=code[signs[0]])


@mistake(
    SYNTAX,
    says="A `;` cannot join two tests. If both must hold, write `&&`; if one is enough, `||`.",
    hint="A `;` cannot join two tests.",
    title="Join the tests with `{joiner}`",
    guess=True,
    example="if (a > 1«; ¦ && »b > 1) a = 0;",
)
def semicolon_between_tests(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.gap
    for word in (word for word in range(site.on_line.start, at) if code[word] in ("if", "while")):
        sides = code.texts[word:at], code.texts[at : site.on_line.stop]
        is_open = sides[0].count("(") > sides[0].count(")")
        tests = all(COMPARISONS.intersection(side) for side in sides) and "=" not in sides[0]
        if code[at] == ";" and is_open and tests and code.is_atom(at + 1):
            for joiner, prior in (("&&", LIKELY), ("||", EVEN)):
                edit = Edit(code.end(at - 1), code.start(at + 1), spaced(site.document, joiner))
                yield Reading((edit,), prior, reach=code.end_of_line(at), joiner=joiner)
