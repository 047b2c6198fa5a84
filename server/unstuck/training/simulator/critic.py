"""The compiler's verdict on proposed mistakes. It runs in worker processes, which import no torch."""

from dataclasses import dataclass

from unstuck.source.document import Document
from unstuck.source.text import Edit, apply_edits
from unstuck.training.pieces import MAX_EDIT_DISTANCE, edit_distance
from unstuck.training.workers import error_messages, first_error


@dataclass(frozen=True)
class Trial:
    number: int
    correct: Document
    mistakes: list[list[Edit]]
    wanted: int


@dataclass(frozen=True)
class Verdict:
    number: int
    kept: list[tuple[str, str]] | None  # each broken program with its first error; None if the original has an error


def judge(trial: Trial) -> Verdict:
    """Keep the first mistakes that are small and fail to compile."""
    if error_messages(trial.correct) != []:
        return Verdict(trial.number, None)
    kept: list[tuple[str, str]] = []
    seen = {trial.correct.text}
    for edits in trial.mistakes:
        if len(kept) == trial.wanted:
            break
        broken = apply_edits(trial.correct.text, edits)
        if broken in seen or edit_distance(trial.correct.text, broken) > MAX_EDIT_DISTANCE:
            continue
        seen.add(broken)
        if error := first_error(trial.correct.with_text(broken)):
            kept.append((broken, error))
    return Verdict(trial.number, kept)
