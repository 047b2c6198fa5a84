"""A network's input for each case: process features, or a vector for each snapshot joined with the meta-features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from unstuck.history.snapshot import Snapshot
from unstuck.struggle.features import META, WINDOW

Embed = Callable[[Sequence[Snapshot]], NDArray[np.float32]]


@dataclass(frozen=True)
class Inputs:
    """Cases share snapshots, so each vector is stored once. Row 0 of `vectors` is the padding."""

    features: NDArray[np.float32]  # (cases, steps, features)
    vectors: NDArray[np.float32] | None = None  # (snapshots + 1, size)
    places: NDArray[np.intp] | None = None  # (cases, steps)

    def __len__(self) -> int:
        return len(self.features)

    def take(self, rows: NDArray[np.intp] | slice) -> NDArray[np.float32]:
        if self.vectors is None or self.places is None:
            return self.features[rows]
        return np.concatenate([self.vectors[self.places[rows]], self.features[rows]], axis=2)

    def with_history(self, length: int) -> "Inputs":
        steps = slice(-length - 1, None)
        places = None if self.places is None else self.places[:, steps]
        return replace(self, features=self.features[:, steps], places=places)


def embedded(snapshots: Sequence[Sequence[Snapshot]], windows: NDArray[np.float32], embed: Embed) -> Inputs:
    """The paper's input, from each case's snapshots and its window of features."""
    distinct = list({id(snapshot): snapshot for recent in snapshots for snapshot in recent}.values())
    rows = {id(snapshot): row for row, snapshot in enumerate(distinct, 1)}
    places = [[0] * (WINDOW - len(recent)) + [rows[id(snapshot)] for snapshot in recent] for recent in snapshots]
    vectors = np.pad(embed(distinct), ((1, 0), (0, 0)))
    return Inputs(windows[:, :, : len(META)], vectors, np.array(places, np.intp).reshape(-1, WINDOW))


def code_of(snapshot: Snapshot) -> str:
    """The program, or in a log without programs the lines that its errors quote."""
    if snapshot.code is not None:
        return snapshot.code
    return "\n".join(dict.fromkeys(error.source.strip() for error in snapshot.errors))
