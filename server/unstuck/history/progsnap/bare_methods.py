"""CodeWorkout stores a Java method without the class around it, which no compiler takes as it is."""

import re

from unstuck.history.snapshot import Snapshot
from unstuck.source.tokens import tokenize

OPENING = "import java.util.*; class Exercise { "
CLOSING = "\n}\n"


def whole_program(snapshot: Snapshot) -> str:
    """The snapshot's code as a compiler takes it. Line numbers stay, since a missing class opens on the first line."""
    code = snapshot.code or ""
    return OPENING + code + CLOSING if snapshot.language == "java" and _is_bare(code) else code


def _is_bare(code: str) -> bool:
    """A parameter list opens before any class does."""
    words = [token.text for token in tokenize(re.sub(r"@\w+\s*\(", "", code), "java")]
    if "(" not in words:
        return False
    return not {"class", "interface", "enum", "record", "import", "package", "{"} & set(words[: words.index("(")])
