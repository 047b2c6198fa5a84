"""Operators applied to the wrong things."""

import re
from collections.abc import Iterator

from unstuck.repair.c import uses as use
from unstuck.repair.c.includes import add_include
from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site
from unstuck.source.text import Edit


def assignments(site: Site) -> Iterator[Candidate]:
    if site.says("lvalue required as left|not assignable"):
        signs = [at for at in site.line if site.text(at) == "="]
        tested = [at for at in signs if _in_condition(site, at)]
        yield Candidate(site.swap(tested, "=="), "compare", 0.9, "Compare with `==`")
        for at in signs:
            yield Candidate(site.swap([at], "=="), "compare-one", 0.2 if at in tested else 0.02, "Compare with `==`")
            start = next(i for i in range(at, -2, -1) if site.text(i) in (";", "{", "}", "") or i < site.line.start) + 1
            if at not in tested and site.text(at + 2) == ";" and site.token(at + 1).kind == "name" and start < at:
                swapped = site.source(at + 1, at + 2) + site.document.text[site.token(at - 1).end : site.token(at + 1).start]
                edit = Edit(site.token(start).start, site.token(at + 1).end, swapped + site.source(start, at))
                yield Candidate((edit,), "swap-sides", 0.7, f"Put `{site.text(at + 1)}` on the left of `=`")
    if site.says("assignment to expression with array type|array type .* is not assignable"):
        at = next((at for at in site.line if site.text(at) == "="), None)
        if at and site.token(at + 1).kind in ("string", "name") and site.text(at + 2) == ";" and "char" in site.document.text:
            edits = (*site.wrap(site.line.start, at + 2, "strcpy(", ")"), Edit(site.token(at - 1).end, site.token(at + 1).start, ", "))
            yield Candidate(_with_header(site, "string", edits), "strcpy", 0.6, "Copy the text with `strcpy`")


def operands(site: Site) -> Iterator[Candidate]:
    at, scope = site.at, use.in_scope(site)
    if site.says("called object"):
        for index in site.line:
            if site.text(index) == "(" and index in site.partner and (found := scope.get(site.text(index - 1))):
                if "[" in found.type:
                    edits = (*site.swap([index], "["), *site.swap([site.partner[index]], "]"))
                    yield Candidate(edits, "brackets", 0.7, f"Index `{found.name}` with `[ ]`")
        values = {name for name, found in scope.items() if found.kind in ("variable", "parameter")}
        products = [i for i in site.line if site.text(i) == "(" and (site.text(i - 1) in (")", "]", *values) or site.token(i - 1).kind == "number")]
        yield Candidate(tuple(e for i in products for e in site.insert(i, "*")), "multiply", 0.7, "Multiply with `*`")
    if site.says("invalid suffix") and site.token(at).kind == "number":
        yield Candidate(site.insert(at + 1, "*"), "multiply", 0.7, "Multiply with `*`")
    if site.says("subscript is not an integer") or (site.says("invalid operands") and site.text(at) == "%"):
        for name in dict.fromkeys(site.text(index) for index in site.line):
            found = scope.get(name)
            if found and found.type in ("float", "double") and (written := found.node.child_by_field_name("type")):
                edit = Edit(*site.document.syntax.span(written), "int")
                yield Candidate((edit,), "make-int", 0.3, f"Declare `{name}` as an int")
    if not site.says("invalid operands"):
        return
    if site.text(at) in ("%", "^"):
        start, stop = _operand_start(site, at - 1), _operand_end(site, at + 1)
        function = "fmod" if site.text(at) == "%" else "pow"
        edits = (*site.wrap(start, stop, f"{function}(", ")"), *site.swap([at], ","))
        yield Candidate(_with_header(site, "math", edits), function, 0.6, f"Use `{function}` instead of `{site.text(at)}`")
        for side in (start, at + 1):
            yield Candidate(site.insert(side, "(int)"), "cast-int", 0.2, "Convert the value to an int first")
    if site.text(at) in ("&", "%") and site.token(at - 1).kind in ("string", "name"):
        yield Candidate(site.insert(at, ","), "comma", 0.8 if re.match('"', site.text(at - 1)) else 0.3)
    if site.text(at) == "%" and site.text(at - 1) == ",":
        yield Candidate(site.swap([at], "&"), "address", 0.6)


def _in_condition(site: Site, index: int) -> bool:
    opener = site.enclosing(index)
    while opener is not None and site.text(opener - 1) not in ("if", "while", "for"):
        opener = site.enclosing(opener)
    if opener is not None and site.text(opener - 1) == "for":
        return sum(site.text(at) == ";" for at in range(opener, index)) == 1
    return opener is not None


def _operand_start(site: Site, index: int) -> int:
    while site.text(index) in (")", "]") and index in site.partner:
        index = site.partner[index]
        if site.token(index - 1).kind != "name" and site.text(index - 1) != "]":
            break
        index -= 1
    return max(index, 0)


def _operand_end(site: Site, index: int) -> int:
    index = max(site.partner.get(index, index), index) + 1
    while site.text(index) in ("(", "[") and index in site.partner:
        index = site.partner[index] + 1
    return min(index, len(site.tokens))


def _with_header(site: Site, header: str, edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
    return edits if f"<{header}.h>" in site.document.text else (add_include(site.document, header), *edits)
