"""Decides which errors only follow from an earlier one."""

from dataclasses import replace

from unstuck.analysis.c.formats import format_call
from unstuck.analysis.c.library import NAMES
from unstuck.analysis.code import PRIMITIVES, Code
from unstuck.mistakes.problem import Problem
from unstuck.mistakes.reading import CERTAIN, Candidate
from unstuck.mistakes.site import Site

_MISSING_NAMES = ("undeclared-name", "unknown-type", "undeclared-function", "undefined-function", "unknown-package")
_LOST_ITS_PLACE = ("unfinished-file", "missing-closing-brace", "outside-class", "outside-function")
_UNREAD_TYPE = ("unknown-type", "two-types")
_ABOUT_A_TYPE = (
    "not-a-struct", "not-an-array", "not-a-pointer", "arrow-on-value", "format-mismatch", "scanf-without-address",
    "pointer-comparison", "incompatible-types",
)  # fmt: skip
_LONGEST_DECLARATION = 200
_ECHOES = {
    "uninitialized-variable": ("scanf-without-address", "format-mismatch"),
    "pointer-comparison": ("string-comparison",),
    "always-true": ("string-comparison", "assignment-in-condition"),
    "misleading-indentation": ("empty-body",),
}
"""Warnings that a slip on the same line sets off as well."""


class Causes:
    """Sees the errors in order and then the warnings, and remembers what each independent error may have broken."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._line_of: dict[int, int] = {}
        self._spoilt_lines: dict[int, tuple[int, int, int]] = {}
        """By line: the offsets between which an error's effects reach, and its index."""
        self._spoilt_rest: tuple[int, int] | None = None
        self._unparsed_lines: dict[int, int] = {}
        self._last_syntax: tuple[int, int] | None = None
        self._ended: set[int] = set()
        """Errors that plainly lack only their `;`, so that a new statement follows."""
        self._lost_names: dict[tuple[str, int], int] = {}
        self._in_prose: set[int] = set()
        """Errors, such as an unclosed quote, after which the compiler may read mere words as code."""
        self._lost_functions: dict[str, int] = {}
        self._mistyped: dict[int, int] = {}
        """By the token that declares it: a variable whose type the compiler could not read, and so made one up."""
        self._said: dict[tuple[object, ...], int] = {}

    def derailed_by(self, site: Site) -> int | None:
        """The error that made the compiler misread this code, so that its complaint here means nothing."""
        offset = site.diagnostic.start
        start, end, index = self._spoilt_lines.get(site.line, (0, -1, 0))
        if start <= offset <= end and not self._is_new_name(site, index):
            return index
        if self._spoilt_rest and offset >= self._spoilt_rest[0] and not self._is_new_name(site, self._spoilt_rest[1]):
            return self._spoilt_rest[1]
        if site.kind == "undeclared-function" and site["name"] in self._lost_functions:
            return self._lost_functions[site["name"]]
        if site.kind in _ABOUT_A_TYPE and (cause := self._made_up_type(site)) is not None:
            return cause
        if site.diagnostic.severity != "error":
            return self._unparsed_lines.get(site.line)
        if self._last_syntax and self._continues(site, *self._last_syntax):
            return self._last_syntax[0]
        if site.kind == "undeclared-name":
            return self._lost_names.get((site["name"] or site["here"], self._code.function(site.at)))
        return None

    def _is_new_name(self, site: Site, cause: int) -> bool:
        """One that is used just once, on a later line, is unknown however the code above it is read."""
        code, at = self._code, site.at
        later = site.kind == "undeclared-name" and site.line > self._line_of[cause] and cause not in self._in_prose
        own = not site.word.isupper() and site.word not in NAMES and code.uses[site.word] == 1
        return later and own and code[at - 1] in (",", "=") and code[at + 1] in (")", ";")

    def _made_up_type(self, site: Site) -> int | None:
        """The unread declaration of a variable that this complaint is about."""
        code, at = self._code, site.at
        about = range(code.expression_start(at - 1), code.expression_end(at) + 1)
        if call := format_call(code, at):
            position = call.position_of(int(site["number"])) if site["number"] else -1
            about = call.values[position] if 0 <= position < len(call.values) else about
        for declared in sorted(self._mistyped, reverse=True):
            in_sight = declared < at < code.partner.get(code.parent(declared), len(code))
            if in_sight and any(code[use] == code[declared] and code[use - 1] not in (".", "->") for use in about):
                return self._mistyped[declared]
        return None

    def _continues(self, site: Site, index: int, at: int) -> bool:
        code = self._code
        if not site.syntax:
            return self._line_of[index] == site.line and site.kind not in _MISSING_NAMES
        same_statement = index not in self._ended and code.statement_start(site.at) <= at <= site.at
        if self._line_of[index] == site.line or same_statement:
            return True
        if site.kind in _LOST_ITS_PLACE and (site.kind != "missing-closing-brace" or site.at >= len(code) - 1):
            return code.brace_balance == 0 or (code.function(site.at) >= 0 and site.kind.startswith("outside"))
        if site.kind == "missing-expression" and code[site.at] == "}" and code.partner.get(site.at, site.at) < at:
            # After an unclosed bracket or quote, gcc skips to the end of the block.
            return code[code.parent(at - 1)] != "{" or code[site.at - 1] in (";", "}")
        if code[site.at] in ("else", "catch"):
            return code.statement_start(code.partner.get(site.at - 1, site.at - 1)) <= at
        return site.kind == "missing-semicolon" and code[site.at - 1] in (";", "{")

    def wording(self, cause: int, site: Site) -> str:
        return follows_from(self._line_of[cause], site.line)

    def record(self, index: int, site: Site, reading: Candidate) -> int | None:
        """Remember an explained diagnostic. Returns the earlier one that has the same cure, if any."""
        self._line_of[index] = site.line
        if (earlier := self._said.setdefault(self._cure(site, reading), index)) != index:
            return earlier
        if site.diagnostic.severity == "error":
            if reading.reach >= 0:
                self._spoil(index, site, reading)
            if site.said.self_explaining:
                self._in_prose.add(index)
            self._lose_types(index, site)
            if site.syntax:
                self._last_syntax = index, site.at
            if reading.prior >= CERTAIN and [edit.text.strip() for edit in reading.edits] == [";"]:
                self._ended.add(index)
            if site.syntax or reading.reach >= 0:
                self._unparsed_lines.setdefault(site.line, index)
            if site.syntax or site.kind == "undeclared-name":
                self._lose_names(index, site, self._code.statement_start(site.at - 1 if site.syntax else site.at))
            if site.syntax and self._code.starts_line(site.at):
                self._lose_names(index, site, site.at)
        return None

    def _cure(self, site: Site, reading: Candidate) -> tuple[object, ...]:
        if site.kind not in _MISSING_NAMES:
            return site.line, reading.words or site.diagnostic.message, reading.edits
        if reading.edits:
            return reading.edits
        name = site["name"] or site["here"]
        local = site.kind == "undeclared-name" and site["sort"] in ("", "variable") and not name[:1].isupper()
        return name, site["variable"] and site["of"], self._code.function(site.at) if local else -1

    def _spoil(self, index: int, site: Site, reading: Candidate) -> None:
        lines = self._code.document.lines
        start = min(self._code.start(site.at - 1), site.diagnostic.start)
        if reading.place and reading.place.start is not None:
            start = min(start, reading.place.start)
        start = min([start, *(edit.start for edit in reading.main_edits)])
        if reading.reach >= len(lines.text):
            self._spoilt_rest = self._spoilt_rest or (0 if site.kind == "unclosed-comment" else start, index)
            return
        for line in range(site.line, lines.line_of(reading.reach) + 2):
            self._spoilt_lines[line] = start, reading.reach, index

    def _lose_types(self, index: int, site: Site) -> None:
        """Without a type, a C compiler takes a variable for an `int`. Without its parameters, it drops a function."""
        code, opener = self._code, self._code.parent(site.at)
        if code.grammar.has_classes:
            return
        if code[opener] == "(" and opener - 1 in code.functions:
            self._lost_functions.setdefault(code[opener - 1], index)
        elif site.kind in _UNREAD_TYPE and code.kind(site.at + 1) == "name":
            self._mistyped.setdefault(site.at + 1, index)

    def _lose_names(self, index: int, site: Site, first: int) -> None:
        """A declaration that the compiler could not read declares nothing, so its names turn up as unknown."""
        code = self._code
        if code[first] == "for":
            first += 2
        if not (code[first] in PRIMITIVES or code.kind(first) == code.kind(first + 1) == "name"):
            return
        if not site.syntax and site.at != first:
            return
        function = code.function(site.at)
        for token in range(first + 1, first + _LONGEST_DECLARATION):
            if code[token] in (";", "{", "}", "") and token >= site.at:
                break
            declares = code[token - 1] in PRIMITIVES or (
                code[token - 1] in (",", "*") and code[code.parent(token)] == code[code.parent(first)]
            )
            if declares or token == first + 1 or (token == site.at and not code.starts_line(token)):
                self._lost_names.setdefault((code[token], function), index)


def follows_from(cause_line: int, line: int) -> str:
    if cause_line == line:
        return "This probably follows from another error on this line. Fix that one first."
    return f"This probably follows from the error on line {cause_line}. Fix that one first."


def tie_echoes(code: Code, problems: list[Problem]) -> list[Problem]:
    line_of = code.document.lines.line_of
    slips = {
        (problem.kind, line_of(problem.diagnostic.start)): index
        for index, problem in enumerate(problems)
        if problem.cause is None and any(reading.edits for reading in problem.readings)
    }
    moved: dict[int | None, int] = {}
    for index, problem in enumerate(problems):
        for kind in _ECHOES.get(problem.kind, ()):
            if problem.cause is None and (slip := slips.get((kind, line_of(problem.diagnostic.start)))) is not None:
                moved[index] = slip
    return [
        replace(problem, cause=cause, explanation=problems[cause].explanation, hint=problems[cause].hint, place=None)
        if (cause := moved.get(index, moved.get(problem.cause))) is not None
        else problem
        for index, problem in enumerate(problems)
    ]
