"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from unstuck.errors import UnstuckError


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A stream that takes the place of `path` once it is complete.

    A symbolic link stays, and so do the file's owner and permissions, unless it is to be for this user's eyes only.
    A pipe or a device cannot be replaced, so it is written to.
    """
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as stream:
                yield stream
        else:
            with _draft_of(Path(os.path.realpath(path)), private) as stream:
                yield stream
    except OSError as error:
        raise UnstuckError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _draft_of(target: Path, private: bool) -> Iterator[BinaryIO]:
    draft, existed = target.with_name(f".unstuck-{secrets.token_hex(8)}"), target.exists()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft.touch(0o600 if private or existed else 0o666, exist_ok=False)
    try:
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if existed and not private:
            with suppress(PermissionError):
                if hasattr(os, "chown"):
                    os.chown(draft, target.stat().st_uid, target.stat().st_gid)
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
