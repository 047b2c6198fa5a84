"""Round and square brackets that do not pair up, and conditions that lack theirs."""

from collections.abc import Iterator

from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site
from unstuck.source.brackets import CLOSER

_OPENER = {closer: opener for opener, closer in CLOSER.items()}
_LOGIC = ("&&", "||")
_JOINS = (*_LOGIC, "==", "!=", "<", ">", "<=", ">=", "%", "/", "*", "+", "&", "|")
_PLACES = 8


def unbalanced(site: Site) -> Iterator[Candidate]:
    lonely = [at for at in site.nearby if site.text(at) in ("(", ")", "[", "]") and at not in site.partner]
    for index in lonely[:3]:
        text, line = site.text(index), site.line_around(index)
        if text in CLOSER:
            rest = range(index + 1, line.stop)
            ends = (";", "{") if site.text(index - 1) != "for" else ("{",)
            end = next((at for at in rest if site.text(at) in ends), line.stop)
            missing = [CLOSER[site.text(at)] for at in reversed(lonely) if at in line and site.text(at) in CLOSER]
            yield Candidate(site.insert(end, *missing), "close-at-end", 0.6)
            stops = (*_LOGIC, ",", "=", ")", ";", "==", "<", ">") if text == "[" else (*_LOGIC, ",", "return", "printf")
            for at in [at for at in rest[1:] if site.text(at) in stops][:_PLACES]:
                yield Candidate(site.insert(at, CLOSER[text]), "close-inside", 0.15 if text == "(" else 0.4)
            for at in rest:
                if site.text(at) in (")", "]", "}") and site.partner.get(at, -1) < line.start:
                    yield Candidate(site.swap([at], CLOSER[text]), "wrong-closer", 0.5)
        else:
            starts = ("if", "while", "for", "=", "return", *_LOGIC)
            for at in [
                at for at in range(line.start, index) if site.text(at) in starts or site.token(at).kind == "name"
            ][:_PLACES]:
                yield Candidate(
                    site.insert(at + 1, _OPENER[text]), "open-inside", 0.25 if site.text(at) in starts else 0.1
                )
        yield Candidate(site.replace(index, index + 1), "extra-bracket", 0.2 if text in CLOSER else 0.5)


def condition(site: Site) -> Iterator[Candidate]:
    for index in site.nearby:
        if site.text(index) not in ("if", "while", "switch", "for") or site.token(index).kind != "keyword":
            continue
        closed = site.partner.get(index + 1) if site.text(index + 1) == "(" else None
        if site.text(index + 1) == "(" and (closed is None or site.text(closed + 1) not in _JOINS):
            continue
        end, stop = index + 1, site.line_around(index).stop
        while end < stop and site.text(end) not in (("{",) if site.text(index) == "for" else ("{", ";")):
            end = max(site.partner.get(end, end), end) + 1
            if site.text(end - 1) == ")" and site.token(end).kind in ("name", "keyword"):
                break
        if end > index + 1:
            title = f"Put the whole condition of the `{site.text(index)}` in parentheses"
            yield Candidate(site.wrap(index + 1, end, "(", ")"), "condition", 0.85, title)
