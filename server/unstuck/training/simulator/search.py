"""Beam search for many lines at once."""

import torch
from torch import Tensor

from unstuck.training.simulator.model import MAX_STEPS, Rookie
from unstuck.training.simulator.vocabulary import START, STOP

BEAM = 10


@torch.inference_mode()
def beam_search(model: Rookie, lines: Tensor, beam: int = BEAM) -> list[list[tuple[list[int], float]]]:
    """For each line (B L), its likeliest scripts as steps without STOP, each with its probability, best first."""
    count, device = len(lines), lines.device
    memory = model.encode(lines)
    steps = torch.full((count, beam, 1), START, device=device)
    scores = torch.full((count, beam), -torch.inf, device=device)
    scores[:, 0] = 0
    rows = torch.arange(count, device=device)[:, None]
    choices = model.words + 2 * lines.shape[1]
    for _ in range(MAX_STEPS):
        # Most scripts end within three steps, so only the unfinished ones go through the decoder.
        line, slot = ((steps[..., -1] != STOP) & scores.isfinite()).nonzero(as_tuple=True)
        if not len(line):
            break
        following = torch.full((count, beam, choices), -torch.inf, device=device)
        following[..., STOP] = 0
        following[line, slot] = model.decode(lines[line], memory[line], steps[line, slot])[:, -1]
        scores, best = (scores[..., None] + following).flatten(1).topk(beam)
        steps = torch.cat([steps[rows, best // choices], (best % choices)[..., None]], -1)
    return [
        [
            (row[1 : row.index(STOP)], chance)
            for row, chance in zip(found, chances, strict=True)
            if chance and STOP in row
        ]
        for found, chances in zip(steps.tolist(), scores.exp().tolist(), strict=True)
    ]
