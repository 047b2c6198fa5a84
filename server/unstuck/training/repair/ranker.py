"""Trains the ranker, and finds the confidence from which its fixes can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from unstuck.errors import UnstuckError
from unstuck.languages import LANGUAGES
from unstuck.mistakes.catalogue import catalogue_of
from unstuck.repair.evidence import rule_label
from unstuck.repair.ranker import Names, Ranker, scores
from unstuck.repair.sameness import pooled
from unstuck.training.repair.rankings import Ranking
from unstuck.training.runs import track

_MEMBERS = 6
"""An ensemble, since there are few real pairs."""
_HIDDEN = 32
_STEPS = 600
_BATCH = 192
_RATE = 0.03
_DECAY = {"hidden": 1e-3, "out": 1e-3, "labels": 1e-3}
_FOLDS = 4
_LEAST_PAIRS = 5 * _FOLDS
_CHECKS_SO_FAR = (0, 1, 2, 4, 8, 99)
_WEIGHTS = {"real": 1.0, "example": 1.0, "made": 0.25}
_WEIGHT_WITHOUT_SOME_PROPOSERS = 0.3
_IMPOSSIBLE = -1e4
_LEAST_SURE = 0.5
_DIGITS = 3
_TRUSTED = 0.91
"""A fix is sure from the confidence at which this share of held-out real ones were the ones meant."""
_DOUBT_WITHOUT_REAL_PAIRS = 0.5
"""Made mistakes are too easy to calibrate on, so a language that has only those is allowed less doubt than the rest."""


@dataclass(frozen=True)
class Calibration:
    preferred_from: float
    first_right: float
    """In cross-validation: the share of errors whose first fix was the student's."""
    any_right: float
    preferred: float
    trusted: float


class _Batch(NamedTuple):
    """B problems with N proposals each."""

    features: Tensor  # [B, N, F]
    verdicts: Tensor  # [B, N, F]
    labels: Tensor  # [B, N, L]
    present: Tensor  # [B, N]
    accepted: Tensor  # [B, N]
    guess: Tensor  # [B, N]
    right: Tensor  # [B, N]
    weight: Tensor  # [B]

    def rows(self, chosen: Tensor) -> "_Batch":
        return _Batch(*(values[chosen] for values in self))


class _FirstFixes(NamedTuple):
    """One for each problem, the surest first. A guess has no confidence."""

    confidence: Tensor
    right: Tensor
    any_right: Tensor


def train_ranker(rankings: Sequence[Ranking], folder: Path, seed: int) -> dict[str, Calibration]:
    if sum(ranking.source == "real" and ranking.complete for ranking in rankings) < _LEAST_PAIRS:
        raise UnstuckError(f"The ranker needs at least {_LEAST_PAIRS} held-out pairs that fail to compile.")
    torch.manual_seed(seed)
    names = _names(rankings)
    data = _batch(rankings, names)
    groups = {group: number % _FOLDS for number, group in enumerate(sorted({r.group for r in rankings}))}
    folds = torch.tensor([groups[ranking.group] for ranking in rankings])
    chances = torch.zeros_like(data.right)
    for fold in track(range(_FOLDS + 1), "Training the ranker", _FOLDS + 1):
        # The last round holds nothing out, and makes the ranker that is kept.
        weights = _fit(data.rows(folds != fold), names)
        held = data.rows(folds == fold)
        chances[folds == fold] = _log_chances(weights, held, held.present).exp().mean(-1)[:, :-1]
    _pool(chances, rankings)
    real, made = (_first_fixes(rankings, source, chances, data) for source in ("real", "made"))
    measured = {language: _threshold(fixes) for language, fixes in real.items()}
    doubt = (1 - max(measured.values(), default=_LEAST_SURE)) * _DOUBT_WITHOUT_REAL_PAIRS
    thresholds = dict.fromkeys(LANGUAGES, round(1 - doubt, _DIGITS)) | measured
    Ranker(names, {name: values.numpy() for name, values in weights.items()}, thresholds).write(folder)
    return {language: _calibration(fixes, thresholds[language]) for language, fixes in (made | real).items()}


def _names(rankings: Sequence[Ranking]) -> Names:
    judged = [each for ranking in rankings for each in ranking.proposals]
    rules = {rule_label(language, rule.name) for language in LANGUAGES for rule in catalogue_of(language).rules}
    labels = rules | {label for each in judged for label in each.labels}
    return Names(sorted({name for each in judged for name in (*each.features, *each.verdict)}), ["", *sorted(labels)])


def _batch(rankings: Sequence[Ranking], names: Names) -> _Batch:
    columns = [
        (
            names.values(each.features for each in ranking.proposals),
            names.values(each.verdict for each in ranking.proposals),
            names.ids(each.labels for each in ranking.proposals),
            [True] * len(ranking.proposals),
            [each.accepted for each in ranking.proposals],
            [each.guess for each in ranking.proposals],
            [float(each.right) for each in ranking.proposals],
        )
        for ranking in rankings
    ]
    padded = (nn.utils.rnn.pad_sequence(list(map(torch.tensor, each)), True) for each in zip(*columns, strict=True))
    weights = [_WEIGHTS[r.source] * (1 if r.complete else _WEIGHT_WITHOUT_SOME_PROPOSERS) for r in rankings]
    return _Batch._make((*padded, torch.tensor(weights)))


def _log_chances(weights: dict[str, Tensor], batch: _Batch, checked: Tensor) -> Tensor:  # [B, N + 1, M]
    found: Tensor = scores(weights, batch.features + batch.verdicts * checked[..., None], batch.labels)
    found = found.masked_fill(~(batch.present & (batch.accepted | ~checked))[..., None], _IMPOSSIBLE)
    return torch.cat([found, found.new_zeros(len(found), 1, _MEMBERS)], 1).log_softmax(1)


def _fit(data: _Batch, names: Names) -> dict[str, Tensor]:
    width = len(names.features)
    weights = {
        "hidden": torch.randn(width, _MEMBERS * _HIDDEN) / width**0.5,
        "bias": torch.zeros(_MEMBERS * _HIDDEN),
        "out": torch.randn(_MEMBERS, _HIDDEN) / _HIDDEN**0.5,
        "linear": torch.zeros(width, _MEMBERS),
        "labels": torch.zeros(len(names.labels), _MEMBERS),
    }
    optimizer = torch.optim.Adam([values.requires_grad_() for values in weights.values()])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=_STEPS, pct_start=0.1)
    for _ in range(_STEPS):
        batch = data.rows(torch.multinomial(data.weight, _BATCH, replacement=True))
        # As in a search: only the first few, in the order of their unchecked scores, have met the compiler.
        with torch.no_grad():
            unchecked = _log_chances(weights, batch, torch.zeros_like(batch.present))[:, :-1].mean(-1)
        checks = torch.tensor(_CHECKS_SO_FAR)[torch.randint(len(_CHECKS_SO_FAR), (_BATCH, 1))]
        chances = _log_chances(weights, batch, unchecked.argsort(1, descending=True).argsort(1) < checks)
        right = batch.right * batch.accepted
        wanted = torch.cat([right, (right.sum(1, keepdim=True) == 0).float()], 1)
        loss = -(chances + wanted.log()[..., None]).logsumexp(1).mean()
        decay = sum(share * weights[name].square().sum() for name, share in _DECAY.items())
        optimizer.zero_grad()
        (loss + decay / _MEMBERS).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    return {name: values.detach() for name, values in weights.items()}


def _pool(chances: Tensor, rankings: Sequence[Ranking]) -> None:
    """As a search does before it lists its fixes."""
    for row, ranking in zip(chances, rankings, strict=True):
        effects, worded = [each.effect for each in ranking.proposals], [each.worded for each in ranking.proposals]
        row[: len(effects)] = torch.tensor(pooled(row[: len(effects)].tolist(), effects, worded))


def _first_fixes(rankings: Sequence[Ranking], source: str, chances: Tensor, data: _Batch) -> dict[str, _FirstFixes]:
    """By language, where there are enough."""
    right = data.right * data.accepted
    confidence, first = chances.max(1, keepdim=True)
    confidence, order = confidence.masked_fill(data.guess.gather(1, first), 0)[:, 0].sort(descending=True)
    fixes = confidence, (right.gather(1, first)[order, 0] == 1).float(), (right[order] == 1).any(1).float()
    found = {}
    for language in LANGUAGES:
        rows = torch.tensor([(r.language, r.source, r.complete) == (language, source, True) for r in rankings])[order]
        if rows.sum() >= _LEAST_PAIRS:
            found[language] = _FirstFixes(*(values[rows] for values in fixes))
    return found


def _threshold(fixes: _FirstFixes) -> float:
    """Read from a line fitted to the outcomes: with raw counts, two or three pairs would move it by 0.05."""
    likely = fixes.confidence >= _LEAST_SURE
    points = torch.stack([fixes.confidence, torch.ones_like(fixes.confidence)], 1)
    chances = points @ torch.linalg.pinv(points[likely]) @ fixes.right[likely]
    precision = chances.cumsum(0) / torch.arange(1, len(chances) + 1)
    last = int(max(((precision >= _TRUSTED) & likely).nonzero().flatten(), default=0))
    return round(max(float(fixes.confidence[last]), _LEAST_SURE), _DIGITS)


def _calibration(fixes: _FirstFixes, threshold: float) -> Calibration:
    sure = fixes.confidence >= threshold
    shares = (fixes.right, fixes.any_right, sure.float(), fixes.right[sure])
    return Calibration(threshold, *(round(float(values.mean().nan_to_num()), _DIGITS) for values in shares))
