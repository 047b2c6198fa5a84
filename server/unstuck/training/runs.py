"""What every long command shares: a seed, a device, checkpoints and a progress display.

torch is imported where it is used, because mining needs none.
"""

import hashlib
import json
import pickle
import random
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from unstuck.errors import UnstuckError
from unstuck.files import replacing

if TYPE_CHECKING:
    import torch

T = TypeVar("T")

CHECKPOINT_FORMAT = 1
SECONDS_BETWEEN_LOG_LINES = 10.0


def seed_everything(seed: int) -> None:
    import numpy as np
    import torch

    random.seed(seed)
    np.random.seed(seed % 2**32)
    torch.manual_seed(seed)


def choose_device(name: str = "auto") -> "torch.device":
    """The device that `name` asks for; "auto" is a GPU when there is one."""
    import torch

    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise UnstuckError(f"There is no device '{name}' here. Use auto, cpu, cuda or mps.") from error
    return device


def fingerprint(*parts: object) -> str:
    """A digest of a run's settings and data, each by its `repr`. Lists are taken item by item."""
    digest = hashlib.sha256()
    for part in parts:
        for item in part if isinstance(part, list) else [part]:
            digest.update(repr(item).encode() + b"\0")
        digest.update(b"\1")
    return digest.hexdigest()[:32]


def save_checkpoint(path: Path, key: str, state: dict[str, Any]) -> None:
    """Store tensors and plain values, with torch's random state. `key` is the run's `fingerprint`."""
    import torch

    generators = {"cpu": torch.get_rng_state()}
    if torch.cuda.is_initialized():  # type: ignore[no-untyped-call, unused-ignore]
        generators["cuda"] = torch.cuda.get_rng_state()
    with replacing(path) as file:
        torch.save({"format": CHECKPOINT_FORMAT, "key": key, "state": state, "generators": generators}, file)


def load_checkpoint(path: Path, key: str) -> dict[str, Any] | None:
    """The state that this same run saved, on the CPU, or None if it saved none. Restores torch's random state."""
    import torch

    if not path.exists():
        return None
    saved = load_tensors(path, "a checkpoint", CHECKPOINT_FORMAT)
    if saved.get("key") != key:
        raise _other_run(path)
    torch.set_rng_state(saved["generators"]["cpu"])
    if "cuda" in saved["generators"] and torch.cuda.is_available():
        torch.cuda.set_rng_state(saved["generators"]["cuda"])
    state: dict[str, Any] = saved["state"]
    return state


def load_tensors(path: Path, what: str, file_format: int) -> dict[str, Any]:
    """Open a dictionary that torch saved, without running any code from it."""
    import torch

    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except FileNotFoundError as error:
        raise UnstuckError(f"Cannot read {path}: there is no such file.") from error
    except (OSError, RuntimeError, EOFError, LookupError, ValueError, pickle.UnpicklingError) as error:
        raise UnstuckError(f"{path} is not {what}, or it is damaged.") from error
    if not isinstance(saved, dict) or saved.get("format") != file_format:
        raise UnstuckError(f"{path} is not {what} that this version of Unstuck can read.")
    return saved


def _other_run(path: Path) -> UnstuckError:
    return UnstuckError(
        f"{path} is the checkpoint of a run with other data or settings. "
        "Repeat that run's command to finish it, or delete the file to start again."
    )


class Journal:
    """The checkpoint of a command that works item by item: each result, as JSON, is appended once it is known."""

    def __init__(self, path: Path, key: str) -> None:
        self.path = path
        self.done: dict[str, Any] = {}
        header = json.dumps({"format": CHECKPOINT_FORMAT, "key": key}).encode() + b"\n"
        if not path.exists():
            with replacing(path) as file:
                file.write(header)
        with path.open("r+b") as lines:
            if lines.readline(len(header)) != header:
                raise _other_run(path)
            whole = lines.tell()
            for line in lines:
                if not line.endswith(b"\n"):
                    break
                try:
                    self.done.update(json.loads(line))
                except ValueError:
                    break
                whole += len(line)
            lines.truncate(whole)  # drops a row that was being written when the run stopped

    def record(self, item: str, result: object) -> None:
        self.done[item] = result
        with self.path.open("ab") as file:
            file.write(json.dumps({item: result}).encode() + b"\n")

    def finish(self) -> None:
        self.path.unlink(missing_ok=True)


@contextmanager
def progress(title: str, total: int, done: int = 0) -> Iterator[Callable[..., None]]:
    """Show progress on standard error: a bar in a terminal, and a line now and then in a log.

    Yields `advance(steps=1, note="")`.
    """
    console = Console(stderr=True, markup=False, highlight=False)
    live = console.is_terminal
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, TextColumn("{task.fields[note]}", markup=False), console=console)
    task = bar.add_task(title, total=total, completed=done, note="")
    started = logged = time.monotonic()

    def advance(steps: int = 1, note: str = "") -> None:
        nonlocal done, logged
        done += steps
        bar.update(task, completed=done, note=note)
        now = time.monotonic()
        if not live and (now - logged >= SECONDS_BETWEEN_LOG_LINES or done - steps < total <= done):
            logged = now
            console.print(f"{title}: {done:,}/{total:,} in {now - started:.0f} s  {note}".rstrip(), soft_wrap=True)

    if live:
        with bar:
            yield advance
    else:
        yield advance


def track(items: Iterable[T], title: str, total: int) -> Iterator[T]:
    with progress(title, total) as advance:
        for item in items:
            yield item
            advance()
