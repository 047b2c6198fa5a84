"""C that does not parse."""

import re

from unstuck.compilers.diagnostic import Note
from unstuck.explain.braces import block_name
from unstuck.explain.catalogue import ANY, SYNTAX, Advice, Mistakes, Site, message
from unstuck.explain.code import ASSIGNMENTS, CONTROL, OPERATORS, PRIMITIVES, Code

mistake = Mistakes()

MESSAGES = (
    message(
        "unfinished-file",
        r"expected (?:declaration or statement|'[{}]'|'.*'__attribute__') at end of input",
        r"expected '\}'$",
        says="The file ends, or a block does, before what was started above is complete. "
        "Check that each `{{` has its `}}`.",
        example="if (a) {",
        syntax=True,
    ),
    message(
        "missing-semicolon",
        r"expected (?:',' or |':', ',', )?';'(?!, ',' or '\)')",
        r"no semicolon at end of struct",
        says=(
            "The compiler expected this statement to end with `;` after `{before}`, but `{here}` comes next.",
            "A `;` is missing at the end.",
        ),
        example="a = abs(b) {}",
        syntax=True,
    ),
    message(
        "missing-expression",
        r"expected expression",
        says=("A value should come after `{before}`, but `{here}` cannot start one.", "A value is missing here."),
        example="a = return;",
        syntax=True,
    ),
    message(
        "missing-closing-parenthesis",
        r"expected (?:';', ',' or |',' or )?'\)'",
        says=(
            "After `{before}` the compiler expected a `,` or a closing `)`, but found `{here}`.",
            "A `)` is missing.",
        ),
        example="a = abs(b : 2);",
        syntax=True,
    ),
    message(
        "outside-function",
        r"expected identifier or '\('",
        r"expected (?:external declaration|declaration specifiers before|function body after)",
        r"extraneous closing brace",
        r"(?:while|for) loop outside of a function",
        r"data definition has no type or storage class",
        says=(
            "A declaration needs a name after `{before}`, but `{here}` is there instead.",
            "Only declarations and functions can stand here.",
        ),
        example="int 5;",
        syntax=True,
    ),
    message(
        "unfinished-declaration",
        r"expected '=', ',', ';', 'asm' or '__attribute__'",
        says=(
            "After the name `{before}`, a declaration goes on with `=`, `,` or `;`, but `{here}` comes next.",
            "This declaration is not finished.",
        ),
        example="int c ? 3;",
        syntax=True,
    ),
    message(
        "missing-statement",
        r"expected statement",
        r"extraneous '\)' (?:before|after)",
        r"label at end of compound statement",
        r"a label can only be part of a statement",
        says=("A statement should come after `{before}`, and `{here}` cannot start one.", "A statement is missing."),
        example="if (a)) b = 1;",
        syntax=True,
    ),
    message(
        "missing-parameter",
        r"expected (?:declaration specifiers or '\.\.\.'|parameter declarator)",
        says="This is read as a function's list of parameters, where each needs a type and a name, so `{here}` does "
        "not fit.",
        example="int twice(int n, 2) { return n; }\nint main(void) { return 0; }",
        syntax=True,
    ),
    message(
        "else-without-if",
        r"'else' without a previous 'if'",
        says="This `else` has no `if` just before it.",
        example="a = 1;\nelse a = 2;",
        syntax=True,
    ),
    message(
        "illegal-character",
        r"stray '.*' in program",
        r"(?:unexpected|non-ASCII|treating Unicode) character|character <U\+|extended character",
        says=(
            "`{here}` has no meaning in C here. Remove it, or put it inside quotes or a comment.",
            "This character has no meaning in C. Remove it.",
        ),
        example="a = b @ 2;",
        syntax=True,
    ),
    message(
        "missing-opening-parenthesis",
        r"expected '\('",
        says="A `(` should come after `{before}`.",
        example="if a > b) a = b;",
        syntax=True,
    ),
    message(
        "unclosed-string",
        r"missing terminating '?\"",
        says='This text has no closing `"` on its line.',
        example='#define GREETING "hello\nint main(void) { return 0; }',
        syntax=True,
    ),
    message(
        "unclosed-character",
        r"missing terminating '",
        says="This `'` has no closing `'` on its line.",
        example="#define LETTER 'x\nint main(void) { return 0; }",
        syntax=True,
    ),
    message(
        "missing-closing-brace",
        r"expected '\}'",
        says="After `{before}` the compiler expected a `,` or the closing `}}`, but found `{here}`.",
        example="int c[2] = {1; 2};",
        syntax=True,
    ),
    message(
        "missing-name",
        r"expected (?:identifier|member name|field designator|specifier-qualifier-list)",
        r"type name requires a specifier",
        says="A name should come after `{before}`, but `{here}` is there instead.",
        example="goto 5;",
        syntax=True,
    ),
    message(
        "missing-closing-bracket",
        r"expected '\]'",
        says="After `{before}` the compiler expected the closing `]`, but found `{here}`.",
        example="int c[3 : 2];",
        syntax=True,
    ),
    message(
        "malformed-number",
        r"invalid suffix|invalid digit|too many decimal points|exponent has no digits|fixed-point",
        says="`{operand}` is not a valid number. (A whole number that starts with `0` is read in base 8.)",
        example="a = 09;",
        syntax=True,
    ),
    message(
        "empty-character",
        r"empty character constant",
        says="`''` holds no character. A space is `' '`, and the end of a string is `'\\0'`.",
        example="a = '';",
        syntax=True,
    ),
    message(
        "missing-colon",
        r"expected ':'",
        says="A `:` should come after `{before}`. A `case` label ends with one, and each `?` needs one: "
        "`test ? yes : no`.",
        example="a = b ? 1;",
        syntax=True,
    ),
    message(
        "do-without-while",
        r"expected 'while'",
        says="A `do` loop must end with `while (condition);` straight after its `}}`.",
        example="do { a++; }\nb = 1;",
        syntax=True,
    ),
    message(
        "missing-opening-brace",
        r"expected '\{'",
        says="A `{{` or a name should come after `{before}`.",
        example="struct = 3;",
        syntax=True,
    ),
    message(
        "unclosed-comment",
        r"unterminated (?:/\* )?comment",
        says="This comment never ends, so it swallows the rest of the file. Close it with `*/`.",
        example="/* the total",
        syntax=True,
    ),
    message(
        "nested-function",
        r"function definition is not allowed here|ISO C forbids nested functions",
        r"nested function '\w+' declared but never|'main' is normally a non-static",
        says="A function cannot be defined inside another one. Move it out, or close the one above with `}}`.",
        example="int twice(void) {\n    int main(void) { return 0; }\n    return 2;\n}",
        syntax=True,
    ),
    message(
        "two-types",
        r"two or more data types|both '\w+' and '\w+' in declaration|cannot combine with previous",
        r"duplicate '\w+'|'long long long' is too long|'[\w ]+' is invalid$",
        says="This declaration has two types, `{before}` and `{here}`. Keep one.",
        example="float double c;",
        syntax=True,
    ),
    message(
        "semicolon-between-parameters",
        r"parameter '(?P<name>\w+)' has just a forward declaration",
        says="The parameters of `{called}` must be separated by `,`, not `;`.",
        example="int add(int x; int y) { return y; }\nint main(void) { return 0; }",
        syntax=True,
    ),
    message(
        "declaration-after-header",
        r"declaration for parameter '\w+' but no such parameter|old-style parameter declarations",
        r"parameter '\w+' is initialized|storage class specified for parameter|parameter named '\w+' is missing",
        says="The compiler takes this for a parameter of the function above it, whose header may lack its `;` or `{{`.",
        example="int twice(n) int m; { return n; }\nint main(void) { return 0; }",
        syntax=True,
    ),
    message(
        "malformed-include",
        r"#include expects|'#include' expects|missing terminating '?>|expected (?:\"FILENAME\"|'>')|empty filename",
        says="`#include` takes one file name, between `<` and `>` or in double quotes: `#include <stdio.h>`.",
        example="#include stdio.h\nint main(void) { return 0; }",
        syntax=True,
    ),
    message(
        "unknown-directive",
        r"invalid preprocessing directive",
        says="The word after `#` is not one that C knows. "
        "The usual ones are `#include` and `#define`; a comment starts with `//`.",
        example="#inclde <stdio.h>\nint main(void) { return 0; }",
        syntax=True,
    ),
    message(
        "unbalanced-conditional",
        r"unterminated '?(?:#if|#else|conditional directive)|'?#(?:endif|else|elif)'? without",
        says="Each `#if`, `#ifdef` or `#ifndef` needs exactly one `#endif`.",
        example="#ifndef LIST_H\nint main(void) { return 0; }",
        syntax=True,
    ),
    message(
        "malformed-macro",
        r"macro names? must be|no macro name given|macro name missing",
        says="`#define` takes a name and then its value, as in `#define SIZE 10`.",
        example="#define 10 SIZE\nint main(void) { return 0; }",
        syntax=True,
    ),
    message(
        "break-outside-loop",
        r"'?(?P<word>break|continue)'? statement not (?:with)?in",
        says="`{word}` only works inside a loop. An `if` needs none; to leave the function, use `return`.",
        example="if (a) break;",
    ),
    message(
        "case-outside-switch",
        r"'?(?P<word>case|default)'? (?:label|statement) not (?:with)?in (?:a )?switch",
        says="`{word}` only works between the braces of a `switch`. "
        "Check for a `;` after `switch (...)` or an early `}}`.",
        example="switch (a); { case 1: b = 2; }",
    ),
    message(
        "newer-standard",
        r"'for' loop initial declarations|C\+\+ style comments are not allowed|// comments are not allowed",
        r"ISO C90 (?:forbids|does not support)|mixing declarations and code|variable declaration in for loop is a C99",
        r"variable length arrays are a C99",
        says="This needs C99, but the compiler is set to the older C90. There, declarations come first in a block, "
        "array sizes are constants and comments are `/* ... */`.",
        example='#pragma GCC diagnostic error "-Wdeclaration-after-statement"\n'
        "int main(void) { int n; n = 0; int m = n; return m; }",
    ),
)


def _headless_function(code: Code, before: int) -> int | None:
    """The `)` of the last function header above that is followed by neither `{` nor `;`."""
    index, found = 0, None
    while index <= min(before, len(code) - 1):
        closer = code.partner.get(index, index)
        typed = code[index - 2] in PRIMITIVES or code[index - 2] == "*" or code[index - 1] == "main"
        if code[index] == "(" and code.kind(index - 1) == "name" and typed and closer > index:
            old_style = code.kind(index + 1) == "name" and code[index + 2] in (",", ")") and code[closer + 1] != "if"
            if code.kind(closer + 1) in ("keyword", "name") and not old_style and code[closer + 1][:2] != "__":
                found = closer if closer <= before else found
        elif code[index] == "{" and found is not None and closer < before and code.brace_balance >= 0:
            found = None
        index = max(closer, index) + 1
    return found


@mistake(SYNTAX, "unknown-type", example="int twice(int n)\n\nint main(void) {\n    return 0;\n}")
def header_without_body(site: Site) -> Advice | None:
    code = site.code
    if (
        closer := _headless_function(code, site.at + 12 if site.kind == "declaration-after-header" else site.at)
    ) is None:
        return None
    name = code.partner[closer] - 1
    header = code.quote(name, closer)
    if code.brace_balance < 0 or code[name] == "main" or code[site.at] in (*CONTROL, "return"):
        text, label = f"The body of `{header}` must start with `{{`.", "The `{` belongs after this"
    else:
        text = (
            f"A `;` is missing after `{header}`. If the function's body follows instead, it goes between `{{` and `}}`."
        )
        label = "The `;` belongs after this"
    return Advice(text, site.mark(closer, label), len(code.document.text))


@mistake(SYNTAX, example="int main(void);\n{\n    return 0;\n}")
def semicolon_before_body(site: Site) -> Advice | None:
    code, at = site.code, site.at
    if code[at - 2] + code[at - 1] + code[at] != ");{" or code.parent(at) >= 0:
        return None
    header = code.quote(code.partner.get(at - 2, at) - 1, at - 2)
    text = f"The `;` after `{header}` cuts the function off from its body. Remove that `;`."
    return Advice(text, site.mark(at - 1, "Remove this `;`"), code.end(code.partner.get(at, at)))


@mistake(SYNTAX, example="int main(void) {\n    return 0;\n}\nreturn 1;")
def statement_outside_function(site: Site) -> Advice | None:
    code = site.code
    first = code.statement_start(site.at)
    acts = code[first] in (*CONTROL, "return", "else", "do", "break", "{") or (
        code.kind(first) == "name" and code[first + 1] in (*ASSIGNMENTS, "(", "[", "++", "--") and code[first] != "main"
    )
    if code.parent(first) >= 0 or not acts or (code.kind(first) == "name" and code[code.operand_end(first) + 1] == "{"):
        return None
    text = (
        f"`{code.quote(first, code.expression_end(first)) or code[first]}` is outside any function, where only "
        "declarations can stand."
    )
    if code[first - 1] == "}" and first - 1 in code.partner:
        ended = (
            f"The `}}` on line {code.line(first - 1)} has already ended {block_name(code, code.partner[first - 1])}."
        )
        return Advice(f"{text} {ended}", site.mark(first - 1, "The function ends here"), _next_function(code, first))
    return Advice(text, reach=_next_function(code, first))


def _next_function(code: Code, index: int) -> int:
    while index < len(code) and not (code[index] in PRIMITIVES and code[index + 2] == "("):
        index = max(code.partner.get(index, index), index) + 1
    return code.start(index) - (index < len(code))


@mistake(SYNTAX, "two-types", "unknown-type", example="struct point { int x; }\nint main(void) { return 0; }")
def struct_without_semicolon(site: Site) -> Advice | None:
    code = site.code
    for index in range(site.at - 1, site.at - 4, -1):
        brace = code.partner.get(index, 0)
        sort = next((code[word] for word in (brace - 1, brace - 2) if code[word] in ("struct", "enum", "union")), None)
        if code[index] == "}" and sort and code.kind(index + 1) == "keyword":
            text = (
                f"The definition of `{code.quote(code.statement_start(brace), brace - 1)}` needs a `;` after its "
                "closing `}`."
            )
            return Advice(text, site.mark(index, "The `;` belongs after this"), code.end(index + 4))
    return None


@mistake(ANY, example="#define SIZE 10;\nint main(void) {\n    int values[SIZE];\n    return 0;\n}")
def punctuation_in_define(site: Site) -> Advice | None:
    lines = site.code.document.lines
    notes = (note.start for note in site.diagnostic.notes if note.start is not None and "macro" in note.message)
    for offset in (site.diagnostic.start, *notes):
        line = lines.line_of(offset)
        if found := re.match(r"\s*#\s*define\s+(\w+)\s*(=)?([^;]*)(;\s*(?://.*)?$)?", lines.text_of(line)):
            name, equals, value, semicolon = found.groups()
            if (equals or semicolon) and not value.startswith("("):
                text = (
                    f"A `#define` takes no `{equals or ';'}`: it gets pasted in wherever `{name}` is used. "
                    f"Write `#define {name} {value.strip()}`."
                )
                return Advice(text, Note(f"`{name}` is defined here", *lines.span(line)))
    return None


@mistake(SYNTAX, example="void swap(int &x, int &y) { }\nint main(void) { return 0; }")
def reference_parameter(site: Site) -> Advice | None:
    code, at = site.code, site.at
    if code[at] != "&" or code[at - 1] not in PRIMITIVES or code.function(at) >= 0:
        return None
    name = code[at + 1]
    text = (
        f"`&{name}` as a parameter is C++. "
        f"In C, take a pointer, `{code[at - 1]} *{name}`, and pass an address in the call."
    )
    return Advice(text, reach=code.end(code.partner.get(code.parent(at), at) + 1))


@mistake(
    SYNTAX, "unknown-type", "missing-type", example="int add(int x, y) { return x; }\nint main(void) { return 0; }"
)
def parameter_without_type(site: Site) -> Advice | None:
    code, at = site.code, site.at
    opener = code.parent(at)
    if code[opener] != "(" or code.parent(opener) >= 0 or code.kind(at) != "name" or code[at - 1] not in (",", "("):
        return None
    if code[at + 1] not in (",", ")", "[") or code[opener - 2] not in PRIMITIVES | {"*"}:
        return None
    text = (
        f"Each parameter of `{code[opener - 1]}` needs its own type, and `{code[at]}` has none. "
        f"Write it as in `int {code[at]}`."
    )
    return Advice(text, reach=code.end(code.partner.get(opener, at)))


@mistake(
    "unfinished-declaration",
    "missing-semicolon",
    "outside-function",
    "unknown-type",
    example="int main {\n}\n// main()",
)
def unfinished_opening(site: Site) -> Advice | None:
    code = site.code
    first = code.statement_start(site.at - 1 if code[site.at] in ("{", "<") else site.at)
    if code.parent(first) >= 0:
        return None
    if code[first] in ("include", "define"):
        return Advice(f"`{code[first]}` needs a `#` in front: `#{code[first]}`.", reach=len(code.document.text))
    if code[first] in PRIMITIVES and code.kind(first + 1) == "name" and code[first + 2] == "{":
        text = (
            "A function needs parentheses after its name, even with nothing in them: "
            f"`{code.quote(first, first + 1)}()`."
        )
        return Advice(
            text, site.mark(first + 1, "The `()` belongs after this"), code.end(code.partner.get(first + 2, first))
        )
    if code[site.at] == "}":
        return Advice("This `}` has nothing to close. Remove it, or add the `{` that is missing above.")
    return None


@mistake("missing-expression", example="int c[2];\nc = {1, 2};")
def list_outside_declaration(site: Site) -> Advice | None:
    code, at = site.code, site.at
    if code[at] == "[":
        text = "Square brackets only follow an array's name. Group a calculation with `( )`, and list values in `{ }`."
    elif code[at - 1] + code[at] == "={":
        text = (
            f"A list in `{{ }}` only works where `{code[code.expression_start(at - 2)]}` is declared. "
            "Later, set one element at a time."
        )
    else:
        return None
    return Advice(text, reach=code.end(code.partner.get(at, at) + 1))


@mistake("missing-semicolon", example="struct point { int x = 0; };")
def member_with_value(site: Site) -> str | None:
    code, brace = site.code, site.code.parent(site.at)
    if code[site.at] == "=" and "struct" in (code[brace - 1], code[brace - 2]):
        return (
            f"A struct's member cannot have a starting value. Set `{site['before']}` in each variable of that struct."
        )
    return None


@mistake(SYNTAX, example="int c, c + 1;")
def calculation_in_declaration(site: Site) -> str | None:
    code, at = site.code, site.at
    first = code.statement_start(at)
    if code[at] not in OPERATORS | ASSIGNMENTS | {".", "++"} or code[at] == "=" or code.kind(at - 1) != "name":
        return None
    if code[code.parent(at) - 1] == "for" and code[code.parent(at) + 1] in PRIMITIVES:
        return (
            f"`{code[at - 1]} {code[at]} ...` is read as part of the declaration before it. "
            "The parts of a `for` are separated by `;`."
        )
    if code[at] == "==" and code[first] in PRIMITIVES:
        return f"`==` compares. To give `{code[at - 1]}` its starting value, write a single `=`."
    if code[at] == "." and code[first] in PRIMITIVES:
        return f"A `.` follows `{code[at - 1]}`, but the names in a declaration are separated by `,`."
    if code[at - 2] in PRIMITIVES or (
        code[at - 2] == "," and code[first] in PRIMITIVES and code.parent(at) == code.parent(first)
    ):
        return (
            f"`{code.quote(at - 1, code.operand_end(at + 1))}` stands where a declaration needs a plain name. "
            "A name has only letters, digits and `_`, and a calculation needs no type in front."
        )
    return None
