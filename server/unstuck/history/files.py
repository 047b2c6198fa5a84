"""Writing a file whole or not at all, for this user's eyes only."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from unstuck.errors import UnstuckError


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """A stream that replaces `path` once it is complete."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unstuck-") as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(path)
    except OSError as error:
        raise UnstuckError(f"Cannot write {path}: {error.strerror or error}.") from error
