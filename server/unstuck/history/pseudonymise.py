"""Taking a student's identity out of a snapshot, while every line and column stays where it was."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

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

    def __init__(self, name: str, pseudonym: str, shared: Collection[str] = ()) -> None:
        """`shared` holds the paths that several students have: the course chose those, so they name nobody."""
        self._pseudonym, self._shared = pseudonym, shared
        self._paths: dict[str, str] = {}
        words = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", name))
        plain = [_without_accents(word) for word in words]  # as they are typed in code
        orders = _orders(words) + (_orders(plain) if plain != words else [])
        whole = [r"[\s,._-]{0,3}".join(order) for order in orders if len("".join(order)) > 4]
        self._whole = re.compile("|".join(whole) or "(?!)", re.IGNORECASE)
        # One word of a name may be a word of the program too (Max, Long), so it is masked only in strings and paths.
        telling = [word for word in dict.fromkeys(words + plain) if len(word) > 2 or not word.isascii()]
        self._part = _as_words([form for word in telling for form in (word, word.title())])
        self._part_of_path = _as_words([form for word in telling for form in (word, word.lower(), word.upper())])
        self._first_word = plain[0].casefold() if plain and plain[0].isascii() else ""
        self._last = "", ""
        self._classes: dict[str, str] = {}  # Java classes whose files bear the name, with what they become

    def hide(self, snapshot: Snapshot) -> Snapshot:
        file, repair = self._path(snapshot.file), snapshot.repair
        if repair:
            edits = tuple(replace(edit, text=self._program(edit.text)) for edit in repair.edits)
            repair = Repair(self._prose(repair.title), edits)
        if snapshot.code is not None and snapshot.code != self._last[0]:
            self._last = snapshot.code, self._program(snapshot.code)
        return replace(
            snapshot,
            student=self._pseudonym,
            problem=file if snapshot.problem == snapshot.file else snapshot.problem,
            file=file,
            code=None if snapshot.code is None else self._last[1],
            errors=tuple(map(self._message, snapshot.errors)),
            warnings=tuple(map(self._message, snapshot.warnings)),
            run_detail=self._prose(snapshot.run_detail),
            repair=repair,
        )

    def _message(self, message: Message) -> Message:
        file, source = self._path(message.file), self._program(message.source)
        text, explanation = self._prose(message.text), self._prose(message.explanation)
        return replace(message, text=text, file=file, explanation=explanation, source=source)

    def _path(self, path: str) -> str:
        if path in self._shared:
            return path
        if path not in self._paths:
            masked = self._part_of_path.sub(_mask, self._part.sub(_mask, self._whole.sub(_mask, path)))
            before, after = PurePosixPath(path), PurePosixPath(masked)
            if before.suffix == ".java" and before.stem != after.stem:
                self._classes[before.stem], self._last = after.stem, ("", "")
            self._paths[path] = masked
        return self._paths[path]

    def _renamed(self, text: str) -> str:
        for name, masked in self._classes.items():
            text = re.sub(rf"\b{re.escape(name)}\b", masked.replace("\\", r"\\"), text)
        return text

    def _program(self, code: str) -> str:
        code = _LITERAL.sub(self._literal, self._renamed(code))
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
        return self._part.sub(_mask, self._whole.sub(_mask, self._renamed(text)))


def _orders(words: list[str]) -> list[list[str]]:
    return [words, words[::-1], [words[0], words[-1]], [words[-1], words[0]]] if len(words) > 1 else []


def _without_accents(word: str) -> str:
    letters = (letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
    return unicodedata.normalize("NFC", "".join(letters))


def _as_words(spellings: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z])(?:{'|'.join(spellings) or '(?!)'})(?![a-z])")


def _blank(text: str) -> str:
    return " " * len(text) if text.isprintable() else _VISIBLE.sub(lambda match: " " * len(match[0]), text)


def _mask(match: re.Match[str]) -> str:
    return re.sub(r"[^\W_]", "x", match[0])
