"""A value whose type does not fit its place, however javac came to notice it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from tree_sitter import Node

from unstuck import messages
from unstuck.analysis.java.flow import outside_calls
from unstuck.analysis.java.library import NUMBERS, Member, is_array, is_number, plain, unboxed
from unstuck.analysis.java.nodes import (
    CALLS,
    arguments,
    children,
    enclosing,
    is_literal,
    is_part,
    kind,
    method_of,
    name_of,
    part,
    shown,
    sign,
    text,
    unwrapped,
)
from unstuck.analysis.java.tree import Tree, tree_of
from unstuck.analysis.java.types import parameters_for
from unstuck.analysis.likeness import words_in
from unstuck.compilers.diagnostic import Diagnostic
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, REMOTE, UNLIKELY, VERY_LIKELY, Reading
from unstuck.mistakes.site import Site
from unstuck.source.document import Document
from unstuck.source.scopes import Declaration, declarations
from unstuck.source.text import Edit

CALL_KINDS = ("wrong-arguments", "no-suitable-method")
MISFITS = ("incompatible-types", "lossy-conversion", "bad-operands", "bad-operand", *CALL_KINDS)
_WHOLE_THINGS = frozenset((
    "count", "index", "idx", "num", "number", "rounded", "whole", "roll", "die", "dice", "digit", "pages", "steps",
    "cents", "floor", "int", "truncated", "n", "i",
))  # fmt: skip
_TEXT_THINGS = frozenset(("name", "word", "text", "sentence", "message", "title", "address"))
_MOST_OVERLOADS = 8
_PASSED_ON = ("parenthesized_expression", "ternary_expression", "array_initializer")


@dataclass(frozen=True)
class Misfit:
    java: Tree
    node: Node
    found: str
    wanted: str
    role: Literal["stored", "argument", "operand"]
    target: Declaration | None = None
    """The variable, parameter or method that receives the value."""
    retyping: float = 0
    """The chance that the target's type is the slip, and not the value."""

    def reading(self, edits: tuple[Edit, ...], prior: float, new: str, *, guess: bool = False) -> Reading:
        """For an edit that changes the value."""
        prior *= max(1 - self.retyping, POSSIBLE)
        guess = guess or self.retyping >= EVEN
        wanted = self.wanted.replace("CharSequence", "String")
        return Reading(edits, prior, guess=guess, old=shown(self.node), new=shown(new), found=self.found, wanted=wanted)


def misfits(site: Site) -> list[Misfit]:
    return _misfits(site.document, site.diagnostic)


@lru_cache(maxsize=16)
def _misfits(document: Document, diagnostic: Diagnostic) -> list[Misfit]:
    java, said = tree_of(document), messages.read(diagnostic.message, "java")
    node = java.at(diagnostic.start)
    found, wanted = (plain(said.fields.get(each, "")) for each in ("given", "wanted"))
    if said.kind in CALL_KINDS:
        call = enclosing(node, *CALLS)
        return [each for member in overloads(java, call) for each in _in_call(java, call, member)[:1]]
    if said.kind.startswith("bad-operand"):
        return _operands(java, node, [plain(said.fields.get(each, "")) for each in ("first", "second")])
    # Here `=` stands for `==`, as in `if (a = 0)` and `return a = 0 ? b : c`.
    tested = node.parent.parent if is_part(node, "ternary_expression", "condition") and node.parent else node
    compares = sign(tested) == "=" and kind(tested and tested.parent) != "expression_statement"
    if found in ("", "void") or (compares and wanted == "boolean"):
        return []
    if node.type == "ternary_expression" and "&" in found:
        # javac names all that the two sides have in common.
        sides = (Misfit(java, side, java.types.of(side), wanted, "stored") for side in children(node)[1:])
        return [side for side in sides if not java.types.assignable(side.found, wanted)]
    if kind(node.parent) == "argument_list" and node.parent:
        call = node.parent.parent
        own = [each for member in overloads(java, call) for each in _in_call(java, call, member) if each.node == node]
        return own[:1] or [Misfit(java, node, found, wanted, "argument")]
    target = _target(java, node)
    retyping = _chance_of_retyping(java, node, found, wanted, target) if target and found != "null" else 0
    return [Misfit(java, node, found, wanted, "stored", target, retyping)]


def overloads(java: Tree, call: Node | None) -> list[Member]:
    """One for each list of parameters."""
    found = java.types.overloads(call) if call else []
    return list({each.parameters: each for each in reversed(found)}.values())[::-1][:_MOST_OVERLOADS]


def _in_call(java: Tree, call: Node | None, member: Member) -> list[Misfit]:
    given, found = arguments(call), []
    takes, parameters = parameters_for(member, len(given)), children(part(member.node, "parameters"))
    for at, (argument, wanted) in enumerate(zip(given, takes, strict=True) if len(takes) == len(given) else ()):
        if not java.types.assignable(type_ := java.types.of(argument), wanted):
            target = next((each for each in declarations(java.document) if each.node in parameters[at : at + 1]), None)
            retyping = POSSIBLE if target and java.could_be(target, type_) else 0
            found.append(Misfit(java, argument, type_, wanted, "argument", target, retyping))
    return found


def _operands(java: Tree, node: Node, named: list[str]) -> list[Misfit]:
    sides, operator, found = children(node), sign(node) or "++", []
    types = named if all(named) else [java.types.of(side) for side in sides]
    for side, type_, other in zip(sides, types, reversed(types), strict=False):
        wanted = other if operator in ("==", "!=") or is_number(other) else "int"
        wanted = "boolean" if operator in ("&&", "||", "!") else wanted
        fixed = is_literal(side) or not any(map(is_literal, sides)) or operator not in ("==", "!=")
        if type_ not in ("", "void", wanted) and wanted and not (is_number(type_) and is_number(wanted)):
            found.append(Misfit(java, side, type_, wanted, "operand", retyping=0 if fixed else POSSIBLE))
    return found


def _target(java: Tree, node: Node) -> Declaration | None:
    while node.parent and node.parent.type in _PASSED_ON:
        if part(node.parent, "condition") == node:
            return None
        node = node.parent
    if kind(node.parent) == "return_statement":
        method = enclosing(node, "method_declaration", "lambda_expression")
        return next((each for each in declarations(java.document) if each.node == method), None)
    left = part(node.parent, "name") or (part(node.parent, "left") if sign(node.parent) == "=" else None)
    while kind(left) == "array_access":
        left = part(left, "array")
    return java.types.declaration(left)


def _chance_of_retyping(java: Tree, node: Node, found: str, wanted: str, target: Declaration) -> float:
    if is_part(node, "enhanced_for_statement", "value"):
        return CERTAIN
    by_value = _going_by_the_value(node, found, wanted, target.name)
    if target.kind == "function" and (wanted == "char" or target.name == "compareTo"):
        return REMOTE
    if target.kind == "function":
        # A header is usually given by the exercise. Only the method's callers can speak against it.
        calls = outside_calls(java, method_of(node))
        if not all(java.types.suits(call, found) for call in calls):
            return REMOTE
        if not calls:
            field = java.types.declaration(node)
            return VERY_LIKELY if field and field.kind == "field" else REMOTE
        asked = any(java.types.wanted(call) == unboxed(found) for call in calls)
        return max(by_value, LIKELY) if asked and by_value > UNLIKELY else by_value
    suits = java.could_be(target, found), java.could_be(target, plain(target.type))
    if plain(target.type) == wanted and suits[0] != suits[1]:
        return CERTAIN if suits[0] else REMOTE
    return by_value


def _going_by_the_value(node: Node, found: str, wanted: str, name: str) -> float:
    written, assigned = text(node), kind(node.parent) == "assignment_expression"
    if found in NUMBERS and wanted in NUMBERS:
        rounds = re.search(rf"random\(\)|^Math\.(round|floor|ceil)|^\({wanted}\)", written)
        if rounds or wanted in ("char", "byte", "short") or (wanted == "float" and is_literal(node)):
            return UNLIKELY
        if is_literal(node):
            return VERY_LIKELY
        if _WHOLE_THINGS & set(words_in(name)) or "Math.pow" in written or node.type == "identifier":
            return POSSIBLE
        return EVEN if assigned else LIKELY
    if is_literal(node):
        if as_literal(node, found, wanted) and (wanted != "String" or found == "char"):
            return UNLIKELY
        return EVEN if assigned else LIKELY
    if "String" in (found, wanted) and name_of(node).startswith("next") and _TEXT_THINGS & set(words_in(name)[-1:]):
        return VERY_LIKELY if found == "String" else UNLIKELY
    if found == "String":
        is_input = kind(node) in ("identifier", "array_access") or name_of(node) in ("next", "nextLine")
        return UNLIKELY if is_input or wanted == "char[]" else EVEN
    if found in ("StringBuilder", "StringBuffer", "char[]", "Object"):
        return UNLIKELY
    is_whole = is_array(found) and found[:-2] == wanted
    return POSSIBLE if assigned or (node.type == "identifier" and (is_whole or wanted == "String")) else LIKELY


def as_literal(node: Node, found: str, wanted: str) -> str:
    """The same constant, spelled as the other type."""
    node, wanted = unwrapped(node), unboxed(wanted).replace("CharSequence", "String")
    inside = text(node)[1:-1] if found in ("String", "char") else text(node)
    if not is_literal(node):
        return ""
    if wanted == "String" and found != "null":
        return '"\\""' if inside == '"' else f'"{inside}"'
    if wanted == "char" and re.fullmatch(r"\\?.", inside):
        return "'\\''" if inside == "'" else f"'{inside}'"
    if is_array(wanted) and inside == "0" and kind(node.parent) == "return_statement":
        return "null"
    if wanted == "boolean":
        return {"0": "false", "1": "true", "true": "true", "false": "false"}.get(inside.lower(), "")
    if not is_number(wanted) or wanted == "char":
        return ""
    if found in ("boolean", "null"):
        return "1" if inside == "true" else "0"
    if wanted == "float" and found == "double":
        return inside + "f"
    if wanted in ("double", "float") and re.fullmatch(r"-?\d+(\.\d+)?", inside):
        return f"{inside}.0" if found == "int" else inside
    return whole[1] if (whole := re.fullmatch(r"(-?\d+)(\.0*)?", inside)) else ""
