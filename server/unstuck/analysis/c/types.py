"""The type of an expression, written as "int", "char*" or "int[][]". Anything unsure is ""."""

import re
import sys
from typing import NamedTuple

from unstuck.analysis.c.library import RESULTS
from unstuck.analysis.code import COMPARISONS, PRIMITIVES, Code
from unstuck.source.scopes import Declaration

REAL = ("float", "double", "long double")
TEXT = ("char*", "char[]")
TYPE_WORDS = (PRIMITIVES - {"boolean", "byte"}) | {"signed", "const", "struct"}
_NARROW_TO_WIDE = ("char", "short", "int", "unsigned", "long", "size_t", "long long", *REAL)
_TESTS = COMPARISONS | {"&&", "||"}
_ARITHMETIC = frozenset("+-*/%")
_LONGEST_EXPRESSION = 120


class Operand(NamedTuple):
    type: str
    last: int


def rank(type_name: str) -> int:
    """How many subscripts it can take."""
    return type_name.count("[") + type_name.count("*")


def element(type_name: str) -> str:
    return re.sub(r"(?:\[\]|\*)$", "", type_name) if rank(type_name) else ""


def base(type_name: str) -> str:
    return type_name.rstrip("[]*")


def is_whole(type_name: str) -> bool:
    return is_number(type_name) and type_name not in REAL


def is_number(type_name: str) -> bool:
    return _usual(type_name) in _NARROW_TO_WIDE


def is_struct(code: Code, type_name: str) -> bool:
    named = any(each.kind == "type" and each.type.startswith("struct") for each in code.declared.get(type_name, ()))
    return not rank(type_name) and (named or type_name.startswith("struct"))


def declared_type(code: Code, found: Declaration | None) -> str:
    """With a `typedef` looked through, and for a macro that is one literal, that literal's."""
    if found is None:
        return ""
    if found.kind == "constant":
        return "int"
    if found.kind == "macro":
        return _number(code.document.syntax.text(found.node.child_by_field_name("value")).split("//")[0].strip())
    alias = next((each for each in code.declared.get(base(found.type), ()) if each.kind == "type"), None)
    if alias is None or base(alias.type) in ("struct", "union", "enum"):
        return found.type
    return alias.type + found.type.removeprefix(base(found.type))


def type_at(code: Code, name: int) -> str:
    """Of the variable that this token names."""
    return declared_type(code, code.lookup(code[name], code.start(name)))


def type_of(code: Code, first: int, last: int) -> str:
    """Of the expression from the first of these tokens to the last."""
    if not 0 <= last - first <= _LONGEST_EXPRESSION:
        return ""
    if first == last and code.kind(first) == "name":
        return type_at(code, first)
    types, signs, at = [], set(), first
    while at <= last:
        found = operand(code, at, last)
        types.append(found.type)
        if found.last < last:
            signs.add(code[found.last + 1])
        at = found.last + 2
    if at != last + 2 or not signs <= _TESTS | _ARITHMETIC:
        return ""
    if not signs:
        return types[0]
    if signs & _TESTS:
        return "int"
    if signs <= {"+", "-"} and rank(types[0]) and all(map(is_whole, types[1:])):
        return element(types[0]) + "*"
    known = [each for each in map(_usual, types) if each in _NARROW_TO_WIDE]
    return max("int", *known, key=_NARROW_TO_WIDE.index) if len(known) == len(types) else ""


def operand(code: Code, first: int, limit: int = sys.maxsize) -> Operand:
    """What starts at this token, up to the next operator that has two sides. No postfix starts after `limit`."""
    prefixes, at = [], first
    while code[at] in ("-", "+", "~", "!", "&", "*", "++", "--", "sizeof") or is_cast(code, at):
        prefixes.append(at)
        at = code.partner[at] + 1 if code[at] == "(" else at + 1
    found, last = _postfix(code, at, limit)
    for prefix in reversed(prefixes):
        if code[prefix] == "(":
            found = re.sub(r" ?\* ?", "*", code.source(prefix + 1, code.partner[prefix]))
        else:
            changed = {"!": "int", "sizeof": "size_t", "*": element(found), "&": found and f"{found}*"}
            found = changed.get(code[prefix], found)
    return Operand(found, last)


def is_cast(code: Code, opener: int) -> bool:
    if code[opener] != "(" or opener not in code.partner or code[opener - 1] == "sizeof":
        return False
    word = code[opener + 1]
    return word in TYPE_WORDS or word == "size_t" or any(each.kind == "type" for each in code.declared.get(word, ()))


def _postfix(code: Code, first: int, limit: int) -> Operand:
    at = max(code.partner.get(first, first), first)
    if code[first] == "(":
        found = type_of(code, first + 1, at - 1)
    elif code.kind(first) == "name" and code[first + 1] == "(":
        function = code.lookup(code[first], code.start(first), function=True)
        found = declared_type(code, function) or RESULTS.get(code[first], "")
        at = code.partner.get(first + 1, first)
    elif code.kind(first) == "name":
        found = type_at(code, first)
    else:
        found = {"char": "char", "string": "char*"}.get(code.kind(first)) or _number(code[first])
    while at < limit:
        if code[at + 1] == "[" and at + 1 in code.partner:
            found, at = element(found), code.partner[at + 1]
        elif code[at + 1] in (".", "->") and code.kind(at + 2) == "name":
            fields = {declared_type(code, each) for each in code.declared.get(code[at + 2], ()) if each.kind == "field"}
            found, at = fields.pop() if len(fields) == 1 else "", at + 2
        elif code[at + 1] in ("++", "--"):
            at += 1
        else:
            break
    return Operand(found, at)


def _number(text: str) -> str:
    if re.fullmatch(r"-?(?:\d+|0[xX][\da-fA-F]+)[uUlL]*", text):
        return "int"
    return "double" if re.fullmatch(r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[fFlL]?", text) else ""


def _usual(type_name: str) -> str:
    """`unsigned long int` is as wide as `long`."""
    words = [word for word in type_name.split() if word not in ("int", "signed", "unsigned")]
    return " ".join(words) or ("int" if type_name else "")


TAGS = ("struct", "enum", "union")


def tag_of(code: Code, name: str) -> str:
    """The word that makes a type of this name, or "" if it is no tag."""
    return next((text for at, text in enumerate(code.texts) if text in TAGS and code[at + 1] == name), "")
