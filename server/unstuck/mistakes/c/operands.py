"""Operators that are applied to the wrong things, or borrowed from mathematics."""

import re
from collections.abc import Iterator

from unstuck.analysis.c.library import include
from unstuck.analysis.c.statements import body_around, declarator, functions_called, type_before
from unstuck.analysis.c.types import REAL, is_number, is_whole, operand, rank, type_at, type_of
from unstuck.analysis.c.uses import formatted_as, mentions
from unstuck.analysis.code import ASSIGNMENTS, COMPARISONS, Code
from unstuck.mistakes.c.declarations import without_declarator
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.splice import comma, line_before, spaced
from unstuck.source.text import Edit

_WHOLE_ONLY = ("bad-operands", "index-not-integer", "size-not-integer", "switch-not-integer")
_MOST_FACTORS = 4


@mistake(
    "not-assignable",
    says="A value is stored in what stands on the left of `=`, and `{target}` is no variable. Write `{meant}`.",
    hint="A value is stored in what stands on the left of `=`, and `{target}` is no variable.",
    title="Write it the other way round: `{meant}`",
    example="«a + 1 = b¦b = a + 1»;",
)
def assignment_reversed(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    first, last = code.expression_start(at - 1), code.operand_end(at + 1)
    stored = code.kind(at + 1) == "name" and code[last] != ")" and code[last + 1] == ";"
    if site.word == "=" and stored and first < at and code[code.parent(at)] == "{" and code[first - 1] != "return":
        meant = code.source(at + 1, last + 1) + site.document.text[code.end(at - 1) : code.start(at + 1)]
        meant += code.source(first, at)
        yield Reading((Edit(code.start(first), code.end(last), meant),), LIKELY, meant=" ".join(meant.split()))


@mistake(
    "not-assignable",
    says="`{target}` is no variable, so `=` cannot store in it. To compare, write `==`.",
    hint="`{target}` is no variable, so `=` cannot store in it.",
    title="Compare with `==`",
    example="if (a) return a % 2 «=¦==» 0;",
)
def assignment_in_a_value(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    is_value = code[code.expression_start(at - 1) - 1] in ("return", "(")
    chooses = "?" in code.texts[at : code.expression_end(at)]
    if site.word == "=" and not code.in_condition(at) and (is_value or chooses):
        yield Reading(site.edit.swap([at], "=="), EVEN)


@mistake(
    "not-assignable",
    says="The last choice of `? :` ends before the `=`. To store in it, put it in parentheses: `({choice})`.",
    hint="The last choice of `? :` ends before the `=`, so all that is on its left is stored in.",
    title="Put `{choice}` in parentheses",
    example="a > b ? a = 1 : «¦(»b = 1«¦)»;",
)
def assignment_as_last_choice(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    first, last = code.operand_start(at - 1), code.expression_end(at)
    if site.word in ASSIGNMENTS and code[first - 1] == ":" and "?" in code.texts[code.statement_start(at) : at]:
        yield Reading(site.edit.wrap(first, last + 1, "(", ")"), CERTAIN, choice=code.quote(first, last))


@mistake(
    "not-a-function",
    says="`{factor}` is not a function, but the `(` after it reads as a call. To multiply, write `*` between them.",
    hint="`{factor}` is not a function, but the `(` after it reads as a call.",
    title="Multiply with `*` before each such `(` on this line",
    example="a = b«¦ * »(a + 1);",
)
def product_read_as_call(site: Site) -> Iterator[Reading]:
    code = site.code
    groups = [at for at in site.on_line if code[at] == "(" and code.ends_value(at - 1) and not code.starts_line(at)]
    groups = [at for at in groups if len(code.arguments(at)) == 1 and _is_factor(code, at - 1)]
    if any(code[at - 1] != ")" and code.kind(at - 1) != "number" for at in groups):
        edits = tuple(Edit(code.end(at - 1), code.start(at), spaced(site.document, "*")) for at in groups)
        factor = code.quote(code.operand_start(groups[0] - 1), groups[0] - 1)
        if not any(functions_called(code, code[at - 1]) for at in groups):
            yield Reading(edits, factor=factor)


def _is_factor(code: Code, last: int) -> bool:
    return is_number(type_of(code, code.operand_start(last), last))


@mistake(
    "not-a-function",
    says="Here `{name}` is the variable from line {line}, which hides the function of that name. Rename the variable.",
    hint="Here `{name}` is the variable from line {line}, not the function of that name.",
    title="Rename the variable `{name}` to `{name}_value`",
    exempt=(Guard.DROPS_WORDS, Guard.REDIRECTS_CALL),
    example=[
        "int half(int n) { return n / 2; }\n"
        "int main(void) {\n    int «half¦half_value» = half(4);\n    return «half¦half_value»;\n}",
        "int add(int x, int y) { return x + y; }\nint main(void) {\n    int add = 0;\n    return add(1) + add;\n}",
    ],
)
def variable_hides_function(site: Site) -> Iterator[Reading]:
    code, found = site.code, site.code.lookup(site["name"] or site["called"], site.diagnostic.start)
    if found and functions_called(code, found.name):
        at = code.index(found.start)
        uses = [
            use for use in mentions(code, found.name, range(at, code.index(found.scope[1]))) if code[use + 1] != "("
        ]
        yield Reading(site.edit.swap(uses, f"{found.name}_value"), LIKELY, name=found.name, line=code.line(at))
        yield Reading(prior=EVEN, name=found.name, line=code.line(at))
        if uses == [at] and code[at + 1] in (",", ";") and (edits := without_declarator(code, at)):
            says = "Here `{name}` is the variable from line {line}, which hides the function. Remove that variable."
            yield Reading(
                edits,
                VERY_LIKELY,
                says=says,
                title="Remove the unused variable `{name}`",
                name=found.name,
                line=code.line(at),
            )


def _real_operands(site: Site) -> list[range]:
    """Those with a fraction, where only a whole number can stand."""
    code, at = site.code, site.at
    if site.kind == "bad-operands":
        sides = [range(_term_start(code, at - 1), at), range(at + 1, operand(code, at + 1).last + 1)]
        sides = sides if site.word in ("%", "%=") else []
    else:
        opener = next((each for each in (at, at + 1, at - 1) if code[each] in ("[", "(")), code.parent(at))
        sides = [range(opener + 1, code.partner.get(opener, opener))]
    return [side for side in sides if type_of(code, side.start, side.stop - 1) in REAL]


def _term_start(code: Code, last: int) -> int:
    first = code.operand_start(last)
    while code[first - 1] in ("*", "/", "%") and code.ends_value(first - 2):
        first = code.operand_start(first - 2)
    return first


@mistake(
    *_WHOLE_ONLY,
    says="Only a whole number can stand here, but `{variable}` is {type:a}. Declare it as an `int`.",
    hint="Only a whole number can stand here, but `{variable}` is {type:a}.",
    title="Declare `{variable}` as an `int`",
    exempt=(Guard.DROPS_MUCH,),
    example=[
        "«double¦int» i;\nint c[2];\nfor (i = 0; i < 2; i++) c[i] = 1;",
        "«double i, ¦int i;\ndouble »sum = 0, c[2] = {1.5, 2};\nfor (i = 0; i < 2; i++) sum += c[i];",
    ],
    correct='double d;\nscanf("%lf", &d);\na = d % 2;',
)
def counter_declared_real(site: Site) -> Iterator[Reading]:
    code = site.code
    for name in {code[at] for side in _real_operands(site) for at in side if type_at(code, at) in REAL}:
        found = site.scope[name]
        at, uses = code.index(found.start), mentions(code, name, body_around(code, site.at))
        if found.kind != "variable" or not all(_stays_whole(code, use) for use in uses):
            continue
        own, written = declarator(code, at), type_before(code, at)
        if written and code[own.stop] == ";":
            edits = site.edit.replace(written.start, written.stop, "int")
        elif code[code.parent(at)] != "(":
            start = code.start(code.statement_start(at))
            moved = line_before(site.document, start, f"int {code.source(own.start, own.stop)};")
            edits = (moved, *without_declarator(code, at))
        else:
            continue
        counts = any(code[use + 1] in ("++", "--") for use in uses)
        yield Reading(edits, VERY_LIKELY if counts else EVEN, guess=not counts, variable=name, type=found.type)


def _stays_whole(code: Code, use: int) -> bool:
    """Nothing here gives the variable a fraction, or counts on its having one."""
    if code[use + 1] in ASSIGNMENTS:
        return is_whole(type_of(code, use + 2, code.expression_end(use + 2)))
    return formatted_as(code, use) not in REAL and code[use - 1] not in ("&", "/") and code[use + 1] != "/"


@mistake(
    *_WHOLE_ONLY,
    says="Only a whole number can stand here, but `{value}` is {type:a}. `(int)` in front drops its fraction.",
    hint="Only a whole number can stand here, but `{value}` is {type:a}.",
    title="Convert `{value}` to an `int`",
    guess=True,
    example='double d, c[3] = {0};\nscanf("%lf", &d);\na = c[«¦(int)»d];',
    choice="int c[«¦(int)»2.5];",
)
def real_for_whole(site: Site) -> Iterator[Reading]:
    code, edits, sides = site.code, list[Edit](), _real_operands(site)
    for side in sides:
        simple = operand(code, side.start).last == side[-1]
        edits += site.edit.wrap(side.start, side.stop, "(int)" if simple else "(int)(", "" if simple else ")")
    for side in sides[:1] if site.word != "%=" else ():
        yield Reading(tuple(edits), EVEN, value=code.quote(side[0], side[-1]), type=type_of(code, side[0], side[-1]))


@mistake(
    "bad-operands",
    says="`%` works only on whole numbers. For the remainder of {type:a}, use `fmod` from `math.h`.",
    hint="`%` works only on whole numbers, and one side here is {type:a}.",
    title="Use `fmod` for the remainder",
    choice="«¦#include <math.h>\n»int main(void) {\n    double d = 2.5;\n    return «d % 2¦fmod(d, 2)»;\n}",
)
def remainder_of_real(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    for side in _real_operands(site)[:1] if site.word == "%" else ():
        edits = _as_call(site, "fmod", range(at, at + 1), _term_start(code, at - 1))
        if not any(rank(type_of(code, each, each)) for each in (at - 1, at + 1)):
            yield Reading(include(site.document, "math.h") + edits, POSSIBLE, type=type_of(code, side[0], side[-1]))


def _as_call(site: Site, function: str, sign: range, first: int) -> tuple[Edit, ...]:
    code = site.code
    middle = Edit(code.end(sign.start - 1), code.start(sign.stop), comma(site.document))
    return *site.edit.wrap(first, operand(code, sign.stop).last + 1, f"{function}(", ")"), middle


def _powers(site: Site) -> list[range]:
    """Every `^` or `**` on the line, since a `^` between whole numbers would compile unseen."""
    code = site.code
    if site.kind == "bad-operands":
        return [range(at, at + 1) for at in site.on_line if code[at] == "^" == site.word]
    stars = (at for at in site.on_line if code[at] + code[at + 1] == "**" and code.touches(at))
    return [range(at, at + 2) for at in stars if code.ends_value(at - 1) and _is_factor(code, at - 1)]


@mistake(
    "bad-operands",
    "not-a-pointer",
    says="In C, `{power}` does not raise to a power. Call `pow` from `math.h`, as in `pow({base}, {exponent})`.",
    hint="In C, `{power}` does not raise to a power.",
    title="Use `pow` for each `{power}` on this line",
    exempt=(Guard.DROPS_MUCH,),
    example=[
        "«¦#include <math.h>\n»int main(void) {\n    int x = 3;\n    return «x ** 2¦pow(x, 2)»;\n}",
        "«¦#include <math.h>\n»int main(void) {\n    double x = 3;\n    return «x ^ 0.5¦pow(x, 0.5)»;\n}",
    ],
)
def power_sign(site: Site) -> Iterator[Reading]:
    code, signs = site.code, _powers(site)
    if signs:
        edits = tuple(
            edit for sign in signs for edit in _as_call(site, "pow", sign, code.operand_start(sign.start - 1))
        )
        first, stop = signs[0].start, signs[0].stop
        yield Reading(
            include(site.document, "math.h") + edits,
            EVEN if _are_small_powers(site, signs) else CERTAIN,
            power=code.source(first, stop),
            base=code.quote(code.operand_start(first - 1), first - 1),
            exponent=code.quote(stop, operand(code, stop).last),
        )


def _are_small_powers(site: Site, signs: list[range]) -> bool:
    code = site.code
    small = all(code[sign.stop].isdigit() and 2 <= int(code[sign.stop]) <= _MOST_FACTORS for sign in signs)
    divided = any(code[code.operand_start(sign.start - 1) - 1] in ("/", "%") for sign in signs)
    return site.word == "^" and small and not divided


@mistake(
    "bad-operands",
    says="In C, `^` does not raise to a power. Multiply instead: `{product}`.",
    hint="In C, `^` does not raise to a power.",
    title="Multiply out each `^` on this line",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH),
    example=["double r = 2.0;\ndouble area = 3.14 * «r^2¦r*r»;", "double r = 2.0;\nr = 3.14 * «r^3¦r*r*r»;"],
)
def small_power(site: Site) -> Iterator[Reading]:
    code, signs = site.code, _powers(site)
    if signs and _are_small_powers(site, signs):
        edits = []
        for sign in signs:
            first = code.operand_start(sign.start - 1)
            product = "*".join([code.source(first, sign.start)] * int(code[sign.stop]))
            edits.append(Edit(code.start(first), code.end(sign.stop), product))
        yield Reading(tuple(edits), LIKELY, product=edits[0].text)


@mistake(
    "bad-operands",
    says="`{here}` shifts the bits of a whole number. To compare, write a single `{single}`.",
    hint="`{here}` shifts the bits of a whole number. Is that what this condition should do?",
    title="Compare with `{single}`",
    example="double d = 1;\nif (d «>>¦>» 0) a = 1;",
)
def shift_for_comparison(site: Site) -> Iterator[Reading]:
    if site.word in ("<<", ">>") and site.code.in_condition(site.at):
        yield Reading(site.edit.swap([site.at], site.word[0]), single=site.word[0])


@mistake(
    "missing-expression",
    says="C has no bars for the absolute value. Call `{absolute}` from `{header}`.",
    hint="C has no bars for the absolute value.",
    title="Use `{absolute}` for the absolute value",
    exempt=(Guard.DROPS_MUCH,),
    example=["a = «|b - 5|¦abs(b - 5)»;", "a = «|a|¦abs(a)» + «|b|¦abs(b)»;"],
)
def bars_for_absolute_value(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    bars = [index for index in range(at, code.expression_end(at) + 1) if code[index] == "|"]
    if site.word == "|" and len(bars) % 2 == 0 and not code.ends_value(at - 1):
        openers, closers = bars[::2], bars[1::2]
        whole = all(is_whole(type_of(code, first + 1, last - 1)) for first, last in zip(openers, closers, strict=True))
        name, header = ("abs", "stdlib.h") if whole else ("fabs", "math.h")
        edits = include(site.document, header) + site.edit.swap(openers, f"{name}(") + site.edit.swap(closers, ")")
        yield Reading(edits, CERTAIN, reach=code.end_of_line(at), absolute=name, header=header)


@mistake(
    SYNTAX,
    says="`.0` only follows digits. To give `{variable}` a fraction, convert it: `(double){variable}`.",
    hint="`.0` only follows digits, and `{variable}` is a name. Look up how a value is converted.",
    title="Convert `{variable}` with `(double)`",
    example="double slope = «a.0¦(double)a» / b;",
)
def decimal_point_after_name(site: Site) -> Iterator[Reading]:
    code = site.code
    names = [at for at in site.on_line if code.kind(at) == "name" and re.fullmatch(r"\.0+", code[at + 1])]
    if site.at - 1 in names:
        edits = tuple(Edit(code.start(at), code.end(at + 1), f"(double){code[at]}") for at in names)
        yield Reading(edits, variable=code[site.at - 1])


@mistake(
    "missing-expression",
    says="Each comparison needs both of its sides. Write `{subject}` again before `{here}`.",
    hint="Each comparison needs both of its sides.",
    title="Repeat `{subject}` before `{here}`",
    example=["if (a > 0 && «¦a »< 9) b = 1;", "if (0 < a && «¦a »< 9) b = 1;"],
)
def comparison_without_subject(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    sign = code.operand_start(at - 2) - 1
    if site.word in COMPARISONS and code[at - 1] in ("&&", "||") and code[sign] in COMPARISONS:
        subject = code.source(code.operand_start(sign - 1), sign)
        if code.kind(sign - 1) in ("number", "char"):
            subject = code.source(sign + 1, at - 1)
        yield Reading(site.edit.insert(at, subject), VERY_LIKELY, subject=subject)


@mistake(
    "not-a-pointer",
    says="This `*` takes what a pointer points to, but `{right}` gives {type:a}, not a pointer. Remove the `*`.",
    hint="This `*` takes what a pointer points to, but `{right}` gives {type:a}, not a pointer.",
    title="Remove the `*` before `{right}`",
    example="a = «*¦»b;",
)
def star_on_a_value(site: Site) -> Iterator[Reading]:
    if site.word == "*" and not _powers(site):
        yield Reading(site.edit.swap([site.at], ""), LIKELY)


@mistake(
    "not-a-variable",
    says="`{right}` is already an address, so it needs no `&`.",
    hint="`{right}` is already an address.",
    title="Remove the `&` before `{right}`",
    example='int c[2];\nscanf("%d", «&¦»(c + 1));',
)
def address_of_an_address(site: Site) -> Iterator[Reading]:
    if site.word == "&" and rank(operand(site.code, site.at + 1).type):
        yield Reading(site.edit.swap([site.at], ""))


@mistake(
    "incompatible-types",
    says="The text `{text}` does not fit in {wanted:a}. Text needs a `char` array, as in `char name[50]`.",
    hint="Double quotes make a string, which does not fit in {wanted:a}.",
    example=["char grade = «\"A\"¦'A'»;", 'char name = "Ada";'],
)
def text_for_character(site: Site) -> Iterator[Reading]:
    code = site.code
    # clang points at the variable, and gcc at its value.
    places = (*site.near, site.at + 2) if code[site.at + 1] == "=" else site.near
    for at in [at for at in places if code.kind(at) == "string" and site["wanted"] in ("char", "int")][:1]:
        if letter := as_character(code[at]):
            says = "Double quotes make a string. One character goes in single quotes: `{letter}`."
            yield Reading(site.edit.swap([at], letter), says=says, title="Write `{letter}`", letter=letter)
        else:
            yield Reading(text=code.quote(at, at))


def as_character(string: str) -> str:
    """A string of one character in single quotes; "" for any other."""
    return f"'{string[1:-1]}'" if re.fullmatch(r"\"(?:\\.|[^'\\])\"", string) else ""


@mistake(
    "malformed-number",
    says="Only a number with a decimal point can end with `f`. Write `{meant}`.",
    hint="`{written}` is not a valid number. Look up how a `float` constant is written.",
    title="Write `{written}` as `{meant}`",
    exempt=(Guard.DROPS_WORDS,),
    example="float f = a * «10f¦10.0f»;",
)
def whole_number_with_f(site: Site) -> Iterator[Reading]:
    if re.fullmatch(r"\d+[fF]", site.word):
        meant = f"{site.word[:-1]}.0f"
        yield Reading(site.edit.swap([site.at], meant), CERTAIN, written=site.word, meant=meant)
