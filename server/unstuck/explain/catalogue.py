"""The two sorts of explanation.

A `Message` is one thing that compilers say, in all their wordings. A `Mistake` is one thing that students do,
recognised in the code around an error, since each compiler complains about it differently. Mistakes are tried first.

Each carries an example that triggers it, and the tests compile it. An example is a whole program if it has
`main` or a class; otherwise it is the body of `main`, in which `int a` and `int b` are declared.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from string import Formatter

from unstuck.compilers.diagnostic import Diagnostic, Note
from unstuck.explain.code import Code
from unstuck.explain.problem import Suggestion

SYNTAX, ANY = "any syntax error", "any error"
_CERTAIN = (
    *("unclosed-comment", "unclosed-string", "unclosed-character", "illegal-character", "empty-character"),
    *("malformed-number", "number-too-large", "unknown-escape", "missing-angle-bracket", "repeated-modifier"),
    *("malformed-include", "unknown-directive", "unbalanced-conditional", "malformed-macro"),
    "semicolon-between-parameters",
)
"""Syntax errors that name their own cause, so the code around them is not searched for one."""
_PACKAGES = re.compile(r"\b(?:javax?|org)\.(?:[a-z]\w*\.)+(?=[A-Z])")
_QUOTES = str.maketrans("‘’", "''")
_LONGEST_MESSAGE = 2000


@dataclass(frozen=True)
class Advice:
    text: str
    place: Note | None = None
    reach: int = -1
    """Errors from here up to this offset are only consequences."""
    suggestions: tuple[Suggestion, ...] = ()


@dataclass
class Site:
    """One diagnostic in its code."""

    code: Code
    diagnostic: Diagnostic
    entry: "Message | None"
    fields: dict[str, str]

    @cached_property
    def kind(self) -> str:
        return self.entry.kind if self.entry else unknown_kind(self.diagnostic.message)

    @property
    def syntax(self) -> bool:
        return bool(self.entry and self.entry.syntax)

    @cached_property
    def at(self) -> int:
        """The token that the compiler points at, or the next one if it points at a gap."""
        return self.code.index(self.diagnostic.start)

    @cached_property
    def line(self) -> int:
        return self.code.document.lines.line_of(self.diagnostic.start) + 1

    @property
    def near(self) -> range:
        """Compilers differ by a token or two in where they notice a mistake."""
        return range(max(self.at - 2, 0), min(self.at + 2, len(self.code)))

    def mark(self, index: int, label: str) -> Note:
        return Note(label, self.code.start(index), self.code.end(index))

    def __getitem__(self, name: str) -> str:
        """A value for a template: a group of the message's pattern, or else a piece of the code."""
        if name == "here" and self.code.start(self.at) > self.diagnostic.start < self.diagnostic.end:
            return (
                self.code.document.text[self.diagnostic.start : self.diagnostic.end].strip()[:40] or self.code[self.at]
            )
        return self.fields.get(name) or (_PIECES[name](self.code, self.at) if name in _PIECES else "")

    def fill(self, *templates: str) -> str:
        """The first template for which every value is known. `{type:a}` reads as an `int`, or a `char`."""
        for template in templates:
            parts = list(Formatter().parse(template))
            if all(self[name] for _, name, _, _ in parts if name):
                return "".join(
                    text + ((article(self[name]) if form == "a" else self[name]) if name else "")
                    for text, name, form, _ in parts
                )
        return ""


def _called(code: Code, at: int) -> str:
    opener = at if code[at] == "(" else code.parent(at)
    return code[opener - 1] if code[opener] == "(" and code.kind(opener - 1) == "name" else ""


def _operand(code: Code, at: int) -> str:
    at -= code[at] in ("(", ".", "[", "->") and code.ends_value(at - 1)
    last = at if code[at] in (")", "]") else code.operand_end(at)
    return code.quote(min(code.operand_start(last), at), last)


_PIECES: dict[str, Callable[[Code, int], str]] = {
    "here": lambda code, at: code.quote(at, at),
    "before": lambda code, at: code.quote(at - 1, at - 1),
    "left": lambda code, at: code.quote(code.operand_start(at - 1), at - 1) if code.ends_value(at - 1) else "",
    "right": lambda code, at: code.quote(at + 1, code.operand_end(at + 1)),
    "operand": _operand,
    "target": lambda code, at: code.quote(code.expression_start(at - 1), at - 1),
    "expression": lambda code, at: code.quote(code.expression_start(at - 1), code.expression_end(at)),
    "function": lambda code, at: code[code.function(at)],
    "called": _called,
}

Adviser = Callable[[Site], Advice | str | None]


@dataclass(frozen=True)
class Message:
    kind: str
    patterns: tuple[str, ...]
    """Matched at the start of the compiler's words. Named groups become values for the templates."""
    says: tuple[str, ...]
    example: str
    syntax: bool = False

    @cached_property
    def compiled(self) -> list[re.Pattern[str]]:
        return [re.compile(pattern, re.S) for pattern in self.patterns]


def message(kind: str, *patterns: str, says: str | tuple[str, ...], example: str, syntax: bool = False) -> Message:
    return Message(kind, patterns, (says,) if isinstance(says, str) else says, example, syntax)


@dataclass(frozen=True)
class Mistake:
    advise: Adviser
    kinds: tuple[str, ...]
    example: str


@dataclass
class Mistakes:
    """A module's mistakes, in the order in which they are tried."""

    all: list[Mistake] = field(default_factory=list)

    def __call__(self, *kinds: str, example: str) -> Callable[[Adviser], Adviser]:
        def register(advise: Adviser) -> Adviser:
            self.all.append(Mistake(advise, kinds, example))
            return advise

        return register


class Catalogue:
    def __init__(self, messages: Iterable[Message], mistakes: Iterable[Mistakes]) -> None:
        self.messages = list(messages)
        self.mistakes = [mistake for group in mistakes for mistake in group.all]
        self.read = lru_cache(maxsize=1024)(self._read)

    def _read(self, words: str) -> tuple[Message, dict[str, str]] | None:
        words = _PACKAGES.sub("", words[:_LONGEST_MESSAGE].strip().translate(_QUOTES))
        for entry in self.messages:
            for pattern in entry.compiled:
                if found := pattern.match(words):
                    return entry, {name: value for name, value in found.groupdict().items() if value}
        return None

    def site(self, code: Code, diagnostic: Diagnostic) -> Site:
        return Site(code, diagnostic, *(self.read(diagnostic.message) or (None, {})))

    def advise(self, site: Site) -> tuple[Message | Mistake | None, Advice]:
        """The advice for a diagnostic, and the explanation that gave it."""
        entry, kinds = site.entry, {site.kind}
        if site.diagnostic.severity == "error":
            kinds.add(ANY)
        if site.syntax and site.kind not in _CERTAIN:
            kinds.add(SYNTAX)
        for mistake in self.mistakes:
            if not kinds.isdisjoint(mistake.kinds) and (advice := mistake.advise(site)):
                return mistake, Advice(advice) if isinstance(advice, str) else advice
        document = site.code.document
        reach = document.lines.span(site.line - 1)[1] if site.kind in _CERTAIN else -1
        reach = len(document.text) if site.kind == "unclosed-comment" else reach
        return entry, Advice(site.fill(*entry.says) if entry else "", reach=reach)


def unknown_kind(words: str) -> str:
    """A kind for a message that no catalogue has: its first words, without the names in it."""
    template = re.sub(r"['‘][^'’]*['’]|\"[^\"]*\"", " ", words.strip().partition("\n")[0][:200])
    return (
        "-".join([word for word in template.split() if word.isascii() and word.isalpha() and word.islower()][:6])
        or "other"
    )


def article(type_name: str) -> str:
    """A type as it reads in a sentence: an `int`, a `String`."""
    return f"{'an' if type_name[:1].lower() in 'aeiou' else 'a'} `{type_name}`"
