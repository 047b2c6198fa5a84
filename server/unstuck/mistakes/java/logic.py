"""Java that compiles, and seldom does what was meant."""

from collections.abc import Iterator

from tree_sitter import Node

from unstuck.analysis.code import Code
from unstuck.analysis.java.library import is_array, plain
from unstuck.analysis.java.nodes import (
    LOOPS,
    arguments,
    children,
    class_of,
    contains,
    enclosing,
    is_assigned,
    kind,
    last_of,
    method_of,
    modifier,
    name_of,
    part,
    shown,
    sign,
    statement_of,
    text,
)
from unstuck.analysis.java.tree import Tree, tree_of
from unstuck.analysis.java.variables import value_of
from unstuck.mistakes.java.slips import parents_of, tokens_of
from unstuck.mistakes.mistake import Spot, slip
from unstuck.mistakes.reading import CERTAIN, LIKELY, VERY_LIKELY, Guard, Reading
from unstuck.source.splice import line_after
from unstuck.source.text import Edit

_WORD_READERS = ("nextInt", "nextDouble", "nextLong", "nextFloat", "nextBoolean", "nextShort", "nextByte", "next")
_UNCHANGING = {
    "String": ("toUpperCase", "toLowerCase", "trim", "strip", "replace", "replaceAll", "concat", "substring", "repeat"),
    "BigInteger": ("add", "subtract", "multiply", "divide", "pow", "negate"),
    "BigDecimal": ("add", "subtract", "multiply", "divide", "setScale", "negate"),
}
_KEYS = "Scanner in = new Scanner(System.in);\n"


def _spot(code: Code, node: Node) -> Spot:
    return Spot(tokens_of(code, node), tokens_of(code, statement_of(node) or node))


def _reads_the_keyboard(java: Tree, scanner: Node | None) -> bool:
    declared = java.types.declaration(scanner)
    values = [value_of(declared), *(part(use.parent, "right") for use in java.uses(declared))] if declared else []
    return any(map(_opens_the_keyboard, values))


def _opens_the_keyboard(node: Node | None) -> bool:
    return text(part(node, "type")).endswith("Scanner") and [*map(text, arguments(node))] == ["System.in"]


def _comes_after(first: Node, second: Node) -> bool:
    """Whether the second can only be reached through the statement that holds the first."""
    statement = statement_of(first)
    return (
        bool(statement and statement.parent and contains(statement.parent, second))
        and first.end_byte < second.start_byte
    )


@slip(
    "leftover-line",
    says="`{reader}` on line {line} leaves the rest of its line unread, so this `nextLine` gets that, usually nothing, "
    "and does not wait for a new line. Skip it first with `{new}`.",
    hint="After `{reader}` on line {line}, what is left of the line that was typed?",
    title="Add `{new}` after line {line}",
    example=f'{_KEYS}a = in.nextInt();«¦\nin.nextLine();»\nSystem.out.println("Name?");\nargs[0] = in.nextLine();',
    correct=[
        f"{_KEYS}a = in.nextInt();\nin.nextLine();\nargs[0] = in.nextLine();",
        f"{_KEYS}a = in.nextInt();\nString rest = in.nextLine();\nargs[0] = in.nextLine();",
        f"{_KEYS}args[0] = in.next();\nargs[1] = in.nextLine();",
        f"{_KEYS}if (a > 0) {{ a = in.nextInt(); }} else {{ args[0] = in.nextLine(); }}",
    ],
)
def next_line_after_a_number(code: Code) -> Iterator[tuple[Spot, Reading]]:
    calls = [call for _, _, call in parents_of(code, *_WORD_READERS, "nextLine", "skip") if part(call, "arguments")]
    latest: dict[str, Node] = {}
    for call in calls:
        java, scanner = tree_of(code.document), text(part(call, "object"))
        earlier, latest[scanner] = latest.get(scanner), call
        if not (
            earlier
            and name_of(call) == "nextLine"
            and name_of(earlier) in _WORD_READERS
            and _comes_after(earlier, call)
        ):
            continue
        stored = java.types.declaration(part(call.parent, "name") or part(call.parent, "left"))
        skips = kind(call.parent) == "expression_statement" or (stored and not java.uses(stored))
        asked = "print" in code.document.text[java.end(earlier) : java.start(call)]
        again = next((each for each in calls if each.start_byte > call.end_byte), None)
        skips = skips or (not asked and (name_of(earlier) == "next" or name_of(again) == "nextLine"))
        statement = statement_of(earlier)
        if (
            statement
            and not skips
            and not contains(statement, call)
            and _reads_the_keyboard(java, part(call, "object"))
        ):
            new = f"{scanner}.nextLine();"
            edits = (line_after(code.document, java.end(statement), new, java.indent(statement)),)
            yield (
                _spot(code, call),
                Reading(edits, guess=not asked, reader=name_of(earlier), line=java.line(earlier), new=new),
            )


def _runs_again(java: Tree, node: Node) -> bool:
    """Whether this stands directly in a loop's body, or in a method that is called more than once."""
    block, method = (statement_of(node) or node).parent, method_of(node)
    if block and kind(block.parent) in LOOPS:
        return kind(last_of(block)) not in ("break_statement", "return_statement")
    calls = java.calls(name_of(method)) if block == part(method, "body") else []
    return any(enclosing(call, *LOOPS) for call in calls) or any(_comes_after(calls[0], call) for call in calls[1:])


@slip(
    "closed-input",
    says="Closing `{scanner}` closes `System.in` for good, so the reading that comes later will fail, even with a new "
    "`Scanner`.",
    hint="What else is closed along with `{scanner}`, and is it needed later?",
    title="Remove `{scanner}.close();`",
    exempt=(Guard.DROPS_MUCH, Guard.DROPS_WORDS, Guard.REDIRECTS_CALL),
    example=[
        f"{_KEYS}a = in.nextInt();\n«in.close();\n¦»b = in.nextInt();",
        f"static int ask() {{\n{_KEYS}int n = in.nextInt();\n«in.close();\n¦»return n;\n}}\n"
        "static void run() { a = ask(); b = ask(); }",
    ],
    correct=[f"{_KEYS}a = in.nextInt();\nin.close();", f"{_KEYS}if (a > 0) {{ in.close(); return; }}\nin.next();"],
)
def keyboard_closed_too_early(code: Code) -> Iterator[tuple[Spot, Reading]]:
    for java, _, call in parents_of(code, "close"):
        scanner = part(call, "object")
        if call.parent and call.parent.type == "expression_statement" and _reads_the_keyboard(java, scanner):
            reads = (each for _, _, each in parents_of(code, *_WORD_READERS, "nextLine") if _comes_after(call, each))
            if _runs_again(java, call) or any(_reads_the_keyboard(java, part(each, "object")) for each in reads):
                yield _spot(code, call), Reading(java.remove(call.parent), CERTAIN, scanner=text(scanner))


@slip(
    "second-scanner",
    says="This makes another `Scanner` on `System.in`. Each reads ahead, so input that one has taken is lost to the "
    "next when it is pasted or comes from a file. Make one, and keep using it.",
    hint="How many `Scanner`s does this program make on `System.in`? Each keeps what it has read ahead.",
    example=[
        f"{_KEYS}a = in.nextInt();\nScanner more = new Scanner(System.in);\nb = more.nextInt();",
        f"while (a > 0) {{\n{_KEYS}a = in.nextInt();\n}}",
    ],
    correct=f"if (a > 0) {{\n{_KEYS}a = in.nextInt();\n}} else {{\n{_KEYS}b = in.nextInt();\n}}",
)
def keyboard_opened_again(code: Code) -> Iterator[tuple[Spot, Reading]]:
    made = [node for _, _, node in parents_of(code, "Scanner") if _opens_the_keyboard(node)]
    if made and not any(keyboard_closed_too_early.find(code)):
        again = (node for node in made if enclosing(node, *LOOPS) or _comes_after(made[0], node))
        for node in list(again)[:1]:
            yield _spot(code, node), Reading()


def _has_field(java: Tree, node: Node, name: str) -> bool:
    fields = java.types.members(name_of(class_of(node)), name)
    return any(each.parameters is None and not each.static for each in fields)


@slip(
    "self-assignment",
    says=(
        "`{old}` leaves the field as it was, because here `{name}` alone means the parameter. Write `{new}`.",
        "`{old}` gives a variable the value that it already has, so it does nothing.",
    ),
    hint="Which variable does each side of `{old}` mean?",
    title="Write `{new}`",
    example=[
        "class Main { String name; Main(String name) { «¦this.»name = name; } }",
        "class Main { int age; void setAge(int age) { «age = this.age¦this.age = age»; } }",
        "a = a;",
    ],
    correct="class Main { int n; int f(int n) { if (n < 0) n = this.n; return n; } }",
)
def assigned_to_itself(code: Code) -> Iterator[tuple[Spot, Reading]]:
    for at in [at for at, word in enumerate(code.texts) if word == "=" and code[at - 2] in (";", "{", "}", ")")]:
        name, java = code[at - 1], tree_of(code.document)
        if code.texts[at + 1 : at + 3] != [name, ";"] and code.texts[at + 1 : at + 5] != ["this", ".", name, ";"]:
            continue
        node = java.at(code.start(at))
        declared = java.types.declaration(part(node, "left"))
        hides = declared and declared.kind == "parameter" and _has_field(java, node, name)
        if declared and hides and (code[at + 1] == name or all(map(is_assigned, java.uses(declared)))):
            new = f"this.{name} = {name}"
            yield _spot(code, node), Reading(java.replace(node, new), CERTAIN, old=shown(node), name=name, new=new)
        elif code[at + 1] == name:
            yield _spot(code, node), Reading(old=shown(node), name="", new="")


@slip(
    "hidden-field",
    says="With a type in front, this makes a new local `{name}`, and the field `{name}` stays as it was. To set the "
    "field, leave out the type.",
    hint="There are now two variables called `{name}`. Which one does this line set?",
    title="Set the field `{name}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH),
    example="class Main { int[] marks; Main(int n) { «int[] ¦»marks = new int[n]; } }",
    correct=[
        "class Main { int size; Main(int n) { int size = 2 * n; this.size = size; } }",
        "class Main { int sum; int twice(int n) { int sum = n + n; return sum; } }",
    ],
)
def local_hides_its_field(code: Code) -> Iterator[tuple[Spot, Reading]]:
    for name, same in code.declared.items():
        for field in (each for each in same if each.kind == "field" and len(same) > 1):
            for local in (each for each in same if each.kind == "variable" and each.node.type.startswith("local")):
                java, method = tree_of(code.document), method_of(local.node)
                alone = len(local.node.children_by_field_name("declarator")) == 1 and value_of(local)
                if not alone or class_of(field.node) != class_of(method) or plain(field.type) != plain(local.type):
                    continue
                sets_up = kind(method) == "constructor_declaration" and not value_of(field)
                is_set = any(map(is_assigned, java.uses(field))) if java.uses(local) else f"this.{name}" in text(method)
                static = modifier(method, "static") and "static" not in text(field.node)
                if (sets_up or (java.uses(field) and not java.uses(local))) and not (is_set or static):
                    edits = (Edit(java.start(local.node), local.start, ""),)
                    at = code.index(local.start)
                    yield Spot(range(at, at + 1), tokens_of(code, local.node)), Reading(edits, VERY_LIKELY, name=name)


@slip(
    "discarded-result",
    says="`{old}` does not change `{whole}`: it gives back a new value, which is thrown away here. To keep it, write "
    "`{whole} = {old};`.",
    hint="`{old}` gives back a new value. Where does that go?",
    title="Store the result in `{whole}`",
    example="String s = args[0];\n«¦s = »s.toUpperCase();",
    correct='StringBuilder s = new StringBuilder("ab");\ns.replace(0, 1, "c");\nargs[0] = args[0].trim();',
)
def result_thrown_away(code: Code) -> Iterator[tuple[Spot, Reading]]:
    for java, at, call in parents_of(code, *{name for names in _UNCHANGING.values() for name in names}):
        whole = part(call, "object")
        alone = (
            kind(call.parent) == "expression_statement" and kind(call.parent and call.parent.parent) != "switch_rule"
        )
        if alone and kind(whole) != "method_invocation" and code[at] in _UNCHANGING.get(java.types.of(whole), ()):
            edits = java.before(call, f"{text(whole)} = ")
            yield _spot(code, call), Reading(edits, VERY_LIKELY, old=shown(call), whole=shown(whole))


@slip(
    "printed-array",
    says="`{old}` is an array, which prints as a code such as `[I@1b6d3586`, not as its elements. Write `{new}`.",
    hint="`{old}` is an array. What does Java print for an array?",
    title="Write `{new}`",
    example=[
        "int[] c = {1, 2};\nSystem.out.println(«c¦Arrays.toString(c)»);",
        'int[][] g = {{1}};\nSystem.out.println("Grid: " + «g¦Arrays.deepToString(g)»);',
    ],
    correct="char[] letters = {'a'};\nSystem.out.println(letters);\nSystem.out.println(args.length + args[0]);",
)
def array_printed_whole(code: Code) -> Iterator[tuple[Spot, Reading]]:
    arrays = {name for name, same in code.declared.items() if any(is_array(each.type) for each in same)}
    for java, at, call in parents_of(code, "print", "println") if arrays else ():
        pieces = arguments(call) if code[at - 2] in ("out", "err") else []
        while pieces and sign(pieces[0]) == "+" and pieces[0].type == "binary_expression":
            pieces[:1] = children(pieces[0])
        for piece in pieces:
            named = text(piece).partition("[")[0].partition("(")[0].removeprefix("this.") in arrays
            if named and is_array(type_ := java.types.of(piece)) and (type_ != "char[]" or len(pieces) > 1):
                shower = "Arrays.deepToString" if is_array(type_[:-2]) else "Arrays.toString"
                new = f"new String({text(piece)})" if type_ == "char[]" else f"{shower}({text(piece)})"
                edits = java.import_of(new.partition(".")[0]) + java.replace(piece, new)
                yield _spot(code, piece), Reading(edits, LIKELY, old=shown(piece), new=shown(new))
