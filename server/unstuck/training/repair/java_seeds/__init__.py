"""Model-written beginner programs that compile, as seeds for made errors.

Each topic is a text file in which a line `//// Name.java` starts a program.
"""

import re
from importlib.resources import files

_HEADER = re.compile(r"^//// (\S+)\n", re.M)


def seeds() -> list[tuple[str, str]]:
    """Each program's file name and code, in a fixed order."""
    programs = []
    for topic in sorted(files(__name__).iterdir(), key=lambda topic: topic.name):
        if topic.name.endswith(".txt"):
            _, *parts = _HEADER.split(topic.read_text(encoding="utf-8"))
            programs += [(name, code.rstrip() + "\n") for name, code in zip(parts[::2], parts[1::2], strict=True)]
    return programs
