"""A repair model on disk: ACNPR, the mined patterns and the ranker, described by `model.json`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from unstuck.errors import UnstuckError
from unstuck.home import models_folder
from unstuck.repair.acnpr.features import Vocabulary
from unstuck.repair.acnpr.runtime import Acnpr
from unstuck.repair.patterns import Pattern, PatternProposer
from unstuck.repair.ranker import Ranker

FORMAT = 1
MANIFEST = "model.json"


@dataclass(frozen=True)
class RepairModel:
    acnpr: Acnpr
    patterns: PatternProposer
    ranker: Ranker


def shipped_folder() -> Path:
    return models_folder() / "repair"


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))
        if manifest["format"] != FORMAT:
            raise ValueError(f"it has format {manifest['format']}, and this version of Unstuck reads {FORMAT}")
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise UnstuckError(f"{folder} is not a repair model: {error}") from error
    return manifest


def load(folder: Path) -> RepairModel:
    manifest = read_manifest(folder)
    try:
        return RepairModel(
            Acnpr(folder, Vocabulary(manifest["vocabulary"]), manifest["sizes"]["form"]),
            PatternProposer((Pattern(tuple(old), tuple(new)), share) for old, new, share in manifest["patterns"]),
            Ranker(folder, **manifest["ranker"]),
        )
    except Exception as error:  # onnxruntime's errors have no common class
        raise UnstuckError(f"The repair model in {folder} is damaged: {error}") from error
