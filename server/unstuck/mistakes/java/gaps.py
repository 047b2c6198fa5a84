"""Syntax errors whose fix needs the rest of the file: a type, a name, a size or a value that was left out."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from unstuck.analysis.code import COMPARISONS, CONTROL
from unstuck.analysis.java.flow import declared_result
from unstuck.analysis.java.library import is_array, plain, spelled, zero
from unstuck.analysis.java.line import MODIFIERS, PRIMITIVE, TYPE, Line
from unstuck.analysis.java.nodes import (
    LOOPS,
    arguments,
    children,
    contains,
    enclosing,
    is_changed,
    kind,
    last_of,
    method_of,
    name_of,
    part,
    sign,
    text,
)
from unstuck.analysis.java.tree import Tree
from unstuck.analysis.java.variables import (
    STAND_IN,
    first_value,
    is_counter,
    needed_sizes,
    sizes_at_hand,
    type_from_uses,
    undeclared_in,
)
from unstuck.analysis.likeness import likeness
from unstuck.mistakes.java.blame import NEXT_BEST, line_of, patched
from unstuck.mistakes.java.names import indexed_by
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site

_HOLE = "hole$"
_MOST_OPTIONS = 3
_HEADER = re.compile(rf"\s*{MODIFIERS}*(?:(?:void|{TYPE})\s+)?(\w+)\s*\((.*?)\)[\w\s]*(?:\{{|$)")
_GAP = re.compile(
    r"(?:(?<![-+])[-+*/%<,]|=|(?<= )>|&&|\|\||\b(?:if|while) *\() *(?=[);,\]]|==|&&|\|\|)"
    rf"|[=(] *(?=[*/%] *\w)|\((?= *,)|(?<!new )\b(?!{PRIMITIVE}\b)[a-z]\w*\[(?=\] *[^ \w])"
)


def _bare_parameters(site: Site, line: Line) -> list[re.Match[str]]:
    header = _HEADER.match(line.code)
    if not header or header[1] in (*CONTROL, "catch", "return") or site.code.function(site.at) >= 0:
        return []
    lone = re.finditer(r"(?<=[(,]) *(\w+(?:\[\])*) *(?=[,)])", line.code)
    return [found for found in lone if header.start(2) <= found.start() < header.end(2)]


@mistake(
    SYNTAX,
    says="Each parameter needs its own type, and `{name}` has none. Write `{type} {name}`.",
    hint="Each parameter needs two words, and `{name}` has only one.",
    title="Declare `{name}` as `{type}`",
    example=[
        "static double area(double w, «¦double »h) {\nreturn w * h;\n}",
        "static int first(«¦int[] »all) {\nreturn all[0];\n}",
        "public static void main(«¦String[] »args) { }",
    ],
)
def parameter_without_a_type(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    bare = _bare_parameters(site, line)
    if not bare or re.fullmatch(TYPE, bare[0][1]):
        return
    java, node = patched(site, *(line.insert(found.start(1), f"{STAND_IN} ") for found in bare))
    method = method_of(node)
    parameters = {name_of(each): at for at, each in enumerate(children(part(method, "parameters")))}
    if method and all(found[1] in parameters for found in bare):
        types = [_parameter_type(java, method, parameters[found[1]]) for found in bare]
        edits = tuple(line.insert(found.start(1), f"{type_} ") for found, type_ in zip(bare, types, strict=True))
        yield Reading(edits, CERTAIN, name=bare[0][1], type=types[0])


def _parameter_type(java: Tree, method: Node, at: int) -> str:
    parameters = children(part(method, "parameters"))
    uses = [each for each in java.named(name_of(parameters[at])) if contains(part(method, "body") or method, each)]
    calls = [given for call in java.calls(name_of(method)) if len(given := arguments(call)) == len(parameters)]
    passed = ["String[]"] if name_of(method) == "main" else [java.types.of(given[at]) for given in calls]
    # `area(double width, height)` is how a list of variables is declared.
    before = [plain(text(part(each, "type"))) for each in parameters[:at]][::-1]
    listed = [each for each in before[:1] if all(java.types.assignable(one, each) for one in passed)]
    options = [*listed, *passed, type_from_uses(java, uses), *before, declared_result(method), "int"]
    options = [each for each in options if each.rstrip("[]") not in ("", STAND_IN, "void", "null")]
    return spelled(next((each for each in options if all(java.types.suits(use, each) for use in uses)), options[0]))


@mistake(
    SYNTAX,
    says="A declaration needs a name after its type. The code below uses `{new}`, which nothing declares.",
    hint="This declaration has a type, but no name.",
    title="Name it `{new}`",
    example=[
        "int«¦ size» = 3;\nSystem.out.println(size);",
        "private double r;\nMain(double«¦ r») {\nthis.r = r;\n}",
        "public static void main(String[]«¦ args») { }",
    ],
)
def declaration_without_a_name(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    typed = [found.end(1) for found in _bare_parameters(site, line) if re.fullmatch(TYPE, found[1])]
    typed += [found.end() for found in re.finditer(rf"^\s*(?:for *\()?{TYPE}(?= *=[^=])", line.code)]
    for at in typed[:1]:
        java, node = patched(site, line.insert(at, f" {_HOLE}"))
        method = method_of(node)
        beside = enclosing(node, "variable_declarator")
        later = (each for each in undeclared_in(java, part(method, "body")) if not (beside and contains(beside, each)))
        names = [text(each) for each in later if text(each)[0].islower() and text(each) != _HOLE]
        names += re.findall(r"this\.(\w+) *= *\1;", text(method)) + (["args"] if name_of(method) == "main" else [])
        for name in names[:1]:
            yield Reading((line.insert(at, f" {name}"),), VERY_LIKELY, new=name)


@mistake(
    SYNTAX,
    says="`{name}` is declared here, so it needs a type in front: `{type} {name}`.",
    hint="`{name}` is declared here, and a declaration needs two words.",
    title="Declare `{name}` as `{type}`",
    exempt=(Guard.DROPS_WORDS,),
    example=[
        "private «¦double »balance;\nvoid pay(double sum) { balance += sum; }",
        "int[] xs = {1};\nfor («¦int »x : xs) {\nSystem.out.println(x);\n}",
        "«¦int[] »xs = {1, 2};",
    ],
)
def declaration_without_a_type(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    field = re.match(rf"\s*{MODIFIERS}+([a-z]\w*|[A-Z_]+) *[;=]", line.code)
    loop, listed = re.search(r"\bfor *\( *(\w+) *(:|in\b)", line.code), re.match(r"\s*(\w+) *= *\{", line.code)
    if not (found := field or loop or listed) or (listed and found[1] in site.code.declared):
        return
    colon = (line.replace(loop, 2, ":"),) if loop and loop[2] != ":" else ()
    java, node = patched(site, line.insert(found.start(1), f"{STAND_IN} "), *colon)
    declarator = part(node.parent, "declarator")
    declared = java.types.declaration(part(declarator, "name"))
    type_ = java.types.of(part(declarator, "value")) or type_from_uses(java, java.uses(declared) if declared else [])
    if loop:
        type_ = java.types.element(java.types.of(part(node.parent, "value"))) or "var"
    if type_:
        edits = (line.insert(found.start(1), f"{spelled(type_)} "), *colon)
        yield Reading(edits, CERTAIN, name=found[1], type=spelled(type_))


@mistake(
    SYNTAX,
    says="A new array needs its size in square brackets. Perhaps that is `{new}`.",
    hint="A new array must be told how many elements it has.",
    title="Make the array `{new}` long",
    guess=True,
    example=[
        "int n = 3;\nint[] c = new int[«¦n»];\nfor (int i = 0; i < n; i++) c[i] = i;",
        "int c[] = new int[«¦26»];\nc[args[0].charAt(0) - 'a']++;",
        "int[] c = «[]¦new int[2]»;\nc[0] = a;\nc[1] = b;",
    ],
)
def array_without_a_size(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    element = rf"(?:{PRIMITIVE} *(?=[;(])|\w+ *(?=\[\]))"
    empty = re.search(r"(?<=\w\[\]) +(\w+) *= *(\[\]);", line.code)
    if found := empty or re.search(rf"(\w+)(?:\[\])* *= *new +{element}(\[\] *|\(\) *|)(?=[;\[])", line.code):
        made = f"new {line.code[: found.start()].split()[-1].removesuffix('[]')}" if empty else ""
        java, node = patched(site, line.replace(found, 2, f"{made}[1]"))
        needed = needed_sizes(java, found[1])
        for rank, size in enumerate([*needed, *sizes_at_hand(java, node, found[1])][:_MOST_OPTIONS]):
            prior = VERY_LIKELY if size in needed else EVEN
            yield Reading((line.replace(found, 2, f"{made}[{size}]"),), prior * NEXT_BEST**rank, new=size)


@mistake(
    SYNTAX,
    says="Except where an array is declared, a list of values is written `new {type} {{...}}`.",
    hint="A bare list of values works only where an array is declared.",
    title="Write the list as `new {type} {{...}}`",
    example=[
        "int[] c;\nc = «¦new int[] »{1, 2};",
        "static int[] pair() {\nreturn «¦new int[] »{1, 2};\n}",
        "static int[] swap(int[] c) {\nreturn «[c[1], c[0]]¦new int[] {c[1], c[0]}»;\n}",
        "static int[] pair() {\nreturn «(a, b)¦new int[] {a, b}»;\n}",
    ],
)
def array_values_outside_a_declaration(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    listed = r"(?:^\s*[\w.]+ *= *|return *|[(,] *)(\{(?:[^{}]|\{[^{}]*\})*\}|\[(?:[^][]|\[[^][]*\])*\])"
    if found := re.search(listed, line.code) or re.search(r"return *(\([^()]*,[^()]*\));", line.code):
        java, _ = patched(site, line.replace(found, 1, f" {_HOLE}"))
        if is_array(type_ := "".join(map(java.types.wanted, java.named(_HOLE)))):
            values = line.text[found.start(1) + 1 : found.end(1) - 1]
            space = " " if line.code[found.start(1) - 1] == "n" else ""
            yield Reading((line.replace(found, 1, f"{space}new {type_} {{{values}}}"),), CERTAIN, type=type_)


@mistake(
    SYNTAX,
    says="A value is missing here. Perhaps it is `{new}`.",
    hint="A value is missing on this line.",
    title="Fill the gap with `{new}`",
    guess=True,
    example=[
        'int total = 1, n = 2;\nSystem.out.println("Total: " + «¦total»);',
        "int[] c = {1};\nfor (int i = 0; i < «¦c.length»; i++) c[i] = 0;",
        "int count = «¦0»;\ncount++;",
        "class Main { int speed(int distance) {\nreturn 1 + («¦distance »/ 2);\n} }",
        "class Main { void pay(double left, double amount) {\nleft -= «¦amount»;\n} }",
    ],
)
def value_left_out(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    if not (found := _GAP.search(line.code)):
        return
    java, node = patched(site, line.insert(found.end(), _HOLE))
    if text(node) == _HOLE and kind(node.parent) != "ERROR":
        before = "" if found[0][-1] in " ([" else " "
        after = "" if line.code[found.end()] in ");,]" else " "
        options = sorted([*_variables_for(java, node, line), *_constants_for(java, node)], reverse=True)
        for prior, value in options[:_MOST_OPTIONS]:
            yield Reading((line.insert(found.end(), before + value + after),), prior, new=value)


def _variables_for(java: Tree, gap: Node, line: Line) -> Iterator[tuple[float, str]]:
    written, left = re.findall(r"\w+", line.code), part(gap.parent, "left")
    for rank, each in enumerate(java.variables(gap)):
        if not java.types.suits(gap, plain(each.type)):
            continue
        if (
            (kind(gap.parent) == "array_access" and is_counter(each))
            or (java.is_labelled(each.name, gap) and each.name not in written)
            or text(part(left, "field")) == each.name
        ):
            prior = VERY_LIKELY
        elif each.name in written:
            prior = UNLIKELY
        else:
            prior = LIKELY if all(map(is_changed, java.uses(each))) else POSSIBLE
        yield prior * CERTAIN**rank, each.name


def _constants_for(java: Tree, gap: Node) -> Iterator[tuple[float, str]]:
    wanted, operator = java.types.wanted(gap), sign(gap.parent)
    if kind(gap.parent) == "variable_declarator" and (declared := java.types.declaration(part(gap.parent, "name"))):
        uses = java.uses(declared)
        yield VERY_LIKELY if any(map(is_changed, uses)) else POSSIBLE, first_value(java, wanted, uses)
    elif gap.parent and operator == "<" and (wholes := indexed_by(java, gap.parent)):
        yield CERTAIN, "".join(wholes[0])
    elif wanted and kind(gap.parent) != "parenthesized_expression":
        value = {"+": "1", "-": "1", "*": "2", "/": "2", "%": "2"}.get(operator, zero(wanted))
        yield EVEN if operator in (*COMPARISONS, "%") else UNLIKELY, value


@mistake(
    "not-a-statement",
    says="This value is worked out and dropped. To make it the result of `{function}`, put `return` in front.",
    hint="This works out a value, and does nothing with it. Is it the result of `{function}`?",
    title="Return this value",
    example=[
        "static int square(int n) {\n«¦return »n * n;\n}",
        "static boolean big(int n) {\nif (n > 9) «¦return »true;\nreturn false;\n}",
    ],
)
def return_left_out(site: Site) -> Iterator[Reading]:
    code = site.code
    first, last = code.expression_start(site.at - 1), code.expression_end(site.at)
    is_a_branch = code[first - 1] in (")", "else")
    misspelt = code.kind(first) == "name" and likeness(code[first][: len("return")], "return") > LIKELY
    if code[last + 1] == ";" and (is_a_branch or code[last + 2] in ("}", "case", "default")) and not misspelt:
        edits = site.edit.insert(first, "return")
        _, node = patched(site, *edits)
        statement, method = enclosing(node, "return_statement"), method_of(node)
        if statement and not statement.has_error and declared_result(method) not in ("", "void"):
            final = last_of(part(method, "body"))
            is_rival = kind(final) == "return_statement" and final != statement and not is_a_branch
            doubtful = enclosing(node, *LOOPS) or is_rival or kind(statement.prev_named_sibling) == "return_statement"
            yield Reading(edits, POSSIBLE if doubtful else CERTAIN)


@mistake(
    "not-a-statement",
    says="`{old}` does nothing on its own. Perhaps you meant `{new}`.",
    hint="`{old}` does nothing on its own. What should happen to it?",
    title="Write `{new}`",
    guess=True,
    example=[
        "static void hi() { }\nstatic void run() {\nhi«¦()»;\n}",
        "private int n;\nMain(int n) {\nthis.n«¦ = n»;\n}",
    ],
    choice=["for («a¦»; a > 0; a--) b++;", "for («i¦int i = 0»; i < 3; i++) b++;"],
    exempt=(Guard.DROPS_WORDS,),
)
def name_on_its_own(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    if found := re.search(r"\bfor *\( *(\w+) *;", line.code):
        name = found[1]
        starts = {"": LIKELY, f"{name} = 0": POSSIBLE} if name in site.scope else {f"int {name} = 0": LIKELY}
        for start, prior in starts.items():
            yield Reading((line.replace(found, 1, start),), prior, old=name, new=f"for ({start};")
    elif found := re.fullmatch(r"\s*((this\.)?(\w+));", line.code):
        for declared in site.code.declared.get(found[3], [])[-1:]:
            tail = {"function": "()", "parameter": f" = {found[3]}" if found[2] else "++"}.get(declared.kind, "++")
            prior = POSSIBLE if tail == "++" else VERY_LIKELY
            yield Reading((line.insert(found.end(1), tail),), prior, old=found[1], new=found[1] + tail)
