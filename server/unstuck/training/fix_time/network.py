"""The paper's time-aware and classification layers."""

import io
import warnings
from dataclasses import dataclass

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Sizes:
    step: int  # the paper: 768 from the encoder and 4 meta-features
    hidden: int | None  # of each LSTM direction, in the paper as many as `step`; None for "critical code only"
    dense: int = 128
    dropout: float = 0.2


class FixTimeNetwork(nn.Module):
    centre: Tensor
    scale: Tensor

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(sizes.step))
        self.register_buffer("scale", torch.ones(sizes.step))
        self.dropout = nn.Dropout(sizes.dropout)
        self.lstm = nn.LSTM(sizes.step, sizes.hidden, batch_first=True, bidirectional=True) if sizes.hidden else None
        summary = 2 * sizes.hidden if sizes.hidden else sizes.step
        self.classifier = nn.Sequential(nn.Linear(summary, sizes.dense), nn.ReLU(), nn.Linear(sizes.dense, 2))

    def standardise_for(self, steps: Tensor) -> None:
        """An input that never varied in training is switched off, since its weights will have learned nothing."""
        real = steps[steps.abs().sum(2) > 0]
        spread = real.std(0).nan_to_num()
        self.centre.copy_(real.mean(0).nan_to_num())
        self.scale.copy_(torch.where(spread > 1e-6, 1 / spread.clamp(min=spread.median() / 2), 0))

    def forward(self, steps: Tensor) -> Tensor:  # (batch, snapshots, step), the critical snapshot last
        present = steps.abs().sum(2, keepdim=True) > 0
        steps = self.dropout(((steps - self.centre) * self.scale).clamp(-5, 5) * present)
        if self.lstm is None:
            summary = steps[:, -1]  # (batch, step)
        else:
            forwards, backwards = self.lstm(steps)[1][0].unbind(0)  # each direction's last state
            summary = torch.cat([forwards, backwards], 1)  # (batch, 2 * hidden)
        fast, slow = self.classifier(summary).unbind(1)
        log_odds: Tensor = slow - fast
        return log_odds  # (batch,)


def to_onnx(network: nn.Module, example: Tensor) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about this exporter's age, and initial LSTM states, which we do not pass
        torch.onnx.export(
            network.cpu().eval(),
            (example,),
            file,  # type: ignore[arg-type]
            input_names=["steps"],
            output_names=["log_odds"],
            dynamic_axes={"steps": {0: "batch"}, "log_odds": {0: "batch"}},
            dynamo=False,
        )
    return file.getvalue()
