"""What the uses of a C name say about it."""

import re
from collections import Counter

from unstuck.repair.site import Site
from unstuck.source.scopes import Declaration

TYPES = ("int", "float", "double", "char", "long", "short", "unsigned", "void")
_FORMATS = {"d": "int", "i": "int", "u": "int", "ld": "long", "lld": "long long", "f": "float", "lf": "double"}
_FORMATS |= {"c": "char", "s": "char[]"}
_RETURNS = {"getchar": "char", "sqrt": "double", "pow": "double", "fabs": "double", "malloc": "int*"}


def undeclared_name(site: Site) -> str | None:
    found = site.says(r"^'(\w+)' undeclared|undeclared identifier '(\w+)'")
    return (found[1] or found[2]) if found else None


def function_body(site: Site) -> range:
    """The tokens of the outermost block around the error, or the rest of the file."""
    start, index = site.at, site.enclosing(site.at, "{")
    while index is not None:
        start, index = index, site.enclosing(index, "{")
    return range(start, site.partner.get(start, len(site.tokens) - 1) + 1 if start != site.at else len(site.tokens))


def uses_of(site: Site, name: str) -> list[int]:
    """From the reported line to the end of the function."""
    span = range(site.line.start, max(function_body(site).stop, site.line.stop))
    return [at for at in span if site.text(at) == name and site.text(at - 1) not in (".", "->")]


def subscripts(site: Site, index: int) -> list[range]:
    """What is inside each pair of square brackets after a name."""
    found = []
    while site.text(index + 1) == "[" and index + 1 in site.partner:
        found.append(range(index + 2, site.partner[index + 1]))
        index = site.partner[index + 1]
    return found


def element_type(site: Site, uses: list[int]) -> str:
    """The type that formats, assignments and comparisons suggest for a name, or for its elements."""
    votes, scope = Counter({"int": 1}), site.scope
    for index in uses[:30]:
        depth = subscripts(site, index)
        after = depth[-1].stop + 1 if depth else index + 1
        if spec := _format_for(site, index, after):
            votes[spec] += 4
        if site.text(index - 1) == "[" or site.text(after) in ("++", "%"):
            votes["int"] += 5
        if site.text(after) in ("=", "==", "!=", "+=", "*="):
            end = next((at for at in range(after, after + 40) if site.text(at) in (";", ",", "&&", "||", "")), after)
            kinds = [type_of(site, at, scope) for at in range(after + 1, end)]
            widest: list[str] = [kind for kind in ("double", "float") if kind in kinds]
            for kind in (widest or [kind for kind in kinds if kind])[:1]:
                votes[kind] += 2 if kind != "int" else 1
        elif site.text(index - 1) == "=" and site.text(after) == ";" and site.text(index - 2) in scope:
            votes[scope[site.text(index - 2)].type or "int"] += 2
    return votes.most_common(1)[0][0]


def _format_for(site: Site, index: int, after: int) -> str | None:
    opener = site.enclosing(index)
    if opener is None or site.token(opener + 1).kind != "string" or site.text(after) not in (",", ")"):
        return None
    specs = re.findall(r"%[-+ #0-9.]*(l*[a-z])", site.text(opener + 1))
    position = next((n for n, part in enumerate(site.arguments(opener)) if index in part), 0)
    whole = site.text(index - 1) in (",", "&")
    return _FORMATS.get(specs[position - 1]) if whole and 0 < position <= len(specs) else None


def type_of(site: Site, index: int, scope: dict[str, Declaration]) -> str | None:
    token = site.token(index)
    if token.kind == "number":
        return "float" if "." in token.text else "int"
    if token.text in scope:
        written, depth = scope[token.text].type, len(subscripts(site, index))
        return re.sub(r"\[\]|\*", "", written, count=depth) if depth else written.replace("[]", "*")
    return {"char": "char", "string": "char*"}.get(token.kind) or _RETURNS.get(token.text)


def bound(site: Site, subscript: range) -> str | None:
    """The limit of the loop that drives a subscript, as in `i < n`."""
    name = site.source(subscript.start, subscript.stop)
    for at in range(subscript.start, max(subscript.start - 200, 0), -1):
        if site.text(at) == name and site.text(at + 1) == "<" and site.text(at + 3) == ";":
            return site.text(at + 2)
    return None


def operand_start(site: Site, index: int) -> int:
    while site.text(index) in (")", "]") and index in site.partner:
        index = site.partner[index]
        if site.token(index - 1).kind != "name" and site.text(index - 1) != "]":
            break
        index -= 1
    return max(index, 0)


def operand_end(site: Site, index: int) -> int:
    index = max(site.partner.get(index, index), index) + 1
    while site.text(index) in ("(", "[") and index in site.partner:
        index = site.partner[index] + 1
    return min(index, len(site.tokens))
