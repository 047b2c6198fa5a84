"""C that parses, but uses a value as something that it is not."""

import re

from unstuck.explain.c.library import USAGE
from unstuck.explain.catalogue import Advice, Mistakes, Site, article, message
from unstuck.explain.shared.expressions import argument_count

mistake = Mistakes()
AKA = r"(?: [{(]aka '[^']+'[})])?"

MESSAGES = (
    message(
        "not-assignable",
        r"lvalue required as left operand|expression is not assignable|assignment to cast is illegal",
        r"non-object type '.*' is not assignable",
        says="`{target}` is not a variable, so nothing can be stored in it. The variable goes on the left of `{here}`.",
        example="a + 1 = b;",
    ),
    message(
        "not-a-variable",
        r"lvalue required as (?:increment|decrement|unary)|cannot take the address of an rvalue",
        r"cannot (?:increment|decrement) value of type",
        says="`{here}` works only on a variable or one element of an array, not on a calculation or a whole array.",
        example="int *p = &(a + 1);",
    ),
    message(
        "wrong-argument-count",
        r"too (?P<how>few|many) arguments to function '(?P<name>\w+)'",
        r"too (?P<how>few|many) arguments (?:to function|in call|provided to)",
        r"macro ['\"](?P<name>\w+)['\"] (?:requires|passed) \d+ arguments",
        says=(
            "This call gives `{name}` too {how} arguments.",
            "This call gives `{called}` too {how} arguments.",
            "This does not give the macro `{name}` one value for each of its parameters.",
            "This call has too {how} arguments.",
        ),
        example="a = getenv();",
    ),
    message(
        "bad-operands",
        rf"invalid operands to binary (?P<sign>\S+) \(have '(?P<first>[^']+)'{AKA} and '(?P<second>[^']+)'",
        rf"invalid operands to binary expression \('(?P<first>[^']+)'{AKA} and '(?P<second>[^']+)'",
        says=(
            "`{sign}` cannot be used between {first:a} and {second:a}.",
            "`{here}` cannot be used between {first:a} and {second:a}.",
        ),
        example="struct point { int x; } p = {0};\na = p + 1;",
    ),
    message(
        "not-a-function",
        r"called object (?:'(?P<name>\w+)' |(?:type )?'.*' )?is not a function",
        says=(
            "`{name}` is a variable, but the `(` after it tries to call it.",
            "A `(` follows a value that is not a function. An operator or a `,` is missing before it.",
        ),
        example="#define CALL a(1)\nint main(void) { int a = 0; return CALL; }",
    ),
    message(
        "dot-on-pointer",
        r"'(?!\*)(?P<name>.+)' is a pointer; did you mean to use '->'",
        r"member reference type '.*'\)? is a pointer",
        says="`{left}` is a pointer, so its members are reached with `->`, not `.`: `{left}->{right}`.",
        example="struct point { int x; } *p = NULL;\np.x = 1;",
    ),
    message(
        "arrow-on-value",
        r"invalid type argument of '->'|member reference type '.*'\)? is not a pointer",
        says="`{left}` is not a pointer, so its members are reached with `.`, not `->`: `{left}.{right}`.",
        example="struct point { int x; } p;\np->x = 1;",
    ),
    message(
        "not-a-struct",
        r"request for member '\w+' in something not a structure|member reference base type",
        r"'.+' is a pointer(?: to pointer)?; did you mean",
        says=(
            "`{left}` is not a struct, so it has no member `{right}`. If these are two values, separate them with `,`.",
            "Only a struct has members.",
        ),
        example="a = b.length;",
    ),
    message(
        "not-an-array",
        r"subscripted value is (?:neither|not|pointer to function)|subscript of pointer to function",
        says=(
            "`{left}` is not an array, so it cannot take `[...]`.",
            "`{here}` is not an array, so it cannot take `[...]`.",
        ),
        example="int c[3] = {0};\na = c[0][1];",
    ),
    message(
        "index-not-integer",
        r"array subscript is not an integer",
        says="The index of `{left}` must be a whole number, such as an `int`; this one is not.",
        example="int c[3] = {0};\ndouble d = 1;\na = c[d];",
    ),
    message(
        "not-a-pointer",
        r"invalid type argument of unary '\*' \(have '(?P<type>[^']+)'",
        r"indirection requires pointer operand \('(?P<type>[^']+)'",
        says=("This `*` takes what a pointer points to, but `{right}` gives {type:a}, not a pointer. Remove the `*`.",),
        example="a = *b;",
    ),
    message(
        "array-without-size",
        r"array size missing in '(?P<name>\w+)'|definition of variable with array type needs an explicit size",
        says="The array `{here}` needs a size, as in `{here}[100]`, or a list of values in `{{ }}`.",
        example="int scores[];",
    ),
    message(
        "array-without-row-size",
        r"array (?:type )?has incomplete element type|declaration of '\w+' as multidimensional array",
        says="Only the first size of an array may be left empty, as in `table[][10]`, and its element type must be "
        "defined above.",
        example="int sum(int table[][]) { return 0; }\nint main(void) { return 0; }",
    ),
    message(
        "incomplete-type",
        r"storage size of '\w+' isn't known|(?:variable|field|parameter)(?: "
        r"\S+)*? has (?:initializer but )?incomplete type(?! 'void')",
        r"invalid (?:use of undefined|application of 'sizeof' to (?:an )?incomplete) type"
        r"|incomplete definition of type",
        r"dereferencing pointer to incomplete type|type of formal parameter \d+ is incomplete",
        says="This uses a type whose definition the compiler has not seen in full. "
        "Check the struct's name, and define it above.",
        example="struct piont p;",
    ),
    message(
        "array-assignment",
        r"assignment to expression with array type|array type '.*' is not assignable",
        says="`{target}` is an array, and `{here}` cannot fill a whole array. "
        "Set one element, as in `{target}[0]`, or copy text with `strcpy`.",
        example='char name[9];\nname = "Ada";',
    ),
    message(
        "void-value",
        r"void value not ignored|invalid use of void expression",
        r"(?:assigning to|initializing) .*incompatible type 'void'|(?:passing|returning) 'void' "
        r"|argument type 'void' is incomplete",
        says="This uses the result of a `void` function, which gives none. "
        "Call it on a line of its own, or make it return a value.",
        example="a = srand(1);",
    ),
    message(
        "void-variable",
        r"variable or field '\w+' declared void|variable has incomplete type 'void'",
        says="`{here}` cannot be `void`: that is only for functions that return nothing.",
        example="void total;",
    ),
    message(
        "size-not-constant",
        r"variably modified '(?P<name>\w+)' at file scope|variable length array declaration not allowed at file scope",
        r"storage size of '\w+' isn't constant|fields must have a constant size",
        says="The size of `{here}` must be a constant here, because it is fixed before the program runs. "
        "Use a number or a `#define`.",
        example="int n;\nint values[n];\nint main(void) { return 0; }",
    ),
    message(
        "size-not-integer",
        r"size of array (?:'\w+' )?(?:has non-integer type|is negative|is too large)|array is too large",
        r"size .* of array .* exceeds|'\w+' declared as an array with a negative size",
        says="An array's size must be a positive whole number, such as an `int`, and small enough to fit in memory.",
        example="int values[2.5];",
    ),
    message(
        "initializer-not-constant",
        r"initializer element is not (?:a compile-time )?constant",
        says="A variable outside functions, or a `static` one, can only start from a constant. "
        "Work this value out inside a function.",
        example="int width = 2;\nint area = width * 2;\nint main(void) { return 0; }",
    ),
    message(
        "variable-array-initializer",
        r"variable-sized object may not be initialized",
        says="An array whose size is a variable cannot be given values where it is declared. "
        "Fill it with a loop; to set one element, leave out the type.",
        example="int values[a] = {0};",
    ),
    message(
        "bad-initializer",
        r"invalid initializer|array initializer must be|array of inappropriate type|wide character array initialized",
        r"cannot initialize array of|array must be initialized",
        says="An array or struct starts from a list in braces, as in `= {{0}}`. "
        "Only a `char` array can start from text in quotes.",
        example="int values[3] = 0;",
    ),
    message(
        "function-as-variable",
        r"function '(?P<name>\w+)' is initialized like a variable|illegal initializer \(only variables",
        r"'(?P<other>\w+)' declared as (?:function returning|array of functions)|function cannot return (?:array"
        r"|function)",
        says="The `(...)` after this name declares a function, which cannot be given a value or return an array. "
        "An array's size goes in `[ ]`.",
        example="int values(int) = 3;",
    ),
    message(
        "assignment-to-constant",
        r"(?:assignment|increment|decrement) of read-only \w+ '(?P<name>[^']+)'",
        r"cannot assign to variable '(?P<name>\w+)' with const|read-only variable is not assignable",
        says=(
            "`{name}` is `const`, so it cannot be changed. Remove the `const`, or use another variable.",
            "This is `const`, so it cannot be changed.",
        ),
        example="const int limit = 3;\nlimit = 4;",
    ),
    message(
        "wrong-arguments",
        r"incompatible type for argument (?P<number>\d+) of '(?P<name>\w+)'",
        r"passing argument (?P<number>\d+) of '(?P<name>\w+)' (?:from incompatible|makes)",
        rf"passing '(?P<given>[^']+)'{AKA} to parameter of incompatible type '(?P<wanted>[^']+)'",
        rf"incompatible [\w ]+ passing '(?P<given>[^']+)'{AKA} to parameter of type '(?P<wanted>[^']+)'",
        says=(
            "Argument {number} of `{name}` has the wrong type.",
            "This argument is {given:a}, where {wanted:a} is needed.",
        ),
        example="#define SHOW puts(1.5)\nint main(void) { int puts(const char *); SHOW; }",
    ),
    message(
        "incompatible-types",
        rf"incompatible types when (?:assigning to|initializing) type '(?P<wanted>[^']+)'{AKA} (?:from"
        r"|using) type '(?P<given>[^']+)'",
        rf"(?:assignment to|initialization of) '(?P<wanted>[^']+)'{AKA} from (?:incompatible pointer type "
        r")?'(?P<given>[^']+)'",
        rf"(?:incompatible [\w ]+ )?(?:assigning to|initializing) '(?P<wanted>[^']+)'{AKA} (?:from"
        r"|with an expression of) (?:incompatible )?(?:type )?'(?P<given>[^']+)'",
        r"(?:assignment|initialization) (?:makes|from incompatible)",
        says=(
            "This stores {given:a} in something that holds {wanted:a}. The two types must agree.",
            "The types on the two sides of `=` do not agree.",
        ),
        example="int *p;\np = a;",
    ),
    message(
        "wrong-return-type",
        rf"incompatible types when returning type '(?P<given>[^']+)'{AKA} but '(?P<wanted>[^']+)'",
        rf"(?:incompatible [\w ]+ )?returning '(?P<given>[^']+)'{AKA} from a function with (?:incompatible )?(?:return"
        r"|result) type '(?P<wanted>[^']+)'",
        says="`{function}` is declared to return {wanted:a}, but this returns {given:a}.",
        example='return "done";',
    ),
    message(
        "not-a-number",
        r"used (?:struct|union|array).* where scalar is required|statement requires expression of scalar type",
        r"wrong type argument to|invalid argument type|(?:pointer|aggregate) value used where"
        r"|cannot convert to a pointer",
        r"conversion to non-scalar type|pointer cannot be cast|operand of type .* (?:where arithmetic|cannot be cast)",
        says="A plain number is needed here, but this value is of another sort, such as a struct, an array or a "
        "pointer.",
        example="struct point { int x; } p = {0};\nif (p) a = 1;",
    ),
    message(
        "switch-not-integer",
        r"switch quantity not an integer|statement requires expression of integer type",
        says="`switch` works only on whole numbers and single characters. "
        "For text or decimals, use `if` and `else if`.",
        example="switch (1.5) { default: a = 1; }",
    ),
    message(
        "case-not-constant",
        r"case label (?:does not reduce to|is not) an integer constant|expression is not an integer constant",
        r"integer constant expression must have integer type",
        says="A `case` takes one fixed number or character, such as `3` or `'y'`. For a condition or text, use `if`.",
        example="switch (a) { case b: a = 1; }",
    ),
    message(
        "duplicate-case",
        r"duplicate case value|multiple default labels",
        says="This `switch` already has the same label above. Each may appear once.",
        example="switch (a) { case 1: b = 1; break; case 1: b = 2; }",
    ),
)


@mistake("bad-operands", example='scanf("%d" &a);')
def comma_missing_before_address(site: Site) -> str | None:
    code, at = site.code, site.at
    if code[at] not in ("&", "*", "%") or not site["called"].endswith(("scanf", "printf")):
        return None
    if code[at] == "%" and "*" in site["first"]:
        wanted = "`, &`" if site["called"].endswith("scanf") else "`,`"
        return f"`%` belongs inside the format. Before `{site['right']}`, write {wanted} instead."
    if "*" in site["first"] or "[" in site["first"] or code[at] == "&":
        return (
            f"A `,` is missing before `{code[at]}{site['right']}`. "
            f"Without it, `{code[at]}` is read as arithmetic on two values."
        )
    return None


@mistake("bad-operands", example="double r = 2;\nr = r ^ 2;")
def whole_number_operator(site: Site) -> str | None:
    sign = site["sign"] or site["here"]
    if sign == "^":
        return (
            "In C, `^` does not raise to a power. "
            f"Multiply, or call `pow({site['left'] or 'x'}, {site['right'] or 'n'})` from `math.h`."
        )
    decimal = next((side for side in ("first", "second") if site[side] in ("float", "double", "long double")), None)
    if sign == "%" and decimal:
        which = "left" if decimal == "first" else "right"
        return (
            f"`%` works only on whole numbers, but the value on its {which} is {article(site[decimal])}. "
            "Use `int`, or `fmod` from `math.h`."
        )
    if sign in ("<<", ">>") and decimal:
        return f"`{sign}` shifts the bits of whole numbers. To compare, write a single `{sign[0]}`."
    return None


@mistake("bad-operands", example="int c[3] = {0};\na = c * 2;")
def arithmetic_on_array(site: Site) -> str | None:
    for side, operand in (("first", "left"), ("second", "right")):
        found = site.code.lookup(site[operand], site.diagnostic.start)
        if found and found.type.endswith(("[]", "*")) and site[side][-1] in "*]":
            one = (
                f"one element, as in `{found.name}[0]`"
                if found.type[-1] == "]"
                else f"the value it points to, `*{found.name}`"
            )
            return (
                f"`{site['here']}` cannot be used on `{found.name}` itself, which is {article(found.type)}. Use {one}."
            )
    return None


@mistake("not-a-function", example="a = 2 (a + b);")
def value_before_parenthesis(site: Site) -> str | None:
    code, at = site.code, site.at
    groups = (
        index for index in range(at, min(at + 80, len(code))) if code[index] == "(" and code.ends_value(index - 1)
    )
    opener = next(
        (index for index in groups if code.kind(index - 1) != "name" or code[index - 1] == site["name"] or index == at),
        None,
    )
    if opener is None:
        return None
    left = code.quote(code.operand_start(opener - 1), opener - 1)
    if code.starts_line(opener):
        return f"A `;` is missing after `{left}`, so the `(` on the next line is read as a call."
    if code[opener - 1] == ")":
        return f"Nothing joins `{left}` and the `(` after it. Between them, put an operator, such as `*` or `&&`."
    if code.kind(opener - 1) == "string":
        return f"A `,` is missing between `{left}` and the `(` after it."
    if any(found.kind == "function" for found in code.declared.get(left, ())):
        return f"Here `{left}` is a variable, which hides the function of the same name. Rename one of them."
    found = code.lookup(left, site.diagnostic.start)
    if found and found.type.endswith("[]"):
        return f"`{left}` is an array, so its index goes in square brackets: `{left}[...]`."
    return f"`{left}` is not a function, but the `(` after it reads as a call. To multiply, write `{left} * (...)`."


@mistake("not-an-array", example="a[0] = 1;")
def plain_variable_with_index(site: Site) -> Advice | None:
    code, name = site.code, site["left"]
    if not (found := code.lookup(name, site.diagnostic.start)) or code[site.at] != "[":
        return None
    index = code.index(found.start)
    text = (
        f"`{name}` is declared on line {code.line(index)} as one `{found.type}`, not an array. "
        f"Declare it as `{name}[...]`, or leave out the index."
    )
    return Advice(text)


@mistake("wrong-argument-count", example="int half(int n) { return n / 2; }\nint main(void) { return half(4, 2); }")
def count_differs_from_definition(site: Site) -> Advice | None:
    code, at = site.code, site.at
    name = at if code[at] == site["name"] else code.parent(at) - 1
    if not (found := code.lookup(code[name], site.diagnostic.start, function=True)) or code[name + 1] != "(":
        return None
    opener = code.index(found.start) + 1
    wanted = 0 if code[opener + 1] + code[opener + 2] == "void)" else len(code.arguments(opener))
    text = argument_count(
        code.quote(opener - 1, code.partner.get(opener, opener)), wanted, len(code.arguments(name + 1))
    )
    return Advice(text)


@mistake("wrong-argument-count", example="a = getchar(b);")
def library_call(site: Site) -> str | None:
    name = site["name"] or site["called"]
    return (
        f"This call gives `{name}` too {site['how']} arguments. It is used as `{name}({USAGE[name]})`."
        if name in USAGE
        else None
    )


@mistake("void-value", example="void show(void) { }\nint main(void) { return show(); }")
def result_of_void_function(site: Site) -> Advice | None:
    code = site.code
    for index in code.on_line(site.line):
        found = code.lookup(code[index], site.diagnostic.start, function=True) if code[index + 1] == "(" else None
        if found and found.type == "void" and found.start != code.start(index):
            text = (
                f"`{found.name}` is `void`, so it gives no value to use here. "
                "Call it on a line of its own, or make it return one."
            )
            return Advice(text, site.mark(code.index(found.start), f"`{found.name}` is declared `void` here"))
    return None


@mistake(
    "not-assignable",
    "not-an-array",
    example="int half(int n) { half = n / 2; return 0; }\nint main(void) { return 0; }",
)
def function_used_as_variable(site: Site) -> str | None:
    code, name = site.code, site["left"]
    if code.lookup(name, site.diagnostic.start) or not code.lookup(name, site.diagnostic.start, function=True):
        return None
    if site.kind == "not-an-array":
        return f"`{name}` is a function, not an array. It is called with parentheses: `{name}(...)`."
    return (
        f"`{name}` is a function, so nothing can be stored in it. "
        "Use a variable with another name, and `return` the result."
    )


@mistake("wrong-arguments", example="puts(a);")
def argument_of_other_type(site: Site) -> str | None:
    code, wanted, given = site.code, site["wanted"], site["given"]
    for note in site.diagnostic.notes:
        if found := re.search(rf"expected '([^']+)'{AKA} but argument is of type '([^']+)'", note.message):
            wanted, given = found.groups()
    opener = code.parent(site.at)
    while code[opener] in ("(", "[") and not (code[opener] == "(" and code.kind(opener - 1) == "name"):
        opener = code.parent(opener)
    argument = next((span for span in code.arguments(opener) if site.at in span), None)
    if not (wanted and given and argument and code[opener] == "("):
        return None
    function, value = code[opener - 1], code.quote(argument[0], argument[-1])
    wanted = wanted.removesuffix("restrict").strip()
    if function in ("printf", "scanf") and argument[0] == opener + 1:
        return (
            f'`{function}` takes a format in double quotes first, as in `{function}("%d", ...)`, but `{value}` is '
            f"{article(given)}."
        )
    hint = f" To pass its address, write `&{value}`." if wanted == f"{given} *" and value.isidentifier() else ""
    return f"`{function}` takes {article(wanted)} here, but `{value}` is {article(given)}.{hint}"


@mistake("incompatible-types", example='char grade = "A";')
def text_for_character(site: Site) -> str | None:
    code = site.code
    text = next((code[index] for index in range(site.at - 1, site.at + 3) if code.kind(index) == "string"), None)
    if text is None or site["wanted"] not in ("char", "int"):
        return None
    if len(text) == 3:
        return f"Double quotes make a string. One character goes in single quotes: `'{text[1]}'`."
    return (
        f"{article(site['wanted']).capitalize()} cannot hold the text `{text[:40]}`. "
        "Text needs a `char` array, as in `char name[50]`."
    )
