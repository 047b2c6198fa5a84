"""Round and square brackets that do not pair up, or hold the wrong things."""

from collections.abc import Iterator

from unstuck.analysis.code import ASSIGNMENTS, CONTROL, OPERATORS, Code
from unstuck.mistakes.mistake import SYNTAX, Only, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.brackets import CLOSER, OPENER

_LOGIC = ("&&", "||")
_ENDS_INDEX = (*_LOGIC, ",", "=", ")", ";", "==", "!=", "<", ">", "<=", ">=")
_ENDS_GROUP = (*_LOGIC, ",", "?")
_STARTS_GROUP = ("if", "while", "for", "switch", "=", "return", *_LOGIC)
_MOST_LONELY = 3
_PLACES = 8


def lonely(site: Site, *signs: str) -> list[int]:
    return [at for at in site.nearby if site.code[at] in signs and at not in site.code.partner][:_MOST_LONELY]


def opening(code: Code, opener: int) -> str:
    """A bracket with the word before it, as the student can find it."""
    return code.quote(opener - 1 if code.kind(opener - 1) in ("name", "keyword") else opener, opener)


def only_groups(code: Code, opener: int) -> bool:
    return code.kind(opener - 1) == "punct" or code[opener - 1] == "return"


def _is_a_factor(code: Code, first: int, closer: int) -> bool:
    """A sum that is multiplied or divided, and so needs its brackets."""
    signs = {code[at] for at in range(first + 1, closer) if code.parent(at) == code.parent(closer)}
    return code[closer + 1] in ("*", "/", "%") and not signs.isdisjoint("+-")


def _is_a_divisor(code: Code, first: int) -> bool:
    """A sum that is closed but not opened, under a numerator in brackets, as in `(a - b) / c - d)`."""
    sign = code.operand_end(first) + 1
    is_sum = code[sign] in ("+", "-") and code[code.operand_end(sign + 1) + 1] == ")"
    return is_sum and code[first - 2] + code[first - 1] == ")/"


def starts_a_body(code: Code, at: int) -> bool:
    """Whether a statement begins here, straight after a value, as in `if (a > b a = b;`."""
    acts = code.kind(at) == "name" and code[code.operand_end(at) + 1] in (*ASSIGNMENTS, "++", "--")
    is_declared = code[at - 3] == "for"
    return code.ends_value(at - 1) and (code[at] in ("return", "break", "continue") or (acts and not is_declared))


def statement_end(code: Code, opener: int) -> int:
    """Where a bracket that is left open must close at the latest."""
    stop = code.line_around(opener).stop
    for at in range(opener + 1, stop):
        begins = starts_a_body(code, at) and (code.kind(at) == "keyword" or code[opener - 1] in CONTROL)
        if begins or code[at] in ("{", "}") or (code[at] == ";" and code[opener - 1] != "for"):
            return at
    return stop


@mistake(
    SYNTAX,
    says="`{opening}` on line {line} is never closed. Add `{closers}` after `{last}`.",
    hint="Line {line} opens more brackets than it closes. Pair them up, from `{opening}` on.",
    title="Add `{closers}` after `{last}`",
    example=[
        "a = (a + b) * (b + 2«¦)»;",
        "if ((a > b) && (b > 0)«¦)» {\n    a = 1;\n}",
        "a = (b * (a + 1«¦))»;",
        "if (a < 0«¦)» a = -a;",
    ],
)
def bracket_open_at_the_end(site: Site) -> Iterator[Reading]:
    code = site.code
    for opener in lonely(site, "(", "[")[:1]:
        end = statement_end(code, opener)
        closers = [CLOSER[code[at]] for at in reversed(lonely(site, "(", "[")) if at < end]
        about = {"opening": opening(code, opener), "line": code.line(opener), "closers": "".join(closers)}
        last, reach = code.quote(max(code.operand_start(end - 1), opener), end - 1), code.end_of_line(opener)
        yield Reading(site.edit.insert(end, *closers), LIKELY, reach=reach, last=last, about=about)


@mistake(
    SYNTAX,
    says="`{opening}` on line {line} is never closed. Add `{closer}` before `{next}`.",
    hint="Line {line} opens more brackets than it closes. Pair them up, from `{opening}` on.",
    title="Add `{closer}` before `{next}`",
    example=["a = (a > b«¦)» ? a : b;", Only("c", 'int c[2] = {1, 2};\nprintf("%d", c[1«¦]»);')],
    choice="if ((a > b«¦)» && (b > 0)) a = 1;",
)
def bracket_open_inside(site: Site) -> Iterator[Reading]:
    """The bracket that lacks its partner may be an inner one, which has taken that of the outer."""
    code = site.code
    for opener in lonely(site, "(", "["):
        square, end = code[opener] == "[", statement_end(code, opener)
        stops = [at for at in range(opener + 2, end) if code[at] in (_ENDS_INDEX if square else _ENDS_GROUP)]
        for at in stops[:_PLACES]:
            inner = opener if square else code.parent(at)
            grouped = code[inner - 1] in ("=", "return")
            prior = UNLIKELY
            if code[at] == ")" and at not in code.partner:
                continue
            if at == stops[0] and (square or (code[at] == "?" and grouped)):
                prior = VERY_LIKELY
            elif code[at] in _LOGIC and inner != opener:
                prior = EVEN
            closer, about = CLOSER[code[opener]], {"opening": opening(code, inner), "line": code.line(opener)}
            edits, reach = site.edit.insert(at, closer), code.end_of_line(opener)
            yield Reading(
                edits, prior, reach=reach, closer=closer, next=code.quote(at, min(at + 1, end - 1)), about=about
            )


@mistake(
    SYNTAX,
    says="The `(` before `{old}` is never closed. If that is to be worked out first, add `)` before `{next}`.",
    hint="The bracket before `{old}` is never closed. What should be worked out first?",
    title="Add `)` before `{next}`",
    example=["a = (a + b«¦)» / 2;", "if ((a + b«¦)» % 2 == 0) a = 1;", "a = b * (b + 1«¦)» / 2;"],
)
def sum_left_open(site: Site) -> Iterator[Reading]:
    """Brackets around a sum are there to put it before a product."""
    code = site.code
    if not lonely(site, "("):
        return
    for opener in (at for at in site.nearby if code[at] == "(" and only_groups(code, at)):
        signs = [at for at in range(opener + 2, code.line_around(opener).stop) if code.parent(at) == opener]
        signs = [at for at in signs if code[at] in OPERATORS and code.ends_value(at - 1)]
        product = next((at for at in signs if code[at] not in ("+", "-")), None)
        closer = code.partner.get(opener)
        needed = closer is not None and code[closer + 1] in ("*", "/", "%")
        if product and product != signs[0] and code[product] in ("*", "/", "%") and not needed:
            edits, old = site.edit.insert(product, ")"), code.quote(opener + 1, product - 1)
            yield Reading(edits, VERY_LIKELY, reach=code.end_of_line(opener), old=old, next=code[product])


@mistake(
    SYNTAX,
    says="`{opening}` is closed with `{wrong}`. It needs `{closer}`.",
    hint="Compare the bracket in `{opening}` with the one that closes it.",
    title="Change `{wrong}` to `{closer}`",
    example=["a = (a + b«]¦)» * 2;", "int c[] = {1};\nif (c[a - 1«)¦]» == 6) b = 1;"],
)
def wrong_closer(site: Site) -> Iterator[Reading]:
    code = site.code
    for opener in lonely(site, "(", "["):
        line, closer = code.line_around(opener), CLOSER[code[opener]]
        for at in range(opener + 1, line.stop):
            # The wrong one may have taken the partner of a later one, which then has none.
            is_spare = code.partner.get(at, -1) < (opener if lonely(site, code[at]) else line.start)
            if code[at] in OPENER and code[at] != closer and is_spare:
                about = {"opening": opening(code, opener), "wrong": code[at], "closer": closer}
                prior = EVEN if code[at] == "}" else VERY_LIKELY
                yield Reading(site.edit.swap([at], closer), prior, reach=code.end_of_line(at), about=about)


@mistake(
    SYNTAX,
    says="The brackets on line {line} do not pair up: one `{bracket}` has no partner. Remove it.",
    hint="The brackets on line {line} do not pair up. Find the one that has no partner.",
    title="Remove the extra `{bracket}` on line {line}",
    example="if (a > 0)«)¦» b = 1;",
)
def surplus_bracket(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in lonely(site, "(", ")", "[", "]"):
        prior = UNLIKELY if code[at] in CLOSER else EVEN
        yield Reading(site.edit.remove(at), prior, reach=code.end_of_line(at), bracket=code[at], line=code.line(at))


@mistake(
    SYNTAX,
    says="A `{closer}` on line {line} has no partner. Add `{opener}` after `{word}`.",
    hint="The brackets on line {line} do not pair up. Find the one that has no partner.",
    title="Add `{opener}` after `{word}`",
    example=["if «¦(»a > b) a = b;", "a = «¦(»a + b) / 2;", "a = (a - 1) / «¦(»b - 1);"],
)
def missing_opener(site: Site) -> Iterator[Reading]:
    code = site.code
    for closer in lonely(site, ")", "]"):
        before, opener = range(code.line_around(closer).start, closer), OPENER[code[closer]]
        divisions = [at for at in before if _is_a_divisor(code, at + 1)]
        for at in divisions + [at for at in before if code[at] in _STARTS_GROUP or code.kind(at) == "name"][:_PLACES]:
            prior = POSSIBLE if code[at] in _STARTS_GROUP else UNLIKELY
            is_factor = at in divisions or (code[at] in ("=", "return") and _is_a_factor(code, at + 1, closer))
            if is_factor or (opener in site.said.expected and at + 1 == site.at):
                prior = VERY_LIKELY
            about = {"closer": code[closer], "opener": opener, "word": code[at], "line": code.line(closer)}
            yield Reading(site.edit.insert(at + 1, opener), prior, reach=code.end_of_line(closer), about=about)


@mistake(
    SYNTAX,
    says="Square brackets only follow an array. Group a calculation with `( )`.",
    hint="Square brackets only follow an array, so they cannot group a calculation.",
    title="Group with `( )`, not `[ ]`",
    exempt=(Guard.DROPS_MUCH,),
    example=["a = «[¦(»a + b«]¦)» * 2;", "a = «[¦(»a * a«]¦)» - «[¦(»b * b«]¦)»;"],
    correct="a = [b];",
)
def square_brackets_for_grouping(site: Site) -> Iterator[Reading]:
    code = site.code
    openers = [at for at in site.on_line if code[at] == "[" and at in code.partner and not code.ends_value(at - 1)]
    if (
        site.at in openers
        and code[site.at - 2] != "]"
        and code[site.at - 1] != "new"
        and len(code.arguments(site.at)) == 1
        and code.partner[site.at] > site.at + 2
    ):
        edits = (*site.edit.swap(openers, "("), *site.edit.swap((code.partner[at] for at in openers), ")"))
        yield Reading(edits, reach=code.end_of_line(site.at))


@mistake(
    SYNTAX,
    "semicolon-between-parameters",
    says="The parts in the parentheses of `{name}` are separated by `,`, not `;`.",
    hint="Look at what separates the parts in the parentheses of `{name}`.",
    title="Separate the parts of `{name}( )` with `,`",
    example=[
        Only("c", 'printf("%d %d"«;¦,» a«;¦,» b);'),
        Only("c", "int area(int w«;¦,» int h«;¦,» int n)\n{\n    return w * h * n;\n}\nint main(void) { return 0; }"),
        Only("java", "a = Math.max(a«;¦,» b);"),
    ],
)
def semicolons_in_a_list(site: Site) -> Iterator[Reading]:
    code, opened = site.code, list[tuple[int, list[int]]]()
    for at in site.nearby:
        if code[at] == "(":
            opened.append((at, []))
        elif code[at] == ";" and opened and code[at + 1] != ")" and code[at - 1] != "(":
            opened[-1][1].append(at)
        elif code[at] == ")" and opened:
            opener, places = opened.pop()
            if places and code.kind(opener - 1) == "name" and code.line(opener) == code.line(at):
                yield Reading(site.edit.swap(places, ","), reach=code.end_of_line(at), name=code[opener - 1])


@mistake(
    SYNTAX,
    says="This `;` is inside the parentheses. It belongs after the `)`.",
    hint="Look at the order of the last two signs on this line.",
    title="Move the `;` after the `)`",
    example=["a = (a + b«;)¦);»", "if (a > b«;¦»)\n    a = b;"],
)
def semicolon_inside_parentheses(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in site.nearby:
        if code[at] + code[at + 1] != ";)" or at + 1 in code.partner:
            continue
        header = max((opener for opener in lonely(site, "(") if opener < at), default=at) - 1
        reach, word = code.end_of_line(at), code[header]
        if word in ("if", "while", "switch") and not code.ends_do_loop(header):
            says, title = "The condition of this `{word}` takes no `;`.", "Remove the `;` from the condition"
            hint = "Look at how the condition of this `{word}` ends."
            yield Reading(site.edit.remove(at), CERTAIN, says=says, hint=hint, title=title, reach=reach, word=word)
        elif code.starts_line(at + 2):
            yield Reading((*site.edit.swap([at], ")"), *site.edit.swap([at + 1], ";")), CERTAIN, reach=reach)
