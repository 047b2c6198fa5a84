"""Variables that are undeclared, declared in the wrong place, declared twice, or never given a value."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from unstuck.repair.candidate import Candidate
from unstuck.repair.java.imports import import_of
from unstuck.repair.java.library import MADE_WITH, is_array, is_number, plain, spelled, unboxed, widest, zero
from unstuck.repair.java.nodes import (
    BLOCKS,
    LOOPS,
    METHODS,
    ancestors,
    arguments,
    children,
    contains,
    enclosing,
    is_assigned,
    is_changed,
    is_literal,
    is_part,
    kind,
    modifier,
    name_of,
    part,
    statement_of,
    text,
)
from unstuck.repair.java.site import Site, offer
from unstuck.source.scopes import Declaration, declarations
from unstuck.source.text import Edit

_NO_TYPE = ("", "null", "void", "T")
"""`T` is what stands in for a missing type while a broken line is parsed."""


def type_from_uses(site: Site, uses: list[Node]) -> str:
    """The type that a variable would need for these uses of it."""
    stored, asked = [], []
    for use in uses:
        parent = use.parent
        if is_part(use, "assignment_expression", "left"):
            value = part(parent, "right")
            found = site.types.of(value)
            arithmetic = found == "char" and not is_assigned(use) and "+" in text(part(parent, "operator"))
            stored.append("String" if arithmetic else found)
        elif parent and is_part(use, "array_access", "array"):
            asked.append((type_from_uses(site, [parent]) or "int") + "[]")
        elif parent and part(parent, "object") == use:
            asked += [each for each in ("String", "Scanner", *site.types.own) if site.types.suits(use, each)][:1]
        elif kind(parent) == "binary_expression" and is_number(site.types.wanted(use)):
            asked.append(site.types.of(next(each for each in children(parent) if each != use)))
        elif wanted := site.types.wanted(use):
            (stored if kind(parent) == "return_statement" else asked).append(wanted)
    known = [each for each in stored if each not in _NO_TYPE] or [each for each in asked if each not in _NO_TYPE]
    if len(set(known)) > 1 and all(map(is_number, known)):
        return widest(*known)
    return unboxed(next((each for each in known if not is_number(each)), next(iter(known), "")))


def first_value(site: Site, type_: str, uses: list[Node]) -> str:
    """What a variable with these uses should start as."""
    updates = [text(use.parent) for use in uses if is_part(use, "assignment_expression", "left")]
    name = text(uses[0]) if uses else ""
    if is_number(type_) and any(
        re.match(rf"{re.escape(name)}\s*(\*=|=\s*{re.escape(name)}\s*\*)", each) for each in updates
    ):
        return "1"
    if type_ == "boolean" and updates and all(each.endswith("false") for each in updates):
        return "true"
    if type_ == "Scanner":
        return "new Scanner(System.in)"
    if any(part(use.parent, "object") == use for use in uses) and not updates and not is_array(type_):
        base, generic, _ = type_.partition("<")
        return zero(type_) if base == "String" else f"new {MADE_WITH.get(base, base)}{'<>' if generic else ''}()"
    if is_array(type_) and not updates and uses:
        return f"new {type_[:-2]}[{next(array_sizes(site, uses[0], name), ('10', 0))[0]}]"
    return zero(type_)


def array_sizes(site: Site, at: Node, name: str) -> Iterator[tuple[str, float]]:
    """Likely sizes for the array of this name, each with its chance, likeliest first."""
    usable = {each.name: each for each in site.variables(site.start(at)) if each.name != name}
    accesses = [use.parent for use in site.named(name) if is_part(use, "array_access", "array")]
    sizes: dict[str, float] = {}
    for access in accesses:
        index = text(part(access, "index"))
        for loop in (each for each in ancestors(access) if each.type in LOOPS):
            bound = re.fullmatch(r"\(?(\w+) *<(=?) *(.*?)\)?", f"({text(part(loop, 'condition')).strip()})")
            if bound and re.search(rf"\b{bound[1]}\b", index) and not bound[3].startswith(name + "."):
                sizes.setdefault(bound[3] + " + 1" * bool(bound[2]), 0.8)
        if re.search(r"- *'[aA]'", index):
            sizes.setdefault("26", 0.8)
    indices = [text(part(access, "index")) for access in accesses]
    if indices and all(map(str.isdigit, indices)):
        sizes[str(max(map(int, indices)) + 1)] = 0.7
    for each in usable.values():
        if each.type == "int" and kind(each.node.parent) != "for_statement":
            sizes.setdefault(each.name, 0.3 if site.uses(each) else 0.75)
        elif each.name != "args" and (is_array(each.type) or each.type == "String"):
            sizes.setdefault(each.name + (".length" if is_array(each.type) else ".length()"), 0.4)
    yield from sorted(sizes.items(), key=lambda item: -item[1])


def undeclared(site: Site, node: Node, uses: list[Node], doubt: float) -> Iterator[Candidate]:
    name, type_, statement = text(node), type_from_uses(site, uses), statement_of(node)
    yield from _missing_parameter(site, name, type_, uses)
    if not type_ or statement is None:
        return
    title, written, needed = f"Declare `{name}` as `{spelled(type_)}`", _as_declared(type_), import_of(site, type_)
    home = node.parent.parent if node.parent else None
    scope = home if kind(home) == "for_statement" else statement.parent
    elsewhere = [each for each in site.named(name) if enclosing(each, *METHODS) != site.method]
    if (
        any(error.start == site.start(each) for each in elsewhere for error in site.errors)
        and kind(home) != "for_statement"
    ):
        yield from missing_field(site, node, name, 0.9 * doubt)
        doubt *= 0.7
    elif kind(site.method) == "constructor_declaration" and is_assigned(node):
        yield from missing_field(site, node, name, 0.9 * doubt)
        doubt *= 0.5
    starts = is_assigned(node) and not any(contains(node.parent or node, each) for each in uses[1:])
    covers = home == statement and scope and all(contains(scope, each) for each in uses)
    if starts and (covers or kind(home) == "for_statement"):
        prior = 0.96 if len(uses) > 1 else 0.6
        yield offer("declare-here", prior * doubt, title, *needed, site.before(node, written + " "))
        return
    if anchor := _above(uses, outside_loops=not starts):
        value = "" if _always_assigns(anchor, name) else f" = {first_value(site, type_, uses)}"
        changed = any(is_changed(use) and part(use.parent, "object") != use for use in uses)
        prior = 0.85 if changed and len(uses) > 1 else 0.7 if type_ == "Scanner" else 0.12
        edit = site.statement_before(anchor, f"{written} {name}{value};")
        yield offer("declare-above", prior * doubt, title, *needed, edit)


def _as_declared(type_: str) -> str:
    return spelled(type_.removesuffix("<>"))


def _above(nodes: list[Node], outside_loops: bool) -> Node | None:
    """The statement above which a declaration is seen by all these nodes."""
    around = [each for each in ancestors(nodes[0]) if each.parent and each.parent.type in BLOCKS]
    around = [each for each in around if each.parent and all(contains(each.parent, node) for node in nodes)]
    loops = [each for each in around if each.type in LOOPS]
    return loops[-1] if loops and outside_loops else next(iter(around), None)


def _always_assigns(statement: Node | None, name: str) -> bool:
    """Whether every way through the statement assigns the name, or declares it with a value."""
    match kind(statement):
        case "if_statement":
            return all(_always_assigns(part(statement, each), name) for each in ("consequence", "alternative"))
        case "block" | "do_statement":
            return any(_always_assigns(each, name) for each in children(statement))
        case "switch_expression":
            return "default" in text(statement)
    return bool(re.match(rf"(\S+\s+)?{re.escape(name)}\s*=[^=]", text(statement)))


def _missing_parameter(site: Site, name: str, type_: str, uses: list[Node]) -> Iterator[Candidate]:
    """Callers pass one argument more than the method takes."""
    parameters = part(site.method, "parameters")
    taken = children(parameters)
    calls = [arguments(call) for call in site.calls(name_of(site.method))]
    if parameters is None or not calls or any(len(given) != len(taken) + 1 for given in calls):
        return
    have, given = [plain(text(part(each, "type"))) for each in taken], [site.types.of(each) for each in calls[0]]
    fitting = [at for at in range(len(given)) if all(map(site.types.assignable, given[:at] + given[at + 1 :], have))]
    if fitting:
        at = max(fitting, key=lambda at: (text(calls[0][at]) == name, at))
        new = f"{spelled(given[at] or type_)} {name}"
        if at < len(taken):
            edit = site.before(taken[at], new + ", ")
        else:
            edit = site.before(parameters.children[-1], ", " * bool(taken) + new)
        yield offer("add-parameter", 0.95, f"Add the parameter `{new}`", edit)


def missing_field(site: Site, node: Node, name: str, prior: float = 0.6) -> Iterator[Candidate]:
    places = [each.parent if is_part(each, "field_access", "field") else each for each in site.named(name)]
    uses = [each for each in places if each and (each.type == "field_access" or not site.types.declaration(each))]
    type_, members = type_from_uses(site, uses), children(part(site.owner, "body"))
    if not type_ or not members:
        return
    fields = [each for each in members if each.type == "field_declaration"]
    private = not fields or modifier(fields[-1], "private")
    static = modifier(site.method, "static")
    new = f"{'static ' if static else 'private ' if private else ''}{_as_declared(type_)} {name};"
    # Constructors tend to assign fields in the order in which they are declared.
    later = text(site.method)[site.start(node) - site.start(site.method or node) :]
    following = [each for each in fields if re.search(rf"\b{name_of(part(each, 'declarator'))} =", later)]
    if following or not fields:
        edit = site.statement_before((following or members)[0], new)
    else:
        edit = site.after(fields[-1], site.document.lines.newline + site.indent(fields[-1]) + new)
    yield offer("declare-field", prior + 0.25 * (len(uses) > 1 and prior == 0.6), f"Add the field `{name}`", edit)


def declared_elsewhere(site: Site, node: Node) -> Iterator[Candidate]:
    """The name is declared in this method, but in a block that has ended, or further down."""
    name = text(node)
    found = [each for each in declarations(site.document) if each.name == name and each.kind == "variable"]
    found = [each for each in found if site.method and contains(site.method, each.node)]
    found = [each for each in found if len(each.node.children_by_field_name("declarator")) == 1]
    earlier = [each for each in found if each.start < site.start(node)]
    if is_assigned(node) and kind(node.parent and node.parent.parent) == "for_statement":
        return
    if earlier and (anchor := _above([earlier[-1].node, node], outside_loops=False)):
        yield from _widened(
            site, anchor, [each for each in found if contains(anchor.parent or anchor, each.node)], node
        )
    elif found and (anchor := _above([node, found[0].node], outside_loops=False)):
        moved = found[0].node
        if moved.parent == anchor.parent and moved != anchor:
            edits = site.statement_before(anchor, text(moved)), site.remove(moved)
            yield offer("move-declaration", 0.8, f"Declare `{name}` before it is used", *edits)


def _widened(site: Site, anchor: Node, found: list[Declaration], use: Node) -> Iterator[Candidate]:
    first = found[0]
    name, type_, value = first.name, plain(first.type), part(first.node, "declarator", "value")
    anchor = _above([first.node, use], outside_loops=False) or anchor
    loop = enclosing(first.node, *LOOPS)
    if loop and kind(first.node.parent) == "for_statement":
        if (after := loop.children[-1]).type == ";":
            yield offer("empty-loop", 0.97, "Remove the `;` that ends the loop early", site.replace(after, ""))
            return
        # Another loop's counter, or a value found in the loop, is as likely as this counter.
        prior = 0.2 if enclosing(use, "for_statement") else 0.5
    else:
        prior = 0.9
    title = f"Declare `{name}` before the block, so that it lasts"
    changed = any(map(is_changed, site.uses(first)))
    if len(found) == 1 and first.node.parent != loop and (value is None or (changed and (loop or is_literal(value)))):
        edits = site.statement_before(anchor, text(first.node)), site.remove(first.node)
        yield offer("move-declaration", prior + 0.02, title, *edits)
        prior *= 0.3
    assigned = _always_assigns(anchor, name) or anchor == first.node.parent
    start = "" if assigned else f" = {'1' if re.match(rf'{name} *[*]', text(value)) else zero(type_)}"
    if all(part(each.node, "declarator", "value") for each in found):
        stripped = [Edit(site.start(each.node), each.start, "") for each in found]
        yield offer(
            "widen-scope", prior, title, site.statement_before(anchor, f"{first.type} {name}{start};"), *stripped
        )


def uninitialised(site: Site) -> Iterator[Candidate]:
    declared = site.types.declaration(site.node)
    if declared is None:
        return
    declarator = site.document.syntax.node_at(declared.start).parent
    if declarator is None or declarator.type != "variable_declarator":
        return
    type_, uses = plain(declared.type), site.uses(declared)
    if part(declarator, "value"):
        return
    values = {first_value(site, type_, uses): 0.85}
    for use in uses:
        # A running maximum or minimum starts as the first element.
        element = part(use.parent, "right") if is_assigned(use) else None
        compared = text(part(enclosing(use, "if_statement"), "condition"))
        if element and declared.name in compared and text(element) in compared and element.type == "array_access":
            values = {f"{text(part(element, 'array'))}[0]": 0.8, zero(type_): 0.3}
    if type_ == "double" and "0" in values:
        values = {"0": 0.5, "0.0": 0.55 if re.search(r"= 0\.0\b", site.document.text) else 0.4}
    if type_ == "int" and kind(declared.node.parent) == "for_statement" and "<=" in text(declared.node.next_sibling):
        values = {"1": 0.7, "0": 0.3}
    for value, prior in values.items():
        edits = (*import_of(site, value.removeprefix("new ")), site.after(declarator, f" = {value}"))
        yield offer("initialise", prior, f"Start `{declared.name}` at `{value}`", *edits)


def declared_twice(site: Site) -> Iterator[Candidate]:
    name = text(site.node)
    same = [each for each in declarations(site.document) if each.name == name and each.kind != "function"]
    second = next((each for each in same if each.start == site.error.start), None)
    first = next((each for each in same if each.scope[0] <= site.error.start <= each.scope[1] and each != second), None)
    if first is None or second is None:
        return
    nested = kind(first.node.parent) == kind(second.node.parent) == "for_statement"
    alike = plain(first.type) == plain(second.type)
    value = part(second.node, "declarator", "value")
    if second.node.type == "local_variable_declaration" and value and value.type != "array_initializer":
        edit = Edit(site.start(second.node), second.start, "")
        yield offer("reuse-variable", 0.9 if alike and not nested else 0.2, f"Assign to the existing `{name}`", edit)
    alone = len(second.node.children_by_field_name("declarator")) == 1
    repeated = text(first.node) == text(second.node) and first.node.next_named_sibling == second.node
    if alike and alone and (value is None or repeated):
        yield offer("repeated", 0.92, f"Remove the second declaration of `{name}`", site.remove(second.node))
    letters = "ijkmn"[: 5 * (name in "ijk")].partition(name)[2]
    unknown = (re.search(r"symbol: +variable (\w+)", each.message) for each in site.errors)
    missing = [found[1] for found in unknown if found]
    taken = {each.name for each in site.variables()}
    new = next((each for each in (*missing, *letters, name + "2") if each not in taken), name + "3")
    places = [site.node] if missing else [site.node, *site.uses(second)]
    prior = 0.93 if missing else 0.7 if nested else 0.5 if not alike else 0.15
    yield offer(
        "rename-second", prior, f"Rename the second `{name}` to `{new}`", *(site.replace(each, new) for each in places)
    )
