"""Where Unstuck keeps its data and finds its models."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """The folder for everything that Unstuck stores, created for this user alone."""
    folder = Path(os.environ.get("UNSTUCK_HOME") or platformdirs.user_data_dir("unstuck", appauthor=False))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def models_folder() -> Path:
    """The shipped weights: inside the package in a wheel, at the top of a checkout."""
    packaged = Path(__file__).with_name("models")
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "models"
