"""Comments whose markers are mistyped. Only prose is ever made a comment, never code."""

import re
from collections.abc import Iterator

from unstuck.repair.candidate import Candidate
from unstuck.repair.site import Site
from unstuck.source.text import Edit

_PROSE = r"(?=[ \t]*[A-Za-z][A-Za-z',.]*(?:[ \t]+[\w',.]+)+[ \t\\/*]*$)"
_MISTYPED = re.compile(r"(?:^|(?<=[;{})]))[ \t]*(\\\\|/ /|\\\*|\*/|/(?![/*])|#(?= ))" + _PROSE)


def markers(site: Site) -> Iterator[Candidate]:
    text, lines = site.document.text, site.document.lines
    if site.says(r"unterminated (/\* )?comment|unclosed comment"):
        start = text.find("/*", lines.starts[lines.line_of(site.error.start)])
        end = lines.ends[lines.line_of(start)]
        if slip := re.search(r"(?:\*\\|\* /|/\*|/|\*)[ \t]*$", text[start + 2 : end]):
            yield Candidate(
                (Edit(start + 2 + slip.start(), end, "*/"),), "close-comment", 0.9, "End the comment with `*/`"
            )
        yield Candidate((Edit(end, end, " */"),), "close-comment", 0.5, "End the comment on this line with `*/`")
        last = len(text.rstrip())
        if last > end:
            yield Candidate((Edit(last, last, "*/"),), "close-comment", 0.1, "End the comment at the end of the file")
    row = lines.line_of(site.error.start)
    if found := _MISTYPED.search(lines.text_of(row)[:400]):
        start = lines.starts[row]
        # A backslash at the end of a C line would carry the comment on to the next.
        tail = len(lines.text_of(row).rstrip("\\ \t"))
        edits = (Edit(start + found.start(1), start + found.end(1), "//"), Edit(start + tail, lines.ends[row], ""))
        yield Candidate(edits, "start-comment", 0.95, "Start the comment with `//`")
    elif site.text(site.at) + site.text(site.at + 1) == "*/" or site.text(site.at - 1) + site.text(site.at) == "*/":
        first = site.at - (site.text(site.at) == "/")
        yield Candidate(
            site.replace(first, first + 2), "stray-comment-end", 0.7, "Remove the `*/` that ends no comment"
        )
