"""Finds what would fail when a C file is linked, without building its folder."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from unstuck.compilers.diagnostic import Diagnostic
from unstuck.compilers.process import SIZE_LIMIT
from unstuck.source.document import Document
from unstuck.source.tokens import Token, tokenize

_IMPLICIT = re.compile(r"(?:implicit declaration of|call to undeclared) function '(\w+)'")
_MAX_SIBLINGS = 200


@dataclass
class _Functions:
    defined: dict[str, Token] = field(default_factory=dict)
    declared: set[str] = field(default_factory=set)
    called: dict[str, Token] = field(default_factory=dict)


def link_errors(document: Document, found: list[Diagnostic], in_library: Callable[[str], bool]) -> list[Diagnostic]:
    """Add link errors to the compiler's diagnostics; each replaces the warning that hinted at it."""
    own = _functions(document.tokens)
    implicit = {match[1]: d for d in found if (match := _IMPLICIT.match(d.message))}
    wanted = {name for name in (*implicit, *own.declared) if name in own.called and name not in own.defined}
    failed = any(d.severity == "error" for d in found)
    if failed:
        # Broken braces can hide a definition from us, but not from the compiler.
        wanted &= {name for name, d in implicit.items() if d.severity == "warning"}
        wanted -= {name for name in wanted for d in found if d.message.startswith(f"conflicting types for '{name}'")}
    wanted = {name for name in wanted if not in_library(name)}
    lacks_main = not failed and bool(own.defined) and not any(token.text == "main" for token in document.tokens)
    if not wanted and not lacks_main:
        return found
    elsewhere = set().union(*map(_defined_in, _siblings(document)))
    found = list(found)
    for name in sorted(wanted - elsewhere):
        call, hint = own.called[name], implicit.get(name)
        message, fixit = f"undefined reference to '{name}'", hint.fixit if hint else ()
        found = [d for d in found if d is not hint]
        found.append(Diagnostic(call.start, call.end, message, "error", "link.undefined", fixit=fixit))
    if lacks_main and (place := _misspelt_main(own)):
        found.append(Diagnostic(place.start, place.end, "undefined reference to 'main'", "error", "link.main"))
    return found


def _misspelt_main(own: _Functions) -> Token | None:
    """A file of helper functions needs no main, so only a function that looks meant as main is reported."""
    from rapidfuzz.distance import OSA

    unused = (token for name, token in own.defined.items() if name not in own.called and name not in own.declared)
    real_words = ("min", "gain", "mail", "rain", "pain")
    return next((t for t in unused if OSA.distance(t.text.lower(), "main") <= 1 and t.text not in real_words), None)


def _functions(tokens: list[Token]) -> _Functions:
    code = [token for token in tokens if token.kind != "directive"]
    found, depth, opened = _Functions(), 0, []
    for index, token in enumerate(code):
        if token.text == "(":
            opened.append(index)
        elif token.text == ")" and opened and (at := opened.pop()) and code[at - 1].kind == "name":
            name, after = code[at - 1], code[index + 1].text if index + 1 < len(code) else ""
            before = code[at - 2] if at >= 2 else name
            typed = before.kind == "name" or (before.kind == "keyword" and before.text not in ("return", "else", "do"))
            if after == "{" or (depth == 0 and after not in (";", ",", ")")):
                found.defined[name.text] = name
            elif depth == 0 or typed:
                found.declared.add(name.text)
            elif before.text not in (".", "->"):
                found.called.setdefault(name.text, name)
        elif token.text in ("{", "}"):
            depth = max(depth + (1 if token.text == "{" else -1), 0)
    return found


@lru_cache(maxsize=_MAX_SIBLINGS)
def _defined_in(text: str) -> frozenset[str]:
    """What a file offers to its siblings. One with its own main is another program."""
    defined = frozenset(_functions(tokenize(text, "c")).defined)
    return frozenset() if "main" in defined else defined


def _siblings(document: Document) -> Iterator[str]:
    if document.path is None:
        return
    folder = document.path.parent
    paths = {*islice(folder.glob("*.[ch]"), _MAX_SIBLINGS), *(p for p in document.unsaved if p.parent == folder)}
    for path in paths - {document.path}:
        if path in document.unsaved:
            yield document.unsaved[path]
        elif path.is_file() and path.stat().st_size <= SIZE_LIMIT:
            yield path.read_text(encoding="utf-8-sig", errors="replace")
