"""The paper's clusters: align each pair of students, group what matches, and merge groups that share a snapshot.

Nearly every alignment would only confirm merges that others have made. So we look for alike snapshots first, and
align two students only if an alike pair of theirs could still change a cluster.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from unstuck.views.arrays import Flags, Ints
from unstuck.views.distances import Neighbours, lengths_of, levenshtein
from unstuck.views.warping import align

THRESHOLD = 0.2
SWEEP_LIMIT = 700  # comparisons for each snapshot that we will spend on proving that no merge was missed
_BLOCK = 64
_LONG = 2500  # characters; comparing longer programs counts for more
_SMALL = 5000  # snapshots; a smaller class may spend as much as one of this size


class Clusters(NamedTuple):
    labels: Ints  # of each snapshot, numbered from 1 in order of appearance
    exact: bool  # if not, only near neighbours were tried, and a few of the paper's merges may be missing


def paper_clusters(
    texts: Sequence[str], text_of: Ints, traces: Sequence[Ints], near: Neighbours, sweep_limit: int = SWEEP_LIMIT
) -> Clusters:
    """Cluster snapshots, given as indices into the distinct `texts`, whose neighbours are `near`."""
    if not len(text_of):
        return Clusters(text_of, True)
    merger = _Merger([texts[n] for n in text_of], traces)
    merger.settle(*_alike_neighbours(lengths_of(texts), text_of, near))
    blocks = list(_sweep_blocks(merger.lengths, merger.labels != np.bincount(merger.labels).argmax()))
    cost = sum(len(rows) * len(columns) * max(1, merger.lengths[rows[-1]] / _LONG) ** 2 for rows, columns in blocks)
    exact = bool(cost <= sweep_limit * max(len(text_of), _SMALL))
    if exact:
        for rows, columns in blocks:
            merger.compare(rows, columns)
    _, firsts, inverse = np.unique(merger.labels, return_index=True, return_inverse=True)
    return Clusters(np.argsort(np.argsort(firsts))[inverse] + 1, exact)


def _alike(distances: Ints, lengths: Ints, other_lengths: Ints) -> Flags:
    """The paper's rule. Empty code is as far as can be from any other, so it matches only empty code."""
    return np.asarray((distances < THRESHOLD * np.maximum(lengths, other_lengths)) | (distances == 0))


def _alike_neighbours(lengths: Ints, text_of: Ints, near: Neighbours) -> tuple[Ints, Ints]:
    """Pairs each snapshot with one copy of its own text and one of each alike neighbour, the nearest pairs first."""
    copies = np.bincount(text_of, minlength=len(lengths))
    by_text = np.argsort(text_of, kind="stable")
    starts = np.cumsum(copies) - copies
    indices = np.c_[np.arange(len(lengths)), near.indices]
    distances = np.c_[np.zeros_like(lengths), near.distances]
    alike = _alike(distances, lengths[:, None], lengths[indices]) & (copies[indices] > 0)
    ranks, places = np.nonzero(alike[text_of[by_text]].T)
    others = indices[text_of[by_text[places]], ranks]
    return by_text[places], by_text[starts[others] + (places + 1) % copies[others]]


def _sweep_blocks(lengths: Ints, outside: Flags) -> Iterator[tuple[Ints, Ints]]:
    """Blocks that hold every pair near enough in length to be alike, but for those within the largest cluster."""
    by_length = np.argsort(lengths, kind="stable")
    rest, largest = by_length[outside[by_length]], by_length[~outside[by_length]]
    rest_lengths, largest_lengths = lengths[rest], lengths[largest]
    for start in range(0, len(rest), _BLOCK):
        rows = rest[start : start + _BLOCK]
        low, high = lengths[rows[0]] * (1 - THRESHOLD), lengths[rows[-1]] / (1 - THRESHOLD) + 1
        shorter = rest[np.searchsorted(rest_lengths, low) : start + _BLOCK]
        yield rows, np.r_[shorter, largest[slice(*np.searchsorted(largest_lengths, [low, high]))]]


class _Merger:
    """The clusters so far. They only ever grow by a real alignment, so they never hold a merge the paper lacks."""

    def __init__(self, codes: list[str], traces: Sequence[Ints]) -> None:
        self.codes = np.array(codes, object)
        self.lengths = lengths_of(codes)
        self.traces = traces
        self.labels = np.arange(len(codes))
        self.members = [[n] for n in range(len(codes))]
        self.student = np.zeros(len(codes), np.int64)
        self.following = np.arange(len(codes))  # a last snapshot follows itself
        self.preceding = np.arange(len(codes))
        for student, trace in enumerate(traces):
            self.student[trace] = student
            self.following[trace[:-1]] = trace[1:]
            self.preceding[trace[1:]] = trace[:-1]
        self.aligned = np.eye(len(traces), dtype=bool)

    def compare(self, rows: Ints, columns: Ints) -> None:
        cutoff = int(THRESHOLD * self.lengths[np.r_[rows, columns]].max())
        distances = levenshtein(self.codes[rows].tolist(), self.codes[columns].tolist(), cutoff)
        i, j = np.nonzero(_alike(distances, self.lengths[rows, None], self.lengths[columns]))
        self.settle(rows[i], columns[j])

    def settle(self, first: Ints, second: Ints) -> None:
        """Make every merge that these pairs of alike snapshots could take part in."""
        self._align_while_apart(first, second, first, second)
        # Two matches in a row also join their groups, even if each match lies within one cluster already.
        for step in (self.following, self.preceding):
            keep = self._open(first, second, first, step[first])
            keep &= self.labels[step[first]] == self.labels[step[second]]
            a, b = step[first[keep]], step[second[keep]]
            distances = cpdist(self.codes[a], self.codes[b], scorer=Levenshtein.distance, dtype=np.int64)
            alike = _alike(np.asarray(distances), self.lengths[a], self.lengths[b])
            self._align_while_apart(a[alike], b[alike], a[alike], first[keep][alike])

    def _open(self, first: Ints, second: Ints, one: Ints, other: Ints) -> Flags:
        unaligned = ~self.aligned[self.student[first], self.student[second]]
        return np.asarray(unaligned & (self.labels[one] != self.labels[other]))

    def _align_while_apart(self, first: Ints, second: Ints, one: Ints, other: Ints) -> None:
        """Align the owners of `first[n]` and `second[n]`, unless `one[n]` and `other[n]` have met by then."""
        for n in np.flatnonzero(self._open(first, second, one, other)).tolist():
            if self.labels[one[n]] != self.labels[other[n]]:
                pair = sorted((self.student[first[n]], self.student[second[n]]))
                if not self.aligned[pair[0], pair[1]]:
                    self.aligned[pair, pair[::-1]] = True
                    self._group(self.traces[pair[0]], self.traces[pair[1]])

    def _group(self, first: Ints, second: Ints) -> None:
        i, j, distances = np.array(align(self.codes[first].tolist(), self.codes[second].tolist())).T
        alike = _alike(distances, self.lengths[first[i]], self.lengths[second[j]])
        chained = alike[1:] & alike[:-1]
        ones, others = np.r_[first[i[alike]], first[i[1:][chained]]], np.r_[second[j[alike]], first[i[:-1][chained]]]
        for one, other in zip(ones.tolist(), others.tolist(), strict=True):
            self._join(self.labels.item(one), self.labels.item(other))

    def _join(self, one: int, other: int) -> None:
        if one != other:
            small, large = sorted((one, other), key=lambda label: len(self.members[label]))
            self.labels[self.members[small]] = large
            self.members[large] += self.members[small]
            self.members[small] = []
