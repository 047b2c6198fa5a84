"""Names, types and members that the compiler does not know."""

import re
from collections.abc import Iterator

from unstuck.repair.c.includes import LIBRARY, add_include
from unstuck.repair.c.uses import in_scope, subscripts, undeclared_name, uses_of
from unstuck.repair.candidate import Candidate
from unstuck.repair.common.spelling import nearest, nearness
from unstuck.repair.site import Site
from unstuck.source.scopes import declarations
from unstuck.source.text import Edit

_OTHER_NAMES = {"null": "NULL", "print": "printf", "println": "printf", "scan": "scanf", "power": "pow", "len": "strlen"}
_OTHER_NAMES |= {"sqr": "sqrt", "mod": "abs", "length": "strlen", "squareroot": "sqrt"}
_RENAMES = 8


def misspelt(site: Site) -> Iterator[Candidate]:
    if site.error.code == "link.main":
        yield Candidate(site.swap([site.at], "main"), "main", 0.97, f"Rename `{site.text(site.at)}` to `main`")
        return
    called = site.says(r"(?:undefined reference to|implicit declaration of function|undeclared function) '(\w+)'")
    name = called[1] if called else undeclared_name(site)
    if not name or not (uses := uses_of(site, name)) or (called and name in LIBRARY):
        return
    if called:
        own = [found.name for found in declarations(site.document) if found.kind in ("function", "macro")]
        if name in own and site.error.code != "link.undefined":
            return
        ranked = nearest(name, [*own, *LIBRARY]) + ([(0.9, _OTHER_NAMES[name])] if name in _OTHER_NAMES else [])
    else:
        depth = len(subscripts(site, uses[0]))
        fitting = [
            found.name
            for found in in_scope(site).values()
            if found.kind != "function" and (found.type.count("[") + found.type.count("*") >= depth)
        ]
        once = {word for word in fitting if len(re.findall(rf"\b{re.escape(word)}\b", site.document.text)) == 1}
        # A variable that is declared and never used is likely the one that was meant.
        ranked = sorted(((nearness(name, word) + 0.03 + 0.25 * (word in once), word) for word in fitting), reverse=True)
        ranked = ranked[:_RENAMES] + nearest(name, [word for word in LIBRARY if not word.islower()], 0.9)
    here = [at for at in uses if at in site.line]
    for prior, word in ranked:
        title = f"Change `{name}` to `{word}`"
        yield Candidate(site.swap(uses, word), "rename", min(prior, 0.95), title + " throughout" * (len(uses) > len(here)))
        if len(here) < len(uses):
            yield Candidate(site.swap(here, word), "rename-here", prior / 4, title + " on this line")
    if name.lower() == "pi":
        yield Candidate(site.swap(uses, "3.14159"), "pi", 0.3, f"Write `{name}` as 3.14159")


def unquoted(site: Site) -> Iterator[Candidate]:
    """Text or a letter that the compiler took for a name."""
    opener = site.enclosing(site.at)
    if opener in site.partner and site.text(opener - 1) in ("printf", "scanf", "puts"):
        for first in site.arguments(opener)[:1]:
            if first and site.at in first and not any('"' in site.text(at) for at in first):
                edits = site.wrap(first.start, first.stop, '"', '"')
                yield Candidate(edits, "quote-text", 0.8, "Put the text in double quotes")
    name = undeclared_name(site)
    if name and len(name) == 1 and site.text(site.at - 1) in ("==", "!=", "=", ">=", "<=", "case"):
        uses = [at for at in uses_of(site, name) if at in site.line]
        prior = 0.3 if "char" in site.document.text else 0.02
        yield Candidate(site.swap(uses, f"'{name}'"), "quote-letter", prior, f"Write the letter as `'{name}'`")


def unknown_type(site: Site) -> Iterator[Candidate]:
    found = site.says(r"unknown type name '(\w+)'|must use 'struct' tag to refer to type '(\w+)'")
    name = (found[1] or found[2]) if found else undeclared_name(site)
    if not name:
        return
    uses = [at for at, token in enumerate(site.tokens) if token.text == name and site.text(at - 1) != "struct"]
    if re.search(rf"struct\s+{name}\b", site.document.text):
        typed = [at for at in uses if site.token(at + 1).kind == "name" or site.text(at + 1) in ("*", ")")]
        edits = tuple(edit for at in typed for edit in site.insert(at, "struct"))
        yield Candidate(edits, "struct", 0.9, f"Write the type as `struct {name}`")
    if site.token(site.at + 1).kind != "name" and site.text(site.at + 1) != "*":
        return
    if name.lower() == "string":
        spans = [(site.token(at).start, site.token(at + 1).start) for at in uses if site.token(at + 1).kind == "name"]
        title = "Use `const char *`: C has no `string` type"
        if site.text(site.at + 2) in ("=", ",", ")", "("):
            yield Candidate(tuple(Edit(*span, "const char *") for span in spans), "string", 0.9, title)
        elif site.text(site.at + 2) == ";":
            edits = (*site.swap([site.at], "char"), *site.insert(site.at + 2, "[100]"))
            yield Candidate(edits, "string", 0.8, "Use an array of `char`: C has no `string` type")
        else:
            yield Candidate(site.swap([site.at], "char"), "string", 0.7)
    elif name.lower() in ("boolean", "bool") and name != "bool":
        edits = (add_include(site.document, "stdbool"),) * ("stdbool" not in site.document.text) + site.swap(uses, "bool")
        yield Candidate(edits, "bool", 0.9, "Use `bool` from `<stdbool.h>`")
    for prior, word in nearest(name, (d.name for d in declarations(site.document) if d.kind == "type")):
        yield Candidate(site.swap([site.at], word), "type-name", prior)


def members(site: Site) -> Iterator[Candidate]:
    if site.says(r"no member named") and site.quoted:
        name = site.says(r"no member named '(\w+)'")
        uses = [at for at in site.line if name and site.text(at) == name[1]]
        fields = {found.name for found in declarations(site.document) if found.kind == "field"}
        for word in sorted(fields)[:12] if uses else ():
            yield Candidate(site.swap(uses, word), "member", 0.05 + nearness(site.text(uses[0]), word))
    if site.says(r"'->'|'\.'|request for member|member reference"):
        for wrong, right in ((".", "->"), ("->", ".")):
            places = [at for at in site.line if site.text(at) == wrong]
            lines = site.document.lines
            blamed = [at for at in places if any(0 <= e.start - site.token(at).start <= 2 for e in site.errors)]
            for chosen, prior in ((blamed, 0.8), (places, 0.4)):
                if chosen:
                    title = f"Use `{right}` instead of `{wrong}` on line {lines.line_of(site.error.start) + 1}"
                    yield Candidate(site.swap(chosen, right), "arrow", prior, title)
