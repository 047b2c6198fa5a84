"""Training the simulator on real pairs."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from unstuck.errors import UnstuckError
from unstuck.training import runs
from unstuck.training.corpus import Case
from unstuck.training.simulator.examples import Example, examples_in
from unstuck.training.simulator.model import Rookie, padded
from unstuck.training.simulator.settings import Settings
from unstuck.training.simulator.simulator import Simulator
from unstuck.training.simulator.spellings import Spellings
from unstuck.training.simulator.vocabulary import PAD, START, Vocabulary

MIN_EXAMPLES = 20
HELD_OUT_ONE_IN = 20
RIVAL_LINES = 15  # the broken line is told from this many others of its program
WARM_UP_SHARE = 0.1


@dataclass(frozen=True)
class Outcome:
    simulator: Simulator
    pairs_used: int
    script_loss: float  # on held-out examples, in nats for each script


@dataclass(frozen=True)
class _Lesson:
    line: list[int]
    rivals: list[list[int]]
    steps: list[int]

    @property
    def size(self) -> int:
        return len(self.line) + len(self.steps)


def train_simulator(
    cases: list[Case], settings: Settings, checkpoint: Path, seed: int, device: torch.device
) -> Outcome:
    """Resumes from `checkpoint`, which is written after each epoch; the caller deletes it."""
    runs.seed_everything(seed)
    spellings = Spellings()
    by_pair = [found for case in cases if (found := examples_in(case, spellings))]
    if len(by_pair) < MIN_EXAMPLES:
        raise UnstuckError(
            f"Only {len(by_pair)} of {len(cases)} rows are a broken program with a small fix. "
            f"The simulator needs at least {MIN_EXAMPLES}, and does well from about a thousand."
        )
    examples = [example for found in by_pair for example in found]
    random.Random(seed).shuffle(examples)
    vocabulary = Vocabulary.of(examples)
    lessons = [_lesson(example, vocabulary) for example in examples]
    cut = math.ceil(len(lessons) / HELD_OUT_ONE_IN)
    held_out, lessons = lessons[:cut], lessons[cut:]

    model = Rookie(len(vocabulary.words), settings).to(device)
    optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), fused=device.type == "cuda")
    key = runs.fingerprint(cases, settings, seed)
    done = 0
    if saved := runs.load_checkpoint(checkpoint, key):
        model.load_state_dict(saved["model"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["epochs"]

    with runs.progress("Training the simulator", settings.epochs, done) as advance:
        for epoch in range(done, settings.epochs):
            rng = random.Random(f"{seed} {epoch}")
            batches = _batches(lessons, settings, rng)
            model.train()
            for number, batch in enumerate(batches):
                share = (epoch + number / len(batches)) / settings.epochs
                optimizer.param_groups[0]["lr"] = settings.learning_rate * _schedule(share)
                loss = _script_loss(model, batch, settings.label_smoothing) + _line_loss(model, batch, rng)
                optimizer.zero_grad()
                torch.autograd.backward(loss / len(batch))
                torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimizer.step()
            state = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "epochs": epoch + 1}
            runs.save_checkpoint(checkpoint, key, state)
            advance(1, f"held-out loss {_held_out_loss(model, held_out, settings):.2f}")
    simulator = Simulator(settings, vocabulary, spellings, model.eval())
    return Outcome(simulator, len(by_pair), _held_out_loss(model, held_out, settings))


def _lesson(example: Example, vocabulary: Vocabulary) -> _Lesson:
    rivals = [vocabulary.read(example.source, index) for index in example.source.breakable()]
    return _Lesson(vocabulary.read(example.source, example.index), rivals, vocabulary.steps(example.script))


def _batches(lessons: Sequence[_Lesson], settings: Settings, rng: random.Random) -> list[list[_Lesson]]:
    """Lines of about one length go together, to spare padding."""
    tokens = min(settings.batch_tokens, sum(lesson.size for lesson in lessons) / settings.min_batches)
    batches: list[list[_Lesson]] = [[]]
    size = 0
    for lesson in sorted(lessons, key=lambda lesson: len(lesson.line) * rng.uniform(0.8, 1.2)):
        if size >= tokens:
            batches.append([])
            size = 0
        batches[-1].append(lesson)
        size += lesson.size
    rng.shuffle(batches)
    return batches


def _schedule(share: float) -> float:
    """From a tenth of the learning rate up to all of it, then down to nothing."""
    return min(0.1 + 0.9 * share / WARM_UP_SHARE, (1 - share) / (1 - WARM_UP_SHARE))


def _script_loss(model: Rookie, batch: Sequence[_Lesson], smoothing: float) -> Tensor:
    device = model.word.weight.device
    lines = padded([lesson.line for lesson in batch], device)
    steps = padded([[START, *lesson.steps] for lesson in batch], device)
    chances = model.decode(lines, model.encode(lines), steps[:, :-1])
    losses = -chances.gather(-1, steps[:, 1:, None]).squeeze(-1)
    if smoothing:
        possible = chances.isfinite()
        losses = (1 - smoothing) * losses - smoothing * chances.where(possible, 0).sum(-1) / possible.sum(-1)
    return (losses * (steps[:, 1:] != PAD)).sum()


def _line_loss(model: Rookie, batch: Sequence[_Lesson], rng: random.Random) -> Tensor:
    rows = [row for lesson in batch for row in (lesson.line, *rng.choices(lesson.rivals, k=RIVAL_LINES))]
    scores: Tensor = model.picker(padded(rows, model.word.weight.device)).view(len(batch), -1)
    return -scores.log_softmax(-1)[:, 0].sum()


@torch.no_grad()
def _held_out_loss(model: Rookie, lessons: Sequence[_Lesson], settings: Settings) -> float:
    model.eval()
    batches = _batches(lessons, settings, random.Random(0))
    return sum(_script_loss(model, batch, 0).item() for batch in batches) / len(lessons)
