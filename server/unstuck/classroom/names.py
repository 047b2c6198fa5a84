"""The short texts that people type: names of classes, lessons and people, and seats."""

import unicodedata

from unstuck.errors import UnstuckError

_UNPRINTABLE = ("Cc", "Cs")
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class NotFoundError(UnstuckError):
    """Nothing of that name or id is in this class."""


def one_line(text: str, what: str, limit: int = 100, required: bool = True) -> str:
    line = " ".join(text.split())
    if required and not line:
        raise UnstuckError(f"{what} must not be empty.")
    if len(line) > limit:
        raise UnstuckError(f"{what} must be at most {limit} characters long.")
    if any(unicodedata.category(letter) in _UNPRINTABLE or letter in _DIRECTION_OVERRIDES for letter in line):
        raise UnstuckError(f"{what} must not hold control characters.")
    return unicodedata.normalize("NFC", line)
