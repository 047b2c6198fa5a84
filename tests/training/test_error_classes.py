import pytest

from unstuck.training.error_classes import error_class

MESSAGES = {
    "E1": [
        "‘d’ undeclared (first use in this function)",
        "use of undeclared identifier 'd'",
        "undefined reference to `print'",
        "Main.java:3: error: cannot find symbol\n  symbol: variable d",
    ],
    "E2": [
        "expected ‘;’ before ‘}’ token",
        "main.c:4:9: error: expected ',' or ';' before 'int'",
        "expected declaration or statement at end of input",
        "expected ';' after expression",
        "expected ')'",
        "';' expected",
        "reached end of file while parsing",
    ],
    "E3": [
        "expected identifier before ‘&’ token",
        "expected ‘=’, ‘,’, ‘;’, ‘asm’ or ‘__attribute__’ before ‘b’",
        "expected identifier or '(' before 'return'",
        "<identifier> expected",
    ],
    "E4": [
        "lvalue required as left operand of assignment",
        "expected expression before ‘=’ token",
        "expression is not assignable",
        "illegal start of expression",
    ],
    "E5": [
        "stray ‘\\346’ in program",
        'invalid suffix "；" on integer constant',
        "expected ';' before '\\U0000ff1b'",
        "‘a；’ undeclared (first use in this function)",
        "unexpected character <U+201C>",
        "illegal character: '\\uff1b'",
    ],
    "E6": [
        "invalid operands to binary & (have ‘int *’ and ‘int’)",
        "subscripted value is not an array, pointer, or vector",
        "incompatible types: String cannot be converted to int",
    ],
    "E7": [
        "too few arguments to function ‘reverse’",
        "too few arguments to function call, expected 2, have 1",
        "‘else’ without a previous ‘if’",
        "missing return statement",
        "",
    ],
}


@pytest.mark.parametrize(("expected", "message"), [(name, m) for name, messages in MESSAGES.items() for m in messages])
def test_class_of_message(expected, message):
    assert error_class(message) == expected
