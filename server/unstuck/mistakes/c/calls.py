"""Calls with too few arguments, too many, one of the wrong type, or no end."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from unstuck import messages
from unstuck.analysis.c.formats import letters_for
from unstuck.analysis.c.library import USAGE
from unstuck.analysis.c.statements import functions_called, is_definition, parameters
from unstuck.analysis.c.types import TEXT, TYPE_WORDS, base, declared_type, rank, type_of
from unstuck.analysis.code import COMPARISONS, Code
from unstuck.analysis.likeness import likeness
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.shared.brackets import lonely, opening, statement_end
from unstuck.mistakes.site import Site
from unstuck.source.scopes import Declaration, declarations
from unstuck.source.splice import comma
from unstuck.source.text import Edit
from unstuck.wording import count

_COUNTS = "`{header}` takes {wanted}, but this call gives it {given}."
_MOST_SPARE = 3


class _Call(NamedTuple):
    name: int
    given: list[range]
    wanted: list[Declaration]
    """The parameters of the student's own function. Empty for the library's."""
    about: dict[str, Any]


def _call(site: Site) -> _Call | None:
    code = site.code
    name = site.at if site.word == site["name"] else code.parent(site.at) - 1
    if site.word == ")" and site.at in code.partner:
        name = code.partner[site.at] - 1
    if code[name + 1] != "(" or name + 1 not in code.partner:
        return None
    given = code.arguments(name + 1)
    about = {"callee": code[name], "given": str(len(given) or "none")}
    for found in sorted(functions_called(code, code[name]), key=is_definition)[-1:]:
        at, (start, end) = code.index(found.start), site.document.syntax.span(found.node)
        wanted = [each for each in declarations(site.document) if each.kind == "parameter" and start < each.start < end]
        about |= {"header": code.quote(at, code.partner.get(at + 1, at))}
        return _Call(name, given, wanted, about | {"wanted": count(len(parameters(code, found)), "argument")})
    return _Call(name, given, [], about)


def _fits(given: str, wanted: str) -> bool:
    """As far as we know the types."""
    return not given or (rank(given) == rank(wanted) and (not rank(given) or base(given) == base(wanted)))


def _all_fit(code: Code, given: list[range], wanted: list[Declaration]) -> bool:
    types = (type_of(code, each.start, each.stop - 1) for each in given)
    return all(map(_fits, types, (declared_type(code, each) for each in wanted)))


@mistake(
    "wrong-argument-count",
    says=(_COUNTS, "This call gives `{callee}` too {how} arguments. It is used as `{usage}`."),
    hint=(_COUNTS, "This call gives `{callee}` too {how} arguments."),
    example=["int half(int n) { return n / 2; }\nint main(void) { return half(); }", "a = abs();"],
)
def argument_count(site: Site) -> Iterator[Reading]:
    if (call := _call(site)) and (call.wanted or "header" in call.about or site.code[call.name] in USAGE):
        name = site.code[call.name]
        yield Reading(prior=EVEN, usage=f"{name}({USAGE.get(name, '')})", about=call.about)


@mistake(
    "wrong-argument-count",
    says="`{header}` takes {wanted}, but this call gives it {given}. Perhaps `{added}` is missing.",
    hint="`{callee}` takes {wanted}, but this call gives it {given}.",
    title="Also pass `{added}`",
    guess=True,
    example="int last(int v[], int n) { return v[n - 1]; }\n"
    "int main(void) {\n    int n = 1, v[1] = {0};\n    return last(v«¦, n»);\n}",
)
def missing_argument(site: Site) -> Iterator[Reading]:
    code, call = site.code, _call(site)
    if call is None or not (short := len(call.wanted) - len(call.given)) > 0:
        return
    passed, separator = {code[each.start] for each in call.given if len(each) == 1}, comma(site.document)
    free = {name: found for name, found in site.scope.items() if found.kind in ("variable", "parameter")}
    free = {name: found for name, found in free.items() if name not in passed}
    for position in range(len(call.given) + 1):
        missing = call.wanted[position : position + short]
        if not _all_fit(code, call.given, call.wanted[:position] + call.wanted[position + short :]):
            continue
        options = [(LIKELY, [each.name for each in missing])] if all(each.name in free for each in missing) else []
        if short == 1 and not options:
            fitting = [name for name, found in free.items() if _fits(found.type, missing[0].type) and found.type]
            fitting.sort(key=lambda name: -likeness(name, missing[0].name))
            only = len(fitting) == 1 or rank(missing[0].type)
            options = [(POSSIBLE if only else UNLIKELY, [name]) for name in fitting[:_MOST_SPARE]]
        for prior, names in options:
            added, last = separator.join(names), position == len(call.given)
            at = code.start(code.partner[call.name + 1] if last else call.given[position].start)
            text = (separator if call.given else "") + added if last else added + separator
            yield Reading(
                (Edit(at, at, text),), prior if last or prior == LIKELY else prior / 2, added=added, about=call.about
            )


@mistake(
    "wrong-argument-count",
    says="`{header}` takes {wanted}, but this call gives it {given}. Perhaps `{extra}` is the one too many.",
    hint="`{callee}` takes {wanted}, but this call gives it {given}.",
    title="Do not pass `{extra}` to `{callee}`",
    exempt=(Guard.DROPS_WORDS,),
    guess=True,
    example="int half(int n) { return n / 2; }\nint main(void) {\n    int n = 4, k = 2;\n    return half(n«, k¦»);\n}",
)
def surplus_argument(site: Site) -> Iterator[Reading]:
    code, call = site.code, _call(site)
    if call is None or "header" not in call.about or len(call.given) != len(call.wanted) + 1:
        return
    for part in (each for each in call.given if len(each) == 1):
        rest = [each for each in call.given if each is not part]
        if _all_fit(code, rest, call.wanted):
            named = all(code[each.start] == wanted.name for each, wanted in zip(rest, call.wanted, strict=True))
            commas = [part.start - 1 if part is not call.given[0] else part.stop] if rest else []
            prior = POSSIBLE if part is call.given[-1] else UNLIKELY
            edits = site.edit.replace(min([part.start, *commas]), max([part.start, *commas]) + 1)
            yield Reading(edits, LIKELY if named else prior, extra=code[part.start], about=call.about)


@mistake(
    "wrong-argument-count",
    says="`{callee}` is not used with these arguments. Here, write `{meant}`.",
    hint="`{callee}` is not used with these arguments. Look up what it takes and what it gives.",
    title="Write `{meant}`",
    exempt=(Guard.REDIRECTS_CALL, Guard.DROPS_WORDS),
    example=[
        "«getchar(a)¦a = getchar()»;",
        "int *p = «calloc¦malloc»(sizeof(int));",
        '#include <string.h>\nint main(void) {\n    char s[] = "a";\n    return strlen(«¦s»);\n}',
    ],
)
def library_call_miswritten(site: Site) -> Iterator[Reading]:
    code, call = site.code, _call(site)
    if call is None or "header" in call.about:
        return
    name, closer = code[call.name], code.partner[call.name + 1]
    inside, texts = code.source(call.name + 2, closer), [n for n, found in site.scope.items() if found.type in TEXT]
    meant = {
        ("getchar", 1): ["getchar()" if code[call.name - 1] == "=" else f"{inside.lstrip('&')} = getchar()"],
        ("putchar", 0): ["getchar()"] if code[call.name - 1] == "=" else [],
        ("calloc", 1): [f"malloc({inside})"],
        ("malloc", 2): [f"calloc({inside})"],
        ("strlen", 0): [f"strlen({text})" for text in texts[:_MOST_SPARE]],
    }.get((name, len(call.given)), [])
    for text in meant:
        edit = Edit(code.start(call.name), code.end(closer), text)
        yield Reading((edit,), LIKELY / len(meant), guess=len(meant) > 1, callee=name, meant=text)


@mistake(
    "wrong-arguments",
    says="`{callee}` takes {wanted:a} here, but `{value}` is {given:a}.",
    hint="`{callee}` takes {wanted:a} here, but `{value}` is {given:a}.",
    example=[
        "puts(a);",
        'printf(«¦"%d", »a);',
        "void reset(int *n) { *n = 0; }\nint main(void) {\n    int n = 1;\n    reset(«¦&»n);\n    return n;\n}",
    ],
)
def argument_of_other_type(site: Site) -> Iterator[Reading]:
    code, opener = site.code, site.code.parent(site.at)
    noted = (messages.read(note.message, "c").fields for note in site.diagnostic.notes)
    types = next((fields for fields in (site.said.fields, *noted) if "wanted" in fields and "given" in fields), None)
    while code[opener] == "[" or (code[opener] == "(" and code.kind(opener - 1) != "name"):
        opener = code.parent(opener)
    argument = next((each for each in code.arguments(opener) if site.at in each), None)
    if types is None or argument is None or code[opener] != "(":
        return
    wanted, given = types["wanted"].removesuffix("restrict").strip(), types["given"]
    value, callee = code.quote(argument[0], argument[-1]), code[opener - 1]
    if callee in ("printf", "scanf") and argument.start == opener + 1:
        says = (
            '`{callee}` takes a format in double quotes first, as in `{callee}("%d", ...)`, but `{value}` is {given:a}.'
        )
        if callee == "printf" and code[argument.stop] == ")" and (letters := letters_for(given, reads=False)):
            says = '`printf` takes a format first, and then the values for it: `printf("%{letters}", {value})`.'
            edit = Edit(code.start(argument.start), code.start(argument.start), f'"%{letters}"{comma(site.document)}')
            hint, title = (
                "`printf` takes a format first, but `{value}` is {given:a}.",
                "Print `{value}` with `%{letters}`",
            )
            yield Reading((edit,), says=says, hint=hint, title=title, letters=letters, value=value, given=given)
        else:
            yield Reading(says=says, callee=callee, wanted=wanted, given=given, value=value)
        return
    if wanted == f"{given} *" and code.kind(argument.start) == "name" and code.operand_end(argument[0]) == argument[-1]:
        yield Reading(
            site.edit.insert(argument.start, "&"),
            VERY_LIKELY,
            says="`{callee}` takes {wanted:a} here, but `{value}` is {given:a}. To pass its address, write `&{value}`.",
            hint="`{callee}` takes an address here, but `{value}` is only a value.",
            title="Pass the address `&{value}`",
            guess=len(argument) > 1 or given == "char",
            callee=callee,
            wanted=wanted,
            given=given,
            value=value,
        )
    yield Reading(prior=EVEN, callee=callee, wanted=wanted, given=given, value=value)


@mistake(
    "missing-expression",
    says="`{called}` needs a number of bytes, and `{type}` is a type. Its size is `sizeof({type})`.",
    hint="`{called}` needs a number of bytes, and `{type}` is a type.",
    title="Write `sizeof({type})`",
    example=[
        "int *p = calloc(a, «int¦sizeof(int)»);",
        "struct node { int v; } *p = malloc(a * «struct node¦sizeof(struct node)»);",
    ],
)
def type_for_its_size(site: Site) -> Iterator[Reading]:
    code, first = site.code, site.at
    stop = first
    while code[stop] in TYPE_WORDS or code[stop - 1] == "struct" or code[stop] + code[stop + 1] in ("*)", "*,"):
        stop += 1
    bare = stop > first and code[first - 1] != "sizeof" and code[stop] in (")", ",", "*")
    if bare and site["called"] in ("malloc", "calloc", "realloc"):
        yield Reading(site.edit.wrap(first, stop, "sizeof(", ")"), CERTAIN, type=code.quote(first, stop - 1))


@mistake(
    SYNTAX,
    says="`{opening}` is not closed before the `{sign}`, so it takes in the whole comparison. Add `)` there.",
    hint="Line {line} opens more brackets than it closes. Where should `{opening}` end?",
    title="Add `)` before `{sign}`",
    example="if (abs(a - b«¦)» <= abs(b)) a = 1;",
)
def call_open_before_comparison(site: Site) -> Iterator[Reading]:
    """A condition compares what a call gives far more often than it passes a comparison."""
    code = site.code
    for opener in (at for at in lonely(site, "(") if code[at - 1] in ("if", "while")):
        for at in (at for at in range(opener, statement_end(code, opener)) if code[at] in COMPARISONS):
            call = code.parent(at)
            if call > opener and code[call] == "(" and code.kind(call - 1) == "name":
                about = {"opening": opening(code, call), "line": code.line(opener), "sign": code[at]}
                yield Reading(site.edit.insert(at, ")"), CERTAIN, reach=code.end_of_line(opener), about=about)
