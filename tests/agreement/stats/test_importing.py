import subprocess
import sys

from tests.paths import ROOT

EACH_FIRST = """
import importlib, pathlib, sys
for path in sorted(pathlib.Path("agreement/stats").rglob("[!_]*.py")):
    for name in [name for name in sys.modules if name.startswith("agreement")]:
        del sys.modules[name]
    print(importlib.import_module(".".join(path.with_suffix("").parts)).__name__)
"""


def test_any_module_can_be_the_first_that_a_web_process_loads():
    loaded = subprocess.check_output([sys.executable, "-c", EACH_FIRST], cwd=ROOT, text=True)
    assert "agreement.stats.aggregation" in loaded.split()
