"""Habits from Java, C++, Python and mathematics."""

from collections.abc import Iterator
from itertools import pairwise

from unstuck.explain.c.library import include
from unstuck.repair.c import uses as use
from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site
from unstuck.source.text import Edit

_CODES = {"int": "%d", "long": "%ld", "long long": "%lld", "float": "%f", "char": "%c", "char*": "%s"}


def java_printing(site: Site) -> Iterator[Candidate]:
    if site.source(site.at, min(site.at + 5, len(site.tokens))) in (
        "System.out.print",
        "System.out.printf",
        "System.out.println",
    ):
        edits = site.replace(site.at, site.at + 5, "printf")
        last = site.token(site.at + 6)
        if site.text(site.at + 4) == "println" and last.kind == "string" and not last.text.endswith('\\n"'):
            edits += (Edit(last.end - 1, last.end - 1, "\\n"),)
        if last.kind == "string" and site.text(site.at + 7) in (")", ","):
            yield Candidate(edits, "printf", 0.95, "Print with `printf`")


def streams(site: Site) -> Iterator[Candidate]:
    """`cout << x` and `cin >> x`."""
    reading, sign = site.text(site.at) == "cin", site.text(site.at + 1)
    end = next((at for at in site.line if at > site.at and site.text(at) == ";"), None)
    if end is None or (site.text(site.at), sign) not in (("cout", "<<"), ("cin", ">>")):
        return
    scope, template, values = site.scope, "", []
    for before, stop in pairwise([*(at for at in range(site.at, end) if site.text(at) == sign), end]):
        text = site.source(before + 1, stop)
        if text == "endl":
            template += "\\n"
        elif stop == before + 2 and site.token(before + 1).kind == "string":
            template += text[1:-1].replace("%", "%%")
        else:
            kinds = [use.type_of(site, at, scope) or "" for at in range(before + 1, stop)]
            kind = next((kind for kind in ("double", "float") if kind in kinds), next(filter(None, kinds), ""))
            if (code := ("%lf" if reading else "%f") if kind == "double" else _CODES.get(kind)) is None:
                return
            template += " " * (reading and code == "%c") + code
            values.append("&" * (reading and code != "%s") + text)
    function = "scanf" if reading else "printf"
    call = function + "(" + ", ".join([f'"{template}"', *values]) + ")"
    edits = (*include(site.document, "stdio.h"), Edit(site.token(site.at).start, site.token(end - 1).end, call))
    yield Candidate(edits, "stream", 0.95, f"Use `{function}`: `{site.text(site.at)}` belongs to C++")


def length(site: Site) -> Iterator[Candidate]:
    """`a.length`, `a.size()` and `len(a)`."""
    scope = site.scope
    for at in site.line:
        if site.text(at + 1) == "." and site.text(at + 2) in ("length", "size"):
            name, stop = site.text(at), at + (5 if (site.text(at + 3), site.text(at + 4)) == ("(", ")") else 3)
        elif site.text(at) in ("len", "length") and (site.text(at + 1), site.text(at + 3)) == ("(", ")"):
            name, stop = site.text(at + 2), at + 4
        else:
            continue
        found, span = scope.get(name), (site.token(at).start, site.token(stop - 1).end)
        if found and found.type in ("char[]", "char*"):
            edits = (*include(site.document, "string.h"), Edit(*span, f"strlen({name})"))
            yield Candidate(edits, "length", 0.95, f"Measure the text with `strlen({name})`")
        elif found and found.type.endswith("[]") and found.kind == "variable":
            count = f"(int)(sizeof {name} / sizeof {name}[0])"
            yield Candidate((Edit(*span, count),), "length", 0.95, f"Count the elements of `{name}` with `sizeof`")


def mathematics(site: Site) -> Iterator[Candidate]:
    """`x ** 2`, `|x|` and `a[i, j]`."""
    scope = site.scope
    for at in site.line[1:]:
        follows_value = site.token(at - 1).kind in ("name", "number") or site.text(at - 1) in (")", "]")
        if (site.text(at), site.text(at + 1)) == ("*", "*") and follows_value and site.says("unary|indirection"):
            start, stop = use.operand_start(site, at - 1), use.operand_end(site, at + 2)
            sign = Edit(site.token(at - 1).end, site.token(at + 2).start, ", ")
            edits = (*include(site.document, "math.h"), *site.wrap(start, stop, "pow(", ")"), sign)
            yield Candidate(edits, "stars-power", 0.9, "Use `pow` for a power, not `**`")
        closer = next((index for index in range(at + 2, site.line.stop) if site.text(index) == "|"), None)
        if at == site.at and site.text(at) == "|" and not follows_value and closer:
            whole = not {"float", "double"} & {use.type_of(site, index, scope) for index in range(at, closer)}
            name, header = ("abs", "stdlib.h") if whole else ("fabs", "math.h")
            edits = (*include(site.document, header), *site.swap([at], f"{name}("), *site.swap([closer], ")"))
            yield Candidate(edits, "bars", 0.95, f"Use `{name}` for the absolute value")
    grids = [at + 1 for at in site.line if (found := scope.get(site.text(at))) and found.type.count("[") > 1]
    parts = [part for at in grids if site.text(at) == "[" for part in site.arguments(at)[1:] if part]
    if parts:
        edits = tuple(Edit(site.token(part.start - 1).start, site.token(part.start).start, "][") for part in parts)
        yield Candidate(edits, "two-indices", 0.95, "Give each index its own `[ ]`")
