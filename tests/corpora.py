"""Where the real corpora lie. They are not part of the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(os.environ.get("STANDPOINT_CORPORA") or Path(__file__).parents[2] / "shared" / "corpora")


def corpus(name):
    """The path of a corpus file or folder. Its absence skips the test, and fails it in CI."""
    path = ROOT / name
    if not path.exists():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"{path} is missing; set STANDPOINT_CORPORA to the folder of the corpora")
    return path
