"""Scores with a stored model of either kind. torch is imported only for a model that needs an encoder."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unstuck.errors import UnstuckError
from unstuck.history.snapshot import Snapshot
from unstuck.struggle.model import Model
from unstuck.training.fix_time.inputs import Embed, Inputs, embedded

_BATCH = 1024


def encoder_for(model: Model, device: str = "auto", cache: bool = True) -> Embed | None:
    if model.encoder is None:
        return None
    from unstuck.training.fix_time.encoder import Encoder

    name, digest = model.encoder
    encoder = Encoder(name, device, cache)
    if encoder.digest != digest:
        raise UnstuckError(f"The encoder {name} has changed since this model was trained on it. Train the model again.")
    return encoder


def score(
    model: Model, embed: Embed | None, snapshots: Sequence[Sequence[Snapshot]], windows: NDArray[np.float32]
) -> NDArray[np.float32]:
    inputs = embedded(snapshots, windows, embed) if embed else Inputs(windows)
    batches = (inputs.take(slice(start, start + _BATCH)) for start in range(0, max(len(inputs), 1), _BATCH))
    return np.concatenate([model.scores(batch) for batch in batches])
