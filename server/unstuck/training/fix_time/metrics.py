"""The paper's three measures of a slow-or-fast prediction, and how well its probabilities are calibrated."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_BINS = 10


def roc_auc(labels: ArrayLike, scores: ArrayLike) -> float | None:
    """The chance that a slow fix scores above a fast one; None unless there are both."""
    slow, values = np.asarray(labels, bool), np.asarray(scores)
    fast = np.sort(values[~slow])
    if not len(fast) or not slow.any():
        return None
    below = np.searchsorted(fast, values[slow], "left") + np.searchsorted(fast, values[slow], "right")
    return float(below.mean() / 2 / len(fast))


def measures(labels: NDArray[Any], chances: NDArray[Any]) -> dict[str, Any]:
    slow, called = labels.astype(bool), chances >= 0.5
    hits = int((slow & called).sum())
    return {
        "roc_auc": roc_auc(slow, chances),
        "recall": hits / max(int(slow.sum()), 1),
        "f1": 2 * hits / max(int(slow.sum() + called.sum()), 1),
        "brier": float(((chances - slow) ** 2).mean()),
    }


def reliability(labels: NDArray[Any], chances: NDArray[Any]) -> dict[str, Any]:
    """The share of slow fixes beside the predicted chance, in tenths, and the mean gap between the two."""
    places = np.minimum((chances * _BINS).astype(int), _BINS - 1)
    bins = [
        {"predicted": float(chances[rows].mean()), "observed": float(labels[rows].mean()), "errors": int(rows.sum())}
        for rows in (places == place for place in np.unique(places))
    ]
    gap = sum(abs(one["predicted"] - one["observed"]) * one["errors"] for one in bins) / len(labels)
    return {"expected_error": gap, "bins": bins}


def resampled_aucs(labels: NDArray[Any], scores: NDArray[Any], students: NDArray[Any]) -> NDArray[np.float64]:
    """ROC-AUC on 300 resamplings of whole students, the same ones for any scores of the same cases."""
    random, groups = np.random.default_rng(0), [np.flatnonzero(students == one) for one in np.unique(students)]
    draws = (np.concatenate([groups[i] for i in random.integers(len(groups), size=len(groups))]) for _ in range(300))
    found = (roc_auc(labels[rows], scores[rows]) for rows in draws)
    return np.array([0.5 if auc is None else auc for auc in found])
