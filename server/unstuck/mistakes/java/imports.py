"""Classes and packages that javac cannot find, or finds in the wrong place."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from unstuck.analysis.java.library import BOXES, class_name, jdk
from unstuck.analysis.java.nodes import children, enclosing, is_assigned, kind, member_name, name_of, part, text
from unstuck.analysis.java.tree import Tree
from unstuck.analysis.likeness import likeness
from unstuck.mistakes.java.blame import REWORDS, UNKNOWN, blamed, line_of, raised, unknown, written_as
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.splice import remove
from unstuck.source.text import Edit

_MOST_SIBLINGS = 500
_FOREIGN = {
    "bool": "boolean", "Bool": "boolean", "str": "String", "Str": "String", "integer": "int", "Int": "int",
    "real": "double", "number": "double", "let": "var", "auto": "var", "Array": "Arrays", "Dictionary": "HashMap",
    "def": "void", "Int32": "Integer", "Int64": "Long", "uint": "int", "Char": "char", "decimal": "double",
}  # fmt: skip


def _may_be_a_librarys(java: Tree, name: str) -> bool:
    """The file imports this class, or a whole package that is not the JDK's."""
    paths = [text(each).removeprefix("import").strip() for each in java.imports]
    foreign = [path for path in paths if not path.startswith(("java.", "javax.", "static "))]
    return any(path.endswith((f".{name};", "*;")) for path in foreign)


@mistake(
    *UNKNOWN,
    says="`{old}` must be imported. Add `import {path};` at the top of the file.",
    hint="This is a class of Java's library, but this file has not said where to find it.",
    title="Import `{path}`",
    example=[
        "«¦import java.util.Scanner;\n\n»class Main { Scanner in; }",
        "«¦import java.util.List;\n»import java.util.Map;\nclass Main { List<Map<String, String>> all; }",
        "import java.util.List; // lists«¦\nimport java.util.Map;»\nclass Main { List<Map<String, String>> all; }",
        "package shop;«¦\n\nimport java.io.File;»\nclass Main { File file; }",
        "«¦import java.util.Arrays;\n\n»class Main { void f(int[] a) { Arrays.sort(a); } }",
    ],
)
def missing_import(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "class"):
        if (edits := java.import_of(text(node))) and _has_the_member(java, text(node), node):
            package = jdk()[text(node)].package
            if package in ("java.util", "java.io") or not _may_be_a_librarys(java, text(node)):
                prior = UNLIKELY if text(node) in _FOREIGN else CERTAIN
                yield Reading(edits, prior, old=text(node), path=f"{package}.{text(node)}")


@mistake(
    SYNTAX,
    says="An `import` belongs at the top of the file, above the class.",
    hint="An `import` cannot stand inside a class.",
    title="Move the `import` above the class",
    exempt=REWORDS,
    example="«¦import java.util.*;\n»class Main {\n«import java.util.*;\n¦»List<String> all;\n}",
)
def import_inside_a_class(site: Site) -> Iterator[Reading]:
    code, line = site.code, line_of(site)
    found = re.fullmatch(r"\s*(import [\w .*]+;)", line.code)
    if found and code.parent(site.on_line.start) >= 0:
        top = code.start(code.texts.index(";") + 1 if code[0] == "package" else 0)
        removal = remove(site.document, line.start + found.start(1), line.start + found.end(1))
        yield Reading((Edit(top, top, found[1] + site.document.lines.newline), removal), CERTAIN, reach=removal.end)


def _has_the_member(java: Tree, owner: str, node: Node) -> bool:
    if part(node.parent, "object") != node or java.types.is_foreign(owner):
        return True
    members = (each for each in java.types.members(owner) if each.static or text(node)[0].isupper())
    return any(likeness(text(member_name(node.parent)), each.name) >= LIKELY for each in members)


@mistake(
    *UNKNOWN,
    says="There is no class or type called `{old}`. Did you mean `{new}`?",
    hint="There is no class or type called `{old}`. Check its spelling; capital letters count.",
    title="Change `{old}` to `{new}`",
    exempt=(Guard.INVENTS_VALUE, Guard.REDIRECTS_CALL),
    example=[
        '«system¦System».out.println("hi");',
        '«string¦String» name = "Al";',
        "«bool¦boolean» ok = true;",
        "«Array¦Arrays».sort(args);",
        "int[] marks;\nmarks = new «marks¦int»[9];",
    ],
    correct=['StdOut.println("hi");', "In file = new In(args[0]);"],
)
def misspelt_class(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "class"):
        written = text(node)
        if written in jdk().keys() - _FOREIGN or (written[0].isupper() and _may_be_a_librarys(java, written)):
            continue
        blamed_at = {error.start for error in site.errors}
        places = [each for each in java.named(written) if blamed_at & {java.start(each), java.end(each)}] or [node]
        for name, prior in _classes_like(java, node).items():
            if prior >= EVEN and name != written and _has_the_member(java, name, node):
                edits = java.import_of(name) + java.rename(places, name)
                yield Reading(edits, prior, guess=prior < LIKELY, old=written, new=name)


def _classes_like(java: Tree, node: Node) -> dict[str, float]:
    written, path, as_type = text(node), java.document.path, node.type == "type_identifier"
    siblings = [each.stem for each in islice(path.parent.glob("*.java"), _MOST_SIBLINGS)] if path else []
    scores = {name: likeness(written, name) for name in [*java.types.own, *filter(str.isidentifier, siblings)]}
    for name, each in jdk().items():
        if name[0] == written[0].upper() or name[1:] == written[1:]:
            everyday = each.members or java.named(name) or name.endswith(("Exception", "Override"))
            if (score := likeness(written, name)) > (LIKELY if everyday else VERY_LIKELY):
                scores[name] = score * (CERTAIN if everyday else EVEN)
    if as_type and kind(node.parent) != "object_creation_expression":
        scores |= {name: score for name in (*BOXES, "void") if (score := likeness(written, name)) > LIKELY}
    if node.parent and node.parent.type == "array_creation_expression":
        # As in `marks = new marks[9]`.
        element = java.types.wanted(node.parent).rstrip("[]")
        if element in BOXES or java.types.find(element):
            scores[element] = max(scores.get(element, 0), VERY_LIKELY)
    if written in _FOREIGN:
        scores[_FOREIGN[written]] = raised(CERTAIN, EVEN)
    if not as_type or kind(node.parent) == "type_arguments":
        return {BOXES.get(name, name): score for name, score in sorted(scores.items(), key=lambda item: item[1])}
    declaration = enclosing(node, "local_variable_declaration", "field_declaration")
    for partner in (java.types.of(part(declaration, "declarator", "value")), text(part(declaration, "type"))):
        if class_name(partner) in java.types.own:
            scores[class_name(partner)] = max(scores.get(class_name(partner), 0), EVEN)
    return scores


@mistake(
    *UNKNOWN,
    says="Java's library has no `{old}`. Did you mean `{new}`?",
    hint="Java's library has no `{old}`. Check the package and the spelling.",
    title="Change `{old}` to `{new}`",
    exempt=REWORDS,
    example=[
        "import «java.utils.Scanner¦java.util.Scanner»;\nclass Main { Scanner in; }",
        "import java.util.«scanner¦Scanner»;\nclass Main { Scanner in; }",
        "import java.«lang¦util».Arrays;\nclass Main { String s = Arrays.toString(new int[1]); }",
        "import java.util«¦.*»;\nclass Main { Scanner in; }",
        "class Main { void f(int[] a) { java.«lang¦util».Arrays.sort(a); } }",
    ],
    correct="import edu.princeton.cs.algs4.Stack;\nclass Main { Stack<String> all; }",
)
def wrong_package(site: Site) -> Iterator[Reading]:
    java, path = blamed(site)
    declaration = enclosing(path, "import_declaration")
    path = children(declaration)[0] if declaration else path
    written, packages = text(path), {each.package for each in jdk().values()}
    if "." not in written or likeness(written.partition(".")[0], "java") < LIKELY or written.startswith("javafx"):
        return
    everything = declaration and kind(children(declaration)[-1]) == "asterisk"
    if declaration and (everything or written in packages):
        best = max(sorted(packages), key=lambda package: likeness(written, package))
        if likeness(written, best) > LIKELY:
            yield written_as(java, path, best if everything else f"{best}.*", VERY_LIKELY)
        return
    for name, each in jdk().items():
        if (score := likeness(written.rpartition(".")[2], name)) > LIKELY and f"{each.package}.{name}" != written:
            used = java.named(name) or not declaration
            yield written_as(java, path, f"{each.package}.{name}", score if used else score * LIKELY)


@mistake(
    "undeclared-name",
    "wrong-type-arguments",
    "wrong-arguments",
    "incompatible-types",
    says="Your own class `{own}` hides Java's `{path}`. Give your class another name, or write `{path}` in full here.",
    hint="You have a class of your own called `{own}`, and so has Java. Which one does this line get?",
    title="Write `{path}` in full on this line",
    example=[
        "class Math { double side = «¦java.lang.»Math.sqrt(81); }",
        "class ArrayList { «¦java.util.»ArrayList<String> all; }",
    ],
    correct="class Stack { int size; int f(Stack s) { return s.sizee; } }",
)
def own_class_hides_javas(site: Site) -> Iterator[Reading]:
    (java, node), code = blamed(site), site.code
    for name in sorted({code[at] for at in site.on_line} & jdk().keys() & java.types.own.keys()):
        theirs = jdk()[name]
        if site.kind == "undeclared-name":
            meant = class_name(site["of"]) == name and any(each.name == site["name"] for each in theirs.members)
        elif site.kind == "wrong-type-arguments":
            meant = theirs.type_parameters != () and java.types.own[name].type_parameters == ()
        else:
            meant = name in ("Scanner", "String") and name in (site["name"], site["wanted"], name_of(node))
        places = [at for at in site.on_line if code[at] == name and code[at - 1] not in (".", "class")]
        if meant and places:
            path = f"{theirs.package}.{name}"
            yield Reading(site.edit.swap(places, path), CERTAIN, own=name, path=path)
            yield Reading((), VERY_LIKELY, own=name, path=path)


@mistake(
    "undeclared-name",
    says="`{name}` is read as one name. Put a space in it: `{new}`.",
    hint="`{name}` is read as one name. Is it one?",
    title="Write `{name}` as `{new}`",
    example='String«¦ »name = "Al";\na = name.length();',
)
def class_joined_to_a_name(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        for cut in range(1, len(text(node))) if is_assigned(node) else ():
            type_, name = text(node)[:cut], text(node)[cut:]
            if java.named(name) and java.types.find(type_):
                yield Reading(java.replace(node, f"{type_} {name}"), CERTAIN, new=f"{type_} {name}")
