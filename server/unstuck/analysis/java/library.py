"""Classes as we see them, and those of the JDK that first courses use.

A type is a string without spaces or packages, such as "int[]" or "Map<String,Integer>"; "" stands for an unknown one.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tree_sitter import Node

NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")
"""From narrow to wide."""
BOXES = {name: name.capitalize() for name in (*NUMBERS, "boolean")} | {"int": "Integer", "char": "Character"}
TABLE = Path(__file__).with_name("jdk.tsv")
MADE_WITH = {"List": "ArrayList", "Map": "HashMap", "Set": "HashSet", "Queue": "LinkedList", "Deque": "ArrayDeque"}
"""The usual class for each collection interface."""
# What students call a member, from other languages or other classes, and its names in the JDK.
_ALIASES = {
    "add": "put append push", "append": "add concat", "push": "add", "insert": "add put", "put": "add set",
    "delete": "remove", "pop": "poll remove", "get": "charAt", "charat": "get", "at": "get charAt",
    "contains": "containsKey", "has": "contains containsKey", "includes": "contains", "find": "indexOf",
    "keys": "keySet", "upper": "toUpperCase", "lower": "toLowerCase", "toupper": "toUpperCase",
    "tolower": "toLowerCase", "nextstring": "nextLine next", "readline": "nextLine", "readint": "nextInt",
    "nextinteger": "nextInt", "printline": "println", "writeline": "println", "parseinteger": "parseInt",
    "toint": "parseInt", "parse": "parseInt parseDouble", "squareroot": "sqrt", "power": "pow", "ceiling": "ceil",
    "isnumber": "isDigit", "substr": "substring", "toarray": "toCharArray", "empty": "isEmpty",
    "isupper": "isUpperCase", "islower": "isLowerCase", "isalpha": "isLetter", "fabs": "abs", "sign": "signum",
    "slice": "substring", "ln": "log", "getchars": "toCharArray", "tochars": "toCharArray",
}  # fmt: skip
_UNBOXED = {box: primitive for primitive, box in BOXES.items()}


@dataclass(frozen=True, slots=True)
class Member:
    """A field, a method, or a constructor, which has its class's name."""

    name: str
    type: str
    parameters: tuple[str, ...] | None
    """None for a field. The last may end in "..."."""
    static: bool = False
    parameter_names: tuple[str, ...] = ()
    node: Node | None = None
    """The declaration, if it is in the file being read."""

    @property
    def written(self) -> str:
        """As it is used with no arguments."""
        return self.name if self.parameters is None else f"{self.name}()"


@dataclass(slots=True)
class JavaClass:
    name: str
    package: str = ""
    """Empty for the student's own classes."""
    type_parameters: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    members: list[Member] = field(default_factory=list)


@cache
def jdk() -> dict[str, JavaClass]:
    classes: list[JavaClass] = []
    for row in TABLE.read_text(encoding="utf-8").splitlines():
        if row.startswith("\t"):
            classes[-1].members.append(read_member(row[1:]))
        else:
            package, name, variables, parents, *_ = (*row.split("\t"), "", "")
            classes.append(JavaClass(name, package, split_types(variables), split_types(parents)))
    return {each.name: each for each in classes}


def read_member(row: str) -> Member:
    name, type_, takes, static, *_ = (*row.split("\t"), "", "")
    return Member(name, type_, split_types(takes[1:-1]) if takes else None, bool(static))


def aliases_of(written: str) -> list[str]:
    """The JDK's names for what other languages call this, the likeliest first."""
    return _ALIASES.get(written.lower(), "").split()


def split_types(text: str) -> tuple[str, ...]:
    """Splits at the commas outside angle brackets."""
    parts: list[str] = []
    for piece in text.split(",") if text else ():
        if parts and parts[-1].count("<") > parts[-1].count(">"):
            parts[-1] += "," + piece
        else:
            parts.append(piece)
    return tuple(parts)


def plain(written: str) -> str:
    """The type that the source or a compiler's message spells this way."""
    return re.sub(r"\b(?:[a-z]\w*\.)+(?=\w)|\?\s+(?:extends|super)|\s", "", re.sub("^<null.*", "null", written))


def spelled(type_: str) -> str:
    return type_.replace(",", ", ")


def class_name(type_: str) -> str:
    return type_.split("<")[0].split(".")[-1] if not is_array(type_) else "[]"


def type_arguments(type_: str) -> tuple[str, ...]:
    return split_types(type_.partition("<")[2][:-1])


def is_array(type_: str) -> bool:
    return type_.endswith("[]")


def unboxed(type_: str) -> str:
    return _UNBOXED.get(type_, type_)


def is_number(type_: str) -> bool:
    return unboxed(type_) in NUMBERS


def widest(*types: str) -> str:
    """The type of arithmetic on these."""
    return max(("int", *(unboxed(each) for each in types if is_number(each))), key=NUMBERS.index)


def common(types: list[str]) -> str:
    """The type that can hold values of all these."""
    if len(set(types)) > 1 and all(map(is_number, types)):
        return widest(*types)
    return next((each for each in types if not is_number(each)), next(iter(types), ""))


def zero(type_: str) -> str:
    """The value that a beginner starts a variable of this type with."""
    special = {"boolean": "false", "char": "' '", "String": '""'}
    return special.get(type_, "0" if type_ in NUMBERS else "null")
