"""A trained simulator: its file, and the mistakes that it proposes for correct programs."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from unstuck.errors import UnstuckError
from unstuck.files import replacing
from unstuck.source.text import Edit
from unstuck.training.runs import load_tensors
from unstuck.training.simulator.lines import Source
from unstuck.training.simulator.model import Rookie, padded
from unstuck.training.simulator.scripts import Script, script_edits
from unstuck.training.simulator.search import beam_search
from unstuck.training.simulator.settings import Settings
from unstuck.training.simulator.spellings import Spellings
from unstuck.training.simulator.vocabulary import Vocabulary

FORMAT = 1
LINES_PER_BATCH = {"cpu": 64, "gpu": 2048}

_View = tuple[int, ...]


@dataclass
class Simulator:
    settings: Settings
    vocabulary: Vocabulary
    spellings: Spellings
    model: Rookie

    def save(self, path: Path) -> None:
        saved = {
            "format": FORMAT,
            "settings": asdict(self.settings),
            "words": self.vocabulary.words,
            "spellings": asdict(self.spellings),
            "weights": {name: weights.cpu() for name, weights in self.model.state_dict().items()},
        }
        with replacing(path) as file:
            torch.save(saved, file)

    @classmethod
    def load(cls, path: Path, device: torch.device) -> "Simulator":
        saved = load_tensors(path, "a simulator", FORMAT)
        try:
            settings = Settings(**saved["settings"])
            model = Rookie(len(saved["words"]), settings)
            model.load_state_dict(saved["weights"])
            return cls(settings, Vocabulary(saved["words"]), Spellings(**saved["spellings"]), model.to(device).eval())
        except (KeyError, TypeError, RuntimeError) as error:
            raise UnstuckError(f"{path} is not a simulator. Make one with `unstuck train simulator`.") from error

    @property
    def device(self) -> torch.device:
        return self.model.word.weight.device

    def propose(self, sources: Sequence[Source], rngs: Sequence[random.Random], draws: int) -> list[list[list[Edit]]]:
        """Up to `draws` different mistakes for each program, none of them compiled yet.

        Each is drawn by its probability, a line and then a script from that line's beam, so that any first few of
        them are a fair sample. Taking the whole beam would make rare mistakes as frequent as common ones.
        """
        picks = [self._pick_lines(source, rng, draws) for source, rng in zip(sources, rngs, strict=True)]
        beams = self._search({view for picked in picks for _, view in picked})
        proposals = []
        for source, rng, picked in zip(sources, rngs, picks, strict=True):
            left = {index: self._scripts(beams[view], source, index) for index, view in dict(picked).items()}
            mistakes = []
            for index, _ in picked:
                if scripts := left[index]:
                    [script] = rng.choices(list(scripts), list(scripts.values()))
                    del scripts[script]
                    spelt = self.spellings.restore(script, source, index, rng)
                    mistakes.append(script_edits(source.text, source.lines[index], spelt))
            proposals.append(mistakes)
        return proposals

    @torch.inference_mode()
    def _pick_lines(self, source: Source, rng: random.Random, draws: int) -> list[tuple[int, _View]]:
        lines = [(index, tuple(self.vocabulary.read(source, index))) for index in source.breakable()]
        if not lines:
            return []
        chances = self.model.picker(padded([view for _, view in lines], self.device)).softmax(0)
        return rng.choices(lines, chances.tolist(), k=draws)

    def _search(self, views: set[_View]) -> dict[_View, list[tuple[list[int], float]]]:
        ordered = sorted(views, key=lambda view: (len(view), view))
        size = LINES_PER_BATCH["cpu" if self.device.type == "cpu" else "gpu"]
        beams = []
        for start in range(0, len(ordered), size):
            beams += beam_search(self.model, padded(ordered[start : start + size], self.device))
        return dict(zip(ordered, beams, strict=True))

    def _scripts(self, beam: list[tuple[list[int], float]], source: Source, index: int) -> dict[Script, float]:
        scripts: dict[Script, float] = {}
        for steps, chance in beam:
            if script := self.vocabulary.script(steps, len(source.lines[index].pieces)):
                scripts[script] = scripts.get(script, 0) + chance
        # Beyond the beam lie only rare mistakes, so their probability is shared evenly and not by rank.
        beyond = max(0.0, 1 - sum(scripts.values()))
        return {script: chance + beyond / len(scripts) for script, chance in scripts.items()}
