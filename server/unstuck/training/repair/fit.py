"""The training loop for ACNPR."""

import math
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import torch
from torch import Tensor

from unstuck.repair.acnpr.features import KINDS, MESSAGE, PAD, START, TRAITS, UNKNOWN
from unstuck.repair.acnpr.runtime import line_slots
from unstuck.training import runs
from unstuck.training.repair.acnpr import Acnpr
from unstuck.training.repair.dataset import Arrays, Dataset

_CHECKPOINT_SECONDS = 120
_CPU_BATCH = 64
"""A processor is no faster on larger batches, and these give it more steps in the same time."""
_HIDDEN_NAMES = 0.15
_HIDDEN_MESSAGE_WORDS = 0.05


def fit(
    model: Acnpr,
    data: Dataset,
    *,
    epochs: float,
    minutes: float | None,
    rate: float,
    device: torch.device,
    seed: int,
    checkpoint: Path,
    key: str,
    validation: Dataset | None = None,
) -> str:
    """Train until the epochs or the minutes are used up; the learning rate falls towards whichever ends first."""
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = True
    model.to(device).train()
    size = min(model.sizes.batch, _CPU_BATCH) if device.type == "cpu" else model.sizes.batch
    rate *= math.sqrt(size / model.sizes.batch)
    optimizer = torch.optim.AdamW(model.parameters(), rate, (0.9, 0.98), weight_decay=0.05, fused=True)
    total, seen, spent = int(epochs * len(data)), 0, 0.0
    if saved := runs.load_checkpoint(checkpoint, key):
        model.load_state_dict(saved["model"])
        optimizer.load_state_dict(saved["optimizer"])
        seen, spent = saved["seen"], saved["spent"]
    started = time.monotonic() - spent
    saved_at, note = time.monotonic(), ""
    with runs.progress("Training", total, seen) as advance:
        for step, arrays in enumerate(_batches(data, size, seed, seen)):
            done = max(seen / total, (time.monotonic() - started) / (60 * minutes) if minutes else 0)
            if done >= 1:
                break
            optimizer.param_groups[0]["lr"] = rate * min(done / 0.04 + 0.02, 1, math.sqrt(1 - done) * (1.5 - done))
            loss = _loss(model, _blur(tensors(arrays, device)))[0] / size
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            seen += len(arrays["line"])
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                state = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "seen": seen}
                runs.save_checkpoint(checkpoint, key, {**state, "spent": time.monotonic() - started})
                saved_at, note = time.monotonic(), _report(model, validation, device)
            if step % 20 == 0:
                shown = f"loss {loss.item():.3f}"
            advance(len(arrays["line"]), f"{shown} {note}")
    summary = f"Made {seen / len(data):.1f} passes over {len(data):,} examples. {_report(model, validation, device)}"
    model.cpu().eval()
    return summary


def tensors(arrays: Arrays, device: torch.device) -> dict[str, Tensor]:
    steps = int((arrays["target"] != PAD).sum(1).max())
    arrays = {**arrays, "target": arrays["target"][:, :steps], "line_slots": line_slots(arrays["line_ids"].max() + 1)}
    batch = {name: torch.tensor(values) for name, values in arrays.items()}
    if device.type == "cuda":
        batch = {
            name: values.pin_memory() for name, values in batch.items()
        }  # so that copying does not wait for the GPU
    batch = {name: values.to(device, non_blocking=device.type == "cuda").long() for name, values in batch.items()}
    batch["previous"] = torch.cat([torch.full_like(batch["target"][:, :1], START), batch["target"][:, :-1]], 1)
    return batch


def _batches(data: Dataset, size: int, seed: int, skip: int) -> Iterator[Arrays]:
    first, skip = divmod(skip, len(data))
    for epoch in count(first):
        for arrays in data.epoch(size, seed * 1000 + epoch):
            skip -= len(arrays["line"])
            if skip < 0:
                yield arrays


def _blur(batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Hide some names and message words, so that the model leans on neither one course's names nor one wording."""
    words, symbols = batch["words"], batch["symbols"]
    by_symbol = torch.rand(len(words), 512, device=words.device).gather(1, symbols % 512)
    hidden = (batch["traits"][..., TRAITS.index("kind")] == KINDS.index("name")) & (by_symbol < _HIDDEN_NAMES)
    hidden[:, :MESSAGE] = (by_symbol[:, :MESSAGE] < _HIDDEN_MESSAGE_WORDS) & (words[:, :MESSAGE] != PAD)
    return {**batch, "words": words.masked_fill(hidden, UNKNOWN)}


def _has_bfloat16(device: torch.device) -> bool:
    """It doubles the speed of a processor that has instructions for it, and would slow one that has none."""
    return device.type == "cuda" or (device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def _loss(model: Acnpr, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """The summed negative log-likelihood, and for each example whether the line and every symbol were the likeliest."""
    target = batch["target"]
    with torch.autocast(target.device.type, torch.bfloat16, enabled=_has_bfloat16(target.device)):
        lines, chances = model(batch)
    line = lines.gather(1, batch["line"][:, None]).clamp(min=1e-9).log()
    symbols = chances.gather(2, target[..., None])[..., 0].clamp(min=1e-9).log() * (target != PAD)
    located = lines.argmax(1) == batch["line"]
    written = ((chances.argmax(2) == target) | (target == PAD)).all(1)
    return -(line.sum() + symbols.sum()), located, located & written


@torch.no_grad()
def _report(model: Acnpr, validation: Dataset | None, device: torch.device) -> str:
    if validation is None:
        return ""
    model.eval()
    results = [_loss(model, tensors(arrays, device)) for arrays in validation.epoch(_CPU_BATCH, 0)]
    model.train()
    loss, located, exact = (
        sum(float(part.sum()) for part in parts) / len(validation) for parts in zip(*results, strict=True)
    )
    return f"(validation: loss {loss:.3f}, line {located:.1%}, fix {exact:.1%})"
