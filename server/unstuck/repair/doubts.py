"""Edits that are never sure, however likely the ranker finds them. They are still listed, as guesses."""

from collections.abc import Sequence

from unstuck.analysis.code import CONTROL, code_of
from unstuck.analysis.likeness import likeness
from unstuck.mistakes.reading import LIKELY, Candidate
from unstuck.repair.change import Change
from unstuck.repair.pool import Proposal
from unstuck.repair.verdict import Verdict

_RELATED = 0.5


def is_guess(proposal: Proposal, verdict: Verdict, readings: Sequence[Candidate] = ()) -> bool:
    """A mistake says itself whether its reading makes something up. Of any other edit, we judge that here.

    Such an edit is also a guess if a likely reading of the error mends it in another way.
    """
    change, candidate = proposal.change, proposal.candidate
    if candidate.guess or empties_a_body(change) or _only_hides_errors(change, verdict):
        return True
    doubts = (_loses_meaning, _quotes_code, _makes_something_up, _changes_signature)
    contested = any(reading.edits and reading.prior >= LIKELY for reading in readings)
    # A brace decides where all the code below it belongs, and with errors left, the compiler has not checked that.
    unchecked = verdict.errors > 0 and change.added["{"] > 0
    return not candidate.words and (contested or unchecked or any(doubt(change) for doubt in doubts))


def empties_a_body(change: Change) -> bool:
    """`if (a);` compiles, and is a slip of its own."""
    code = code_of(change.document)
    closers = (code.index(edit.start) - 1 for edit in change.edits if edit.text.lstrip().startswith(";"))
    words = (code.partner.get(closer, 0) - 1 for closer in closers if code[closer] == ")")
    return any(code[word] in CONTROL and not code.ends_do_loop(word) for word in words)


def _only_hides_errors(change: Change, verdict: Verdict) -> bool:
    """Without a `;` or a brace, the parser may give up sooner, and so count fewer errors."""
    return verdict.errors > 0 and not change.added and set() < set(change.dropped) <= set(";{}")


def _loses_meaning(change: Change) -> bool:
    """Without an `else`, both branches run. Without a real type, fractions are cut off. A directive needs its `#`."""
    return not {"else", "double", "float", "#"}.isdisjoint(change.dropped)


def _quotes_code(change: Change) -> bool:
    """Nearly anything compiles between quotes. A format is plainly text, though."""
    return change.added['"'] > 1 and "%" not in change.lines[0]


def _makes_something_up(change: Change) -> bool:
    """A value, a bound, or a name that is no misspelling of the one that it replaces."""
    keywords = code_of(change.document).grammar.keywords - {"true", "false", "null"}
    new = (word for word in change.gained if word not in keywords and word not in "".join(change.lost))
    return any(all(likeness(old, word) < _RELATED for old in change.lost) for word in new)


def _changes_signature(change: Change) -> bool:
    """An exercise may have fixed it."""
    code = code_of(change.document)
    if not any(piece.isidentifier() for piece in change.dropped) and not change.gained:
        return False
    headers = [(code.statement_start(name), code.partner[name + 1]) for name in code.functions]
    return any(code.start(first) <= edit.start <= code.end(last) for first, last in headers for edit in change.edits)
