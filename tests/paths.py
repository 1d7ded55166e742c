from pathlib import Path

ROOT = Path(__file__).parents[1]
JUDGMENT_FILES = ROOT / "tests/studies/judgments/files"
RELEASED_SAMPLES = ROOT / "tests/upgrades/samples"
