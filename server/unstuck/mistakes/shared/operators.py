"""Operators and values that do not make an expression."""

import re
from collections.abc import Iterator

from unstuck.analysis.code import ASSIGNMENTS, COMPARISONS, CONTROL, OPERATORS, PRIMITIVES, Code
from unstuck.mistakes.mistake import ANY, SYNTAX, Only, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, REMOTE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.splice import spaced
from unstuck.source.text import Edit

_MEANT = {"=<": "<=", "=>": ">=", "<>": "!=", "><": "!=", "===": "==", "!==": "!=", "=!": "!=", ":=": "=", "%%": "%"}
_MEANT |= {"<==": "<=", ">==": ">=", "==<": "<=", "==>": ">=", "&&&": "&&", "|||": "||"}
_MEANT |= {"!<=": ">", "!>=": "<", "!<": ">=", "!>": "<="}
_MEANT |= {joined: joined for joined in ("<=", ">=", "!=", "==", "&&", "||", "+=", "-=", "*=", "/=", "%=", "->", "++")}
_WORDS = {"and": "&&", "or": "||", "not": "!", "mod": "%", "xor": "^"}
_AMBIGUOUS = ("=!", "%%")
_LOOSE = OPERATORS | {",", "."}


@mistake(
    ANY,
    says="There is no `{written}` operator. Write `{meant}`.",
    hint="There is no `{written}` operator.",
    title="Write `{written}` as `{meant}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH, Guard.REDIRECTS_CALL),
    example=[
        "if (a «=<¦<=» 2) b = 1;",
        "if (a «<>¦!=» 0) b = 1;",
        "if (a «> =¦>=» b) a = b;",
        "if (a > 0 «and¦&&» a < 9) b = 1;",
        "if («not¦!»(a > 0) «or¦||» a > 9) b = 1;",
        Only("c", "a «:=¦=» 2;"),
    ],
)
def misspelt_operator(site: Site) -> Iterator[Reading]:
    code, found = site.code, dict[tuple[str, str], list[range]]()
    for at in site.on_line:
        pair, word = code[at] + code[at + 1], code[at].lower()
        after_value = code.ends_value(at - 1) and code[at - 2] != "new"
        if pair in _MEANT and code.kind(at + 1) == "punct" and after_value:
            found.setdefault((code.source(at, at + 2), _MEANT[pair]), []).append(range(at, at + 2))
        elif word in _WORDS and code[at] not in code.declared.keys() - {word} and after_value != (word == "not"):
            found.setdefault((code[at], _WORDS[word]), []).append(range(at, at + 1))
    together: tuple[Edit, ...] = ()
    for (written, meant), places in found.items():
        edits = tuple(edit for place in places for edit in site.edit.replace(place.start, place.stop, meant))
        blamed = any(place.start <= site.at <= place.stop for place in places) and written not in _AMBIGUOUS
        reach = code.end_of_next_block(site.at) if site.syntax else -1
        yield Reading(edits, CERTAIN if blamed else POSSIBLE, reach=reach, written=written, meant=meant)
        together += edits
    if len(found) > 1 and all(written not in _AMBIGUOUS for written, _ in found):
        written, meant = ("`, `".join(each) for each in zip(*found, strict=True))
        says, reach = "There are no operators `{written}`. Write `{meant}`.", code.end_of_next_block(site.at)
        yield Reading(together, CERTAIN, says=says, reach=reach, widens=True, written=written, meant=meant)


@mistake(
    "not-assignable",
    "bad-operands",
    "incompatible-types",
    says="The single `=` after `{left}` stores a value. To compare, write `==`.",
    hint="The single `=` after `{left}` stores a value. A condition compares.",
    title="Compare with `==`",
    example=[
        "if (a % 2 «=¦==» 0) b = 1;",
        "if (a «=¦==» 1 && b «=¦==» 2) b = 1;",
        Only("java", "if (a «=¦==» b) a = 1;"),
        Only("java", "static boolean even(int n) { return n % 2 «=¦==» 0; }"),
        Only("java", "static int one(int n) { return n «=¦==» 0 ? 1 : n; }"),
    ],
)
def assignment_for_comparison(site: Site) -> Iterator[Reading]:
    code = site.code
    signs = [at for at in site.on_line if code[at] == "=" and _is_tested(code, at) and code[at + 1] != "!"]
    signs = [at for at in signs if code[code.partner.get(code.parent(at), -2) + 1] not in COMPARISONS]
    if signs and (_is_tested(code, site.at) or _is_tested(code, site.at + 1)):
        left = code.quote(code.operand_start(signs[0] - 1), signs[0] - 1)
        # A counting loop is more likely to want `<`.
        guess = code.grammar.has_classes and code[code.parent(signs[0]) - 1] == "for"
        yield Reading(site.edit.swap(signs, "=="), CERTAIN, reach=code.end(signs[-1] + 1), guess=guess, left=left)


def _is_tested(code: Code, at: int) -> bool:
    """In a condition, or in a returned value that is `boolean` or chosen by `? :`."""
    first = code.statement_start(at)
    is_a_test = code[code.function(at) - 1] == "boolean" or "?" in code.texts[first : code.expression_end(at)]
    return code.in_condition(at) or ("return" in code.texts[first:at] and is_a_test)


@mistake(
    SYNTAX,
    says="A number is written without commas: `{plain}`.",
    hint="Look at how the number `{written}` is written.",
    title="Write the number as `{plain}`",
    example="int big = 1«,000,¦000»000;",
)
def commas_in_a_number(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.on_line if code[at - 1] == "=" and re.fullmatch(r"\d{1,3}", code[at])):
        stop = at + 1
        while re.fullmatch(r",\d{3}(?:\.\d+)?", code.source(stop, stop + 2)):
            stop += 2
        if stop > at + 1:
            written = code.source(at, stop)
            yield Reading(site.edit.swap(range(at + 1, stop, 2), ""), written=written, plain=written.replace(",", ""))


@mistake(
    ANY,
    says="Nothing joins `{left}` and `{right}`. To multiply them, write `*` between them.",
    hint="Nothing joins `{left}` and `{right}`. A program spells out every operation.",
    title="Multiply `{left}` by `{right}` with `*`",
    example=[
        "a = 2«¦ * »b;",
        "a = 2«¦ * »(a + b);",
        "a = (a + 1)«¦ * »(b + 1);",
        Only("java", "static int f() { return (a + 1)«¦ * »2; }"),
    ],
)
def product_without_sign(site: Site) -> Iterator[Reading]:
    code, places = site.code, []
    for at in site.on_line[1:]:
        opener = code.partner.get(at - 1, at)
        in_value = code.kind(opener - 1) == "punct" or code[opener - 1] == "return"
        grouped = code[at - 1] == ")" and in_value and code[opener + 1] not in PRIMITIVES
        factor = (code.kind(at - 1) == "number" and not code[at - 1].endswith(".")) or (grouped and at - opener > 3)
        follows = (code[at] == "(" and code[at + 1] != ")") or (
            code[at].isidentifier() and code.kind(at) == "name" and code[at + 1] not in (*ASSIGNMENTS, "++", "--")
        )
        follows = follows or (grouped and code.kind(at) == "number")
        if (
            factor
            and follows
            and not code.starts_line(at)
            and code[at - 2] not in PRIMITIVES
            and code[code.parent(at) - 1] != "for"
        ):
            places.append(at)
    if any(code.operand_start(at - 1) <= site.at <= at + 1 or code.parent(at) == site.at for at in places):
        left = code.quote(code.operand_start(places[0] - 1), places[0] - 1)
        right = code.quote(places[0], code.operand_end(places[0]))
        edits = tuple(Edit(code.end(at - 1), code.start(at), spaced(site.document, "*")) for at in places)
        title = "Write the {count} missing `*` on this line" if len(places) > 1 else ()
        compares = not COMPARISONS.isdisjoint(code.texts[code.operand_start(places[0] - 1) : places[0]])
        prior = VERY_LIKELY if code.touches(places[0] - 1) and not compares else POSSIBLE
        yield Reading(
            edits,
            prior,
            title=title,
            guess=code[places[0] - 1] in ("0", "1"),
            left=left,
            right=right,
            count=len(places),
        )


@mistake(
    SYNTAX,
    says="Nothing separates `{left}` and `{right}`. Put a `,` between them.",
    hint="Nothing separates `{left}` and `{right}`.",
    title="Add `,` between `{left}` and `{right}`",
    example=[
        "int c«¦,» d;\nc = d = 1;",
        Only("c", 'printf("%d\\n"«¦,» a);'),
        Only("c", 'printf("Area is %d«,"¦",» a);'),
        Only("java", "a = Math.max(a«¦,» b);"),
    ],
)
def missing_comma(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in range(site.gap - 1, site.gap + 2):
        opener = code.parent(at)
        listed = (code[opener] == "(" and code.kind(opener - 1) == "name") or code[opener - 1] in ("=", "]")
        declared = code[code.statement_start(at)] in PRIMITIVES and code.kind(at) == "name" and not code.starts_line(at)
        if code.ends_value(at - 1) and code.is_atom(at) and (listed or declared):
            formatted = code.kind(at - 1) == "string" and code[opener - 1].endswith("f")
            # `int old value` may be one name with a space in it.
            unused = declared and code.uses[code[at - 1]] == code.uses[code[at]] == 1
            yield _comma(site, at, VERY_LIKELY if formatted else EVEN, guess=unused)


@mistake(
    "bad-operands",
    says="Nothing separates `{left}` and `{right}`, so the `&` is read as an operator. Put a `,` between them.",
    hint="Nothing separates `{left}` and `{right}`.",
    title="Add `,` between `{left}` and `{right}`",
    example=[Only("c", 'scanf("%d"«¦, »&a);'), Only("c", 'scanf("%d%d"«¦, »&a«¦, »&b);')],
)
def missing_comma_before_address(site: Site) -> Iterator[Reading]:
    if site.word == "&" and site["called"].endswith("scanf"):
        code, first = site.code, _comma(site, site.at, CERTAIN)
        bare = [at for at in code.children(code.parent(site.at)) if code[at] == "&" and code.ends_value(at - 1)]
        if len(bare) > 1:
            edits = tuple(edit for at in bare for edit in site.edit.insert(at, ","))
            yield Reading(edits, CERTAIN, title="Add `,` before each `&`", about=first.values)
        else:
            yield first


def _comma(site: Site, at: int, prior: float, *, guess: bool = False) -> Reading:
    code = site.code
    left, right = code.quote(code.operand_start(at - 1), at - 1), code.quote(at, code.operand_end(at))
    if code[at - 1].endswith(',"') and "%" in code[at - 1]:
        says = "The `,` that should follow the format is inside its quotes. Move it after the closing quote."
        edit = Edit(code.end(at - 1) - len(',"'), code.end(at - 1), '",')
        return Reading((edit,), prior, says=says, title="Move the `,` after the closing quote", left=left, right=right)
    return Reading(site.edit.insert(at, ","), prior, guess=guess, left=left, right=right)


@mistake(
    SYNTAX,
    says="Nothing joins `{left}` and `{right}`. An operator is missing between them.",
    hint="Nothing joins `{left}` and `{right}`.",
    example="if (a b) b = 1;",
)
def missing_operator(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.gap
    if code.ends_value(at - 1) and code.is_atom(at) and code.in_condition(at) and code.parent(at) in code.partner:
        left, right = code.quote(code.operand_start(at - 1), at - 1), code.quote(at, code.operand_end(at))
        yield Reading(prior=EVEN, left=left, right=right)


@mistake(
    SYNTAX,
    says="Nothing follows the `{sign}` after `{last}`. Remove the `{sign}`, or add what is missing.",
    hint="Nothing follows the `{sign}` after `{last}`.",
    title="Remove the `{sign}` after `{last}`",
    example=["int c, d«,¦»;", Only("c", 'printf("%d", a«,¦»);')],
    choice="a = b« +¦»;",
)
def dangling_sign(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.nearby if code[at] in _LOOSE and code.ends_value(at - 1)):
        if code[at + 1] in (")", ";", ",", "]") and not (code[at] in ("*", ">", ">>") and at not in site.near):
            about, listed = {"sign": code[at], "last": code.quote(at - 1, at - 1)}, code[at] == ","
            yield Reading(site.edit.remove(at), LIKELY if listed else UNLIKELY, guess=not listed, about=about)
            yield Reading(prior=EVEN if at in site.near else REMOTE, about=about)


@mistake(
    SYNTAX,
    says="A value is missing between `{last}` and `{next}`.",
    hint="A value is missing between `{last}` and `{next}`.",
    example=[Only("c", "a = ;"), "if () b = 1;"],
)
def missing_value(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.gap
    wants = code[at - 1] in ASSIGNMENTS or (code[at - 1] == "(" and code[at - 2] in CONTROL - {"for"})
    if wants and code[at] in (";", ")", ",", "]"):
        yield Reading(prior=EVEN, last=code[at - 1], next=code[at])
