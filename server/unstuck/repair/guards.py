"""What an edit may not do, even if the result compiles."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from unstuck.compilers.diagnostic import Diagnostic
from unstuck.repair.common.branches import lacks_only_braces
from unstuck.repair.likeness import likeness
from unstuck.repair.site import Site
from unstuck.source.document import Document
from unstuck.source.text import Edit, apply_edits
from unstuck.source.tokens import KEYWORDS, words

_PIECE = re.compile(r"\w+|\S")
_WORD = re.compile(r"\w")
_MOST_DROPPED = 3
_ALIKE = 0.3
_CONTROL = frozenset(("break", "continue", "return", "for", "while", "do", "switch", "case"))
_NUMBER_TYPES = frozenset(("int", "long", "short", "char", "float", "double"))
_SPARE_WORDS = _NUMBER_TYPES | {"void", "unsigned", "struct", "static", "const", "final", "else", "if"}
"""Words that are often just one too many, and hold none of the student's work."""
_AGAINST_ITSELF = re.compile(r"(?:[(;{},\n]|&&|\|\||\w )\s*(\w+) *(?:[<>=!]=|[<>=]) *(\1)\s*(?=[;,)]|&&|\|\|)")
_LIKE_DIGITS = frozenset("oOlI")


@dataclass(frozen=True)
class Change:
    document: Document
    edits: Sequence[Edit]
    text: str
    """After the edits."""

    @cached_property
    def _pieces(self) -> tuple[Counter[str], Counter[str]]:
        old = (self.document.text[edit.start : edit.end] for edit in self.edits)
        return Counter(_PIECE.findall(" ".join(old))), Counter(_PIECE.findall(" ".join(e.text for e in self.edits)))

    @cached_property
    def dropped(self) -> Counter[str]:
        return self._pieces[0] - self._pieces[1]

    @cached_property
    def added(self) -> Counter[str]:
        return self._pieces[1] - self._pieces[0]

    @cached_property
    def lost(self) -> list[str]:
        return [piece for piece in self.dropped if _WORD.match(piece) and piece not in _SPARE_WORDS]

    @cached_property
    def gained(self) -> list[str]:
        return [piece for piece in self.added if _WORD.match(piece)]

    @cached_property
    def lines(self) -> tuple[list[str], list[str]]:
        """The tokens of the edited lines, before and after."""
        lines = self.document.lines
        start = lines.starts[lines.line_of(min(edit.start for edit in self.edits))]
        before = self.document.text[start : lines.ends[lines.line_of(max(edit.end for edit in self.edits))]]
        after = apply_edits(before, [Edit(edit.start - start, edit.end - start, edit.text) for edit in self.edits])
        return words(before), words(after)


def misleads(change: Change, error: Diagnostic, *, named: bool) -> bool:
    """A rule that names its edit knows why it removes something. Any other edit may only trim or replace."""
    if _sets_a_name_against_itself(change):
        return True
    return not named and (
        _removes_work(change, error)
        or _invents_a_value(change)
        or _drops_a_conversion(change)
        or _drops_an_assignment(change, error)
        or _unpairs_a_bracket(change)
        or ("else" in change.dropped and lacks_only_braces(Site(change.document, error, ())))
    )


def _sets_a_name_against_itself(change: Change) -> bool:
    """`char a = A;` never means `char a = a;`, nor `i < n` `i < i`."""
    text = change.document.text
    for edit in change.edits:
        if edit.text.isidentifier():
            before, after = text[max(edit.start - 80, 0) : edit.start], text[edit.end : edit.end + 80]
            for found in _AGAINST_ITSELF.finditer(before + edit.text + after):
                if len(before) in (found.start(1), found.start(2)):
                    return True
    return False


def _removes_work(change: Change, error: Diagnostic) -> bool:
    dropped, lost, gained, original = change.dropped, change.lost, change.gained, change.document.text
    if any(change.text.count(mark) != original.count(mark) for mark in ("//", "/*")):
        return True
    if dropped.total() > _MOST_DROPPED and len(dropped) > 1:
        return True
    if _CONTROL.intersection(lost) and not {"for", "while", "if"}.intersection(gained):
        return True
    # A call to a function that is not written yet is no misspelling of some other one.
    calls = [word for word in lost if word not in _CONTROL and re.search(rf"\b{word}\s*\(", original)]
    if any(max((likeness(word, other) for other in gained), default=0) < _ALIKE for word in calls):
        return True
    return len(lost) > len(gained) and not _is_stray(change, error) and "".join(lost) not in "".join(gained)


def _is_stray(change: Change, error: Diagnostic) -> bool:
    """The one word that the compiler blames, unless it is the only value after an `=` or a format."""
    document = change.document
    blamed, before = document.text[error.start : error.end], document.text[max(error.start - 80, 0) : error.start]
    if change.dropped.total() != 1 or blamed not in change.lost or blamed in KEYWORDS[document.language]:
        return False
    another = re.match(r"[ \t]+\w", document.text[error.end : error.end + 80])
    return bool(another) or not re.search(r'(?:=|"[^"]*%[^"]*")[ \t]*$', before)


def _invents_a_value(change: Change) -> bool:
    """`i < n` is not a misspelt `i < 100` or `i < EOF`. The size in a declaration can be guessed, though."""
    names = [word for word in change.lost if word.isidentifier() and word not in _LIKE_DIGITS]

    def invented(word: str) -> bool:
        known = word in KEYWORDS[change.document.language] or re.search(rf"\b{word}\b", change.document.text)
        return word.isdigit() or not (known or any(likeness(name, word) >= _ALIKE for name in names))

    if not names or not change.gained or not all(map(invented, change.gained)):
        return False
    before = change.lines[0]
    return not (before and before[0] in _SPARE_WORDS and any(f"[ {name} " in " ".join(before) for name in names))


def _drops_a_conversion(change: Change) -> bool:
    """Without its `float`, `float(a) / b` compiles and divides whole numbers."""
    types = _NUMBER_TYPES.intersection(change.dropped)
    return any(re.search(rf"(?:[-=(,+*/%<>]|return) {name} \(", " ".join(change.lines[0])) for name in types)


def _drops_an_assignment(change: Change, error: Diagnostic) -> bool:
    """As `f(x) == 1;`, the statement `f(x) = 1;` compiles and does nothing."""
    if not re.search("lvalue required as left|not assignable", error.message):
        return False
    before, after = change.lines
    is_call = re.search(r'\w = \( "', " ".join(before))  # scanf = ("%d", &n);
    return not (is_call or {"return", "?"}.intersection(before)) and _assigns(before) and not _assigns(after)


def _assigns(tokens: list[str]) -> bool:
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if depth == 0 and token in ("=", "+=", "-=", "*=", "/=", "%="):
            return True
    return False


def _unpairs_a_bracket(change: Change) -> bool:
    """The parser then stumbles further on, which looks like progress."""
    for opener, closer in ("()", "[]"):
        if change.added[opener] - change.dropped[opener] != change.added[closer] - change.dropped[closer]:
            before, after = (tokens.count(opener) - tokens.count(closer) for tokens in change.lines)
            if before == 0 != after and change.document.text.count(opener) == change.document.text.count(closer):
                return True
    return False
