"""A type, or an array's brackets, written where only a value can stand."""

from collections.abc import Iterator

from unstuck.analysis.code import ASSIGNMENTS, OPERATORS, PRIMITIVES, Code
from unstuck.mistakes.mistake import SYNTAX, Only, mistake
from unstuck.mistakes.reading import CERTAIN, POSSIBLE, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site

_BEFORE_VALUE = OPERATORS | ASSIGNMENTS | {"(", ",", "[", "return"}


def _is_header(code: Code, opener: int) -> bool:
    """Whether these parentheses declare parameters."""
    typed = code[opener - 2] in PRIMITIVES or code.kind(opener - 2) == "name"
    return code.function(opener) < 0 or typed or code[code.partner.get(opener, -2) + 1] in ("{", "throws", "->")


@mistake(
    SYNTAX,
    says="`{name}[]` is not a value. For the whole array, write `{name}` alone.",
    hint="`{name}[]` is not a value. Is the whole array meant here, or one element?",
    title="Write `{name}` without its brackets",
    exempt=(Guard.DROPS_MUCH, Guard.DROPS_WORDS),
    example=[
        Only("c", "int first(int a[]) { return a[0]; }\nint main(void) {\n    int a[1];\n    return first(a«[]¦»);\n}"),
        Only("java", "static int[] same(int[] all) {\n    return all«[]¦»;\n}"),
    ],
)
def empty_subscript(site: Site) -> Iterator[Reading]:
    code, names = site.code, []
    for name in site.on_line:
        used = code[name - 1] in _BEFORE_VALUE and code[name - 1] != "*" and not _is_declared_here(code, name)
        if code.kind(name) == "name" and code[name + 1] + code[name + 2] == "[]" and used:
            names.append(name)
    empty: list[int] = []
    for at in (name + 1 for name in names):
        # A size comes along when a parameter such as `grid[][5]` is copied.
        while code[at] == "[" and (code[at + 1] == "]" or (code.kind(at + 1) == "number" and code[at + 2] == "]")):
            empty += range(at, code.partner[at] + 1)
            at = code.partner[at] + 1
    if empty:
        whole = code[empty[-1] + 1] in (",", ")", ".") or (code[empty[-1] + 1] == ";" and code.grammar.has_classes)
        yield Reading(
            site.edit.swap(empty, ""), VERY_LIKELY if whole else POSSIBLE, guess=not whole, name=code[names[0]]
        )


def _is_declared_here(code: Code, name: int) -> bool:
    opener = code.parent(name)
    if code[opener] == "(":
        return code.kind(name + 3) == "name" or (code.kind(opener - 1) == "name" and _is_header(code, opener))
    return code[name - 1] == ","


@mistake(
    SYNTAX,
    says="To convert a value, the type goes in parentheses: `({type}){value}`.",
    hint="`{type}` is a type, and cannot be called. Look up how a cast is written.",
    title="Write the cast as `({type})`",
    example=[
        "double mean = «double¦(double)»(a) / b;",
        Only("java", "a = «int¦(int)» Math.sqrt(b);"),
        "double mean = («double¦(double)»(a) - 1) / «double¦(double)»(b + 1);",
    ],
)
def cast_like_a_call(site: Site) -> Iterator[Reading]:
    code = site.code
    casts = [at for at in site.on_line if code[at] in PRIMITIVES and code[at - 1] in _BEFORE_VALUE]
    grouped = [at for at in casts if code[at + 1] == "(" and code[at + 2] != "*" and at + 1 in code.partner]
    if casts := [at for at in casts if at in grouped or (code[at + 1] == "Math" and code[at - 1] != "(")]:
        edits = tuple(edit for at in casts for edit in site.edit.wrap(at, at + 1, "(", ")"))
        value = code.quote(casts[0] + 1, code.partner.get(casts[0] + 1) or code.operand_end(casts[0] + 1))
        yield Reading(edits, CERTAIN, reach=code.end_of_line(site.at), type=code[casts[0]], value=value)


@mistake(
    SYNTAX,
    says="`{name}` is used here, not declared, so leave out the type `{type}`.",
    hint="`{name}` is used here, not declared. A type is written only where a name is declared.",
    title="Write `{name}` without its type",
    exempt=(Guard.DROPS_MUCH, Guard.DROPS_WORDS),
    example=[
        "a = b + «int ¦»a;",
        Only("c", "a = abs(«int ¦»b);"),
        Only("c", 'char text[] = "1";\na = atoi(«char *¦»text);'),
        Only("java", "a = Math.max(«int ¦»a, «int ¦»b);"),
        Only("java", "static int one(String s) {\n    return one(«String ¦»s);\n}"),
    ],
)
def type_before_value(site: Site) -> Iterator[Reading]:
    code, types = site.code, []
    for at in site.on_line:
        name = at + 3 if code[at + 1] + code[at + 2] == "[]" else at + 1
        opener = code.parent(at)
        if code[name] == "*" and code.kind(opener - 1) == "name":
            name += 1
        declares = code[opener - 1] in ("for", "catch", "try") or code[at - 1] in (">", "*")
        if code[opener] == "(" and code.kind(opener - 1) == "name":
            declares = _is_header(code, opener)
        elif code[at - 1] == ",":
            declares = True
        is_type = code[at] in PRIMITIVES or (code.grammar.has_classes and code[at][:1].isupper())
        if is_type and code.kind(name) == "name" and code[at - 1] in _BEFORE_VALUE and not declares:
            types.append(range(at, name))
    if types:
        edits = tuple(edit for written in types for edit in site.edit.replace(written.start, written.stop))
        for name in (written.stop for written in types if code[written.stop + 1] + code[written.stop + 2] == "[]"):
            edits += site.edit.swap([name + 1, name + 2], "")
        known = all(code.uses[code[written.stop]] > 1 for written in types)
        title = "Write the {count} values without their types" if len(types) > 1 else ()
        about = {"type": code.quote(types[0].start, types[0].stop - 1), "name": code[types[0].stop]}
        reach = code.end_of_line(site.at)
        yield Reading(
            edits, VERY_LIKELY if known else POSSIBLE, title=title, reach=reach, count=len(types), about=about
        )
