"""How likely it is that a student who wrote one name meant another."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import OSA, LCSseq

SAME_LETTERS, ONE_SLIP, TWO_SLIPS, FEW_SLIPS = 0.97, 0.91, 0.8, 0.75
"""The likeness of names that are so many keystrokes apart. One slip in three letters counts as a few."""
_LETTER_LEFT_OUT = ONE_SLIP + 0.02
"""It is the commonest slip."""
_SIBLINGS = 0.4
_SAME_WORD = 0.55
_SHORTEST_MISSPELT = 4
_SHORT_NAME = 5
_LONG_NAME = 8
SYNONYMS = [
    group.split()
    for group in (
        "sum total result",
        "count counter num n",
        "i j k index",
        "arr array nums numbers values data list",
        "input in sc scan scanner keyboard",
        "str s text word message",
        "max maximum largest biggest highest longest best",
        "min minimum smallest lowest shortest",
        "avg average mean",
        "curr current node",
    )
]


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def likeness(written: str, meant: str) -> float:
    """From 0, for names with nothing in common, to nearly 1, for a slip of the shift key."""
    one, other = _letters(written), _letters(meant)
    if one == other:
        return SAME_LETTERS
    if are_siblings(written, meant):
        return _SIBLINGS
    short, long = sorted((one, other), key=len)
    distance = OSA.distance(one, other)
    if distance == 1 and len(long) > 3:
        return _LETTER_LEFT_OUT if len(other) > len(one) else ONE_SLIP
    if distance == 1 and len(long) == 3:
        return FEW_SLIPS if one[0] == other[0] else 0.55
    if distance == 1 and len(short) < len(long):
        return 0.5
    if distance == 2 and len(long) > 5 and one[0] == other[0]:
        return TWO_SLIPS
    ours, theirs = set(words_in(written)), set(words_in(meant))
    if ours <= theirs or theirs <= ours or (len(short) > 2 and long.startswith(short)):
        return 0.6 + 0.2 * len(short) / len(long)
    if short[:1] == long[:1] and LCSseq.similarity(short, long) == len(short):
        return 0.62 if len(short) > 2 else 0.45
    if any(one in group and other in group for group in SYNONYMS):
        return 0.55
    if ours & theirs - {"get", "set", "is", "to", "of"} or (len(long) > 3 and distance <= 0.4 * len(long)):
        return 0.3 + 0.35 * (1 - distance / len(long))
    return 0.0


def are_siblings(one: str, other: str) -> bool:
    """As `getMin` and `getMax` are, or `part1` and `part2`: few letters differ, but those make another word."""
    ours, theirs = words_in(one), words_in(other)
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    if len(ours) != len(theirs) or len(ours) < 2 or len(differing) != 1:
        return False
    word, other_word = differing[0]
    if len(word) == len(other_word) == 1 or (word + other_word).isdigit():
        return True
    return OSA.distance(word, other_word) > 1 and likeness(word, other_word) < _SAME_WORD


def nearest(written: str, names: Iterable[str], least: float = 0.3) -> list[tuple[float, str]]:
    """Up to three other names, the likeliest first."""
    scored = ((likeness(written, name), name) for name in set(names) - {written})
    return sorted((found for found in scored if found[0] >= least), reverse=True)[:3]


def misspells(written: str, names: Iterable[str]) -> bool:
    """Whether a name is so like one of these that it is hardly a name of its own."""
    return any(meant != written and _is_slip(written, meant) for meant in names)


def _is_slip(written: str, meant: str) -> bool:
    alike, one, other = likeness(written, meant), _letters(written), _letters(meant)
    if alike == SAME_LETTERS:
        return True
    # Courses number their files and classes: `lab2` is no slip for `lab1`, nor `Student1` for `Student`.
    if alike < FEW_SLIPS or re.sub(r"\d", "", one) == re.sub(r"\d", "", other):
        return False
    swapped = sorted(one) == sorted(other)
    if len(one) < _SHORTEST_MISSPELT:
        return swapped
    if alike < ONE_SLIP:
        return alike == TWO_SLIPS and len(one) >= _LONG_NAME and one[:2] == other[:2]
    # One other letter makes another word of a short name, or at the start of any: `Stock`, `Stack`; `Tile`, `File`.
    return swapped or len(one) != len(other) or (len(one) > _SHORT_NAME and one[0] == other[0])


def _letters(name: str) -> str:
    return name.lower().replace("_", "")
