"""Characters that are not code, and comments whose markers are mistyped. Only marked text is made a comment."""

import html
import re
import unicodedata
from collections.abc import Iterator

from unstuck.mistakes.mistake import ANY, SYNTAX, Only, mistake
from unstuck.mistakes.reading import CERTAIN, EVEN, LIKELY, POSSIBLE, UNLIKELY, Guard, Reading
from unstuck.mistakes.site import Site
from unstuck.source.splice import comma
from unstuck.source.text import Edit

_LOOK_ALIKES = {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "−": "-", "×": "*", "÷": "/", "。": "."}
_LOOK_ALIKES |= {"、": ",", "【": "[", "】": "]", "≤": "<=", "≥": ">=", "≠": "!=", "′": "'", "″": '"', "´": "'"}
_LOOK_ALIKES |= {"《": "<", "》": ">", "\u200b": "", "\ufeff": ""}
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|nbsp|#\d{2,3});")
_PROSE = r"(?=[ \t]*[A-Za-z][A-Za-z',.]*(?:[ \t]+[\w',.]+)+[ \t\\/*]*$)"
_MISTYPED = re.compile(rf"(?:^|(?<=[;{{}})]))[ \t]*(\\\\(?=[ \t]*\w)|(?:/ /|\\\*|\*/|/(?![/*])|#(?= )){_PROSE})")
_MISTYPED_END = re.compile(r"(?:\*\\|\* /|/\*|/|\*)[ \t]*$")
_MORE_PROSE = re.compile(r"[ \t]*(?:\*(?: .*)?|(\w+)[,:]? \w[^;{}=(]*)")
_LONGEST_LINE = 400


def _plain(text: str) -> str:
    if "²" in text or "³" in text:
        return text
    return _LOOK_ALIKES.get(text, unicodedata.normalize("NFKC", text))


@mistake(
    ANY,
    says=(
        "`{odd}` looks like `{plain}` but is another character ({name}). Type the plain `{plain}`.",
        "This line holds an invisible character ({name}). Delete it, or retype the line.",
    ),
    hint="This line holds a character that is not the one on your keyboard ({name}).",
    title=("Replace `{odd}` with the plain `{plain}`", "Replace the invisible character"),
    exempt=(Guard.DROPS_MUCH, Guard.UNPAIRS_BRACKET),
    example=[
        "a = b«；¦;»",
        "a =«\u200b¦» 1;",
        Only("c", 'a = 1«；¦;»\nprintf(«“¦"»%d\\n«”¦"»«，¦,» a)«；¦;»'),
    ],
)
def foreign_character(site: Site) -> Iterator[Reading]:
    """Mends the whole file at once: the keyboard was in the wrong mode, or the code was pasted from a document."""
    document, edits, closing_quote = site.document, [], -1
    for index, token in enumerate(() if document.text.isascii() else document.tokens):
        plain = _plain(token.text)
        if token.kind in ("string", "char") or plain == token.text or not plain.isascii() or index < closing_quote:
            continue
        if plain in ('"', "'") and index > closing_quote:
            end, later = document.lines.ends[document.lines.line_of(token.start)], document.tokens[index + 1 :]
            quotes = (
                at for at, other in enumerate(later, index + 1) if other.end <= end and _plain(other.text) == plain
            )
            closing_quote = next(quotes, -1)
        crowded = plain == "," and document.text[token.end : token.end + 1].strip()
        edits.append(Edit(token.start, token.end, comma(document) if crowded else plain))
    for edit in sorted(edits, key=lambda edit: abs(edit.start - site.diagnostic.start))[:1]:
        if abs(document.lines.line_of(edit.start) + 1 - site.line) <= 1:
            odd, several = (
                document.text[edit.start : edit.end],
                len({document.text[each.start : each.end] for each in edits}) > 1,
            )
            name = unicodedata.name(next(each for each in odd if not each.isascii()), "unnamed").lower()
            about, reach = {"odd": odd, "plain": edit.text.strip(), "name": name}, site.code.end_of_line(site.at)
            title = "Replace the special characters with plain ones" if several else ()
            yield Reading(tuple(edits), CERTAIN, title=title, reach=reach, widens=True, about=about)
            if edit.start <= site.diagnostic.start < edit.end:
                yield Reading(prior=LIKELY, about=about)


@mistake(
    ANY,
    says="`{entity}` is how a web page writes `{plain}`. Write the plain `{plain}`.",
    hint="`{entity}` is not code: it came along when this was copied from a web page.",
    title="Replace the web page's codes, such as `{entity}`, with plain signs",
    exempt=(Guard.DROPS_MUCH, Guard.DROPS_WORDS),
    example="if (a «&lt;¦<» b «&amp;&amp;¦&&» b «&gt;¦>» 0) a = 1;",
)
def pasted_from_a_web_page(site: Site) -> Iterator[Reading]:
    document = site.document
    if here := _ENTITY.search(document.lines.text_of(site.line - 1)):
        found = (_ENTITY.match(document.text, token.start) for token in document.tokens if token.text == "&")
        if edits := tuple(Edit(*each.span(), _plain(html.unescape(each[0]))) for each in found if each):
            reach = site.code.end_of_next_block(site.at)
            yield Reading(edits, CERTAIN, reach=reach, widens=True, entity=here[0], plain=html.unescape(here[0]))


@mistake(
    ANY,
    says="`{character}` has no meaning in code, outside quotes and comments. Remove it.",
    hint="`{character}` has no meaning in code, outside quotes and comments.",
    title="Remove the stray `{character}`",
    example=["a = b;«\\¦»\tb = 2;", "a = b«€¦»;", "a = b;«`¦»"],
)
def stray_character(site: Site) -> Iterator[Reading]:
    code = site.code
    for at in (at for at in site.on_line if code.kind(at) == "other" and code[at] not in "\"'"):
        escape = code[at] == "\\" and code.touches(at) and code[at + 1].isalnum()
        if not escape and _plain(code[at]) == code[at]:
            says = "A backtick has no meaning in code. Remove it." if code[at] == "`" else ()
            hint, title = ("A backtick has no meaning in code.", "Remove the backtick") if says else ((), ())
            prior = EVEN if at == site.at else POSSIBLE
            yield Reading(site.edit.remove(at), prior, says=says, hint=hint, title=title, character=code[at])


@mistake(
    "unclosed-comment",
    says="The comment that starts on line {first} never ends, so it swallows the rest of the file. Close it with `*/`.",
    hint="The comment that starts on line {first} never ends, so it swallows the rest of the file.",
    title="End the comment on line {line} with `*/`",
    exempt=(Guard.CHANGES_COMMENTS,),
    example=[
        "/* count the items«¦ */»\na = 2;",
        "/* count the items «* /¦*/»\na = 2;",
        "/* count the items (all of them)\n   and keep the number«¦ */»\nint count\n= 2;",
        "/*\n * Counts the items.\n * Keeps the number.«¦ */»\na = 2;",
    ],
)
def unclosed_comment(site: Site) -> Iterator[Reading]:
    text, lines, keywords = site.document.text, site.document.lines, site.code.grammar.keywords
    line = site.line
    while line < len(lines) and (more := _MORE_PROSE.fullmatch(lines.text_of(line))) and more[1] not in keywords:
        line += 1
    start, end = text.find("/*", lines.span(site.line - 1)[0]) + len("/*"), lines.span(line - 1)[1]
    about = {"first": site.line, "line": line}
    if slip := _MISTYPED_END.search(text, max(start, end - _LONGEST_LINE), end):
        yield Reading((Edit(slip.start(), end, "*/"),), CERTAIN, reach=len(text), about=about)
    else:
        # A comment with no words of its own is there to switch code off, and nothing shows how much.
        guess = text[start:end].rstrip()[-1:] in ("", ";", "{", "}")
        yield Reading((Edit(end, end, " */"),), LIKELY, reach=len(text), guess=guess, about=about)
    if (last := len(text.rstrip())) > end:
        title = "End the comment with `*/` at the end of the file"
        yield Reading((Edit(last, last, "*/"),), UNLIKELY, title=title, guess=True, reach=len(text), about=about)


@mistake(
    ANY,
    says="A comment starts with `//`, not `{marker}`.",
    hint="The words on this line are read as code. Look at how a comment starts.",
    title="Start the comment with `//`",
    exempt=(Guard.CHANGES_COMMENTS,),
    example=["a = 1; «\\\\¦//» the first value\nb = a;", "«/¦//» count the items\na = 2;", "«\\\\¦//»a = 2;"],
)
def mistyped_comment(site: Site) -> Iterator[Reading]:
    line, (start, end) = site.document.lines.text_of(site.line - 1), site.document.lines.span(site.line - 1)
    if found := _MISTYPED.search(line[:_LONGEST_LINE]):
        # A backslash at the end of a C line would carry the comment on to the next.
        tail = Edit(start + len(line.rstrip("\\ \t")), end, "")
        edits = Edit(start + found.start(1), start + found.end(1), "//"), tail
        yield Reading(edits, CERTAIN, reach=site.code.end_of_line(site.at), marker=found[1])


@mistake(
    SYNTAX,
    says="This `*/` ends a comment, but none is open. Comments do not nest: the first `*/` ends them all.",
    hint="No comment is open here. Look at where the last one ended.",
    title="Remove the `*/` that ends no comment",
    example="a = 1; /* one */« */¦»\nb = 2;",
)
def stray_comment_end(site: Site) -> Iterator[Reading]:
    for at in site.near:
        if site.code.source(at, at + 2) == "*/":
            yield Reading(site.edit.replace(at, at + 2))
