"""The members of structs."""

from collections.abc import Iterator
from dataclasses import replace

from unstuck.analysis.c.statements import loops_around
from unstuck.analysis.c.types import declared_type, element, is_struct, rank, type_of
from unstuck.analysis.code import COMPARISONS, Code
from unstuck.analysis.likeness import likeness
from unstuck.mistakes.mistake import mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, REMOTE, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.scopes import declarations
from unstuck.source.text import Edit

_MOST_MEMBERS = 6


@mistake(
    "unknown-member",
    says="`{of}` has no member called `{name}`. Did you mean `{meant}`?",
    hint="`{of}` has no member called `{name}`. Compare it with the names in its definition.",
    title="Change `{name}` to `{meant}`",
    example="struct box { int width; } p;\np.«widht¦width» = 1;",
)
def misspelt_member(site: Site) -> Iterator[Reading]:
    code, name = site.code, site["name"]
    fields = [found for found in declarations(site.document) if found.kind == "field"]
    tag = site["of"].removeprefix("struct ")
    braces = {found.name: code.parent(code.index(found.start)) for found in fields}
    own = [field for field, brace in braces.items() if tag in (code[brace - 1], code[code.partner.get(brace, -2) + 1])]
    uses = [at for at in site.on_line if code[at] == name and code[at - 1] in (".", "->")]
    for alike, meant in sorted(((likeness(name, each), each) for each in own or braces), reverse=True)[:_MOST_MEMBERS]:
        if uses and (own or alike):
            yield Reading(site.edit.swap(uses, meant), max(alike, REMOTE), guess=alike < EVEN, meant=meant)


def _same_signs(site: Site, sign: str) -> list[int]:
    """Each on this line of which the compiler says the same."""
    alike = (replace(site, diagnostic=error) for error in site.errors)
    blamed = (other.at for other in alike if other.line == site.line and other.kind == site.kind)
    return [at for at in sorted({site.at, *blamed}) if site.code[at] == sign]


@mistake(
    "dot-on-pointer",
    says="`{left}` is a pointer, so its members are reached with `->`: `{left}->{right}`.",
    hint="`{left}` is a pointer to a struct, not a struct.",
    title="Use `->` after each pointer on this line",
    exempt=(Guard.DROPS_MUCH,),
    example="struct point { int x; };\nint get(struct point *p) { return p«.¦->»x; }\nint main(void) { return 0; }",
)
def dot_on_pointer(site: Site) -> Iterator[Reading]:
    if site.word == "." and not _starred(site) and not _follows_an_array(site):
        yield Reading(site.edit.swap(_same_signs(site, "."), "->"), CERTAIN)


def _follows_an_array(site: Site) -> bool:
    return type_of(site.code, site.code.operand_start(site.at - 1), site.at - 1).endswith("[]")


@mistake(
    "dot-on-pointer",
    "not-a-struct",
    says="`{left}` is a whole array, and only its elements have members. Name one, as in `{meant}`.",
    hint="`{left}` is a whole array, and only its elements have members.",
    title="Write `{meant}`",
    guess=True,
    example=[
        "struct pet { int age; } all[3];\nfor (int i = 0; i < 3; i++) all«¦[i]».age = i;",
        "struct pet { int age; } all[3];\nfor (int i = 0; i < 3; i++) all«.age[i]¦[i].age» = i;",
    ],
)
def member_of_a_whole_array(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    if site.word != "." or not _follows_an_array(site):
        return
    if site.kind == "not-a-struct" and not _is_member(code, code[at + 1]):
        return
    counters = [loop.counter for loop in loops_around(code, at)] or ["0"]
    options = {f"[{counter}]": at + 1 for counter in counters[:2]}
    is_plain = not any(rank(declared_type(code, found)) for found in code.declared.get(code[at + 1], ()))
    if is_plain and code[at + 2] == "[" and (closer := code.partner.get(at + 2)):
        options = {code.source(at + 2, closer + 1): closer}
    for index, last in options.items():
        new = f"{index}.{code[at + 1]}"
        yield Reading((Edit(code.start(at), code.end(last), new),), LIKELY / len(options), meant=site["left"] + new)


@mistake(
    "arrow-on-value",
    says="`{left}` is not a pointer, so its members are reached with `.`: `{left}.{right}`.",
    hint="`->` follows a pointer, and `{left}` is not one.",
    title="Use `.` after each struct on this line",
    exempt=(Guard.DROPS_MUCH,),
    example="struct point { int x; } p;\np«->¦.»x = 1;",
)
def arrow_on_value(site: Site) -> Iterator[Reading]:
    if site.word == "->":
        yield Reading(site.edit.swap(_same_signs(site, "->"), "."), CERTAIN)


def _is_member(code: Code, name: str) -> bool:
    return any(found.kind == "field" for found in code.declared.get(name, ()))


def _starred(site: Site) -> list[range]:
    """Each `*p` on this line that a member follows, where the member is `*p`'s and no pointer itself."""
    code, found = site.code, []
    for sign in (at for at in site.on_line if code[at] in (".", "->")):
        first = code.operand_start(sign - 1)
        held = element(type_of(code, first, sign - 1))
        fits = is_struct(code, held if code[sign] == "." else element(held))
        own = code[sign] == "." and rank(type_of(code, first, code.operand_end(first)))
        if code[first - 1] == "*" and not code.ends_value(first - 2) and fits and not own:
            found.append(range(first - 1, sign))
    return found


@mistake(
    "dot-on-pointer",
    "not-a-struct",
    "arrow-on-value",
    says="A member is looked up before a `*` is applied. To apply the `*` first, write `({pointed})`.",
    hint="A member is looked up before a `*` is applied, so `{pointed}` is not read as one thing.",
    title="Put parentheses around each such `*` on this line",
    example=[
        "struct point { int x; } all[2], *p = all;\na = «¦(»*(p + 1)«¦)».x + «¦(»*p«¦)».x;",
        "struct node { struct node *next; } **head = 0;\n*head = «¦(»*head«¦)»->next;",
    ],
)
def star_before_member(site: Site) -> Iterator[Reading]:
    if found := _starred(site):
        edits = tuple(edit for each in found for edit in site.edit.wrap(each.start, each.stop, "(", ")"))
        yield Reading(edits, CERTAIN, pointed=site.code.quote(found[0][0], found[0][-1]))


@mistake(
    "undeclared-name",
    "bad-operands",
    says="`{member}` is a member of `{owner}`, and is reached with `{meant}`, not `{sign}`.",
    hint="`{member}` is a member of `{owner}`. Look at the sign between them.",
    title="Change the `{sign}` before `{member}` to `{meant}`",
    example=[
        'struct date { int year; } p = {1};\nprintf("%d", p«,¦.»year);',
        "struct point { int x; } q = {1}, *p = &q;\na = p«-¦->»x;",
    ],
)
def member_after_other_sign(site: Site) -> Iterator[Reading]:
    code = site.code
    for sign in (at for at in site.on_line if code[at] in (",", "-", ">") and _is_member(code, code[at + 1])):
        first = code.operand_start(sign - 1)
        owner = type_of(code, first, sign - 1)
        blamed = site.at in range(first - 1, sign + 2)
        if blamed and (is_struct(code, owner) or is_struct(code, element(owner))):
            meant = "->" if rank(owner) else "."
            about = {"member": code[sign + 1], "owner": code.quote(first, sign - 1), "sign": code[sign], "meant": meant}
            yield Reading((Edit(code.end(sign - 1), code.start(sign + 1), meant),), CERTAIN, about=about)


@mistake(
    "undeclared-name",
    says="`{name}` is a member, so it needs its struct in front. Perhaps you meant `{meant}`.",
    hint="`{name}` is a member, not a variable. Whose `{name}` is meant?",
    title="Write `{meant}`",
    guess=True,
    example="struct point { int x; } p = {1};\na = «¦p.»x + 1;",
)
def member_without_struct(site: Site) -> Iterator[Reading]:
    code = site.code
    variables = [each for each in site.scope.values() if each.kind in ("variable", "parameter")]
    owners = [f"{each.name}." for each in variables if is_struct(code, each.type)]
    owners += [
        f"{each.name}->" for each in variables if is_struct(code, each.type.removesuffix("*")) and rank(each.type)
    ]
    for owner in owners[:_MOST_MEMBERS] if _is_member(code, site.word) else ():
        edit = Edit(code.start(site.at), code.start(site.at), owner)
        yield Reading((edit,), LIKELY / len(owners), meant=owner + site.word)


@mistake(
    "bad-operands",
    says="`{whole}` is a whole struct, and only its members can be compared. Perhaps you meant `{whole}.{member}`.",
    hint="`{whole}` is a whole struct, and only its members can be compared.",
    title="Compare `{whole}.{member}`",
    guess=True,
    example="struct point { int x; } p = {1}, q = {2};\nif (p«¦.x» > q.x) a = 1;",
)
def struct_for_its_member(site: Site) -> Iterator[Reading]:
    code, sign = site.code, site.at
    left, right = range(code.operand_start(sign - 1), sign), range(sign + 1, code.operand_end(sign + 1) + 1)
    for whole, other in ((left, right), (right, left)) if site.word in COMPARISONS else ():
        member = code[other[-1]]
        if is_struct(code, type_of(code, whole[0], whole[-1])) and code[other[-1] - 1] in (".", "->"):
            edit = Edit(code.end(whole[-1]), code.end(whole[-1]), f".{member}")
            yield Reading((edit,), LIKELY, whole=code.quote(whole[0], whole[-1]), member=member)
