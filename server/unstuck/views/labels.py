"""Names a stage by what the code gained on the way there, in lines that students really wrote."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from unstuck.views.arrays import Floats
from unstuck.views.phrases import Vocabulary

_CLEAR_GAIN = 0.2  # how much commoner a feature must be than in the stage before
_RARE = 0.03  # a line that fewer students wrote is not worth a label's second line
_LONGEST = 80
_PLAIN = str.maketrans("'", '"', " \t{};")


def label(vocabulary: Vocabulary, here: Sequence[str], before: Sequence[str], gain: Floats) -> list[str]:
    """Up to two lines. `here` and `before` are sample programs; `gain` is the change in each feature's share."""
    if sum(not vocabulary.credit(text) for text in here) > len(here) / 2:
        return ["Starter code" if vocabulary.starter and any(here) else "No code yet"]
    only_lines = [own[0][0] for own in map(vocabulary.credit, here) if len(own) == 1]
    if sum(map(vocabulary.fleeting, only_lines)) > max(2, len(here) / 2):
        return ["Typing the first line"]
    gained = [f"+ {line}" for line in _telling_lines(vocabulary, here, before, gain)]
    lost = [f"− {line}" for line in _telling_lines(vocabulary, before, here, -gain)] if len(gained) < 2 else []
    if gained or lost:
        return [*gained, *lost][:2]
    lines = int(np.median([len(vocabulary.credit(text)) for text in here]))
    return [f"About {lines} lines written" if lines > 1 else "First line"]


def _telling_lines(vocabulary: Vocabulary, samples: Sequence[str], others: Sequence[str], gain: Floats) -> list[str]:
    """The lines that bring the most of the gain, among those that are new, short, whole and written by many."""
    worth = np.where((gain >= _CLEAR_GAIN) & vocabulary.wording, gain**2 * np.sqrt(vocabulary.weights), 0).tolist()
    ours, theirs = (
        Counter(_spelling(line) for text in texts for line, _ in vocabulary.credit(text)) for texts in (samples, others)
    )
    old = {key for key, count in theirs.items() if 2 * count * len(samples) > ours[key] * len(others)}
    chosen: dict[str, str] = {}
    for _ in range(2):
        votes: Counter[str] = Counter()
        best: dict[str, tuple[float, str, list[int]]] = {}
        for text in samples:
            for line, features in vocabulary.credit(text):
                brings, popularity = sum(worth[feature] for feature in features), vocabulary.popularity(line)
                key = _spelling(line) if brings else ""
                if brings and (not chosen or (popularity >= _RARE and key not in old and key not in chosen)):
                    fit = 0.3 if key in old or vocabulary.fleeting(line) or not _balanced(line) else 1
                    score = brings * fit * popularity**0.3 / max(len(line), 24) ** 0.5
                    votes[key] += 1
                    best[key] = max(best.get(key, (0.0, "", [])), (score, line, features))
        if not best:
            break
        winner = max(best, key=lambda key: best[key][0] * votes[key] ** 0.4)
        _, line, features = best[winner]
        chosen[winner] = " ".join(line.strip("{}; \t").split())[:_LONGEST]
        for feature in features:
            worth[feature] = 0
        # A second line has to come from the same programs, or it would only be another way to write the first.
        samples = [text for text in samples if any(_spelling(line) == winner for line, _ in vocabulary.credit(text))]
    return list(chosen.values())


def _spelling(line: str) -> str:
    return line.translate(_PLAIN)


def _balanced(line: str) -> bool:
    return all(line.count(opener) == line.count(closer) for opener, closer in ("()", "[]")) and line.count('"') % 2 == 0
