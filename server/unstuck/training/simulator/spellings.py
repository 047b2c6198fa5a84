"""The names and numbers that a mistake brings in: abstracted for the model, and spelt out again afterwards."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace

from rapidfuzz.distance import DamerauLevenshtein

from unstuck.source.tokens import tokenize
from unstuck.training.simulator.lines import NUMBER, QUOTED, Source, is_name, is_number
from unstuck.training.simulator.scripts import Change, Script

TYPO = "<typo>"  # a misspelling of the piece that it replaces
NEIGHBOUR = "<neighbour>"  # a name from elsewhere in the program
STRANGER = "<stranger>"  # a name that the program does not have

NEARBY_LINES = 3


@dataclass
class Spellings:
    """What students really wrote for each placeholder."""

    typos: dict[str, list[str]] = field(default_factory=dict)
    strangers: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)

    def abstract(self, script: Script, source: Source, index: int, language: str) -> Script:
        """The script with placeholders for its names and numbers, whose spellings are remembered."""

        def placeholder(word: str, change: Change) -> str:
            original = _original(source, index, change)
            if len(word) == 1 and word.isalpha() and source.lines[index].roles[change.start] == QUOTED:
                return word  # such as the letter of a format
            if is_number(word):
                self.numbers.append(word)
                return NUMBER
            if not is_name(word) or tokenize(word, language)[0].kind == "keyword":
                return word
            if word in source.names:
                return NEIGHBOUR
            if _misspells(word, original):
                self.typos.setdefault(original, []).append(word)
                return TYPO
            self.strangers.append(word)
            return STRANGER

        return tuple(
            replace(change, words=tuple(placeholder(word, change) for word in change.words)) for change in script
        )

    def restore(self, script: Script, source: Source, index: int, rng: random.Random) -> Script:
        def spell(word: str, original: str) -> str:
            if word == NUMBER:
                return rng.choice(self.numbers or ["1"])
            if word == TYPO and is_name(original):
                return self._misspell(original, rng)
            if word == NEIGHBOUR:
                nearby = source.lines[max(0, index - NEARBY_LINES) : index + NEARBY_LINES + 1]
                names = [name for line in nearby for name in line.pieces if name in source.names and name != original]
                if names:
                    return rng.choice(names)
            if word in (TYPO, NEIGHBOUR, STRANGER):
                drawn = rng.choices(self.strangers or ["x"], k=8)
                return next((name for name in drawn if name not in source.names), drawn[0])
            return word

        return tuple(
            replace(change, words=tuple(spell(word, _original(source, index, change)) for word in change.words))
            for change in script
        )

    def _misspell(self, name: str, rng: random.Random) -> str:
        seen = self.typos.get(name, [])
        # The chance of a new misspelling is the share of those seen only once (Good-Turing).
        novel = sum(count == 1 for count in Counter(seen).values()) + 1
        if rng.random() >= novel / (len(seen) + 1):
            return rng.choice(seen)
        at = rng.randrange(len(name))
        slips = [
            name[0].swapcase() + name[1:],
            name.lower(),
            name.replace("_", ""),
            name.rstrip("0123456789"),
            name + rng.choice("12s"),
        ]
        if len(name) > 2:
            head, letter, tail = name[:at], name[at], name[at + 1 :]
            slips += [head + tail, head + tail, head + tail[:1] + letter + tail[1:], head + letter * 2 + tail]
        return rng.choice([slip for slip in slips if slip != name and is_name(slip)])


def _original(source: Source, index: int, change: Change) -> str:
    return source.lines[index].pieces[change.start] if change.start < change.stop else ""


def _misspells(word: str, original: str) -> bool:
    longest = max(len(word), len(original))
    allowed = 0 if longest == 1 else 1 if longest < 5 else 2
    return is_name(original) and DamerauLevenshtein.distance(word.lower(), original.lower()) <= allowed
