"""Java that does not parse."""

from unstuck.explain.braces import block_name
from unstuck.explain.catalogue import ANY, SYNTAX, Advice, Mistakes, Site, message
from unstuck.explain.code import ASSIGNMENTS, COMPARISONS, CONTROL, OPERATORS, PRIMITIVES, Code

first, mistake = Mistakes(), Mistakes()
_ACCESS = ("public", "private", "protected", "static")
_TYPE_WORDS = ("class", "interface", "enum", "record")

MESSAGES = (
    message(
        "missing-semicolon",
        r"';' expected",
        says=(
            "Java expected this statement to end with `;` after `{before}`, but `{here}` comes next.",
            "A `;` is missing after `{before}`.",
        ),
        example="int c + 1;",
        syntax=True,
    ),
    message(
        "outside-class",
        r"class, (?:method, )?interface,(?: enum,)? or (?:enum|record) expected|class, method, or field",
        r"(?:unnamed|implicitly declared) classes|compact source file does not have main"
        r"|statement not expected outside",
        says="`{here}` is outside any class. Only `package`, then `import` lines, then classes can stand here.",
        example="class Main { }\nimport java.util.List;",
        syntax=True,
    ),
    message(
        "missing-expression",
        r"illegal start of expression",
        says=("A value should come after `{before}`, but `{here}` cannot start one.", "`{here}` cannot start a value."),
        example="a = return;",
        syntax=True,
    ),
    message(
        "not-a-statement",
        r"not a statement",
        says="`{expression}` does nothing on its own. "
        "A statement declares a variable, stores a value with `=`, or calls a method with `(...)`.",
        example="a;",
        syntax=True,
    ),
    message(
        "missing-name",
        r"<identifier> expected",
        says=("A name should come after `{before}`, but `{here}` is there instead.", "A name is missing here."),
        example="class Main { void 5() { } }",
        syntax=True,
    ),
    message(
        "missing-closing-parenthesis",
        r"'\)'(?: or ',')? expected|',', '\)', or '\[' expected",
        says=(
            "After `{before}` Java expected a `,` or a closing `)`, but found `{here}`.",
            "A `)` is missing after `{before}`.",
        ),
        example="a = Math.abs(b : 2);",
        syntax=True,
    ),
    message(
        "missing-type",
        r"illegal start of type",
        says="A field or method should start here, with its type, and `{here}` is not a type.",
        example="class Main { + }",
        syntax=True,
    ),
    message(
        "type-as-value",
        r"'\.class' expected",
        says="A type stands where a value belongs. Types are written only where a variable or method is declared.",
        example="a = int;",
        syntax=True,
    ),
    message(
        "unfinished-file",
        r"reached end of file while parsing",
        says="The file ends before what was started above is complete. Check that each `{{` has its `}}`.",
        example="class Main",
        syntax=True,
    ),
    message(
        "missing-opening-parenthesis",
        r"'\(' expected",
        says=(
            "A `(` should come after `{before}`. A method needs `(...)` even when it takes nothing.",
            "A `(` is missing here.",
        ),
        example="class Main { void run { } }",
        syntax=True,
    ),
    message(
        "missing-statement",
        r"illegal start of statement",
        says="A statement should come before this `{here}`. An `if`, `else` or loop above has nothing to run.",
        example="done: }{",
        syntax=True,
    ),
    message(
        "missing-return-type",
        r"invalid method declaration; return type required",
        says="`{here}` needs a result type before its name, such as `void`. "
        "A constructor has none, but must have exactly its class's name.",
        example="class Main { static run() { } }",
        syntax=True,
    ),
    message(
        "missing-closing-bracket",
        r"'\]' expected",
        says="After `{before}` Java expected `]`. An array is made like this: "
        "`int[] values = new int[10];` or `= {{1, 2, 3}};`.",
        example="int[] c = new int[2, 3];",
        syntax=True,
    ),
    message(
        "else-without-if",
        r"'else' without 'if'",
        says="This `else` has no `if` just before it. Check for a `;` after the `if (...)`, or missing braces.",
        example="a = 1;\nelse a = 2;",
        syntax=True,
    ),
    message(
        "missing-angle-bracket",
        r"> (?:or ',' )?expected|'>' (?:or ',' )?expected",
        says="The `<` before this is read as starting a type, as in `List<String>`, and needs its `>`. "
        "A comparison cannot stand here.",
        example="class Main { java.util.List<String names; }",
        syntax=True,
    ),
    message(
        "missing-case",
        r"case, default, or '\}' expected",
        says="Inside a `switch`, every statement comes after a label such as `case 1:`, but `{here}` has none before "
        "it.",
        example="switch (a) { b = 1; }",
        syntax=True,
    ),
    message(
        "case-outside-switch",
        r"orphaned (?P<word>\w+)",
        says="`{word}` only works between the braces of a `switch`. Check for an early `}}` above.",
        example="case 1: a = 2;",
        syntax=True,
    ),
    message(
        "declaration-as-body",
        r"variable declaration not allowed here",
        says="A declaration cannot be the whole body of an `if` or a loop. "
        "Add braces, or leave out the type if `{here}` already exists.",
        example="if (a > b) int c = 1;",
        syntax=True,
    ),
    message(
        "new-without-arguments",
        r"'\(' or '\[' expected|'\[' expected",
        says="`new {before}` must be followed by `(...)` to make an object, or by `[size]` to make an array.",
        example="Object c = new Object;",
        syntax=True,
    ),
    message(
        "unclosed-character",
        r"unclosed character literal|illegal line end in character literal",
        says="Single quotes hold exactly one character, as in `'x'`. Text goes in double quotes.",
        example="char c = 'x;",
        syntax=True,
    ),
    message(
        "unclosed-string",
        r"unclosed (?:string literal|text block)|illegal text block open",
        says='This text has no closing quote. Text between single `"` marks must end on its line.',
        example='String c = """hi""";',
        syntax=True,
    ),
    message(
        "empty-parentheses",
        r"-> expected",
        says="These parentheses need a value inside, or a method's name in front of them.",
        example="a = ();",
        syntax=True,
    ),
    message(
        "array-without-size",
        r"array dimension missing",
        says="A new array needs a size between its brackets, as in `new int[10]`, or its values in `{{ }}` after them.",
        example="int[] c = new int[];",
        syntax=True,
    ),
    message(
        "array-with-size-and-values",
        r"array creation with both dimension expression and initialization",
        says="Give a new array a size or a list of values, not both: `new int[] {{1, 2}}`.",
        example="int[] c = new int[2] {1, 2};",
        syntax=True,
    ),
    message(
        "illegal-character",
        r"illegal character|unmappable character",
        says=(
            "`{here}` has no meaning in Java. Remove it, or put it inside quotes or a comment, which starts with `//`.",
            "This line has a character that Java does not accept. Retype it.",
        ),
        example="# the total",
        syntax=True,
    ),
    message(
        "missing-opening-brace",
        r"'\{' (?:or ';' )?expected",
        says=("The body that follows `{before}` must start with `{{`.", "A `{{` is missing here."),
        example="class Main ( )",
        syntax=True,
    ),
    message(
        "missing-closing-brace",
        r"'\}' expected|',', '\}', or ';' expected",
        says="After `{before}` Java expected a `,` or the closing `}}`.",
        example="int[] c = {1; 2};",
        syntax=True,
    ),
    message(
        "unclosed-comment",
        r"unclosed comment",
        says="This comment never ends, so it swallows the rest of the file. Close it with `*/`.",
        example="/* the total",
        syntax=True,
    ),
    message(
        "repeated-modifier",
        r"repeated modifier",
        says="`{here}` is written twice in this declaration. Remove one.",
        example="class Main { public public int size; }",
        syntax=True,
    ),
    message(
        "empty-character",
        r"empty character literal",
        says="`''` holds no character. A space is `' '`, and empty text is `\"\"`.",
        example="char c = '';",
        syntax=True,
    ),
    message(
        "do-without-while",
        r"'?while'? expected",
        says="A `do` loop must end with `while (condition);` straight after its `}}`.",
        example="do { a++; }\nb = 1;",
        syntax=True,
    ),
    message(
        "missing-colon",
        r"'?:'? (?:or -> )?expected",
        says="A `:` should come after `{before}`. A `case` label ends with one, and each `?` needs one: "
        "`test ? yes : no`.",
        example="a = b > 0 ? 1;",
        syntax=True,
    ),
    message(
        "missing-value",
        r"'?='? expected",
        says="`{before}` needs `=` and a value here: a field of an interface is a constant.",
        example="interface Shape { int sides; }",
        syntax=True,
    ),
    message(
        "malformed-for",
        r"bad initializer for for-loop",
        says="This loop needs a type and a name before its `:`, as in `for (int value : values)`.",
        example="for (a : new int[3]) b++;",
        syntax=True,
    ),
    message(
        "number-too-large",
        r"integer number too large",
        says="`{here}` does not fit in an `int`. "
        "Add `L` to make it a `long`; and a number that starts with `0` is read in base 8.",
        example="long c = 9000000000;",
        syntax=True,
    ),
    message(
        "malformed-number",
        r"malformed floating.point literal|illegal underscore|hexadecimal numbers must|illegal digit in an octal",
        says="This is not a valid number. Check its digits, its `.` and any `e`.",
        example="double c = 1e;",
        syntax=True,
    ),
    message(
        "unknown-escape",
        r"illegal (?:escape character|unicode escape)",
        says="A `\\` in quotes starts a code such as `\\n`, and this one is not known. "
        "A backslash itself is written `\\\\`.",
        example='String c = "C:\\data";',
        syntax=True,
    ),
    message(
        "try-without-catch",
        r"'try' without 'catch'|'(?:catch|finally)' without 'try'",
        says="A `try {{ ... }}` must be followed straight away by its `catch (...) {{ ... }}` or `finally`. "
        "Check the braces between them.",
        example="try { a = 1; }",
        syntax=True,
    ),
    message(
        "void-variable",
        r"'void' type not allowed here",
        says="This uses the result of a `void` method, which gives none. "
        "Call it on a line of its own, or make it return a value.",
        example='System.out.println("a" + System.out.println());',
    ),
    message(
        "newer-standard",
        r".* (?:is|are) (?:not supported in -source|a preview feature)",
        says="This feature needs a newer version of Java than the one that the compiler is set to.",
        example="Object c = 1;\nswitch (c) { case Integer n -> a = n; default -> a = 0; }",
    ),
)


def _is_class_body(code: Code, brace: int) -> bool:
    return code[brace] == "{" and any(
        word in _TYPE_WORDS for word in code.texts[code.statement_start(brace) : brace][:6]
    )


def _method_name(code: Code, index: int) -> int | None:
    """The name, if a method's header starts at this token."""
    for name in range(index + 1, index + 14):
        if code[name] == "(" or code[name] in ASSIGNMENTS or code[name] in (";", "{", "}", "."):
            typed = code.kind(name - 2) in ("name", "keyword") or code[name - 2] in ("]", ">")
            is_header = code[name] == "(" and code.kind(name - 1) == "name" and name - 2 >= index and typed
            return name - 1 if is_header and code[name - 2] not in ("new", "return", "else", "throw") else None
    return None


@first(ANY, example="System.out.println('Hello there');")
def text_in_single_quotes(site: Site) -> Advice | None:
    code = site.code
    for index in site.near:
        inside = code[index][1:-1]
        if code.kind(index) == "char" and len(inside) > 1 + inside.startswith("\\") and not inside.startswith("\\u"):
            text = (
                "Single quotes hold only one character. Text goes in double quotes: "
                f'`"{code.quote(index, index).strip(chr(39))}"`.'
            )
            return Advice(text, reach=code.end(code.on_line(site.line)[-1]))
    return None


@mistake(SYNTAX, example="class Main {\n    int size()\n        return 1;\n    }\n}")
def header_without_body(site: Site) -> Advice | None:
    code, at = site.code, site.at
    name = code.partner.get(at - 1, 0) - 1
    if (
        code[at - 1] != ")"
        or code.kind(name) != "name"
        or not _is_class_body(code, code.parent(name))
        or code[at] in "{;"
    ):
        return None
    start = code.statement_start(name)
    if _method_name(code, start) != name or (code.kind(at) == "punct" and code[at] != "}"):
        return None
    abstract = "abstract" in code.texts[start:name] or code[code.owner(code.parent(name)) - 1] == "interface"
    if abstract:
        return Advice(f"A `;` is missing after `{code.quote(name, at - 1)}`.")
    text = (
        f"The method `{code[name]}` needs its body between `{{` and `}}`, starting straight after "
        f"`{code.quote(name, at - 1)}`."
    )
    return Advice(text, reach=len(code.document.text) if code.brace_balance < 0 else -1)


@mistake(SYNTAX, example="static int twice(int n) { return 2 * n; }")
def method_inside_method(site: Site) -> Advice | None:
    code = site.code
    start = code.statement_start(site.at)
    outer, name = code.function(start), _method_name(code, start)
    if outer < 0 or name is None or code[code.partner.get(name + 1, 0) + 1] not in ("{", "throws"):
        return None
    text = (
        f"The method `{code[name]}` is inside `{code[outer]}`, but methods cannot be nested. "
        f"Close `{code[outer]}` with `}}` before it."
    )
    body = code.expression_end(code.partner[name + 1] + 1) + 1
    return Advice(text, reach=len(code.document.text) if code.brace_balance else code.end(code.partner.get(body, body)))


@mistake(SYNTAX, example="private int total = 0;")
def modifier_on_local(site: Site) -> Advice | None:
    code, at = site.code, site.at
    if code[at] not in _ACCESS or code[at - 1] not in (";", "{", "}") or (outer := code.function(at)) < 0:
        return None
    text = (
        f"`{code[at]}` cannot be used inside the method `{code[outer]}`. "
        "Remove it, or move this declaration out into the class."
    )
    return Advice(text, reach=len(code.document.text))


@mistake(SYNTAX, example="class Main {\n    int total;\n    total = 0;\n}")
def statement_outside_method(site: Site) -> Advice | None:
    code = site.code
    start = code.statement_start(site.at)
    after = code.operand_end(start) + 1
    calls = code[after - 1] == ")" and code[after] == ";" and (code[start + 1] == "." or not code[start].istitle())
    acts = code[start] in (*CONTROL, "return", "else", "do", "try", "throw") or (
        (code.kind(start) == "name" or code[start] == "this") and (calls or code[after] in (*ASSIGNMENTS, "++", "--"))
    )
    if not acts or not _is_class_body(code, code.parent(start)):
        return None
    text = (
        f"`{code.quote(start, code.expression_end(start))}` is outside any method, where only fields and methods can "
        "be declared."
    )
    end = len(code.document.text) if code.brace_balance < 0 else code.end(code.expression_end(start) + 1)
    if code[start - 1] == "}" and start - 1 in code.partner:
        ended = (
            f"The `}}` on line {code.line(start - 1)} has already ended {block_name(code, code.partner[start - 1])}."
        )
        return Advice(f"{text} {ended}", site.mark(start - 1, "The method ends here"), end)
    return Advice(f"{text} Move it into a method or constructor.", reach=end)


@mistake("outside-class", example="class Main {\n}\nint size() { return 1; }\nint[] ;")
def member_outside_class(site: Site) -> Advice | None:
    code = site.code
    start = code.statement_start(site.at)
    if code.parent(start) >= 0 or code[start] in ("import", "package"):
        return None
    name = _method_name(code, start)
    what = f"The method `{code[name]}`" if name else f"`{code.quote(start, max(start, code.expression_end(start)))}`"
    if code[start - 1] == "}" and start - 1 in code.partner:
        ended = f"the `}}` on line {code.line(start - 1)} has already ended {block_name(code, code.partner[start - 1])}"
        return Advice(
            f"{what} is outside any class: {ended}.",
            site.mark(start - 1, "The class ends here"),
            len(code.document.text),
        )
    if name is None:
        return None
    return Advice(
        f"{what} is outside any class. Put it between the braces of a `public class`.", reach=len(code.document.text)
    )


@mistake(SYNTAX, example="class Main { int add(int x, y) { return x; } }")
def parameter_without_type(site: Site) -> str | None:
    code, at = site.code, site.at
    opener = code.parent(at)
    if code[opener] != "(" or not _is_class_body(code, code.parent(opener)) or code[at] not in (",", ")"):
        return None
    if code[at - 2] not in ("(", ",") or code.kind(at - 1) not in ("name", "keyword"):
        return None
    missing = "a name after it" if code[at - 1] in PRIMITIVES or code[at - 1].istitle() else "a type before it"
    return f"Each parameter of `{code[opener - 1]}` needs a type and a name, so `{code[at - 1]}` needs {missing}."


@mistake(SYNTAX, example="int c[3];")
def size_in_declaration(site: Site) -> Advice | None:
    code = site.code
    start = code.statement_start(site.at)
    while code[start] in _ACCESS:
        start += 1
    bracket = start + 1 if code[start + 1] == "[" else start + 2
    closer = code.partner.get(bracket, 0)
    name = closer + 1 if bracket == start + 1 else start + 1
    typed = code[start] in PRIMITIVES or code[start].istitle()
    if not typed or code[bracket] != "[" or closer <= bracket + 1 or code.kind(name) != "name" or site.at > closer + 2:
        return None
    text = (
        "An array's size goes after `new`: "
        f"`{code[start]}[] {code[name]} = new {code[start]}{code.quote(bracket, closer)};`."
    )
    return Advice(text, reach=code.end(code.expression_end(name) + 1))


@mistake("missing-expression", example="int[] c;\nc = {1, 2};")
def list_outside_declaration(site: Site) -> Advice | None:
    code, at = site.code, site.at
    if code[at] not in ("{", "[") or code[at - 1] not in ("=", "return", "(", ","):
        return None
    text = (
        "A list of values in `{ }` only works where the array is declared. "
        "Elsewhere, write `new int[] {...}` with the array's type."
    )
    if code[at] == "[":
        text = "A list of values goes in braces, not square brackets: `int[] values = {1, 2, 3};`."
    return Advice(text, reach=code.end(code.partner.get(at, at) + 1))


@mistake("not-a-statement", example="a + 1;")
def result_thrown_away(site: Site) -> str | None:
    code, at = site.code, site.at
    start = code.expression_start(at - 1)
    end = code.expression_end(at)
    if code[end + 1] != ";" or code.line(start) != code.line(end):
        return None
    whole, left = code.quote(start, end), code.quote(start, at - 1)
    if code[at] == "==":
        return f"`{whole}` compares two values and does nothing with the answer. To store a value, write a single `=`."
    if code[at] in OPERATORS - COMPARISONS and code.operand_start(at - 1) == start:
        return f"`{whole}` works out a value and throws it away. To keep it, write `{left} = {whole};`."
    if code[at] == "." and at + 1 == end:
        return f"`{whole}` does nothing on its own. To call a method, add `()`; to set a field, add `=` and a value."
    return None
