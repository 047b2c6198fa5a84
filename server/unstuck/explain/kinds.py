"""Names for compiler messages that stay the same from one compiler and version to the next."""

import re
from functools import cache

from unstuck.explain import c, java
from unstuck.explain.catalogue import unknown_kind

CATALOGUES = {"c": c.CATALOGUE, "java": java.CATALOGUE}
_PREFIX = re.compile(r"\s*(?:[^\n:]+:\d+(?::\d+)?: )?(?:(?:fatal )?error: |warning: )?(?:\[\w+\] )?")
_FLAG = re.compile(r" \[-W[^\] ]+\]$")


def kind_of(message: str, language: str | None = None) -> str:
    """The kind of a message alone, as a log has it: any `file:line: error:` and quoted source are ignored."""
    words = _FLAG.sub("", _PREFIX.sub("", message, count=1).rstrip())
    for catalogue in [CATALOGUES[language]] if language in CATALOGUES else CATALOGUES.values():
        if found := catalogue.read(words):
            return found[0].kind
    return unknown_kind(words)


@cache
def is_syntax(kind: str) -> bool:
    """Whether the compiler could not parse the code, which hides errors of other kinds."""
    return any(entry.syntax and entry.kind == kind for catalogue in CATALOGUES.values() for entry in catalogue.messages)


def title_of(kind: str) -> str:
    """A few plain words, such as "missing semicolon"."""
    return kind.replace("-", " ")
