"""The ways to turn a value of one type into another."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from unstuck.explain.shared.types import BOXES, NUMBERS
from unstuck.repair.candidate import Candidate
from unstuck.repair.java.imports import import_of
from unstuck.repair.java.library import is_array, is_number, spelled, unboxed
from unstuck.repair.java.nodes import arguments, is_compound, is_literal, kind, name_of, part, text
from unstuck.repair.java.site import Site, offer


def converted(site: Site, node: Node, found: str, wanted: str, weight: float) -> Iterator[Candidate]:
    """`weight` is the chance that the value, and not a declaration, is what needs changing."""
    found, wanted = unboxed(found), unboxed(wanted)
    rewritten = _as_literal(node, found, wanted) if is_literal(node) else ""
    if rewritten:
        yield offer("literal", weight, f"Write `{rewritten}`", site.replace(node, rewritten))
        return
    name = part(node, "name")
    if name and text(name).startswith("next") and site.types.receiver(node) in ("Scanner", "Random"):
        reader = "nextLine" if wanted == "String" else f"next{wanted.capitalize()}"
        if wanted != "char":
            yield offer("read-as", weight * 0.85, f"Read with `{reader}`", site.replace(name, reader))
            weight *= 0.6
    elif name and text(name).startswith("parse") and wanted in BOXES and (owner := part(node, "object")):
        edits = site.replace(owner, BOXES[wanted]), site.replace(name, f"parse{wanted.capitalize()}")
        yield offer("read-as", weight * 0.9, f"Parse it as `{wanted}`", *edits)
        weight *= 0.3
    elif name and text(name) == "substring" and wanted == "char" and arguments(node):
        new = f"{text(part(node, 'object'))}.charAt({text(arguments(node)[0])})"
        yield offer("convert", weight * 0.9, f"Write `{new}`", site.replace(node, new))
        weight *= 0.5
    elif node.type == "array_creation_expression" and (made := part(node, "type")) and is_array(wanted):
        new = wanted.rstrip("[]")
        yield offer("array-type", max(weight, 0.5), f"Create an array of `{new}`", site.replace(made, new))
    elif (value := _cast_first(node, wanted)) and is_compound(node):
        scaled = (
            part(node, "left") if text(part(node, "operator")) in "+-" and is_literal(part(node, "right")) else None
        )
        last = scaled if scaled and is_compound(scaled) else node
        yield offer("cast-all", 0.9, "Cast the whole calculation", site.before(value, "("), site.after(last, ")"))
        weight *= 0.3
    for rule, chance, opening, closing in _wrappers(site, node, found, wanted):
        if is_compound(node) and not opening.endswith(("(", "[")) and rule != "compare":
            opening, closing = opening + "(", ")" + closing
        shown = text(node) if len(text(node)) < 25 and "\n" not in text(node) else "..."
        title = f"Cast to `{spelled(wanted)}`" if rule == "cast" else f"Write `{opening}{shown}{closing}`"
        needed = import_of(site, "Arrays") if opening.startswith("Arrays") else ()
        yield offer(rule, weight * chance, title, *needed, *site.wrap(node, opening, closing))
    if found in NUMBERS and wanted == "int" and is_compound(node) and not _cast_first(node, wanted):
        scaled = part(node, "left")
        if scaled and text(part(node, "operator")) == "+" and site.types.of(part(node, "right")) == "int":
            opening, closing = ("(int) (", ")") if is_compound(scaled) else ("(int) ", "")
            yield offer("cast", weight * 0.97, "Cast to `int`", *site.wrap(scaled, opening, closing))


def _cast_first(node: Node, wanted: str) -> Node | None:
    """The first operand of a calculation, if it alone is cast to the wanted type."""
    while left := part(node, "left"):
        node = left
    return part(node, "value") if text(part(node, "type")) == wanted else None


def _as_literal(node: Node, found: str, wanted: str) -> str:
    """The same constant, spelled as the other type."""
    inside = text(node)[1:-1] if found in ("String", "char") else text(node)
    if wanted == "String" and found != "null":
        return '"' + ('\\"' if inside == '"' else inside) + '"'
    if wanted == "char" and re.fullmatch(r"\\?.", inside):
        return "'" + ("\\'" if inside == "'" else inside) + "'"
    if wanted == "boolean":
        return {"0": "false", "1": "true", "true": "true", "false": "false"}.get(inside.lower(), "")
    if not is_number(wanted) or wanted == "char":
        return ""
    if found in ("boolean", "null"):
        return "1" if inside == "true" else "0"
    if wanted == "float" and found == "double":
        return inside + "f"
    if wanted in ("double", "float"):
        return inside + ".0" * (found == "int") if re.fullmatch(r"-?\d+(\.\d+)?", inside) else ""
    return whole[1] if (whole := re.fullmatch(r"(-?\d+)(\.0*)?", inside)) else ""


def _wrappers(site: Site, node: Node, found: str, wanted: str) -> Iterator[tuple[str, float, str, str]]:
    """What to put around the value: (rule, chance, opening, closing)."""
    if found in NUMBERS and wanted in NUMBERS:
        yield "cast", 0.92, f"({wanted}) ", ""
    elif found == "String" and wanted == "char":
        yield "convert", 0.9 if not is_literal(node) else 0.1, "", ".charAt(0)"
    elif found == "String" and wanted == "char[]":
        yield "convert", 0.95, "", ".toCharArray()"
    elif found == "String" and wanted in BOXES:
        if not is_literal(node):
            yield "parse", 0.92, f"{BOXES[wanted]}.parse{wanted.capitalize()}(", ")"
    elif found == "String" and wanted == "StringBuilder":
        yield "convert", 0.9, "new StringBuilder(", ")"
    elif wanted == "String" and found == "char[]":
        yield "convert", 0.9, "new String(", ")"
    elif wanted == "String" and is_array(found):
        yield "convert", 0.3, "Arrays.toString(", ")"
    elif wanted == "String" and found in BOXES:
        yield "convert", 0.75, "String.valueOf(", ")"
        yield "convert", 0.3, '"" + ', ""
    elif wanted == "boolean" and is_number(found):
        if name_of(node) == "compareTo" or "%" in text(node):
            yield "compare", 0.7, "", " == 0"
        yield "compare", 0.5, "", " > 0" if kind(node.parent and node.parent.parent) == "while_statement" else " != 0"
    elif is_array(wanted) and found == "int" and kind(node.parent) == "variable_declarator":
        yield "convert", 0.5, f"new {wanted[:-2]}[", "]"
    elif found not in BOXES and site.types.assignable(wanted, found):
        yield "cast", 0.92, f"({spelled(wanted)}) ", ""
    elif wanted == "String":
        yield "convert", 0.95 if found.startswith("StringBu") else 0.3, "", ".toString()"
    if found in site.types.own:
        for member in site.types.members(found):
            if member.type == wanted and member.parameters == () and member.node:
                yield "accessor", 0.5, "", f".{member.name}()"
