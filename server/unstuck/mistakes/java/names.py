"""Names that javac cannot find: the variable, constant or method that was meant."""

from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from unstuck.analysis.code import COMPARISONS
from unstuck.analysis.java.library import BOXES, Member, is_number, plain
from unstuck.analysis.java.nodes import (
    ancestors,
    arguments,
    children,
    class_of,
    contains,
    enclosing,
    is_assigned,
    is_changed,
    is_part,
    kind,
    member_name,
    method_of,
    name_of,
    operand,
    part,
    sign,
    statement_of,
    text,
)
from unstuck.analysis.java.tree import Tree
from unstuck.analysis.java.variables import out_of_sight, starts_afresh, undeclared_in
from unstuck.analysis.likeness import likeness
from unstuck.mistakes.java.blame import NEXT_BEST, REWORDS, UNKNOWN, blamed, note, raised, unknown, written_as
from unstuck.mistakes.java.misfits import CALL_KINDS
from unstuck.mistakes.mistake import mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, REMOTE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.scopes import Declaration
from unstuck.source.text import Edit

_CONSTANTS = {"true": "true", "false": "false", "null": "null", "self": "this", "pi": "Math.PI", "m_pi": "Math.PI"}
_CONSTANTS |= dict.fromkeys(("none", "nil", "nullptr"), "null")
_CONSTANTS |= dict.fromkeys(("int_max", "max_int", "maxint"), "Integer.MAX_VALUE")
_CONSTANTS |= dict.fromkeys(("int_min", "min_int", "minint"), "Integer.MIN_VALUE")
_LIKE_DIGITS = {"O": "0", "o": "0", "l": "1"}
STATIC_HOMES = ("Math", "Integer", "Double", "Character", "Arrays", "Collections", "System", "String", "Thread")
_PRINTING = ("print", "println", "printf")
_MOST_VARIABLES = 4


def places_of(java: Tree, node: Node) -> list[Node]:
    """Everywhere in its method that this unknown variable is used."""
    found = [each for each in undeclared_in(java, method_of(node)) if text(each) == text(node)]
    return found if node in found else [node]


def stand_ins(java: Tree, node: Node) -> list[tuple[float, str]]:
    """The variables that could stand wherever this unknown one does, likeliest first."""
    places, written = places_of(java, node), text(node)
    in_scope = {each.name: each for each in java.variables(node)}
    types = {each.name: each.type for each in java.types.members(name_of(class_of(node))) if each.parameters is None}
    types |= {name: plain(each.type) for name, each in in_scope.items()}
    around = node.parent if kind(node.parent) != "assignment_expression" else statement_of(node)
    beside = [text(each) for each in (*children(around), *java.walk(part(node.parent, "right"), "identifier"))]
    may_be_class = written[0].isupper() and part(node.parent, "object") == node
    if sign(node.parent) in (*COMPARISONS, "-", "/", "%", "+=", "-=", "/="):
        # Nobody sets a variable against itself.
        types = {name: type_ for name, type_ in types.items() if name not in map(text, children(node.parent))}
    if kind(node.parent) == "argument_list" and node.parent:
        # Nor is a value asked about itself, as in `s.contains(s)`.
        types.pop(text(part(node.parent.parent, "object")), None)
    scored = []
    for name, type_ in types.items():
        score = likeness(written, name)
        if not all(java.types.suits(each, type_) for each in places):
            # Another error may be what makes a near miss look wrong.
            scored += [(EVEN, name)] if score > VERY_LIKELY else []
        elif score > VERY_LIKELY or not may_be_class:
            score = _by_role(java, node, in_scope[name], score or UNLIKELY) if name in in_scope else score
            scored.append((score * EVEN if name in beside and score < VERY_LIKELY else score, name))
    # A name that is assigned first and read later, or declared out of sight, is seldom a slip for another.
    is_own = (starts_afresh(node, places) and len(places) > 1) or out_of_sight(java, node)
    weight = EVEN if is_own else 1
    ranked = sorted((each for each in scored if each[0]), key=lambda each: -each[0])[:_MOST_VARIABLES]
    return [(weight * score * score / ranked[0][0], name) for score, name in ranked]


def doubt_about(java: Tree, node: Node) -> float:
    """The chance that an unknown name is no slip for a variable that exists."""
    return 1 - max((prior for prior, name in stand_ins(java, node) if likeness(text(node), name)), default=0)


def _by_role(java: Tree, node: Node, declared: Declaration, score: float) -> float:
    loops = [each for each in ancestors(node) if each.type == "for_statement"]
    loop, uses, home = next(iter(loops), None), java.uses(declared), declared.node.parent
    in_header = loop is not None and not contains(part(loop, "body") or loop, node)
    if declared.node.type == "enhanced_for_statement" and not uses:
        score = raised(score, VERY_LIKELY)
    elif declared.kind != "field" and all(map(is_assigned, uses)):
        score = raised(score, EVEN)
    elif is_changed(node) and not in_header:
        # A loop's counter is not changed in its body; a variable that nothing else changes may well be.
        if home == loop:
            score *= EVEN
        elif declared.kind != "field" and not any(map(is_changed, uses)):
            score = raised(score, EVEN)
    elif home == loop and java.types.wanted(node) in ("int", "double"):
        score = raised(score, EVEN if in_header else UNLIKELY)
    if is_part(node, "array_access", "index") and home in loops:
        # The first of two indices is the outer loop's counter.
        accesses = list(takewhile(lambda each: each.type == "array_access", ancestors(node.parent)))
        score = raised(score, EVEN) if loops.index(home) == len(accesses) - 1 else score
    if [each for each in java.variables(node) if java.types.suits(node, plain(each.type))] == [declared]:
        score = raised(score, POSSIBLE)
    return raised(score, EVEN) if java.is_labelled(declared.name, node) else score


@mistake(
    *UNKNOWN,
    says="Nothing here is called `{old}`. Did you mean `{new}`?",
    hint="Nothing here is called `{old}`. Compare it with the names above, letter by letter.",
    title="Change `{old}` to `{new}`",
    example=[
        "int total = 1;\nSystem.out.println(«totl¦total»);",
        "int total = 0;\n«Total¦total» = 1;",
        'int total = 1, other = 2;\nSystem.out.println("Total: " + «sum¦total» + other);',
        "static int f(int total) { return «totl¦total»; }\nstatic int g(int totl) { return totl; }",
    ],
)
def misspelt_variable(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        for prior, name in stand_ins(java, node):
            if (alike := likeness(text(node), name)) >= EVEN:
                edits = java.rename(places_of(java, node), name)
                # Every name of two letters is one slip away from two names of one.
                is_guess = (alike < LIKELY and prior < LIKELY) or (len(name) == 1 and alike < VERY_LIKELY)
                yield Reading(edits, prior, guess=is_guess, old=text(node), new=name)


@mistake(
    *UNKNOWN,
    says="Nothing here is called `{old}`. The variable `{new}` would fit in its place.",
    hint="Nothing here is called `{old}`. Look at which variables exist at this point.",
    title="Change `{old}` to `{new}`",
    guess=True,
    example=[
        "int hits = 0;\nfor (int i = 0; i < 3; i++) {\n«tally¦hits»++;\n}\nSystem.out.println(hits);",
        "int hits = 0;\nfor (int i = 0; i < 3; i++) «n¦hits» += 2;\nSystem.out.println(hits);",
        "int[][] g = {{1}};\nfor (int r = 0; r < 1; r++) for (int c = 0; c < 1; c++) g[«i¦r»][c] = 0;",
        "class Main { static int twice(int n) { return 2 * «x¦n»; } }",
        "class Main { int f(int[] all, int sum) {\nfor (int n : all) sum += «item¦n»;\nreturn sum;\n} }",
    ],
    correct='String name = "Al";\nStdOut.equals(name);',
)
def other_variable_meant(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        for prior, name in stand_ins(java, node):
            # Next to a declaration that is only out of sight, an unrelated field is no rival.
            is_rival = not out_of_sight(java, node) or any(
                each.name == name and each.kind != "field" for each in java.variables(node)
            )
            if likeness(text(node), name) < EVEN and is_rival:
                yield Reading(java.rename(places_of(java, node), name), prior, old=text(node), new=name)


def _renamed_parameters(java: Tree, node: Node) -> dict[str, Declaration]:
    """The method's unknown names with its unused parameters, both in order, if they pair up."""
    body = part(method_of(node), "body")
    unused = [each for each in reversed(java.variables(node)) if each.kind == "parameter" and not java.uses(each)]
    names = sorted({text(each) for each in undeclared_in(java, body) if text(each)[0].islower()})
    if len(names) != len(unused) or text(node) not in names:
        return {}
    if any(len(name) > 1 for name in names):
        # Single letters go by the alphabet, and words by their first use.
        names.sort(key=lambda name: min(java.start(each) for each in undeclared_in(java, body) if text(each) == name))
    return dict(zip(names, unused, strict=True))


@mistake(
    *UNKNOWN,
    says="The parameters are called `{new}`, but the code below uses `{old}`. Use the same names in both.",
    hint="Compare the names in this method with those in its header.",
    title="Change `{old}` to `{new}`",
    exempt=REWORDS,
    guess=True,
    example="class Main { int gap(int p, int q) { return «y¦q» * 2 - «x¦p»; } }",
)
def parameters_used_by_other_names(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        meant = _renamed_parameters(java, node)
        uses = [each for each in undeclared_in(java, part(method_of(node), "body")) if text(each) in meant]
        is_misspelt = any(likeness(old, new.name) >= LIKELY for old in meant for new in meant.values())
        fits = all(java.types.suits(use, plain(meant[text(use)].type)) for use in uses)
        if len(meant) > 1 and fits and not is_misspelt:
            edits = tuple(edit for use in uses for edit in java.replace(use, meant[text(use)].name))
            yield Reading(edits, VERY_LIKELY, old=", ".join(meant), new=", ".join(each.name for each in meant.values()))


@mistake(
    *UNKNOWN,
    says="`{old}` is read as one name. To multiply, write `{new}`.",
    hint="`{old}` is read as one name. A program spells out every operation.",
    title="Write `{new}`",
    guess=True,
    example="class Main { int area(int w, int h) { return «wh¦w * h» + 1; } }",
)
def product_as_one_name(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        numbers = {each.name for each in java.variables(node) if is_number(each.type)}
        letters = set(text(node))
        if len(letters) > 1 and letters <= numbers and not any(map(is_changed, places_of(java, node))):
            yield written_as(java, node, " * ".join(text(node)), VERY_LIKELY)


@mistake(
    *UNKNOWN,
    says="This variable is used as `{old}`, but declared as `{new}` on line {line}. The two must be the same.",
    hint="Nothing here has this name. Compare it with the declarations above, letter by letter.",
    title="Rename `{new}` to `{old}` where it is declared",
    example="int «cuont¦count» = 0;\ncount++;\nSystem.out.println(count);",
)
def misspelt_declaration(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        if len({java.line(each) for each in places_of(java, node)}) > 1:
            for declared in java.variables(node):
                if (alike := likeness(text(node), declared.name)) and not java.uses(declared):
                    name = java.at(declared.start)
                    edits, guess = java.replace(name, text(node)), alike < LIKELY
                    prior = alike if guess else raised(alike, LIKELY)
                    yield Reading(edits, prior, guess=guess, old=text(node), new=declared.name, line=java.line(name))


@mistake(
    *UNKNOWN,
    says="Java does not know `{old}`. It is written `{new}`.",
    hint="Java has this value, but does not write it as `{old}`.",
    title="Change `{old}` to `{new}`",
    exempt=(Guard.INVENTS_VALUE,),
    example=[
        "boolean done = «True¦true»;",
        "int least = «MAX_INT¦Integer.MAX_VALUE»;",
        "String s = «NULL¦null»;",
        "boolean none = args[0] == «nul¦null»;",
        "double area = «¦Math.»PI * 4;",
    ],
)
def constant_from_another_language(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        places, written = places_of(java, node), text(node)
        options = dict.fromkeys(filter(None, [_CONSTANTS.get(written.lower())]), CERTAIN)
        if written in _LIKE_DIGITS and len(places) == 1:
            options[_LIKE_DIGITS[written]] = EVEN * doubt_about(java, node)
        for word, type_ in (("true", "boolean"), ("false", "boolean"), ("null", "null")):
            if (
                written[0].lower() == word[0]
                and likeness(written, word) > VERY_LIKELY
                and java.types.suits(node, type_)
            ):
                options.setdefault(word, VERY_LIKELY * doubt_about(java, node))
        for new, prior in options.items() if not any(map(is_changed, places)) else ():
            yield Reading(java.rename(places, new), prior, guess=prior < LIKELY, old=written, new=new)


@mistake(
    *UNKNOWN,
    says="`{old}` is two names run together. Put a `.` between them: `{new}`.",
    hint="`{old}` looks like two names run together.",
    title="Write `{new}`",
    exempt=(Guard.REDIRECTS_CALL,),
    example=['System.out«¦.»println("hi");', 'String word = "";\nint n = word«¦.»length();'],
)
def missing_dot(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable", "method", "member"):
        name = member_name(node) or node
        owners = {each.name: plain(each.type) for each in java.variables(node)} | {each: each for each in STATIC_HOMES}
        for owner, type_ in (owners | {"out": "PrintStream", "this": name_of(class_of(node))}).items():
            if text(name).startswith(owner) and java.types.members(type_, rest := text(name).removeprefix(owner)):
                at = java.start(name) + len(owner)
                yield Reading((Edit(at, at, "."),), VERY_LIKELY, old=text(name), new=f"{owner}.{rest}")


def _is_built_up(java: Tree, variable: Declaration) -> bool:
    return any(is_part(use, "assignment_expression", "left") for use in java.uses(variable))


def _nested_alike(name: Node) -> list[Node]:
    """With the same name in the calls around it: javac says nothing of a call while an argument is unknown."""
    around = (children(each)[0] for each in ancestors(name) if each.type == "method_invocation")
    calls = [each for each in around if text(each) == text(name) and is_part(each, "method_invocation", "name")]
    return calls[::-1] if name in calls else [name]


def _homes(java: Tree, name: Node) -> Iterator[tuple[str, Member, float]]:
    """The classes and variables that have a member of this name, each with how likely it is to be meant."""
    for home in [*java.types.own, *STATIC_HOMES]:
        yield from ((home, each, VERY_LIKELY) for each in java.types.members_called(home, text(name)) if each.static)
    # What is being built up is seldom what is asked, and what is asked elsewhere often is.
    asked = {text(part(each, "object")) for each in java.calls(text(name))}
    variables = sorted(java.variables(name), key=lambda each: (each.name not in asked, _is_built_up(java, each)))
    for rank, variable in enumerate(variables):
        found = java.types.members(plain(variable.type), text(name))
        yield from ((variable.name, each, LIKELY * CERTAIN**rank) for each in found if not each.static)


@mistake(
    *UNKNOWN,
    says="`{name}` is not known on its own: it belongs to `{home}`. Write `{home}.{member}`.",
    hint="`{name}` belongs to a class or an object, which must be named in front of it.",
    title="Write `{home}.{member}`",
    exempt=(Guard.REDIRECTS_CALL,),
    example=[
        "double root = «¦Math.»sqrt(2);",
        "a = «Abs¦Math.abs»(b);",
        "a = «¦Math.»max(a, «¦Math.»max(b, 1));",
        "char c = «toupper¦Character.toUpperCase»('a');",
        '«¦System.out.»println("hi");',
        "int[] c = {1};\na = «¦c.»length;",
        'static String f(String s) {\nString out = "";\nout = out + «¦s.»charAt(0);\nreturn out;\n}',
    ],
)
def member_without_its_owner(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable", "method"):
        called = is_part(node, "method_invocation", "name")
        given = [java.types.of(each) for each in arguments(node.parent)]
        homes = {("System.out", text(node)): CERTAIN} if called and text(node) in _PRINTING else {}
        for home, member, prior in () if homes else _homes(java, node):
            fits = java.types.accepts(member, given) if called else java.types.suits(node, member.type)
            fits = fits and (text(node) != "in" or part(node.parent, "object") != node)
            # `Integer.max` is only `Math.max` again.
            fits = fits and not (home in BOXES.values() and ("Math", member.name) in homes)
            if fits and called == (member.parameters is not None) and (called or member.name == text(node)):
                homes.setdefault((home, member.name), prior * NEXT_BEST ** len(homes))
        for (home, name), prior in homes.items():
            # A method of the student's own with a similar name comes first.
            if name == text(node) or not java.types.members_called(name_of(class_of(node)), text(node)):
                edits = java.import_of(home) + java.rename(_nested_alike(node), f"{home}.{name}")
                has_rival = home not in STATIC_HOMES and any(other != home for other, _ in homes)
                yield Reading(edits, prior, guess=has_rival, home=home, name=text(node), member=name)


@mistake(
    *UNKNOWN,
    says="`{old}` is a method, so calling it takes parentheses: `{new}`.",
    hint="`{old}` is a method, and is used here as if it were a variable.",
    title="Call `{old}` with `()`",
    example="static int one() { return 1; }\nstatic int two() { return one«¦()» + 1; }",
)
def method_used_as_variable(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        methods = java.types.members(name_of(class_of(node)), text(node))
        if any(each.parameters == () and each.node != method_of(node) for each in methods) and not is_changed(node):
            yield written_as(java, node, f"{text(node)}()", VERY_LIKELY)


@mistake(
    "undeclared-name",
    says="`{name}` is a variable, not a method, so it takes no `()`.",
    hint="`{name}` is a variable, and is used here as if it were a method.",
    title="Remove the `()` after `{name}`",
    exempt=(Guard.REDIRECTS_CALL,),
    example="static int fee(boolean young) {\nif (young«()¦») return 1;\nreturn 2;\n}",
)
def variable_used_as_method(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "method"):
        variable, call = next((each for each in java.variables(node) if each.name == text(node)), None), node.parent
        if variable and call and not arguments(call) and java.types.suits(call, plain(variable.type)):
            yield Reading(java.replace(call, text(node)), VERY_LIKELY, guess=variable.kind == "field")


def _stands_for_a_char(java: Tree, node: Node) -> bool:
    return "char" in (java.types.wanted(node), java.types.of(part(node.parent, "left")))


@mistake(
    *UNKNOWN,
    says="Without quotes, `{old}` is read as a variable, and there is none. If it is text, write `{new}`.",
    hint="`{old}` is read as the name of a variable, and there is none. Is it meant as text?",
    title="Put `{old}` in quotes",
    example=[
        'String name = «Alice¦"Alice"»;',
        "char grade = «A¦'A'»;",
        "if (args[0].charAt(a) == «z¦'z'» && args[0].charAt(b) == «z¦'z'») a = 1;",
        'static boolean has(String s) { return s.contains(«cat¦"cat"»); }',
        'static String greet(String name) { return «Hello¦"Hello"» + name + "!"; }',
    ],
    correct='StdOut.println("hi");',
)
def text_without_quotes(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        written, places = text(node), places_of(java, node)
        is_letter = len(written) == 1 and all(_stands_for_a_char(java, each) for each in places)
        if (len(places) > 1 and not is_letter) or any(map(is_assigned, places)) or part(node.parent, "object") == node:
            continue
        wanted = java.types.wanted(node).replace("CharSequence", "String")
        if written.istitle() and sign(node.parent) == "+" and '"' in text(statement_of(node)):
            wanted = "String"
        doubt = doubt_about(java, node)
        call = name_of(node.parent.parent) if node.parent and node.parent.type == "argument_list" else ""
        if is_letter:
            guess, new = any(not java.uses(each) for each in java.variables_of("char", node)), f"'{written}'"
            prior = doubt * (UNLIKELY if guess else LIKELY)
            several = len(places) > 1
            title = "Put each `{old}` in quotes" if several else ()
            yield Reading(java.rename(places, new), prior, title=title, guess=guess or several, old=written, new=new)
        elif (wanted == "String" or call in (*_PRINTING, "equals")) and written not in site.code.declared:
            plain_word = POSSIBLE if wanted or call == "equals" else REMOTE
            prior, new = doubt * (LIKELY if written[0].isupper() else plain_word), f'"{written}"'
            yield Reading(java.replace(node, new), prior, guess=prior < EVEN, old=written, new=new)


@mistake(
    "undeclared-name",
    says="`{name}` is a class, not a method. To make an object of it, write `new {name}(...)`.",
    hint="`{name}` is a class, and is called here like a method. One word is missing for making an object.",
    title="Create the `{name}` with `new`",
    example=[
        "Scanner in = «¦new »Scanner(System.in);",
        'String c = «¦new »String("hi");',
    ],
)
def object_without_new(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "method"):
        if java.types.find(text(node)) and text(node) != name_of(method_of(node)):
            yield Reading(java.before(node, "new "), CERTAIN)


@mistake(
    "unhandled-exception",
    says="`{old}` is a class, and only an object can be thrown. Write `{new}`.",
    hint="`{old}` is a class, and only an object can be thrown.",
    title="Write `{new}`",
    example="throw «¦new »IllegalStateException«¦()»;",
)
def class_thrown(site: Site) -> Iterator[Reading]:
    java, statement = blamed(site)
    for thrown in children(statement) if statement.type == "throw_statement" else ():
        if java.types.find(text(thrown)):
            yield written_as(java, thrown, f"new {text(thrown)}()", CERTAIN)


@mistake(
    "undeclared-name",
    *CALL_KINDS,
    "incompatible-types",
    says="No method here can be called as `{old}`. In Java, that is written `{new}`.",
    hint="No method here can be called as `{old}`. Java has another way to write this.",
    title="Write `{new}`",
    exempt=REWORDS,
    example=[
        "int[] c = {1};\nint x = «c(0)¦c[0]»;",
        'String s = "";\nint n = «len(s)¦s.length()»;',
        "String s = «str(a)¦String.valueOf(a)»;",
        "String s = «String.toString(a)¦Integer.toString(a)»;",
        "int n = «a(b + 1)¦a * (b + 1)»;",
        'String s = "";\nString t = «toUpperCase(s)¦s.toUpperCase()»;',
        'String s = "";\nString t = «String.toUpperCase(s)¦s.toUpperCase()»;',
        "a = «Arrays.length(args)¦args.length»;",
    ],
)
def written_as_a_call(site: Site) -> Iterator[Reading]:
    for java, call in _calls_on_no_object(site):
        written, given, types = name_of(call), arguments(call), java.types
        variable = next((plain(each.type) for each in java.variables(call) if each.name == written), "")
        first, rest = types.of(given[0]), given[1:]
        if variable and not rest:
            new = written + (types.element_at(variable, text(given[0])) or f" * ({text(given[0])})")
        elif written in ("len", "length", "size", "strlen", "sizeof") and types.size_of(first):
            new = operand(given[0]) + types.size_of(first)
        elif written == "toString" and first in BOXES:
            new = f"{BOXES[first]}.toString({text(given[0])})"
        elif written in ("str", "string", "atoi") or (written == "String" and first in BOXES):
            new = f"{'Integer.parseInt' if written == 'atoi' else 'String.valueOf'}({text(given[0])})"
        elif found := [each for each in types.members_called(first, written) if _takes(java, each, rest)]:
            new = f"{operand(given[0])}.{found[0].name}({', '.join(map(text, rest))})"
        else:
            continue
        yield written_as(java, call, new, VERY_LIKELY)


def _calls_on_no_object(site: Site) -> Iterator[tuple[Tree, Node]]:
    """The failed call, if it has arguments, and nothing or a class of the JDK before its name."""
    java, node = blamed(site)
    call = enclosing(node, "method_invocation")
    owner = text(part(call, "object"))
    if call and arguments(call):
        is_unknown = site.kind == "undeclared-name" and site["name"] in (name_of(call), owner)
        is_unknown = is_unknown or (name_of(call) == "toString" and site.kind in CALL_KINDS)
        is_static = any(each.static for each in java.types.members_called(owner, name_of(call)))
        if (owner in STATIC_HOMES and not is_static) or (is_unknown and not owner):
            yield java, call


def _takes(java: Tree, member: Member, given: list[Node]) -> bool:
    is_method = member.parameters is not None and not member.static
    return is_method and java.types.accepts(member, [*map(java.types.of, given)])


@mistake(
    "undeclared-name",
    says="Nothing here is called `{old}`. If the loop is to go through all of `{whole}`, its bound is `{new}`.",
    hint="Nothing here is called `{old}`. How many times should this loop run?",
    title="Change `{old}` to `{new}`",
    guess=True,
    example=[
        "static void grow(int[] rows) {\nfor (int i = 0; i < «n¦rows.length»; i++) rows[i] += 2;\n}",
        "static char last(String s) { return s.charAt(«len¦s.length()» - 1); }",
        "class Main { int last(int[] all) { return all[«n¦all.length» - 1]; } }",
    ],
)
def bound_never_declared(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        test = node.parent
        sizes = [(each.name, java.types.size_of(plain(each.type))) for each in java.variables(node)]
        is_last_index = sign(test) == "-" and text(part(test, "right")) == "1"
        if (text(node) in ("len", "length", "size") or is_last_index) and not any(
            map(is_changed, places_of(java, node))
        ):
            for whole, size in [each for each in sizes if each[1]][:2]:
                says = "Nothing here is called `{old}`. If it is the length of `{whole}`, write `{new}`."
                about = {"old": text(node), "new": whole + size, "whole": whole}
                edits, hint = java.rename(places_of(java, node), whole + size), "Nothing here is called `{old}`."
                yield Reading(edits, EVEN * doubt_about(java, node), says=says, hint=hint, about=about)
        if test and sign(test) == "<" and part(test, "right") == node and is_part(test, "for_statement", "condition"):
            unrelated = not any(prior >= LIKELY for prior, _ in stand_ins(java, node))
            for whole, size in indexed_by(java, test)[:1]:
                edits = java.rename(places_of(java, node), whole + size)
                yield Reading(edits, LIKELY if unrelated else UNLIKELY, old=text(node), new=whole + size, whole=whole)


@mistake(
    "undeclared-name",
    says="A for-each loop has no index `{name}`: its variable is the element itself. Write `{new}` for `{old}`.",
    hint="A for-each loop has no index `{name}`. What does its variable hold?",
    title="Change `{old}` to `{new}`",
    exempt=REWORDS,
    guess=True,
    example="int[] c = {1};\nfor (int each : c) a += «c[i]¦each»;",
)
def index_in_a_for_each(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        if is_part(node, "array_access", "index") and (element := node.parent) and not is_assigned(element):
            for loop in (each for each in ancestors(node) if each.type == "enhanced_for_statement"):
                if text(part(loop, "value")) == text(part(element, "array")):
                    yield written_as(java, element, name_of(loop), CERTAIN)


def indexed_by(java: Tree, test: Node) -> list[tuple[str, str]]:
    """What the counter in a loop's test picks elements from, each with what gives its size."""
    body, found = part(enclosing(test, "for_statement", "while_statement"), "body"), []
    for use in (each for each in java.walk(body, "identifier") if text(each) == text(part(test, "left"))):
        call = use.parent.parent if use.parent and use.parent.type == "argument_list" else None
        whole = part(call, "object") if name_of(call) in ("charAt", "get") else part(use.parent, "array")
        if size := java.types.size_of(java.types.of(whole)):
            found.append((text(whole), size))
    return found


@mistake(
    *UNKNOWN,
    says=(
        "`{old}` has not been declared here. The `{old}` in `{other}` cannot be seen from here; to share it, pass it "
        "as an argument.",
        "`{old}` has not been declared here. Check its spelling, or declare it with a type before this line.",
    ),
    hint="`{old}` has not been declared here.",
    example="class Main { void f(int depth) { }\nvoid g() { System.out.println(depth); } }",
)
def variable_never_declared(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "variable"):
        if text(node)[0].islower():
            same = (java.at(each.start) for each in site.code.declared.get(text(node), ()) if each.kind != "function")
            other = next((each for each in same if method_of(each) not in (None, method_of(node))), None)
            place = note(java, other, "This one belongs to another method") if other else None
            yield Reading((), EVEN, place=place, old=text(node), other=name_of(method_of(other)))
