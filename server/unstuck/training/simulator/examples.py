"""Real pairs as the simulator's lessons: which line the student broke, and how."""

from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from unstuck.training.corpus import Case
from unstuck.training.pieces import MAX_EDIT_DISTANCE
from unstuck.training.simulator.lines import MAX_PIECES, Source, read_source
from unstuck.training.simulator.scripts import Script, script_between
from unstuck.training.simulator.spellings import Spellings

MAX_CHANGED_LINES = 3


@dataclass(frozen=True)
class Example:
    source: Source  # the correct program
    index: int
    script: Script


def examples_in(case: Case, spellings: Spellings) -> list[Example]:
    """One example for each line that differs slightly; none if the pair has no fix or differs widely."""
    if case.fixed is None:
        return []
    source = read_source(case.fixed, case.language)
    changed = list(_changed_lines(source, read_source(case.broken, case.language)))
    if len(changed) > MAX_CHANGED_LINES:
        return []
    examples = []
    for index, broken in changed:
        correct = source.lines[index].pieces
        if len(correct) <= MAX_PIECES and 0 < Levenshtein.distance(correct, broken) <= MAX_EDIT_DISTANCE:
            script = spellings.abstract(script_between(correct, broken), source, index, case.language)
            examples.append(Example(source, index, script))
    return examples


def _changed_lines(correct: Source, broken: Source) -> Iterator[tuple[int, list[str]]]:
    """Each correct line that differs, with what the student had there. An added line joins the line before it."""
    ours, theirs = ([" ".join(line.pieces) for line in source.lines] for source in (correct, broken))
    written: dict[int, list[str]] = {}
    for step in Levenshtein.editops(ours, theirs):
        if step.tag != "insert":
            written[step.src_pos] = broken.lines[step.dest_pos].pieces if step.tag == "replace" else []
        elif ours:
            index = max(0, step.src_pos - 1)
            line, added = written.get(index, correct.lines[index].pieces), broken.lines[step.dest_pos].pieces
            written[index] = line + added if step.src_pos else added + line
    return ((index, pieces) for index, pieces in written.items() if pieces != correct.lines[index].pieces)
