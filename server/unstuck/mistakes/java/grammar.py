"""Syntax errors that are particular to Java. The tree is broken here, so these read the blamed line as text."""

import re
from collections.abc import Iterator

from unstuck.analysis.java.library import BOXES
from unstuck.analysis.java.line import HEADER, OPERAND, PRIMITIVE, TYPE
from unstuck.mistakes.java.blame import REWORDS, line_of, rewritten
from unstuck.mistakes.mistake import SYNTAX, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site

_ELEMENT = rf"(?:{PRIMITIVE}|[A-Z]\w*)"
_SUM = re.compile(rf"{OPERAND}(?: *[-+] *{OPERAND})+(?= *[);+])")
_STATEMENT_END = r"(?:; *\}? *$|\) *(?:[{\w]|$))"


@mistake(
    SYNTAX,
    says="A for-each loop is written `for (type name : values)`.",
    hint="Compare this loop's header with the way that Java writes a for-each loop.",
    title="Write it as a `for` with `:`",
    exempt=REWORDS,
    example=["for (String s «in¦:» args) { }", "«foreach (String s in¦for (String s :» args) { }"],
)
def for_each_from_another_language(site: Site) -> Iterator[Reading]:
    yield from rewritten(site, CERTAIN, r"\bfor(?:each)?( *\(\S+ +\w+ +)(?:in|of)\b", r"for\1:")
    yield from rewritten(site, VERY_LIKELY, r"(for *\(\S+ +\w+ *)[;=](?= *[\w.()]+\)(?!.*;.*;.*\)))", r"\1:")


@mistake(
    SYNTAX,
    says="An array's size goes after `new`, or else its values are listed in braces. Write `{new}`, not `{old}`.",
    hint="Look at where, and how, this array is given its size.",
    title="Write `{new}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_MUCH),
    example=[
        "int[«3¦»] c = new int[3];",
        "«int c[3]¦int[] c = new int[3]»;",
        "int[] c = new int«(3)¦[3]»;",
        "int c[«2¦»] = {1, 2};",
        "int[][] c = new int«[2][2]¦[][]» {{1, 2}, {3, 4}};",
        "«int g[2][3]¦int[][] g = new int[2][3]»;",
    ],
)
def array_size_misplaced(site: Site) -> Iterator[Reading]:
    sized = r"(?:\[(?! *,)[^][]+\])+"
    yield from rewritten(site, CERTAIN, rf"(new +{PRIMITIVE}) *\((.+)\)(?=;)", r"\1[\2]")
    yield from rewritten(site, CERTAIN, rf"(new +(?:{PRIMITIVE}|String))(?= *\{{)", r"\1[]")
    if not (found := re.search(sized, line_of(site).code)):
        return
    empty = "[]" * found[0].count("[")
    for pattern, template in (
        (rf"(new +\w+ *){sized}(?= *\{{)", rf"\1{empty}"),
        (rf"\b({_ELEMENT}){sized}( +\w+)(?= *[=,)])", rf"\1{empty}\2"),
        (rf"\b({_ELEMENT})({sized}) +(\w+)(?= *;)", rf"\1{empty} \3 = new \1\2"),
        (rf"\b({_ELEMENT}) +(\w+)({sized})(?= *;)", rf"\1{empty} \2 = new \1\3"),
        (rf"\b({_ELEMENT} +\w+){sized}(?= *= *(?:\{{|new\b))", rf"\1{empty}"),
    ):
        yield from rewritten(site, CERTAIN, pattern, template)


@mistake(
    SYNTAX,
    says="An array or an object is made with `new`. Put it before `{type}`.",
    hint="One word is missing for making an array or an object.",
    title="Create it with `new`",
    example=["int[] c = «¦new »int[3];", "List<String> all = «¦new »ArrayList<>();"],
)
def array_without_new(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    if found := re.search(rf"(?:= *|return +)((?:{PRIMITIVE}|String)(?=\[(?!\] *\w))|[A-Z]\w*(?=<.*>\())", line.code):
        yield Reading((line.insert(found.start(1), "new "),), CERTAIN, type=found[1])


@mistake(
    SYNTAX,
    says="An array's values are listed between `{{` and `}}`.",
    hint="Look at what encloses the values of this array.",
    title="Put the values between braces",
    example=["int[] c = «[1, 2]¦{1, 2}»;", "int[][] g = {{1}, {2}«¦}»;"],
)
def array_values_without_braces(site: Site) -> Iterator[Reading]:
    yield from rewritten(site, CERTAIN, r"(\] *\w+ *= *|\w\[\] *= *)[\[(](.*,.*)[\])](?= *;)", r"\1{\2}")
    yield from rewritten(site, VERY_LIKELY, r"(\] *\w+ *= *)(?!new\b)([^{(\[ ][^()]*,.*?)(?= *;)", r"\1{\2}")
    yield from rewritten(site, CERTAIN, r"(new +\w+ *\[\] *)[\[(](.*,.*)[\])](?= *;)", r"\1{\2}")
    yield from rewritten(site, CERTAIN, r"(= *(?:new [\w\[\] ]+)?\{(?:[^{};]|\{[^{};]*\})*)(?=;)", r"\1}")


@mistake(
    SYNTAX,
    says="Each index of an array has its own brackets: `[row][column]`.",
    hint="Look at how the two indices of this array are written.",
    title="Give each index its own brackets",
    example="int[][] g = {{1}};\nint x = g[0«, ¦][»0];",
)
def two_indices_in_one_bracket(site: Site) -> Iterator[Reading]:
    yield from rewritten(site, CERTAIN, r"(\w\[[^][(),]*), *(?=[^][(),]*\])", r"\1][")


@mistake(
    SYNTAX,
    says="A method or constructor needs parentheses after its name. Write `{new}`.",
    hint="Something must follow the name of every method and constructor.",
    title="Write `{new}`",
    example=[
        "Random r = new Random«¦()»;",
        "static int one«¦()» {\nreturn 1;\n}",
        'System.out.println«¦(»"hi"«¦)»;',
        "System.out.println«¦()»;",
    ],
)
def parentheses_left_out(site: Site) -> Iterator[Reading]:
    yield from rewritten(site, VERY_LIKELY, r"(new +[A-Z]\w*(?:<[\w<>, ]*>)?)(?= *[;),])", r"\1()")
    yield from rewritten(site, VERY_LIKELY, rf"({HEADER})(?= *\{{)", r"\1()")
    yield from rewritten(site, CERTAIN, r"(\bprint(?:ln|f)?)\b *(?:= *)?([^ (;.=].*?)(?=;)", r"\1(\2)")
    yield from rewritten(site, EVEN, r"^\s*((?!this\.)[\w.]+\.[a-z]\w*)(?=;)", r"\0()")


@mistake(
    SYNTAX,
    says="A class has no parentheses after its name; only methods do.",
    hint="This header starts a class, but looks like a method's.",
    title="Remove the `()` after the class's name",
    example="class Main«()¦» { }",
)
def parentheses_after_a_class(site: Site) -> Iterator[Reading]:
    yield from rewritten(site, CERTAIN, r"(\bclass +\w+) *\(\)", r"\1")


@mistake(
    SYNTAX,
    says="`{old}` is not a class, so it has no methods or constants. They are in `{new}`.",
    hint="`{old}` is not a class, so it has no methods or constants. Which class stands for it?",
    title="Change `{old}` to `{new}`",
    example='int n = «int¦Integer».parseInt("1");',
)
def primitive_for_its_class(site: Site) -> Iterator[Reading]:
    for name, box in BOXES.items():
        yield from rewritten(site, CERTAIN, rf"\b{name}(?=\.(?!class\b)[A-Za-z])", box)


@mistake(
    SYNTAX,
    says="The pieces of a text are joined with `+`, which is missing here.",
    hint="Two pieces of this text stand side by side, with nothing to join them.",
    title="Join the pieces with `+`",
    example=[
        'String s = "one"«¦ +»\n"two";',
        'System.out.println("a is " «¦+ »a);',
        'System.out.println("a" + a «¦+ »" more");',
        'System.out.println("Sum: " «¦+ (»a + b«¦)»);',
    ],
)
def text_not_joined(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    gaps = [
        found.end()
        for found in re.finditer(r'"_*" *(?=[\w("])|(?<!return)(?<!case)(?<=[\w)\]])(?<!_) *(?="_*")', line.code)
        if line.code[: found.start()].count('"') % 2 == 0 and not line.code[: found.start()].endswith(("f(", "mat("))
    ]
    code, at = site.code, site.gap
    if code.kind(at) == "string" and code.starts_line(at) and code.ends_value(at - 1):
        yield Reading(site.edit.insert(at, "+"), CERTAIN)
    if gaps and line.code.count('"') % 2 == 0:
        edits = []
        for gap in gaps:
            joint = "+ " if line.code[gap - 1] == " " else " + "
            if total := _SUM.match(line.code, gap):
                edits += [line.insert(gap, f"{joint}("), line.insert(total.end(), ")")]
            else:
                edits.append(line.insert(gap, joint))
        title = "Join the pieces with `+`, and put the sum in parentheses" if len(edits) > len(gaps) else ()
        yield Reading(tuple(edits), VERY_LIKELY, title=title)


@mistake(
    SYNTAX,
    says="This is meant to store a value, which takes a single `=`: `{new}`.",
    hint="This looks as if it should store a value. Which sign does that?",
    title="Assign with `=`",
    example=[
        "a «==¦=» 2;",
        "static int f() {\nif (a > 2) b «==¦=» 5;\nreturn b;\n}",
        "int n «¦= »1;",
        "static int moves «¦= »0;",
    ],
)
def assignment_without_its_sign(site: Site) -> Iterator[Reading]:
    variable = rf"this\.\w+|[a-z]\w*\[.*\]|(?!return|throw|case|else|new|void|import|{PRIMITIVE}\b)[a-z]\w*"
    start = r"(?:^\s*(?:for *\()?|(?:\bif *\(.*\)|\belse|\{) *)"
    yield from rewritten(site, VERY_LIKELY, rf"({start}(?:{TYPE} +)?{OPERAND} *)==([^;&|?]*;)", r"\1=\2")
    yield from rewritten(site, LIKELY, rf"^(\s*(?:for *\()?(?:[a-z]+ +)*?{TYPE} +\w+) +([\w\"'{{-][^;=]*;)", r"\1 = \2")
    yield from rewritten(site, POSSIBLE, rf"^(\s*(?:{variable})) +([\w\"'][^;=]*;)", r"\1 = \2")


@mistake(
    "not-a-statement",
    "missing-expression",
    says="This works out a value and throws it away. To keep it, write `{new}`.",
    hint="This works out a value and throws it away.",
    title="Write `{new}`",
    exempt=(Guard.DROPS_WORDS,),
    example=[
        "a« + 1¦++»;",
        "a «*¦*=» b;",
        "a «=*¦*=» 2;",
        "for (int i = 0; i < 9; i «+¦+=» 2) a++;",
        "for (int i = 0; i < 9; i«+¦++») a++;",
    ],
)
def result_not_stored(site: Site) -> Iterator[Reading]:
    start = rf"(?:(?<=[;){{])|^)(\s*{OPERAND})"
    yield from rewritten(site, VERY_LIKELY, rf"{start} *([-+]) *1?(?= *{_STATEMENT_END})", r"\1\2\2")
    # Outside a loop, the value may as well be meant for another variable.
    in_a_loop = not {"for", "while", "do"}.isdisjoint(site.code.texts[site.code.function(site.at) : site.at])
    calculation = rf"{start}( *[-+*/%])( *[\w(\"'][^;]*?)(?={_STATEMENT_END})"
    yield from rewritten(site, LIKELY, calculation, r"\1\2=\3", guess=not in_a_loop)
    yield from rewritten(site, VERY_LIKELY, rf"{start}( *)=([*/])", r"\1\2\3=")


@mistake(
    SYNTAX,
    "not-assignable",
    says="`++` and `--` change a variable by one, and take no value. To change it by more, write `{new}`.",
    hint="`++` and `--` change a variable by one, and take no value.",
    title="Write `{new}`",
    example=["a «++¦+=» b;", "a «--=¦-=» 2;"],
)
def step_with_a_value(site: Site) -> Iterator[Reading]:
    yield from rewritten(site, VERY_LIKELY, rf"({OPERAND} *)([-+])\2=?( *{OPERAND})(?= *[;)])", r"\1\2=\3")


@mistake(
    SYNTAX,
    says="A type is written only where something is declared. Leave out `{old}` here.",
    hint="This line uses something that exists already, but starts like a declaration.",
    title="Leave out the type",
    exempt=(Guard.DROPS_WORDS,),
    example=[
        "«int ¦»a += 2;",
        "int[] c = {1};\n«int ¦»c[0] = 2;",
        "private int n;\nMain(int n) {\n«int ¦»this.n = n;\n}",
    ],
)
def type_before_a_statement(site: Site) -> Iterator[Reading]:
    yield from rewritten(site, VERY_LIKELY, rf"^(\s*){TYPE} +(?=\w+ *(?:[-+*/%]=|\+\+|--)|this\.)", r"\1")
    yield from rewritten(site, VERY_LIKELY, rf"^(\s*){TYPE} +(?=\w+(?:\[[^][]+\]|\.\w+)+ *=(?! *(?:\{{|new\b)))", r"\1")
    if site.code.function(site.at) >= 0:
        yield from rewritten(site, LIKELY, rf"^(\s*)(?:void|{TYPE}) +(?=\w+\(.*\);)", r"\1")


@mistake(
    SYNTAX,
    "repeated-modifier",
    "wrong-modifier",
    says="`{word}` cannot stand here: it is for the fields and methods of a class, and is written once.",
    hint="One of the words in front of this declaration cannot stand here.",
    title="Remove `{word}`",
    exempt=(Guard.DROPS_WORDS,),
    example=["int c;\n«private ¦»int n = 1;", "class Main { public «public ¦»int size; }"],
)
def modifier_out_of_place(site: Site) -> Iterator[Reading]:
    line, code = line_of(site), site.code
    found = re.search(rf"((?:public|private|protected|static) +)+(?=(?:final +)?{TYPE} +\w+ *[=;,])", line.code)
    if site.kind == "repeated-modifier" and site.word:
        yield Reading(site.edit.remove(site.at), CERTAIN, word=site.word)
    elif found and code.function(site.at) >= 0 and code.brace_balance == 0:
        reach = len(site.document.text)
        yield Reading((line.replace(found, 0, ""),), VERY_LIKELY, reach=reach, word=found[0].strip())


@mistake(
    SYNTAX,
    says='Without quotes, Java reads these words as code. Text goes between `"` marks.',
    hint="Java reads these words as code. Are they meant as text?",
    title="Put the text in quotes",
    example=['System.out.println(«¦"»Hello there«¦"»);', 'throw new IllegalStateException(«¦"»Not ready yet«¦"»);'],
)
def sentence_without_quotes(site: Site) -> Iterator[Reading]:
    sentence = r"[A-Z][a-z]*[:,]? [\w ,.!?:]*|[A-Z][a-z]*[:!?] ?"
    yield from rewritten(site, VERY_LIKELY, rf"((?:\.print(?:ln)?|Exception)\()({sentence})(?=\);| \+)", r'\1"\2"')


@mistake(
    "unknown-escape",
    says="A `\\` in quotes starts a code such as `\\n`. A backslash itself is written `\\\\`.",
    hint="A backslash in quotes starts a code, and this one is not known.",
    title="Write each backslash as `\\\\`",
    example='String path = "C:«¦\\»\\dir";',
)
def lone_backslash(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    lone = [found for found in re.finditer(r"\\(.)", line.text) if found[1] not in "\\\"'"]
    if lone and not line.text.endswith("\\"):
        kept = [found for found in lone if found[1] != "n" or line.text[found.end() : found.end() + 1] != '"']
        yield Reading(tuple(line.insert(found.start(), "\\") for found in kept or lone), VERY_LIKELY)


@mistake(
    "empty-character",
    says='Single quotes hold exactly one character. An empty text is written `""`.',
    hint="Single quotes hold exactly one character. What kind of value is needed here?",
    title='Write the empty text as `""`',
    example=["String s = «''¦\"\"»;", "args[0] = args[0].replace(«'a', ''¦\"a\", \"\"»);"],
)
def empty_text_in_single_quotes(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    if found := re.search(r"replace\w*\( *(['\"](\\?.)['\"], *'')", line.text):
        yield Reading((line.replace(found, 1, f'"{found[2]}", ""'),), CERTAIN)
    elif found := re.search("''(?!')", line.text):
        is_text = re.search(r"\bString\b|\+ *''|'' *\+|equals\(''|return", line.text) and "char " not in line.text
        yield Reading((line.replace(found, 0, '""'),), VERY_LIKELY if is_text else POSSIBLE)


@mistake(
    SYNTAX,
    says="Empty brackets belong to an array's declaration. To give `{name}` a new array, write its name alone.",
    hint="`{name}` is already declared as an array. Look at how it is named here.",
    title="Remove the `[]` after `{name}`",
    example="int[] c;\nc«[]¦» = new int[3];",
)
def brackets_on_an_assigned_array(site: Site) -> Iterator[Reading]:
    line = line_of(site)
    found = re.match(r"\s*((?:this\.)?[a-z]\w*)((?:\[\])+) *= *new\b", line.code)
    if found and site.code.uses[found[1].removeprefix("this.")] > 1:
        yield Reading((line.replace(found, 2, ""),), CERTAIN, reach=line.start + len(line.text), name=found[1])


@mistake(
    SYNTAX,
    says="That is not how Java makes an object or an array. Write `{new}`.",
    hint="Compare this with the way that Java makes an object or an array.",
    title="Write `{new}`",
    example=[
        "Random dice«¦ = new Random»(7);",
        "Locale here = «¦new Locale»(args[0], args[1]);",
        "Locale here = new Locale«[args[0], args[1]]¦(args[0], args[1])»;",
        "int[] c = new «¦int»[3];",
    ],
)
def creation_misremembered(site: Site) -> Iterator[Reading]:
    if (
        site.code.function(site.at) >= 0
        and site.code[site.on_line.start + 1] not in site.code.texts[: site.on_line.start]
    ):
        yield from rewritten(site, LIKELY, r"(?<![\w.])([A-Z]\w*) +([a-z]\w*)(\(.*\))(?=;)", r"\1 \2 = new \1\3")
    yield from rewritten(site, VERY_LIKELY, r"\b([A-Z]\w*)( +\w+ *= *)(\([^()]*,[^()]*\))(?=;)", r"\1\2new \1\3")
    yield from rewritten(site, LIKELY, r"(new +(?!String)[A-Z]\w*)\[(.*,.*)\](?=;)", r"\1(\2)")
    yield from rewritten(site, CERTAIN, r"(\w+)((?:\[\])+ *\w+ *= *new) *(?=\[)", r"\1\2 \1")


@mistake(
    SYNTAX,
    says="A header with a start, a test and a step belongs to `for`; one with only a test, to `while`. Write `{new}`.",
    hint="Does this header have the parts that `{old}` takes?",
    title="Change `{old}` to `{new}`",
    exempt=(Guard.DROPS_WORDS, Guard.REDIRECTS_CALL, Guard.INVENTS_VALUE),
    example=["«if¦for» (int i = 0; i < 3; i++) a++;", "«for¦while» (a < 3) a++;"],
)
def header_of_another_loop(site: Site) -> Iterator[Reading]:
    yield from rewritten(site, CERTAIN, r"\b(?:if|while)(?= *\([^;()]*=[^;]*;[^;]+;[^;]+\) *(?:[{\w]|$))", "for")
    yield from rewritten(site, LIKELY, r"\bfor(?= *\([^;,:]*(?:[<>]|[!=]=)[^;,:]*\) *(?:[{\w]|$))", "while")


@mistake(
    SYNTAX,
    says="These words are in the wrong order, or run into each other. Write `{new}`.",
    hint="Compare the words at the start of this line with a line that works.",
    title="Write `{new}`",
    exempt=(Guard.DROPS_WORDS, Guard.DROPS_CONTROL),
    example=[
        "«new throw¦throw new» IllegalStateException();",
        "«return ¦»throw new IllegalStateException();",
        "public static «main void¦void main»(String[] args) { }",
        "public «void static¦static void» run() { }",
        "private int n;\nMain(int n) {\nthis« ¦.»n = n;\n}",
        "public «void ¦»int size() { return 1; }",
    ],
)
def words_out_of_order(site: Site) -> Iterator[Reading]:
    yield from rewritten(site, CERTAIN, r"\bnew +throw\b", "throw new")
    yield from rewritten(site, CERTAIN, r"\breturn +(return|throw)\b", r"\1")
    yield from rewritten(site, LIKELY, r"(?<=[(&|])( *)(\w+)!(?= *[)&|])", r"\1!\2")
    yield from rewritten(site, CERTAIN, rf"(?<=static )([a-z]\w*) +(void|{PRIMITIVE})(?= *\()", r"\2 \1")
    yield from rewritten(site, CERTAIN, rf"\b(void|{TYPE}) +(static|public|private)(?= +\w+ *[(=;])", r"\2 \1")
    yield from rewritten(site, VERY_LIKELY, r"\bthis +(?!instanceof)(\w+)", r"this.\1")
    yield from rewritten(site, LIKELY, rf"\bvoid +({TYPE} +\w+)(?= *\()", r"\1")
