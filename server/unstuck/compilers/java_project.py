"""Which other files a Java file needs: sibling classes, other packages and jars."""

import re
from itertools import islice
from pathlib import Path

from unstuck.compilers.process import SIZE_LIMIT
from unstuck.source.document import Document

_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.M)
_IMPORT = re.compile(r"^\s*import\s+(?:static\s+)?([\w.]+?)(?:\.\*)?\s*;", re.M)
_MAX_FILES = 500


def source_root(document: Document) -> Path | None:
    if document.path is None:
        return None
    folder, package = document.path.parent, _PACKAGE.search(document.text)
    parts = tuple(package[1].split(".")) if package else ()
    return folder.parents[len(parts) - 1] if parts and folder.parts[-len(parts) :] == parts else folder


def jars(document: Document) -> list[Path]:
    root = source_root(document)
    folders = dict.fromkeys(f for f in (root, *(root.parents[:3] if root else ()), document.course.root) if f)
    return [jar for folder in folders for jar in sorted((folder / "lib").glob("*.jar"))]


def needed_sources(document: Document) -> dict[Path, str]:
    """The files that this one names, and those that they name in turn."""
    root = source_root(document)
    if root is None or document.path is None:
        return {}
    found, pending = {document.path: document.text}, [document.path]
    while pending and len(found) < _MAX_FILES:
        path = pending.pop()
        names = set(re.findall(r"\w+", found[path]))
        imported = [root.joinpath(*name.split(".")) for name in _IMPORT.findall(found[path])]
        for folder in {path.parent, *imported, *(name.parent for name in imported)}:
            unsaved = (other for other in document.unsaved if other.parent == folder and other.suffix == ".java")
            for other in {*islice(folder.glob("*.java"), _MAX_FILES), *unsaved} - found.keys():
                if other.stem in names and (text := _read(document, other)) is not None:
                    found[other] = text
                    pending.append(other)
    del found[document.path]
    return found


def _read(document: Document, path: Path) -> str | None:
    if path in document.unsaved:
        return document.unsaved[path]
    if path.is_file() and path.stat().st_size <= SIZE_LIMIT:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    return None
