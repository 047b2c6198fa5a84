"""Runs an exported ACNPR: locate the likeliest lines, then search their repairs with a beam."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from unstuck.compilers.diagnostic import Diagnostic
from unstuck.repair.acnpr import script
from unstuck.repair.acnpr.features import END, START, Input, Vocabulary, encode
from unstuck.repair.candidate import Candidate
from unstuck.repair.splice import Splice, render
from unstuck.source.document import Document

BEAM = 20
_LINES = 5
_FLOOR = 3e-4
"""Beginnings less likely than this are dropped, which ends most searches after a few narrow steps."""


@dataclass(frozen=True)
class Prediction:
    line_chances: dict[int, float]
    """By line number: the chance that the fix is on that line."""
    candidates: list[Candidate]
    """Likeliest first, with the model's probability as the prior."""


def open_session(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # The other cores are for compilers, and the arena would keep the largest file's memory for good.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Acnpr:
    def __init__(self, folder: Path, vocabulary: Vocabulary, form: script.Form) -> None:
        self.vocabulary, self.form = vocabulary, form
        self.encoder = open_session(folder / "encoder.onnx")
        self.decoder = open_session(folder / "decoder.onnx")

    def predict(self, document: Document, error: Diagnostic) -> Prediction:
        if not document.tokens:
            return Prediction({}, [])
        source = encode(document, error.start, error.message, self.vocabulary)
        memory, line_states, chances = self.encoder.run(None, encoder_feed(source))
        chances = chances[0, : len(source.lines)]
        candidates = [
            Candidate(render(document, source.lines[line].tokens, splices), "model", chance)
            for chance, line, splices in self._search(source, memory, line_states[0], chances)
        ]
        return Prediction({line.number: float(p) for line, p in zip(source.lines, chances, strict=True)}, candidates)

    def _search(self, source: Input, memory: Any, states: Any, chances: Any) -> list[tuple[float, int, list[Splice]]]:
        lines = np.argsort(-chances)[:_LINES]
        lines = lines[chances[lines] > _FLOOR]
        scores, previous = chances[lines], np.full(len(lines), START)
        hidden = cell = np.zeros((len(lines), memory.shape[-1]), np.float32)
        paths: list[tuple[int, ...]] = [() for _ in lines]
        fixed = {"memory": memory, "symbols": _batch(source.symbols), "line_ids": _batch(source.line_ids)}
        done: list[tuple[float, int, list[Splice]]] = []
        for _ in range(script.MAX_STEPS[self.form]):
            if not paths:
                break
            step = {"line": _batch(lines), "state": states[lines][None], "previous": _batch(previous)}
            chance, hidden, cell = self.decoder.run(None, {**fixed, **step, "hidden": hidden, "cell": cell})
            joint = scores[:, None] * chance[0]
            rows, previous = np.nonzero(joint > _FLOOR)
            for row in rows[previous == END]:
                if splices := script.read(source, lines[row], paths[row], self.vocabulary, self.form):
                    done.append((float(joint[row, END]), int(lines[row]), splices))
            rows, previous = rows[previous != END], previous[previous != END]
            best = np.argsort(-joint[rows, previous])[:BEAM]
            rows, previous = rows[best], previous[best]
            paths = [(*paths[row], int(symbol)) for row, symbol in zip(rows, previous, strict=True)]
            scores, lines, hidden, cell = joint[rows, previous], lines[rows], hidden[rows], cell[rows]
        return sorted(done, key=lambda found: -found[0])[: 2 * BEAM]


def encoder_feed(source: Input) -> dict[str, Any]:
    feed = {name: _batch(getattr(source, name)) for name in ("words", "symbols", "line_ids", "traits")}
    return {**feed, "line_slots": line_slots(len(source.lines))}


def line_slots(count: int) -> Any:
    """Line indices, with spare ones so that the last line is followed by padding, as it is in a training batch."""
    return np.arange(count + 2, dtype=np.int64)


def _batch(values: Any) -> Any:
    return values.astype(np.int64)[None]
