"""What a program contains, in any language: short phrases that several students use, beyond the starter code."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from scipy import sparse

from unstuck.views.arrays import Flags
from unstuck.views.work import Work

_STRING = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|#(?:[ #][^\n]*|$)", re.MULTILINE)
_UNIT = re.compile(rf"{_STRING}|\w+|[-+*/%=<>!&|^~?]+|\[")
_ANY = "_"  # stands for a variable, or for any word that few students use
_LINE = ("line",)  # every line holds this phrase, so that sheer growth counts too
_REPEATS = (1, 2, 3, 4, 6)
_SIZES = (1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 22, 26, 32, 40, 50, 70, 100, 150)
_MOST_FEATURES = 400
_PASTED = 5  # lines at once

Phrase = tuple[str, ...]
Item = TypeVar("Item")


def lines_of(text: str) -> list[str]:
    """The lines that hold code, without comments or indentation."""
    return [line for line in map(str.strip, _COMMENT.sub(r"\1", text).split("\n")) if line]


def starter_lines(work: Work) -> Counter[str]:
    """The lines that most students' files held when first seen, or that were pasted into them while empty."""
    began: Counter[tuple[str, int]] = Counter()
    for trace in work.traces:
        firsts: dict[str, list[str]] = {}
        for n in trace.tolist():
            if (file := work.snapshots[n].file) not in firsts and (lines := lines_of(work.code(n))):
                firsts[file] = lines if work.parents[n] is None or len(lines) >= _PASTED else []
        counts = Counter(line for lines in firsts.values() for line in lines)
        began.update((line, copy) for line, count in counts.items() for copy in range(count))
    return Counter(line for (line, _), students in began.items() if students > max(1, len(work.traces) / 2))


class Vocabulary:
    """Features of the form "holds this phrase at least so many times", learned from one class's work."""

    def __init__(self, work: Work) -> None:
        self.starter = starter_lines(work)
        lines, counts = _incidence([self.own_lines(text) for text in work.texts])
        shape = (len(work.traces), len(work.texts))
        wrote = sparse.csr_array((np.ones(len(work), np.float32), (work.student_of, work.text_of)), shape)
        self._uses = dict(zip(lines, (wrote @ counts).sum(axis=0).tolist(), strict=True))
        self._users = dict(zip(lines, ((wrote @ counts) > 0).sum(axis=0).tolist(), strict=True))
        self._students = len(work.traces)
        enough = max(min(2, len(work.traces) / 2), len(work.traces) / 12)
        units = [_units(line) for line in lines]

        words, line_words = _incidence(units)
        users = ((wrote @ counts @ line_words) > 0).sum(axis=0)
        self._words = {word for word, n in zip(words, users, strict=True) if n >= enough} - _variables(units)

        phrases, line_phrases = _incidence([self._phrases(line) for line in units])
        held = (counts @ line_phrases).tocsr()
        found = []
        for times in sorted({*_REPEATS, *_SIZES}):
            users = ((wrote @ (held >= times)) > 0).sum(axis=0)
            for n in np.flatnonzero(users >= enough).tolist():
                if times in (_SIZES if phrases[n] == _LINE else _REPEATS):
                    found.append((-users[n], times, n))
        found = sorted(found)[:_MOST_FEATURES]
        self.features = {(phrases[n], times): column for column, (_, times, n) in enumerate(found)}
        self.rows: Flags = held[:, [n for *_, n in found]].toarray() >= [times for _, times, _ in found]
        # What nearly everyone writes at some point is a milestone; the rest is more a matter of style.
        self.weights = np.array([-users / len(work.traces) for users, *_ in found], np.float32)
        self.begun = self.features.get((_LINE, 1))  # has a line of the student's own
        self.wording = np.array([phrase != _LINE for phrase, _ in self.features], bool)
        self._credited: dict[str, list[tuple[str, list[int]]]] = {}

    def extend(self, texts: Sequence[str]) -> None:
        """Describe the texts that have been added since, in the features that we have."""
        rows = np.zeros((len(texts) - len(self.rows), len(self.features)), bool)
        for row, text in zip(rows, texts[len(self.rows) :], strict=True):
            row[[feature for _, features in self._credit(text) for feature in features]] = True
        self.rows = np.r_[self.rows, rows]

    def fleeting(self, line: str) -> bool:
        """Whether a line was gone again at once, as a half-typed one is."""
        return bool(self._uses.get(line, 0) <= 1.5 * self._users.get(line, 0))

    def popularity(self, line: str) -> float:
        """The share of the students who wrote exactly this line."""
        return float(self._users.get(line, 1) / self._students)

    def credit(self, text: str) -> list[tuple[str, list[int]]]:
        """Each of the student's own lines, with the features that it brought."""
        if text not in self._credited:
            self._credited[text] = list(self._credit(text))
        return self._credited[text]

    def _credit(self, text: str) -> Iterator[tuple[str, list[int]]]:
        seen: Counter[Phrase] = Counter()
        for line in self.own_lines(text):
            features = []
            for phrase in self._phrases(_units(line)):
                seen[phrase] += 1
                if (feature := self.features.get((phrase, seen[phrase]))) is not None:
                    features.append(feature)
            yield line, features

    def own_lines(self, text: str) -> list[str]:
        spare = dict(self.starter)
        own = []
        for line in lines_of(text):
            if spare.get(line):
                spare[line] -= 1
            elif line.strip("{}();"):
                own.append(line)
        return own

    def _phrases(self, units: list[str]) -> list[Phrase]:
        known = [unit if unit in self._words else _ANY for unit in units]
        pairs = (pair for pair in pairwise(known) if pair != (_ANY, _ANY))
        return [_LINE, *((unit,) for unit in known if unit != _ANY), *pairs]


def _units(line: str) -> list[str]:
    return [unit.replace("'", '"') for unit in _UNIT.findall(line)]


def _variables(lines: list[list[str]]) -> set[str]:
    """Words that get assigned to. What a student calls a variable says nothing of the route they took."""
    uses = Counter(unit for units in lines for unit in units)
    assigned = Counter(one for units in lines for one, other in pairwise(units) if other in ("=", "++", "+="))
    return {word for word, count in assigned.items() if word.isidentifier() and count > uses[word] / 25}


def _incidence(rows: Sequence[Sequence[Item]]) -> tuple[list[Item], sparse.csr_array]:
    """The distinct items, and how often each row holds each."""
    numbers: dict[Item, int] = {}
    columns = [numbers.setdefault(item, len(numbers)) for row in rows for item in row]
    starts = np.cumsum([0, *map(len, rows)])
    table = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), len(numbers)))
    return list(numbers), table
