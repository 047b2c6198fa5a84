"""Misspelt keywords, and how near one name is to another."""

from collections.abc import Iterable, Iterator

from rapidfuzz.distance import OSA

from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site
from unstuck.source.scopes import declarations
from unstuck.source.tokens import KEYWORDS

_FOREIGN = {"elif": "else if", "elsif": "else if", "elseif": "else if", "foreach": "for"}


def nearness(written: str, meant: str) -> float:
    """From 0 to 1: how likely it is that one name is a slip for the other."""
    if written.lower() == meant.lower():
        return 0.95 if written != meant else 0
    distance, size = OSA.distance(written.lower(), meant.lower()), max(len(written), len(meant))
    if distance == 1:
        return {1: 0.1, 2: 0.4, 3: 0.65}.get(size, 0.9)
    if distance == 2 and size > 4:
        return 0.65
    shorter, longer = sorted((written.lower(), meant.lower()), key=len)
    if longer.startswith(shorter) or (len(shorter) > 2 and shorter in longer):
        return 0.45 if len(shorter) > 2 else 0.2
    return 0.3 if distance <= size / 3 else 0


def nearest(written: str, names: Iterable[str], least: float = 0.3) -> list[tuple[float, str]]:
    scored = ((nearness(written, name), name) for name in set(names))
    return sorted((found for found in scored if found[0] >= least), reverse=True)[:3]


def keywords(site: Site) -> Iterator[Candidate]:
    known = KEYWORDS[site.document.language]
    declared = {found.name for found in declarations(site.document) if not found.node.has_error}
    for index in site.nearby:
        word = site.text(index)
        if site.token(index).kind != "name" or len(word) < 2 or word in declared or site.text(index - 1) == ".":
            continue
        # A name that is used again and again is a variable, however much it looks like a keyword.
        doubt = 1 if site.document.text.count(word) <= 3 or word in site.quoted else 0.2
        if word in _FOREIGN:
            yield Candidate(
                site.swap([index], _FOREIGN[word]), "keyword", 0.95, f"Write `{word}` as `{_FOREIGN[word]}`"
            )
            continue
        for prior, keyword in nearest(word, known, 0.4)[:2]:
            if abs(len(keyword) - len(word)) <= 2:
                yield Candidate(site.swap([index], keyword), "keyword", prior * doubt)
        for keyword in sorted(known):
            if word.startswith(keyword) and len(keyword) > 2:
                split = f"{keyword} {word[len(keyword) :]}"
                yield Candidate(site.swap([index], split), "split-word", 0.5 * doubt, f"Write `{word}` as `{split}`")
