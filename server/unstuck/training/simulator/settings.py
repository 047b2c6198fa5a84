"""The simulator's sizes and how it is trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    layers: int  # of the encoder, and again of the decoder
    heads: int
    width: int
    feedforward: int
    dropout: float
    label_smoothing: float
    batch_tokens: int
    epochs: int
    learning_rate: float
    min_batches: int = 1  # in an epoch: with few pairs, batches shrink so that there are still enough steps


PRESETS = {
    # For the few thousand pairs of one course. No label smoothing, since results are drawn by their probability.
    "course": Settings(2, 4, 96, 192, 0.15, 0.0, batch_tokens=1400, epochs=12, learning_rate=2e-3, min_batches=24),
    "paper": Settings(4, 8, 256, 1024, 0.2, 0.1, batch_tokens=13_500, epochs=20, learning_rate=1e-3),
}
