"""Separators and operators that are missing, extra or mistyped."""

import re
from collections.abc import Iterator

from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site

_MISTAKEN_FOR = {",": ";.", ";": ",:", ":": ";", ".": ",;", ")": "]}", "]": ")", "}": ")"}
_OPERATORS = {
    ("=", "<"): "<=", ("=", ">"): ">=", ("<", "="): "<=", (">", "="): ">=", ("!", "="): "!=", ("=", "="): "==",
    ("<", ">"): "!=", ("==", "="): "==", ("!=", "="): "!=", ("&", "&"): "&&", ("|", "|"): "||", ("+", "="): "+=",
    ("-", "="): "-=", ("=", "!"): "!=", ("<=", "="): "<=", (">=", "="): ">=", ("-", ">"): "->", ("+", "+"): "++",
    ("!", "<="): ">", ("!", ">="): "<", ("!", "<"): ">=", ("!", ">"): "<=", ("==", "<"): "<=", ("==", ">"): ">=",
    (":", "="): "=", ("and",): "&&", ("or",): "||", ("not",): "!", ("AND",): "&&", ("OR",): "||", ("mod",): "%",
}  # fmt: skip
_VALUES = ("name", "number", "string", "char")


def expected(site: Site) -> Iterator[Candidate]:
    """What the message says was expected, and a semicolon at the end of an unfinished line."""
    if not site.says("expected"):
        return
    at = site.at + (site.error.start >= site.token(site.at).end)
    if site.says(r"^'?\S+ expected|^<|^class") and site.token(at).start < site.error.start:
        at += 1
    wanted = re.findall(r"'([;,:()\[\]=])'", site.error.message.split(" before ")[0])
    for word in wanted:
        # The parser expects a separator wherever it is lost, but an operator seldom starts what follows one.
        follows = (
            site.token(at).kind != "punct" or site.text(at) in ("{", "}", "(", ";", "&", "*") or at == site.line.start
        )
        if word in _MISTAKEN_FOR.get(site.text(at), "") and word in ";:":
            yield Candidate(site.swap([at], word), "expected-instead", 0.9 if site.text(at) != "," else 0.4)
        elif follows or word in "([" or (word in ")]" and site.text(at) in (")", "]", ",", "=", "&&", "||")):
            yield Candidate(site.insert(at, word), "expected", 0.6 / len(wanted))
    for end in dict.fromkeys((site.line.start, site.line.stop, site.nearby.start)):
        if _ends_value(site, end - 1):
            likely = ";" in wanted and end == at
            yield Candidate(site.insert(end, ";"), "semicolon", 0.93 if likely else 0.3)


def separators(site: Site) -> Iterator[Candidate]:
    for index in site.nearby:
        text = site.text(index)
        if text == "for" and index + 1 in site.partner:
            inside = range(index + 2, site.partner[index + 1])
            commas = [at for at in inside if site.text(at) in (",", ":", ".") and site.enclosing(at) == index + 1]
            semicolons = [at for at in inside if site.text(at) == ";"]
            if len(commas) == 2 - len(semicolons) > 0:
                yield Candidate(
                    site.swap(commas, ";"), "for-separators", 0.9, "Separate the parts of the `for` with `;`"
                )
            elif len(semicolons) == 1:
                for at in commas:
                    yield Candidate(site.swap([at], ";"), "for-separators", 0.3)
            elif len(semicolons) > 2:
                for at in semicolons:
                    last = at == inside.stop - 1
                    yield Candidate(
                        site.replace(at, at + 1, *() if last else ","), "for-separators", 0.8 if last else 0.3
                    )
        elif text in (",", "&&", "||", "+") and site.text(index + 1) in (")", ";", ",", "]"):
            yield Candidate(site.replace(index, index + 1), "dangling", 0.6)
        elif _ends_value(site, index - 1) and index in site.line[1:] and abs(index - site.at) <= 1:
            called = text == "(" and site.token(index - 1).kind == "name"
            if site.says("expected|statement") and not called and (site.token(index).kind in _VALUES or text == "("):
                product = site.token(index - 1).kind == "number" or site.text(index - 1) == ")" or text == "("
                joined = "string" in (site.token(index - 1).kind, site.token(index).kind)
                for word, prior in (
                    (",", 0.4),
                    ("*", 0.5 if product else 0.03),
                    ("+", 0.4 if joined else 0.02),
                    (";", 0.1),
                ):
                    yield Candidate(site.insert(index, word), "between", prior)


def listed_with_semicolons(site: Site) -> Iterator[Candidate]:
    """`f(a; b; c)`, as a call or as a heading."""
    for line in dict.fromkeys((site.line, site.line_around(max(site.at - 1, 0)))):
        opened: list[tuple[int, list[int]]] = []
        for at in line:
            if site.text(at) == "(":
                opened.append((at, []))
            elif site.text(at) == ";" and opened and site.text(at + 1) != ")":
                opened[-1][1].append(at)
            elif site.text(at) == ")" and opened:
                opener, places = opened.pop()
                if places and site.token(opener - 1).kind == "name":
                    title = f"Separate the parts of `{site.text(opener - 1)}( )` with `,`"
                    yield Candidate(site.swap(places, ","), "list-commas", 0.9 if len(places) > 1 else 0.6, title)


def one_token(site: Site) -> Iterator[Candidate]:
    """Every small change beside the error, as a last resort."""
    if not site.says("expected|illegal|not a statement|stray|operand|invalid|lvalue"):
        return
    for index in range(max(site.at - 2, 0), min(site.at + 2, len(site.tokens))):
        token = site.token(index)
        if token.kind == "punct" or token.text == site.text(index - 1):
            doubled = token.text == site.text(index - 1)
            yield Candidate(site.replace(index, index + 1), "remove-token", 0.3 if doubled else 0.04)
        for word in _MISTAKEN_FOR.get(token.text, ""):
            yield Candidate(site.swap([index], word), "change-token", 0.05)


def bracket_kinds(site: Site) -> Iterator[Candidate]:
    """Square brackets used for grouping, as in mathematics."""
    openers = [at for at in site.line if site.text(at) == "[" and at in site.partner and not _ends_value(site, at - 1)]
    if site.at in openers and site.text(site.at - 2) != "]":
        edits = (*site.swap(openers, "("), *site.swap((site.partner[at] for at in openers), ")"))
        yield Candidate(edits, "round-brackets", 0.8, "Group with `( )`, not `[ ]`")


def thousands(site: Site) -> Iterator[Candidate]:
    for at in site.line:
        stop = at + 1
        while re.fullmatch(r",\d{3}(?:\.\d+)?", site.source(stop, min(stop + 2, site.line.stop))):
            stop += 2
        if stop > at + 1 and site.text(at - 1) == "=" and re.fullmatch(r"\d{1,3}", site.text(at)):
            edits = site.swap(range(at + 1, stop, 2), "")
            yield Candidate(edits, "thousands", 0.95, "Write the number without commas")


def operators(site: Site) -> Iterator[Candidate]:
    for written, meant in _OPERATORS.items():
        size = len(written)
        places = [at for at in site.line if all(site.text(at + n) == word for n, word in enumerate(written))]
        if places := [at for at in places if at - 1 not in places]:
            edits = tuple(edit for at in places for edit in site.replace(at, at + size, meant))
            title = f"Write `{site.source(places[0], places[0] + size)}` as `{meant}`"
            yield Candidate(edits, "operator", 0.9 if site.at - places[0] in range(size + 1) else 0.5, title)


def _ends_value(site: Site, index: int) -> bool:
    token = site.token(index)
    return token.kind in _VALUES or token.text in (
        ")",
        "]",
        "++",
        "--",
        "break",
        "continue",
        "true",
        "false",
        "null",
        "this",
    )
