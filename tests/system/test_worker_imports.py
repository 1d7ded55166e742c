import re
import subprocess
import sys
from pathlib import Path

from standpoint.management.commands.worker import SHARED_BY_JOBS

ROOT = Path(__file__).parents[2]


def test_no_job_is_the_first_to_import_a_part_of_scipy_or_scikit_learn():
    sources = [
        path.read_text() for app in ("agreement", "classifiers") for path in (ROOT / app).rglob("*.py")
    ]
    used = set(re.findall(r"from ((?:scipy|sklearn)[\w.]*) import", "\n".join(sources)))
    script = f"import sys, {', '.join(SHARED_BY_JOBS)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "sklearn.utils.extmath" in used
    assert used - set(loaded.split()) == set()
