"""Arrays with the wrong brackets, sizes, starting values or number of subscripts."""

import re
from collections.abc import Iterator

from unstuck.analysis.c.library import USAGE, include
from unstuck.analysis.c.statements import body_around, declarator, loops_around, type_before
from unstuck.analysis.c.types import TEXT, TYPE_WORDS, declared_type, is_whole, rank, type_at, type_of
from unstuck.analysis.c.uses import USUAL_SIZE, after_subscripts, is_argument, likely_sizes, mentions, subscripts
from unstuck.analysis.code import Code
from unstuck.analysis.likeness import likeness
from unstuck.mistakes.mistake import ANY, SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, REMOTE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.splice import line_after
from unstuck.source.text import Edit

_COUNTS = ("n", "N", "m", "size", "len")


def _brackets(site: Site) -> Iterator[tuple[int, int]]:
    """The pairs that open on the reported line."""
    return ((at, site.code.partner[at]) for at in site.on_line if site.code.partner.get(at, at) > at)


@mistake(
    SYNTAX,
    says="In C the brackets come after the array's name: `{array}{brackets}`.",
    hint="Look at where the brackets stand in the declaration of `{array}`.",
    title="Write the brackets after the name: `{array}{brackets}`",
    example="int«[] marks¦ marks[]» = {1, 2, 3};",
)
def brackets_before_name(site: Site) -> Iterator[Reading]:
    code = site.code
    for opener, _ in _brackets(site):
        name = after_subscripts(code, opener - 1)
        if code[opener] == "[" and code[opener - 1] in TYPE_WORDS and code.kind(name) == "name":
            brackets = code.source(opener, name)
            edit = Edit(code.end(opener - 1), code.end(name), f" {code[name]}{brackets}")
            yield Reading((edit,), CERTAIN, reach=code.end_of_line(name), array=code[name], brackets=brackets)


@mistake(
    ANY,
    says="An array's starting values go between `{{` and `}}`.",
    hint="Look at how the starting values of this array are written.",
    title="Put the array's values in `{{ }}`",
    example=[
        "int marks[3] = «(¦{»1, 2, 3«)¦}»;",
        "int marks[3] = «[¦{»1, 2, 3«]¦}»;",
        "int marks[3] = «0¦{0}»;",
        "int marks[3] = {0};\nint copy[3] = marks;",
    ],
)
def values_without_braces(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.on_line if code[at - 2] + code[at - 1] == "]="):
        if code[code.statement_start(at)] not in TYPE_WORDS:
            continue
        if code[at] in ("(", "[") and len(code.arguments(at)) > 1:
            yield Reading(site.edit.swap([at], "{") + site.edit.swap([code.partner[at]], "}"), CERTAIN)
        elif site.kind == "bad-initializer" and code[at + 1] in (",", ";") and "[" in type_at(code, at):
            says = "`=` does not copy an array. Copy the elements of `{array}` one by one, in a loop."
            yield Reading(says=says, hint="`=` does not copy an array, such as `{array}`.", array=code[at])
        elif site.kind == "bad-initializer" and code[at + 1] in (",", ";") and code.kind(at) != "string":
            yield Reading(site.edit.wrap(at, at + 1, "{", "}"), LIKELY, guess=code[at] != "0")


@mistake(
    "array-without-size",
    "array-without-row-size",
    "incomplete-type",
    says="The compiler must know the size of `{array}` here. Give it one, such as `{size}`.",
    hint="The compiler must know the size of `{array}` here.",
    title="Give `{array}` the size `{size}`",
    guess=True,
    example='int n;\nscanf("%d", &n);\nint scores[«¦n»];',
    choice="int scores[«¦100»];",
)
def array_without_size(site: Site) -> Iterator[Reading]:
    code = site.code
    empty = [at for at, closer in _brackets(site) if code[at] == "[" and closer == at + 1]
    # A parameter needs every size but its first, and so does an array with starting values.
    sized = (at for at in empty if code[at - 1] != "]" and code[after_subscripts(code, at - 1)] == "=")
    needed = [at for at in empty if code[at - 1] == "]" or code[code.parent(at)] != "("]
    if not (needed := sorted(set(needed) - set(sized))):
        return
    array = code[code.operand_start(needed[0] - 1)]
    uses = [use for use in mentions(code, array, body_around(code, site.at)) if use > needed[-1]]
    bounds = [loop.bound for use in uses[:1] for loop in loops_around(code, use)]
    before = code.start(site.on_line.start)
    known = [size for size in (*bounds, *_COUNTS) if size in site.scope and site.scope[size].start < before]
    known = [size for size in known if _has_value(code, size, site.at)]
    for size, prior in zip(dict.fromkeys(known[:1] + likely_sizes(code)), (EVEN, POSSIBLE, UNLIKELY), strict=False):
        edits = tuple(edit for at in needed for edit in site.edit.insert(at + 1, size))
        yield Reading(edits, prior, array=array, size=size)


def _has_value(code: Code, name: str, at: int) -> bool:
    found = code.lookup(name, code.start(at))
    earlier = mentions(code, name, range(body_around(code, at).start, at))
    return bool(found) and (not earlier or any(code[use - 1] == "&" or code[use + 1] == "=" for use in earlier))


@mistake(
    "variable-array-initializer",
    says="An array whose size is a variable cannot have starting values. Leave the size empty: the list then sets it.",
    hint="An array whose size is a variable cannot have starting values.",
    title="Let the list set the size of `{array}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH),
    example=[
        "int c[3];\nfor (int i = 0; i < 3; i++) {\n    «int ¦»c[i] = i;\n}",
        "int days = 4;\nint rain[«days¦»] = {12, 0, 7, 31};",
        "«¦#include <string.h>\n»int main(int n, char **w) {\n    int seen[n]« = {0};¦;\n"
        "    memset(seen, 0, sizeof seen);»\n}",
    ],
)
def variable_array_with_values(site: Site) -> Iterator[Reading]:
    code = site.code
    for sign in [at for at in site.on_line if code[at - 1] + code[at] == "]=" and at >= site.at - 1][:1]:
        if not subscripts(code, name := code.operand_start(sign - 1)):
            return
        size, stop = subscripts(code, name)[0], declarator(code, name).stop
        earlier, written = code.lookup(code[name], code.start(name) - 1), type_before(code, name)
        if earlier and rank(earlier.type) and written and code[sign + 1] != "{":
            yield Reading(
                site.edit.replace(written.start, name),
                says="A type in front declares a new `{array}`. To set one element of the old one, leave the type out.",
                hint="A type in front declares a new `{array}`, and there already is one.",
                title="Set the element of `{array}` without declaring it again",
                array=code[name],
            )
        elif code.source(sign + 1, stop).strip("{} ") in ("", "0", "'\\0'", '""', "0.0"):
            end, clear = code.expression_end(stop), f"memset({code[name]}, 0, sizeof {code[name]});"
            while code[end + 1] == ",":
                end = code.expression_end(end + 2)
            edits = (
                Edit(code.end(sign - 1), code.end(stop - 1), ""),
                line_after(site.document, code.end(end + 1), clear),
            )
            says = (
                "An array whose size is a variable cannot have starting values. "
                "Fill it with zeros afterwards: `{clear}`."
            )
            title = "Fill `{array}` with zeros by `memset`"
            yield Reading(
                include(site.document, "string.h") + edits,
                LIKELY,
                says=says,
                title=title,
                array=code[name],
                clear=clear,
            )
        elif len(code.arguments(sign + 1)) > 1 or code.kind(sign + 1) == "string":
            known = len(size) == 1 and _starts_as(code, size.start) == str(len(code.arguments(sign + 1)))
            yield Reading(site.edit.replace(size.start, size.stop), VERY_LIKELY, guess=not known, array=code[name])


def _starts_as(code: Code, name: int) -> str:
    found = code.lookup(code[name], code.start(name))
    at = code.index(found.start) if found else -1
    return code[at + 2] if found and code[at + 1] == "=" else ""


def _over_subscripted(site: Site) -> int | None:
    """The variable that is given more subscripts here than it can take."""
    code = site.code
    name = code.operand_start(site.at - 1) if site.word == "[" else site.at
    known = type_at(code, name)
    return name if known and len(subscripts(code, name)) > rank(known) else None


@mistake(
    "not-an-array",
    says="`{array}` is declared on line {line} as {type:a}, which cannot take so many `[...]`. "
    "Declare it as `{meant}`.",
    hint="`{array}` is declared on line {line} as {type:a}. Compare that with how it is used here.",
    title="Declare it as `{meant}`",
    guess=True,
    example="int marks«¦[100]»;\nmarks[0] = 1;",
)
def variable_used_as_array(site: Site) -> Iterator[Reading]:
    code, name = site.code, _over_subscripted(site)
    if name is None or not (found := site.scope.get(code[name])):
        return
    at, lacking = code.index(found.start), len(subscripts(code, name)) - rank(found.type)
    sizes, end = subscripts(code, at), after_subscripts(code, at) - 1
    more = f"[{(code.source(sizes[-1].start, sizes[-1].stop) if sizes else '') or USUAL_SIZE}]" * lacking
    if found.kind == "parameter" and not rank(found.type) and lacking == 1:
        more = "[]"
    uses = [use for use in mentions(code, found.name, body_around(code, name)) if use != at]
    plain = [use for use in uses if len(subscripts(code, use)) <= rank(found.type) and not is_argument(code, use)]
    if code[end + 1] != "=" and "*" not in found.type:
        about = {"array": found.name, "line": code.line(at), "type": found.type, "meant": code.quote(at, end) + more}
        yield Reading((Edit(code.end(end), code.end(end), more),), REMOTE if plain else LIKELY, about=about)


@mistake(
    "not-an-array",
    says="`{written}` is {type:a}, which cannot take so many `[...]`. Perhaps you meant `{meant}`.",
    hint="`{written}` is {type:a}, which cannot take so many `[...]`.",
    title="Change `{written}` to `{meant}`",
    example="int m = 1, M[2] = {0};\na = m + «m¦M»[1];",
)
def other_array(site: Site) -> Iterator[Reading]:
    code, name = site.code, _over_subscripted(site)
    if name is None:
        return
    depth, written = len(subscripts(code, name)), code[name]
    same = [at for at in mentions(code, written, site.on_line) if len(subscripts(code, at)) == depth]
    arrays = [each.name for each in site.scope.values() if rank(each.type) == depth and each.kind != "function"]
    for meant in arrays:
        prior = max(likeness(written, meant), POSSIBLE / len(arrays))
        yield Reading(
            site.edit.swap(same, meant),
            prior,
            guess=prior < LIKELY,
            written=written,
            meant=meant,
            type=type_at(code, name),
        )


@mistake(
    "bad-operands",
    "array-assignment",
    "index-not-integer",
    "missing-expression",
    "pointer-comparison",
    says="`{array}` is a whole array, where one element is needed. Perhaps you meant `{array}[{index}]`.",
    hint="`{array}` is a whole array, where one element is needed.",
    title="Use the element `{array}[{index}]`",
    guess=True,
    example=[
        "int c[3] = {0};\nfor (int i = 0; i < 3; i++) a = c«¦[i]» * 2;",
        "int c[3] = {0};\nfor (int i = 0; i < 3; i++) c[«¦i»] = 2;",
    ],
)
def missing_index(site: Site) -> Iterator[Reading]:
    code = site.code
    for name in (at for at in site.on_line if code.kind(at) == "name" and code[at - 1] not in (*TYPE_WORDS, "sizeof")):
        parts, after, known = subscripts(code, name), after_subscripts(code, name), type_at(code, name)
        empty = [part.start for part in parts if not part]
        short = len(parts) == rank(known) - 1 and "[" in known and not is_argument(code, name) and not site.syntax
        copied = code[after] == "=" and rank(type_of(code, after + 1, code.expression_end(after + 1)))
        if not (name - 1 <= site.at <= after) or copied or not (len(empty) == 1 or short):
            continue
        used = {code[at] for part in parts for at in part}
        counters = [loop.counter for loop in loops_around(code, name) if loop.counter not in (*used, code[name])]
        counters = [each for each in counters if is_whole(declared_type(code, site.scope.get(each)))]
        array = code.quote(name, empty[0] - 2 if empty else after - 1)
        for index, prior in zip(counters, (UNLIKELY if is_argument(code, name) else EVEN, UNLIKELY), strict=False):
            at = code.start(empty[0]) if empty else code.end(after - 1)
            yield Reading((Edit(at, at, index if empty else f"[{index}]"),), prior, array=array, index=index)
        if short:
            says = "`{array}` is a whole array, where one element is needed, as in `{array}[0]`."
            yield Reading(prior=EVEN if site.kind != "array-assignment" else UNLIKELY, says=says, array=array)


@mistake(
    "missing-expression",
    says="`[{index}]` needs an array's name in front. Perhaps you meant `{array}[{index}]`.",
    hint="`[{index}]` picks an element, but of which array?",
    title="Write `{array}[{index}]`",
    guess=True,
    example='int c[3];\nfor (int i = 0; i < 3; i++) {\n    c[i] = i;\n    printf("%d", «¦c»[i]);\n}',
)
def index_without_array(site: Site) -> Iterator[Reading]:
    """The arrays that were indexed last come first."""
    code, at = site.code, site.at
    if site.word != "[" or at not in code.partner or not is_whole(type_of(code, at + 1, code.partner[at] - 1)):
        return
    before = reversed(range(body_around(code, at).start, at))
    arrays = dict.fromkeys(code[name] for name in before if code[name + 1] == "[" and rank(type_at(code, name)))
    priors = (LIKELY, UNLIKELY) if code.partner[at] == at + 2 else (POSSIBLE,)
    for array, prior in zip(arrays, priors, strict=False):
        edit = Edit(code.start(at), code.start(at), array)
        yield Reading((edit,), prior, array=array, index=code.quote(at + 1, code.partner[at] - 1))


@mistake(
    ANY,
    says="Each index goes in its own brackets, as in `{array}[i][j]`.",
    hint="`{array}` has more than one dimension. Look at how its indexes are written.",
    title="Give each index its own `[ ]`",
    example="int c[2][2];\nc[0«, ¦][»1] = 3;",
)
def indexes_in_one_bracket(site: Site) -> Iterator[Reading]:
    code = site.code
    grids = [at for at, _ in _brackets(site) if code[at] == "[" and rank(type_at(code, at - 1)) > 1]
    parts = [part for at in grids for part in code.arguments(at)[1:] if part]
    if parts:
        edits = tuple(Edit(code.start(part.start - 1), code.start(part.start), "][") for part in parts)
        yield Reading(edits, array=code[code.parent(parts[0].start) - 1])


@mistake(
    "not-a-function",
    says="`{array}` is an array, so its index goes in square brackets: `{array}[{index}]`.",
    hint="`{array}` is an array, but the `(` after it tries to call it.",
    title="Index `{array}` with `[ ]`",
    example="int c[2] = {1, 2};\na = c«(1)¦[1]»;",
)
def parentheses_for_index(site: Site) -> Iterator[Reading]:
    code = site.code
    pairs = [(at, closer) for at, closer in _brackets(site) if code[at] == "(" and len(code.arguments(at)) == 1]
    if pairs := [(at, closer) for at, closer in pairs if rank(type_of(code, code.operand_start(at - 1), at - 1))]:
        openers, closers = zip(*pairs, strict=True)
        array = code.quote(code.operand_start(openers[0] - 1), openers[0] - 1)
        if code.kind(openers[0] - 1) != "string":
            edits = site.edit.swap(openers, "[") + site.edit.swap(closers, "]")
            yield Reading(edits, array=array, index=code.quote(openers[0] + 1, closers[0] - 1))


@mistake(
    "not-an-array",
    "index-not-integer",
    says="`{callee}` is a function, not an array. It is called with parentheses: `{callee}(...)`.",
    hint="`{callee}` is a function, not an array.",
    title="Call `{callee}` with `( )`",
    example="int cube(int n) { return n * n * n; }\nint main(void) { return cube«[2]¦(2)»; }",
)
def brackets_for_call(site: Site) -> Iterator[Reading]:
    code = site.code
    functions = {name for name, found in site.scope.items() if found.kind == "function"}
    functions |= USAGE.keys() - site.scope.keys()
    calls = [at for at, _ in _brackets(site) if code[at] == "[" and code[at - 1] in functions]
    if calls and not any(code[code.partner[at] + 1] in ("=", "[") for at in calls):
        edits = site.edit.swap(calls, "(") + site.edit.swap((code.partner[at] for at in calls), ")")
        yield Reading(edits, callee=code[calls[0] - 1])


@mistake(
    "missing-expression",
    says="A list in `{{ }}` only works where `{array}` is declared. Later, set one element at a time.",
    hint="A list in `{{ }}` cannot be stored in `{array}` here.",
    title="Give `{array}` its values where it is declared",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH),
    example=["int c[3]«;\nc¦» = {1, 2, 3};", "int c[2];\na = 1;\nc = {1, 2};"],
)
def list_outside_declaration(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    if code[at - 1] + code[at] != "={":
        return
    name, reach = code.operand_start(at - 2), code.end(code.partner.get(at, at) + 1)
    found = site.scope.get(code[name])
    if found and "[" in found.type and after_subscripts(code, code.index(found.start)) == name - 1:
        says = "A list in `{{ }}` only works where `{array}` is declared. Join the two lines."
        yield Reading(
            (Edit(code.start(name - 1), code.end(at - 2), ""),), CERTAIN, says=says, reach=reach, array=code[name]
        )
    yield Reading(prior=EVEN, reach=reach, array=code[name])


@mistake(
    "array-assignment",
    says="`{target}` is an array, and `=` cannot fill a whole array. Copy into it with `{function}`.",
    hint="This stores in an array, and `=` cannot fill a whole array.",
    title="Copy with `{function}`",
    exempt=(Guard.DROPS_ASSIGNMENT,),
    example=[
        '«¦#include <string.h>\n»int main(void) {\n    char s[9];\n    «s = "hi"¦strcpy(s, "hi")»;\n}',
        '«¦#include <string.h>\n»int main(void) {\n    char s[«2¦4»];\n    «s = "Ada"¦strcpy(s, "Ada")»;\n}',
        "«¦#include <string.h>\n»int main(void) {\n    int a[2] = {1, 2}, b[2];\n"
        "    «b = a¦memcpy(b, a, sizeof b)»;\n}",
    ],
    correct="int few[2] = {1, 2}, many[9];\nmany = few;",
)
def array_copied_whole(site: Site) -> Iterator[Reading]:
    code, sign = site.code, site.at
    first, last = code.operand_start(sign - 1), code.operand_end(sign + 1)
    if site.word != "=" or code[last + 1] != ";" or code[last] == ")":
        return
    target, given = type_of(code, first, sign - 1), type_of(code, sign + 1, last)
    edits = (*include(site.document, "string.h"), Edit(code.end(sign - 1), code.start(sign + 1), ", "))
    if target in TEXT and given in TEXT:
        edits += site.edit.wrap(first, last + 1, "strcpy(", ")")
        needed = len(re.findall(r"\\.|.", code[last][1:-1])) + 1 if code.kind(last) == "string" else 0
        size = [each.start for each in _declared_sizes(code, first)[-1:] if len(each) == 1]
        if size and code[size[0]].isdecimal() and int(code[size[0]]) < needed:
            says = "`=` cannot fill a whole array, and this text needs {needed} places. Enlarge `{target}`, and copy."
            title = "Give `{target}` {needed} places, and copy with `strcpy`"
            yield Reading(edits + site.edit.swap(size, str(needed)), says=says, title=title, guess=True, needed=needed)
        else:
            yield Reading(edits, CERTAIN, function="strcpy")
    elif target and given == target and _sizes(code, first) == _sizes(code, sign + 1):
        closer = f", sizeof {code.source(first, sign)})"
        yield Reading(edits + site.edit.wrap(first, last + 1, "memcpy(", closer), function="memcpy")


def _sizes(code: Code, name: int) -> list[str]:
    return [code.source(size.start, size.stop) for size in _declared_sizes(code, name)]


def _declared_sizes(code: Code, name: int) -> list[range]:
    found = code.lookup(code[name], code.start(name))
    return list(subscripts(code, code.index(found.start))) if found else []
