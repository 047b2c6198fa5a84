"""Syntax errors that are particular to Java. The tree is broken here, so these rules read the blamed line as text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unstuck.repair.candidate import Candidate
from unstuck.repair.java import gaps
from unstuck.repair.java.line import PRIMITIVE, TYPE, Line
from unstuck.repair.java.site import Site, offer

_OPERAND = r"[\w.]+(?:\([^()]*\)|\[[^]]*\])*"
_HEADER = rf"^\s*(?:(?:public|private|protected|static|final)\s+)*(?:void|{TYPE})\s+\w+"
_COMPARISON = r"(?:[<>]=?|[=!]=)"


class Slip(NamedTuple):
    """Every match of the pattern on the line is rewritten. In a title, `{}` is the first match's new text."""

    rule: str
    prior: float
    title: str
    pattern: str
    template: str


_SLIPS = (
    Slip("operator", 0.9, "Write `{}`", r"(?<=[\w\]] )=([*/])", r"\1="),
    Slip("stars-power", 0.9, "Use `Math.pow`", rf"({_OPERAND}) *\*\* *({_OPERAND})", r"Math.pow(\1, \2)"),
    Slip(
        "multiply", 0.9, "Multiply with `*`", r"(?<![\w.])(\d+(?:\.\d+)?)(?=\(|[a-ce-kmn-wyz]\b|[A-Za-z]{2})", r"\1 * "
    ),
    Slip("multiply", 0.7, "Multiply with `*`", r"(?<=[\w)] )x(?= [\w(])", "*"),
    Slip(
        "repeat-subject",
        0.95,
        "Say what the second comparison is about",
        rf"({_OPERAND})( *{_COMPARISON} *[^&|]+(?:&&|\|\|) *)(?={_COMPARISON})",
        r"\1\2\1 ",
    ),
    Slip("else", 0.9, "Write a plain `else`", r"\belse *(?:if *)?(?:\( *\) *)?(?=\{)", "else "),
    Slip(
        "condition-brackets",
        0.94,
        "Put the loop's header in parentheses",
        r"\b(for) +(?!\()(.*?\S) *(\{|$)",
        r"\1 (\2) \3",
    ),
    Slip("for-each", 0.96, "Write `:` in a for-each loop", r"(for *\(\S+ +\w+ +)(?:in|of)\b", r"\1:"),
    Slip("for-each", 0.96, "Write `:` in a for-each loop", r"(for *\(\S+ +\w+ *);(?= *[\w.()]+\))", r"\1:"),
    Slip("for-each", 0.9, "Write `for`", r"\bforeach\b", "for"),
    Slip("case-colon", 0.97, "End the case with `:`", r"^(\s*(?:case [^:;]*[^:;\s]|default));?(?= *$)", r"\1:"),
    Slip(
        "local-modifier",
        0.9,
        "Remove the modifier from the local variable",
        rf"(?:(?:public|private|protected|static) +)+(?=(?:final +)?{TYPE} +\w+ *[=;])",
        "",
    ),
    Slip(
        "array-brackets",
        0.93,
        "Name the array without `[]`",
        rf"\b(?!{PRIMITIVE}\b)([a-z]\w*)\[\](?= *[-+*/),;.=<>])",
        r"\1",
    ),
    Slip("array-brackets", 0.93, "Write `length` without brackets", r"\.length\[\]", ".length"),
    Slip("array-size", 0.95, "Give the size in square brackets", rf"(new +{PRIMITIVE}) *\((.+)\)(?=;)", r"\1[\2]"),
    Slip("array-size", 0.9, "Leave the size out: the values give it", r"(new +\w+ *)\[[^]]+\](?= *\{)", r"\1[]"),
    Slip("array-size", 0.93, "Give the size after `new`", rf"\b({PRIMITIVE}|[A-Z]\w*)\[[^]]+\]( +\w+ *=)", r"\1[]\2"),
    Slip(
        "array-size",
        0.93,
        "Create the array with `new`",
        rf"\b({PRIMITIVE}|[A-Z]\w*)\[([^]]+)\] +(\w+) *;",
        r"\1[] \3 = new \1[\2];",
    ),
    Slip(
        "array-size",
        0.93,
        "Create the array with `new`",
        rf"^(\s*)({PRIMITIVE}|[A-Z]\w*) +(\w+)\[([^]]+)\] *;",
        r"\1\2[] \3 = new \2[\4];",
    ),
    Slip("array-size", 0.9, "Leave the size out of the declaration", rf"^(\s*{TYPE} +\w+)\[[^]]+\](?= *=)", r"\1[]"),
    Slip(
        "new",
        0.96,
        "Create the array with `new`",
        rf"(= *|return +)(?=(?:{PRIMITIVE}|[A-Z]\w*)(?:\[|<.*>\())",
        r"\1new ",
    ),
    Slip("array-values", 0.95, "List the values in braces", r"(\] *\w+ *= *)[\[(](.*,.*)[\])](?= *;)", r"\1{\2}"),
    Slip("array-values", 0.9, "List the values in braces", r"(\] *\w+ *= *)([^{(\[ ].*,.*?)(?= *;)", r"\1{\2}"),
    Slip(
        "constructor-brackets",
        0.9,
        "Call the constructor with `()`",
        r"(new +[A-Z]\w*(?:<[\w<>, ]*>)?)(?= *[;),])",
        r"\1()",
    ),
    Slip(
        "cast-brackets",
        0.92,
        "Write the cast as `{}`",
        rf"(?<=[=(+*/-] )({PRIMITIVE}) *(?=\([\w.]+\))\(([\w.]+)\)",
        r"(\1) \2",
    ),
    Slip(
        "cast-brackets",
        0.9,
        "Write the cast in parentheses",
        rf"(?:(?<=[=(+*/-] )|(?<=return ))({PRIMITIVE}) *(?=[(\w])",
        r"(\1) ",
    ),
    Slip("class-name", 0.96, "Write `Integer`", r"\bint(?=\.[A-Za-z])", "Integer"),
    Slip("class-name", 0.96, "Write `Double`", r"\bdouble(?=\.[A-Za-z])", "Double"),
    Slip("class-name", 0.96, "Write `Character`", r"\bchar(?=\.[A-Za-z])", "Character"),
    Slip("method-brackets", 0.9, "Add `()` after the method's name", rf"({_HEADER})(?= *(?:\{{|$))", r"\1()"),
    Slip("class-brackets", 0.96, "Remove the `()` after the class's name", r"(\bclass +\w+) *\(\)", r"\1"),
    Slip(
        "extra-semicolon",
        0.95,
        "Remove the `;` before the body",
        rf"((?:{_HEADER} *\(.*\)|\bclass +\w+) *);(?= *\{{)",
        r"\1",
    ),
    Slip("stray-dot", 0.9, "Remove the stray `.`", r"(?<=[\w)\]])\.(?= *[(\[;)])|(?<=\.)\.(?=[A-Za-z])", ""),
    Slip("stray-dot", 0.9, "Remove the stray `.`", r"\bnew\.", "new "),
    Slip(
        "print-brackets",
        0.95,
        "Put what is printed in parentheses",
        r"(\.print(?:ln|f)?) *([^ (;l.f].*?)(?=;)",
        r"\1(\2)",
    ),
    Slip("join", 0.95, "Join the pieces with `+`", r'(?<!printf\()(?<!format\()("_*") *(?=[\w("])', r"\1 + "),
    Slip("join", 0.95, "Join the pieces with `+`", r'(?<=[\w)\]])(?<!return)(?<!case)(?<!_) *("_*")', r" + \1"),
    Slip(
        "stray-operator",
        0.5,
        "Remove the operator that has nothing after it",
        r"(?<![-+]) *[-*/%] *(?=[);\]])",
        "",
    ),
    Slip("stray-operator", 0.8, "Remove the operator that has nothing before it", r"(?<=\() *(?:[*/%,]|&&|\|\|) *", ""),
    Slip("stray-operator", 0.8, "Remove the repeated operator", r"(?<= )([*/%=,]) +\1(?= )", r"\1"),
    Slip("assign", 0.95, "Assign with `=`", rf"^(\s*(?:for *\()?(?:[\w<>\[\], ]+ +)?{_OPERAND} *)(?:==|:=)", r"\1="),
    Slip(
        "assign",
        0.9,
        "Add the missing `=`",
        rf"^(\s*(?:for *\()?(?:[a-z]+ +)*?{TYPE} +\w+) +(?=[\w\"'({{-].*;)",
        r"\1 = ",
    ),
    Slip(
        "update",
        0.9,
        "Change the variable with `{}`",
        r"((?:^|[;)])\s*[\w.\[\]]+) *([-+]) *1?(?= *(?:; *$|\) *\{?\s*$))",
        r"\1\2\2",
    ),
    Slip(
        "update",
        0.8,
        "Store the result with `{}`",
        rf"((?:^|[;)])\s*{_OPERAND} *)([-+*/%])(?= *[\w(\"'][^;]*(?:; *$|\) *\{{?\s*$))",
        r"\1\2=",
    ),
    Slip(
        "assign",
        0.85,
        "Add the missing `=`",
        rf"^(\s*(?:this\.\w+|[a-z]\w*\[.*\]|(?!return|throw|case|else|new|void|{PRIMITIVE}\b)[a-z]\w*))"
        r" +(?=[\w\"'].*;)",
        r"\1 = ",
    ),
    Slip(
        "array-values",
        0.95,
        "Close the list of values with `}`",
        r"(= *(?:new [\w\[\] ]+)?\{(?:[^{};]|\{[^{};]*\})*)(?=;)",
        r"\1}",
    ),
    Slip(
        "typed-use", 0.95, "Use the variable without its type", rf"^(\s*){TYPE} +(?=\w+ *(?:[-+*/%]=|\+\+|--))", r"\1"
    ),
    Slip("typed-use", 0.9, "Call the method without its return type", rf"^(\s*)(?:void|{TYPE}) +(?=\w+\(.*\);)", r"\1"),
    Slip("update", 0.82, "Store the result in the variable", r"^(\s*)([\w.]+)(?= *[*/%] *[\w(][^;=]*;$)", r"\1\2 = \2"),
    Slip(
        "update", 0.4, "Store the result in the variable", r"^(\s*)([\w.]+)(?= *[-+] *[\w(\"'][^;=]*;$)", r"\1\2 = \2"
    ),
    Slip("comma", 0.92, "Separate the arguments with `,`", r"^(?!\s*for\b)(.*\w\([^();]+);(?=[^;]+\))", r"\1,"),
    Slip("comma", 0.92, "Separate the values with `,`", r"([{,] *[\w.\"']+)(?= +[\w.\"']+ *[,}])", r"\1,"),
    Slip("operator", 0.9, "Divide with `/`", r"(?<=[\w) ])\\(?= *[\w(])(?![nt]\b)", "/"),
    Slip("multiply", 0.55, "Multiply with `*`", r"(= [^;{,]*?\b(?!new\b)[a-z]\w*)(?= +\d[\d.]* *[;)])", r"\1 *"),
    Slip("modifier", 0.95, "Remove the repeated modifier", r"\b(public|private|static|final) +\1\b", r"\1"),
    Slip("two-indices", 0.95, "Give each index its own brackets", r"(\w\[[^][(),]+), *(?=[^][(),]+\])", r"\1]["),
    Slip("typed-use", 0.95, "Use the field without its type", rf"^(\s*){TYPE} +(?=this\.)", r"\1"),
    Slip(
        "quote",
        0.85,
        "Put the text in quotes",
        r"((?:\.print(?:ln)?|Exception)\()([A-Z][a-z]*[:,]? [\w ,.!?:]*|[A-Z][a-z]*[:!?] ?)(?=\);| \+)",
        r'\1"\2"',
    ),
)


def slips(site: Site) -> Iterator[Candidate]:
    line = Line(site.document, site.document.lines.line_of(site.error.start))
    for rule, prior, title, pattern, template in _SLIPS:
        if matches := list(re.finditer(pattern, line.code)):
            edits = [edit for found in matches for edit in line.rewrite(found, template)]
            yield offer(rule, prior, title.replace("{}", line.expand(matches[0], template).strip("; \t")), *edits)
    yield from gaps.fill(site, line)
