"""The paper's four errors. A: `=` for `==`. B: `==` on strings. I: a wrong argument type. O: a missing return."""

from unstuck.source.tokens import Token, tokenize

# Compilers accept B, often A, and gcc also I and O, so these kinds are followed as warnings too.
PAPER_KINDS = {
    "assignment-in-condition": "A",
    "string-comparison": "B",
    "wrong-arguments": "I",
    "no-suitable-method": "I",
    "missing-return": "O",
}


def paper_error(kind: str, line: str, column: int | None, language: str) -> str | None:
    """javac words most of A and I as any other clash of types, so the parenthesis around the place decides."""
    if kind not in ("incompatible-types", "lossy-conversion") or column is None:
        return PAPER_KINDS.get(kind)
    tokens = tokenize(line, language)
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.start >= column:
            break
        if token.text == "(":
            opened.append(index)
        elif token.text == ")" and opened:
            opened.pop()
    if not opened or not opened[-1]:
        return None
    before = tokens[opened[-1] - 1]
    if before.text in ("if", "while"):
        return "A" if _assigns(tokens[opened[-1] :]) else None
    return "I" if before.kind == "name" else None


def _assigns(tokens: list[Token]) -> bool:
    depth = 0
    for token in tokens:
        depth += (token.text == "(") - (token.text == ")")
        if token.text == "=" or not depth:
            return token.text == "="
    return False
