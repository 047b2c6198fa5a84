"""Numbers for the words that the model reads and the steps that it writes."""

from collections import Counter
from collections.abc import Sequence

from unstuck.training.simulator.examples import Example
from unstuck.training.simulator.lines import LINE_END, NAME, NUMBER, ROLES, TEXT, Source, is_name
from unstuck.training.simulator.scripts import Change, Script

PAD, START, STOP, UNKNOWN = range(4)
_RESERVED = ["<pad>", "<start>", "<stop>", "<unknown>", NAME, NUMBER, TEXT, LINE_END]

# Steps past the last word point at a piece: `len(words) + 2 * piece + DROP`, or `+ INSERT` to write before it.
DROP, INSERT = POINTERS = range(2)

COMMON_SHARE = 0.01  # a word keeps its spelling if this share of the programs use it


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        self.words = words
        self._numbers = {word: number for number, word in enumerate(words)}

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Vocabulary":
        uses = Counter(word for example in examples for word in {w for ln in example.source.lines for w in ln.words})
        common = {word for word, count in uses.items() if count >= COMMON_SHARE * len(examples)}
        written = {word for example in examples for change in example.script for word in change.words}
        return cls(_RESERVED + sorted((common | written) - set(_RESERVED)))

    def read(self, source: Source, index: int) -> list[int]:
        """A line and its context, each piece as `word * len(ROLES) + role`; the line's own pieces come first."""
        numbers, name = self._numbers, self._numbers[NAME]
        return [
            (numbers.get(word) or (name if is_name(word) else UNKNOWN)) * len(ROLES) + role
            for word, role in zip(*source.view(index), strict=True)
        ]

    def steps(self, script: Script) -> list[int]:
        steps = []
        for change in script:
            pointers = [2 * piece + DROP for piece in range(change.start, change.stop)] or [2 * change.start + INSERT]
            steps += [len(self.words) + pointer for pointer in pointers]
            steps += [self._numbers[word] for word in change.words]
        return [*steps, STOP]

    def script(self, steps: Sequence[int], pieces: int) -> Script | None:
        """The script that these steps (without STOP) spell for a line of so many pieces, if they make sense."""
        changes: list[Change] = []
        for step in steps:
            if step < len(self.words):
                if not changes or (step < len(_RESERVED) and self.words[step] != NUMBER):
                    return None
                last = changes.pop()
                changes.append(Change(last.start, last.stop, (*last.words, self.words[step])))
                continue
            piece, pointer = divmod(step - len(self.words), 2)
            stop = piece + (pointer == DROP)
            if stop > pieces or (changes and piece < changes[-1].stop):
                return None
            if changes and piece == changes[-1].stop:
                last = changes.pop()
                changes.append(Change(last.start, stop, last.words))
            else:
                changes.append(Change(piece, stop))
        return tuple(change for change in changes if change.words or change.start < change.stop) or None
