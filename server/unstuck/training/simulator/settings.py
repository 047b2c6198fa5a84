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


PRESETS = {
    # For the few thousand pairs of one course. No label smoothing, since results are drawn by their probability.
    "course": Settings(2, 4, 96, 192, 0.15, 0.0, batch_tokens=1400, epochs=12, learning_rate=2e-3),
    "paper": Settings(4, 8, 256, 1024, 0.2, 0.1, batch_tokens=13_500, epochs=20, learning_rate=1e-3),
}
