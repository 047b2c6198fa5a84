"""Variables that are undeclared, declared in the wrong place, declared twice, or never given a value."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from unstuck.analysis.java.library import plain, spelled
from unstuck.analysis.java.nodes import (
    arguments,
    children,
    class_of,
    contains,
    enclosing,
    is_assigned,
    is_changed,
    is_part,
    kind,
    method_of,
    modifier,
    name_of,
    part,
    statement_of,
    text,
)
from unstuck.analysis.java.tree import Tree
from unstuck.analysis.java.variables import (
    above,
    first_value,
    is_counter,
    out_of_sight,
    starts_afresh,
    type_from_uses,
    undeclared_in,
    value_of,
)
from unstuck.analysis.likeness import likeness
from unstuck.mistakes.java.blame import UNKNOWN, blamed, note, unknown
from unstuck.mistakes.java.names import doubt_about, places_of
from unstuck.mistakes.mistake import mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.shared.scope import always_assigns
from unstuck.mistakes.site import Site
from unstuck.source.scopes import Declaration
from unstuck.source.text import Edit


def _starts_a_loop(node: Node) -> bool:
    return is_assigned(node) and node.parent is not None and is_part(node.parent, "for_statement", "init")


@mistake(
    *UNKNOWN,
    says="`{name}` has not been declared. Its type goes in front where it is first set: `{type} {name} = ...`.",
    hint="`{name}` is given a value here, but has never been declared.",
    title="Declare `{name}` as `{type}`",
    example=[
        "«¦double »half = 1 / 2.0;\nSystem.out.println(half);",
        "for («¦int »i = 0; i < 3; i++) {\nSystem.out.println(i);\n}",
    ],
)
def first_use_lacks_a_type(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        uses, statement = places_of(java, node), statement_of(node)
        home = node.parent.parent if node.parent else None
        block = statement.parent if statement and statement == home else None
        if (
            home
            and _starts_a_loop(node)
            and not any(each.start < java.start(node) for each in out_of_sight(java, node))
        ):
            later = [each for each in uses if not contains(home, each)]
            uses = [each for each in uses if each not in later]
            prior = CERTAIN if not later or _starts_a_loop(later[0]) else POSSIBLE
        elif block and starts_afresh(node, uses) and all(contains(block, each) for each in uses):
            prior = (CERTAIN if len(uses) > 1 else EVEN) * doubt_about(java, node)
            prior *= EVEN if out_of_sight(java, node) or kind(method_of(node)) == "constructor_declaration" else 1
        else:
            continue
        if type_ := spelled(type_from_uses(java, uses)):
            yield Reading(java.import_of(type_) + java.before(node, type_ + " "), prior, name=text(node), type=type_)


@mistake(
    *UNKNOWN,
    says="`{name}` has not been declared. Declare it before it is used: `{new}`.",
    hint="This variable is used, but has never been declared.",
    title="Add `{new}`",
    example=[
        "«¦int product = 1;\n»for (int i = 1; i < 4; i++) {\nproduct *= i;\n}\nSystem.out.println(product);",
        "«¦Scanner keys = new Scanner(System.in);\n»int n = keys.nextInt();",
        "«¦int i;\n»for (i = 0; i < 3; i++) a++;\nb = i;",
    ],
)
def declaration_left_out(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        name, uses = text(node), places_of(java, node)
        anchor, type_ = above(uses, outside_loops=not starts_afresh(node, uses)), type_from_uses(java, uses)
        changed = any(is_changed(use) and part(use.parent, "object") != use for use in uses)
        if not (anchor and type_ and (changed or type_ == "Scanner")) or out_of_sight(java, node):
            continue
        if name[0].isupper() and not changed:
            continue
        value = "" if always_assigns(site.document.syntax, anchor, name) else f" = {first_value(java, type_, uses)}"
        new, prior = f"{spelled(type_)} {name}{value};", LIKELY if len(uses) > 1 or not changed else UNLIKELY
        edits = java.import_of(type_) + java.statement_before(anchor, new)
        yield Reading(edits, prior * doubt_about(java, node), guess=bool(value), name=name, new=new)


@mistake(
    "undeclared-name",
    says="`{method}` is called with one more argument than it takes, and `{name}` is not declared. Add the "
    "parameter `{new}`.",
    hint="Compare the parameters of `{method}` with the arguments that it is called with.",
    title="Add the parameter `{new}`",
    example="static int add(int x«¦, int y») { return x + y; }\nstatic int three() { return add(1, 2); }",
)
def parameter_left_out(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        method, name = method_of(node), text(node)
        parameters, calls = part(method, "parameters"), [arguments(call) for call in java.calls(name_of(method))]
        taken = children(parameters)
        if parameters is None or not calls or any(len(given) != len(taken) + 1 for given in calls):
            continue
        have, given = [plain(text(part(each, "type"))) for each in taken], [java.types.of(each) for each in calls[0]]
        fits = [at for at in range(len(given)) if all(map(java.types.assignable, given[:at] + given[at + 1 :], have))]
        for at in sorted(fits, key=lambda at: (text(calls[0][at]) == name, at))[-1:]:
            new = f"{spelled(given[at] or type_from_uses(java, places_of(java, node)))} {name}"
            if at < len(taken):
                edits = java.before(taken[at], f"{new}, ")
            else:
                edits = java.before(parameters.children[-1], f", {new}" if taken else new)
            yield Reading(edits, CERTAIN, method=name_of(method), name=name, new=new)


@mistake(
    "undeclared-name",
    says="This class has no field `{name}`. Declare it with the fields: `{new}`.",
    hint="This is used like a field, but the class does not declare it.",
    title="Add the field `{new}`",
    example="private boolean tame;«¦\nprivate int age;»\nMain(int years) { this.age = years; }",
)
def field_left_out(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable", "member"):
        name, method, members = site["name"], method_of(node), children(part(class_of(node), "body"))
        uses = [each for each in undeclared_in(java, class_of(node)) if text(each) == name]
        uses += [each for each in java.walk(class_of(node), "field_access") if text(each) == f"this.{name}"]
        set_up = kind(method) == "constructor_declaration" and is_assigned(node)
        shared = len({method_of(each) for each in uses}) > 1 and not site.code.declared.get(name)
        is_field = set_up or node.type == "field_access" or (shared and any(map(is_changed, uses)))
        type_ = type_from_uses(java, uses) if node in uses and is_field and not _starts_a_loop(node) else ""
        if not type_ or not members:
            continue
        fields = [each for each in members if each.type == "field_declaration"]
        access = "private " if not fields or modifier(fields[-1], "private") else ""
        new = f"{'static ' if modifier(method, 'static') else access}{spelled(type_)} {name};"
        # Constructors tend to assign fields in the order in which they are declared.
        later = site.document.text[java.start(node) : java.end(method or node)]
        following = [each for each in fields if re.search(rf"\b{name_of(part(each, 'declarator'))} =", later)]
        if following or not fields:
            edits = java.statement_before((following or members)[0], new)
        else:
            edits = java.after(fields[-1], java.new_line(fields[-1]) + new)
        same_type = (name_of(part(each, "declarator")) for each in fields if plain(text(part(each, "type"))) == type_)
        unused = [each for each in same_type if not re.search(rf"\b{each} *=[^=]", text(class_of(node)))]
        alike = max((likeness(name, each) for each in unused), default=0)
        doubt = doubt_about(java, node) if node.type == "identifier" else 1 - alike
        yield Reading(edits, (VERY_LIKELY if len(uses) > 1 or set_up else EVEN) * doubt, new=new)


@mistake(
    "uninitialized-variable",
    says="`{name}` is declared on line {line} without a value, and may still have none here. Start it at `{new}`, "
    "or at whatever is right.",
    hint="`{name}` is declared on line {line} without a value, and may still have none here.",
    title="Start `{name}` at `{new}`",
    example=[
        "int sum«¦ = 0»;\nsum += 2;",
        'List<String> all«¦ = new ArrayList<>()»;\nall.add("x");',
        "int[] c = {1};\nint max«¦ = c[0]»;\nfor (int i = 0; i < 1; i++) {\nif (c[i] > max) max = c[i];\n}",
    ],
)
def declared_without_a_value(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    declared = java.types.declaration(node)
    declarator = java.at(declared.start).parent if declared else None
    if not declared or not declarator or declarator.type != "variable_declarator" or value_of(declared):
        return
    type_, uses = plain(declared.type), java.uses(declared)
    values = {first_value(java, type_, uses): VERY_LIKELY}
    for use in uses:
        # A running maximum or minimum starts as the first element.
        element = part(use.parent, "right") if is_assigned(use) else None
        compared = text(part(enclosing(use, "if_statement"), "condition"))
        if declared.name in compared and text(element) in compared and kind(element) == "array_access":
            values = {f"{text(part(element, 'array'))}[0]": VERY_LIKELY}
    # A sum, a product or a count has only one sensible start.
    update = text(statement_of(node))
    grows = update.lstrip("+").startswith(declared.name) and not re.match(r"\w+ *(?:= *\w+ *)?[-/%]", update)
    builds_up = grows and any(map(is_changed, uses)) and not any(starts_afresh(use, uses) for use in uses)
    for value, prior in values.items():
        edits = java.import_of(value.removeprefix("new ")) + java.after(declarator, f" = {value}")
        place, guess = note(java, declarator, "It is declared here"), not builds_up or value.endswith("]")
        yield Reading(edits, prior, place=place, guess=guess, new=value, line=java.line(declarator))


def _loses_input(java: Tree, first: Declaration, second: Declaration) -> bool:
    """Whether the first holds a value from outside that nothing has read when the second replaces it."""
    places = {java.start(use) for use in java.named(first.name)} - {second.start}
    is_read = any(first.start < place < java.end(second.node) for place in places)
    return not is_read and (first.kind == "parameter" or kind(value_of(first)) == "method_invocation")


def _twice(site: Site) -> Iterator[tuple[Tree, Declaration, Declaration]]:
    at = site.diagnostic.start
    same = [each for each in site.code.declared.get(site["name"], ()) if each.kind not in ("function", "type")]
    earlier = [each for each in same if each.start < at <= each.scope[1]]
    for second in (each for each in same if each.start == at and earlier):
        yield blamed(site)[0], earlier[-1], second


@mistake(
    "declared-twice",
    says="`{name}` is already declared on line {line}. To give it a new value, leave out the type `{type}`.",
    hint="`{name}` is already declared on line {line}. Do you want a new variable, or the same one?",
    title="Assign to the existing `{name}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH),
    example=["int n = 1;\n«int ¦»n = 2;", "int i = 0;\nfor («int ¦»i = 0; i < 3; i++) a++;", "int n = 1;«\nint n;¦»"],
)
def declared_again(site: Site) -> Iterator[Reading]:
    for java, first, second in _twice(site):
        value, alike, line = value_of(second), plain(first.type) == plain(second.type), java.line(first.node)
        if second.node.type != "local_variable_declaration" and value:
            continue
        if alike and len(second.node.children_by_field_name("declarator")) == 1 and value is None:
            yield Reading(
                java.remove(second.node),
                VERY_LIKELY,
                says="`{name}` is already declared on line {line}, so this declaration is not needed.",
                title="Remove the second declaration of `{name}`",
                line=line,
            )
        elif value and value.type != "array_initializer":
            prior = VERY_LIKELY if alike and not (is_counter(first) and is_counter(second)) else UNLIKELY
            edits = (Edit(java.start(second.node), second.start, ""),)
            guess = is_counter(second) or _loses_input(java, first, second)
            yield Reading(edits, prior, guess=guess, line=line, type=second.type)


@mistake(
    "declared-twice",
    says="`{name}` is already declared on line {line}. A second variable needs a name of its own, such as `{new}`.",
    hint="`{name}` is already declared on line {line}. Do you want a new variable, or the same one?",
    title="Rename the second `{name}` to `{new}`",
    exempt=(Guard.INVENTS_VALUE,),
    guess=True,
    example=[
        "for (int i = 0; i < 3; i++) {\nfor (int «i¦j» = 0; «i¦j» < 3; «i¦j»++) {\n}\n}",
        "for (int i = 0; i < 3; i++) {\nfor (int «i¦j» = 0; «i¦j» < 3; «i¦j»++) a += i * j;\n}",
    ],
)
def two_variables_one_name(site: Site) -> Iterator[Reading]:
    for java, first, second in _twice(site):
        name, node = second.name, java.at(second.start)
        missing = [text(each) for each in undeclared_in(java, method_of(node)) if text(each)[0].islower()]
        taken = {each.name for each in java.variables(node)}
        options = (*missing, *"ijkmn".partition(name)[2], f"{name}2", f"{name}3")
        new = next((each for each in options if each not in taken), f"{name}4")
        distinct = plain(first.type) != plain(second.type) or (is_counter(first) and is_counter(second))
        if missing:
            body = part(second.node.parent, "body") if is_counter(second) else None
            in_header = [use for use in java.uses(second) if body and not contains(body, use)]
            yield Reading(java.rename([node, *in_header], new), CERTAIN, new=new, line=java.line(first.node))
        else:
            edits = java.rename([node, *java.uses(second)], new)
            yield Reading(edits, LIKELY if distinct else UNLIKELY, new=new, line=java.line(first.node))


@mistake(
    "assignment-to-constant",
    says="`{name}` is `final`, so it cannot change. If it should, remove `final` from its declaration.",
    hint="`{name}` is declared as something that never changes, and this line changes it.",
    title="Remove `final` from `{name}`",
    example="«final ¦»int lives = 3;\nlives = 2;",
)
def final_but_changed(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    if (declared := java.types.declaration(node)) and (word := modifier(declared.node, "final")):
        yield Reading(java.remove(word), VERY_LIKELY, guess=declared.name.isupper())
