"""What follows a dot: members that do not exist, are private, or are asked of a primitive."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from unstuck.analysis.java.flow import returned_values
from unstuck.analysis.java.library import BOXES, Member, aliases_of, is_array, plain
from unstuck.analysis.java.nodes import (
    LOOPS,
    arguments,
    children,
    class_of,
    contains,
    enclosing,
    is_assigned,
    is_part,
    kind,
    member_name,
    method_of,
    modifier,
    name_of,
    operand,
    part,
    shown,
    sign,
    text,
)
from unstuck.analysis.java.tree import Tree
from unstuck.analysis.likeness import are_siblings, likeness
from unstuck.mistakes.java.blame import (
    REWORDS,
    blamed,
    holder_of,
    line_of,
    raised,
    retyped,
    rewritten,
    unknown,
    written_as,
)
from unstuck.mistakes.java.names import STATIC_HOMES
from unstuck.mistakes.mistake import mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site

_PRIMITIVE = "primitive-has-no-members"
_SIZES = ("length", "size", "count", "len", "getlength", "getsize")
_MOST_MEMBERS = 3
_APPENDING = ("add", "append", "push")
# By the type before the dot, the method and the number of its arguments.
_OTHERWISE = {
    ("Scanner", "nextchar", 0): "{0}.next().charAt(0)",
    ("String", "reverse", 0): "new StringBuilder({0}).reverse().toString()",
    ("String", "remove", 1): '{0}.replace({1}, "")',
    ("String[]", "join", 1): "String.join({1}, {0})",
}


def _accesses(site: Site) -> Iterator[tuple[Tree, Node, Node, str]]:
    """The access that failed, what stands before its dot, and the type of that."""
    for java, node in [blamed(site)] if site.kind == _PRIMITIVE else unknown(site, "member"):
        if (before := part(node, "object")) and member_name(node):
            yield java, node, before, site["type"] or holder_of(site, java, node)


def _alike(java: Tree, node: Node, holder: str) -> list[tuple[float, Member]]:
    """Members that could be the one meant, likeliest first."""
    written, is_call = text(member_name(node)), node.type == "method_invocation"
    given, aliases = [java.types.of(each) for each in arguments(node)], aliases_of(written)
    beside = [text(part(each, "field") or each) for each in children(node.parent) if each != node]
    found: dict[str, tuple[float, Member]] = {}
    for member in java.types.members(holder):
        is_method, score = member.parameters is not None, likeness(written, member.name)
        if member.name in aliases:
            score = VERY_LIKELY * VERY_LIKELY ** aliases.index(member.name)
        if is_method != is_call and (given or member.parameters or is_assigned(node)):
            continue
        if is_call and member.node and are_siblings(written, member.name) and java.calls(member.name):
            continue
        if is_method == is_call and (member.name == written or (member.node and member.node == method_of(node))):
            # A method with a base case may have been renamed everywhere but where it calls itself.
            recurs = POSSIBLE if given and _has_a_base_case(java, node) else 0
            score = score if score >= LIKELY else recurs
            score = 0 if member.name == written else score
        elif member.node and not score and is_method == is_call and member.name != "main":
            score = POSSIBLE if is_method and not java.calls(member.name) else 0
        if not is_method and member.name in beside and member.name != written:
            score = raised(score, VERY_LIKELY if is_assigned(node) else EVEN)
        elif is_assigned(node) and score and member.node and _is_never_set(java, member):
            score = raised(score, LIKELY)
        if is_call and member.node and member.name.lower() == f"get{written.lower()}":
            score = CERTAIN
        if modifier(member.node, "private") and class_of(member.node) != class_of(node):
            score *= EVEN
        suits = member.name.lower() == written.lower() or java.types.suits(node, member.type)
        if not (suits and java.types.accepts(member, given)):
            score *= EVEN
        if holder == "String" and kind(node.parent) == "expression_statement" and member.name in aliases:
            # No method changes a string.
            continue
        if score >= POSSIBLE and score > found.get(member.written, (0, member))[0]:
            found[member.written] = score, member
    ranked = sorted(found.values(), key=lambda each: -each[0])[:_MOST_MEMBERS]
    # Beside a name that fits and is one letter away, a vaguely similar one is no rival.
    ranked = [each for each in ranked if each[0] > VERY_LIKELY] or ranked
    return [(score * score / ranked[0][0], member) for score, member in ranked]


def _bare_calls(java: Tree, call: Node) -> list[Node]:
    """The names of the calls in its class that are written like this one."""
    calls = (each for each in java.calls(name_of(call)) if class_of(each) == class_of(call))
    alike = (each for each in calls if not part(each, "object") and len(arguments(each)) == len(arguments(call)))
    return [name for each in alike if (name := part(each, "name"))]


def _is_never_set(java: Tree, field: Member) -> bool:
    places = [each.parent if is_part(each, "field_access", "field") else each for each in java.named(field.name)]
    return "=" not in text(field.node) and not any(each and is_assigned(each) for each in places)


def _has_a_base_case(java: Tree, call: Node) -> bool:
    exits = [each for each in returned_values(java, method_of(call)) if each.end_byte < call.start_byte]
    return bool(exits) and not enclosing(call, *LOOPS)


def _asks_size(node: Node) -> bool:
    return not arguments(node) and max(likeness(text(member_name(node)), each) for each in _SIZES) >= LIKELY


def _has_a_namesake(java: Tree, access: Node) -> bool:
    """As `words.length()` has in a `String word`. A loop's bound is about the whole, though."""
    others = (each for each in java.variables(access) if likeness(text(part(access, "object")), each.name) > LIKELY)
    is_bound = access.parent is not None and is_part(access.parent, "for_statement", "condition")
    written = text(access).removeprefix(text(part(access, "object")))
    return not is_bound and any(java.types.size_of(plain(each.type)) == written for each in others)


def may_ask_an_element(java: Tree, call: Node) -> bool:
    """As `words.length()` does inside a loop over `words` that takes none of them."""
    whole, loop = part(call, "object"), enclosing(call, "for_statement")
    body, name = part(loop, "body"), text(whole)
    if not body or not contains(body, call) or java.types.of(whole) != "String[]":
        return False
    return f"{name}.length" in text(part(loop, "condition")) and f"{name}[" not in text(body)


@mistake(
    "undeclared-name",
    says="`{whole}` is {holder:a}, so its length is `{new}`, not `{old}`.",
    hint="Arrays, strings and lists each have their own way to give their length. Which is `{whole}`?",
    title="Write `{new}`",
    exempt=REWORDS,
    example=[
        "int[] c = {1};\nint n = c.length«()¦»;",
        'String s = "";\nint n = s.length«¦()»;',
        "List<String> all = new ArrayList<>();\nint n = all.«length¦size()»;",
        "ArrayList<Integer> all = new ArrayList<>();\nint n = all.«lenght¦size»();",
    ],
)
def length_or_size(site: Site) -> Iterator[Reading]:
    for java, node, before, holder in _accesses(site):
        if _asks_size(node) and (size := java.types.size_of(holder)) and holder not in java.types.own:
            guess, new = may_ask_an_element(java, node) or _has_a_namesake(java, node), text(before) + size
            about = {"old": shown(node), "new": shown(new), "whole": shown(before), "holder": holder}
            yield Reading(java.replace(node, new), POSSIBLE if guess else CERTAIN, guess=guess, about=about)


@mistake(
    "undeclared-name",
    "wrong-arguments",
    says=("`{holder}` has no `{old}` that fits here. Did you mean `{new}`?", "Did you mean `{new}`?"),
    hint="`{holder}` has no `{old}` that fits here. Compare it with what that class has.",
    title="Change `{old}` to `{new}`",
    exempt=(Guard.REDIRECTS_CALL, Guard.INVENTS_VALUE),
    example=[
        'List<String> all = new ArrayList<>();\nall.«append¦add»("x");',
        "BitSet bits = new BitSet();\nint n = bits.«cardinalty¦cardinality»();",
        'int n = Integer.«parseint¦parseInt»("1");',
        'System.out.«printn¦println»("x");',
        "Scanner in = new Scanner(System.in);\nlong n = in.«nextlong¦nextLong»();",
        "static int twice(int n) { return 2 * n; }\nstatic int four() { return «twise¦twice»(2); }",
        "static int half2(int n) { return n / 2; }\nstatic int f() { return «half¦half2»(2) + «half¦half2»(4); }",
        "private String item;\nMain(String item) { this.«name¦item» = item; }",
        "private int px;\nMain(int posX) { this.«posX¦px» = posX; }",
        "double area = Math.«PI()¦PI» * 2;",
        "Scanner in = new Scanner(System.in);\nString line = in.«nextLin¦nextLine»();",
        "static int solve(int n) {\nif (n < 2) return 1;\nreturn n * «fact¦solve»(n - 1);\n}",
    ],
    correct="static int getX() { return 1; }\nstatic int both() { return getX() + getY(); }",
)
def misspelt_member(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "member", "method"):
        node = node if member_name(node) else node.parent or node
        name, holder, is_call = member_name(node) or node, holder_of(site, java, node), bool(part(node, "arguments"))
        if _asks_size(node) and java.types.size_of(holder) and holder not in java.types.own:
            continue
        for prior, member in _alike(java, node, holder):
            if site.kind == "wrong-arguments" and prior < LIKELY:
                continue
            same_sort = is_call == (member.parameters is not None)
            last, new = (name, member.name) if same_sort else (node, member.written)
            old = text(name) + ("()" if is_call and not same_sort else "")
            guess = prior < LIKELY or (member.node is not None and likeness(text(name), member.name) < EVEN)
            says = "`{old}` is a method, so calling it takes parentheses: `{new}`." if new == f"{old}()" else ()
            about = {"holder": holder, "old": old, "new": new}
            yield Reading(java.replace(name, new, last), prior, says=says, guess=guess, about=about)
            if same_sort and is_call and name in (calls := _bare_calls(java, node)) and len(calls) > 1:
                title = "Change `{old}` to `{new}` in each call"
                yield Reading(java.rename(calls, new), prior, title=title, guess=guess, widens=True, about=about)


@mistake(
    "undeclared-name",
    says="This method is called as `{name}`, but declared as `{declared}`. The two must be the same.",
    hint="No method has this name. Compare it with the declarations, letter by letter.",
    title="Rename `{declared}` to `{name}` where it is declared",
    guess=True,
    choice="static int «twise¦twice»(int n) { return 2 * n; }\nstatic int f() { return twice(2) + twice(3); }",
)
def misspelt_method_declaration(site: Site) -> Iterator[Reading]:
    """An exercise may have fixed the declared name, and its tests then call that one."""
    for java, node in unknown(site, "member", "method") if site["sort"] == "method" else ():
        call = node if member_name(node) else node.parent or node
        for prior, member in _alike(java, call, java.types.receiver(call)) if len(java.calls(site["name"])) > 1 else ():
            if (name := part(member.node, "name")) and prior >= LIKELY and not java.calls(member.name):
                yield Reading(java.replace(name, site["name"]), prior * EVEN, declared=member.name)


@mistake(
    "undeclared-name",
    _PRIMITIVE,
    says="`{whole}` is {holder:a}, so `.{member}` cannot follow it. Write `{new}`.",
    hint="`{whole}` has no such member. Java does this in another way.",
    title="Write `{new}`",
    exempt=REWORDS,
    example=[
        "static int twice(String s) { return 2; }\nstatic int f(String s) { return «s.twice()¦twice(s)»; }",
        "Scanner in = new Scanner(System.in);\nchar c = in.«nextChar()¦next().charAt(0)»;",
        "int[] c = {2, 1};\n«c.sort()¦Arrays.sort(c)»;",
        "int[] c = {2, 1};\na = c«.get(0)¦[0]»;",
        "char c = 'a';\nchar d = «c.toUpperCase()¦Character.toUpperCase(c)»;",
        "String s = «a.ToString()¦Integer.toString(a)»;",
        'String s = "";\ns«.append(a)¦ += a»;',
        "int[] c = {2, 1};\nb = c«.a¦[a]»;",
        'String s = «args.join(" ")¦String.join(" ", args)»;',
        "char c = 'a';\nboolean same = «c.equals('b')¦c == 'b'»;",
        'String s = "ab";\ns = «s.reverse()¦new StringBuilder(s).reverse().toString()»;',
    ],
)
def member_that_java_writes_otherwise(site: Site) -> Iterator[Reading]:
    for java, node, before, holder in _accesses(site):
        name, given, types = text(member_name(node)), [text(each) for each in arguments(node)], java.types
        passed, listed = [holder, *map(types.of, arguments(node))], ", ".join([text(before), *given])
        options, function = [], "compare" if name == "compareTo" else name
        if any(each.node and types.accepts(each, passed) for each in types.members(name_of(class_of(node)), name)):
            options.append(f"{name}({listed})")
        for home in (BOXES[holder], "Math") if holder in BOXES else ("Arrays", "Collections", "Integer", "Double"):
            found = [each for each in types.members_called(home, function) if each.static]
            options += [f"{home}.{each.name}({listed})" for each in found if types.accepts(each, passed)]
        if is_array(holder) and len(given) == 1 and name in ("get", "charAt", "at"):
            options.append(f"{text(before)}[{given[0]}]")
        elif is_array(holder) and any(each.name == name for each in java.variables_of("int", node)):
            options.append(f"{text(before)}[{name}]")
        elif (template := _OTHERWISE.get((holder, name.lower(), len(given)))) and text(before) != holder:
            options.append(template.format(text(before), *given))
        elif (holder, len(given), kind(node.parent)) == ("String", 1, "expression_statement") and name in _APPENDING:
            options.append(f"{text(before)} += {given[0]}")
        elif holder in BOXES and name == "equals" and len(given) == 1:
            other = f"'{given[0][1:-1]}'" if holder == "char" and given[0].startswith('"') else given[0]
            negated = node.parent if sign(node.parent) == "!" else None
            node, options = negated or node, [f"{text(before)} {'!=' if negated else '=='} {other}"]
        for new in options[:1]:
            edits = java.import_of(new.partition(".")[0]) + java.replace(node, new)
            yield Reading(edits, VERY_LIKELY, whole=shown(before), holder=holder, member=name, new=shown(new))


@mistake(
    "undeclared-name",
    _PRIMITIVE,
    says="`{old}` has no `{member}`, but `{new}` has.",
    hint="`{old}` has no `{member}`. Is that the right thing to ask?",
    title="Ask `{new}` instead of `{old}`",
    exempt=(Guard.INVENTS_VALUE, Guard.DROPS_WORDS),
    example=[
        'System«¦.out».println("hi");',
        'System.«in¦out».println("hi");',
        'int n = «String¦Integer».parseInt("1");',
        "int[] c = {1};\nfor (int i = 0; i < c«[i]¦».length; i++) a++;",
        'String word = "";\nint words = 2;\na = «words¦word».length();',
    ],
)
def member_of_something_else(site: Site) -> Iterator[Reading]:
    for java, node, before, holder in _accesses(site):
        name, written = text(member_name(node)), text(before)
        options: dict[str, float] = {}
        if written in ("System", "System.in") and name.startswith("print"):
            options["System.out"] = CERTAIN
        elif written == holder and holder not in java.types.own:
            options = {home: LIKELY for home in STATIC_HOMES if java.types.members(home, name)}
        elif before.type == "array_access" and name == "length":
            options[text(part(before, "array"))] = LIKELY
        elif before.type == "identifier":
            others = (each for each in java.variables(node) if java.types.members(plain(each.type), name))
            options = {each.name: raised(UNLIKELY, likeness(written, each.name)) for each in others}
        for new, prior in options.items():
            if new != written:
                edits = java.import_of(new) + java.replace(before, new)
                yield Reading(edits, prior, guess=prior <= LIKELY, old=shown(before), new=new, member=name)


@mistake(
    "undeclared-name",
    says="`this.{name}` means a field, and this class has none called `{name}`. The local variable is just `{name}`.",
    hint="`{name}` is a local variable, not a field of this object.",
    title="Use the local `{name}`",
    exempt=(Guard.DROPS_WORDS,),
    choice="class Main { int f(int n) { return «this.¦»n; } }",
)
def this_before_a_local(site: Site) -> Iterator[Reading]:
    for java, node, before, _ in _accesses(site):
        local = any(each.name == site["name"] for each in java.variables(node))
        if local and before.type == "this" and not is_assigned(node):
            yield Reading(java.replace(node, site["name"]), LIKELY)


@mistake(
    "undeclared-name",
    says="`{name}` is a method, so what it is given goes in round brackets: `{name}(...)`.",
    hint="`{name}` is a method, not an array. Look at the kind of brackets after it.",
    title="Call `{name}` with round brackets",
    example='String s = "ab";\nchar c = s.charAt«[0]¦(0)»;',
)
def method_with_square_brackets(site: Site) -> Iterator[Reading]:
    for java, node in unknown(site, "member", "variable"):
        outer = node.parent if is_part(node, "array_access", "array") else None
        if outer and any(each.parameters for each in java.types.members(java.types.receiver(node), site["name"])):
            yield Reading(java.replace(outer.children[1], "(") + java.replace(outer.children[-1], ")"), CERTAIN)


@mistake(
    _PRIMITIVE,
    says="`{whole}` is {type:a}, which has no `{member}`. If you need it as text, write `{new}`.",
    hint="`{whole}` is a plain value, which has no methods or fields.",
    title="Write `{new}`",
    guess=True,
    choice="int digits = «a¦String.valueOf(a)».length();",
)
def text_method_on_a_primitive(site: Site) -> Iterator[Reading]:
    for java, node, before, _ in _accesses(site):
        if node.type == "method_invocation" and java.types.members("String", name_of(node)):
            new = f"String.valueOf({text(before)})"
            yield written_as(java, before, new, POSSIBLE, whole=shown(before), member=name_of(node))


@mistake(
    _PRIMITIVE,
    says="`{new}` is already {type:a}, which has no `{member}`. Use it as it is.",
    hint="`{new}` is a plain value, which has no methods or fields.",
    title="Use `{new}` itself",
    exempt=REWORDS,
    guess=True,
    example="static void f(int n) {\nfor (int i = 0; i < n«.length¦»; i++) System.out.println(i);\n}",
)
def length_of_a_number(site: Site) -> Iterator[Reading]:
    for java, node, before, _ in _accesses(site):
        if _asks_size(node) or name_of(node).endswith("Value"):
            yield written_as(java, node, operand(before), EVEN, member=text(member_name(node)))


@mistake(
    _PRIMITIVE,
    "not-an-array",
    "not-iterable",
    "bad-initializer",
    says="`{name}` is used as {type:a}, but is not declared as one.",
    hint="Compare how `{name}` is used here with how it is declared.",
    title="Declare `{name}` as `{type}`",
    example=["int«¦[]» c = {1, 2};", "static int first(int«¦[]» all) { return all[0]; }"],
)
def not_declared_as_used(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    used = part(node, "object") or part(node, "array") or node
    listed = part(node.parent, "name") if node.type == "array_initializer" else None
    declared = java.types.declaration(listed or part(used, "array") or used)
    if declared and text(member_name(node)) in ("", "length", "charAt", "substring"):
        type_ = "String" if node.type == "method_invocation" else plain(declared.type) + "[]"
        if java.could_be(declared, type_) and (listed or not java.types.element_at(plain(declared.type), "")):
            prior, guess = CERTAIN if listed else EVEN, declared.kind == "parameter"
            yield from retyped(java, declared.node, type_, prior, declared.name, guess=guess)


@mistake(
    "not-an-array",
    says="`{whole}` is {holder:a}, not an array, so it does this through a method. Write `{new}`.",
    hint="`{whole}` is not an array. Its class has a method for this.",
    title="Write `{new}`",
    exempt=(*REWORDS, Guard.DROPS_ASSIGNMENT),
    example=[
        'String s = "ab";\nchar c = s«[0]¦.charAt(0)»;',
        'String s = "ab";\nchar c = s«[-1]¦.charAt(s.length() - 1)»;',
        'List<String> all = new ArrayList<>();\n«all[0] = "x"¦all.set(0, "x")»;',
    ],
)
def used_like_an_array(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    whole, holder, index = part(node, "array"), plain(site["type"]), text(part(node, "index"))
    if re.fullmatch(r"-\d+", index):
        index = f"{text(whole)}{java.types.size_of(holder)} - {index[1:]}"
    setter = next((name for name in ("set", "put", "setCharAt") if java.types.members(holder, name)), "")
    if node.parent and is_assigned(node) and setter:
        new = f"{text(whole)}.{setter}({index}, {text(part(node.parent, 'right'))})"
        yield written_as(java, node.parent, new, VERY_LIKELY, whole=shown(whole), holder=holder)
    elif not is_assigned(node) and (element := java.types.element_at(holder, index)):
        yield written_as(java, node, text(whole) + element, CERTAIN, whole=shown(whole), holder=holder)


@mistake(
    "not-an-array",
    "not-assignable",
    says="A `String` never changes, so one of its characters cannot be set. Build a new string, or use a "
    "`StringBuilder` or a `char[]`.",
    hint="A `String` never changes, so one of its characters cannot be set.",
    example="String c = \"cat\";\nc.charAt(0) = 'b';",
)
def changing_a_string(site: Site) -> Iterator[Reading]:
    is_text = site["type"] == "String" or site["called"] == "charAt"
    if is_text and re.match(r"\s*[\w.]+(\[.*\]|\(.*\)) *=[^=]", line_of(site).code):
        yield Reading((), VERY_LIKELY)


@mistake(
    "not-assignable",
    says="`get` gives back a value; it is not a variable that can be changed. Write `{new}`.",
    hint="`get` gives back a value; it is not a variable that can be changed. Another method stores one.",
    title="Write `{new}`",
    exempt=(*REWORDS, Guard.DROPS_ASSIGNMENT),
    example='List<String> all = new ArrayList<>();\n«all.get(0) = "x"¦all.set(0, "x")»;',
)
def assignment_to_get(site: Site) -> Iterator[Reading]:
    declared = site.scope.get(site.code[site.at - 3])
    setter = "put" if declared and "Map" in declared.type else "set"
    yield from rewritten(site, VERY_LIKELY, r"^(\s*[\w.]+\.)get\((.*?)\) *= *([^=].*?)(?=;)", rf"\1{setter}(\2, \3)")


@mistake(
    "not-an-array",
    says="`{old}` is not an array, but `{new}` is.",
    hint="`{old}` is not an array. Is it the variable that you meant?",
    title="Change `{old}` to `{new}`",
    example="int[] marks = {1};\nint mark = 0;\nmark = «mark¦marks»[0];",
)
def other_array_meant(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    whole = part(node, "array")
    for other in java.variables(node):
        if whole and whole.type == "identifier" and is_array(other.type):
            alike, edits = likeness(text(whole), other.name), java.replace(whole, other.name)
            yield Reading(edits, raised(POSSIBLE, alike), guess=alike < LIKELY, old=text(whole), new=other.name)


@mistake(
    "private-access",
    says="`{name}` is private in `{owner}`, so it is reached through a method: `{new}`.",
    hint="`{name}` is private in `{owner}`. Look for a method of that class that reaches it.",
    title="Call `{new}`",
    exempt=(Guard.DROPS_WORDS, Guard.REDIRECTS_CALL),
    example=[
        "class Dog { private int age; int getAge() { return age; } }\nclass Main { int n = new Dog().«age¦getAge()»; }",
        "class Dog { private int age; void setAge(int a) { } }\nclass Main { void f(Dog d) { d.«age = 3¦setAge(3)»; }}",
    ],
)
def private_field_has_accessor(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    name, assignment = part(node, "field"), node.parent if is_assigned(node) else None
    for member in java.types.members(java.types.receiver(node)):
        alike = likeness(text(name), member.name.removeprefix("get").removeprefix("set").removeprefix("is"))
        if name and member.parameters is not None and alike > EVEN and bool(member.parameters) == bool(assignment):
            new = f"{member.name}({text(part(assignment, 'right'))})"
            yield Reading(java.replace(name, new, assignment), alike, new=shown(new))


@mistake(
    "private-access",
    says="`{name}` is private in `{owner}`, so only that class can use it. If others should, make it `public`.",
    hint="`{name}` can only be used inside `{owner}`. Look at how it is declared.",
    title="Make `{name}` public",
    exempt=(Guard.INVENTS_VALUE,),
    guess=True,
    example="class Dog { «private¦public» void sit() { } }\nclass Main { void f(Dog d) { d.sit(); } }",
)
def needlessly_private(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    for member in java.types.members(java.types.receiver(node), text(member_name(node))):
        if word := modifier(member.node, "private"):
            yield Reading(java.replace(word, "public"), POSSIBLE if member.parameters is None else LIKELY)
