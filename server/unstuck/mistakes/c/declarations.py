"""Declarations that are repeated or miswritten, and types that C does not have."""

from collections.abc import Iterator

from unstuck.analysis.c.library import include
from unstuck.analysis.c.statements import body_around, declarator, type_before
from unstuck.analysis.c.types import TAGS, TYPE_WORDS, tag_of
from unstuck.analysis.c.uses import USUAL_SIZE, after_subscripts, is_changed, mentions
from unstuck.analysis.code import ASSIGNMENTS, OPERATORS, Code
from unstuck.analysis.likeness import nearest
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.scopes import Declaration
from unstuck.source.splice import remove
from unstuck.source.text import Edit

_TWICE = ("declared-twice", "conflicting-types")
_UNKNOWN_TYPE = ("unknown-type", "undeclared-name")
_ALREADY = "`{name}` is already declared on line {line}."


def _earlier(site: Site) -> Declaration | None:
    """The variable or parameter that the reported name declares again."""
    found = site.code.lookup(site.word, site.code.start(site.at) - 1) if site.word == site["name"] else None
    return found if found and found.kind in ("variable", "parameter") and site.code[site.at + 1] != "(" else None


def _line(site: Site, found: Declaration) -> int:
    return site.document.lines.line_of(found.start) + 1


def _same_type(site: Site, earlier: Declaration) -> bool:
    again = site.code.lookup(site.word, site.code.start(site.at))
    return again is not None and again.type == earlier.type


@mistake(
    *_TWICE,
    says="`{name}` is already declared on line {line}. To give it a new value, leave out the type.",
    hint=_ALREADY,
    title="Assign to `{name}` without declaring it again",
    exempt=(Guard.DROPS_MUCH, Guard.DROPS_WORDS),
    example='int c = 1;\nprintf("%d\\n", c);\n«int ¦»c = 2;',
)
def declared_to_assign(site: Site) -> Iterator[Reading]:
    code, at, earlier = site.code, site.at, _earlier(site)
    if earlier and code[at + 1] == "=" and (written := type_before(code, at)):
        alone, same = code[declarator(code, at).stop] == ";", _same_type(site, earlier)
        prior = LIKELY if alone and same else UNLIKELY
        yield Reading(site.edit.replace(written.start, at), prior, guess=not same, line=_line(site, earlier))


def without_declarator(code: Code, name: int) -> tuple[Edit, ...]:
    """Takes a name out of its list, or the whole declaration if it is the only one."""
    own, written = declarator(code, name), type_before(code, name)
    if code[own.start - 1] == ",":
        return code.edit.replace(own.start - 1, own.stop)
    if written and code[own.stop] == ",":
        return (Edit(code.start(own.start), code.start(own.stop + 1), ""),)
    return code.edit.replace(written.start, own.stop + 1) if written and code[own.stop] == ";" else ()


@mistake(
    *_TWICE,
    says="`{name}` is declared twice. Remove `{declarator}` from line {line}.",
    hint="`{name}` is declared twice.",
    title="Remove `{declarator}` from line {line}",
    exempt=(Guard.DROPS_MUCH, Guard.DROPS_WORDS),
    example='int c, d«, c¦»;\nscanf("%d %d", &c, &d);',
)
def declared_twice(site: Site) -> Iterator[Reading]:
    code, at, earlier = site.code, site.at, _earlier(site)
    if earlier is None:
        return
    first, same = code.index(earlier.start), _same_type(site, earlier)
    unused = not mentions(code, site.word, range(first + 1, at))
    if ("[" in earlier.type and code[at + 1] != "[") or ("[" not in earlier.type and code[at + 1] == "["):
        later = mentions(code, site.word, range(at + 1, body_around(code, at).stop))
        if len({code[use + 1] == "[" for use in later}) > 1:
            return
    for name, prior in ((at, LIKELY if same else POSSIBLE), (first, LIKELY if unused else 0)):
        own = declarator(code, name)
        value = code.source(after_subscripts(code, name), own.stop).lstrip("= ")
        removable = value == "" or (value.isdigit() and name == first and code[at + 1] == "=")
        if prior and removable and (name == at or earlier.kind == "variable"):
            about = {"declarator": code.quote(own[0], own[-1]), "line": code.line(name)}
            if edits := without_declarator(code, name):
                yield Reading(edits, prior, guess=not same and not (name == first and unused), about=about)


@mistake(
    *_TWICE,
    says="`{name}` is already declared on line {line}, with another type. One of the two needs a name of its own.",
    hint=_ALREADY,
    title="Rename one `{name}` to `{name}2`",
    guess=True,
    example="int «c¦c2» = 2;\nint c[9];\nc[0] = «c¦c2»;",
)
def one_name_for_two(site: Site) -> Iterator[Reading]:
    code, at, earlier = site.code, site.at, _earlier(site)
    if earlier is None or _same_type(site, earlier) or code.uses[f"{site.word}2"]:
        return
    first = code.index(earlier.start)
    uses = mentions(code, site.word, range(first, max(body_around(code, at).stop, at + 1)))
    # Of an array and a number, the uses show which is which.
    if (code[at + 1] == "[") != (code[first + 1] == "["):
        uses = [use for use in uses if code[use + 1] != "["]
    else:
        uses = [use for use in uses if use >= at]
    yield Reading(site.edit.swap(uses, f"{site.word}2"), EVEN, line=_line(site, earlier))


@mistake(
    *_TWICE,
    says="`{name}` is already declared on line {line}. One of the two needs another name.",
    hint=_ALREADY,
    title="Rename this `{name}` to `{name}2`",
    guess=True,
    example=[
        "enum first { X };\nenum second { «X¦X2» };",
        "int one(void) { return 1; }\nint one(void) { return 2; }\n// main",
    ],
)
def name_is_taken(site: Site) -> Iterator[Reading]:
    before = [each for each in site.code.declared.get(site["name"], ()) if each.start < site.code.start(site.at)]
    for found in [each for each in before if site.diagnostic.start <= each.scope[1]][-1:]:
        if found.kind != "function" or site.kind == "declared-twice":
            place = site.mark(site.code.index(found.start), "It is first declared here.")
            if found.kind == "constant" and site.word == found.name:
                yield Reading(site.edit.swap([site.at], f"{found.name}2"), LIKELY, place=place, line=_line(site, found))
            yield Reading(prior=EVEN, place=place, line=_line(site, found))


@mistake(
    "assignment-to-constant",
    says="`{name}` is `const`, so it cannot be changed. Remove the `const`, or use another variable.",
    hint="`{name}` is `const`, so it cannot be changed.",
    title="Remove `const` from `{name}`",
    guess=True,
    example="«const ¦»int limit = 2;\nlimit = 3;",
)
def constant_changed(site: Site) -> Iterator[Reading]:
    found, syntax = site.scope.get(site["name"]), site.document.syntax
    if found and len(found.node.children_by_field_name("declarator")) == 1:
        for qualifier in (child for child in found.node.children if syntax.text(child) == "const"):
            yield Reading((remove(site.document, *syntax.span(qualifier)),), LIKELY)


@mistake(
    SYNTAX,
    says="A pointer is declared with its star before its name: `*{pointer}`.",
    hint="Look at where the star stands in the declaration of `{pointer}`.",
    title="Write the pointer as `*{pointer}`",
    example="int «p*¦*p» = NULL;",
)
def star_after_name(site: Site) -> Iterator[Reading]:
    code = site.code
    if site.word in ("*=", "*") and code[site.at - 2] in TYPE_WORDS:
        late = [at for at in site.on_line if (code[at] + code[at + 1])[:2] in ("*=", "*,", "*;")]
        edits = tuple(Edit(code.start(at - 1), code.end(at), f"*{code[at - 1]}{code[at][1:]}") for at in late)
        if edits:
            yield Reading(edits, pointer=code[site.at - 1])


@mistake(
    SYNTAX,
    says="`==` compares. To give `{before}` its starting value, write a single `=`.",
    hint="`==` compares, but this line declares `{before}`.",
    title="Give `{before}` its value with `=`",
    example="int c «==¦=» 0;",
)
def comparison_in_declaration(site: Site) -> Iterator[Reading]:
    if site.word == "==" and _is_declared_name(site.code, site.at - 1):
        yield Reading(site.edit.swap([site.at], "="), CERTAIN)


def _is_declared_name(code: Code, name: int) -> bool:
    first, before = code.statement_start(name), declarator(code, name).start - 1
    listed = code[before] == "," and code[first] in TYPE_WORDS and code.parent(name) == code.parent(first)
    return code.kind(name) == "name" and (listed or code[before] in TYPE_WORDS)


@mistake(
    SYNTAX,
    says="`{written}` stands where a declaration needs a plain name, of only letters, digits and `_`. "
    "A calculation needs no type in front.",
    hint="`{written}` stands where a declaration needs a plain name.",
    example="int c, c + a = 1;",
)
def calculation_in_declaration(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    calculates = site.word in (OPERATORS | ASSIGNMENTS) - {"=", "=="} and code[code.parent(at) - 1] != "for"
    if calculates and _is_declared_name(code, at - 1):
        yield Reading(prior=EVEN, written=code.quote(at - 1, code.operand_end(at + 1)))


@mistake(
    SYNTAX,
    "two-types",
    "unknown-type",
    says="The definition of `{type}` needs a `;` after its closing `}}`.",
    hint="The definition of `{type}` is not ended.",
    title="Add `;` after the definition of `{type}`",
    example="struct point { int x; }«¦;»\nint main(void) { return 0; }",
)
def struct_without_semicolon(site: Site) -> Iterator[Reading]:
    code = site.code
    for closer in (at for at in site.nearby if code[at] == "}" and at < site.at and at in code.partner):
        brace = code.partner[closer]
        if {code[brace - 1], code[brace - 2]} & set(TAGS) and code.kind(closer + 1) == "keyword":
            named = code.quote(code.statement_start(brace), brace - 1)
            yield Reading(site.edit.insert(closer + 1, ";"), CERTAIN, reach=code.end(site.on_line[-1]), type=named)


@mistake(
    "missing-semicolon",
    says="A struct's member cannot have a starting value. Set `{before}` in each variable of that struct.",
    hint="A struct's member cannot have a starting value.",
    example="struct point { int x = 0; };",
)
def member_with_value(site: Site) -> Iterator[Reading]:
    code, brace = site.code, site.code.parent(site.at)
    if site.word == "=" and "struct" in (code[brace - 1], code[brace - 2]):
        yield Reading(reach=code.end(code.partner.get(brace, site.at)))


def _as_types(site: Site) -> list[int]:
    """Where the unknown name stands as a type."""
    code = site.code
    places = mentions(code, site["name"], range(len(code)))
    typed = [
        at
        for at in places
        if code.kind(at + 1) == "name"
        or (code[at + 1] == "*" and (code[at + 2] in (")", "*") or code[at - 1] in (";", "{", "}", "(", ",", "")))
        or (code[at - 2], code[at + 1]) == ("sizeof", ")")
    ]
    return typed if site.at in typed else []


@mistake(
    *_UNKNOWN_TYPE,
    says="In C this type is called `{tag} {name}`, with the word `{tag}` each time, unless a `typedef` names it.",
    hint="`{name}` alone is not the name of a type. Look at how it is defined.",
    title="Write the type as `{tag} {name}`",
    example=[
        "struct point { int x; };\nint main(void) {\n    «¦struct »point p = {1};\n    return p.x;\n}",
        "enum day { MON, TUE };\nint main(void) {\n    «¦enum »day first = MON;\n    return first;\n}",
    ],
)
def struct_without_keyword(site: Site) -> Iterator[Reading]:
    code = site.code
    if (tag := tag_of(code, site["name"])) and (places := _as_types(site)):
        yield Reading(tuple(Edit(code.start(at), code.start(at), f"{tag} ") for at in places), CERTAIN, tag=tag)


@mistake(
    *_UNKNOWN_TYPE,
    "incomplete-type",
    says="No type is called `{name}`. Did you mean `{meant}`?",
    hint="No type is called `{name}`. Compare it with the types defined above.",
    title="Change `{name}` to `{meant}`",
    example=["typedef int Mark;\n«mark¦Mark» best = 1;", "struct point { int x; };\nstruct «piont¦point» p;"],
)
def misspelt_type(site: Site) -> Iterator[Reading]:
    if site.kind == "incomplete-type":
        yield from _other_tags(site)
        return
    types = [name for name, found in site.scope.items() if found.kind == "type"]
    for likeness, meant in nearest(site["name"], types, EVEN) if _as_types(site) else ():
        yield Reading(site.edit.swap(_as_types(site), meant), likeness, meant=meant)


def _other_tags(site: Site) -> Iterator[Reading]:
    code = site.code
    tags = [at + 1 for at, text in enumerate(code.texts) if text == "struct" and code.kind(at + 1) == "name"]
    defined = {code[at] for at in tags if code[at + 1] == "{"}
    for name in {code[at] for at in tags if at in site.on_line} - defined:
        uses, says = [at for at in tags if code[at] == name], "No `struct {name}` is defined. Did you mean `{meant}`?"
        hint = "No `struct {name}` is defined. Compare it with the structs above."
        for alike, meant in nearest(name, defined, 0):
            edits, prior = site.edit.swap(uses, meant), max(alike, EVEN / len(defined))
            yield Reading(edits, prior, says=says, hint=hint, guess=alike < EVEN, name=name, meant=meant)


@mistake(
    *_UNKNOWN_TYPE,
    says="C has no `{name}` type. Text is kept in an array of `char`, or pointed to, as in `{meant}`.",
    hint="C has no `{name}` type. How does it keep text?",
    title="Declare it as `{meant}`",
    example=['«string ¦const char *»name = "Ada";\nputs(name);', '«string name¦char name[]» = "ada";\nname[0] = 65;'],
    choice="«string name¦char name[100]»;",
)
def string_type(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    if site.word.lower() != "string" or code.kind(at + 1) != "name":
        return
    meant, uses = f"const char *{code[at + 1]}", mentions(code, code[at + 1], body_around(code, at))
    if code[at + 2] in (";", "["):
        meant = f"char {code[at + 1]}" + (f"[{USUAL_SIZE}]" if code[at + 2] == ";" else "")
    elif any(code[use + 1] == "[" and is_changed(code, use) for use in uses):
        meant = f"char {code[at + 1]}[]"
    yield Reading((Edit(code.start(at), code.end(at + 1), meant),), guess=code[at + 2] in (";", "["), meant=meant)


@mistake(
    *_UNKNOWN_TYPE,
    says="C has no `{name}` type. Write `bool`, with `#include <stdbool.h>`.",
    hint="C has no `{name}` type. Look up its name for true-or-false values.",
    title="Use `bool` from `<stdbool.h>`",
    example="«¦#include <stdbool.h>\n»int main(void) {\n    «boolean¦bool» done = 0;\n    return done;\n}",
)
def boolean_type(site: Site) -> Iterator[Reading]:
    if site.word in ("boolean", "Boolean", "Bool", "BOOL") and (places := _as_types(site)):
        yield Reading(include(site.document, "stdbool.h") + site.edit.swap(places, "bool"), VERY_LIKELY)


@mistake(
    "two-types",
    says="There is no `{written}` type. For numbers with a fraction, write `{meant}`.",
    hint="There is no `{written}` type. Look up the types for numbers with a fraction.",
    title="Write `{written}` as `{meant}`",
    exempt=(Guard.DROPS_WORDS,),
    example=["«long float¦double» far = 1.5;", "«unsigned ¦»double time = 1.5;"],
)
def real_type_with_modifier(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in site.near:
        if code[at] in ("float", "double") and code[at - 1] in ("long", "short", "signed", "unsigned"):
            meant = "double" if code[at - 1] == "long" else code[at]
            edit = Edit(code.start(at - 1), code.end(at), meant)
            yield Reading((edit,), CERTAIN, written=code.quote(at - 1, at), meant=meant)


@mistake(
    SYNTAX,
    says="The names in an `enum` are separated by `,`, not by `;`.",
    hint="Look at what separates the names in this `enum`.",
    title="Separate the names in the `enum` with `,`",
    exempt=(Guard.DROPS_MUCH,),
    example="enum day { MON«;¦,» TUE«;¦,» WED };",
)
def semicolons_in_enum(site: Site) -> Iterator[Reading]:
    code, brace = site.code, site.code.parent(site.at)
    if site.word == ";" and code[brace] == "{" and "enum" in (code[brace - 1], code[brace - 2]):
        inside = code.children(brace)
        if brace in code.partner and all(code.kind(at) != "keyword" and code[at] != "(" for at in inside):
            edits = site.edit.swap((at for at in inside if code[at] == ";"), ",")
            yield Reading(edits, CERTAIN, reach=code.end(code.partner[brace]))
