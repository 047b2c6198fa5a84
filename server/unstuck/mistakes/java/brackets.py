"""Where a missing `)` goes, when what the brackets hold can tell."""

import math
import re
from collections.abc import Iterator

from unstuck.analysis.code import CONTROL, PRIMITIVES, Code
from unstuck.analysis.java.nodes import LOOPS, enclosing, part
from unstuck.analysis.java.tree import Tree
from unstuck.mistakes.java.blame import NEXT_BEST, line_of
from unstuck.mistakes.mistake import ANY, SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, LIKELY, UNLIKELY, VERY_LIKELY, Reading
from unstuck.mistakes.shared import brackets
from unstuck.mistakes.site import Site
from unstuck.source.document import Document
from unstuck.source.text import Edit, apply_edits, shift

_MOST_PLACES = 10
_SIMPLE_STATEMENTS = ("return_statement", "expression_statement", "local_variable_declaration", "throw_statement")


def _flaws_if_closed(code: Code, at: int) -> float:
    """How much is wrong with the statement once a `)` stands before this token. Other methods lose their bodies."""
    own = code.function(at - 1)
    bodies = [code.partner[name + 1] + 1 for name in code.functions if name != own and code.function(name) < 0]
    bodies = [brace for brace in bodies if code[brace] == "{" and not brace < at < code.partner.get(brace, len(code))]
    edits = [Edit(code.end(brace), code.start(code.partner[brace]), "") for brace in bodies if brace in code.partner]
    closer = Edit(code.end(at - 1), code.end(at - 1), ")")
    java = Tree(Document(apply_edits(code.document.text, [*edits, closer]), "java"))
    node = java.at(shift(closer.start, edits))
    statement = enclosing(node, "if_statement", *LOOPS, *_SIMPLE_STATEMENTS)
    if statement is None or enclosing(node, "ERROR") or (part(statement, "condition") or statement).has_error:
        return math.inf
    return java.clashes(statement)


@mistake(
    SYNTAX,
    says="`{opening}` is not closed, so it takes in the rest of the line. Add `)` before `{next}`.",
    hint="Where should `{opening}` end?",
    title="Close `{opening}` before `{next}`",
    example=[
        "if (Math.abs(a - b«¦)» > 3 && b > 0) a = 1;",
        'if (args[0].equals("y"«¦)» || a > 0) a = 1;',
        "a = args[0].length(«¦)» > 3 ? 1 : 2;",
        "a = args[0].length(«¦)» - 1;",
        "a = Math.max(Math.min(a, b«¦)», 0);",
        'args[0] = args[0].substring(0, a«¦)» + "!";',
        "args[0] = args[0].substring(args[0].indexOf(' '«¦)» + 1);",
        "a = (int«¦)» Math.sqrt(b);",
    ],
    choice=["double c = Math.pow(a, 2«¦)» + b;", 'args[0] = args[0].replace("a", "b"«¦)».replace("c", "d");'],
)
def call_left_open(site: Site) -> Iterator[Reading]:
    """Tries the `)` in each place, and keeps those where the types fit best: before a `,` first, then the latest."""
    code = site.code
    for first in brackets.lonely(site, "(")[:1]:
        end = brackets.statement_end(code, first)
        places = [at for at in range(first + 1, end) if _could_close(code, at)][:_MOST_PLACES]
        flaws = {at: _flaws_if_closed(code, at) for at in (*places, end)}
        best = [at for at in places if flaws[at] == min(flaws.values()) < math.inf]
        for rank, at in enumerate(sorted(best, key=lambda at: (code[at] != ",", -at))):
            if flaws[end] > flaws[at]:
                prior = CERTAIN if len(best) == 1 else VERY_LIKELY * NEXT_BEST**rank
            elif brackets.only_groups(code, code.parent(at)) or code[code.parent(at) - 1] in CONTROL:
                continue
            else:
                # An argument that starts with a constant seldom goes on.
                is_constant = code.kind(at - 1) in ("number", "string", "char") and code[at - 2] in ("(", ",")
                is_sum = code.kind(at - 1) == code.kind(at + 1) == "number"
                prior = LIKELY if is_constant and code[at] != "," and not is_sum else UNLIKELY
            about = {"opening": brackets.opening(code, code.parent(at)), "next": code[at]}
            yield Reading(site.edit.insert(at, ")"), prior, reach=code.end_of_line(first), about=about)


def _could_close(code: Code, at: int) -> bool:
    """Closing before another `)` is the same as closing after it."""
    takes_nothing = code[at - 1] == "(" and code.kind(at - 2) == "name" and not code.is_atom(at)
    follows_value = code.ends_value(at - 1) and code[at] not in ("(", "[")
    is_cast = code[at - 1] in PRIMITIVES and code[at - 2] == "(" and code[at - 3] != "for"
    return code[code.parent(at)] == "(" and code[at] != ")" and (takes_nothing or follows_value or is_cast)


@mistake(
    SYNTAX,
    says="The group that starts with `{old}` is not closed, though the one after `{next}` is. Add `)` before `{next}`.",
    hint="Pair up the brackets on each side of `{next}`.",
    title="Close the group before `{next}`",
    example=["if ((a > 0 && b > 0«¦)» || (a < 0 && b < 0)) a = 1;", "boolean both = (a > 0«¦)» && (b > 0);"],
)
def group_left_open(site: Site) -> Iterator[Reading]:
    """Students bracket both sides of `&&` or `||` alike."""
    code = site.code
    if not brackets.lonely(site, "("):
        return
    for at in site.nearby:
        opener = code.parent(at)
        grouping = code[opener] == "(" and brackets.only_groups(code, opener)
        if code[at] in ("&&", "||") and code[at + 1] == "(" and grouping and code[opener + 1] != "(":
            left = {code[each] for each in range(opener, at) if code.parent(each) == opener} & {"&&", "||"}
            right = {code[each] for each in code.children(at + 1)} & {"&&", "||"}
            prior = VERY_LIKELY if left == right and code[at] not in left else UNLIKELY
            reach, old = code.end_of_line(opener), code.quote(opener, opener + 1)
            yield Reading(site.edit.insert(at, ")"), prior, reach=reach, old=old, next=code[at])


@mistake(
    ANY,
    says="A call is not closed before `.{member}`, so `{number}.` is read as a number. Add `)` after `{number}`.",
    hint="This line opens more brackets than it closes. Whose `{member}` is meant?",
    title="Add `)` before `.{member}`",
    example=[
        'if (args[0].substring(0, 2«¦)».equals("hi")) a = 1;',
        "args[0] = args[0].substring(1«¦)».toUpperCase();",
    ],
)
def call_open_after_a_number(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    found = re.search(r"(?<![\w.])(\d+)\.([a-z]\w+)\(", line.code)
    if found and line.code.count("(") > line.code.count(")"):
        about = {"number": found[1], "member": found[2]}
        yield Reading((line.insert(found.end(1), ")"),), CERTAIN, reach=line.start + len(line.text), about=about)
