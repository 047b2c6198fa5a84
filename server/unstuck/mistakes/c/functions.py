"""Functions whose headers, prototypes and results are miswritten or disagree."""

import re
from collections.abc import Iterator
from itertools import takewhile

from unstuck.analysis.c.library import NAMES
from unstuck.analysis.c.statements import (
    body_around,
    body_of,
    definitions,
    functions_called,
    header,
    is_definition,
    type_before,
)
from unstuck.analysis.c.types import TYPE_WORDS, type_of
from unstuck.analysis.c.uses import likely_sizes, mentions
from unstuck.analysis.code import Code
from unstuck.compilers.diagnostic import Note
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.project.headers import included_files
from unstuck.source.document import Document
from unstuck.source.text import Edit, minimal_edits


def _one_line(code: Code, tokens: range) -> str:
    return "".join(code[at] + ("" if code.touches(at) else " ") for at in tokens).strip()


@mistake(
    "undeclared-function",
    "conflicting-types",
    says="`{name}` is called on line {call}, but not defined until line {line}. "
    "Put its prototype, `{prototype};`, above.",
    hint="This function is called on line {call}, before the compiler has heard of it.",
    title="Declare `{name}` before it is used",
    example="«¦double half(double a);\n\n»int main(void) { return half(0) > 1; }\n"
    "double half(double a) { return a / 2; }",
)
def called_before_defined(site: Site) -> Iterator[Reading]:
    code, lines, name = site.code, site.document.lines, site["name"]
    for found in functions_called(code, name)[:1] if name not in NAMES else ():
        defined, call = code.index(found.start), code.texts.index(name)
        if call < defined and code.function(call) >= 0:
            prototype = _one_line(code, header(code, defined))
            at = lines.starts[code.line(code.statement_start(code.function(call))) - 1]
            edit = Edit(at, at, f"{prototype};{lines.newline * 2}")
            place = (
                site.mark(call, "It is called here.")
                if site.at == defined
                else site.mark(defined, "It is defined here.")
            )
            yield Reading((edit,), place=place, call=code.line(call), line=code.line(defined), prototype=prototype)


@mistake(
    "conflicting-types",
    says="The prototype of `{name}` on line {line} does not match its definition, `{header}`. Make the two agree.",
    hint="The prototype of `{name}` on line {line} does not match its definition. Compare their types.",
    title="Make the prototype of `{name}` match its definition",
    exempt=(Guard.DROPS_MUCH, Guard.DROPS_WORDS),
    guess=True,
    example="«int¦double» half(int n);\nint main(void) { return half(4); }\ndouble half(int n) { return n / 2.0; }",
)
def prototype_differs(site: Site) -> Iterator[Reading]:
    code, same = site.code, functions_called(site.code, site["name"])
    for definition in definitions(code, site["name"])[:1]:
        meant = _one_line(code, header(code, code.index(definition.start)))
        for other in (found for found in same if not is_definition(found) and not found.node.has_error):
            written = header(code, code.index(other.start))
            start, changes = code.start(written.start), minimal_edits(code.source(written.start, written.stop), meant)
            edits = tuple(Edit(start + edit.start, start + edit.end, edit.text) for edit in changes)
            if edits:
                yield Reading(edits, LIKELY, line=code.line(written.start), header=meant)


def _returning(code: Code, name: str, result: str) -> tuple[Edit, ...]:
    voids = [code.index(found.start) - 1 for found in functions_called(code, name)]
    return code.edit.swap((at for at in voids if code[at] == "void"), result)


def _returned_type(code: Code, name: str) -> str:
    """Of the first value that a function returns, or "" if it returns none."""
    for found in definitions(code, name):
        for at in body_of(code, found):
            if code[at] == "return" and code[at + 1] != ";" and code[code.function(at)] == name:
                return type_of(code, at + 1, code.expression_end(at + 1)) or "int"
    return ""


def _void_call(site: Site) -> int | None:
    code = site.code
    calls = (at for at in site.on_line if code[at + 1] == "(" and code[at - 1] != "void")
    return next((at for at in calls if any(each.type == "void" for each in functions_called(code, code[at]))), None)


@mistake(
    "void-value",
    "return-in-void",
    "bad-operands",
    says="`{void}` is declared `void`, yet it returns a value. Declare it to return {result:a}.",
    hint="`{void}` is declared to return nothing, yet it returns a value.",
    title="Make `{void}` return {result:a}",
    example=[
        "«void¦int» one(void) { return 1; }\nint main(void) { return one(); }",
        "«void¦int» main(void) { return 0; }",
    ],
)
def void_function_returns(site: Site) -> Iterator[Reading]:
    code, call = site.code, _void_call(site)
    name = site["function"] if site.kind == "return-in-void" else code[-1 if call is None else call]
    if result := _returned_type(code, name):
        prior = EVEN if site.kind == "return-in-void" and name != "main" else VERY_LIKELY
        yield Reading(_returning(code, name, result), prior, guess=name != "main", void=name, result=result)


@mistake(
    "void-value",
    says="`{void}` is `void`, so it gives no value to use here. Call it by itself, or make it return one.",
    hint="`{void}` is `void`, so it gives no value to use here.",
    title="Call `{void}` without storing a result",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH, Guard.REDIRECTS_CALL),
    guess=True,
    example="void show(void) { }\nint main(void) {\n    int n = 0;\n    «n = ¦»show();\n    return n;\n}",
    choice='void show(void) { }\nint main(void) {\n    «printf("%d", show())¦show()»;\n}',
)
def result_of_void_function(site: Site) -> Iterator[Reading]:
    code, call = site.code, _void_call(site)
    if call is None or _returned_type(code, code[call]):
        return
    target = code.operand_start(call - 2)
    if code[call - 1] == "=" and code[target - 1] in (";", "{", "}", ")", "else"):
        yield Reading((Edit(code.start(target), code.start(call), ""),), LIKELY, void=code[call])
    closer = code.partner.get(call + 1, call)
    if code[call - 4] + code[call - 1] + code[closer + 1] == "printf,)" and re.fullmatch(r'"%\w+"', code[call - 2]):
        edits = Edit(code.start(call - 4), code.start(call), ""), Edit(code.end(closer), code.end(closer + 1), "")
        yield Reading(edits, LIKELY, title="Call `{void}` without printing a result", void=code[call])
    place = site.mark(code.index(functions_called(code, code[call])[0].start), "It is declared here.")
    yield Reading(prior=EVEN, place=place, void=code[call])


@mistake(
    "return-without-value",
    says="`{function}` is declared to return a value, so this `return` needs one, such as `0`.",
    hint="`{function}` is declared to return a value, and this `return` gives none.",
    title="Return `0`",
    example="if (a) return«¦ 0»;",
)
def return_without_value(site: Site) -> Iterator[Reading]:
    for at in (at for at in site.near if site.code[at] == "return" and site.code[at + 1] == ";"):
        yield Reading(site.edit.insert(at + 1, "0"), LIKELY, guess=site["function"] != "main")


@mistake(
    "not-assignable",
    says="`{function}` is a function, so nothing can be stored in it. Give its result with `return`.",
    hint="`{function}` is a function, so nothing can be stored in it. How does a function give its result?",
    title="Give the result of `{function}` with `return`",
    exempt=(Guard.DROPS_MUCH, Guard.DROPS_WORDS, Guard.DROPS_ASSIGNMENT, Guard.REDIRECTS_CALL),
    example=[
        "int twice(int n) {\n    «twice = ¦return »2 * n;\n}\nint main(void) { return twice(2); }",
        "int f(int x) {\n    if (x < 0) «f(x) = ¦return »-x;\n    else «f(x) = ¦return »x;\n}\nint main(void) { }",
    ],
)
def result_stored_in_function(site: Site) -> Iterator[Reading]:
    code, edits = site.code, []
    for at in mentions(code, site["function"], body_around(code, site.at)):
        sign = code.operand_end(at) + 1
        if code[at - 1] in (";", "{", "}", ")", "else", ":") and code[sign] == "=":
            edits.append(Edit(code.start(at), code.start(sign + 1), "return "))
    if any(edit.start <= site.diagnostic.start < edit.end for edit in edits):
        yield Reading(tuple(edits))


@mistake(
    "missing-expression",
    says="`return` starts a statement, so it cannot stand inside a value. One is enough.",
    hint="`return` starts a statement, so it cannot stand inside a value.",
    title="Write `return` only once",
    exempt=(Guard.DROPS_CONTROL, Guard.DROPS_WORDS),
    example="if (a) return a == 3 || «return ¦»b;",
)
def second_return(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    inside = code[at - 1] in ("||", "&&", "+", "-", "*", "/", "?", ":")
    if site.word == "return" and inside and "return" in code.texts[code.statement_start(at) : at]:
        yield Reading(site.edit.remove(at))


def _parameter_list(site: Site) -> int | None:
    """The `(` of the header that the error is in."""
    code, opener = site.code, site.code.parent(site.at)
    opener = code.parent(opener) if code[opener] == "[" else opener
    is_header = code[opener] == "(" and code.parent(opener) < 0 and type_before(code, opener - 1)
    return opener if is_header and opener in code.partner else None


@mistake(
    SYNTAX,
    "unknown-type",
    "missing-type",
    says="Each parameter of `{called}` needs its own type, and `{bare}` has none. Write it as in `{type} {bare}`.",
    hint="Each parameter of `{called}` needs its own type.",
    title="Declare each parameter that has no type as {type:a}",
    example="int add(int a, «¦int »b) { return a + b; }\nint main(void) { return add(1, 2); }",
)
def parameter_without_type(site: Site) -> Iterator[Reading]:
    code, opener = site.code, _parameter_list(site)
    written, edits, bare = "int", [], []
    for part in code.arguments(opener) if opener else ():
        if code[part.start] in TYPE_WORDS:
            written = " ".join(takewhile(TYPE_WORDS.__contains__, code.texts[part.start : part.stop]))
            written = "int" if "struct" in written or written == "void" else written
        elif part and code.kind(part.start) == "name" and code[part.start + 1] in (",", ")", "["):
            edits.append(Edit(code.start(part.start), code.start(part.start), f"{written} "))
            bare.append((code[part.start], written))
    if opener and edits:
        yield Reading(tuple(edits), reach=code.end(code.partner[opener]), bare=bare[0][0], type=bare[0][1])


@mistake(
    "undeclared-name",
    says="`{name}` is not known yet in this list of parameters. An array's first size can be left empty.",
    hint="`{name}` is not known yet in this list of parameters.",
    title="Leave the size `{name}` out",
    exempt=(Guard.INVENTS_VALUE, Guard.DROPS_WORDS),
    example="int sum(int values[«n¦»], int n) { return n; }\nint main(void) { return 0; }",
    choice="int sum(int rows[][«n¦100»]) { return 0; }\nint main(void) { return 0; }",
)
def size_in_parameter(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    if not _parameter_list(site) or code[at - 1] + code[at + 1] != "[]":
        return
    if code[at - 2] != "]" and code[at + 2] != "[":
        yield Reading(site.edit.remove(at), LIKELY)
        return
    size = likely_sizes(code)[0]
    says = (
        "`{name}` is not known yet in this list of parameters. "
        "Declare it before the array, or use a size like `{size}`."
    )
    sizes = [use for use in mentions(code, site.word, site.on_line) if code[use - 1] == "["]
    yield Reading(
        site.edit.swap(sizes, size), POSSIBLE, says=says, title="Use the size `{size}`", guess=True, size=size
    )


@mistake(
    SYNTAX,
    says="`&{parameter}` as a parameter is C++. In C, take a pointer, `*{parameter}`, and pass an address in the call.",
    hint="`&{parameter}` as a parameter is C++. How does a C function change its caller's variable?",
    example="void swap(int &x, int &y) { }\nint main(void) { return 0; }",
)
def reference_parameter(site: Site) -> Iterator[Reading]:
    code, opener = site.code, _parameter_list(site)
    if opener and site.word == "&" and code[site.at - 1] in TYPE_WORDS:
        yield Reading(reach=code.end(code.partner[opener] + 1), parameter=code[site.at + 1])


@mistake(
    SYNTAX,
    says="The `;` after `{header}` cuts the function off from its body. Remove it.",
    hint="`{header}` is cut off from its body.",
    title="Remove the `;` after `{header}`",
    example="int twice(int a)«;¦»\n{\n    return 2 * a;\n}\nint main(void) { return twice(0); }",
)
def semicolon_before_body(site: Site) -> Iterator[Reading]:
    code, at = site.code, site.at
    if code[at - 2] + code[at - 1] + code[at] == ");{" and code.parent(at) < 0:
        named, reach = code.quote(code.partner.get(at - 2, at) - 1, at - 2), code.end(code.partner.get(at, at))
        yield Reading(site.edit.remove(at - 1), CERTAIN, reach=reach, header=named)


@mistake(
    SYNTAX,
    "unknown-type",
    says="A `;` is missing after the prototype `{header}`.",
    hint="The prototype `{header}` is not ended.",
    title="Add `;` after `{header}`",
    example="int twice(int n)«¦;»\n\nint main(void) {\n    return 0;\n}",
)
def prototype_without_semicolon(site: Site) -> Iterator[Reading]:
    code = site.code
    if ";" not in code.texts[: site.at]:
        yield from _at_the_end_of_a_header(site)
    for opener in (at for at in code.children(-1) if code[at] == "(" and at < site.at and at in code.partner):
        after = code.partner[opener] + 1
        if type_before(code, opener - 1) and code[after] in TYPE_WORDS and code[opener - 1] != "main":
            prior = CERTAIN if code.brace_balance == 0 else UNLIKELY
            named = code.quote(opener - 1, after - 1)
            yield Reading(site.edit.insert(after, ";"), prior, reach=len(site.document.text), header=named)
            return


def _at_the_end_of_a_header(site: Site) -> Iterator[Reading]:
    """The compiler notices only in the file that includes it."""
    for path, text in included_files(site.document).items():
        included = Code(Document(text, "c"))
        last = len(included) - 1
        if included[last] == ")" and type_before(included, name := included.partner.get(last, 0) - 1):
            yield Reading(
                prior=CERTAIN,
                says="A `;` is missing in `{file}`, after the prototype `{header}` on line {line}.",
                hint="The prototype `{header}` in `{file}` is not ended.",
                place=Note("The prototype is here.", included.start(name), included.end(last), path),
                reach=len(site.document.text),
                file=path.name,
                header=included.quote(name, last),
                line=included.line(last),
            )


@mistake(
    SYNTAX,
    "unknown-type",
    says="A function needs parentheses after its name, even with nothing in them: `{function}()`.",
    hint="Something is missing between `{function}` and its body.",
    title="Add `()` after `{function}`",
    example="int main«¦()» {\n    return 0;\n}",
)
def function_without_parentheses(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.near if code[at] == "{" and code.parent(at) < 0 and code.kind(at - 1) == "name"):
        if code[at - 2] in TYPE_WORDS - {"struct"}:
            edit, reach = Edit(code.end(at - 1), code.end(at - 1), "()"), code.end(code.partner.get(at, at))
            yield Reading((edit,), CERTAIN, reach=reach, function=code[at - 1])
