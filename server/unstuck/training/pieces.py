"""Edit distance between programs, counted in pieces: words, numbers, operators and single marks.

Pieces are tokens that ignore quotes. One missing quote changes every later token on its line, but is one piece.
"""

import re

from rapidfuzz.distance import Levenshtein

MAX_EDIT_DISTANCE = 5

PIECE = re.compile(r"[0-9]+\.[0-9]+|\w+|\\.|\+\+|--|->|&&|\|\||<<|>>|//|/\*|[-+*/%&|^<>=!]=|[^ \t\r\n\f\v]")


def edit_distance(before: str, after: str, limit: int = MAX_EDIT_DISTANCE) -> int:
    """How many pieces must be inserted, dropped or replaced; `limit + 1` for anything more than `limit`."""
    return Levenshtein.distance(PIECE.findall(before), PIECE.findall(after), score_cutoff=limit)
