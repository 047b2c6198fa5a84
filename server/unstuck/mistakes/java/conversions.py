"""A value of one type where another is needed: convert the value, or change a declaration."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from unstuck.analysis.code import COMPARISONS
from unstuck.analysis.java.flow import result_type
from unstuck.analysis.java.library import BOXES, NUMBERS, is_array, is_number, plain, spelled, unboxed
from unstuck.analysis.java.nodes import (
    CALLS,
    ancestors,
    arguments,
    children,
    enclosing,
    is_compound,
    is_literal,
    is_part,
    kind,
    member_name,
    name_of,
    operand,
    part,
    shown,
    sign,
    text,
    unwrapped,
)
from unstuck.analysis.java.tree import Tree
from unstuck.analysis.java.variables import is_counter, value_of
from unstuck.analysis.likeness import likeness
from unstuck.mistakes.java.blame import REWORDS, blamed, holder_of, raised, rewritten, unknown, written_as
from unstuck.mistakes.java.members import may_ask_an_element
from unstuck.mistakes.java.misfits import MISFITS, Misfit, as_literal, misfits
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site

_NEEDED = "`{old}` is {found:a}, but {wanted:a} is needed here. Write `{new}`."
_NOT_THE_TYPE = "`{old}` does not have the type that is needed here."
_GIVE_WHOLE_NUMBERS = ("pow", "round", "floor", "ceil", "signum")
_CONVERSIONS = {
    ("String", "char[]"): "{}.toCharArray()",
    ("String", "StringBuilder"): "new StringBuilder({})",
    ("char[]", "String"): "new String({})",
    ("StringBuilder", "String"): "{}.toString()",
    ("StringBuffer", "String"): "{}.toString()",
    **{(name, text_): "String.valueOf({})" for name in BOXES for text_ in ("String", "CharSequence")},
    **{("String", name): f"{box}.parse{name.capitalize()}({{}})" for name, box in BOXES.items() if name != "char"},
}


@mistake(
    *MISFITS,
    says=_NEEDED,
    hint="`{old}` is not written as the type that is needed here. Look at how constants of each type are written.",
    title="Change `{old}` to `{new}`",
    exempt=(Guard.INVENTS_VALUE, Guard.DROPS_WORDS),
    example=[
        "float f = 2.5«¦f»;",
        'int n = «"5"¦5»;',
        "char c = «\"a\"¦'a'»;",
        "if (args[0].charAt(0) == «\"a\"¦'a'») { }",
        'static void hi(int age) { }\nstatic void run() { hi(«"3"¦3»); }',
        "static boolean odd(int n) { return «0¦false»; }",
        "static boolean big(int n) { return n > 3 ? true : «0¦false»; }",
    ],
)
def constant_of_another_type(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        compares_text = each.role == "operand" and each.wanted == "String"
        returns_null = each.found == "null" and kind(each.node.parent) == "return_statement"
        if (new := as_literal(each.node, each.found, each.wanted)) and not (compares_text or returns_null):
            # Which number stands for `null` or `false` is the student's to say.
            guess = each.found in ("null", "boolean") or _is_a_placeholder(each)
            yield each.reading(each.java.replace(each.node, new), CERTAIN, new, guess=guess)


def _is_a_placeholder(each: Misfit) -> bool:
    """As the `return 0;` that an exercise starts with is, in a method that returns a text or an array."""
    return text(each.node) == "0" and kind(each.node.parent) == "return_statement" and each.wanted not in BOXES


def _cast_first(node: Node, wanted: str) -> Node | None:
    """The first operand of a calculation, if it alone is cast to the wanted type."""
    while left := part(node, "left"):
        node = left
    return part(node, "value") if text(part(node, "type")) == wanted else None


def _core(each: Misfit) -> Node:
    """What needs the cast: a call that gives the only real number, and a whole one, or the draw of a random one."""
    types, node = each.java.types, each.node
    while each.wanted == "int" and node.type == "binary_expression" and sign(node) in ("+", "-", "*"):
        real = [side for side in children(node) if types.of(side) != "int"]
        if len(real) != 1:
            break
        node = real[0]
    if name_of(node) in _GIVE_WHOLE_NUMBERS:
        return node
    left, right = part(each.node, "left"), part(each.node, "right")
    adds = sign(each.node) == "+" and each.wanted == "int" == types.of(right) and "random" in text(left)
    return left if left and adds else each.node


@mistake(
    *MISFITS,
    says="`{old}` is {found:a}, which may not fit in {wanted:a}. To make it one all the same, cast it: `{new}`.",
    hint="`{old}` may not fit in the type that is needed here, so Java will not convert it unless told to.",
    title="Cast to `{wanted}`",
    exempt=(Guard.INVENTS_VALUE,),
    example=[
        "int roll = «¦(int) (»Math.random() * 6«¦)» + 1;",
        "double x = 2.5;\nint rounded = «¦(int) »Math.round(x);",
        "double x = 2.5;\nint[] c = {1};\nint place = «¦(int) (»x / 2«¦)»;\nSystem.out.println(c[place]);",
        "char c = 'a';\nchar next = «¦(char) (»c + 1«¦)»;",
        'Object o = "a";\nString s = «¦(String) »o;',
        "static int square(int n) { return «¦(int) »Math.pow(n, 2); }",
        "static int mask(int n) { return «¦(int) »Math.pow(2, n) - 1; }",
        "a = 1 + b * «¦(int) »Math.pow(b, 2);",
        "a = («Integer¦int») Math.sqrt(b);",
        "static int fee(int n) { return «¦(int) (»n * 1.5 + 2«¦)»; }",
        "static int after(int n) {\nint half = «¦(int) (»n * 0.5«¦)»;\nreturn half + 1;\n}",
        "static int third(double x) { return «¦(int) (»x / 3«¦)»; }",
        "static char after(char c) { return «¦(char) (»c + 1«¦)»; }",
        "static int product(int n) {\nlong all = 1;\nfor (int i = 2; i < n; i++) all *= i;\nreturn «¦(int) »all;\n}",
    ],
)
def cast_left_out(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        java, found, wanted = each.java, unboxed(each.found), unboxed(each.wanted)
        narrows = found in NUMBERS and wanted in NUMBERS and each.found in NUMBERS
        descends = found not in (*BOXES, "null") and each.role != "operand" and java.types.assignable(wanted, found)
        if is_part(each.node, "enhanced_for_statement", "value") or _is_a_comparison(site, each):
            continue
        if not (narrows or descends) or as_literal(each.node, found, wanted):
            continue
        if is_part(each.node, "cast_expression", "value") and (box := part(each.node.parent, "type")):
            says = "`{old}` is {found:a}, which cannot be cast to the class `{wanted}`. Cast it to `{new}`."
            about = {"old": shown(each.node), "found": found, "wanted": each.wanted, "new": wanted}
            yield Reading(java.replace(box, wanted), CERTAIN, says=says, title="Cast to `{new}`", about=about)
        elif not (is_compound(each.node) and _cast_first(each.node, wanted)):
            # What is read or parsed could as well be read as the other type.
            prior = EVEN if name_of(each.node).startswith(("parse", "next")) and narrows else CERTAIN
            node, cast = _core(each), f"({spelled(wanted)}) "
            edits = java.wrap(node, f"{cast}(", ")") if is_compound(node) else java.before(node, cast)
            yield each.reading(edits, prior, cast + operand(node), guess=is_literal(node))


@mistake(
    "lossy-conversion",
    says="A cast takes only the value straight after it, so `{old}` is still {found:a}. Put the calculation in "
    "parentheses.",
    hint="Which part of `{old}` does the cast apply to?",
    title="Cast the whole calculation",
    example="int roll = (int) «¦(»2.5 * Math.random()«¦)»;",
)
def cast_covers_too_little(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        if is_compound(each.node) and (value := _cast_first(each.node, each.wanted)):
            last = _core(each) if is_compound(_core(each)) else each.node
            yield each.reading(each.java.before(value, "(") + each.java.after(last, ")"), CERTAIN, "")


@mistake(
    *MISFITS,
    says=_NEEDED,
    hint="`{old}` does not have the type that is needed here, and must be converted.",
    title="Write `{new}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH, Guard.DROPS_CONVERSION),
    example=[
        "int n = «¦Integer.parseInt(»args[0]«¦)»;",
        "int n = «(int) args[0]¦Integer.parseInt(args[0])»;",
        "a = «Integer.parseInt(Math.sqrt(b))¦(int) Math.sqrt(b)»;",
        "char[] letters = args[0]«¦.toCharArray()»;",
        "static String same(char[] letters) { return «¦new String(»letters«¦)»; }",
        "static int value(String s) { return «¦Integer.parseInt(»s«¦)»; }",
        "static String initial(String s) { return «¦String.valueOf(»s.charAt(0)«¦)»; }",
        'static String ends(String s) { return «¦"" + »s.charAt(0) + s.charAt(1); }',
        "static String digits(int n) { return «¦String.valueOf(»n«¦)»; }",
    ],
)
def conversion_left_out(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        java, node, pair = each.java, each.node, (unboxed(each.found), unboxed(each.wanted))
        whole = node.parent if node.parent and node.parent.type == "cast_expression" else node
        if (
            pair[0] in ("double", "float", "long")
            and name_of(call := enclosing(node.parent, *CALLS)) == "parseInt"
            and call
        ):
            # As a text, it may have a point or too many digits, and the parsing would fail.
            new = f"(int) {operand(node)}"
            says = "`parseInt` reads a number from a text, and `{old}` is already a number. Cast it: `{new}`."
            yield Reading(java.replace(call, new), VERY_LIKELY, says=says, old=shown(node), new=shown(new))
            continue
        if is_literal(node) or (
            each.role == "operand" and (pair[0] != "String" or pair[1] == "boolean" or is_compound(node))
        ):
            continue
        if pair[1] == "String" and _adds_characters(java, node):
            # Converting the sum would give the digits of a number.
            yield each.reading(java.before(node, '"" + '), CERTAIN, f'"" + {text(node)}')
        elif template := _CONVERSIONS.get(pair):
            new = template.format(operand(node) if template.startswith("{") else text(unwrapped(node)))
            edits = java.replace(whole, new)
            prior = EVEN if each.role == "operand" else VERY_LIKELY
            yield each.reading(edits, prior, new, guess=whole == node and _returns_a_parameter(java, node))
        elif pair[1] == "String" and pair[0] != "null":
            new = f"Arrays.toString({text(node)})" if is_array(pair[0]) else f"{operand(node)}.toString()"
            needed = java.import_of("Arrays") if is_array(pair[0]) else ()
            yield each.reading(needed + java.replace(whole, new), POSSIBLE, new, guess=True)


def _returns_a_parameter(java: Tree, node: Node) -> bool:
    """A text has more numbers to give than the one that it spells, and the `return` may be only a start."""
    declared = java.types.declaration(node)
    is_returned = kind(node.parent) == "return_statement"
    return is_returned and declared is not None and declared.kind == "parameter" and java.uses(declared) == [node]


def _adds_characters(java: Tree, node: Node) -> bool:
    return sign(node) == "+" and all(
        java.types.of(side) == "char" or _adds_characters(java, side) for side in children(node)
    )


@mistake(
    *MISFITS,
    says=_NEEDED,
    hint="`{old}` does not give the type that is needed here. Is there a version of it that does?",
    title="Write `{new}`",
    exempt=REWORDS,
    example=[
        "Scanner in = new Scanner(System.in);\nint n = in.«nextLine¦nextInt»();\nSystem.out.println(n * 2);",
        "int n = «Double.parseDouble¦Integer.parseInt»(args[0]);\na = n;",
        "char c = args[0].«substring(0, 1)¦charAt(0)»;\nCharacter.isDigit(c);",
        "double[] c = new «int¦double»[3];\nc[0] = 0.5;",
        "int[][] g = new int[3]«¦[3]»;\ng[0][0] = 1;",
    ],
)
def made_as_another_type(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        node, wanted, name, owner = each.node, unboxed(each.wanted), name_of(each.node), text(part(each.node, "object"))
        if name.startswith("next") and each.java.types.receiver(node) in ("Scanner", "Random"):
            reader = {"String": "nextLine()", "char": "next().charAt(0)"}.get(wanted, f"next{wanted.capitalize()}()")
            new = f"{owner}.{reader}"
        elif name.startswith("parse") and wanted in BOXES:
            new = f"{BOXES[wanted]}.parse{wanted.capitalize()}{text(part(node, 'arguments'))}"
        elif name == "substring" and wanted == "char" and arguments(node):
            new = f"{owner}.charAt({text(arguments(node)[0])})"
        elif node.type == "array_creation_expression" and wanted == each.found + "[]":
            new = text(node) + text(node.children[-1])
        elif node.type == "array_creation_expression" and is_array(wanted):
            new = text(node).replace(text(part(node, "type")), wanted.rstrip("[]"), 1)
        elif is_array(wanted) and each.found == "int" and kind(node.parent) == "variable_declarator":
            new = f"new {wanted[:-2]}[{text(node)}]"
        else:
            continue
        yield each.reading(each.java.replace(node, new), CERTAIN, new, guess=wanted.startswith((each.found, "String")))


@mistake(
    *MISFITS,
    says="`{old}` is {found:a}, but here it must be `true` or `false`. Compare it with something, as in `{new}`.",
    hint="`{old}` is a number, and Java does not take a number for true or false.",
    title="Write `{new}`",
    guess=True,
    example=[
        "while (a«¦ != 0») a--;",
        "if («!a¦a == 0») b = 1;",
        "if (args[0].indexOf('.')«¦ != -1») b = 1;",
        "if (a«¦ != 0» && b«¦ != 0») b = 1;",
        "for (int i = 0; «¦i < »args.length; i++) a++;",
    ],
)
def number_as_condition(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        node, java = each.node, each.java
        if each.wanted == "boolean" and is_number(each.found) and not is_literal(node) and sign(node) != "=":
            inner = text(node) if sign(node) in ("%", "+", "-", "*", "/") else operand(node)
            none = "-1" if name_of(node) in ("indexOf", "lastIndexOf") else "0"
            if sign(node.parent) == "!" and node.parent:
                yield each.reading(java.replace(node.parent, f"{inner} == {none}"), LIKELY, f"{inner} == {none}")
                continue
            if each.role == "operand" and len(both := misfits(site)) > 1 and node.parent:
                new = f" {sign(node.parent)} ".join(f"{operand(side.node)} != 0" for side in both)
                yield each.reading(java.replace(node.parent, new), EVEN, new)
                return
            counter = name_of(part(part(node.parent, "init"), "declarator"))
            if counter and counter not in re.findall(r"\w+", text(node)):
                yield each.reading(java.before(node, f"{counter} < "), LIKELY, f"{counter} < {text(node)}")
                continue
            equal = name_of(node) == "compareTo" or sign(node) == "%"
            for test, prior in ((f"!= {none}", EVEN), ("== 0", LIKELY if equal else UNLIKELY)):
                yield each.reading(java.replace(node, f"{inner} {test}"), prior, f"{inner} {test}")


def _elements(java: Tree, whole: Node, prior: float) -> Iterator[tuple[str, float]]:
    """Ways to pick one element of an array, a list or a string: by the counter of a loop over it, at best."""
    for loop in ancestors(whole):
        if loop.type == "enhanced_for_statement" and text(part(loop, "value")) == text(whole):
            yield name_of(loop), prior
            prior *= POSSIBLE
    numbers = java.variables_of("int", whole)
    counters = [each for each in numbers if is_counter(each)]
    counters.sort(key=lambda each: f"{text(whole)}." not in text(each.node.next_sibling))
    used = [text(part(each.parent, "index")) for each in java.named(text(whole))]
    options = [*(each.name for each in counters), *(each.name for each in numbers if each.name in used)]
    beside = [text(each) for each in children(whole.parent)] if sign(whole.parent) in (*COMPARISONS, "=") else []
    options = [each for each in dict.fromkeys(options) if f"[{each}]" not in text(whole)]
    options = [each for each in options if f"{text(whole)}[{each}]" not in beside]
    for rank, index in enumerate([*options[:2], "0"]):
        if element := java.types.element_at(java.types.of(whole), index):
            yield text(whole) + element, prior * POSSIBLE**rank * (EVEN if index == "0" else 1)


def _is_written_out(node: Node) -> bool:
    return is_literal(node) or is_compound(node)


def _is_a_bound(node: Node) -> bool:
    test = node.parent
    if kind(test) == "dimensions_expr":
        return True
    if sign(test) in COMPARISONS and any(re.search(r"\.(length|size)(\(\))?$", text(each)) for each in children(test)):
        return True
    if test and sign(test) == "-" and text(part(test, "right")) == "1":
        return True
    if text(part(enclosing(test, "method_invocation"), "object")) == text(node):
        return True
    return test is not None and is_part(test, "for_statement", "condition") and part(test, "right") == node


@mistake(
    *MISFITS,
    "undeclared-name",
    says="`{old}` is a whole `{whole}`, but one element is needed here, such as `{new}`.",
    hint="`{old}` holds many values, and only one is needed here.",
    title="Write `{new}`",
    example=[
        "int[] c = {1};\nfor (int i = 0; i < 1; i++) {\nif (c«¦[i]» > 3) { }\n}",
        "int[] c = {1};\nfor (int i = 0; i < c.length; i++) c«¦[i]» = 0;",
        "int[] c = {1};\nfor (int i = 0; i < c.length; i++) a += c«¦[i]»;",
        "int[] c = {1};\nfor (int each : c) if («c¦each» > 0) a++;",
        "static int first(int[] c) { return c«¦[0]»; }",
        "static void f(String[] w) {\nfor (int i = 0; i < w.length; i++) a += w«¦[i]».length();\n}",
        'String[] words = {"a"};\nfor (int i = 0; i < 1; i++) {\nchar c = words«¦[i]».charAt(0);\n}',
    ],
)
def whole_for_one_element(site: Site) -> Iterator[Reading]:
    java, wholes = blamed(site)[0], []
    for _, node in unknown(site, "member") if site.kind == "undeclared-name" else ():
        if is_array(holder := holder_of(site, java, node)) and java.types.members(holder[:-2], site["name"]):
            is_its_length = site["name"] == "length" and not may_ask_an_element(java, node)
            wholes.append((part(node, "object"), POSSIBLE if is_its_length else VERY_LIKELY))
    for each in misfits(site) if site.kind in MISFITS else ():
        element = "char" if each.found == "String" else java.types.element(each.found)
        fits = java.types.assignable(element or "void", each.wanted) and (element != "char" or each.wanted != "int")
        if fits and not _is_written_out(each.node) and name_of(each.node) != "substring":
            wholes.append((each.node, UNLIKELY if _is_a_bound(each.node) else CERTAIN * (1 - each.retyping / 2)))
        elif is_array(each.wanted) and java.types.assignable(each.found, each.wanted[:-2]):
            wholes.append((part(each.node.parent, "left") if each.role == "stored" else None, CERTAIN))
    for whole, chance in wholes:
        for new, prior in _elements(java, whole, chance) if whole else ():
            guess, type_ = prior < LIKELY, shown(java.types.of(whole))
            edits = java.replace(whole or java.root, new)
            yield Reading(edits, prior, guess=guess, old=shown(whole), new=shown(new), whole=type_)


@mistake(
    *MISFITS,
    says="`{old}` is a single value, but the whole array is needed here: `{new}`.",
    hint="`{old}` is a single value. Is that what is needed here?",
    title="Use all of `{new}`",
    exempt=(Guard.DROPS_WORDS,),
    example="static int sum(int[] all) { return all[0]; }\nstatic int run(int[] c) { return sum(c«[0]¦»); }",
)
def element_for_the_whole(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        whole = part(each.node, "array") or (part(each.node, "object") if text(each.node).endswith(".length") else None)
        if whole and each.java.types.of(whole) == each.wanted and each.role != "operand":
            yield each.reading(each.java.replace(each.node, text(whole)), VERY_LIKELY, text(whole))


@mistake(
    *MISFITS,
    says="`{old}` is {found:a}, but a number is needed here. Its length is `{new}`.",
    hint="`{old}` holds many values, and a number is needed here. Which number?",
    title="Write `{new}`",
    example=[
        "int[] c = {1};\nfor (int i = 0; i < c«¦.length»; i++) { }",
        "int[] c = {1}, d = new int[c«¦.length»];",
        'String s = "";\ns = s.substring(s«¦.length()» / 2);',
    ],
)
def whole_for_its_length(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        if each.wanted == "int" and not _is_written_out(each.node) and (size := each.java.types.size_of(each.found)):
            bound, new = _is_a_bound(each.node), operand(each.node) + size
            yield each.reading(each.java.replace(each.node, new), CERTAIN if bound else POSSIBLE, new, guess=not bound)


@mistake(
    *MISFITS,
    says="`{old}` is a whole `{found}`, but {wanted:a} is needed here, such as `{new}`.",
    hint="`{old}` is a whole object. Which of its parts is needed here?",
    title="Write `{new}`",
    guess=True,
    example="class Dog { int age; boolean older(Dog other) { return age > other«¦.age»; } }",
)
def object_for_its_part(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        types = each.java.types
        beside = [text(member_name(other) or other) for other in children(each.node.parent) if other != each.node]
        for member in types.members(each.found) if each.found in types.own else ():
            if member.node and not member.parameters and types.assignable(member.type, each.wanted):
                alike = max((likeness(name, member.name) for name in beside), default=0)
                new = f"{text(each.node)}.{member.written}"
                yield each.reading(each.java.replace(each.node, new), raised(POSSIBLE, alike), new)


@mistake(
    "incompatible-types",
    says="`{old}` is {found:a}, but {wanted:a} is needed here. `{new}` is one.",
    hint=_NOT_THE_TYPE,
    title="Change `{old}` to `{new}`",
    guess=True,
    choice="static int size(String s) {\nint n = s.length();\nreturn «s¦n»;\n}",
)
def variable_of_another_type(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        others = each.java.variables_of(each.wanted, each.node) if each.node.type == "identifier" else []
        for other in [other for other in others if other != each.target and other.kind != "field"][:2]:
            prior = EVEN if other.kind == "variable" else UNLIKELY
            yield each.reading(each.java.replace(each.node, other.name), prior, other.name)


def _redeclared(each: Misfit, *kinds: str) -> Iterator[Reading]:
    java, node, target = each.java, each.node, each.target
    if target is None or target.kind not in kinds or each.retyping < UNLIKELY or each.found == "Object":
        return
    in_array = kind(node.parent) == "array_initializer" or kind(part(node.parent, "left")) == "array_access"
    # `Double d = 1` is meant to hold fractions.
    is_boxed = unboxed(each.wanted) != each.wanted and java.types.assignable(each.found, unboxed(each.wanted))
    new = spelled(unboxed(each.wanted if is_boxed else each.found)) + (
        "[]" * target.type.count("[") if in_array else ""
    )
    made = part(value_of(target), "type") if in_array else None
    if edits := java.retype(target.node, new):
        edits += java.replace(made, unboxed(each.found)) if made else ()
        guess = each.retyping < VERY_LIKELY and not is_boxed
        yield Reading(edits, each.retyping, guess=guess, old=shown(node), found=each.found, name=target.name, type=new)


@mistake(
    "incompatible-types",
    "lossy-conversion",
    says="`{old}` is {found:a}, which `{name}` cannot hold. Declare `{name}` as `{type}`.",
    hint="Compare the type of `{name}` with the value that it is given.",
    title="Declare `{name}` as `{type}`",
    exempt=(Guard.INVENTS_VALUE, Guard.DROPS_WORDS, Guard.REDIRECTS_CALL),
    example=[
        "«int¦double» price = 2.5;",
        "double x = 2.5;\n«int¦double» half = x / 2;",
        '«int¦String» name = "Al";',
        "«Double¦double» share = a;",
        "double[] c = {1};\nfor («int¦double» x : c) { }",
    ],
)
def variable_declared_with_wrong_type(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        yield from _redeclared(each, "variable", "field")


@mistake(
    "incompatible-types",
    "lossy-conversion",
    says="`{old}` is {found:a}, which is not what `{name}` is declared to return. If that is right, declare it as "
    "`{type}`.",
    hint="Compare what `{name}` returns here with what its header promises.",
    title="Make `{name}` return `{type}`",
    exempt=(Guard.CHANGES_GIVEN_RESULT, Guard.INVENTS_VALUE, Guard.DROPS_WORDS, Guard.REDIRECTS_CALL),
    guess=True,
    example=[
        "static «int¦double» half(int n) { return n / 2.0; }\nstatic double two() { return half(4); }",
        "private double price;\npublic «int¦double» getPrice() { return price; }",
    ],
)
def method_declared_with_wrong_type(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        yield from _redeclared(each, "function")


@mistake(
    *MISFITS,
    says="`{old}` is {found:a}, which the parameter `{name}` cannot hold. If it should, declare it as `{type}`.",
    hint="Compare `{old}` with the type of the parameter `{name}`.",
    title="Declare the parameter `{name}` as `{type}`",
    exempt=(Guard.INVENTS_VALUE, Guard.DROPS_WORDS),
    guess=True,
    choice="static double half(«int¦double» n) { return n / 2.0; }\nstatic double run(double x) { return half(x); }",
)
def parameter_declared_with_wrong_type(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        yield from _redeclared(each, "parameter")


@mistake(
    *MISFITS,
    says="`{name}` is declared as `{found}`, but is used here as {type:a}. Declare it as `{type}`.",
    hint="Compare how `{name}` is used here with how it is declared.",
    title="Declare `{name}` as `{type}`",
    exempt=(Guard.INVENTS_VALUE, Guard.DROPS_WORDS),
    choice="int[] c = {1};\n«double¦int» place = 0;\nc[place] = 2;",
)
def source_declared_with_wrong_type(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        java, node, type_ = each.java, unwrapped(each.node), spelled(each.wanted)
        declared = java.types.declaration(node)
        method = member.node if node.type == "method_invocation" and (member := java.types.called(node)) else None
        if declared and declared.kind != "parameter" and java.could_be(declared, each.wanted):
            stored = [value_of(declared), *(part(use.parent, "right") for use in java.uses(declared) if _stores(use))]
            types = [java.types.of(value) for value in stored if value]
            if all(java.types.assignable(one, each.wanted) for one in types) and (
                edits := java.retype(declared.node, type_)
            ):
                prior = POSSIBLE if kind(node.parent) == "return_statement" else LIKELY
                yield Reading(edits, prior, name=declared.name, found=each.found, type=type_)
        elif method and java.types.assignable(plain(result_type(java, method)), each.wanted):
            yield Reading(
                java.retype(method, type_), EVEN, guess=True, name=name_of(method), found=each.found, type=type_
            )


def _stores(use: Node) -> bool:
    return is_part(use, "assignment_expression", "left")


@mistake(
    "incompatible-types",
    says=(
        "`{function}` must return {result:a}, but `{old}` is {found:a}.",
        "`{old}` is {found:a}, but {wanted:a} is needed here.",
    ),
    hint=_NOT_THE_TYPE,
    example="class Main { int size() { return new Random(); }\nint b = size(); class Random { } }",
)
def value_of_another_type(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        if each.found != "null" and not is_part(each.node, "enhanced_for_statement", "value"):
            returned = kind(each.node.parent) == "return_statement" and each.target
            yield Reading((), EVEN, old=shown(each.node), found=each.found, result=each.wanted if returned else "")


@mistake(
    SYNTAX,
    "number-too-large",
    "malformed-number",
    says="A number that starts with `0` is read in base 8, which has no digits 8 and 9. Write `{new}`.",
    hint="Look at the first digit of `{old}`.",
    title="Write `{new}`",
    exempt=(Guard.INVENTS_VALUE,),
    example="a = «09¦9»;",
)
def leading_zero(site: Site) -> Iterator[Reading]:
    yield from rewritten(site, CERTAIN, r"(?<![\w.])0+((?=\d*[89])\d+)(?![\w.])", r"\1")


@mistake(
    "number-too-large",
    says="`{old}` is too large for an `int`. To make it a `long`, write `{new}`.",
    hint="`{old}` is too large for an `int`.",
    title="Write `{new}`",
    exempt=(Guard.INVENTS_VALUE,),
    example="long big = 8000000000«¦L»;",
)
def number_too_large(site: Site) -> Iterator[Reading]:
    if (number := site.word).isdigit() and not number.startswith("0"):
        yield Reading(site.edit.swap([site.at], f"{number}L"), VERY_LIKELY, old=number, new=f"{number}L")


@mistake(
    "not-iterable",
    says="A `for (... : ...)` loop needs an array or a collection, and `{old}` is neither. Loop over `{new}`.",
    hint="This kind of loop needs an array or a collection, and `{old}` is neither.",
    title="Loop over `{new}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH),
    example="for (char c : args[0]«¦.toCharArray()») { }",
)
def loop_over_no_collection(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    type_ = java.types.of(node)
    for view in ("toCharArray", "keySet", "values", "entrySet"):
        if java.types.members(type_, view):
            yield written_as(java, node, f"{text(node)}.{view}()", CERTAIN if type_ == "String" else LIKELY)
    if text(member_name(node)) in ("length", "size"):
        yield written_as(java, node, text(part(node, "object")), LIKELY)


def _is_a_comparison(site: Site, each: Misfit) -> bool:
    return site["function"] == "compareTo" and sign(each.node) == "-" and kind(each.node.parent) == "return_statement"


@mistake(
    "lossy-conversion",
    says="`compareTo` returns an `int`, and casting `{old}` would make close values count as equal. Write `{new}`.",
    hint="Only the sign of this result matters, and cutting the difference down could lose it.",
    title="Write `{new}`",
    example="private double kilos;\nint compareTo(Main other) { return «kilos - other.kilos¦Double.compare(kilos, "
    "other.kilos)»; }",
)
def difference_as_a_comparison(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        if _is_a_comparison(site, each) and each.found in BOXES:
            new = f"{BOXES[each.found]}.compare({', '.join(map(text, children(each.node)))})"
            yield each.reading(each.java.replace(each.node, new), CERTAIN, new)


@mistake(
    "incompatible-types",
    says=_NEEDED,
    hint=_NOT_THE_TYPE,
    title="Write `{new}`",
    guess=True,
    example=[
        "static int odd(int n) { return n % 2 == 1«¦ ? 1 : 0»; }",
        "static int[] one(int n) { return «n¦new int[] {n}»; }",
    ],
)
def result_needs_wrapping(site: Site) -> Iterator[Reading]:
    for each in misfits(site):
        node, types = each.node, each.java.types
        if kind(node.parent) == "return_statement" and not is_literal(node):
            if each.found == "boolean" and is_number(each.wanted):
                yield each.reading(each.java.after(node, " ? 1 : 0"), EVEN, f"{text(node)} ? 1 : 0")
            elif is_array(each.wanted) and types.assignable(each.found, each.wanted[:-2]):
                new = f"new {each.wanted} {{{text(node)}}}"
                yield each.reading(each.java.replace(node, new), POSSIBLE, new)


@mistake(
    "incompatible-types",
    "bad-operands",
    "undeclared-name",
    says="`{name}` does not say what it holds, so each element counts only as an `Object`. Declare it as `{type}`.",
    hint="Java does not know what `{name}` holds. Look at its declaration.",
    title="Declare `{name}` as `{type}`",
    example=[
        'ArrayList«¦<String>» all = new ArrayList«¦<>»();\nall.add("x");\nfor (String s : all) a++;',
        "List«¦<Integer>» all = new ArrayList«¦<>»();\nall.add(1);\na = all.get(0) + 1;",
    ],
)
def raw_collection(site: Site) -> Iterator[Reading]:
    if "Object" not in (site["given"], site["first"], site["second"], site["of"]):
        return
    java, node = blamed(site)
    around = node if is_part(node, "enhanced_for_statement", "value") else enclosing(node, "binary_expression") or node
    for declared in filter(None, map(java.types.declaration, java.walk(around, "identifier"))):
        found = java.types.find(declared.type)
        if found is None or not found.type_parameters or "<" in declared.type:
            continue
        stores = [use.parent for use in java.uses(declared) if name_of(use.parent) in ("add", "put", "push", "offer")]
        held = [java.types.of(each) for each in arguments(next(iter(stores), None))] or [plain(site["wanted"])]
        held = held[-len(found.type_parameters) :]
        if all(held) and len(held) == len(found.type_parameters):
            type_ = f"{declared.type}<{', '.join(BOXES.get(each, each) for each in held)}>"
            made = part(value_of(declared), "type")
            edits = java.retype(declared.node, type_) + (
                java.after(made, "<>") if made and "<" not in text(made) else ()
            )
            yield Reading(edits, CERTAIN, name=declared.name, type=type_)
        return
