"""Fits a network, stopping early on students that it does not learn from."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from unstuck.errors import UnstuckError
from unstuck.training.fix_time.inputs import Inputs
from unstuck.training.fix_time.network import FixTimeNetwork, Sizes
from unstuck.training.runs import choose_device

PARTS = 5
_PATIENCE = 3
_BATCH = 128


@dataclass(frozen=True)
class Recipe:
    hidden: int | None = None  # by default as large as the input, as in the paper
    recurrent: bool = True
    rate: float = 1e-3
    epochs: int = 30
    seed: int = 0
    device: str = "auto"


def split(labels: NDArray[np.float32], students: Sequence[str], seed: int) -> NDArray[np.intp]:
    """Each case's part, by student. Raises if the labels that are not NaN are too few to learn from."""
    known = ~np.isnan(labels)
    ids = sorted({student for student, use in zip(students, known, strict=True) if use})
    part_of = dict(zip(ids, np.random.default_rng(seed).permutation(len(ids)) % PARTS, strict=True))
    parts = np.array([part_of.get(student, -1) for student in students], np.intp)
    if len(ids) < PARTS or any(len(np.unique(labels[known & (parts != part)])) < 2 for part in range(PARTS)):
        raise UnstuckError(
            f"Too little to learn from: {known.sum()} errors of {len(ids)} students. "
            f"Training needs fast and slow fixes from at least {PARTS} students besides those held out."
        )
    return parts


@torch.no_grad()
def predict(network: nn.Module, inputs: Inputs, rows: NDArray[np.intp]) -> NDArray[np.float32]:
    device = next(network.eval().parameters()).device
    batches = (torch.from_numpy(inputs.take(part)) for part in np.array_split(rows, len(rows) // 1024 + 1))
    return np.concatenate([network(batch.to(device)).cpu().numpy() for batch in batches])


def fit(inputs: Inputs, labels: NDArray[np.float32], aside: NDArray[np.bool_], recipe: Recipe) -> FixTimeNetwork:
    """Learns from the cases whose label is not NaN, but for those `aside`, which say when to stop."""
    learn, check = np.flatnonzero(~np.isnan(labels) & ~aside), np.flatnonzero(~np.isnan(labels) & aside)
    random, device = np.random.default_rng(recipe.seed), choose_device(recipe.device)
    torch.manual_seed(recipe.seed)
    sample = torch.from_numpy(inputs.take(random.permutation(learn)[:4096]))
    step = sample.shape[2]
    network = FixTimeNetwork(Sizes(step, (recipe.hidden or step) if recipe.recurrent else None))
    network.standardise_for(sample)
    optimiser = torch.optim.AdamW(network.to(device).parameters(), recipe.rate, weight_decay=0.1, fused=True)
    loss_of = nn.functional.binary_cross_entropy_with_logits
    best, best_loss, best_epoch = copy.deepcopy(network.state_dict()), np.inf, 0
    for epoch in range(recipe.epochs):
        network.train()
        for rows in np.array_split(random.permutation(learn), max(len(learn) // _BATCH, min(len(learn), 8))):
            steps, wanted = torch.from_numpy(inputs.take(rows)), torch.from_numpy(labels[rows])
            optimiser.zero_grad()
            torch.autograd.backward(loss_of(network(steps.to(device)), wanted.to(device)))
            optimiser.step()
        loss = loss_of(torch.from_numpy(predict(network, inputs, check)), torch.from_numpy(labels[check])).item()
        if loss < best_loss:
            best, best_loss, best_epoch = copy.deepcopy(network.state_dict()), loss, epoch
        elif epoch - best_epoch >= _PATIENCE:
            break
    network.load_state_dict(best)
    return network.eval()
