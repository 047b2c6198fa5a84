"""An encoder-decoder Transformer from a correct line to an edit script, and a small scorer of lines to break.

Shapes: B lines, L pieces with context, S script steps, D width, V words.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from unstuck.training.pieces import MAX_EDIT_DISTANCE
from unstuck.training.simulator.lines import CODE, CONTEXT_PIECES, MAX_PIECES, QUOTED, ROLES
from unstuck.training.simulator.settings import Settings
from unstuck.training.simulator.vocabulary import DROP, PAD, POINTERS

MAX_STEPS = 2 * MAX_EDIT_DISTANCE + 1
PICKER_WIDTH = 16


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), PAD, dtype=np.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(table).to(device)


class LinePicker(nn.Module):
    """Scores a line from the bag of its pieces; a softmax over a program's lines says where students slip."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.pieces = nn.Embedding(words * len(ROLES), PICKER_WIDTH, padding_idx=PAD)
        self.score = nn.Sequential(nn.Dropout(0.2), nn.Tanh(), nn.Linear(PICKER_WIDTH, 1))
        with torch.no_grad():
            self.pieces.weight.mul_(0.05)

    def forward(self, lines: Tensor) -> Tensor:
        lengths = (lines != PAD).sum(-1, keepdim=True)
        scores: Tensor = self.score(self.pieces(lines).sum(-2) / lengths.sqrt())
        return scores.squeeze(-1)  # lines' shape without L


class Rookie(nn.Module):
    def __init__(self, words: int, settings: Settings) -> None:
        super().__init__()
        width = settings.width
        layer = (width, settings.heads, settings.feedforward, settings.dropout)
        self.words = words
        self.picker = LinePicker(words)
        self.word = nn.Embedding(words, width)
        self.role = nn.Embedding(len(ROLES), width)
        self.place = nn.Embedding(MAX_PIECES + 1 + 2 * CONTEXT_PIECES, width)
        self.step = nn.Embedding(MAX_STEPS, width)
        for table in (self.word, self.role, self.place, self.step):
            nn.init.normal_(table.weight, std=0.1 if table is self.place else 0.3)
        self.dropout = nn.Dropout(settings.dropout)
        self.neighbours = nn.Linear(3 * width, width)
        self.encoder = nn.TransformerEncoder(
            nn.TransformerEncoderLayer(*layer, batch_first=True, norm_first=True),
            settings.layers,
            nn.LayerNorm(width),
            enable_nested_tensor=False,
        )
        self.pointed_at = nn.Linear(width, len(POINTERS) * width)
        self.decoder = nn.TransformerDecoder(
            nn.TransformerDecoderLayer(*layer, batch_first=True, norm_first=True), settings.layers, nn.LayerNorm(width)
        )
        self.write = nn.Linear(width, words)
        self.point = nn.Linear(width, len(POINTERS) * width)

    def encode(self, lines: Tensor) -> Tensor:
        absent = lines == PAD  # B L
        pieces = (self.word(lines // len(ROLES)) + self.role(lines % len(ROLES))) * ~absent[..., None]  # B L D
        # A few thousand pairs are too few to learn "the piece next to this one" from positions alone.
        shifted = nn.functional.pad(pieces, (0, 0, 1, 1))
        pieces = pieces + self.neighbours(torch.cat([shifted[:, :-2], pieces, shifted[:, 2:]], -1))
        pieces = self.dropout(pieces + self.place.weight[: lines.shape[1]])
        memory: Tensor = self.encoder(pieces, src_key_padding_mask=absent)
        return memory  # B L D

    def decode(self, lines: Tensor, memory: Tensor, steps: Tensor) -> Tensor:
        """Log-probabilities of the step after each of `steps` (B S): V words, then two pointers for each piece."""
        batch, length = steps.shape
        piece, pointer = (steps - self.words).clamp(min=0) // 2, (steps - self.words) % 2
        rows = torch.arange(batch, device=steps.device)[:, None]
        dropped, inserted = self.pointed_at(memory[rows, piece]).chunk(2, -1)  # B S D
        pointed = torch.where((pointer == DROP)[..., None], dropped, inserted)
        written = self.word(steps.clamp(max=self.words - 1))
        states = torch.where((steps < self.words)[..., None], written, pointed) + self.step.weight[:length]

        future = torch.ones(length, length, dtype=torch.bool, device=steps.device).triu(1)
        states = self.decoder(
            self.dropout(states), memory, tgt_mask=future, memory_key_padding_mask=lines == PAD, tgt_is_causal=True
        )  # B S D

        queries = self.point(states).unflatten(-1, (len(POINTERS), -1))  # B S 2 D
        pointers = torch.einsum("bspd,bld->bslp", queries, memory) / memory.shape[-1] ** 0.5  # B S L 2
        role = lines % len(ROLES)
        on_line = (role == CODE) | (role == QUOTED)  # B L
        pointers = pointers.masked_fill(~on_line[:, None, :, None], -torch.inf)
        return torch.cat([self.write(states), pointers.flatten(2)], -1).log_softmax(-1)  # B S V+2L
