"""Functions whose prototypes, parameters and calls disagree."""

import re
from collections.abc import Iterator

from unstuck.repair.c import uses as use
from unstuck.repair.c.uses import TYPES
from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site
from unstuck.source.scopes import Declaration, declarations
from unstuck.source.text import Edit, minimal_edits


def prototypes(site: Site) -> Iterator[Candidate]:
    if site.says("void value not ignored|invalid use of void|type 'void'"):
        called = {site.text(at) for at in site.line} | set(site.quoted)
        for name in sorted(called & {found.name for found in _functions(site) if found.type == "void"}):
            spans = [_type_span(site, found) for found in _functions(site) if found.name == name]
            yield Candidate(
                tuple(Edit(*span, "int") for span in spans), "return-type", 0.4, f"Make `{name}` return an int"
            )
    found = site.says(r"(?:conflicting types for|implicit declaration of function|undeclared function) '(\w+)'")
    same = [other for other in _functions(site) if found and other.name == found[1]]
    definition = next((other for other in same if other.node.type == "function_definition"), None)
    if definition is None:
        return
    syntax, document = site.document.syntax, site.document
    head = syntax.text(definition.node).split("{")[0]
    head = " ".join(re.sub(r"//.*|/\*.*?\*/", "", head).split())
    for other in same:
        if other is not definition and not other.node.has_error:
            start, end = syntax.span(other.node)
            title = f"Make the prototype of `{other.name}` match its definition"
            edits = minimal_edits(document.text[start:end], head + ";")
            yield Candidate(
                tuple(Edit(start + e.start, start + e.end, e.text) for e in edits), "match-prototype", 0.5, title
            )
            if other.type != definition.type:
                yield Candidate((Edit(*_type_span(site, other), definition.type),), "match-prototype", 0.5, title)
                title = f"Make `{other.name}` return {other.type}, as its prototype says"
                yield Candidate((Edit(*_type_span(site, definition), other.type),), "match-definition", 0.3, title)
    first = next(other for other in _functions(site) if other.node.type == "function_definition")
    if len(same) == 1 and first is not definition:
        at = document.lines.starts[document.lines.line_of(syntax.span(first.node)[0])]
        edit = Edit(at, at, f"{head};{document.lines.newline * 2}")
        yield Candidate((edit,), "prototype", 0.9, f"Declare `{definition.name}` before it is used")


def returns(site: Site) -> Iterator[Candidate]:
    at = next((at for at in site.line if site.text(at) == "return"), None)
    if at is not None and site.says("with no value|should return a value"):
        yield Candidate(site.insert(at + 1, "0"), "return-value", 0.7, "Return `0`")
    if at is not None and site.says("with a value|should not return a value"):
        owner = [
            found
            for found in _functions(site)
            if found.node.type == "function_definition" and found.start < site.error.start
        ]
        for name in [found.name for found in owner[-1:] if found.type == "void"]:
            edits = tuple(Edit(*_type_span(site, found), "int") for found in _functions(site) if found.name == name)
            yield Candidate(edits, "return-type", 0.9 if name == "main" else 0.4, f"Make `{name}` return an int")
        if site.text(at + 1) == "0" and site.text(at + 2) == ";":
            yield Candidate(site.replace(at + 1, at + 2), "return-nothing", 0.5, "Return without a value")


def results(site: Site) -> Iterator[Candidate]:
    """`f(x) = 1;` inside `f`, as in mathematics or Pascal, and a second `return` inside a returned value."""
    again = site.text(site.at) == "return" and "return" in map(site.text, range(site.line.start, site.at))
    if again and site.text(site.at - 1) in ("||", "&&", "+", "-", "*", "/"):
        yield Candidate(site.replace(site.at, site.at + 1), "one-return", 0.9, "Write `return` only once")
    if not site.says("lvalue required as left|not assignable"):
        return
    body = use.function_body(site)
    name = site.text(site.partner.get(body.start - 1, 0) - 1)
    spans = []
    for at in body:
        if site.text(at) == name and site.text(at - 1) in (";", "{", "}", ")", "else", ":"):
            sign = site.partner.get(at + 1, at) + 1 if site.text(at + 1) == "(" else at + 1
            if site.text(sign) == "=" and site.token(sign + 1).kind:
                spans.append((site.token(at).start, site.token(sign + 1).start))
    if any(start <= site.error.start < end for start, end in spans):
        edits = tuple(Edit(*span, "return ") for span in spans)
        yield Candidate(edits, "return-result", 0.9, f"Give the result of `{name}` with `return`")


def calls(site: Site) -> Iterator[Candidate]:
    if site.says("expected expression"):
        # A call written like the function's heading.
        opener = site.enclosing(site.at)
        parts = [part for part in site.arguments(opener) if site.text(part.start) in TYPES] if opener else []
        edits = [edit for part in parts if len(part) > 1 for edit in site.replace(part.start, part.start + 1)]
        edits += [
            Edit(site.token(p.stop - 2).start, site.token(p.stop - 1).end, "")
            for p in parts
            if site.source(p.stop - 2, p.stop) == "[]"
        ]
        yield Candidate(tuple(edits), "types-in-call", 0.7, "Pass the arguments without their types")
        if site.text(site.at) in TYPES:
            yield Candidate(site.replace(site.at, site.at + 1), "extra-type", 0.4)
            yield Candidate(
                site.wrap(site.at, site.at + 1, "(", ")"), "cast", 0.5, f"Write the cast as `({site.text(site.at)})`"
            )
    if not (count := site.says(r"too (few|many) arguments")):
        return
    scope = site.scope
    for at in site.line:
        if site.text(at + 1) != "(" or at + 1 not in site.partner or (site.quoted and site.text(at) not in site.quoted):
            continue
        given = site.arguments(at + 1)
        if count[1] == "many":
            for number, part in enumerate(given):
                if len(part) != 1:
                    continue
                title = f"Do not pass `{site.text(part.start)}`: `{site.text(at)}` takes fewer arguments"
                start, stop = (part.start - 1, part.stop) if number else (part.start, part.stop + (len(given) > 1))
                yield Candidate(site.replace(start, stop), "fewer-arguments", 0.3 if part is given[-1] else 0.1, title)
            if site.text(at) == "getchar" and given:
                edit = Edit(
                    site.token(at).start,
                    site.token(given[-1].stop).end,
                    f"{site.source(at + 2, given[-1].stop)} = getchar()",
                )
                yield Candidate((edit,), "getchar", 0.6, "Assign what `getchar()` returns")
            continue
        wanted = next((_parameters(site, found) for found in _functions(site) if found.name == site.text(at)), [])
        closer, passed = site.partner[at + 1], {site.text(index) for part in given for index in part}
        missing = [name for name in wanted[len(given) :] if name in scope]
        if missing and len(given) + len(missing) == len(wanted):
            words = [word for name in missing for word in (",", name)][not given :]
            yield Candidate(site.insert(closer, *words), "more-arguments", 0.6, f"Also pass `{', '.join(missing)}`")
        for position, name in enumerate(wanted[: len(given)]):
            if name in scope and name not in passed:
                yield Candidate(
                    site.insert(given[position].start, name, ","), "more-arguments", 0.4, f"Also pass `{name}`"
                )
        spare = [
            name
            for name, found in scope.items()
            if found.type == "int" and found.kind != "function" and name not in passed
        ]
        for name in spare[:4]:
            yield Candidate(
                site.insert(closer, *[",", name][not given :]), "some-argument", 0.08, f"Also pass `{name}`"
            )


def parameters(site: Site) -> Iterator[Candidate]:
    """`int f(int a, b)`, a `;` after a heading, and a prototype without one."""
    if site.enclosing(site.at, "{") is not None or site.text(site.line.start) in ("if", "for", "while"):
        return
    if (opener := site.enclosing(site.at)) is not None:
        parts = site.arguments(opener)
        kind = site.text(opener + 1) if site.text(opener + 1) in TYPES else "int"
        bare = [part for part in parts if site.token(part.start).kind == "name" and site.text(part.start + 1) in ",)["]
        edits = tuple(edit for part in bare for edit in site.insert(part.start, kind))
        yield Candidate(edits, "parameter-types", 0.8, "Give each parameter a type")
        # A size that is a later parameter, or no parameter at all.
        if use.undeclared_name(site) and site.text(site.at - 1) == "[" and site.text(site.at + 1) == "]":
            if site.text(site.at - 2) != "]":
                yield Candidate(
                    site.replace(site.at, site.at + 1), "parameter-size", 0.7, "Leave the parameter's size empty"
                )
            for size in re.findall(r"\[(\d\d+)\]", site.document.text)[-1:] or ["100"]:
                sizes = [at for at in site.line if site.text(at) == site.text(site.at) and site.text(at - 1) == "["]
                yield Candidate(site.swap(sizes, size), "parameter-size", 0.3)
    if site.text(site.at) == "{" and site.text(site.at - 1) == ";":
        yield Candidate(
            site.replace(site.at - 1, site.at), "heading-semicolon", 0.9, "Remove the `;` after the function's heading"
        )
    for at in range(site.at, 0, -1):
        if site.text(at - 1) == ")" and site.text(at) in TYPES and site.enclosing(at, "{") is None:
            heading = any(site.text(index) == "(" for index in site.line_around(at))
            yield Candidate(site.insert(at, ";"), "prototype-semicolon", 0.9 if heading else 0.05)
            break


def _functions(site: Site) -> list[Declaration]:
    return [found for found in declarations(site.document) if found.kind == "function"]


def _parameters(site: Site, function: Declaration) -> list[str]:
    start, end = site.document.syntax.span(function.node)
    return [
        found.name for found in declarations(site.document) if found.kind == "parameter" and start < found.start < end
    ]


def _type_span(site: Site, function: Declaration) -> tuple[int, int]:
    return site.document.syntax.span(function.node.child_by_field_name("type") or function.node)
