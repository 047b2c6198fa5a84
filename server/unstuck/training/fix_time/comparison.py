"""The paper's experiments: every method in five folds split by student, history lengths, and attribution."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from captum.attr import IntegratedGradients
from numpy.typing import NDArray
from scipy.special import expit
from scipy.stats import wilcoxon

from unstuck.errors import UnstuckError
from unstuck.struggle.calibration import Calibration
from unstuck.struggle.features import META, NAMES, WINDOW
from unstuck.training.fix_time.baselines import halstead, syntax_paths
from unstuck.training.fix_time.cases import FOLDS, Timeline, fold_of, medians_of, replay
from unstuck.training.fix_time.fitting import Recipe, fit, predict, split
from unstuck.training.fix_time.inputs import Embed, Inputs, embedded
from unstuck.training.fix_time.metrics import measures
from unstuck.training.fix_time.network import FixTimeNetwork
from unstuck.training.fix_time.trees import Trees
from unstuck.training.runs import progress

PAPER, PROCESS = "paper's model", "BiLSTM on process features"
_TREES = {"trees on meta-features": np.s_[:, -1, : len(META)], "trees on process features": np.s_[:]}
_ATTRIBUTED = 64  # cases in each fold


def compare(log: Timeline, encoder: Embed | None, recipe: Recipe) -> dict[str, Any]:
    """Errors are scored at their first report. Without an encoder, the network on process features is studied."""
    everyone = replay(log, Calibration())
    first = np.array([case.first and case.counts for case in everyone.cases], bool)
    cases = everyone.where(first)
    students = [case.student for case in cases.cases]
    folds = np.array([fold_of(student) for student in students])
    if len(set(folds.tolist())) < FOLDS:
        raise UnstuckError(f"Too few students have errors to fill {FOLDS} folds: {len(set(students))}.")
    recent = [case.snapshots for case in cases.cases]
    methods: dict[str | int, tuple[Inputs, Recipe]] = {
        "Halstead": (embedded(recent, cases.windows, halstead), replace(recipe, hidden=None)),
        "syntax paths": (embedded(recent, cases.windows, syntax_paths), recipe),
    }
    if encoder:
        code = embedded(recent, cases.windows, encoder)
        methods |= {
            "critical code only": (code.with_history(0), replace(recipe, recurrent=False)),
            PAPER: (code, recipe),
        }
    main = PAPER if encoder else PROCESS

    labels, weights = np.full(len(students), np.nan), cases.weights()
    chances: dict[str | int, NDArray[np.float64]] = defaultdict(lambda: np.full(len(students), np.nan))
    attributions = []
    with progress("Folds", FOLDS) as advance:
        for fold in range(FOLDS):
            medians = medians_of(cases.where(folds != fold))
            windows, truth = replay(log, medians).windows[first], cases.labels(medians)
            test = np.flatnonzero((folds == fold) & ~np.isnan(truth))
            labels[test], taught = truth[test], np.where(folds == fold, np.float32(np.nan), truth)
            methods[PROCESS] = Inputs(windows), replace(recipe, hidden=None)
            aside = split(taught, students, recipe.seed) == 0
            shorter: dict[str | int, tuple[Inputs, Recipe]] = {
                length: (methods[main][0].with_history(length), methods[main][1]) for length in range(WINDOW - 1)
            }
            for name, (inputs, settings) in (methods | shorter).items():
                network = fit(inputs, taught, aside, settings)
                chances[name][test] = expit(predict(network, inputs, test))
                if name == main:
                    attributions.append(_gradients(network, inputs.take(test[:_ATTRIBUTED])))
            grades = np.where(np.isnan(taught), taught, cases.grades(medians, log.clock))
            for name, part in _TREES.items():
                trees = Trees(windows[part], grades, weights, recipe.seed)
                chances[name][test] = expit(trees.log_odds(windows[part][test]))
            advance()

    known = ~np.isnan(labels)
    results = {name: _by_fold(labels[known], values[known], folds[known]) for name, values in chances.items()}
    losses = {name: (values[known] - labels[known]) ** 2 for name, values in chances.items() if isinstance(name, str)}
    return {
        "errors": int(known.sum()),
        "students": len(set(students)),
        "studied": main,
        "methods": {name: results[name] for name in losses},
        "significance": significance(losses, main, np.array(students)[known]),
        "history": {str(length): results.get(length, results[main]) for length in range(WINDOW)},
        "attribution": _grouped(np.concatenate(attributions), embedding=encoder is not None),
    }


def significance(losses: Mapping[str, NDArray[Any]], main: str, students: NDArray[Any]) -> dict[str, Any]:
    """Wilcoxon's signed-rank test on each student's Brier score. Students are independent; five folds are too few."""
    _, owners, counts = np.unique(students, return_inverse=True, return_counts=True)
    gains = {name: np.bincount(owners, loss - losses[main]) / counts for name, loss in losses.items() if name != main}
    values = [float(wilcoxon(gain).pvalue) if gain.any() else 1.0 for gain in gains.values()]
    return {
        name: {"brier_above_studied": float(gain.mean()), "p": value, "p_holm": corrected}
        for (name, gain), value, corrected in zip(gains.items(), values, holm(values), strict=True)
    }


def holm(values: Sequence[float]) -> list[float]:
    corrected, highest = list(values), 0.0
    for rank, index in enumerate(sorted(range(len(values)), key=values.__getitem__)):
        corrected[index] = highest = max(highest, min(values[index] * (len(values) - rank), 1.0))
    return corrected


def _by_fold(labels: NDArray[Any], chances: NDArray[Any], folds: NDArray[Any]) -> dict[str, float | None]:
    each = [measures(labels[folds == fold], chances[folds == fold]) for fold in np.unique(folds)]
    values = {name: [one[name] for one in each if one[name] is not None] for name in each[0]}
    means = {name: float(np.mean(found)) if found else None for name, found in values.items()}
    return {**means, "roc_auc_spread": float(np.std(values["roc_auc"] or [0]))}


def _gradients(network: FixTimeNetwork, steps: NDArray[np.float32]) -> NDArray[np.float32]:
    """Integrated gradients from the average snapshot. From zeros, the path would jump where padding turns into code."""
    inputs, network = torch.from_numpy(steps), network.cpu()
    average = network.centre * (inputs.abs().sum(2, keepdim=True) > 0)
    found = IntegratedGradients(network).attribute(inputs, average, n_steps=24, internal_batch_size=512)
    return np.asarray(found.detach().abs().numpy(), np.float32)


def _grouped(gradients: NDArray[np.float32], embedding: bool) -> dict[str, float]:
    """As in the paper: the strongest attribution in each snapshot's code and meta-features, as a share of all."""
    groups = {"code": np.s_[: -len(META)], "meta": np.s_[-len(META) :]}
    if not embedding:
        groups = {"process": np.s_[len(META) : len(NAMES)], "meta": np.s_[: len(META)]}
    strongest = {
        f"{f'history {age}' if age else 'critical'} {group}": float(gradients[:, -1 - age, columns].max(1).mean())
        for age in range(WINDOW)
        for group, columns in groups.items()
    }
    total = sum(strongest.values()) or 1.0
    return {name: value / total for name, value in sorted(strongest.items(), key=lambda item: -item[1])}
