"""The part in parentheses after `if`, `while`, `for` and `switch`, and the body that follows it."""

from collections.abc import Iterable, Iterator

from unstuck.analysis.c.statements import statement_end
from unstuck.analysis.c.uses import is_changed, mentions
from unstuck.analysis.code import COMPARISONS, CONTROL, OPERATORS, Code
from unstuck.mistakes.mistake import ANY, SYNTAX, Only, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, VERY_LIKELY, Reading
from unstuck.mistakes.shared.brackets import starts_a_body
from unstuck.mistakes.site import Site
from unstuck.source.splice import comma
from unstuck.source.text import Edit

_SEMICOLONS = 2
_LOOK_BACK = 300


@mistake(
    SYNTAX,
    says="One pair of parentheses must go around the whole condition of this `{word}`: `({condition})`.",
    hint="Look at where the condition of this `{word}` begins and ends.",
    title="Put the whole condition of the `{word}` in parentheses",
    example=[
        "if «¦(»a > b«¦)» {\n    a = b;\n}",
        "if «¦(»(a > 1) && (b > 1)«¦)» {\n    a = b;\n}",
        "while «¦(»a > 4«¦)» a--;",
        Only("java", "if «¦(»a < 0«¦)» return;"),
    ],
)
def condition_without_parentheses(site: Site) -> Iterator[Reading]:
    code = site.code
    for word in (word for word in site.nearby if code[word] in CONTROL and code[word + 1] != "else"):
        closed = code.partner.get(word + 1, -1)
        if code[word + 1] == "(" and (closed < 0 or code[closed + 1] not in OPERATORS - {"-"}):
            continue
        end, stop = word + 1, code.line_around(word).stop
        while end < stop and code[end] not in (("{",) if code[word] == "for" else ("{", ";", ":")):
            end = max(code.partner.get(end, end), end) + 1
            if starts_a_body(code, end) or (code[end - 1] == ")" and code.kind(end) in ("name", "keyword")):
                break
        paired = all(at in code.partner for at in range(word, end) if code[at] in ("(", ")"))
        is_whole = code[word] != "for" or not {";", ":"}.isdisjoint(code.texts[word:end])
        if end > word + 1 and paired and is_whole:
            edits, condition = site.edit.wrap(word + 1, end, "(", ")"), code.quote(word + 1, end - 1)
            yield Reading(edits, VERY_LIKELY, reach=code.end_of_next_block(word), word=code[word], condition=condition)


def _for_headers(code: Code, places: Iterable[int]) -> Iterator[tuple[int, list[int]]]:
    """Each `(` of a `for` at one of these places, with the semicolons in it."""
    for opener in (word + 1 for word in places if code[word] == "for" and word + 1 in code.partner):
        yield opener, [index for index in code.children(opener) if code[index] == ";"]


def blamed_for_headers(site: Site, places: Iterable[int]) -> Iterator[tuple[int, list[int]]]:
    """Those of them that hold the error."""
    for opener, semicolons in _for_headers(site.code, places):
        if site.code[opener] == "(" and opener - 1 <= site.at <= site.code.partner[opener]:
            yield opener, semicolons


def _is_for_each(code: Code, opener: int) -> bool:
    inside = [code[index] for index in code.children(opener)]
    return code.grammar.has_classes and inside.count(":") == 1 and ";" not in inside


@mistake(
    ANY,
    says="The three parts of a `for` are separated by `;`. This one has `{wrong}` where a `;` belongs.",
    hint="A `for` has three parts. Look at what separates them here.",
    title="Separate the parts of the `for` with `;`",
    example=["for (int i = 0«,¦;» i < 3«,¦;» i++) b += i;", "for (a = 0; a < 3«:¦;» a++) b++;"],
)
def for_header_separators(site: Site) -> Iterator[Reading]:
    code = site.code
    for opener, semicolons in _for_headers(code, site.nearby):
        signs = (",", ":") if code.grammar.has_classes else (",", ":", ".")
        wrong = [index for index in code.children(opener) if code[index] in signs]
        reach = code.end_of_next_block(opener)
        if len(wrong) == _SEMICOLONS - len(semicolons) > 0:
            yield Reading(site.edit.swap(wrong, ";"), CERTAIN, reach=reach, wrong=code[wrong[0]])
        elif len(semicolons) == 1:
            yield from (Reading(site.edit.swap([at], ";"), POSSIBLE, reach=reach, wrong=code[at]) for at in wrong)


@mistake(
    SYNTAX,
    says="A `for` has three parts with two `;` between them, and this one has {count}. Remove the last.",
    hint="A `for` has three parts. Count them here.",
    title="Remove the last `;` in the `for`",
    example="for (a = 0; a < 3; a++«;¦») b++;",
    choice="for (a = 0«;¦,» b = 0; a < 3; a++) b++;",
)
def for_header_surplus(site: Site) -> Iterator[Reading]:
    code = site.code
    for opener, semicolons in _for_headers(code, site.nearby):
        reach, count = code.end(code.partner[opener] + 1), len(semicolons)
        for at in semicolons if count > _SEMICOLONS else ():
            if code[at + 1] == ")":
                yield Reading(site.edit.remove(at), VERY_LIKELY, reach=reach, count=count)
            elif code[at - 1] == ";":
                says, title = "A `for` has only two `;`, and here one is doubled.", "Remove the doubled `;`"
                yield Reading(site.edit.remove(at), VERY_LIKELY, says=says, title=title, reach=reach)
            else:
                says = "A `for` has only two `;`, and this one has {count}. Within one part, use `,`."
                title = "Change the `;` before `{next}` to `,`"
                yield Reading(
                    site.edit.swap([at], ","), POSSIBLE, says=says, title=title, count=count, next=code[at + 1]
                )


@mistake(
    SYNTAX,
    says="A `for` has three parts, and this one has no step. To count with `{counter}`, end it with `; {step}`.",
    hint="A `for` has three parts: a start, a test and a step. Count them here.",
    title="Add the step `{step}`",
    guess=True,
    example="for (a = 0; a < 3«¦; a++») b += a;",
    correct=Only("c", "for\nint main(void) { return 0; }"),
)
def for_without_step(site: Site) -> Iterator[Reading]:
    code = site.code
    for opener, semicolons in blamed_for_headers(site, site.nearby):
        closer = code.partner[opener]
        sign = next((at for at in code.children(opener) if code[at] == "="), closer)
        if len(semicolons) != 1 or sign > semicolons[0] or COMPARISONS.isdisjoint(code.texts[semicolons[0] : closer]):
            continue
        counter, end, rest = code[sign - 1], code.end(closer - 1), range(semicolons[0], statement_end(code, opener - 1))
        if not any(is_changed(code, at) for at in mentions(code, counter, rest)):
            step = counter + ("--" if code[semicolons[0] + 2] in (">", ">=") else "++")
            text = comma(site.document).replace(",", ";") + step
            yield Reading((Edit(end, end, text),), LIKELY, counter=counter, step=step)


@mistake(
    SYNTAX,
    says="A `for` has three parts with two `;` between them, as in `for (i = 0; i < n; i++)`. `{header}` has fewer.",
    hint="A `for` has three parts. Count them in `{header}`.",
    example="for () b++;",
)
def for_header_unfinished(site: Site) -> Iterator[Reading]:
    code = site.code
    for opener, semicolons in _for_headers(code, site.nearby):
        closer = code.partner[opener]
        if len(semicolons) < _SEMICOLONS and opener <= site.at <= closer and not _is_for_each(code, opener):
            yield Reading(prior=EVEN, reach=code.end(closer + 1), header=code.quote(opener - 1, closer))


@mistake(
    SYNTAX,
    says="The `{word}` on line {line} has nothing to run. Give it a statement, or a block in `{{ }}`.",
    hint="The `{word}` on line {line} has nothing to run.",
    example="if (a < b) { while (a < b) }",
)
def header_without_statement(site: Site) -> Iterator[Reading]:
    code = site.code
    word = code.partner.get(site.at - 1, site.at) - 1
    if site.word in ("}", "else") and code[word] in (*CONTROL, "else") and code[word - 1] != "}":
        yield Reading(prior=LIKELY, place=site.mark(word, "This has no body."), word=code[word], line=code.line(word))


@mistake(
    "break-outside-loop",
    says="Without braces, the `{loop}` on line {line} covers only one statement, so this `{jump}` is outside it.",
    hint="This `{jump}` is outside the `{loop}` on line {line}. Look at where that loop ends.",
    example=[
        "for (a = 0; a < 3; a++)\n    b++;\n    break;",
        "for (a = 0; a < 3; a++)«;¦» {\n    if (a > b) break;\n}",
        Only("c", "while (a < b) {\n    a++;\n}\nbreak;"),
    ],
)
def break_after_its_loop(site: Site) -> Iterator[Reading]:
    code = site.code
    above = range(site.at - 1, max(code.function(site.at), site.at - _LOOK_BACK), -1)
    for loop in [at for at in above if code[at] in ("for", "while") and at + 1 in code.partner][:1]:
        body = code.partner[loop + 1] + 1
        jump = "continue" if "continue" in code.texts[site.near.start : site.near.stop] else "break"
        about = {"loop": code[loop], "line": code.line(loop), "jump": jump}
        if code[body] == ";" and not code.ends_do_loop(loop):
            says = "The `;` straight after the `{loop}` on line {line} ends that loop, so this `{jump}` is outside it."
            yield Reading(site.edit.remove(body), says=says, about=about)
        elif code[body] == "{":
            says = "This `{jump}` is inside no loop: the `{loop}` on line {line} has already ended."
            yield Reading(prior=EVEN, says=says, about=about)
        elif code[body] != ";":
            yield Reading(prior=EVEN, place=site.mark(loop, "The loop is here."), about=about)
