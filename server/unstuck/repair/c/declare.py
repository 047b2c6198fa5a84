"""Declares variables that lack a declaration, and mends those declared twice."""

import re
from collections.abc import Iterator
from dataclasses import replace

from unstuck.explain.c.library import NAMES
from unstuck.repair.c import uses as use
from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site
from unstuck.repair.splice import comma, line_after, line_before, remove
from unstuck.source.scopes import Declaration, declarations
from unstuck.source.text import Edit

TYPES = ("int", "float", "double", "char", "long", "short", "unsigned", "void")


def undeclared(site: Site) -> Iterator[Candidate]:
    name = use.undeclared_name(site)
    if not name or not (uses := use.uses_of(site, name)):
        return
    first, body = uses[0], use.function_body(site)
    if site.text(body.start) != "{" or site.text(first + 1) in (".", "->") or site.token(first + 1).kind == "name":
        return
    base, declarator = _declarator(site, name, uses)
    depth = declarator.count("[")
    title = f"Declare `{name}` as {'an array of ' + base if depth else _a(base + ' *' * ('*' in declarator))}"
    assigned = any(_is_written(site, at) for at in uses)
    prior = (0.75 if assigned else 0.2) * (0.3 if len(uses) == 1 or name in NAMES else 1)

    inner = [
        d
        for d in declarations(site.document)
        if d.name == name and site.token(body.start).start < d.start < site.error.start
    ]
    for found in inner[-1:]:
        yield from _hoist(site, found, body)
    later = [
        d
        for d in declarations(site.document)
        if d.name == name and site.error.start < d.start < site.token(body.stop - 1).end
    ]
    for found in later[:1] if not inner else ():
        yield from _move_up(site, found)
    lists = _lists(site, base, uses, declarator)
    for rank, found in enumerate(lists[:2]):
        end = site.document.syntax.span(found.node)[1] - 1
        edit = Edit(end, end, comma(site.document) + declarator)
        yield Candidate((edit,), "declare-in-list", prior / (1 + 2 * rank), title)
    if site.text(first + 1) == "=" and not depth:
        looped = site.text(first - 2) == "for"
        block = site.enclosing(first, "{")
        reach = _statement_end(site, first - 2) if looped else site.partner.get(block or 0, body.stop)
        if (looped or site.text(first - 1) in (";", "{", "}")) and uses[-1] <= reach:
            edits = site.insert(first, base + " *" * declarator.startswith("*"))
            yield Candidate(
                edits, "declare-in-place", prior * 0.9, title + (" in the `for`" if looped else " on this line")
            )
    statement = f"{base} {declarator};"
    if "[" in declarator and not declarator.endswith("0]"):
        edit = line_before(site.document, site.token(_outer_statement(site, first, body)).start, statement)
    else:
        edit = line_after(site.document, site.token(body.start).end, statement, _body_indent(site, body))
    yield Candidate((edit,), "declare", prior * (0.3 if lists else 0.9), title)
    others = [replace(site, error=error) for error in site.errors if error is not site.error]
    yield from _together(site, [s for s in others if s.at in body and use.undeclared_name(s)], base, declarator)


def _together(site: Site, others: list[Site], base: str, own: str) -> Iterator[Candidate]:
    """Three or more undeclared variables of one type: a declaration line was forgotten."""
    names = [own]
    for other in others[:20]:
        name = use.undeclared_name(other) or ""
        uses = use.uses_of(other, name)
        if any(_is_written(other, at) for at in uses) and (found := _declarator(other, name, uses))[0] == base:
            names += [found[1]] if "[" not in found[1] and found[1] not in names else []
    if len(names) >= 3 and "[" not in own:
        body, text = use.function_body(site), comma(site.document).join(names[:6])
        edit = line_after(site.document, site.token(body.start).end, f"{base} {text};", _body_indent(site, body))
        shown = ", ".join(f"`{name.split('=')[0].strip('* ')}`" for name in names[:6])
        yield Candidate((edit,), "declare-together", 0.8, f"Declare {shown} as {base}")


def _declarator(site: Site, name: str, uses: list[int]) -> tuple[str, str]:
    kind = use.element_type(site, uses)
    base = kind.rstrip("[]*")
    deepest = max((use.subscripts(site, at) for at in uses), key=len)
    for at in uses[:1]:
        if cast := re.match(r"= *\(([\w ]+?) *(\*+) *\)", site.source(at + 1, min(at + 9, len(site.tokens)))):
            return cast[1], cast[2] + name
    if (deepest or kind.endswith("[]")) and not any(
        site.source(at + 1, at + 3) in ("=malloc", "= malloc") for at in uses[:1]
    ):
        scope = use.in_scope(site)
        bounds = [use.bound(site, part) for part in deepest] + [None] * kind.endswith("[]")
        sizes = [size if size and (size.isdigit() or size in scope) else "100" for size in bounds]
        return base, name + "".join(f"[{size}]" for size in sizes)
    if deepest or kind.endswith("*") or any(site.text(at + 1) == "->" for at in uses):
        return base, f"*{name}"
    # A counter or a sum that is never set must start somewhere.
    first = uses[0]
    grows = site.text(first + 1) in ("++", "+=", "-=", "--", "*=") or (site.text(first + 1), site.text(first + 2)) == (
        "=",
        name,
    )
    start = "1" if "*" in site.text(first + 1) or site.text(first + 3) == "*" else "0"
    return base, name + (f"{' = ' if ' = ' in site.document.text else '='}{start}" if grows else "")


def _is_written(site: Site, index: int) -> bool:
    parts = use.subscripts(site, index)
    after = site.text(parts[-1].stop + 1 if parts else index + 1)
    return after in ("=", "++", "--", "+=", "-=", "*=") or site.text(index - 1) in ("&", "++", "--")


def _lists(site: Site, base: str, uses: list[int], declarator: str) -> list[Declaration]:
    """Declarations of this type that every use can see, the likeliest home first."""
    if re.search(r"\[\D", declarator):
        return []
    last, start = site.token(uses[-1]).start, site.token(use.function_body(site).start).start
    homes = {
        found.node.id: found
        for found in declarations(site.document)
        if found.kind == "variable" and found.type.rstrip("[]*") == base and start < found.start
        if site.document.syntax.span(found.node)[1] <= site.error.start and last <= found.scope[1]
        if not found.node.has_error and found.node.parent and found.node.parent.type != "for_statement"
    }
    sibling = chr(ord(declarator[0]) - 1)
    return sorted(
        homes.values(),
        key=lambda found: not re.search(rf"\b{re.escape(sibling)}\b", site.document.syntax.text(found.node)),
    )


def _hoist(site: Site, found: Declaration, body: range) -> Iterator[Candidate]:
    """A variable used after the block or loop that declares it."""
    declarators = found.node.children_by_field_name("declarator")
    if len(declarators) != 1 or found.node.has_error:
        return
    syntax, top = site.document.syntax, site.token(body.start).end
    start, end = syntax.span(found.node)
    title = f"Declare `{found.name}` at the top of the function, so that it can be used here"
    if declarators[0].type == "init_declarator" and "[" not in found.type:
        edits = (
            line_after(
                site.document, top, f"{site.document.text[start : found.start]}{found.name};", _body_indent(site, body)
            ),
        )
        yield Candidate(
            (*edits, Edit(start, found.start, "")), "hoist", 0.2 if site.text(site.at + 1) == "=" else 0.85, title
        )
    elif declarators[0].type == "identifier":
        moved = line_after(site.document, top, site.document.text[start:end], _body_indent(site, body))
        yield Candidate((moved, remove(site.document, start, end)), "hoist", 0.7, title)


def _move_up(site: Site, found: Declaration) -> Iterator[Candidate]:
    """A variable used before the line that declares it."""
    start, end = site.document.syntax.span(found.node)
    lines = site.document.lines
    if (
        not found.node.has_error
        and site.row(site.at) < lines.line_of(start) == lines.line_of(end)
        and found.node.type == "declaration"
    ):
        first = site.token(_outer_statement(site, site.at, use.function_body(site))).start
        edits = (line_before(site.document, first, site.document.text[start:end]), remove(site.document, start, end))
        yield Candidate(edits, "move-up", 0.6, f"Move the declaration of `{found.name}` above its first use")


def twice(site: Site) -> Iterator[Candidate]:
    found = site.says(r"(?:redeclaration of|redefinition of|conflicting types for) '(\w+)'|'(\w+)' redeclared")
    at = site.at
    if not found or site.text(at) != (name := found[1] or found[2]) or site.text(at + 1) == "(":
        return
    start = at - (site.text(at - 1) == "*")
    title = f"Declare `{name}` only once"
    if site.text(start - 1) in TYPES and site.text(at + 1) == "=":
        first = next(index for index in range(start - 1, -2, -1) if site.text(index) not in TYPES) + 1
        yield Candidate(
            site.replace(first, at), "assign-instead", 0.7, f"Assign to `{name}` without declaring it again"
        )
    earlier = [
        index for index in range(max(at - 400, 0), at) if site.text(index) == name and _is_declarator(site, index)
    ]
    for index, prior in ((at, 0.5), *((index, 0.3) for index in earlier[-1:])):
        parts = use.subscripts(site, index)
        stop = parts[-1].stop + 1 if parts else index + 1
        stop += 2 * (site.text(stop) == "=" and site.text(stop + 1) == "0")
        if site.text(index - 1) == "," and site.text(stop) in (",", ";"):
            yield Candidate(site.replace(index - 1, stop), "drop-duplicate", prior, title)
        elif site.text(index - 1) in TYPES and site.text(stop) == ",":
            yield Candidate(site.replace(index, stop + 1), "drop-duplicate", prior, title)
        elif site.text(index - 1) in TYPES and site.text(stop) == ";":
            yield Candidate(site.replace(index - 1, stop + 1), "drop-duplicate", prior, title)
    # One name for an array and for a number: the uses show which is which.
    array = site.text(at + 1) == "["
    if earlier and array != (site.text(earlier[-1] + 1) == "["):
        scalar = [
            i
            for i in range(earlier[-1], use.function_body(site).stop)
            if site.text(i) == name and site.text(i + 1) != "["
        ]
        if not re.search(rf"\b{name}2\b", site.document.text):
            title = f"Rename the variable `{name}` to `{name}2`, since the array has that name"
            yield Candidate(site.swap(scalar, f"{name}2"), "rename-duplicate", 0.3, title)


def constant(site: Site) -> Iterator[Candidate]:
    found = site.says(r"read-only variable '(\w+)'|variable '(\w+)' with const")
    declared = use.in_scope(site).get(found[1] or found[2]) if found else None
    for qualifier in declared.node.children if declared else ():
        if declared and site.document.syntax.text(qualifier) == "const":
            edit = remove(site.document, *site.document.syntax.span(qualifier))
            yield Candidate((edit,), "not-const", 0.7, f"Remove `const`, so that `{declared.name}` can change")


def list_slips(site: Site) -> Iterator[Candidate]:
    """`int a, int b;` and `int a; b, c;`."""
    for index in site.nearby:
        if site.text(index) == "," and site.text(index + 1) in TYPES and site.enclosing(index) is None:
            yield Candidate(site.swap([index], ";"), "end-declaration", 0.6)
            yield Candidate(site.replace(index + 1, index + 2), "repeated-type", 0.3)
    if site.text(site.at) in ("*=", "*") and site.text(site.at - 2) in TYPES:
        late = [
            at
            for at in site.line
            if site.source(at, min(at + 2, site.line.stop)).replace(" ", "")[:2] in ("*=", "*,", "*;")
        ]
        edits = tuple(
            Edit(site.token(at - 1).start, site.token(at).end, f"*{site.text(at - 1)}{site.text(at)[1:]}")
            for at in late
        )
        yield Candidate(edits, "star-first", 0.9, f"Write the pointer as `*{site.text(site.at - 1)}`")
    if use.undeclared_name(site) and site.text(site.at - 1) == ";" and site.text(site.at + 1) in (",", ";", "=", "["):
        if site.text(site.line_around(site.at - 1).start) in TYPES:
            prior = 0.8 if site.at - 1 in site.line else 0.1
            yield Candidate(site.swap([site.at - 1], ","), "continue-declaration", prior)
        if site.text(site.at + 1) != "=":
            yield Candidate(site.insert(site.at, "int"), "add-type", 0.3)


def _is_declarator(site: Site, index: int) -> bool:
    return site.text(index - 1) in TYPES or (site.text(index - 1) == "," and site.enclosing(index) is None)


def _statement_end(site: Site, index: int) -> int:
    while index < len(site.tokens) and site.text(index) != ";":
        if site.text(index) == "{":
            return site.partner.get(index, len(site.tokens))
        index = max(site.partner.get(index, index), index) + 1
    return index


def _outer_statement(site: Site, index: int, body: range) -> int:
    """The first token of the function's own statement that holds a token."""
    start = at = body.start + 1
    while at < index:
        closed = max(site.partner.get(at, at), at)
        if site.text(closed) in (";", "}") and closed < index and site.text(closed + 1) != "else":
            start = closed + 1
        at = closed + 1
    return start


def _body_indent(site: Site, body: range) -> str:
    return site.document.lines.indent(site.row(min(body.start + 1, len(site.tokens) - 1)))


def _a(kind: str) -> str:
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
