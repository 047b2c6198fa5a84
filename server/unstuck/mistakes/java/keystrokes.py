"""A key that was missed or hit by accident, where the names around it tell which."""

import re
from collections.abc import Iterator

from unstuck.analysis.java.library import Member, plain
from unstuck.analysis.java.types import types_of
from unstuck.mistakes.java.blame import UNKNOWN, line_of
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, LIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.text import Edit


def _members(site: Site, owner: int, name: str) -> list[Member]:
    """Those of this name, of the variable, class or field whose name is this token."""
    code, types = site.code, types_of(site.document)
    if code[owner - 1] == ".":
        type_ = next((each.type for each in _members(site, owner - 2, code[owner])), "")
    else:
        type_ = plain(site.scope[code[owner]].type) if code[owner] in site.scope else code[owner]
    return types.members(type_, name) if code.kind(owner) == "name" else []


@mistake(
    SYNTAX,
    says="`{member}` belongs to `{owner}`, so a `.` goes between them.",
    hint="Look at what stands between `{owner}` and `{member}`.",
    title="Write `{owner}.{member}`",
    example=['System.out«,¦.»println("hi");', "for (int i = 0; i < args« ¦.»length; i++) a++;"],
    correct="String s = args[0];\nint length = 0;\nSystem.out.printf(s, length)",
)
def dot_mistyped(site: Site) -> Iterator[Reading]:
    code = site.code
    for owner in site.on_line:
        at = owner + 2 if code[owner + 1] in (",", ":") else owner + 1
        is_listed = code[code.parent(at)] == "(" and code[at] in site.scope
        declares = at == owner + 1 and code[owner][0].isupper() and code[at + 1] != "."
        if at in site.on_line and not (is_listed or declares) and _members(site, owner, code[at]):
            edits = (Edit(code.end(owner), code.start(at), "."),)
            yield Reading(edits, CERTAIN, reach=code.end_of_line(at), owner=code[owner], member=code[at])


@mistake(
    SYNTAX,
    *UNKNOWN,
    says="`{new}` is one name, with nothing between its parts.",
    hint="Is `{old}` two names, or one?",
    title="Write `{old}` as `{new}`",
    exempt=(Guard.REDIRECTS_CALL,),
    example=['System.out.print« ¦»ln("hi");', "Scanner in = new Scanner(System.in);\na = in.next«.¦»Int();"],
)
def member_in_two_parts(site: Site) -> Iterator[Reading]:
    code = site.code
    for first in (at for at in site.on_line if code[at - 1] == "." and code.kind(at) == "name"):
        last = first + 2 if code[first + 1] == "." else first + 1
        if last in site.on_line and _members(site, first - 2, new := code[first] + code[last]):
            edits = (Edit(code.end(first), code.start(last), ""),)
            yield Reading(edits, CERTAIN, reach=code.end_of_line(last), old=code.quote(first, last), new=new)


@mistake(
    SYNTAX,
    says="`{name}` is a method, so what it is given goes in round brackets: `{name}(...)`.",
    hint="`{name}` is a method. Look at how it is given its values.",
    title="Call `{name}` with round brackets",
    example=[
        "a = Math.max«[a, b]¦(a, b)»;",
        'System.out.println«{"hi"}¦("hi")»;',
        'String s = "";\nif (s.equals« "y"¦("y")») a++;',
    ],
)
def call_without_round_brackets(site: Site) -> Iterator[Reading]:
    code = site.code
    for name in (at for at in site.on_line[:-1] if code[at - 1] == "."):
        first, reach = name + 1, code.end_of_line(name)
        if not any(each.parameters for each in _members(site, name - 2, code[name])):
            continue
        if code[first] in ("[", "{") and code.partner.get(first) in site.on_line:
            edits = site.edit.swap([first], "(") + site.edit.swap([code.partner[first]], ")")
            yield Reading(edits, CERTAIN, reach=reach, name=code[name])
        elif code.is_atom(first) and code[(last := code.operand_end(first)) + 1] in (";", ")", "&&", "||"):
            edits = (Edit(code.end(name), code.start(first), "("), Edit(code.end(last), code.end(last), ")"))
            yield Reading(edits, VERY_LIKELY, reach=reach, name=code[name])


@mistake(
    SYNTAX,
    says="The line is complete before `{old}`. If that was typed by accident, remove it.",
    hint="Look at the very end of this line.",
    title="Remove the `{old}` at the end of the line",
    exempt=(Guard.DROPS_WORDS,),
    example="a++;«s¦»\nif (a > 0) b++;",
)
def key_hit_after_the_line(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    if (found := re.search(r"(?<=[;{}])(\w)$", line.code)) and "for" not in line.code.partition("(")[0]:
        yield Reading((line.replace(found, 1, ""),), LIKELY, old=found[1])
