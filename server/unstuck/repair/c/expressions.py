"""Operators applied to the wrong things."""

import re
from collections.abc import Iterator

from unstuck.explain.c.library import include
from unstuck.repair.c import uses as use
from unstuck.repair.c.uses import TYPES
from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site
from unstuck.source.scopes import declarations
from unstuck.source.text import Edit


def assignments(site: Site) -> Iterator[Candidate]:
    if site.says("lvalue required as left|not assignable"):
        signs = [at for at in site.line if site.text(at) == "="]
        tested = [at for at in signs if _in_condition(site, at)]
        yield Candidate(site.swap(tested, "=="), "compare", 0.9, "Compare with `==`")
        for at in signs:
            if site.enclosing(at) is not None or site.text(site.line.start) == "return":
                yield Candidate(site.swap([at], "=="), "compare-one", 0.2, "Compare with `==`")
            start = next(i for i in range(at, -2, -1) if site.text(i) in (";", "{", "}", "") or i < site.line.start) + 1
            if at not in tested and site.text(at + 2) == ";" and site.token(at + 1).kind == "name" and start < at:
                swapped = (
                    site.source(at + 1, at + 2) + site.document.text[site.token(at - 1).end : site.token(at + 1).start]
                )
                edit = Edit(site.token(start).start, site.token(at + 1).end, swapped + site.source(start, at))
                yield Candidate((edit,), "swap-sides", 0.7, f"Put `{site.text(at + 1)}` on the left of `=`")


def operands(site: Site) -> Iterator[Candidate]:
    at, scope = site.at, site.scope
    if site.says("called object"):
        for index in site.line:
            found = scope.get(site.text(index - 1))
            if site.text(index) == "(" and index in site.partner and found and "[" in found.type:
                edits = (*site.swap([index], "["), *site.swap([site.partner[index]], "]"))
                yield Candidate(edits, "brackets", 0.7, f"Index `{found.name}` with `[ ]`")
        values = {name for name, found in scope.items() if found.kind in ("variable", "parameter")}
        products = [
            i
            for i in site.line
            if site.text(i) == "(" and (site.text(i - 1) in (")", "]", *values) or site.token(i - 1).kind == "number")
        ]
        yield Candidate(tuple(e for i in products for e in site.insert(i, "*")), "multiply", 0.7, "Multiply with `*`")
    if site.says("subscripted value|subscript of pointer to function"):
        functions = {found.name for found in declarations(site.document) if found.kind == "function"} - scope.keys()
        functions |= {name for name, found in scope.items() if found.kind == "function"}
        calls = [i for i in site.line if site.text(i) == "[" and i in site.partner and site.text(i - 1) in functions]
        if calls and not any(site.text(site.partner[i] + 1) == "=" for i in calls):
            edits = (*site.swap(calls, "("), *site.swap((site.partner[i] for i in calls), ")"))
            yield Candidate(edits, "call-brackets", 0.9, f"Call `{site.text(calls[0] - 1)}` with `( )`")
    if site.says("invalid suffix") and site.token(at).kind == "number" and site.text(at - 1) not in TYPES:
        yield Candidate(site.insert(at + 1, "*"), "multiply", 0.7, "Multiply with `*`")
    if site.says("subscript is not an integer") or (site.says("invalid operands") and site.text(at) == "%"):
        for name in dict.fromkeys(site.text(index) for index in site.line):
            found = scope.get(name)
            if found and found.type in ("float", "double") and (written := found.node.child_by_field_name("type")):
                edit = Edit(*site.document.syntax.span(written), "int")
                yield Candidate((edit,), "make-int", 0.3, f"Declare `{name}` as an int")
    if not site.says("invalid operands"):
        return
    if site.text(at) == "^":
        yield from _powers(site)
    if site.text(at) == "%":
        start, stop = use.operand_start(site, at - 1), use.operand_end(site, at + 1)
        edits = (*site.wrap(start, stop, "fmod(", ")"), *site.swap([at], ","))
        yield Candidate(
            include(site.document, "math.h") + edits, "fmod", 0.4, "Use `fmod` for the remainder of decimal numbers"
        )
        for side in (start, at + 1):
            yield Candidate(site.insert(side, "(int)"), "cast-int", 0.2, "Convert the value to an int first")
    if site.text(at) in ("&", "%") and site.token(at - 1).kind in ("string", "name"):
        yield Candidate(site.insert(at, ","), "comma", 0.8 if re.match('"', site.text(at - 1)) else 0.3)
    if site.text(at) == "%" and site.text(at - 1) == ",":
        yield Candidate(site.swap([at], "&"), "address", 0.6)


def conversions(site: Site) -> Iterator[Candidate]:
    """`float(x)` as in C++ or Python, and `x.0`. Every one on the line is changed."""
    called = [at for at in site.line if site.text(at) in TYPES and site.text(at + 1) == "("]
    casts = [at for at in called if re.fullmatch(r"[-+*/%<>=(,\[]=?|return", site.text(at - 1))]
    if casts and site.says("expected") and site.enclosing(site.at, "{") is not None:
        edits = tuple(edit for at in casts for edit in site.wrap(at, at + 1, "(", ")"))
        yield Candidate(edits, "call-cast", 0.95, f"Write the conversion as `({site.text(casts[0])})`")
    decimals = [at for at in site.line if site.token(at).kind == "name" and re.fullmatch(r"\.0+", site.text(at + 1))]
    if site.at - 1 in decimals:
        edits = tuple(Edit(site.token(at).start, site.token(at + 1).end, f"(double){site.text(at)}") for at in decimals)
        yield Candidate(edits, "decimal-cast", 0.9, f"Convert `{site.text(site.at - 1)}` with `(double)`")


def _powers(site: Site) -> Iterator[Candidate]:
    """`^` is not a power in C. Every one on the line is changed, since those between ints would compile unseen."""
    signs = [at for at in site.line if site.text(at) == "^"]
    spans = [(use.operand_start(site, at - 1), at, use.operand_end(site, at + 1)) for at in signs]
    edits = [
        edit for start, at, stop in spans for edit in (*site.wrap(start, stop, "pow(", ")"), *site.swap([at], ","))
    ]
    yield Candidate(include(site.document, "math.h") + tuple(edits), "pow", 0.6, "Use `pow` for a power, not `^`")
    if all(site.text(at + 1) == "2" for at in signs):
        edits = [
            Edit(site.token(at).start, site.token(at + 1).end, "*" + site.source(start, at)) for start, at, _ in spans
        ]
        if all(site.text(start - 1) not in ("/", "%") for start, _, _ in spans):
            yield Candidate(tuple(edits), "square", 0.5, "Square by multiplying, not with `^`")


def _in_condition(site: Site, index: int) -> bool:
    opener = site.enclosing(index)
    while opener is not None and site.text(opener - 1) not in ("if", "while", "for"):
        opener = site.enclosing(opener)
    if opener is not None and site.text(opener - 1) == "for":
        return sum(site.text(at) == ";" for at in range(opener, index)) == 1
    return opener is not None
