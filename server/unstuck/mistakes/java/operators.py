"""Mathematics or English that Java reads in another way."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from unstuck.analysis.code import COMPARISONS
from unstuck.analysis.java.library import BOXES, is_number
from unstuck.analysis.java.line import OPERAND
from unstuck.analysis.java.nodes import (
    children,
    enclosing,
    is_literal,
    is_part,
    kind,
    name_of,
    operand,
    part,
    shown,
    sign,
    text,
)
from unstuck.analysis.java.tree import Tree
from unstuck.mistakes.java.blame import REWORDS, blamed, line_of, raised, rewritten, written_as
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.text import Edit

_JOINTS = {"==": "||", "!=": "&&"}
"""How to join such comparisons of one value with several. The other way is always true, or never."""
_COMPARISON = r"(?:[<>]=?|[=!]=)"


def _operation(site: Site) -> Iterator[tuple[Tree, Node, Node, Node]]:
    java, node = blamed(site)
    if (left := part(node, "left")) and (right := part(node, "right")):
        yield java, node, left, right


@mistake(
    "bad-operands",
    says="Comparisons cannot be chained as in mathematics. Write two and join them: `{new}`.",
    hint="Java compares two values at a time, so comparisons cannot be chained as in mathematics.",
    title="Split it into two comparisons",
    example="if (0 < a«¦ && a» < 9) { }",
)
def chained_comparison(site: Site) -> Iterator[Reading]:
    for java, node, left, right in _operation(site):
        if {sign(node), sign(left)} <= COMPARISONS:
            middle = text(part(left, "right"))
            new = f"{text(left)} && {middle} {sign(node)} {text(right)}"
            yield Reading(java.after(left, f" && {middle}"), CERTAIN, new=shown(new))


def _spread(choice: Node) -> tuple[Node, str] | None:
    """For the choice in `a == (1 || 2)`: the whole comparison, and the same made with each value in turn."""
    values = []
    while choice.parent and sign(choice.parent) == sign(choice):
        choice = choice.parent
    group, joint = choice.parent, sign(choice)
    if joint not in ("&&", "||") or not group or not group.parent or kind(group) != "parenthesized_expression":
        return None
    test = group.parent
    if sign(test) not in COMPARISONS:
        return None
    while sign(choice) == joint:
        choice, value = children(choice)
        values.append(value)
    sides = [[text(value if side == group else side) for side in children(test)] for value in (choice, *values[::-1])]
    joint = _JOINTS.get(sign(test), joint) if is_literal(choice) else joint
    new = f" {joint} ".join(f" {sign(test)} ".join(pair) for pair in sides)
    return test, f"({new})" if sign(test.parent) else new


@mistake(
    SYNTAX,
    "bad-operands",
    says="Each side of `&&` or `||` must be a whole condition. Say again what is compared: `{new}`.",
    hint="Each side of this condition must make sense on its own.",
    title="Write `{new}`",
    example=[
        "if (a == 1 || «¦a == »2) { }",
        "if (a != 1 «||¦&& a !=» 2) { }",
        "if (a > 0 && «¦a »< 9) { }",
        "if (a«¦ == 0» || b == 0) { }",
        "if («a == (1 || 2 || 3)¦a == 1 || a == 2 || a == 3») { }",
        "if («(a && b) > 6¦a > 6 && b > 6») { }",
        'if (args[0].equals("y") || «"Y"¦args[0].equals("Y")») { }',
    ],
)
def comparison_without_its_subject(site: Site) -> Iterator[Reading]:
    if site.syntax:
        pattern = rf"({OPERAND})( *{_COMPARISON} *[^&|]+(?:&&|\|\|) *)({_COMPARISON} *-?[\w.']*)"
        yield from rewritten(site, CERTAIN, pattern, r"\1\2\1 \3")
        return
    for java, node, last, right in _operation(site):
        if spread := _spread(node):
            yield written_as(java, *spread, CERTAIN)
            return
        while sign(last) in ("&&", "||"):
            last = part(last, "right") or last
        bare, test = (right, last) if site["first"] == "boolean" else (last, right)
        if (
            sign(node) in ("&&", "||")
            and sign(test) in COMPARISONS
            and not is_literal(bare)
            and is_literal(part(test, "right"))
        ):
            # As in `x || y == 0`.
            new = f"{text(bare)} {sign(test)} {text(part(test, 'right'))}"
            yield Reading(java.replace(bare, new), LIKELY, guess=True, new=shown(new))
        if sign(node) in ("&&", "||") and site["second"] != "boolean":
            prior = CERTAIN if is_literal(right) else EVEN
            if (joint := _JOINTS.get(sign(last), sign(node))) != sign(node) and is_literal(right):
                new = f"{text(part(node, 'left'))} {joint} {text(part(last, 'left'))} {sign(last)} {text(right)}"
                yield Reading(java.replace(node, new), prior, guess=True, new=shown(new))
            elif sign(last) in COMPARISONS:
                yield written_as(java, right, f"{text(part(last, 'left'))} {sign(last)} {text(right)}", prior)
            elif name_of(last).startswith("equals"):
                yield written_as(java, right, f"{text(part(last, 'object'))}.{name_of(last)}({text(right)})", prior)


@mistake(
    "bad-operands",
    "bad-operand",
    says="Java groups this differently from how it reads. Put parentheses around it: `({old})`.",
    hint="Work out which operator Java applies first here.",
    title="Put `{old}` in parentheses",
    example=['System.out.println("a: " + «¦(»a - 1«¦)»);', "if (!«¦(»a > b«¦)») { }", "if («¦(»a & 1«¦)» == 0) { }"],
)
def operators_bind_otherwise(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    left, right = part(node, "left"), part(node, "right")
    first, last = None, None
    if site["first"] == "String" and sign(left) == "+" and is_number(java.types.of(part(left, "right"))):
        first, last = part(left, "right"), right
    elif sign(node) == "!" and sign(node.parent) in COMPARISONS:
        first, last = part(node, "operand"), node.parent
    elif sign(node) in ("&", "|", "^") and sign(right) in COMPARISONS and is_number(site["first"]):
        first, last = left, part(right, "left")
    if first and last:
        old = shown(site.document.text[java.start(first) : java.end(last)])
        yield Reading(java.before(first, "(") + java.after(last, ")"), CERTAIN, old=old)


@mistake(
    "bad-operands",
    "incompatible-types",
    says=(
        "`{here}` cannot be used between {first:a} and {second:a}. Write `{new}`.",
        "`{old}` does not work on values of these types. Write `{new}`.",
    ),
    hint="`{here}` does not work on values of these types. Java has another way to say this.",
    title="Write `{new}`",
    exempt=REWORDS,
    example=[
        "if («args[0] < args[1]¦args[0].compareTo(args[1]) < 0») { }",
        "if («args[0] == 'y'¦args[0].equals(\"y\")») { }",
        'String line = «"-" * 3¦"-".repeat(3)»;',
        'String both = args[0] «&¦+» "!";',
        "StringBuilder out = new StringBuilder();\nout« += args[0]¦.append(args[0])»;",
    ],
)
def operator_on_the_wrong_types(site: Site) -> Iterator[Reading]:
    for java, node, left, right in _operation(site):
        types, operator, negation = (site["first"], site["second"]), sign(node), "!" if sign(node) == "!=" else ""
        if types == ("String", "String") and operator in COMPARISONS:
            yield written_as(java, node, f"{operand(left)}.compareTo({text(right)}) {operator} 0", VERY_LIKELY)
        elif types[0] == "String" and operator in ("==", "!=") and is_literal(right):
            yield written_as(java, node, f'{negation}{operand(left)}.equals("{text(right).strip(chr(39))}")', LIKELY)
        elif types == ("String", "int") and operator == "*":
            prior = LIKELY if is_literal(left) else POSSIBLE
            yield written_as(java, node, f"{operand(left)}.repeat({text(right)})", prior)
        elif types[0] == "String" and operator == "&":
            yield written_as(java, node, f"{text(left)} + {text(right)}", LIKELY)
    java, node = blamed(site)
    if sign(update := enclosing(node, "assignment_expression")) == "+=" and update:
        builder, added = children(update)
        if java.types.of(builder) in ("StringBuilder", "StringBuffer"):
            yield written_as(java, update, f"{text(builder)}.append({text(added)})", CERTAIN)


@mistake(
    SYNTAX,
    "bad-operands",
    "illegal-character",
    says="Java has no operator for powers. Write `{new}`.",
    hint="Java has no operator for powers; its library has a method for them.",
    title="Write `{new}`",
    exempt=(Guard.INVENTS_VALUE, Guard.DROPS_WORDS),
    choice="static int square(int n) { return «n²¦n * n»; }",
    example=[
        "double square = «a ** 2¦Math.pow(a, 2)»;",
        "static int cube(int n) { return «n ** 3¦(int) Math.pow(n, 3)»; }",
        "double r = 1;\ndouble area = 3 * «r ^ 2¦Math.pow(r, 2)»;",
    ],
)
def power_as_an_operator(site: Site) -> Iterator[Reading]:
    if site.kind != "bad-operands":
        code, edits = site.code, list[Edit]()
        first = code.statement_start(site.at)
        result = code[code.function(site.at) - 1] if code[first] == "return" else code[first]
        cast = f"({result}) " if result in ("int", "long") else ""
        if result != "double":
            yield from rewritten(site, VERY_LIKELY, r"(?<![/%.\w])(?<![/%] )([A-Za-z]\w*)(?:²| *\*\* *2\b)", r"\1 * \1")
        for at in (at for at in site.on_line if code[at] == code[at + 1] == "*" and code.ends_value(at - 1)):
            if not code.touches(at):
                continue
            first, last = code.operand_start(at - 1), code.operand_end(at + 2)
            new = f"{cast}Math.pow({code.source(first, at)}, {code.source(at + 2, last + 1)})"
            edits.append(Edit(code.start(first), code.end(last), new))
        if edits:
            yield Reading(
                tuple(edits), EVEN if cast else CERTAIN, reach=code.end_of_line(site.at), new=shown(edits[0].text)
            )
        return
    for java, node, left, right in _operation(site):
        if sign(node) == "^" and is_number(site["first"]) and is_number(site["second"]):
            # `^` binds loosely, so the base and the exponent are the operands next to it.
            while left.type == "binary_expression":
                left = children(left)[-1]
            while right.type == "binary_expression":
                right = children(right)[0]
            cast = "(int) " if java.types.wanted(node) == "int" else ""
            new = f"{cast}Math.pow({text(left)}, {text(right)})"
            yield Reading((Edit(java.start(left), java.end(right), new),), VERY_LIKELY, new=shown(new))


@mistake(
    "not-assignable",
    says="Only classes can stand between `<` and `>`. Write `{new}` for `{here}`.",
    hint="`{here}` is not a class, and only classes can stand between the angle brackets.",
    title="Use `{new}` for `{here}`",
    example="List<«int¦Integer»> all = new ArrayList<«int¦Integer»>();",
)
def primitive_type_argument(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    if kind(node.parent) == "type_arguments" and text(node) in BOXES:
        around = enclosing(node, "local_variable_declaration", "field_declaration") or node.parent
        listed = [each for types in java.walk(around, "type_arguments") for each in children(types)]
        edits = java.rename([each for each in listed if text(each) == text(node)], BOXES[text(node)])
        yield Reading(edits, CERTAIN, new=BOXES[text(node)])


@mistake(
    "not-assignable",
    says="`{old}` is not a variable, so nothing can be stored in it. The variable goes on the left: `{new}`.",
    hint="`{old}` is not a variable, so nothing can be stored in it. Which side of the assignment is which?",
    title="Write `{new}`",
    example="«a + 1 = b¦b = a + 1»;",
)
def assignment_backwards(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    statement = text(enclosing(node, "expression_statement"))
    left, _, right = (each.strip() for each in statement.removesuffix(";").partition("="))
    if right.isidentifier() and (whole := enclosing(node, "expression_statement")):
        new = f"{right} = {left}"
        yield Reading(java.replace(whole, f"{new};"), EVEN, guess=True, old=shown(left), new=shown(new))


@mistake(
    SYNTAX,
    says="Conditions are joined with `&&` if both must hold, or with `||` if one is enough.",
    hint="Nothing says how these two conditions go together.",
    title="Join the conditions with `{joint}`",
    guess=True,
    example=["if (a > 0«,¦ &&» b > 0) a++;", "if (a > 0 «¦&& »b > 0) a++;"],
    choice="if (a == 6 «¦|| »b == 6) a++;",
)
def conditions_not_joined(site: Site) -> Iterator[Reading]:
    test = rf"{OPERAND} *{_COMPARISON} *-?[\w.']+"
    line = line_of(site)
    if found := re.search(rf"\b(?:if|while) *\({test}(, *| +)(?={test})", line.code):
        for joint, prior in (("&&", LIKELY), ("||", EVEN)):
            edits = (line.replace(found, 1, f" {joint} "),)
            yield Reading(edits, prior, reach=line.start + len(line.text), joint=joint)


@mistake(
    "incompatible-types",
    says="The middle of a `for` says when to go on, not where to stop, and `=` stores a value. Write `{new}`.",
    hint="The middle of a `for` says when to go on. Which comparison holds until the end?",
    title="Write `{new}`",
    guess=True,
    example="for (int i = 0; i «=¦<» args.length; i++) a++;",
)
def loop_runs_until(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    if sign(node) == "=" and is_part(node, "for_statement", "condition"):
        counter, end = map(text, children(node))
        step = text(part(node.parent, "update"))
        is_a_size = end.endswith(("length", "length()", "size()"))
        upwards = "<" if is_a_size else "<="
        test = ">=" if "-" in step else upwards
        yield written_as(java, node, f"{counter} {test} {end}", raised(CERTAIN, EVEN))
