"""A case is a program with `«broken¦fixed»` marks."""

import re

_MARK = re.compile("«(.*?)¦(.*?)»", re.S)


def both_versions(case):
    return _MARK.sub(r"\1", case), _MARK.sub(r"\2", case)


def c_program(case):
    """A case with no `main` of its own is the body of one."""
    if "main" in case or "mian" in case:
        return both_versions(case + "\n")
    body = "".join(f"    {line}\n" for line in case.split("\n"))
    return both_versions(f"#include <stdio.h>\n\nint main(void) {{\n{body}    return 0;\n}}\n")
