"""Which names a file declares, and where each can be seen. Reads C and Java trees, broken ones included."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from tree_sitter import Node

from unstuck.source.document import Document
from unstuck.source.syntax import Syntax

_CLASS_BODIES = ("class_body", "interface_body", "enum_body")
_FUNCTIONS = ("function_definition", "method_declaration", "constructor_declaration")
_SCOPES = (
    *_CLASS_BODIES,
    *_FUNCTIONS,
    *("compound_statement", "block", "constructor_body", "switch_block", "for_statement", "enhanced_for_statement"),
    *("catch_clause", "try_with_resources_statement", "lambda_expression"),
)
_KINDS = {
    **dict.fromkeys(("declaration", "local_variable_declaration", "enhanced_for_statement", "resource"), "variable"),
    **dict.fromkeys(("parameter_declaration", "formal_parameter", "catch_formal_parameter"), "parameter"),
    **dict.fromkeys(("field_declaration", "constant_declaration"), "field"),
    **dict.fromkeys(("function_definition", "method_declaration"), "function"),
    **dict.fromkeys(("type_definition", "class_declaration", "interface_declaration", "enum_declaration"), "type"),
    **dict.fromkeys(("record_declaration",), "type"),
    **dict.fromkeys(("preproc_def", "preproc_function_def"), "macro"),
    **dict.fromkeys(("enumerator", "enum_constant"), "constant"),
}
_NAMES = ("identifier", "field_identifier", "type_identifier")


@dataclass(frozen=True, slots=True)
class Declaration:
    name: str
    type: str
    """As written, with `*` and `[]` from the declarator: "int", "char*", "int[][]". A function's is its result."""
    kind: str
    """variable, parameter, field, function, type, macro or constant."""
    start: int
    scope: tuple[int, int]
    node: Node
    """The whole declaration, which may declare other names too."""


@lru_cache(maxsize=4)
def declarations(document: Document) -> list[Declaration]:
    syntax = document.syntax
    return [found for node in syntax.walk(*_KINDS) for found in _declared_by(node, syntax, len(document.text))]


def visible(document: Document, offset: int) -> list[Declaration]:
    """The declarations in scope at an offset, one for each name: the innermost."""
    in_scope = [found for found in declarations(document) if found.scope[0] <= offset <= found.scope[1]]
    return list({found.name: found for found in sorted(in_scope, key=lambda found: found.scope[0])}.values())


def _declared_by(node: Node, syntax: Syntax, length: int) -> Iterator[Declaration]:
    for declarator in node.children_by_field_name("declarator") or node.children_by_field_name("name"):
        kind, suffix = _KINDS[node.type], ""
        name: Node | None = declarator
        while name is not None and name.type not in _NAMES:
            suffix += {"pointer_declarator": "*", "array_declarator": "[]"}.get(name.type, "")
            suffix += syntax.text(name.child_by_field_name("dimensions"))
            if name.type == "function_declarator" and kind == "variable":
                kind = "function"
            name = name.child_by_field_name("declarator") or next(iter(name.named_children), None)
        if name is None or name.is_missing:
            continue
        start = syntax.span(name)[0]
        written = syntax.text(node.child_by_field_name("type")).split("{")[0].strip()
        suffix += syntax.text(node.child_by_field_name("dimensions"))
        yield Declaration(syntax.text(name), written + suffix, kind, start, _scope(node, syntax, start, length), node)


def _scope(node: Node, syntax: Syntax, start: int, length: int) -> tuple[int, int]:
    if node.type == "enhanced_for_statement":
        return start, syntax.span(node)[1]
    # A prototype's parameters and a struct's fields are not seen outside it.
    closed = {"parameter_declaration": ("declaration",), "field_declaration": ("field_declaration_list",)}
    owner = syntax.enclosing(node.parent, *_SCOPES, *closed.get(node.type, ()))
    if owner is None or node.type.startswith("preproc"):
        return 0 if node.type.endswith("_declaration") and _KINDS[node.type] == "type" else start, length
    first, last = syntax.span(owner)
    return first if owner.type in _CLASS_BODIES else start, last
