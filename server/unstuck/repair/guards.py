"""What an edit may not do, even if the result compiles. A mistake may name the guards that it is exempt from."""

import re
from collections.abc import Callable, Collection

from unstuck import messages
from unstuck.analysis.branching import lacks_only_braces
from unstuck.analysis.c.library import NOT_STANDARD
from unstuck.analysis.code import ASSIGNMENTS, Code, code_of
from unstuck.analysis.likeness import are_siblings, likeness
from unstuck.compilers.diagnostic import Diagnostic
from unstuck.mistakes.reading import Guard
from unstuck.repair.change import NUMBER_TYPES, SPARE_WORDS, Change
from unstuck.source.grammars import grammar_of

_MOST_DROPPED = 3
_ALIKE = 0.3
_AROUND = 80
_CONTROL = frozenset(("break", "continue", "return", "for", "while", "do", "switch", "case"))
_AGAINST_ITSELF = re.compile(r"(?:[(;{},\n]|&&|\|\||\w )\s*(\w+) *(?:[<>=!]=|[<>=]) *(\1)\s*(?=[;,)]|&&|\|\|)")
_REAL = frozenset(("float", "double"))
_EMPTY_GROUP = re.compile(r"(?:[-=+/%,]|\bif|\bwhile|\bfor) \( \)(?! ->)")
_LIKE_DIGITS = frozenset("oOlI")


def broken_guard(change: Change, error: Diagnostic, exempt: Collection[Guard] = ()) -> Guard | None:
    return next((guard for guard, breaks in _TESTS.items() if guard not in exempt and breaks(change, error)), None)


def _changes_comments(change: Change, error: Diagnostic) -> bool:
    return any(change.text.count(mark) != change.document.text.count(mark) for mark in ("//", "/*"))


def _drops_much(change: Change, error: Diagnostic) -> bool:
    return change.dropped.total() > _MOST_DROPPED and len(change.dropped) > 1


def _drops_control(change: Change, error: Diagnostic) -> bool:
    return bool(_CONTROL.intersection(change.lost)) and not {"for", "while", "if"}.intersection(change.gained)


def _drops_words(change: Change, error: Diagnostic) -> bool:
    lost, gained = change.lost, change.gained
    return len(lost) > len(gained) and not _is_stray(change, error) and "".join(lost) not in "".join(gained)


def _is_stray(change: Change, error: Diagnostic) -> bool:
    """The one word that the compiler blames, unless it is the only value after an `=` or a format."""
    text = change.document.text
    blamed, before = text[error.start : error.end], text[max(error.start - _AROUND, 0) : error.start]
    keywords = grammar_of(change.document.language).keywords
    if change.dropped.total() != 1 or blamed not in change.lost or blamed in keywords:
        return False
    another = re.match(r"[ \t]+\w", text[error.end : error.end + _AROUND])
    return bool(another) or not re.search(r'(?:=|"[^"]*%[^"]*")[ \t]*$', before)


def _drops_else(change: Change, error: Diagnostic) -> bool:
    code = code_of(change.document)
    return "else" in change.dropped and lacks_only_braces(code, code.index(error.start))


def _redirects_call(change: Change, error: Diagnostic) -> bool:
    """A call to a function that is not written yet is no misspelling of another, least of all if it has a prototype."""
    text = change.document.text
    calls = [word for word in change.lost if word not in _CONTROL and re.search(rf"\b{word}\s*\(", text)]
    if calls and (any(word.isdigit() for word in change.gained) or not set(calls).isdisjoint(NOT_STANDARD)):
        return True
    code = code_of(change.document)
    if calls and "main" in change.gained and code.function(code.index(error.start)) >= 0:
        return True
    declared = code.declared
    if any(
        found.node.type == "declaration" and found.kind == "function"
        for word in calls
        for found in declared.get(word, ())
    ):
        return True
    return not all(any(_could_mean(word, other) for other in change.gained) for word in calls)


def _could_mean(called: str, other: str) -> bool:
    return likeness(called, other) >= _ALIKE and not are_siblings(called, other)


def _sets_name_against_itself(change: Change, error: Diagnostic) -> bool:
    """`char a = A;` never means `char a = a;`, nor `i < n` `i < i`."""
    text = change.document.text
    for edit in change.edits:
        if edit.text.isidentifier():
            before, after = text[max(edit.start - _AROUND, 0) : edit.start], text[edit.end : edit.end + _AROUND]
            for found in _AGAINST_ITSELF.finditer(before + edit.text + after):
                if len(before) in (found.start(1), found.start(2)):
                    return True
    return False


def _invents_value(change: Change, error: Diagnostic) -> bool:
    """`i < n` is not a misspelt `i < 100` or `i < EOF`. The size in a declaration can be guessed, though."""
    names = [word for word in change.lost if word.isidentifier() and word not in _LIKE_DIGITS]
    keywords = grammar_of(change.document.language).keywords

    def invented(word: str) -> bool:
        known = word in keywords or re.search(rf"\b{word}\b", change.document.text)
        return word.isdigit() or not (known or any(likeness(name, word) >= _ALIKE for name in names))

    if not names or not change.gained or not all(map(invented, change.gained)):
        return False
    before = change.lines[0]
    return not (before and before[0] in SPARE_WORDS and any(f"[ {name} " in " ".join(before) for name in names))


def _drops_conversion(change: Change, error: Diagnostic) -> bool:
    """Without its `float`, `float(a) / b` compiles and divides whole numbers."""
    types = NUMBER_TYPES.intersection(change.dropped)
    return any(re.search(rf"(?:[-=(,+*/%<>]|return) {name} \(", " ".join(change.lines[0])) for name in types)


def _drops_fractions(change: Change, error: Diagnostic) -> bool:
    if not (_REAL.intersection(change.dropped) and (NUMBER_TYPES - _REAL).intersection(change.added)):
        return False
    code = code_of(change.document)
    retyped = (code.index(edit.start) for edit in change.edits if edit.start < edit.end)
    declarations = (at for at in retyped if code[at] in _REAL and code[code.parent(at)] != "(")
    return any(code[code.expression_end(at) + 1] == "," for at in declarations)


def _drops_assignment(change: Change, error: Diagnostic) -> bool:
    """As `f(x) == 1;`, the statement `f(x) = 1;` compiles and does nothing."""
    if messages.read(error.message, change.document.language).kind != "not-assignable":
        return False
    before, after = change.lines
    is_call = re.search(r'\w = \( "', " ".join(before))  # scanf = ("%d", &n);
    return not (is_call or {"return", "?"}.intersection(before)) and _assigns(before) and not _assigns(after)


def _assigns(tokens: list[str]) -> bool:
    depth = 0
    for token in tokens:
        depth += {"(": 1, ")": -1}.get(token, 0)
        if depth == 0 and token in ASSIGNMENTS:
            return True
    return False


def _unpairs_bracket(change: Change, error: Diagnostic) -> bool:
    """The parser then stumbles further on, which looks like progress."""
    opened, closed = (change.added[brace] - change.dropped[brace] for brace in "{}")
    if opened != closed and code_of(change.document).brace_balance == 0:
        return True
    for opener, closer in ("()", "[]"):
        if change.added[opener] - change.dropped[opener] != change.added[closer] - change.dropped[closer]:
            before, after = (tokens.count(opener) - tokens.count(closer) for tokens in change.lines)
            if before == 0 != after and change.document.text.count(opener) == change.document.text.count(closer):
                return True
    return False


def _brackets_nothing(change: Change, error: Diagnostic) -> bool:
    """`i = );` is no nearer to a program as `i = ();`."""
    before, after = (len(_EMPTY_GROUP.findall(" ".join(tokens))) for tokens in change.lines)
    return after > before


def _quotes_variables(change: Change, error: Diagnostic) -> bool:
    """`printf("list, size")` compiles, and prints neither. Nor is `'break'` a character."""
    before, after = change.lines
    if change.added["'"] > 1 and any(re.fullmatch(r"'\w{2,}'", token) for token in set(after) - set(before)):
        return True
    if change.added['"'] < 2 or change.dropped["'"]:
        return False
    texts = [token for token in after if token.startswith('"') and token not in before and "%" not in token]
    names = re.findall(r"(?<![\\\w])[^\W\d]\w*", " ".join(texts))
    return bool(names) and all(name in code_of(change.document).declared for name in names)


def _nests_function(change: Change, error: Diagnostic) -> bool:
    """gcc accepts a `}` at the end of the file that leaves `main` inside the function above it."""
    if not (change.added["}"] or change.dropped["{"]) or code_of(change.document).grammar.has_classes:
        return False
    after = Code(change.document.with_text(change.text))
    return after.brace_balance == 0 and any(after.function(name) >= 0 for name in after.functions)


def _changes_given_result(change: Change, error: Diagnostic) -> bool:
    code = code_of(change.document)
    kind = messages.read(error.message, change.document.language).kind
    if not code.grammar.has_classes or kind not in ("incompatible-types", "lossy-conversion", "missing-return"):
        return False
    name = code.function(code.index(error.start))
    calls = (at for at, word in enumerate(code.texts) if word == code[name] and at != name)
    if name < 0 or any(code.function(at) != name for at in calls):
        return False
    return any(code.start(code.statement_start(name)) <= edit.start < code.start(name) for edit in change.edits)


_TESTS: dict[Guard, Callable[[Change, Diagnostic], bool]] = {
    Guard.SETS_NAME_AGAINST_ITSELF: _sets_name_against_itself,
    Guard.CHANGES_COMMENTS: _changes_comments,
    Guard.DROPS_MUCH: _drops_much,
    Guard.DROPS_CONTROL: _drops_control,
    Guard.REDIRECTS_CALL: _redirects_call,
    Guard.DROPS_WORDS: _drops_words,
    Guard.INVENTS_VALUE: _invents_value,
    Guard.DROPS_CONVERSION: _drops_conversion,
    Guard.DROPS_ASSIGNMENT: _drops_assignment,
    Guard.DROPS_FRACTIONS: _drops_fractions,
    Guard.UNPAIRS_BRACKET: _unpairs_bracket,
    Guard.BRACKETS_NOTHING: _brackets_nothing,
    Guard.QUOTES_VARIABLES: _quotes_variables,
    Guard.DROPS_ELSE: _drops_else,
    Guard.NESTS_FUNCTION: _nests_function,
    Guard.CHANGES_GIVEN_RESULT: _changes_given_result,
}
