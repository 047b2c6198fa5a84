"""Missing returns, results that a method should not have, and statements that cannot be reached."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from unstuck.analysis.java.flow import (
    JUMPS,
    closing_ifs,
    covers_every_case,
    declared_result,
    endings,
    outside_calls,
    result_type,
    returned_values,
)
from unstuck.analysis.java.library import is_array, is_number, plain, zero
from unstuck.analysis.java.nodes import (
    LOOPS,
    ancestors,
    arguments,
    children,
    class_of,
    contains,
    enclosing,
    is_changed,
    is_literal,
    kind,
    last_of,
    method_of,
    name_of,
    part,
    returned,
    shown,
    sign,
    statement_of,
    text,
)
from unstuck.analysis.java.tree import Tree
from unstuck.analysis.likeness import likeness, words_in
from unstuck.mistakes.java.blame import REWORDS, blamed, note, raised, retyped, written_as
from unstuck.mistakes.mistake import mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, REMOTE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.scopes import Declaration
from unstuck.source.text import Edit

# Answers that come in sets: the one that a method never returns is the one that it forgot.
_ANSWERS = ("even odd", "yes no", "pass fail", "positive negative zero", "heads tails", "valid invalid", "on off")
_MOST_RESULTS = 3


def _body(site: Site) -> Iterator[tuple[Tree, Node, Node]]:
    java, node = blamed(site)
    method = enclosing(node, "method_declaration", "lambda_expression")
    if method and method.type == "method_declaration" and (body := part(method, "body")):
        yield java, method, body


def _gap(java: Tree, method: Node, body: Node) -> Node:
    """The block that lacks the return: a lone branch without one, or else the method's body."""
    unfinished = [each for each in endings(body) if each.type not in JUMPS]
    block = enclosing(unfinished[0], "block") if len(unfinished) == 1 and returned_values(java, method) else None
    return block if block and (block == unfinished[0] or last_of(block) == unfinished[0]) else body


def _returning(site: Site, java: Tree, block: Node, value: str) -> tuple[Edit, ...]:
    if site.kind == "missing-return":
        return java.statement_at_end(block, f"return {value};")
    return site.edit.swap([site.at], f"return {value}") if site.word == "return" else ()


def _worked_out(java: Tree, method: Node, at: Node) -> Iterator[tuple[float, str]]:
    """Values that the method has at hand, each with the chance that it is the result."""
    type_, values = declared_result(method), returned_values(java, method)
    found_early = [text(each) for each in values if enclosing(each, *LOOPS)]
    variables = java.variables(at)
    for each in variables:
        chance = _chance_of_result(java, each, method, [*map(text, values)])
        if found_early:
            chance *= LIKELY if each.name in found_early else EVEN
        if java.types.assignable(plain(each.type), type_):
            yield (chance if plain(each.type) == type_ or not is_number(type_) else chance * EVEN), each.name
        elif type_ == "String" and each.type in ("StringBuilder", "StringBuffer", "char[]"):
            yield chance, f"new String({each.name})" if is_array(each.type) else f"{each.name}.toString()"
        elif type_ == "boolean" and each.kind == "variable" and each.type.startswith(("Stack", "Deque")):
            yield LIKELY, f"{each.name}.isEmpty()"
    total = next((each for each in variables if each.kind == "variable" and is_number(each.type)), None)
    if total and {"average", "avg", "mean"} & set(words_in(name_of(method))) and not likeness(total.name, "average"):
        cast = "(double) " if (total.type, type_) == ("int", "double") else ""
        sizes = (each.name + size for each in variables if (size := java.types.size_of(plain(each.type))))
        yield from ((raised(CERTAIN, EVEN), f"{cast}{total.name} / {size}") for size in sizes)
    for value in values:
        if sign(value) == "-" and kind(value) == "unary_expression" and not is_literal(value):
            yield LIKELY, text(part(value, "operand"))


def _chance_of_result(java: Tree, variable: Declaration, method: Node, written: list[str]) -> float:
    related = likeness(re.sub(r"^(get|is|find|compute|calculate)(?=[A-Z])", "", name_of(method)), variable.name)
    uses = [use for use in java.uses(variable) if contains(method, use)]
    changed = [use for use in uses if is_changed(use)]
    if variable.kind == "field":
        return max(related, EVEN if uses and not written else 0)
    if variable.kind == "parameter":
        if is_array(variable.type) and uses and not written:
            # It is changed in place, or else a copy is made, which has a better chance.
            return LIKELY if changed else EVEN
        if changed:
            return POSSIBLE if any(kind(statement_of(use)) in LOOPS for use in uses) else LIKELY
        # As in `if (a > b) return a;`, which leaves b.
        parameters = {name_of(each) for each in children(part(method, "parameters"))}
        others = written and set(written) <= parameters - {variable.name}
        # A text or an array that is worked on in one case is left as it is in the others.
        reworked = not is_number(plain(variable.type)) and any(f"{variable.name}." in each for each in written)
        return LIKELY if (others and uses) or reworked else REMOTE
    # What is worked out but never read can only be the result.
    statements = {statement_of(use) for use in changed}
    read = [use for use in uses if statement_of(use) not in statements]
    if not read:
        chance = VERY_LIKELY
    elif variable.name in written:
        chance = LIKELY if changed else POSSIBLE
    elif any(kind(statement_of(use)) in LOOPS for use in read) or (written and not changed):
        chance = UNLIKELY
    else:
        chance = EVEN
    return raised(chance, max(related, EVEN if variable.name in ("result", "answer") else 0))


@mistake(
    "missing-return",
    "return-without-value",
    says="`{function}` must return a value here. If `{new}` is its result, write `return {new};`.",
    hint="`{function}` must return a value, and there is a way through it that returns none.",
    title="Return `{new}`",
    example=[
        "static int sum(int[] c) {\nint total = 0;\nfor (int x : c) total += x;\n«¦return total;\n»}",
        "static double mean(int[] c) {\nint sum = 0;\nfor (int x : c) sum += x;\n«¦return (double) sum / c.length;\n»}",
        "static String copy(String s) {\nStringBuilder out = new StringBuilder(s);\n«¦return out.toString();\n»}",
        "static int max(int x, int y) {\nif (x > y) return x;\n«¦return y;\n»}",
        "static int[] grow(int[] c) {\nfor (int i = 0; i < c.length; i++) c[i]++;\n«¦return c;\n»}",
        "static int fee(int n) {\nint due = 0;\nif (n > 9) {\ndue = 2;\nreturn due;\n}\n«¦return due;\n»}",
        "private int age;\npublic int getAge() {\n«¦    return age;\n»}",
        "static int next(int n) {\nint after = n + 1;\nreturn«¦ after»;\n}",
    ],
)
def result_not_returned(site: Site) -> Iterator[Reading]:
    for java, method, body in _body(site):
        block = _gap(java, method, body) if site.kind == "missing-return" else blamed(site)[1]
        for prior, value in sorted(_worked_out(java, method, [block, *block.children][-1]), reverse=True)[
            :_MOST_RESULTS
        ]:
            if prior >= UNLIKELY and (edits := _returning(site, java, block, value)):
                yield Reading(edits, prior, guess=prior < VERY_LIKELY or "/" in value, new=shown(value))


def _is_a_position(value: Node) -> bool:
    """Whether a loop around this value has it in its test."""
    tests = (text(part(each, "condition")) for each in ancestors(value) if each.type in LOOPS)
    return any(text(value) in re.findall(r"\w+", test) for test in tests)


def _fallbacks(type_: str, values: list[Node]) -> Iterator[tuple[float, str]]:
    """The answer for when none of the method's other returns is reached."""
    written = [text(each) for each in values]
    searched = [each for each in values if enclosing(enclosing(each, "if_statement"), *LOOPS)]
    if type_ == "boolean":
        given = {"true", "false"} & set(written)
        likely, other = ("true", "false") if given == {"false"} else ("false", "true")
        yield (VERY_LIKELY if given else EVEN), likely
        yield UNLIKELY, other
        return
    if written and all(re.fullmatch("['\"][A-E]['\"]", each) for each in written):
        yield LIKELY, re.sub("[A-E]", "F", written[0])
    for answers in _ANSWERS if type_ == "String" else ():
        if len(left := [each for each in answers.split() if f'"{each}"' not in map(str.lower, written)]) == 1:
            cased = (change(left[0]) for change in (str.upper, str.title) if change(written[0]) == written[0])
            yield VERY_LIKELY, f'"{next(cased, left[0])}"'
    if type_ == "int" and any(map(_is_a_position, searched)):
        yield LIKELY, "-1"
    elif type_ == "int" and "0" in written:
        yield (LIKELY, "1") if "-1" in written else (POSSIBLE, "-1")
    if type_ == "String":
        yield POSSIBLE, "null"
    yield EVEN, zero(type_)


@mistake(
    "missing-return",
    "return-without-value",
    says="`{function}` must return a value on every way through it. Decide what it returns when nothing above does, "
    "such as `{new}`.",
    hint="`{function}` must return a value on every way through it. What if nothing above returns one?",
    title="Return `{new}` in the remaining case",
    guess=True,
    example=[
        "static int find(int[] c) {\nfor (int i = 0; i < 9; i++) {\nif (c[i] == 0) return i;\n}\n«¦return -1;\n»}",
        "static boolean allEven(int[] c) {\nfor (int x : c) {\nif (x % 2 == 1) return false;\n}\n«¦return true;\n»}",
        'static String parity(int n) {\nif (n % 2 == 0) return "Even";\n«¦return "Odd";\n»}',
        "static boolean big(int n) {\nif (n > 9) {\nreturn true;\n} else {\nn++;\n«¦return false;\n»}\n}",
        "static int sign(int n) {\nif (n > 0) return 1;\nelse if (n < 0) return -1;\n«¦return 0;\n»}",
        "static int root(int n) {\nfor (int i = 0; i < n; i++) {\nif (i * i == n) return 1;\n}\n«¦return 0;\n»}",
        "static int later(int n) {\n«¦    return 0;\n»}",
        "static int fee(int n) {\nif (n == 1) return 5;\nif (n == 2) return 8;\n«¦return 0;\n»}",
    ],
)
def no_result_for_the_remaining_case(site: Site) -> Iterator[Reading]:
    for java, method, body in _body(site):
        block = _gap(java, method, body)
        weight = EVEN if _may_cover_every_case(closing_ifs(block)) else 1
        for prior, value in _fallbacks(declared_result(method), returned_values(java, method)):
            if edits := _returning(site, java, block, value):
                yield Reading(edits, weight * prior, new=value)


@mistake(
    "incompatible-types",
    says="`{function}` returns {type:a}, which cannot be `null`. Decide what it returns here, such as `{new}`.",
    hint="`{function}` returns {type:a}, which cannot be `null`.",
    title="Return `{new}` instead of `null`",
    exempt=(Guard.INVENTS_VALUE, Guard.DROPS_WORDS),
    guess=True,
    example=[
        "static int find(int[] c) {\nfor (int i = 0; i < 9; i++) {\nif (c[i] == 0) return i;\n}\nreturn «null¦-1»;\n}",
        "static boolean big(int n) {\nif (n > 9) return true;\nreturn «null¦false»;\n}",
    ],
)
def null_for_no_result(site: Site) -> Iterator[Reading]:
    for java, method, _ in _body(site):
        node, type_ = blamed(site)[1], declared_result(method)
        if text(node) == "null" and kind(node.parent) == "return_statement":
            for prior, value in _fallbacks(type_, [each for each in returned_values(java, method) if each != node]):
                yield Reading(java.replace(node, value), prior, type=type_, new=value)


def _may_cover_every_case(ifs: list[Node]) -> bool:
    """A last range with an open end, all the remainders, or a last test that denies what the first asks."""
    values = [returned(each) for link in ifs for each in endings(part(link, "consequence"))]
    if len(set(map(text, values))) < 2 or len(ifs) < 2:
        return False
    first, last = ("".join(text(part(each, "condition")).split()) for each in (ifs[0], ifs[-1]))
    if len(ifs) == 2 and first.translate(str.maketrans("<>", "><")) == last:
        # Where the two are equal, a third constant is wanted, but either calculation will do.
        return not any(is_literal(each) and kind(each) not in ("true", "false") for each in values)
    if (divisor := re.search(r"%(\d)==", first)) and divisor[0] in last:
        return len(ifs) == int(divisor[1])
    is_open = ("<" in last) != (">" in last)
    same_subject = set(re.findall(r"[A-Za-z]\w*", last)) <= set(re.findall(r"\w+", first))
    # `n >= 90`, `n >= 80` and so on leave what is below the last.
    goes_on = any(sign_ in first and sign_ in last for sign_ in "<>") and all(map(is_literal, values))
    return (is_open and same_subject and not goes_on) or ("!" in last) != ("!" in first)


@mistake(
    "missing-return",
    says="Java does not work out whether your tests cover every case. If the `if` on line {line} is all that is left, "
    "make it a plain `else`.",
    hint="Java does not work out whether your tests cover every case. What if the one on line {line} fails too?",
    title="Make the test on line {line} a plain `else`",
    exempt=REWORDS,
    example=[
        "static int sign(int n) {\nif (n < 0) return -1;\nelse if (n == 0) return 0;\nelse «if (n > 0) ¦»return 1;\n}",
        "static int fee(int n) {\nif (n < 9) return 1;\nelse if (n < 65) return 5;\nelse «if (n > 64) ¦»return 2;\n}",
        "static int turn(int n) {\nif (n % 3 == 0) return 7;\nelse if (n % 3 == 1) return 8;\n"
        "else «if (n % 3 == 2) ¦»return 9;\n}",
        "static int max(int x, int y) {\nif (x > y) return x;\nelse «if (x < y) ¦»return y;\n}",
        "static int fib(int n) {\nif (n == 0) return 0;\nelse if (n == 1) return 1;\n"
        "else «if (n > 1) ¦»return fib(n - 1) + fib(n - 2);\n}",
        "static boolean small(int n) {\nif (n < 5) return true;\nelse «if (n > 5) ¦»return false;\n}",
        "static int abs(int n) {\nif (n < 0) return -n;\n«if (n >= 0)¦else» return n;\n}",
    ],
)
def last_test_is_the_remaining_case(site: Site) -> Iterator[Reading]:
    for java, method, body in _body(site):
        ifs = closing_ifs(_gap(java, method, body))
        if len(ifs) > 1 and (branch := part(ifs[-1], "consequence")) and (test := part(ifs[-1], "condition")):
            last, sure = ifs[-1], covers_every_case(ifs)
            chained = kind(last.parent) == "if_statement"
            edits = (Edit(java.start(last), java.start(branch), ""),) if chained else java.replace(last, "else", test)
            prior = LIKELY if _may_cover_every_case(ifs) else UNLIKELY
            yield Reading(edits, CERTAIN if sure else prior, guess=not sure, line=java.line(last))


@mistake(
    "missing-return",
    says="`{function}` works out `{old}` and drops it. Put `return` in front.",
    hint="What happens to the result of `{old}`?",
    title="Return the result of `{old}`",
    example="static int gcd(int x, int y) {\nif (y == 0) return x;\n«¦return »gcd(y, x % y);\n}",
)
def result_dropped(site: Site) -> Iterator[Reading]:
    for java, method, body in _body(site):
        calls = [children(each)[0] for each in endings(body) if each.type == "expression_statement"]
        calls = [each for each in calls if part(each, "arguments") and name_of(each) not in ("add", "put", "append")]
        wanted = declared_result(method)
        if calls := [each for each in calls if java.types.assignable(java.types.of(each) or "void", wanted)]:
            edits = tuple(edit for each in calls for edit in java.before(each, "return "))
            # `return fact(n - 1)` after `return 1` could only ever give 1.
            others = returned_values(java, method)
            is_constant = len(set(map(text, others))) == 1 and is_literal(others[0])
            guess = is_constant and all(name_of(each) == name_of(method) for each in calls)
            yield Reading(edits, CERTAIN, guess=guess, old=shown(calls[0]))


@mistake(
    "missing-return",
    says="`{function}` prints `{new}`, but printing is not returning. If that is its result, write `return {new};`.",
    hint="Printing a value is not the same as giving it back to the caller.",
    title="Return `{new}` instead of printing it",
    exempt=REWORDS,
    guess=True,
    choice="static int twice(int n) {\n«System.out.println(2 * n)¦return 2 * n»;\n}",
)
def result_printed(site: Site) -> Iterator[Reading]:
    for java, method, body in _body(site):
        calls = [call for each in endings(body) for call in children(each)[:1] if name_of(call).startswith("print")]
        calls = [call for call in calls if [*map(java.types.of, arguments(call))] == [declared_result(method)]]
        edits = tuple(edit for call in calls for edit in java.replace(call, f"return {text(arguments(call)[0])}"))
        if calls:
            # A variable can be both printed and returned.
            value = arguments(calls[0])[0]
            yield Reading(edits, POSSIBLE if value.type == "identifier" else EVEN, new=shown(value))


@mistake(
    "missing-return",
    says="The `return` on line {line} is inside the loop, so the loop stops in its first round, if it starts at all. "
    "Move it after the loop.",
    hint="Line {line} is inside the loop. How many rounds can this loop make?",
    title="Move the `return` after the loop",
    example="static int sum(int[] c) {\nint s = 0;\nfor (int x : c) {\ns += x;\n«return s;\n¦»}\n«¦return s;\n»}",
)
def return_inside_the_loop(site: Site) -> Iterator[Reading]:
    for java, _, body in _body(site):
        inner = last_of(part(last_of(body), "body"))
        if kind(last_of(body)) in LOOPS and inner and returned(inner) and inner.prev_named_sibling:
            yield Reading(java.remove(inner) + java.statement_at_end(body, text(inner)), CERTAIN, line=java.line(inner))


@mistake(
    "missing-return",
    "return-without-value",
    says="`{name}` is declared to return a value, but never does. If it has no result, make it `void`.",
    hint="`{name}` is declared to return a value, but never does. Should it have a result?",
    title="Make `{name}` a `void` method",
    exempt=(Guard.CHANGES_GIVEN_RESULT, Guard.DROPS_WORDS, Guard.INVENTS_VALUE),
    guess=True,
    example='static «int¦void» greet() { System.out.println("hi"); }\nstatic void run() { greet(); }',
)
def method_has_no_result(site: Site) -> Iterator[Reading]:
    for java, method, body in _body(site):
        calls, name = outside_calls(java, method), name_of(method)
        if not returned_values(java, method) and all(kind(call.parent) == "expression_statement" for call in calls):
            if calls or name.startswith(("main", "set", "print")):
                yield from retyped(java, method, "void", VERY_LIKELY, name)
            elif "print" in text(body) or "this." in text(body):
                yield from retyped(java, method, "void", POSSIBLE, name)


@mistake(
    "return-in-void",
    "void-variable",
    "incompatible-types",
    says="`{name}` returns a value, but is declared `void`. Declare it as `{type}`.",
    hint="Compare what `{name}` returns with what its header says.",
    title="Make `{name}` return `{type}`",
    example="static «void¦double» half(int n) { return n / 2.0; }",
)
def void_method_has_a_result(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    method = method_of(node) if site.kind == "return-in-void" else None
    for call in _void_calls(site):
        method = member.node if (member := java.types.called(call)) else None
    if method and name_of(method) != "main" and (type_ := result_type(java, method)) != "void":
        # Unless a caller uses the result, an exercise may have asked for `void`.
        guess = all(kind(call.parent) == "expression_statement" for call in outside_calls(java, method))
        yield from retyped(java, method, type_, CERTAIN, name_of(method), guess=guess)


@mistake(
    "return-in-void",
    says="`{function}` is `void`, so it cannot return `{old}`. Perhaps you meant `{new}`.",
    hint="`{function}` has no result, so it cannot return `{old}`.",
    title="Write `{new}`",
    exempt=(*REWORDS, Guard.DROPS_CONTROL),
    guess=True,
    example=["return« 0¦»;", "«return a¦System.out.println(a)»;"],
)
def value_returned_from_void(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    statement = enclosing(node, "return_statement")
    if statement and (value := returned(statement)):
        new = "return;" if is_literal(value) else f"System.out.println({text(value)});"
        prior = LIKELY if site["function"] == "main" else UNLIKELY
        yield Reading(java.replace(statement, new), prior, old=shown(value), new=shown(new))


def _void_calls(site: Site) -> list[Node]:
    java, node = blamed(site)
    if site.kind != "void-variable" and site["given"] != "void":
        return []
    calls = java.walk(enclosing(node, "method_invocation"), "method_invocation")
    return [each for each in calls if java.types.of(each) == "void" and not name_of(each).startswith("print")][:1]


@mistake(
    "void-variable",
    "incompatible-types",
    says="`{new}` calls a `void` method, which gives no value. Call it on its own.",
    hint="`{new}` gives no value, but is used as if it did.",
    title="Call `{new}` on its own",
    exempt=REWORDS,
    example=[
        "static void hi() { }\nstatic void run() { «System.out.println(hi())¦hi()»; }",
        "int[] c = {2, 1};\n«c = ¦»Arrays.sort(c);",
        "static int[] sorted(int[] c) {\n«return ¦»Arrays.sort(c);«¦\nreturn c;»\n}",
    ],
)
def void_call_used_as_a_value(site: Site) -> Iterator[Reading]:
    for call in _void_calls(site):
        outer = call.parent.parent if call.parent and call.parent.type == "argument_list" else call.parent
        java, changed = blamed(site)[0], next(iter(arguments(call)), None)
        if outer and (name_of(outer).startswith("print") or outer.type == "assignment_expression"):
            yield written_as(java, outer, text(call), LIKELY)
        elif outer and returned(outer) and java.types.of(changed) == declared_result(method_of(call)):
            edits = java.replace(outer, f"{text(call)};{java.new_line(outer)}return {text(changed)};")
            says = "`{new}` calls a `void` method, which gives no value. Call it on its own, and then return `{whole}`."
            title = "Call `{new}` on its own, and return `{whole}`"
            yield Reading(edits, LIKELY, says=says, title=title, new=shown(call), whole=shown(changed))


def _constructor_chance(java: Tree, method: Node) -> float:
    name, owner = name_of(method), name_of(class_of(method))
    made = [each for each in java.calls(name) if each.type == "object_creation_expression"]
    if result_type(java, method) != "void" or len(made) < len(java.calls(name)) or name == "main":
        return 0
    if made:
        return CERTAIN
    return max(likeness(name, owner), VERY_LIKELY if name[0].isupper() and "static" not in text(method) else 0)


@mistake(
    "missing-return-type",
    says="The method `{here}` needs a result type before its name: `{type}`.",
    hint="The header of `{here}` does not say what it returns.",
    title="Give `{here}` the result type `{type}`",
    example="static «¦boolean »isOdd(int n) { return n % 2 == 1; }",
)
def result_type_left_out(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    if (method := method_of(node)) and part(method, "name") == node:
        type_, prior = result_type(java, method), max(CERTAIN - _constructor_chance(java, method), UNLIKELY)
        yield Reading(java.before(node, type_ + " "), prior, type=type_)


@mistake(
    "missing-return-type",
    says="A constructor must have exactly its class's name, but this one is `{here}` and the class is `{own}`.",
    hint="Compare this constructor's name with its class's.",
    title="Change `{old}` to `{new}` throughout",
    exempt=(Guard.REDIRECTS_CALL, Guard.INVENTS_VALUE),
    example=[
        "public «Mian¦Main»(int n) { }",
        "class Canoe { «Boat¦Canoe»() { }\n«Boat¦Canoe» one = new «Boat¦Canoe»(); }",
        "class «Mian¦Main» { Main() { } }",
    ],
)
def constructor_with_another_name(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    own, path = name_of(class_of(node)), site.document.path
    if (method := method_of(node)) and (prior := _constructor_chance(java, method)):
        old, new = (own, text(node)) if path and path.stem == text(node) else (text(node), own)
        places = [each for each in java.named(old) if not java.types.declaration(each)]
        places = [node] if old != own and old in java.types.own else places
        yield Reading(java.rename(places, new), prior, own=own, old=old, new=new)


def _cut_off(site: Site) -> Iterator[tuple[Tree, list[Node], list[Node]]]:
    """The statements of the block before the unreachable one, and those from it on."""
    java, node = blamed(site)
    if site.word != ";" and (statement := statement_of(node)):
        siblings = [each for each in children(statement.parent) if each.type != "switch_label"]
        if statement in siblings[1:]:
            yield java, siblings[: siblings.index(statement)], siblings[siblings.index(statement) :]


@mistake(
    "unreachable-statement",
    says="This can never run, because the `{word}` on line {line} always leaves first. Move the `{word}` further down.",
    hint="This can never run. What does line {line} do?",
    title="Move the `{word}` to the end of the block",
    example="static int f(int n) {\n«return n;\n¦»n++;«¦\nreturn n;»\n}",
)
def statement_after_leaving(site: Site) -> Iterator[Reading]:
    for java, (*_, jump), rest in _cut_off(site):
        if jump.type in JUMPS and rest[-1].type not in JUMPS and java.starts_line(jump):
            edits = java.remove(jump) + java.after(rest[-1], java.new_line(jump) + text(jump))
            place = note(java, jump, "The code leaves here")
            yield Reading(edits, LIKELY, place=place, word=jump.children[0].type, line=java.line(jump))


@mistake(
    "unreachable-statement",
    says="`{old}` can never run: every way through the code above has already left. Remove it.",
    hint="`{old}` can never run. Where does the code above it go?",
    title="Remove `{old}`",
    exempt=(*REWORDS, Guard.DROPS_CONTROL),
    example=[
        "switch (a) {\ncase 1:\nreturn;«\nbreak;¦»\n}",
        "static int f(int n) {\nif (n > 0) return 1;\nelse return 2;«\nreturn 0;¦»\n}",
        "static int f() { return 1;«;¦» }",
        "static int f(int n) {\n«return 0;\n¦»return n * 3;\n}",
    ],
)
def needless_exit(site: Site) -> Iterator[Reading]:
    if site.word == ";":
        yield Reading(site.edit.remove(site.at), CERTAIN, old=";")
    for java, earlier, (first, *rest) in _cut_off(site):
        if (
            is_literal(returned(earlier[-1]))
            and returned(last := [first, *rest][-1])
            and not is_literal(returned(last))
        ):
            says = "`{old}` on line {line} always leaves first, so this can never run. If it is a leftover, remove it."
            about = {"old": shown(earlier[-1]), "line": java.line(earlier[-1])}
            hint = "This can never run. What does line {line} do?"
            yield Reading(java.remove(earlier[-1]), LIKELY, says=says, hint=hint, guess=True, about=about)
        elif not rest and first.type in JUMPS:
            spare = first.type != "return_statement" or (is_literal(returned(first)) and earlier[-1].type not in JUMPS)
            yield Reading(java.remove(first), VERY_LIKELY if spare else POSSIBLE, guess=not spare, old=shown(first))


@mistake(
    "unreachable-statement",
    says="Without braces, the `if` on line {line} takes only one statement, so the `{word}` after it always runs. "
    "Put braces around the indented lines.",
    hint="Which statements belong to the `if` on line {line}? Indentation does not decide it.",
    title="Put braces around the indented lines",
    example="if (a > b)«¦ {»\n    a = b;\n    return;«¦\n}»\nb = a;",
)
def exit_outside_its_if(site: Site) -> Iterator[Reading]:
    for java, (*earlier, jump), _ in _cut_off(site):
        guard = next((each for each in reversed(earlier) if java.indent(each) < java.indent(jump)), None)
        if (
            guard
            and jump.type in JUMPS
            and (test := part(guard, "condition"))
            and text(part(guard, "consequence")) != ";"
        ):
            edits = java.after(test, " {") + java.after(jump, java.new_line(guard) + "}")
            yield Reading(edits, CERTAIN, line=java.line(guard), word=jump.children[0].type)
