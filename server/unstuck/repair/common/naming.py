"""Names that the language does not allow, written that way both where they are declared and where they are used."""

from collections.abc import Iterator

from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site
from unstuck.source.text import Edit

_TYPES = ("int", "long", "short", "char", "float", "double", "boolean", "String")


def in_two_parts(site: Site) -> Iterator[Candidate]:
    """`total marks` and `total-marks`."""
    for first in (site.at - 1, site.at):
        size = 3 if site.text(first + 1) == "-" else 2
        written = [site.text(first + step) for step in range(size)]
        named = site.token(first).kind == site.token(first + size - 1).kind == "name"
        if named and (site.text(first - 1) in _TYPES if size == 3 else site.token(first - 1).kind == "keyword"):
            places = _places(site, written)
            edits = tuple(Edit(site.token(at).end, site.token(at + size - 1).start, "_") for at in places)
            title = f"Write the name as `{written[0]}_{written[-1]}`, with no {'`-`' if size == 3 else 'space'}"
            yield Candidate(edits, "spaced-name", 0.95 if len(places) > 1 else 0.05, title)


def begins_with_a_digit(site: Site) -> Iterator[Candidate]:
    for first in (site.at, site.at + 1):
        written = [site.text(first), site.text(first + 1)]
        joined = site.token(first + 1).kind == "name" and site.token(first).end == site.token(first + 1).start
        if site.text(first - 1) in _TYPES and written[0].isdigit() and joined:
            edits = site.swap(_places(site, written), f"n{written[0]}")
            yield Candidate(edits, "digit-name", 0.9, f"Call it `n{''.join(written)}`: no name can begin with a digit")


def reserved(site: Site) -> Iterator[Candidate]:
    """`int case = 3;`. Only uses that stand where a value does are renamed."""
    for at in (site.at - 1, site.at, site.at + 1):
        word = site.text(at)
        declared = site.text(at - 1) in _TYPES and site.text(at + 1) in ("=", ";", ",", "[")
        if declared and site.token(at).kind == "keyword":
            uses = [index for index in _places(site, [word]) if index > at and _is_value(site, index)]
            title = f"Call it `my_{word}`: `{word}` is a word of the language"
            yield Candidate(site.swap([at, *uses], f"my_{word}"), "reserved-name", 0.95 if uses else 0.05, title)


def _is_value(site: Site, at: int) -> bool:
    before, after = site.text(at - 1), site.token(at + 1)
    if after.kind != "punct" or after.text in ("(", "{", ":") or before in _TYPES:
        return False
    if after.text == ";":
        return site.text(at) not in ("break", "continue", "return")
    is_cast = (before, after.text) == ("(", ")") and site.token(at - 2).kind == "punct"
    return site.text(at) not in _TYPES or not (is_cast or site.text(at - 2) == "sizeof" or site.text(at + 2) == "]")


def _places(site: Site, written: list[str]) -> list[int]:
    starts = (at for at, token in enumerate(site.tokens) if token.text == written[0])
    return [at for at in starts if all(site.text(at + step) == word for step, word in enumerate(written))]
