"""Habits from C, C++, C# and Python, and other syntax that reads well but is not Java."""

import re
from collections.abc import Iterator
from itertools import takewhile

from unstuck.analysis.java.line import HEADER, PRIMITIVE, TYPE
from unstuck.analysis.java.nodes import children, enclosing
from unstuck.mistakes.java.blame import REWORDS, UNKNOWN, blamed, line_of, rewritten
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, LIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.splice import remove

_LIBRARY = {
    r"(?:System\.)?Console\.WriteLine": "System.out.println",
    r"(?:System\.)?Console\.Write": "System.out.print",
    r"console\.log": "System.out.println",
    r"(?:Convert\.ToInt32|(?:int|Int32)\.Parse)": "Integer.parseInt",
    r"(?:Convert\.ToDouble|double\.Parse)": "Double.parseDouble",
    r"System\.(Math|String)(?=\.)": r"\1",
    r"Convert\.ToString": "String.valueOf",
    r"(?:int|Int32)\.MaxValue": "Integer.MAX_VALUE",
    r"(?:int|Int32)\.MinValue": "Integer.MIN_VALUE",
    r"[Ss]tring\.Empty": '""',
    r"[Ss]tring\.IsNullOrEmpty\((\w+)\)": r"(\1 == null || \1.isEmpty())",
    r"(\w+)\.GetLength\(0\)": r"\1.length",
    r"(\w+)\.GetLength\(1\)": r"\1[0].length",
}
_WORDS = {
    rf"const(?= +{TYPE} )": "final",
    r"unsigned +(int|long|short|char)": r"\1",
    r"unsigned(?= +\w+ *[=;,)])": "int",
    r"long +(?:long(?: +int)?|int)": "long",
    rf"({PRIMITIVE}) *\* *(?=[a-z]\w* *[=,)])": r"\1[] ",
    rf"({PRIMITIVE}|String) *& *(?=[a-z]\w* *[,)])": r"\1 ",
    r"\|(?=\w)([\w -]+)(?<! )\|(?![|\w])": r"Math.abs(\1)",
    r"then +(?=return|\{|\w+ *=)": "",
    r"(?<=[\w)\]] )(?:is +not|not +equals?|not *==?)(?= +[\w'-])": "!=",
    r"(?:(?<=return )|(?<=[^=!<>]= ))([^;{}]+?) +if +([^;{}]+?) +else +([^;{}]+)(?=;)": r"\2 ? \1 : \3",
    r"(?<=[\w)\]] )(?:is|equals)(?= +(?!not\b)[\w'-])": "==",
    r"(\w+)\[([^][:?]+):([^][:?]+)\]": r"\1.substring(\2, \3)",
    r"(\w+)\[([^][:?]+):\]": r"\1.substring(\2)",
    r"(\w+)\[:([^][:?]+)\]": r"\1.substring(0, \2)",
    r"(catch *\(\w+)(?=\))": r"\1 e",
    r"(this)->": r"\1.",
    r"(class +\w+ *):(?: *public)?": r"\1extends",
    r"(\w+)\(void\)": r"\1()",
}


@mistake(
    SYNTAX,
    *UNKNOWN,
    says=("`{old}` is not how Java writes this. In Java it is `{new}`.", "Java has no `{old}`."),
    hint="Part of this line is written as in another language.",
    title=("Change `{old}` to `{new}`", "Remove `{old}`"),
    exempt=REWORDS,
    example=[
        '«Console.WriteLine¦System.out.println»("hi");',
        "a = «int.MaxValue¦Integer.MAX_VALUE»;",
        "a = «|a - b|¦Math.abs(a - b)»;",
        "int[][] g = {{1}};\na = g«.GetLength(1)¦[0].length»;",
        "if (a «is not¦!=» b) a++;",
        "a = «1 if a > b else 2¦a > b ? 1 : 2»;",
        'String s = "abc";\ns = s«[1:2]¦.substring(1, 2)»;',
        "«const¦final» int size = 3;",
        "«unsigned ¦»int size = 3;",
        '«cout << "a: " << a << endl¦System.out.println("a: " + a)»;',
        "static int first(«int *¦int[] »all) { return all[0]; }",
    ],
)
def habit_from_another_language(site: Site) -> Iterator[Reading]:
    for pattern, template in (_LIBRARY | (_WORDS if site.syntax else {})).items():
        yield from rewritten(site, CERTAIN, rf"(?<![\w.|]){pattern}(?<!Write(?=L))", template)
    line = line_of(site)
    if found := re.search(r"(?:std::)?cout *<<(.*?)( *<< *(?:std::)?endl)? *(?=;)", line.code):
        pieces = re.sub(r" *<< *", " + ", line.expand(found, r"\1").strip())
        new = f"System.out.{'println' if found[2] else 'print'}({pieces})"
        yield Reading((line.replace(found, 0, new),), CERTAIN, old="cout <<", new=new.partition("(")[0] + "(...)")


@mistake(
    SYNTAX,
    says="Java has no `range`. A loop that counts is written `{new}`.",
    hint="Java has no `range`. How does its `for` count?",
    title="Write `{new}`",
    exempt=REWORDS,
    example=[
        "for «i in range(10)¦(int i = 0; i < 10; i++)» {\n    a += i;\n}",
        "for («i in range(1, b)¦int i = 1; i < b; i++») a += i;",
    ],
)
def loop_over_a_range(site: Site) -> Iterator[Reading]:
    line, bound = line_of(site), r"((?:[^(),]|\([^()]*\))+)"
    header = rf"\bfor *(\()? *(?:int +)?(\w+) *(?: in |:) *range\((?:{bound}, *)?{bound}\)(?(1) *\))"
    if found := re.search(header, line.code):
        new = line.expand(found, rf"for (int \2 = {found[3] or 0}; \2 < \4; \2++)")
        yield Reading((line.replace(found, 0, new),), CERTAIN, reach=site.code.end_of_next_block(site.at), new=new)


@mistake(
    SYNTAX,
    "illegal-character",
    "undeclared-name",
    says="`{old}` is from another language. Java needs no such line; it has `import` for its own classes.",
    hint="This line is from another language.",
    title="Remove this line",
    exempt=REWORDS,
    example=[
        "«using System;\n¦»class Main { }",
        "«#include <stdio.h>\n¦»class Main { }",
        "«import math;\n¦»class Main { }",
    ],
)
def line_from_another_language(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    if found := re.fullmatch(r"\s*(using [\w. ]+;|#\s*include.*|import [Mm]ath;?)", line.code):
        edit = remove(site.document, line.start + found.start(1), line.start + found.end(1))
        yield Reading((edit,), CERTAIN, reach=edit.end, old=found[1])


@mistake(
    SYNTAX,
    says="Java has no default values for parameters. Leave `{old}` out, and pass the value in each call.",
    hint="Java has no default values for parameters.",
    title="Remove the default value `{old}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH),
    example="static int times(int n, int by« = 2¦») {\nreturn n * by;\n}",
)
def default_argument(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    if header := re.match(rf"(?:{HEADER}|\s*(?:public +)?[A-Z]\w*) *\((?=\s*{TYPE} +\w)[^()]*\)", line.code):
        defaults = list(re.compile(r" *=[^,)]+").finditer(line.code, 0, header.end()))
        if edits := tuple(line.replace(found, 0, "") for found in defaults):
            is_called = site.code.uses[site.code[site.code.parent(site.at) - 1]] > 1
            old, reach = line.expand(defaults[0], r"\0").strip(), len(site.document.text)
            yield Reading(edits, CERTAIN, reach=reach, guess=is_called, old=old)


@mistake(
    SYNTAX,
    "not-assignable",
    says="`? :` chooses between two values, and cannot be a statement or hold one. Write `{new}`.",
    hint="A conditional expression chooses between two values. It cannot be a statement, or hold one.",
    title="Write `{new}`",
    exempt=(*REWORDS, Guard.DROPS_CONTROL),
    example=[
        "«a > b ? a++ : b++¦if (a > b) a++; else b++»;",
        "«a > b ? b = 1 : b = 2¦b = a > b ? 1 : 2»;",
        "static int most() {\n«(a > b) ? return a : return b¦return (a > b) ? a : b»;\n}",
        "static int most() {\nreturn a > b ? «return ¦»a : «return ¦»b;\n}",
        "static int most() {\n«if¦return» (a > b) ? a : b;\n}",
        "static int most() {\nreturn «if ¦»(a > b) ? a : b;\n}",
    ],
)
def conditional_as_a_statement(site: Site) -> Iterator[Reading]:
    if "?" not in (code := line_of(site).code):
        return
    start = r"(?:(?<=^)|(?<=\s))(?<![\w=(,&|?:] )(?:if *(?=\())?(?!return\b)([^\s?;][^?;]*?) *\? *"
    action = r"[^?:;]*(?:\+\+|--|[^=!<>]=[^=?:;][^?:;]*?|print\w*\(.*\))"
    if re.search(r"\breturn\b[^;?]*\? *return\b", code):
        yield from rewritten(site, CERTAIN, r"\b(return [^;?]*\? *)return +([^;]+?: *)(?:return +)?([^;]+)", r"\1\2\3")
    elif re.search(r"\? *return\b", code):
        yield from rewritten(
            site, CERTAIN, rf"{start}return +([^;]+?);? *: *(?:return +)?([^;]+)", r"return \1 ? \2 : \3"
        )
    elif re.search(r"\? *(\w+) *=[^=].*: *\1 *=[^=]", code):
        yield from rewritten(site, VERY_LIKELY, rf"{start}(\w+) *= *([^;]+?) *: *\2 *= *([^;]+)", r"\2 = \1 ? \3 : \4")
    elif re.search(rf"\? *{action} *: *{action} *;", code) and not re.match(r"[^?]*[^=!<>]=[^=]", code):
        template = r"if \1 \2; else \3" if re.search(r"^\s*(if *)?\([^()]*\) *\?", code) else r"if (\1) \2; else \3"
        yield from rewritten(site, VERY_LIKELY, rf"{start}({action}) *: *({action})(?= *;)", template)
    else:
        yield from rewritten(site, LIKELY, r"\b(?:return +)?if *(\(.*\) *\?[^;]*:[^;]*)(?=;)", r"return \1")


@mistake(
    "declaration-as-body",
    says="A declaration cannot be the whole body of an `if` or a loop. `{here}` exists already, so leave out the type.",
    hint="A declaration cannot be the whole body of an `if` or a loop. Do you need a new `{here}`?",
    title="Assign to the existing `{here}`",
    exempt=(Guard.DROPS_WORDS,),
    example="int c = 0;\nif (a > b) «int ¦»c = 1;",
)
def declaration_as_a_body(site: Site) -> Iterator[Reading]:
    earlier = [
        each for each in site.code.declared.get(site.word, ()) if each.start < site.diagnostic.start <= each.scope[1]
    ]
    if earlier and site.code[site.at + 1] == "=":
        yield Reading(site.edit.remove(site.at - 1), CERTAIN)


@mistake(
    "declaration-as-body",
    says="Without braces, only one statement belongs to line {line}, and it cannot be a declaration. Put braces "
    "around the indented lines.",
    hint="Which statements belong to line {line}? Indentation does not decide it.",
    title="Put braces around the indented lines",
    example="for (int i = 0; i < 3; i++)«¦ {»\n    int twice = 2 * i;\n    a += twice;«¦\n}»\nb = a;",
)
def body_without_braces(site: Site) -> Iterator[Reading]:
    java, node = blamed(site)
    declaration = enclosing(node, "local_variable_declaration")
    if declaration and (owner := declaration.parent) and (header := declaration.prev_sibling):
        following = [each for each in children(owner.parent) if each.start_byte > owner.start_byte]
        if body := list(takewhile(lambda each: java.indent(each) > java.indent(owner), following)):
            edits = java.after(header, " {") + java.after(body[-1], java.new_line(owner) + "}")
            yield Reading(edits, CERTAIN, line=java.line(header))
