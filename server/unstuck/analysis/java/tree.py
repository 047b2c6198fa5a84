"""One Java file as a syntax tree: its names and their uses, and edits addressed by node."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from tree_sitter import Node

from unstuck.analysis.java.library import is_number, plain, widest
from unstuck.analysis.java.nodes import (
    CALLS,
    arguments,
    children,
    enclosing,
    is_part,
    kind,
    member_name,
    method_of,
    modifier,
    part,
    sign,
    text,
)
from unstuck.analysis.java.types import types_of
from unstuck.analysis.likeness import likeness, words_in
from unstuck.source.document import Document
from unstuck.source.scopes import Declaration, visible
from unstuck.source.splice import indent_step, line_before, remove
from unstuck.source.text import Edit

_ARITHMETIC = ("+", "-", "*", "/", "%")
_SAME_WORD = 0.55
_SHORTEST_LABEL = 3
_VALUES = (
    *CALLS, "identifier", "field_access", "array_access", "binary_expression", "ternary_expression", "cast_expression",
    "parenthesized_expression", "string_literal", "character_literal", "decimal_integer_literal",
)  # fmt: skip


@lru_cache(maxsize=8)
def tree_of(document: Document) -> "Tree":
    return Tree(document)


class Tree:
    def __init__(self, document: Document) -> None:
        self.document, self.root, self.types = document, document.syntax.root, types_of(document)

    def at(self, offset: int) -> Node:
        """What javac blames. Its caret is on a name, or on the operator, dot or bracket of something larger."""
        node = self.document.syntax.node_at(offset)
        if not node.is_named and node.parent:
            node = node.parent
        node = enclosing(node, "string_literal", "character_literal") or node
        return node.parent if node.type == "argument_list" and node.parent else node

    def variables(self, node: Node) -> list[Declaration]:
        """The variables that can be used at this node, the latest declared first. `main`'s `args` is left out."""
        found = visible(self.document, self.start(node))
        declaring = enclosing(node, "variable_declarator")
        usable = [each for each in found if each.kind in ("variable", "parameter", "field") and each.name != "args"]
        usable = [each for each in usable if declaring is None or each.start != self.start(declaring)]
        if modifier(method_of(node), "static"):
            usable = [each for each in usable if each.kind != "field" or modifier(each.node, "static")]
        return sorted(usable, key=lambda each: (each.kind == "field", -each.start))

    def variables_of(self, type_: str, node: Node) -> list[Declaration]:
        return [each for each in self.variables(node) if plain(each.type) == type_]

    def walk(self, under: Node | None, *kinds: str) -> Iterator[Node]:
        return self.document.syntax.walk(*kinds, under=under) if under else iter(())

    @cached_property
    def _names(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for node in self.document.syntax.walk("identifier", "type_identifier"):
            found.setdefault(text(node), []).append(node)
        return found

    def named(self, name: str) -> list[Node]:
        """Every place where this name is written."""
        return self._names.get(name, [])

    def uses(self, declared: Declaration) -> list[Node]:
        found = (node for node in self.named(declared.name) if self.start(node) != declared.start)
        whole = (node.parent if node.parent and is_part(node, "field_access", "field") else node for node in found)
        return [
            node
            for node in whole
            if self.types.declaration(node) == declared and not is_part(node, "method_invocation", "name")
        ]

    def could_be(self, declared: Declaration, type_: str) -> bool:
        """Whether all that reads the variable would still make sense if it had this type."""
        reads = (use for use in self.uses(declared) if not is_part(use, "assignment_expression", "left"))
        return all(self.types.suits(use, type_) and self._carries(use, type_) for use in reads)

    def _carries(self, use: Node, type_: str) -> bool:
        """Whether the calculation that a number is part of may take on its type."""
        whole = use
        while whole.parent and (kind(whole.parent) == "parenthesized_expression" or sign(whole.parent) in _ARITHMETIC):
            whole = whole.parent
        if (
            not (is_number(type_) and is_number(self.types.of(whole)))
            or whole == use
            or sign(whole.parent) not in ("", "=")
        ):
            return True
        return self.types.suits(whole, widest(type_, "int"))

    def clashes(self, statement: Node) -> int:
        """How many values and calls do not fit their place. The statement's body is left out."""
        body, types = part(statement, "body") or part(statement, "consequence"), self.types
        found = 0
        for node in self.walk(statement, *_VALUES):
            if node == member_name(node.parent) or (body and node.start_byte >= body.start_byte):
                continue
            is_joined = types.of(node.parent) == "String" and sign(node.parent) in ("+", "+=")
            overloads = types.overloads(node) if node.type in CALLS else []
            given = [types.of(each) for each in arguments(node)]
            if overloads and not any(types.accepts(each, given) for each in overloads):
                found += 1
            if not (is_joined or types.suits(node, types.of(node))):
                found += 1
        return found

    def is_labelled(self, name: str, node: Node) -> bool:
        """Whether the text printed just before the node names this variable, as in `"Total: " + total`."""
        label = part(node.parent, "left")
        label = part(label, "right") or label
        said = words_in(text(label)) if kind(label) == "string_literal" else []
        pairs = [(word, each) for word in said for each in words_in(name)]
        return any(likeness(*pair) >= _SAME_WORD for pair in pairs if min(map(len, pair)) >= _SHORTEST_LABEL)

    def calls(self, name: str) -> list[Node]:
        """The calls of a method, or of a class's constructors."""
        found = [node.parent for node in self.named(name) if is_part(node, "method_invocation", "name")]
        found += [node.parent for node in self.named(name) if is_part(node, "object_creation_expression", "type")]
        return [node for node in found if node]

    @cached_property
    def imports(self) -> list[Node]:
        return [node for node in children(self.root) if node.type == "import_declaration"]

    def start(self, node: Node) -> int:
        return self.document.syntax.span(node)[0]

    def end(self, node: Node) -> int:
        return self.document.syntax.span(node)[1]

    def line(self, node: Node) -> int:
        """Counted from 1."""
        return self.document.lines.line_of(self.start(node)) + 1

    def indent(self, node: Node) -> str:
        return self.document.lines.indent(self.line(node) - 1)

    def starts_line(self, node: Node) -> bool:
        return self.document.lines.position(self.start(node))[1] == len(self.indent(node))

    def new_line(self, beside: Node) -> str:
        return self.document.lines.newline + self.indent(beside)

    def replace(self, node: Node, new: str, last: Node | None = None) -> tuple[Edit, ...]:
        return (Edit(self.start(node), self.end(last or node), new),)

    def rename(self, nodes: list[Node], new: str) -> tuple[Edit, ...]:
        return tuple(edit for node in nodes for edit in self.replace(node, new))

    def before(self, node: Node, new: str) -> tuple[Edit, ...]:
        return (Edit(self.start(node), self.start(node), new),) if new else ()

    def after(self, node: Node, new: str, through: Node | None = None) -> tuple[Edit, ...]:
        return (Edit(self.end(node), self.end(through or node), new),) if new or through else ()

    def wrap(self, node: Node, opening: str, closing: str) -> tuple[Edit, ...]:
        return self.before(node, opening) + self.after(node, closing)

    def remove(self, node: Node) -> tuple[Edit, ...]:
        return (remove(self.document, self.start(node), self.end(node)),)

    def remove_item(self, item: Node) -> tuple[Edit, ...]:
        """An item of a list, with its comma."""
        if item.prev_named_sibling:
            return self.after(item.prev_named_sibling, "", item)
        end = self.start(item.next_named_sibling) if item.next_named_sibling else self.end(item)
        return (Edit(self.start(item), end, ""),)

    def statement_before(self, node: Node, statement: str) -> tuple[Edit, ...]:
        return (line_before(self.document, self.start(node), statement),)

    def statement_at_end(self, block: Node, statement: str) -> tuple[Edit, ...]:
        brace, inside = block.children[-1], children(block)
        if not self.starts_line(brace):
            return self.before(brace, statement + " ")
        indent = self.indent(inside[-1]) if inside else self.indent(brace) + indent_step(self.document)
        at = self.start(brace) - len(self.indent(brace))
        return (Edit(at, at, indent + statement + self.document.lines.newline),)

    def add_modifier(self, declaration: Node, word: str) -> tuple[Edit, ...]:
        """Puts an access modifier first, and any other after it."""
        head = declaration.children[0]
        pieces = [*head.children, *declaration.children[1:]] if kind(head) == "modifiers" else declaration.children
        skipped = ("annotation", "marker_annotation", *(() if word == "public" else ("public", "private", "protected")))
        return self.before(next(each for each in pieces if each.type not in skipped), word + " ")

    def retype(self, declaration: Node | None, new: str) -> tuple[Edit, ...]:
        """Changes the type of a variable, parameter or method; empty where that would change other names too."""
        written = part(declaration, "type")
        if declaration is None or written is None or len(declaration.children_by_field_name("declarator")) > 1:
            return ()
        return self.replace(written, new) if new else ()

    def import_of(self, type_: str) -> tuple[Edit, ...]:
        """The edit that imports a JDK class, if the file needs one. It keeps sorted imports sorted."""
        found, lines = self.types.find(type_.rstrip("[]")), self.document.lines
        if found is None or found.package in ("", "java.lang") or found.name == "Entry":
            return ()
        line, top = f"import {found.package}.{found.name};", children(self.root)
        if any(text(node).endswith((f".{found.name};", f" {found.package}.*;")) for node in self.imports):
            return ()
        if later := [node for node in self.imports if text(node) > line]:
            return self.before(later[0], line + lines.newline)
        earlier = self.imports or [node for node in top if node.type == "package_declaration"]
        if not earlier:
            return (Edit(0, 0, line + lines.newline * 2),)
        end = self.end(earlier[-1])
        at = lines.ends[lines.line_of(end)]
        at = end if any(end <= self.start(node) < at for node in top) else at
        return (Edit(at, at, lines.newline * (1 if self.imports else 2) + line),)
