"""Quotes that do not pair up, and characters that are not code."""

import unicodedata
from itertools import pairwise

from unstuck.explain.catalogue import ANY, Advice, Mistakes, Site

mistake = Mistakes()
LOOK_ALIKES = {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "−": "-", "×": "*", "÷": "/", "。": "."}
LOOK_ALIKES |= {"、": ",", "【": "[", "】": "]", "≤": "<=", "≥": ">=", "≠": "!=", "′": "'", "″": '"', "´": "'"}
LOOK_ALIKES |= {"《": "<", "》": ">"}


def _line_end(site: Site, index: int) -> int:
    """gcc drops the rest of a line after a bad quote, and so stumbles at the start of the next one too."""
    return site.code.end(site.code.on_line(site.code.line(index))[-1] + 1)


def _strays(site: Site) -> list[int]:
    return [index for index in site.code.on_line(site.line) if site.code.kind(index) == "other"]


@mistake(ANY, example="a = b；")
def foreign_character(site: Site) -> Advice | None:
    for index in _strays(site):
        character = site.code[index]
        if character in "\"'":
            break
        if character.isascii() and character.isprintable():
            continue
        plain = LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
        name = unicodedata.name(character, "control character").lower()
        if not character.isprintable():
            text = (
                f"This line holds an invisible character ({name}, U+{ord(character):04X}). "
                "Delete it, or retype the line."
            )
        elif plain.isascii():
            text = f"`{character}` looks like `{plain}` but is another character ({name}). Type the plain `{plain}`."
        else:
            text = f"`{character}` ({name}) cannot be used in code, only inside quotes or a comment."
        return Advice(text, reach=_line_end(site, index))
    return None


@mistake(ANY, example='a = "total;')
def unclosed_string(site: Site) -> Advice | None:
    code = site.code
    quote = next((index for index in _strays(site) if code[index] == '"'), None)
    if quote is None:
        return None
    line = code.on_line(site.line)
    rest = code.document.text[code.start(quote) : code.end(line[-1])]
    after = code.on_line(code.line(line[-1] + 1))
    reach = _line_end(site, quote)
    if '\\"' in rest:
        text = (
            'This text has no closing `"`. The `\\"` does not close it: '
            "the backslash makes that quote part of the text."
        )
    elif any(code.kind(index) == "string" for index in range(line[0], quote)) or code.ends_value(quote - 1):
        text = (
            'The `"` marks on this line do not pair up: one is missing or extra. A quote inside text is written `\\"`.'
        )
    elif code[line[-1]] != ";" and any(code[index] == '"' for index in after):
        text = (
            'Text in quotes cannot run on to the next line. Close it with `"` on this line; `\\n` prints a line break.'
        )
        reach = _line_end(site, after[-1])
    else:
        text = f'The text that starts `{code.quote(quote, line[-1])}` has no closing `"` on its line.'
    return Advice(text, reach=reach)


@mistake(ANY, example="a = 'x;")
def unclosed_character(site: Site) -> Advice | None:
    code = site.code
    quote = next((index for index in _strays(site) if code[index] == "'"), None)
    if quote is None:
        return None
    if code[quote + 1] + code[quote + 2] == "\\'":
        text = "A backslash character is written `'\\\\'`. In `'\\'` the backslash stops the second quote from closing."
    else:
        text = "The `'` marks on this line do not pair up. One character goes between two of them, as in `'x'`."
    return Advice(text, reach=_line_end(site, quote))


@mistake(ANY, example='a = "say "hello" now";')
def quotes_inside_text(site: Site) -> Advice | None:
    code = site.code
    strings = [index for index in code.on_line(site.line) if code.kind(index) == "string"]
    for first, second in pairwise(strings):
        between = code.texts[first + 1 : second]
        glued = code.touches(first) and code.touches(second - 1) and first <= site.at <= second
        if glued and between and between[0] not in ",+):;=!?" and between[-1] not in ",+(=:" and "," not in between:
            words = code.quote(first + 1, second - 1)
            text = (
                f'The `"` before `{words}` ends the text, so `{words}` is read as code. To print a quote, write `\\"`.'
            )
            return Advice(text, reach=_line_end(site, first))
    return None


@mistake(ANY, example="a = b;`")
def backtick(site: Site) -> Advice | None:
    if site.code[site.at] != "`":
        return None
    return Advice(
        "A backtick has no meaning here. Remove it, or write a plain quote if you meant one.",
        reach=_line_end(site, site.at),
    )


@mistake(ANY, example="a = \\n;")
def backslash_outside_quotes(site: Site) -> Advice | None:
    code = site.code
    index = next((index for index in _strays(site) if code[index] == "\\"), None)
    if index is None:
        return None
    escape = code[index + 1][:1]
    if code.touches(index) and escape and escape in "nt0r":
        text = (
            f"`\\{escape}` means something only inside quotes: "
            f"`'\\{escape}'` as a character, or within a `\"...\"` text."
        )
    else:
        text = "A `\\` can only stand inside quotes. Division is `/`, and a comment starts with `//`."
    return Advice(text, reach=code.end(code.on_line(site.line)[-1]))
