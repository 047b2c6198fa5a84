"""The compilers to test with, and folders to test in.

`UNSTUCK_TEST_CC` and `UNSTUCK_TEST_JAVAC` choose other compilers; benchmarks/matrix.py sets them.
"""

import os
import time

import psutil

from unstuck.course import find_course
from unstuck.source.document import Document

CC = os.environ.get("UNSTUCK_TEST_CC")
JAVAC = os.environ.get("UNSTUCK_TEST_JAVAC")


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def opened(folder, name, unsaved=None):
    path = folder / name
    changed = {folder / other: text for other, text in (unsaved or {}).items()}
    text = changed.pop(path, None) or path.read_bytes().decode()
    return Document(text, "java" if name.endswith(".java") else "c", path, find_course(path), changed)


def errors(compiler, document):
    """Each error as (the text that it marks, its first line of words)."""
    found = (each for each in compiler.check(document) if each.severity == "error")
    return [(document.text[each.start : each.end], each.message.split("\n")[0]) for each in found]


def script(path, body):
    """A stand-in for a compiler that misbehaves."""
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def has_ended(pid):
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False
