"""The ranker: a small network that shares one unit of belief among an error's proposals and "none of these"."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from unstuck.errors import UnstuckError
from unstuck.repair.ranker import RULE_PRIOR, RULE_SLOTS, VERDICT_FEATURES
from unstuck.training.repair import export
from unstuck.training.repair.rankings import Ranking
from unstuck.training.runs import track

_MEMBERS = 6
_HIDDEN = 32
_STEPS = 500
_FOLDS = 4
_SURE = 0.89
_SURE_BONUS = 1.5
"""Real pairs change one line, so they teach too little trust in rare rules and in those that edit several lines.

A rule whose prior is above _SURE gets this added to its score, after training and before calibration.
"""
TRUSTED = 0.88
"""A fix is marked preferred from the confidence at which this share of real, held-out ones were exactly right."""


class RankerNetwork(nn.Module):
    """An ensemble, since there are few real pairs. Shapes: M members, B errors, N proposals, F features."""

    def __init__(self, features: int) -> None:
        super().__init__()
        width = features - 1 + VERDICT_FEATURES
        self.hidden = nn.Parameter(torch.randn(width, _MEMBERS * _HIDDEN) / width**0.5)
        self.bias = nn.Parameter(torch.zeros(_MEMBERS * _HIDDEN))
        self.out = nn.Parameter(torch.randn(_MEMBERS, _HIDDEN) * 0.1)
        self.linear = nn.Linear(width, _MEMBERS)
        self.rules = nn.Embedding(RULE_SLOTS, _MEMBERS)
        nn.init.zeros_(self.rules.weight)

    def scores(self, features: Tensor, verdicts: Tensor) -> Tensor:  # [..., M]
        x = torch.cat([features[..., 1:], verdicts], -1)
        hidden = (x @ self.hidden + self.bias).relu().reshape(*x.shape[:-1], _MEMBERS, _HIDDEN)
        result: Tensor = (hidden * self.out).sum(-1) + self.linear(x) + self.rules(features[..., 0].long())
        return result

    def log_chances(
        self, features: Tensor, verdicts: Tensor, alive: Tensor, bonus: float = 0
    ) -> Tensor:  # [B, N + 1, M]
        offsets = bonus * (features[..., RULE_PRIOR] > _SURE).float() - 1e4 * (~alive).float()
        scores = self.scores(features, verdicts) + offsets[..., None]
        return torch.cat([scores, torch.zeros_like(scores[:, :1])], 1).log_softmax(1)

    def forward(self, features: Tensor, verdicts: Tensor, alive: Tensor) -> Tensor:  # [B, N + 1]
        return self.log_chances(features, verdicts, alive, _SURE_BONUS).exp().mean(-1)


@dataclass(frozen=True)
class Calibration:
    preferred_from: float
    first_right: float
    """Of the real errors, in cross-validation: the share whose first fix was the student's."""
    any_right: float
    preferred: float
    trusted: float


def train_ranker(rankings: Sequence[Ranking], folder: Path, seed: int) -> Calibration:
    real = [index for index, ranking in enumerate(rankings) if ranking.real and ranking.complete]
    if len(real) < 5 * _FOLDS:
        raise UnstuckError(f"The ranker needs at least {5 * _FOLDS} held-out pairs that fail to compile.")
    torch.manual_seed(seed)
    data = _tensors(rankings)
    groups = {group: number % _FOLDS for number, group in enumerate(sorted({r.group for r in rankings}))}
    folds = torch.tensor([groups[ranking.group] for ranking in rankings])
    chances = torch.zeros_like(data["right"])
    for fold in track(range(_FOLDS + 1), "Training the ranker", _FOLDS + 1):
        # The last round holds nothing out, and makes the ranker that is kept.
        network = _fit({name: values[folds != fold] for name, values in data.items()})
        with torch.no_grad():
            chances[folds == fold] = network(data["features"], data["verdicts"], data["accepted"])[folds == fold, :-1]
    feed = {"features": data["features"][:1], "verdicts": data["verdicts"][:1], "alive": data["accepted"][:1]}
    export.write_onnx(folder / "ranker.onnx", network, feed, ["chances"], {name: {1: "N"} for name in feed}, False)
    calibration = _calibrate(chances[real], data["right"][real] * data["accepted"][real] == 1)
    export.update_manifest(folder, ranker={"preferred_from": calibration.preferred_from})
    return calibration


def _tensors(rankings: Sequence[Ranking]) -> dict[str, Tensor]:
    def padded(name: str) -> Tensor:
        return nn.utils.rnn.pad_sequence([torch.tensor(getattr(r, name)).float() for r in rankings], batch_first=True)

    data = {name: padded(name) for name in ("features", "verdicts", "right")}
    data["accepted"] = padded("accepted") > 0
    data["present"] = torch.arange(data["right"].shape[1]) < torch.tensor([len(r.right) for r in rankings])[:, None]
    data["weight"] = torch.tensor([(1 if r.real else 0.4) * (1 if r.complete else 0.3) for r in rankings])
    return data


def _fit(data: dict[str, Tensor]) -> RankerNetwork:
    network = RankerNetwork(data["features"].shape[-1])
    optimizer = torch.optim.Adam(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.03, total_steps=_STEPS, pct_start=0.1)
    for _ in range(_STEPS):
        rows = torch.multinomial(data["weight"], 192, replacement=True)
        features, verdicts, accepted, present, right = (
            data[name][rows] for name in ("features", "verdicts", "accepted", "present", "right")
        )
        # As in a search: only the first few, in the order of their unchecked scores, have met the compiler.
        with torch.no_grad():
            order = network(features, verdicts * 0, present)[:, :-1].argsort(1, descending=True).argsort(1)
        checked = order < torch.tensor([0, 1, 2, 4, 8, 99])[torch.randint(6, (len(rows), 1))]
        chances = network.log_chances(features, verdicts * checked[..., None], present & (accepted | ~checked))
        right = right * accepted
        wanted = torch.cat([right, (right.sum(1, keepdim=True) == 0).float()], 1)
        loss = -(chances + wanted.log()[..., None]).logsumexp(1).mean()
        decay = network.hidden.square().sum() + network.out.square().sum() + 2 * network.rules.weight.square().sum()
        optimizer.zero_grad()
        (loss + 1e-3 * decay / _MEMBERS).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    return network.eval()


def _calibrate(chances: Tensor, right: Tensor) -> Calibration:
    confidence, first = chances.max(1)
    confidence, order = confidence.sort(descending=True)
    hits = right.gather(1, first[:, None])[order, 0].float()
    precision = hits.cumsum(0) / torch.arange(1, len(hits) + 1)
    last = int(max(((precision >= TRUSTED) & (confidence >= 0.5)).nonzero().flatten(), default=0))
    shares = (hits.mean(), right.any(1).float().mean(), (last + 1) / len(hits), precision[last])
    return Calibration(round(max(float(confidence[last]), 0.5), 3), *(round(float(share), 3) for share in shares))
