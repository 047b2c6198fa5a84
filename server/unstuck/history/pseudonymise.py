"""Taking a student's identity out of a snapshot, while every line and column stays where it was."""

import re
from dataclasses import replace

from unstuck.history.snapshot import Message, Repair, Snapshot

# Only literals and comments, which is many times faster than tokenizing.
_LITERAL = re.compile(
    r'//[^\r\n]*|/\*.*?(?:\*/|\Z)|"""[ \t]*\r?\n(?:\\.|[^\\])*?"{3}|"(?:\\.|[^"\\\r\n])*+"'
    r"|'(?:\\[^\r\n][0-9a-fA-F]{0,4}|[^'\\\r\n])'",
    re.DOTALL,
)
_VISIBLE = re.compile(r"[^\r\n\t]+")
# What is left of a comment whose opening is missing or half typed.
_SIGNATURE = re.compile(
    r"^([ \t]*[*/#]*[ \t]*(?:@author\b|(?:author|name|student|student id|e-?mail)s?[ \t]*:))([^\r\n;{}]*)(?=\r?$)",
    re.IGNORECASE | re.MULTILINE,
)
_LABEL = re.compile(r"(?:author|name|student|id|mail)s?[ \t]*:")


class Pseudonymiser:
    """Blanks every comment, since that is where students sign their work, and masks the name they joined under."""

    def __init__(self, name: str, pseudonym: str) -> None:
        self._pseudonym = pseudonym
        words = re.findall(r"[^\W\d_]+", name)
        orders = [words, words[::-1], [words[0], words[-1]], [words[-1], words[0]]] if len(words) > 1 else []
        whole = [r"[\s,._-]{0,3}".join(order) for order in orders if len("".join(order)) > 4]
        self._whole = re.compile("|".join(whole) or "(?!)", re.IGNORECASE)
        # One word of a name may be a word of the program too (Max, Long), so it is masked only in strings and paths.
        spellings = [form for word in words if len(word) > 2 or not word.isascii() for form in (word, word.title())]
        self._part = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(spellings) or '(?!)'})(?![a-z])")
        self._first_word = words[0].casefold() if words and words[0].isascii() else ""
        self._last = "", ""

    def hide(self, snapshot: Snapshot) -> Snapshot:
        repair = snapshot.repair
        if repair:
            edits = tuple(replace(edit, text=self._program(edit.text)) for edit in repair.edits)
            repair = Repair(self._prose(repair.title), edits)
        if snapshot.code is not None and snapshot.code != self._last[0]:
            self._last = snapshot.code, self._program(snapshot.code)
        return replace(
            snapshot,
            student=self._pseudonym,
            problem=self._prose(snapshot.problem) if snapshot.problem == snapshot.file else snapshot.problem,
            file=self._prose(snapshot.file),
            code=None if snapshot.code is None else self._last[1],
            errors=tuple(map(self._message, snapshot.errors)),
            warnings=tuple(map(self._message, snapshot.warnings)),
            run_detail=self._prose(snapshot.run_detail),
            repair=repair,
        )

    def _message(self, message: Message) -> Message:
        prose = {name: self._prose(getattr(message, name)) for name in ("text", "file", "explanation")}
        source = self._program(message.source)
        return replace(message, text=prose["text"], file=prose["file"], explanation=prose["explanation"], source=source)

    def _program(self, code: str) -> str:
        code = _LITERAL.sub(self._literal, code)
        # Patterns that ignore case are slow, and nearly all code holds none of the words that they need.
        folded = code.casefold()
        if "@author" in folded or (":" in folded and _LABEL.search(folded)):
            code = _SIGNATURE.sub(lambda match: match[1] + _blank(match[2]), code)
        return self._whole.sub(_mask, code) if self._first_word in folded or not code.isascii() else code

    def _literal(self, match: re.Match[str]) -> str:
        text = match[0]
        if text[0] != "/":
            return self._prose(text)
        end = len(text) - 2 if text[1] == "*" and text.endswith("*/", 2) else len(text)
        return text[:2] + _blank(text[2:end]) + text[end:]

    def _prose(self, text: str) -> str:
        return self._part.sub(_mask, self._whole.sub(_mask, text))


def _blank(text: str) -> str:
    return " " * len(text) if text.isprintable() else _VISIBLE.sub(lambda match: " " * len(match[0]), text)


def _mask(match: re.Match[str]) -> str:
    return re.sub(r"[^\W_]", "x", match[0])
