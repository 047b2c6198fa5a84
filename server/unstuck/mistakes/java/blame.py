"""What javac blames, as a node of the tree, and helpers that all of Java's mistakes use."""

import re
from collections.abc import Iterator
from typing import Literal

from tree_sitter import Node

from unstuck.analysis.java.library import plain, spelled
from unstuck.analysis.java.line import Line
from unstuck.analysis.java.nodes import children, enclosing, is_part, kind, part, shown
from unstuck.analysis.java.tree import Tree, tree_of
from unstuck.compilers.diagnostic import Note
from unstuck.compilers.javac import JavaCompiler
from unstuck.mistakes.reading import Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.text import Edit, apply_edits

UNKNOWN = ("undeclared-name", "unknown-package")
REWORDS = (Guard.DROPS_WORDS, Guard.DROPS_MUCH, Guard.REDIRECTS_CALL, Guard.INVENTS_VALUE)
"""The guards against an edit that says the same thing in other words."""
Sort = Literal["import", "class", "variable", "method", "member"]
NEXT_BEST = 0.8
"""Each further option of a list is this share as likely as the one before."""


def blamed(site: Site) -> tuple[Tree, Node]:
    java = tree_of(site.document)
    return java, java.at(site.diagnostic.start)


def unknown(site: Site, *sorts: Sort) -> Iterator[tuple[Tree, Node]]:
    """The name that javac cannot find, if it is of one of these sorts. A member comes with what is before its dot."""
    java, node = blamed(site)
    found: tuple[Sort, ...] = ()
    if enclosing(node, "import_declaration"):
        found = ("import",)
    elif site.kind == "unknown-package" or node.type == "scoped_type_identifier":
        # javac takes an unknown `a` in `a.b.c` for a package.
        while node.type.endswith(("field_access", "invocation", "scoped_type_identifier")):
            node = children(node)[0]
        found = ("class", "variable")
    elif node.type in ("field_access", "method_invocation"):
        found = ("member",)
    elif node.type == "type_identifier" or kind(node.parent).endswith("annotation"):
        found = ("class",)
    elif is_part(node, "method_invocation", "name"):
        found = ("method",)
    elif node.type == "identifier":
        found = ("class", "variable") if part(node.parent, "object") == node else ("variable",)
    if set(found) & set(sorts):
        yield java, node


def holder_of(site: Site, java: Tree, access: Node) -> str:
    """The type in which a member was looked for. javac names it, and lists its members where we lack them."""
    written = site["of"] if part(access, "object") else ""
    type_, compiler = plain(written) or java.types.receiver(access), site.compiler
    from_library = type_ != written.replace(" ", "") and written and not java.types.own.get(type_)
    if type_ and (from_library or java.types.is_foreign(type_)) and isinstance(compiler, JavaCompiler):
        java.types.learn(type_, lambda: compiler.members(site.document, written or type_))
    return type_


def raised(prior: float, evidence: float) -> float:
    return prior + (1 - prior) * evidence


def note(java: Tree, node: Node, label: str) -> Note:
    return Note(label, java.start(node), java.end(node))


def written_as(java: Tree, node: Node, new: str, prior: float, **values: str) -> Reading:
    return Reading(java.replace(node, new), prior, old=shown(node), new=shown(new), about=values)


def retyped(
    java: Tree, declaration: Node | None, type_: str, prior: float, name: str, *, guess: bool = False
) -> Iterator[Reading]:
    if edits := java.retype(declaration, spelled(type_)):
        yield Reading(edits, prior, guess=guess, name=name, type=spelled(type_))


def line_of(site: Site) -> Line:
    return Line(site.document, site.line - 1)


def rewritten(site: Site, prior: float, pattern: str, template: str, *, guess: bool = False) -> Iterator[Reading]:
    """Rewrites every match on the blamed line. `old` and `new` are the first match's text."""
    line = line_of(site)
    if matches := list(re.finditer(pattern, line.code)):
        edits = tuple(edit for found in matches for edit in line.rewrite(found, template))
        old, new = (shown(line.expand(matches[0], each)) for each in (r"\0", template))
        if edits:
            yield Reading(edits, prior, guess=guess, old=old, new=new, reach=line.start + len(line.text))


def patched(site: Site, *edits: Edit) -> tuple[Tree, Node]:
    """The file with stand-ins for what is missing, so that it parses; and the node where the first edit starts."""
    java = tree_of(site.document.with_text(apply_edits(site.document.text, edits)))
    return java, java.document.syntax.node_at(edits[0].start)
