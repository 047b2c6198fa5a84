"""ACNPR, the attention-enhanced capsule network for program repair.

Shapes: B programs, S positions (MESSAGE words, then T code tokens), L lines, K decoder steps or beams, D width.
"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

import torch
from torch import Tensor, nn

from unstuck.errors import UnstuckError
from unstuck.repair.acnpr.features import MESSAGE, PAD, ROW, TRAIT_VALUES, TRAITS, UNKNOWN
from unstuck.repair.acnpr.script import MAX_STEPS, Form

_MASKED = -1e4
_AT_REPORTED_TOKEN = 15


@dataclass(frozen=True)
class Sizes:
    width: int = 256
    code_layers: int = 3  # BiLSTM(1)
    message_layers: int = 1
    graph_layers: int = 2
    local_layers: int = 1  # BiLSTM(2)
    line_layers: int = 2  # BiLSTM(3)
    heads: int = 4
    code_capsules: int = 3
    message_capsules: int = 3
    routing: int = 3
    dropout: float = 0.1
    form: Form = "edit"
    batch: int = 384
    rate: float = 1.5e-3


_SMALL = Sizes(width=128, code_layers=2, line_layers=1)
PRESETS = {
    "default": Sizes(),
    "paper": Sizes(width=200, message_layers=3, dropout=0.3, form="line", batch=30, rate=5e-5),
    "small": _SMALL,
    "tiny": Sizes(width=48, code_layers=1, graph_layers=1, line_layers=1, dropout=0, batch=16, rate=6e-3),
    # The paper's ablation, at the small size. With both kinds of capsule it is "small".
    "base": replace(_SMALL, graph_layers=0, code_capsules=0, message_capsules=0),
    "base+ga": replace(_SMALL, code_capsules=0, message_capsules=0),
    "base+ga+codecaps": replace(_SMALL, message_capsules=0),
}


def sizes_named(preset: str, changes: Iterable[tuple[str, str]] = ()) -> Sizes:
    try:
        sizes = PRESETS[preset]
        sizes = replace(sizes, **{name: type(asdict(sizes)[name])(value) for name, value in changes})
        if sizes.width % (2 * sizes.heads) or sizes.form not in MAX_STEPS:
            raise ValueError("width must be a multiple of twice the heads, and form must be edit or line")
    except (KeyError, ValueError, ZeroDivisionError) as error:
        names = f"The presets are {', '.join(PRESETS)}. The sizes are {', '.join(asdict(Sizes()))}."
        raise UnstuckError(f"Cannot use these sizes: {error}. {names}") from error
    return sizes


class BiLstm(nn.Module):
    """Stacked, with a residual connection around each layer."""

    def __init__(self, sizes: Sizes, layers: int) -> None:
        super().__init__()
        half = sizes.width // 2
        self.lstms = nn.ModuleList(nn.LSTM(sizes.width, half, bidirectional=True) for _ in range(layers))
        self.norms = nn.ModuleList(nn.LayerNorm(sizes.width) for _ in range(layers))
        self.drop = nn.Dropout(sizes.dropout)

    def forward(self, x: Tensor) -> Tensor:  # [N, steps, D]
        with torch.autocast("cuda", enabled=False):  # a GPU would run the LSTMs in float16
            x = x.float().transpose(0, 1)
            for lstm, norm in zip(self.lstms, self.norms, strict=True):
                x = x + self.drop(lstm(norm(x))[0])
        return x.transpose(0, 1)


class GraphAttention(nn.Module):
    """Equations 1 and 2: each symbol attends to its neighbours in the program-feedback graph, through a gate."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.heads = sizes.heads
        self.norm = nn.LayerNorm(sizes.width)
        self.project = nn.Linear(sizes.width, 3 * sizes.width)
        self.merge = nn.Sequential(
            nn.Linear(2 * sizes.width, 2 * sizes.width),
            nn.GLU(),
            nn.Linear(sizes.width, sizes.width),
            nn.Dropout(sizes.dropout),
        )

    def forward(self, h: Tensor, edges: Tensor) -> Tensor:  # [B, S, D], [B, 1, S, S] added to the scores
        x = self.norm(h)
        query, key, value = (
            part.reshape(h.shape[0], h.shape[1], self.heads, -1).transpose(1, 2)
            for part in self.project(x).chunk(3, -1)
        )
        context = nn.functional.scaled_dot_product_attention(query, key, value, edges.to(query.dtype))
        update: Tensor = self.merge(torch.cat([x, context.transpose(1, 2).flatten(2)], -1))
        return h + update


class Capsules(nn.Module):
    """Equations 3 to 11: route tokens into N capsules, then let each token attend to the capsules.

    Equation 10 takes the values from the token. Here they come from the capsules, as the keys do, so that each weight
    has a value of its own. The projections are linear, and a token's normalised state is its query.
    """

    def __init__(self, sizes: Sizes, count: int) -> None:
        super().__init__()
        self.routing = sizes.routing
        self.norm_in, self.norm_out = nn.LayerNorm(sizes.width), nn.LayerNorm(sizes.width)
        self.transform = nn.Parameter(torch.randn(count, sizes.width, sizes.width) / sizes.width)
        self.key, self.value = nn.Linear(sizes.width, sizes.width), nn.Linear(sizes.width, sizes.width)
        nn.init.zeros_(self.value.weight)

    def forward(self, g: Tensor, present: Tensor) -> Tensor:  # [B, T, D], [B, T, 1]
        u = self.norm_in(g) * present
        logits = torch.zeros_like(u[..., : len(self.transform)])  # [B, T, N]
        for round_ in range(self.routing):
            # Summing before W is applied gives the same s, and spares a [B, T, N, D] tensor of predictions.
            pooled = (logits.softmax(-1).transpose(1, 2) @ u).transpose(0, 1)  # [N, B, D]
            s = (pooled @ self.transform).float() / 4
            length = s.square().sum(-1, keepdim=True)
            v = s * length / (1 + length) / (length + 1e-6).sqrt()
            if round_ + 1 < self.routing:
                logits = logits + u @ (self.transform @ v.transpose(1, 2)).permute(2, 1, 0)
        capsules = self.norm_out(v.transpose(0, 1))  # [B, N, D]
        weights = (u @ self.key(capsules).transpose(1, 2) / self.key.in_features**0.5).softmax(-1)
        update: Tensor = weights @ self.value(capsules)
        return g + update


class Encoder(nn.Module):
    def __init__(self, sizes: Sizes, vocabulary: int) -> None:
        super().__init__()
        width = self.width = sizes.width
        self.words = nn.Embedding(vocabulary, width)
        # One of the traits is the offset to the reported line.
        self.traits = nn.Parameter(torch.randn(len(TRAITS) * TRAIT_VALUES, width) * 0.1)
        nn.init.normal_(self.words.weight, std=0.3)
        self.code1, self.message1 = BiLstm(sizes, sizes.code_layers), BiLstm(sizes, sizes.message_layers)
        self.graph = nn.ModuleList(GraphAttention(sizes) for _ in range(sizes.graph_layers))
        self.code_capsules = Capsules(sizes, sizes.code_capsules) if sizes.code_capsules else None
        self.message_capsules = Capsules(sizes, sizes.message_capsules) if sizes.message_capsules else None
        self.code2, self.message2 = BiLstm(sizes, sizes.local_layers), BiLstm(sizes, sizes.local_layers)
        self.tell, self.join = nn.Linear(2 * width, width), nn.Linear(2 * width, width)
        self.salience = nn.Linear(width, 1)
        self.lines3 = BiLstm(sizes, sizes.line_layers)
        self.norm_tokens, self.norm_lines, self.norm_summary = (
            nn.LayerNorm(width),
            nn.LayerNorm(width),
            nn.LayerNorm(2 * width),
        )
        self.locator = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(
        self, words: Tensor, symbols: Tensor, line_ids: Tensor, traits: Tensor, line_slots: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Token states [B, S, D], line states [B, L, D], and the chance that the fix is on each line [B, L]."""
        hot = (traits[..., None] == torch.arange(TRAIT_VALUES, device=words.device)).flatten(2)
        x = self.words(words) + hot.to(self.traits.dtype) @ self.traits
        present = (words != PAD)[..., None].float()
        h = torch.cat([self.message1(x[:, :MESSAGE]), self._by_row(self.code1, x[:, MESSAGE:])], 1)

        # The program-feedback graph joins all mentions of one symbol, in the code and in the message.
        own = torch.arange(words.shape[1], device=words.device)
        node = torch.where(traits[..., TRAITS.index("linked")] > 0, symbols, -1 - own)
        edges = (node[:, None, :, None] != node[:, None, None, :]).float() * _MASKED
        for layer in self.graph:
            h = layer(h, edges)

        message, code = h[:, :MESSAGE], h[:, MESSAGE:]
        if self.message_capsules:
            message = self.message_capsules(message, present[:, :MESSAGE])
        if self.code_capsules:
            code = self.code_capsules(code, present[:, MESSAGE:])
        message = self.message2(message)
        reported = (traits[:, MESSAGE:, TRAITS.index("token"), None] == _AT_REPORTED_TOKEN).float()
        summary = torch.cat([_mean(message, present[:, :MESSAGE]), _mean(code, reported)], -1)  # [B, 1, 2D]
        told = self.tell(self.norm_summary(summary))
        code = self._by_row(self.code2, code + told)

        # Equation 12 joins two LSTMs' last states. Lines share a row here, so a line is a weighted mean of its tokens.
        member = line_ids[:, None, MESSAGE:] == line_slots[None, :, None]  # [B, L, T]
        real = member.float().amax(-1, keepdim=True)
        weights = (self.salience(code).transpose(1, 2).float() + (~member).float() * _MASKED).softmax(-1)
        r = self.join(torch.cat([weights @ code, told.expand(-1, member.shape[1], -1)], -1)) * real
        o = self.norm_lines(self.lines3(r))  # equation 13
        chances = (self.locator(o).float() + (1 - real) * _MASKED)[..., 0].softmax(-1)  # equation 14
        return self.norm_tokens(torch.cat([message, code], 1)), o, chances

    def _by_row(self, lstm: BiLstm, code: Tensor) -> Tensor:
        rows: Tensor = lstm(code.reshape(-1, ROW, self.width))
        return rows.reshape(code.shape[0], -1, self.width)


class PointerGenerator(nn.Module):
    """Equation 15. Each step writes a word, copies a token of the input, or points at a place in the line."""

    def __init__(self, sizes: Sizes, vocabulary: int) -> None:
        super().__init__()
        width = self.width = sizes.width
        self.vocabulary = vocabulary
        self.words = nn.Embedding(vocabulary, width)
        self.read = nn.Linear(4 * width, width)
        self.cell = nn.LSTMCell(width, width)
        self.look = nn.Linear(width, 2 * width)
        self.think = nn.Sequential(
            nn.Linear(4 * width, 2 * width), nn.GELU(), nn.Dropout(sizes.dropout), nn.Linear(2 * width, width)
        )
        self.norm = nn.LayerNorm(width)
        self.gate, self.generate, self.point = (
            nn.Linear(width, 3),
            nn.Linear(width, vocabulary),
            nn.Linear(width, 2 * width),
        )

    def inputs(self, memory: Tensor, symbols: Tensor, state: Tensor, previous: Tensor) -> Tensor:
        """What the cell reads [B, K, D]: the last symbol, the tokens that it names, and the line."""
        places = self.vocabulary + 1 + 2 * torch.arange(symbols.shape[1], device=symbols.device)
        copied = (symbols[:, None] == previous[..., None]).float()
        copied = copied / copied.sum(-1, keepdim=True).clamp(min=1)
        pointed = (places == previous[..., None]).float()
        word = self.words(torch.where(previous < self.vocabulary, previous, UNKNOWN))
        result: Tensor = self.read(torch.cat([word, copied @ memory, pointed @ memory, state], -1))
        return result

    def outputs(
        self, memory: Tensor, symbols: Tensor, line_ids: Tensor, line: Tensor, x: Tensor, hidden: Tensor
    ) -> Tensor:
        """The chance of each next symbol [B, K, V + 2S]."""
        off_line = (line_ids[:, None] != line[..., None]).float() * _MASKED
        textless = (symbols[:, None] == PAD).float() * _MASKED

        def attend(query: Tensor, mask: Tensor) -> Tensor:
            scores: Tensor = (query @ memory.transpose(1, 2)).float() / self.width**0.5
            return (scores + mask).softmax(-1)

        near, far = self.look(hidden).chunk(2, -1)
        seen = [attend(near, off_line) @ memory, attend(far, textless) @ memory]
        y = self.norm(hidden + self.think(torch.cat([x, hidden, *seen], -1)))
        gate = self.gate(y).float().softmax(-1)
        copy, place = self.point(y).chunk(2, -1)
        places = gate[..., 2:] * attend(place, off_line)
        written = gate[..., :1] * self.generate(y).float().softmax(-1)
        chances: Tensor = torch.cat([written, torch.stack([torch.zeros_like(places), places], -1).flatten(2)], -1)
        return chances.scatter_add(2, symbols[:, None].expand_as(places), gate[..., 1:2] * attend(copy, textless))

    def forward(
        self,
        memory: Tensor,
        symbols: Tensor,
        line_ids: Tensor,
        line: Tensor,
        state: Tensor,
        previous: Tensor,
        hidden: Tensor,
        cell: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One step for K beams of one program."""
        x = self.inputs(memory, symbols, state, previous)
        hidden, cell = self.cell(x[0], (hidden, cell))
        return self.outputs(memory, symbols, line_ids, line, x, hidden[None]), hidden, cell


class Acnpr(nn.Module):
    def __init__(self, sizes: Sizes, vocabulary: int) -> None:
        super().__init__()
        self.sizes = sizes
        self.encoder, self.decoder = Encoder(sizes, vocabulary), PointerGenerator(sizes, vocabulary)

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Given the right line and symbols so far: line chances [B, L] and next-symbol chances [B, K, V + 2S]."""
        symbols, line_ids, line = batch["symbols"], batch["line_ids"], batch["line"][:, None]
        memory, lines, line_chances = self.encoder(
            batch["words"], symbols, line_ids, batch["traits"], batch["line_slots"]
        )
        state = lines.gather(1, line[..., None].expand(-1, batch["previous"].shape[1], lines.shape[-1]))
        x = self.decoder.inputs(memory, symbols, state, batch["previous"])
        steps, carried = [], None
        with torch.autocast(x.device.type, enabled=False):
            for step in x.float().unbind(1):
                carried = self.decoder.cell(step, carried)
                steps.append(carried[0])
        return line_chances, self.decoder.outputs(memory, symbols, line_ids, line, x, torch.stack(steps, 1))


def _mean(states: Tensor, weights: Tensor) -> Tensor:
    return (states * weights).sum(1, keepdim=True) / weights.sum(1, keepdim=True).clamp(min=1)
