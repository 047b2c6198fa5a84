"""A name that is unknown because another one, or no name at all, was meant."""

import re
from collections.abc import Collection, Iterator

from unstuck.analysis.c.intent import Choice, choices
from unstuck.analysis.c.library import CONSTANTS, FUNCTIONS, NAMES, NOT_STANDARD, USAGE, include
from unstuck.analysis.c.statements import definitions, functions_called, parameters
from unstuck.analysis.c.types import TEXT, tag_of, type_at
from unstuck.analysis.c.uses import beside, is_changed, mentions, uses_from
from unstuck.analysis.code import ASSIGNMENTS, PRIMITIVES
from unstuck.analysis.likeness import FEW_SLIPS, ONE_SLIP, are_siblings, nearest
from unstuck.mistakes.mistake import ANY, SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, REMOTE, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.text import Edit

UNKNOWN_FUNCTION = ("undeclared-function", "undefined-function")
_CONSTANTS_ELSEWHERE = {"MAXINT": "INT_MAX", "MININT": "INT_MIN", "FLOATMAX": "FLT_MAX", "FLOATMIN": "FLT_MIN"}
_CONSTANTS_ELSEWHERE |= {"TRUE": "true", "FALSE": "false", "NONE": "NULL", "NULLPTR": "NULL"}
_FUNCTIONS_ELSEWHERE = {"print": "printf", "println": "printf", "scan": "scanf", "power": "pow", "squareroot": "sqrt"}
_EVERYDAY = ("printf", "scanf", "sqrt", "strlen", "malloc", "getchar", "putchar")
_MEANINGFUL = ("pi", "math", "null", "true", "false", "cout", "cin", "endl", "system")
_MOST_CHOICES = 5


def undeclared(site: Site) -> list[int]:
    """The uses of the unknown name from here on. None if it stands in a macro, or where a type belongs."""
    code, at = site.code, site.at
    is_type = code.kind(at + 1) in ("name", "keyword") and not code.starts_line(at + 1)
    return uses_from(code, at) if site.word == site["name"] and not is_type else []


def _rename(site: Site, uses: list[int], meant: str, prior: float, guess: bool = False) -> Reading:
    title = "Change `{name}` to `{meant}` in {count} places" if len(uses) > 1 else "Change `{name}` to `{meant}`"
    known = meant not in NAMES or meant in site.code.declared or (meant == "NULL" and "<std" in site.document.text)
    header = () if known else include(site.document, NAMES[meant])
    if header:
        title = "Change `{name}` to `{meant}`, and include `<{header}>`"
    edits = header + site.edit.swap(uses, meant)
    return Reading(edits, prior, title=title, guess=guess, meant=meant, count=len(uses), header=NAMES.get(meant, ""))


def _variables(site: Site) -> list[Choice]:
    """A name that has a meaning of its own, such as `PI`, stands for no unrelated variable."""
    known = site.word in (*NAMES, "o", "O") or site.word.lower() in _MEANINGFUL
    every = choices(site.code, site.at) if undeclared(site) else []
    return [each for each in every if each.name and (each.related or (each.plausible and not known))][:_MOST_CHOICES]


@mistake(
    "undeclared-name",
    says="Nothing here is called `{name}`. Did you mean `{meant}`?",
    hint="Nothing here is called `{name}`. Compare it with the names above, capitals included.",
    example=[
        "int total = 0;\nb = «totl¦total»;",
        "int count = 0;\n«Count¦count»++;",
        "int s1[2] = {0};\na = «s¦s1»[0];",
    ],
)
def misspelt_name(site: Site) -> Iterator[Reading]:
    for choice in _variables(site):
        if choice.related:
            # A struct's own name is spelt rightly, and may stand for any variable of that type.
            yield _rename(site, undeclared(site), choice.name, choice.chance, bool(tag_of(site.code, site.word)))


@mistake(
    "undeclared-name",
    says="Nothing here is called `{name}`. This loop counts with `{meant}`.",
    hint="Nothing here is called `{name}`. Which variable does this loop count with?",
    example="for (int j = 0; j < 3; «l¦j»++) b += j;",
)
def other_counter(site: Site) -> Iterator[Reading]:
    for choice in _variables(site):
        if not choice.related and "this loop's counter" in choice.clues:
            yield _rename(site, undeclared(site), choice.name, choice.chance)


@mistake(
    "undeclared-name",
    says="Nothing here is called `{name}`. Perhaps you meant `{meant}`.",
    hint="Nothing here is called `{name}`. Which of the variables above holds what you need?",
    guess=True,
    example='int sum = 0;\nfor (int i = 0; i < 3; i++) sum += i;\nprintf("%d\\n", «total¦sum»);',
)
def other_variable(site: Site) -> Iterator[Reading]:
    for choice in _variables(site):
        if not choice.related and "this loop's counter" not in choice.clues:
            yield _rename(site, undeclared(site), choice.name, choice.chance)


@mistake(
    "undeclared-name",
    says="Nothing here is called `{name}`. C's name for it is `{meant}`.",
    hint="Nothing here is called `{name}`. Look up how C spells this constant, capitals included.",
    exempt=(Guard.INVENTS_VALUE,),
    example=[
        "int *p = «null¦NULL»;",
        "«¦#include <limits.h>\n»int main(void) { return «MAX_INT¦INT_MAX»; }",
        "«¦#include <stdbool.h>\n»int main(void) { return «True¦true»; }",
    ],
)
def misspelt_constant(site: Site) -> Iterator[Reading]:
    name, uses = site["name"], undeclared(site)
    if uses and name not in NAMES and not is_changed(site.code, site.at):
        known = _CONSTANTS_ELSEWHERE.get(name.upper().replace("_", ""))
        alike = nearest(name, CONSTANTS, ONE_SLIP if name.islower() else FEW_SLIPS)
        for prior, meant in [(CERTAIN, known)] if known else alike:
            yield _rename(site, uses, meant, prior)


@mistake(
    "undeclared-name",
    "unknown-type",
    says="`{written}` is read as several names. Write it as one: `{meant}`.",
    hint="`{written}` is not read as one name.",
    title="Write `{written}` as `{meant}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH, Guard.INVENTS_VALUE, Guard.REDIRECTS_CALL),
    example=["a = «size of¦sizeof»(int);", "a = «RAND-MAX¦RAND_MAX»;"],
)
def name_typed_in_parts(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    last = at + 2 if code[at + 1] in ("-", ".") else at + 1
    for meant in (code[at] + code[last], f"{code[at]}_{code[last]}"):
        if meant == "sizeof" or meant in CONSTANTS or (code.kind(last) == "name" and meant in site.scope):
            edit = Edit(code.start(at), code.end(last), meant)
            yield Reading((edit,), CERTAIN, reach=code.end_of_line(at), written=code.quote(at, last), meant=meant)


@mistake(
    "undeclared-name",
    says="`{name}` is a letter, and no variable has that name. Zero is the digit `0`.",
    hint="`{name}` is a letter, and no variable has that name. Is a letter what you meant to type?",
    title="Write the digit `0`, not the letter `{name}`",
    example="for (int i = «o¦0»; i < 3; i++) b++;",
)
def letter_for_zero(site: Site) -> Iterator[Reading]:
    uses = undeclared(site)
    if uses and site.word in ("o", "O") and not any(is_changed(site.code, use) for use in uses):
        yield Reading(site.edit.swap(uses, "0"), POSSIBLE if beside(site.code, site.at) == "char" else VERY_LIKELY)


@mistake(
    "undeclared-name",
    says="Nothing here is called `{name}`. To multiply, write `{product}`.",
    hint="Nothing here is called `{name}`. A program spells out every operation.",
    title="Write `{name}` as `{product}`",
    example=[
        "int p = 1, t = 2, r = 3;\na = p + «ptr¦p*t*r» / 100;",
        "int a1 = 1, b2 = 2;\na = «a18b2¦a1*b2»;",
    ],
)
def product_as_one_name(site: Site) -> Iterator[Reading]:
    name, uses = site["name"], undeclared(site)
    factors = _factors(name, site.scope.keys()) if uses and not is_changed(site.code, site.at) else []
    if factors:
        product = "*".join(factors)
        yield Reading(site.edit.swap(uses, product), LIKELY, product=product)


def _factors(word: str, names: Collection[str]) -> list[str]:
    """The names that a word is made of, if it is. An `8` between two is a `*` typed without Shift."""
    if set(word) <= set(names):
        return list(word)
    splits = ((first, word.removeprefix(first)) for first in names if word.startswith(first))
    return next(
        ([first, last] for first, rest in splits for last in (rest, rest.removeprefix("8")) if last in names), []
    )


@mistake(
    "undeclared-name",
    says="Nothing here is called `{name}`. What `{function}` is given goes in parentheses: `{meant}`.",
    hint="Nothing here is called `{name}`. Look at how a function is called.",
    title="Write `{name}` as `{meant}`",
    exempt=(Guard.INVENTS_VALUE,),
    example="#include <math.h>\nint main(void) { return «sqrt3¦sqrt(3)» / 4; }",
)
def function_joined_to_value(site: Site) -> Iterator[Reading]:
    found, uses = re.fullmatch(r"(sqrt|sin|cos|tan|log|abs)(\w+)", site["name"]), undeclared(site)
    if found and uses and (found[2].isdigit() or found[2] in site.scope) and not is_changed(site.code, site.at):
        meant = f"{found[1]}({found[2]})"
        edits = include(site.document, NAMES[found[1]]) + site.edit.swap(uses, meant)
        yield Reading(edits, VERY_LIKELY, function=found[1], meant=meant)


@mistake(
    "not-assignable",
    "not-a-variable",
    SYNTAX,
    says="In single quotes, `{quoted}` is a character, not a variable. Write `{bare}` without them.",
    hint="`{quoted}` is a character, but only a variable can stand here.",
    title="Remove the quotes around `{bare}`",
    example=["«'a'¦a» = b + 1;", "scanf(\"%d\", &«'a'¦a»);", "char «'c'¦c»;\nc = 1;"],
)
def quoted_variable(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in site.near:
        if not (found := re.match(r"'([A-Za-z_]\w*)", code[at])):
            continue
        stored = code[at + 1] in ASSIGNMENTS and code[at - 1] in (";", "{", "}", ")", "else")
        addressed = code[at - 1] == "&" and not code.ends_value(at - 2)
        if code[at - 1] in PRIMITIVES or ((stored or addressed) and found[1] in site.scope):
            same = [each for each in site.on_line if code[each] == code[at]]
            yield Reading(site.edit.swap(same, code[at][1:-1]), CERTAIN, quoted=code[at], bare=code[at][1:-1])


@mistake(
    "undeclared-name",
    says="C has no `{name}` of its own. Write the number, such as `3.14159`, or declare it.",
    hint="C has no `{name}` of its own.",
    title="Write `{name}` as `3.14159`",
    exempt=(Guard.INVENTS_VALUE,),
    guess=True,
    example="double area = «PI¦3.14159» * a * a;",
)
def pi_without_a_value(site: Site) -> Iterator[Reading]:
    if site.word.lower() == "pi" and (uses := undeclared(site)) and not is_changed(site.code, site.at):
        yield Reading(site.edit.swap(uses, "3.14159"), LIKELY)


@mistake(
    "undeclared-name",
    says="No variable is called `{name}`. The letter itself goes in single quotes: `'{name}'`.",
    hint="No variable is called `{name}`. How is a character written?",
    title="Write the letter as `'{name}'`",
    example=["char c = getchar();\nif (c == «y¦'y'») b = 1;", "char c = «Z¦'Z'»;"],
    choice=["char c = getchar();\nb = 2 * («z¦'z'» - 1 - c);", "char all[] = {'a', «x¦'x'»};"],
)
def unquoted_letter(site: Site) -> Iterator[Reading]:
    code, uses = site.code, [use for use in undeclared(site) if use in site.on_line]
    if not uses or len(site.word) > 1 or is_changed(code, site.at):
        return
    edits = site.edit.swap(uses, f"'{site.word}'")
    if beside(code, site.at) == "char" or code[site.at - 1] == "case":
        yield Reading(edits, LIKELY if site.word in "aAzZyYnN" else POSSIBLE)
    elif code[code.parent(site.at) - 1] == "=" and code[code.statement_start(code.parent(site.at))] == "char":
        yield Reading(edits, LIKELY, guess=True)
    elif site.word in "aAzZ" and any(
        code.kind(at) == "char" or type_at(code, at) in ("char", *TEXT) for at in site.on_line
    ):
        yield Reading(edits, EVEN, guess=True)


@mistake(
    ANY,
    says="`{function}` takes its text in double quotes, and `{text}` has none.",
    hint="`{text}` is read as code, not as text.",
    title="Put `{text}` in double quotes",
    example=['scanf(«¦"»%d«¦"», &a);', 'printf(«¦"»Hello there«¦"»);', 'int n = 1;\nprintf(«¦"»\\n«¦"»);'],
)
def unquoted_text(site: Site) -> Iterator[Reading]:
    code, opener = site.code, site.code.parent(site.at)
    for first in code.arguments(opener)[:1] if code[opener - 1] in ("printf", "scanf", "puts") else ():
        text = code.source(first.start, first.stop)
        if site.at in first and not re.search(r"[\"'\n]", text) and code[first.start] not in site.scope:
            edits, reach = site.edit.wrap(first.start, first.stop, '"', '"'), code.end_of_line(site.at)
            prior = VERY_LIKELY if len(first) > 1 else EVEN
            yield Reading(edits, prior, reach=reach, function=code[opener - 1], text=code.quote(first[0], first[-1]))


def _calls(site: Site) -> list[int]:
    code = site.code
    return [at for at in mentions(code, site["name"], range(len(code))) if code[at + 1] == "("]


@mistake(
    *UNKNOWN_FUNCTION,
    says="There is no function called `{name}`. Did you mean `{meant}`?",
    hint="There is no function called `{name}`. Check how it is spelt, capitals included.",
    exempt=(Guard.REDIRECTS_CALL,),
    example=['«prinft¦printf»("hello\\n");', 'if (a) «print¦printf»("yes");\nelse «print¦printf»("no");'],
    correct="tower(a);",
)
def misspelt_library_function(site: Site) -> Iterator[Reading]:
    code, name = site.code, site["name"]
    if name in NAMES or name in NOT_STANDARD or name in code.declared or code[site.at + 1] != "(":
        return
    given = len(code.arguments(site.at + 1))
    # Among so many library names, one is always within two letters: `tower` is no slip for `tolower`.
    alike = dict.fromkeys((*nearest(name, _EVERYDAY, EVEN), *nearest(name, FUNCTIONS, ONE_SLIP)))
    for prior, meant in [(CERTAIN, _FUNCTIONS_ELSEWHERE[name])] if name in _FUNCTIONS_ELSEWHERE else alike:
        usage = USAGE.get(meant, "...")
        if meant in ("fmax", "fmin", "fmod"):
            continue
        if "..." in usage or given == len(re.findall(r"\w+", usage)):
            rare = meant not in USAGE and name.lower() != meant
            yield _rename(site, _calls(site), meant, min(prior, EVEN) if rare else prior, guess=prior < FEW_SLIPS)


@mistake(
    *UNKNOWN_FUNCTION,
    says="There is no function called `{name}`. Did you mean `{meant}`?",
    hint="There is no function called `{name}`. Compare it with the functions in this file.",
    exempt=(Guard.REDIRECTS_CALL,),
    example="int half(int n) { return n / 2; }\nint main(void) { return «hlaf¦half»(4); }",
    correct=[
        "int sum2(int n);\nint sum(int n) { return n; }\nint main(void) { return sum(1) + sum2(3); }",
        "int getMax(int n) { return n; }\nint main(void) { return getMax(1) - getMin(1); }",
    ],
)
def misspelt_function(site: Site) -> Iterator[Reading]:
    code, name, own = site.code, site["name"], functions_called(site.code, site["name"])
    if name in NAMES or definitions(code, name) or code[site.at + 1] != "(":
        return
    given = len(code.arguments(site.at + 1))
    defined = [found for at in code.functions for found in definitions(code, code[at])]
    fitting = {found.name for found in defined if len(parameters(code, found)) == given} - {"main"}
    fitting |= {other for other, found in site.scope.items() if found.node.type == "preproc_function_def"}
    for likeness, meant in nearest(name, fitting):
        # A sibling, or a function with a prototype of its own, is yet to be written, unless the other is never called.
        unused = code.uses[meant] <= len(functions_called(code, meant))
        if unused or not (own or are_siblings(name, meant)):
            numbered = name.rstrip("0123456789") == meant.rstrip("0123456789")
            guess = likeness < FEW_SLIPS or (numbered and not unused)
            yield _rename(site, _calls(site), meant, max(likeness, LIKELY if unused else REMOTE), guess)


@mistake(
    "missing-main",
    says="A program starts at `main`, spelt exactly so, but this one has only `{here}`.",
    hint="No function here has the name at which a program starts. Check how `{here}` is spelt.",
    title="Rename `{here}` to `main`",
    example="int «Main¦main»(void) { return 0; }",
)
def misspelt_main(site: Site) -> Iterator[Reading]:
    if site.diagnostic.code == "link.main" and site.word:
        yield Reading(site.edit.swap([site.at], "main"), CERTAIN)
