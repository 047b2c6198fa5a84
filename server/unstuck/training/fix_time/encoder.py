"""The paper's embedding layer: a frozen transformers encoder's first output vector, cached on disk."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from unstuck.errors import UnstuckError
from unstuck.history.snapshot import Snapshot
from unstuck.home import data_folder
from unstuck.training.runs import choose_device, progress

MAX_TOKENS = 512
_MAX_CHARACTERS = 100 * MAX_TOKENS  # far more than those tokens can hold; the rest need not be tokenised
_BATCH = 16


class Encoder:
    def __init__(self, name: str, device: str = "auto", cache: bool = True) -> None:
        """`name` is a folder or a name on the Hugging Face Hub. No code that comes with a model is run."""
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self._device = choose_device(device)
        self._cache = data_folder() / "embeddings-1.sqlite3" if cache else None
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call, unused-ignore]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call, unused-ignore]
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            network = transformers.AutoModel.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise UnstuckError(
                f"Cannot load the encoder {name}: {str(error).strip().splitlines()[0]}\n"
                "Give --encoder a folder that holds it, another name such as FacebookAI/roberta-base, or `none`."
            ) from error
        self.size: int = network.config.hidden_size
        # A folder's weights can change under the same name. The pooler is unused, and random if the model has none.
        weights = hashlib.sha256()
        for title, values in network.state_dict().items():
            if "pooler" not in title:
                weights.update(values.flatten()[:1024].float().numpy().tobytes())
        self.digest = weights.hexdigest()
        fast = self._device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        self._network = network.to(self._device, torch.bfloat16 if fast else torch.float32).eval()

    def __call__(self, snapshots: Sequence[Snapshot]) -> NDArray[np.float32]:
        texts = [_text_of(snapshot)[:_MAX_CHARACTERS] for snapshot in snapshots]
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        known = self._cached(distinct) if self._cache else {text: self._embed([text])[0] for text in distinct}
        return np.array([known[text] for text in texts], np.float32).reshape(-1, self.size)

    def _cached(self, texts: list[str]) -> dict[str, NDArray[np.float16]]:
        keys = {text: hashlib.sha256((self.digest + text).encode(errors="replace")).digest() for text in texts}
        with closing(sqlite3.connect(str(self._cache), timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
            known = {
                text: np.frombuffer(vector, np.float16)
                for text in texts
                for (vector,) in cache.execute("SELECT vector FROM embeddings WHERE key = ?", (keys[text],))
            }
            missing = [text for text in texts if text not in known]
            with progress("Embedding", len(missing)) as advance:
                for start in range(0, len(missing), _BATCH):
                    batch = missing[start : start + _BATCH]
                    known.update(zip(batch, self._embed(batch), strict=True))
                    with cache:
                        rows = [(keys[text], known[text].tobytes()) for text in batch]
                        cache.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", rows)
                    advance(len(batch))
        return known

    @torch.inference_mode()
    def _embed(self, texts: list[str]) -> NDArray[np.float16]:
        tokens = self._tokenizer(texts, truncation=True, max_length=MAX_TOKENS, padding=True, return_tensors="pt")
        first = self._network(**tokens.to(self._device)).last_hidden_state[:, 0]
        return np.asarray(first.float().cpu().numpy(), np.float16)


def _text_of(snapshot: Snapshot) -> str:
    """The program, or in a log without programs its messages with the lines that they quote."""
    if snapshot.code is not None:
        return snapshot.code
    return "\n".join(dict.fromkeys(f"{error.text}: {error.source.strip()}" for error in snapshot.errors))
