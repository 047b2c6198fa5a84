"""Paths through a Java method: what runs, what is returned, and what has a value."""

from unstuck.explain.catalogue import Advice, Mistakes, Site, article, message

mistake = Mistakes()

MESSAGES = (
    message(
        "missing-return",
        r"missing return statement",
        says="This method can reach its end without returning a value. "
        "Add a `return` for the case when no `if` or loop above returns.",
        example="class Main { int size() { } }",
    ),
    message(
        "uninitialized-variable",
        r"variable (?P<name>\S+) (?:might not have been initialized|not initialized in the default constructor)",
        says="`{name}` may not have a value yet at this point. Give it a starting value where it is declared.",
        example="class Main { final int size; }",
    ),
    message(
        "unreachable-statement",
        r"unreachable statement",
        says="This statement can never run: the code before it always returns, throws, breaks or loops for ever.",
        example="while (true) { a++; }\nb = 1;",
    ),
    message(
        "break-outside-loop",
        r"(?P<word>break|continue) outside",
        says="`{word}` only works inside a loop. An `if` needs none; to leave the method, use `return`.",
        example="if (a > b) break;",
    ),
    message(
        "return-outside-method",
        r"return outside method|initializer must be able to complete normally",
        says="This `return` is in a block that belongs to no method. "
        "Check for a `;` between a method's header and its `{{`.",
        example="class Main { { return; } }",
    ),
    message(
        "assignment-to-constant",
        r"cannot assign a value to (?:static )?final variable (?P<name>\S+)",
        r"(?:variable|final parameter) (?P<name>\S+) (?:might (?:already have been|be) assigned|may not be assigned)",
        says="`{name}` is `final`, so it cannot be changed once it has a value.",
        example="final int limit = 3;\nlimit = 4;",
    ),
    message(
        "unhandled-exception",
        r"unreported exception (?P<name>[^\s;]+)",
        says=(
            "This can throw {name:a}, which must be dealt with. "
            "Put it in a `try` with a `catch`, or add `throws {name}` to `{function}`.",
            "This can throw {name:a}, which must be caught or declared with `throws`.",
        ),
        example="Thread.sleep(10);",
    ),
    message(
        "needless-catch",
        r"exception (?P<name>\S+) (?:is never thrown|has already been caught)",
        says="This `catch` can never run: nothing in the `try` throws `{name}`, or a `catch` above already takes it.",
        example="try { a = 1; } catch (java.io.IOException e) { }",
    ),
    message(
        "changing-captured-variable",
        r"local variables? .*(?:must be|needs to be declared) final",
        says="A lambda or inner class can only use a local variable that never changes, and `{here}` does. "
        "Copy it into a new variable first.",
        example="a++;\nRunnable show = () -> System.out.println(a);",
    ),
    message(
        "used-before-declared",
        r"self-reference in initializer|illegal forward reference",
        says="`{here}` is used before it has been given its own value. Move its declaration up, or use another value.",
        example="class Main { int area = side * side; int side = 2; }",
    ),
    message(
        "empty-body",
        r"empty statement after if",
        says="The `;` straight after this condition is its whole body. If that is meant, write `{{ }}` instead.",
        example="if (a > b);",
    ),
)


@mistake("missing-return", example="class Main {\n    int sign(int n) {\n        if (n > 0) return 1;\n    }\n}")
def path_without_return(site: Site) -> str | None:
    code = site.code
    name = code.function(site.at)
    found = code.lookup(code[name], code.start(name), function=True)
    if found is None or site.at not in code.partner:
        return None
    promise = f"`{found.name}` must return {article(found.type)}"
    if "return" not in code.texts[code.partner[site.at] : site.at]:
        return f"{promise}, but it has no `return`. Add one, or make the method `void`."
    return (
        f"{promise}, but it can reach this `}}` without doing so. "
        "Add a `return` for when no `if` or loop above returns."
    )


@mistake("uninitialized-variable", example="int total;\ntotal += a;")
def declared_without_value(site: Site) -> Advice | None:
    code, name = site.code, site["name"]
    found = code.lookup(name, site.diagnostic.start)
    if found is None or found.kind != "variable":
        return None
    index = code.index(found.start)
    text = (
        f"`{name}` is declared on line {code.line(index)} without a value, and may still have none here. "
        "Give it a starting value."
    )
    if code[index + 1] == "=":
        text = f"`{name}` is used to work out its own starting value, before it has one."
    return Advice(text, site.mark(index, f"`{name}` is declared here"))


@mistake("unreachable-statement", example="return;\na = 1;")
def statement_after_exit(site: Site) -> Advice | None:
    code = site.code
    start = code.statement_start(site.at)
    before = code.statement_start(start - 1)
    if code[start - 1] != ";" or code[before] not in ("return", "throw", "break", "continue"):
        return None
    text = (
        f"This can never run, because the `{code[before]}` on line {code.line(before)} always leaves first. "
        "Move it above that line."
    )
    return Advice(text, site.mark(before, "The code leaves here"))
