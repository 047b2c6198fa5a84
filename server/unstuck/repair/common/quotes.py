"""Quotes that are missing, misplaced or of the wrong kind."""

import re
from collections.abc import Iterator

from unstuck.repair.acnpr.window import quotes_look_wrong
from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site
from unstuck.source.text import Edit

_QUOTE = re.compile(r'\\.|"')
_QUOTED_WORDS = re.compile(r'\("[^"%]* "[A-Za-z][\w ]*"[^",%+]*"\)')


def unclosed(site: Site) -> Iterator[Candidate]:
    for start, line in _suspect_lines(site):
        marks = [found.start() for found in _QUOTE.finditer(line) if found[0] == '"']
        for found in re.finditer(r"'(\\?[^'\\])(?![\w'])|(?<![\w'\\\"])(\\?[^'\s])'(?!\w)", line):
            at = start + (found.end() if found[1] else found.start())
            yield Candidate((Edit(at, at, "'"),), "close-char", 0.5, "Add the missing `'`")
        if len(marks) > 2:
            inner = tuple(Edit(start + at, start + at, "\\") for at in marks[1:-1])
            yield Candidate(
                inner,
                "escape-quotes",
                0.9 if _QUOTED_WORDS.search(line) else 0.3,
                'Write the quotes inside the text as `\\"`',
            )
        if len(marks) % 2 == 0:
            continue
        # The text ends before the values that its format asks for, or before the call's last parenthesis.
        rest = line[marks[-1] :]
        values = len(re.findall(r"%[-\d.]*[a-zA-Z]", rest))
        ends = [
            (re.search(rf"(?:,[^,%]+){{{values}}}\)\s*;", rest) if values else None, 0.8),
            (re.search(r"\)\s*;?\s*(?://.*|\})?\s*$", rest), 0.3 if values else 0.7),
            (re.search(r"(?<=[\w:= ]) ?\+\s*[\w(]", rest), 0.1 if values else 0.75),
            (re.search(r"\s*[;,]\s*$|\)\s*\)?\s*\{?\s*$", rest), 0.25),
            (re.search(r",", rest), 0.1),
        ]
        for end, prior in ends:
            if end:
                at = start + marks[-1] + end.start()
                yield Candidate((Edit(at, at, '"'),), "close-string", prior, 'Close the text with `"`')
        for opener, closer in zip(marks[::2], marks[1::2], strict=False):
            if plus := re.search(r" ?\+\s*[\w(]", line[opener:closer]):
                at = start + opener + plus.start()
                yield Candidate((Edit(at, at, '"'),), "close-string", 0.75, 'Close the text with `"` before the `+`')
        for closer, opener in zip(marks[1::2], marks[2::2], strict=False):
            for plus in list(re.finditer(r"\+ ?", line[closer:opener]))[1:2]:
                at = start + closer + plus.end()
                yield Candidate((Edit(at, at, '"'),), "open-string", 0.75, 'Start the text with `"` after the `+`')
        if single := re.search(r"'(?=\s*[,);+])", rest):
            at = start + marks[-1] + single.start()
            yield Candidate((Edit(at, at + 1, '"'),), "close-string", 0.85, "Close the text with `\"`, not `'`")
        for sign in re.finditer(r"\(|[=+] *", line[: marks[0]]):
            at = start + sign.end()
            edit = Edit(at, at + (line[sign.end()] == "'"), '"')
            yield Candidate((edit,), "open-string", 0.7 if sign.end() < marks[0] else 0.01, 'Start the text with `"`')
        for at in marks:
            yield Candidate((Edit(start + at, start + at + 1, ""),), "extra-quote", 0.1, 'Remove the extra `"`')


def split(site: Site) -> Iterator[Candidate]:
    """Text in quotes that goes on over the end of its line."""
    lines, row = site.document.lines, site.row(site.at)
    if row + 1 >= len(lines) or not re.search(r'[(=]\s*"[^"]*$', first := lines.text_of(row)):
        return
    if re.match(r'[^"(;]*"\s*[,)+;]', second := lines.text_of(row + 1)) and not first.rstrip().endswith((";", "\\")):
        start, end = lines.starts[row] + len(first.rstrip()), lines.starts[row + 1] + len(lines.indent(row + 1))
        # A break just before the closing quote stands for a new line; one between words, for a space.
        between = "" if first.rstrip().endswith(("\\n", "%", '"')) else "\\n" if second.lstrip()[0] == '"' else " "
        yield Candidate((Edit(start, end, between),), "join-string", 0.95, "Keep the text in quotes on one line")


def outside(site: Site) -> Iterator[Candidate]:
    """`\\n` or a full stop that belongs inside the quotes beside it."""
    for index in site.line:
        token = site.token(index)
        if token.kind != "string":
            continue
        text = site.document.text
        if after := re.compile(r" *,? *((?:\\[nt] *)+|[.!](?= *[,)]))").match(text, token.end):
            edits = (Edit(token.end - 1, token.end - 1, after[1].strip()), Edit(token.end, after.end(), ""))
            yield Candidate(edits, "into-string", 0.85, f"Move `{after[1].strip()}` inside the quotes")
        if before := re.compile(r"((?:\\[nt])+) *,? *$").search(text, max(token.start - 20, 0), token.start):
            edits = (Edit(before.start(), token.start, ""), Edit(token.start + 1, token.start + 1, before[1]))
            yield Candidate(edits, "into-string", 0.8, f"Move `{before[1]}` inside the quotes")
        words = re.compile(r"(?<=printf\() *[A-Za-z][\w .:=]*$").search(text, max(token.start - 100, 0), token.start)
        if words:
            edits = (Edit(words.start(), words.start(), '"'), Edit(token.start, token.start + 1, ""))
            yield Candidate(edits, "into-string", 0.7, "Move the opening quote to the start of the text")
    for index in site.line:
        if site.text(index) == "\\" and site.text(index + 1) in ("0", "n", "t"):
            mark = '"' if site.text(index - 1) == "(" and "print" in site.text(index - 2) else "'"
            title = f"Put `\\{site.text(index + 1)}` in quotes"
            yield Candidate(site.wrap(index, index + 2, mark, mark), "quote-escape", 0.7, title)


def wrong_kind(site: Site) -> Iterator[Candidate]:
    for index in site.line:
        token = site.token(index)
        if token.kind == "char" and not re.fullmatch(r"'(?:\\\w{1,5}|\\?.)'", token.text):
            edits = (Edit(token.start, token.start + 1, '"'), Edit(token.end - 1, token.end, '"'))
            yield Candidate(
                edits, "double-quotes", 0.9 if len(token.text) > 2 else 0.2, "Put the text in double quotes"
            )
        if token.text == "''":
            yield Candidate(site.swap([index], "' '"), "empty-char", 0.7, "Put a space between the quotes")


def _suspect_lines(site: Site) -> Iterator[tuple[int, str]]:
    for span in dict.fromkeys((site.line, site.line_around(site.nearby.start))):
        if quotes_look_wrong(site.tokens[span.start : span.stop]):
            row = site.row(span.start)
            yield site.document.lines.starts[row], site.document.lines.text_of(row)[:400]
