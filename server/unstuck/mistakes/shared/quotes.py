"""Quotes that are missing, misplaced or of the wrong kind."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unstuck.mistakes.mistake import ANY, Only, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, VERY_LIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.text import Edit
from unstuck.source.tokens import quotes_look_wrong

_QUOTE = re.compile(r'\\.|"')
_QUOTED_WORDS = re.compile(r'\("[^"%]* "[A-Za-z][\w ]*"[^",%+]*"\)')
_MEANT_AS_QUOTE = re.compile(r'\\\\|(\\ ?"|/"|"\\(?![nt"\\])|")')
_WHOLE_TEXT = re.compile(r'[^"]*\( *"(.*(?:"|"\\)) *\) *;?\s*')
_JOIN = re.compile(r"(?<=[\w:= ]) ?\+\s*[\w(]")
_SLASHED = ("'/0'", "'/n'", "'/t'")
_LONGEST_LINE = 400
_SHOWN = 16
_UNPAIRED = "The quotes on line {line} do not pair up. Look at where its text begins and ends."


class _Line(NamedTuple):
    text: str
    start: int
    marks: list[int]
    """Where its double quotes are."""
    site: Site

    def reading(self, at: int, new: str, prior: float, replaced: int = 0) -> Reading:
        start, code = self.start + at, self.site.code
        before, after = _start_of(self.text[:at][::-1])[::-1], _start_of(self.text[at + replaced :])
        about = {"line": code.document.lines.line_of(start) + 1, "before": before, "after": after}
        return Reading(
            (Edit(start, start + replaced, new),), prior, reach=code.end_of_line(code.index(start)), about=about
        )


def _start_of(text: str) -> str:
    """Enough to find the place by, with no word cut in two."""
    return re.split(rf"(?<=.{{{_SHOWN}}})(?:(?<!\w)|(?!\w))", text.strip(), maxsplit=1)[0].strip()


def _suspect_lines(site: Site) -> Iterator[_Line]:
    code, lines = site.code, site.document.lines
    for span in dict.fromkeys((site.on_line, code.line_around(site.nearby.start))):
        if quotes_look_wrong(code.tokens[span.start : span.stop]):
            row = code.line(span.start) - 1
            text = lines.text_of(row)[:_LONGEST_LINE].replace("`", "'")
            yield _Line(text, lines.starts[row], [at.start() for at in _QUOTE.finditer(text) if at[0] == '"'], site)


def _unpaired_lines(site: Site) -> Iterator[_Line]:
    return (line for line in _suspect_lines(site) if len(line.marks) % 2)


@mistake(
    ANY,
    says='The text on line {line} has no closing `"`. It belongs after `{before}`.',
    hint=_UNPAIRED,
    title='Close the text with `"` after `{before}`',
    example=[
        Only("c", 'printf("hello\\n«¦"»);'),
        Only("c", 'printf("%d\\n«¦"», a);'),
        Only("java", 'System.out.println("Total:«¦"» + a);'),
        Only("java", 'String s = "one«\'¦"»;'),
    ],
)
def unclosed_string(site: Site) -> Iterator[Reading]:
    """The text ends before the values that its format asks for, a `+`, or the call's last parenthesis."""
    for line in _unpaired_lines(site):
        rest = line.text[line.marks[-1] :]
        values = len(re.findall(r"%[-\d.]*[a-zA-Z]", rest))
        joined = _JOIN.search(rest) if site.code.grammar.has_classes and not values else None
        ends = [
            (re.search(rf"(?:,[^,%]+){{{values}}}\)\s*;", rest) if values else None, VERY_LIKELY),
            (joined, VERY_LIKELY),
            (re.search(r"\)\s*;?\s*(?://.*|\})?\s*$", rest), POSSIBLE if values or joined else LIKELY),
            (re.search(r"\s*[;,]\s*$|\)\s*\)?\s*\{?\s*$", rest), POSSIBLE),
            (re.search(r",", rest), UNLIKELY),
        ]
        yield from (line.reading(line.marks[-1] + end.start(), '"', prior) for end, prior in ends if end)
        for opener, closer in zip(line.marks[::2], line.marks[1::2], strict=False):
            if plus := _JOIN.search(line.text, opener, closer):
                yield line.reading(plus.start(), '"', LIKELY)
        if single := re.search(r"'(?=\s*[,);+])", rest):
            yield line.reading(line.marks[-1] + single.start(), '"', CERTAIN, replaced=1)


@mistake(
    ANY,
    says='The text on line {line} has no opening `"`. It belongs before `{after}`.',
    hint=_UNPAIRED,
    title='Start the text with `"` before `{after}`',
    example=[Only("c", 'printf(«¦"»%d\\n", a);'), Only("java", 'String s = "a" + a + «¦"»more";')],
)
def unopened_string(site: Site) -> Iterator[Reading]:
    for line in _unpaired_lines(site):
        for closer, opener in zip(line.marks[1::2], line.marks[2::2], strict=False):
            for plus in list(re.compile(r"\+ ?").finditer(line.text, closer, opener))[1:2]:
                yield line.reading(plus.end(), '"', VERY_LIKELY)
        for sign in re.finditer(r"\(|[=+] *", line.text[: line.marks[0]]):
            if sign.end() < line.marks[0]:
                yield line.reading(sign.end(), '"', LIKELY, replaced=1 if line.text[sign.end()] == "'" else 0)


@mistake(
    ANY,
    says='The quotes on line {line} do not pair up: the `"` after `{before}` is one too many.',
    hint=_UNPAIRED,
    title='Remove the `"` after `{before}`',
    choice=Only("c", 'printf("%d", a«"¦»);'),
)
def surplus_quote(site: Site) -> Iterator[Reading]:
    for line in _unpaired_lines(site):
        yield from (line.reading(at, "", UNLIKELY, replaced=1) for at in line.marks)


@mistake(
    ANY,
    says="A character goes between two single quotes, and one is missing after `{before}` on line {line}.",
    hint=_UNPAIRED,
    title="Add the missing `'`",
    example="char c = 'x«¦'»;",
)
def unpaired_single_quote(site: Site) -> Iterator[Reading]:
    for line in _suspect_lines(site):
        for found in re.finditer(r"'(\\?[^'\\])(?![\w'])|(?<![\w'\\\"])(\\?[^'\s])'(?!\w)", line.text):
            yield line.reading(found.end() if found[1] else found.start(), "'", POSSIBLE if line.marks else LIKELY)


@mistake(
    ANY,
    says='The `"` before `{words}` ends the text, so what follows is read as code. To print a quote, write `\\"`.',
    hint="The text ends before `{words}`, so what follows is read as code.",
    title='Write the quotes inside the text as `\\"`',
    example=[
        Only("c", 'printf("Say «¦\\»"hello«¦\\»" now");'),
        Only("java", 'System.out.println("Say «¦\\»"hello«¦\\»" now");'),
    ],
)
def quotes_inside_text(site: Site) -> Iterator[Reading]:
    for text, start, marks, _ in (line for line in _suspect_lines(site) if len(line.marks) > 2):
        edits = tuple(Edit(start + at, start + at, "\\") for at in marks[1:-1])
        prior, words = CERTAIN if _QUOTED_WORDS.search(text) else UNLIKELY, text[marks[1] + 1 : marks[2]].strip()
        yield Reading(edits, prior, reach=site.code.end_of_line(site.at), words=words[:_SHOWN])


@mistake(
    ANY,
    says='A quote inside text is written `\\"`, with the backslash just before it. Only the last `"` stands bare.',
    hint="The text on line {line} ends too early. Look at how each quote inside it is written.",
    title='Write each quote inside the text as `\\"`',
    exempt=(Guard.DROPS_MUCH,),
    example=[
        Only("c", 'printf("Say \\"hello«¦\\»" now");'),
        Only("c", 'printf("Say \\"hello«"\\¦\\"»");'),
        Only("c", 'printf("Say «/¦\\»"hello«/¦\\»" now");'),
        Only("java", 'System.out.println("A nail of 2\\« ¦»" is short");'),
    ],
    correct=Only("c", 'printf("a\\"b" "c"\\n);'),
)
def quote_escaped_wrongly(site: Site) -> Iterator[Reading]:
    """The student has tried to escape a quote, so every quote but the last is meant to be printed."""
    start = site.document.lines.starts[site.line - 1]
    if not (whole := _WHOLE_TEXT.fullmatch(site.document.lines.text_of(site.line - 1)[:_LONGEST_LINE])):
        return
    *inner, last = [mark for mark in _MEANT_AS_QUOTE.finditer(whole.string, *whole.span(1)) if mark[1]]
    paired = len(inner) % 2 == 0
    tried = [mark[0] for mark in inner if mark[0] != '"']
    if tried and (paired or '\\ "' in tried) and not re.search(r'" *[+,] *[\w(]', whole[1]):
        meant = [*((mark, '\\"') for mark in inner), (last, '"')]
        edits = tuple(Edit(start + old.start(), start + old.end(), new) for old, new in meant if old[0] != new)
        yield Reading(edits, VERY_LIKELY, reach=site.code.end_of_line(site.at), line=site.line)


@mistake(
    ANY,
    says="The backslash makes the `{quote}` after it part of the text. A backslash itself is written twice.",
    hint="The quotes on line {line} do not pair up. Look at what a backslash does to the character after it.",
    title="Write the backslash as `\\\\`",
    example=["char c = '\\«¦\\»';", Only("c", 'printf("/\\«¦\\»");'), Only("java", 'String s = "C:\\«¦\\»";')],
)
def backslash_before_closing_quote(site: Site) -> Iterator[Reading]:
    for line in _suspect_lines(site):
        for found in re.finditer(r"""'\\(')(?!')|"(?:[^"\\]|\\[^"])*\\(")(?= *[,;)][^"]*$)""", line.text):
            reading = line.reading(found.end() - 1, "\\", VERY_LIKELY)
            reading.values["quote"] = found[0][-1]
            yield reading


@mistake(
    ANY,
    says="Text in quotes cannot run on to the next line. Keep it on one line; `\\n` prints a line break.",
    hint="Text in quotes cannot run on to the next line.",
    title="Keep the text in quotes on one line",
    example=[Only("c", 'printf("The answer«\n        ¦ »is %d", a);'), Only("c", 'printf("%d«\n¦\\n»", a);')],
)
def text_over_two_lines(site: Site) -> Iterator[Reading]:
    lines, row = site.document.lines, site.line - 1
    first, second = lines.text_of(row).rstrip(), lines.text_of(min(row + 1, len(lines) - 1)).lstrip()
    if re.search(r'[(=]\s*"[^"]*$', first) and re.match(r'[^"(;]*"\s*[,)+;]', second) and first[-1] not in ";\\":
        # A break just before the closing quote stands for a new line; one between words, for a space.
        between = "\\n" if second[0] == '"' else " "
        start, end = lines.starts[row] + len(first), lines.ends[row + 1] - len(second)
        edit = Edit(start, end, "" if first.endswith(("\\n", "%", '"')) else between)
        yield Reading((edit,), CERTAIN, reach=site.code.end_of_line(site.code.index(end)))


@mistake(
    ANY,
    says="`{piece}` is outside the quotes, so it is read as code. Move it inside them.",
    hint="`{piece}` is read as code here. Look at where the text begins and ends.",
    title="Move `{piece}` inside the quotes",
    example=[Only("c", 'printf("%d«"\\n¦\\n"», a);'), Only("java", 'System.out.print(«\\t"¦"\\t»a");')],
)
def text_outside_its_quotes(site: Site) -> Iterator[Reading]:
    text, reach = site.document.text, site.code.end_of_line(site.at)
    line_start = site.document.lines.starts[site.code.line(site.on_line.start) - 1]
    for _, _, start, end in (site.code.tokens[at] for at in site.on_line if site.code.kind(at) == "string"):
        if after := re.compile(r" *,? *((?:\\[nt] *)+|[.!](?= *[,)]))").match(text, end):
            edits = Edit(end - 1, end - 1, after[1].strip()), Edit(end, after.end(), "")
            yield Reading(edits, VERY_LIKELY if "\\" in after[1] else EVEN, reach=reach, piece=after[1].strip())
        outside = re.compile(r"((?:\\[nt])+) *,? *$|(?<=printf\() *([A-Za-z][\w .:=]*)$")
        if before := outside.search(text, max(line_start, start - _LONGEST_LINE), start):
            piece = before[1] or before[2]
            edits = Edit(before.start(), start, ""), Edit(start + 1, start + 1, piece)
            yield Reading(edits, VERY_LIKELY if before[1] else LIKELY, reach=reach, piece=piece.strip())


@mistake(
    ANY,
    says="`{written}` is outside the quotes, so it is read as code. To end the line, end the format with `\\n`.",
    hint="`{written}` is read as code here. Look at where the text begins and ends.",
    title="Put `\\n` at the end of the format, in place of `{written}`",
    exempt=(Guard.DROPS_WORDS,),
    example=[Only("c", 'printf("%d«¦\\n»", a«\\n¦»);'), Only("c", 'printf("Hello«¦\\n»"«/n¦»);')],
    correct=Only("c", 'int n = 2;\nprintf("%d", a/n)'),
)
def line_break_after_values(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.on_line if code[at + 1] + code[at + 2] == "n)" and code.ends_value(at - 1)):
        text = code.parent(at) + 1
        is_escape = code[at] == "\\" or (code[at] == "/" and code.kind(at - 1) == "string")
        if is_escape and code[text - 2] == "printf" and code.kind(text) == "string":
            end = code.end(text) - 1
            edits = Edit(end, end, "\\n"), Edit(code.end(at - 1), code.end(at + 1), "")
            yield Reading(edits, VERY_LIKELY, reach=code.end_of_line(at), written=code.quote(at, at + 1))


@mistake(
    ANY,
    says="`{written}` means nothing in code by itself. The special character is written `{quote}{escape}{quote}`.",
    hint="`{written}` means nothing in code by itself.",
    title="Write `{written}` as `{quote}{escape}{quote}`",
    example=[
        "char c = «¦'»\\n«¦'»;",
        "char c = 0;\nif (c != «/0¦'\\0'») a = 1;",
    ],
)
def escape_without_quotes(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.on_line if code[at] in ("\\", "/") and code[at + 1] in ("0", "n", "t")):
        if code.touches(at) and not code.ends_value(at - 1) and code[at - 1] not in (";", "{", "}", "/"):
            quote, escape = '"' if code[at - 1] == "(" and "print" in code[at - 2] else "'", "\\" + code[at + 1]
            edit = Edit(code.start(at), code.end(at + 1), quote + escape + quote)
            about = {"written": code.quote(at, at + 1), "escape": escape, "quote": quote}
            yield Reading((edit,), LIKELY, reach=code.end_of_line(at), about=about)


@mistake(
    ANY,
    "text-in-single-quotes",
    says='Single quotes hold one character. Text such as `{text}` goes between `"` marks.',
    hint="Single quotes hold one character, and `{text}` has more.",
    title="Put the text in double quotes",
    example=[Only("c", "printf(«'¦\"»hello«'¦\"»);"), Only("java", "System.out.println(«'¦\"»Hello there«'¦\"»);")],
)
def text_in_single_quotes(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.on_line if code.kind(at) == "char"):
        one = re.fullmatch(r"'(?:\\\w{1,5}|\\?.?)'", code[at]) or code[at] in _SLASHED
        if not one and not _has_stray_quote(site):
            edits = Edit(code.start(at), code.start(at) + 1, '"'), Edit(code.end(at) - 1, code.end(at), '"')
            prior = VERY_LIKELY if at in site.near else POSSIBLE
            yield Reading(edits, prior, reach=code.end(site.on_line[-1]), text=code.quote(at, at))


def _has_stray_quote(site: Site) -> bool:
    return any(site.code[at] == "'" for at in site.on_line)


@mistake(
    "empty-character",
    "missing-expression",
    says="`''` holds no character. A space is written `' '`.",
    hint="`''` holds no character.",
    title="Put a space between the quotes",
    guess=True,
    example="char c = '«¦ »';",
)
def empty_character(site: Site) -> Iterator[Reading]:
    if places := [at for at in site.on_line if site.code[at] == "''"]:
        yield Reading(site.edit.swap(places, "' '"), LIKELY)


@mistake(
    ANY,
    "text-in-single-quotes",
    says="`{written}` holds two characters. The special one is written with a backslash: `{meant}`.",
    hint="`{written}` holds two characters. Look at how a special character is written.",
    title="Write `{written}` as `{meant}`",
    example="char end = '«/¦\\»n';",
)
def slash_for_backslash(site: Site) -> Iterator[Reading]:
    for at in (at for at in site.near if site.code[at] in _SLASHED):
        written, reach = site.code[at], site.code.end(site.on_line[-1])
        meant = written.replace("/", "\\")
        yield Reading(site.edit.swap([at], meant), CERTAIN, reach=reach, written=written, meant=meant)
