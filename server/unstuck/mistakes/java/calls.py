"""Calls whose arguments do not match the parameters, in order or in number."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from tree_sitter import Node

from unstuck.analysis.java.library import Member, is_array, plain, spelled, zero
from unstuck.analysis.java.nodes import (
    CALLS,
    arguments,
    children,
    class_of,
    enclosing,
    is_literal,
    kind,
    method_of,
    name_of,
    operand,
    part,
    shown,
    sign,
    text,
)
from unstuck.analysis.java.tree import Tree
from unstuck.analysis.likeness import likeness
from unstuck.mistakes.java.blame import NEXT_BEST, REWORDS, blamed, note, raised, unknown, written_as
from unstuck.mistakes.java.misfits import CALL_KINDS, overloads
from unstuck.mistakes.mistake import mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site

_MOST_ARGUMENTS = 8


def _call(site: Site) -> Iterator[tuple[Tree, Node, list[Node]]]:
    java, node = blamed(site)
    if site.kind not in CALL_KINDS:
        node = node.parent if node.parent and node.parent.type == "argument_list" else java.root
    if (call := enclosing(node, *CALLS)) and len(arguments(call)) <= _MOST_ARGUMENTS:
        yield java, call, arguments(call)


def _header(member: Member) -> str:
    return shown(f"{member.name}({', '.join(map(spelled, member.parameters or ()))})")


@mistake(
    *CALL_KINDS,
    says="`{name}` prints one value. Join the pieces with `+`, not with commas.",
    hint="`{name}` prints one value, and is given several.",
    title="Join the pieces with `+`",
    example=['System.out.println("n: "«,¦ +» 3);', 'System.out.println(a«,¦ + " " +» b);'],
)
def printed_pieces_not_joined(site: Site) -> Iterator[Reading]:
    for java, call, given in _call(site):
        if name_of(call) in ("print", "println") and len(given) > 1 and "%" not in text(given[0]):
            # Without a text between them, two numbers would be added up or run together.
            bare = [one for one, other in pairwise(given) if "String" not in map(java.types.of, (one, other))]
            joints = ((one.next_sibling or one, ' + " " +' if one in bare else " +") for one in given[:-1])
            edits = [edit for comma, joint in joints for edit in java.replace(comma, joint)]
            for each in given[1:]:
                if operand(each) != text(each) and java.types.of(each) != "String" and sign(each) not in ("*", "/"):
                    edits += java.wrap(each, "(", ")")
            title = "Join the pieces with `+` and a space" if bare else ()
            yield Reading(tuple(edits), CERTAIN, guess=bool(bare), title=title)


@mistake(
    *CALL_KINDS,
    says="`{name}` prints one value as it is. A format with `%` codes goes to `printf`.",
    hint="`{name}` does not fill in a format. Another method does.",
    title="Change `{name}` to `printf`",
    example='System.out.«println¦printf»("%d", 3);',
)
def format_given_to_print(site: Site) -> Iterator[Reading]:
    for java, call, given in _call(site):
        if name_of(call) in ("print", "println") and len(given) > 1 and "%" in text(given[0]):
            yield Reading(java.replace(part(call, "name") or call, "printf"), CERTAIN)


@mistake(
    *CALL_KINDS,
    "incompatible-types",
    says="The method does not take these arguments. Write `{new}`.",
    hint="This method does not take these arguments. Look up what it takes.",
    title="Write `{new}`",
    exempt=REWORDS,
    example=[
        "Scanner in = new Scanner(«¦System.in»);",
        "int roll = «Math.random(6)¦(int) (Math.random() * 6)»;",
        "String s = args[0].«charAt¦substring»(0, 2);",
        "int most = Math.max(«a, b, 3¦Math.max(a, b), 3»);",
        "static int sum(int[] all) { return 0; }\nstatic int six() { return sum(«1, 2, 3¦new int[] {1, 2, 3}»); }",
    ],
)
def library_call_misremembered(site: Site) -> Iterator[Reading]:
    for java, call, given in _call(site):
        called, values = f"{text(part(call, 'object'))}.{name_of(call)}", [text(each) for each in given]
        if text(part(call, "type")) == "Scanner" and "".join(values) in ("", "System", "System.out"):
            yield written_as(java, call, "new Scanner(System.in)", CERTAIN)
        elif name_of(call) == "replaceAll" and [*map(java.types.of, given)] == ["char", "char"]:
            yield written_as(java, call, text(call).replace("replaceAll", "replace"), CERTAIN)
        elif name_of(call) == "charAt" and len(given) == 2:
            yield written_as(java, call, f"{text(part(call, 'object'))}.substring({', '.join(values)})", LIKELY)
        elif called == "Math.random" and len(given) == 1:
            yield written_as(java, call, f"(int) (Math.random() * {operand(given[0])})", VERY_LIKELY)
        elif called in ("Math.max", "Math.min") and len(given) > 2:
            new = values[0]
            for value in values[1:]:
                new = f"{called}({new}, {value})"
            yield written_as(java, call, new, VERY_LIKELY)
        for member in overloads(java, call) if len(given) > 1 else ():
            only = (member.parameters or ("",))[0] if len(member.parameters or ()) == 1 else ""
            if is_array(only) and all(java.types.assignable(java.types.of(each), only[:-2]) for each in given):
                head = text(call)[: -len(text(part(call, "arguments")))]
                yield written_as(java, call, f"{head}(new {only} {{{', '.join(values)}}})", LIKELY)


@mistake(
    *CALL_KINDS,
    "incompatible-types",
    "lossy-conversion",
    says="The arguments are not in the order of the parameters of `{header}`. Write `({new})`.",
    hint="Compare the order of these arguments with that of `{header}`.",
    title="Put the arguments in the parameters' order",
    example='static void hi(String name, int age) { }\nstatic void run() { hi(«3, "Al"¦"Al", 3»); }',
)
def arguments_out_of_order(site: Site) -> Iterator[Reading]:
    for java, call, given in _call(site):
        orders = [given[1:] + given[:1], given[-1:] + given[:-1]]
        for one, other in combinations(given, 2):
            orders.append([{one: other, other: one}.get(each, each) for each in given])
        for member in overloads(java, call) if len(given) > 1 else ():
            fitting = [each for each in orders if java.types.accepts(member, [*map(java.types.of, each)])]
            for order in dict.fromkeys(map(tuple, fitting)):
                alike = sum(map(likeness, map(text, order), member.parameter_names)) / len(order)
                moved = ((old, new) for old, new in zip(given, order, strict=True) if old != new)
                edits = tuple(edit for old, new in moved for edit in java.replace(old, text(new)))
                new = shown(", ".join(map(text, order)))
                yield Reading(edits, raised(VERY_LIKELY, alike), header=_header(member), new=new)


def _values_for(java: Tree, node: Node, member: Member, at: int, passed: list[str]) -> list[tuple[float, str]]:
    """What could be passed for a parameter, likeliest first."""
    wanted, name = (member.parameters or ())[at], "".join(member.parameter_names[at : at + 1])
    found = [(EVEN, "2")] if (member.name, at) == ("pow", 1) else [(UNLIKELY, zero(wanted))]
    for rank, each in enumerate(java.variables(node)):
        if each.name not in passed and java.types.assignable(plain(each.type), wanted):
            prior = (POSSIBLE if java.uses(each) else LIKELY) * (1 if plain(each.type) == wanted else NEXT_BEST)
            found.append((raised(prior * CERTAIN**rank, likeness(each.name, name) if name else 0), each.name))
    return sorted(found, key=lambda each: -each[0])


@mistake(
    *CALL_KINDS,
    says="`{header}` takes more arguments than this call gives it. Perhaps you meant `({new})`.",
    hint="`{name}` takes more arguments than this call gives it.",
    title="Call it with `({new})`",
    example="static void hi(String name, int age) { }\nstatic void run(String name, int age) { hi(name«¦, age»); }",
)
def argument_left_out(site: Site) -> Iterator[Reading]:
    for java, call, given in _call(site):
        for member in overloads(java, call):
            takes, names = member.parameters or (), member.parameter_names
            for kept in (
                combinations(range(len(takes)), len(given)) if len(given) < len(takes) <= _MOST_ARGUMENTS else ()
            ):
                if not all(map(java.types.assignable, map(java.types.of, given), (takes[at] for at in kept))):
                    continue
                new = dict(zip(kept, map(text, given), strict=True))
                prior = 1.0 if kept == tuple(range(len(given))) else NEXT_BEST
                # An argument named like another parameter belongs there.
                if any(value in names and value != names[at] for at, value in new.items()):
                    prior *= POSSIBLE
                for at in sorted(set(range(len(takes))) - set(kept)):
                    chance, new[at] = _values_for(java, call, member, at, [*new.values()])[0]
                    prior *= chance
                listed = ", ".join(new[at] for at in sorted(new))
                edits = java.replace(part(call, "arguments") or call, f"({listed})")
                yield Reading(edits, prior, guess=prior < VERY_LIKELY, header=_header(member), new=shown(listed))


@mistake(
    *CALL_KINDS,
    says="`{header}` takes fewer arguments than this call gives it. Perhaps `{old}` is not needed.",
    hint="`{header}` takes fewer arguments than this call gives it.",
    title="Remove the argument `{old}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH),
    guess=True,
    example="static void hi(int age) { }\nstatic void run() { hi(3«, 4¦»); }",
)
def argument_too_many(site: Site) -> Iterator[Reading]:
    for java, call, given in _call(site):
        for member in overloads(java, call) if name_of(call) not in ("print", "println", "max", "min") else ():
            for extra in given:
                rest = [java.types.of(each) for each in given if each != extra]
                if (is_literal(extra) or kind(extra) == "identifier") and java.types.accepts(member, rest):
                    prior = LIKELY if extra == given[-1] and text(extra) not in member.parameter_names else POSSIBLE
                    yield Reading(java.remove_item(extra), prior, header=_header(member), old=shown(extra))


@mistake(
    "wrong-arguments",
    says=(
        "`{name}` takes `({takes})`, but this call gives it `({gets})`.",
        "`{name}` takes `({takes})`, but this call gives it no arguments.",
        "`{name}` takes no arguments, but this call gives it `({gets})`.",
    ),
    hint="The arguments of this call do not match the parameters of `{name}`.",
    example="class Main { int half(int n) { return half(4.5, 2.5, 1); } }",
)
def arguments_differ(site: Site) -> Iterator[Reading]:
    for _ in _call(site):
        takes, gets = (spelled(site[each].replace("no arguments", "")) for each in ("wanted", "given"))
        yield Reading((), EVEN, takes=takes, gets=gets)


@mistake(
    *CALL_KINDS,
    "misplaced-constructor-call",
    says="With `void` in front, the `{own}` on line {line} is an ordinary method, not a constructor. Remove `void`.",
    hint="Is the `{own}` on line {line} really a constructor? Look at its header.",
    title="Remove `void` from the constructor",
    example="public «void ¦»Main(int n) { }\nstatic Main one() { return new Main(1); }",
)
def constructor_with_a_result_type(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    own = text(part(node, "type")) if node.type == "object_creation_expression" else name_of(class_of(node))
    for member in java.types.members(own, own) if site["sort"] != "method" else ():
        if (result := part(member.node, "type")) and text(result) == "void":
            place = note(java, result, "This makes it a method")
            yield Reading(java.remove(result), raised(CERTAIN, EVEN), place=place, own=own, line=java.line(result))


@mistake(
    *CALL_KINDS,
    says="The parent class's constructor `{header}` needs arguments. Start this constructor with `{new}`.",
    hint="The parent class's constructor needs arguments, and this constructor does not pass it any.",
    title="Start with `{new}`",
    example="class Pet { Pet(int age) { } }\nclass Main extends Pet {\nMain(int age) {\n«¦super(age);\n»int n;\n}}",
)
def parent_constructor_not_called(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    owner, body = java.types.find(name_of(class_of(node))), part(method_of(node), "body")
    if enclosing(node, *CALLS) or not (owner and owner.parents and body):
        return
    if any(likeness(name_of(call), "super") > VERY_LIKELY for call in java.walk(body, *CALLS)):
        return
    for member in java.types.members(owner.parents[0], owner.parents[0]):
        passed, prior, inside = list[str](), VERY_LIKELY, children(body)
        for at in range(len(member.parameters or ())):
            chance, value = _values_for(java, body, member, at, passed)[0]
            passed, prior = [*passed, value], min(prior, chance)
        new = f"super({', '.join(passed)});"
        edits = java.statement_before(inside[0], new) if inside else java.statement_at_end(body, new)
        yield Reading(edits, max(prior, EVEN), guess=prior < LIKELY, header=_header(member), new=new)


@mistake(
    "undeclared-name",
    says="The parent class's constructor is called as `super(...)`, not `{name}(...)`.",
    hint="A parent class's constructor is called with one particular word.",
    title="Change `{name}` to `super`",
    exempt=(Guard.REDIRECTS_CALL,),
    example="class Pet { }\nclass Main extends Pet { Main() { «Super¦super»(); } }",
)
def misspelt_super(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "method"):
        if likeness(text(node), "super") > VERY_LIKELY and kind(method_of(node)) == "constructor_declaration":
            yield Reading(java.replace(node, "super"), CERTAIN)
