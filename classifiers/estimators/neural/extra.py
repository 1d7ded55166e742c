"""Whether the `neural` extra is there. Nothing of it is imported to find out."""

import os
from functools import cache
from importlib.util import find_spec

PACKAGES = ("torch", "transformers", "safetensors")
NO_ENCODER = "none"
"""In place of an encoder's name: n-grams alone."""
MISSING = (
    "needs PyTorch and transformers. In Standpoint's checkout, run `scripts/install neural`, "
    "or `pip install '.[neural]'` if you installed it with pip."
)


@cache
def installed() -> bool:
    return all(map(find_spec, PACKAGES))


def by_default() -> bool:
    """Whether an encoder may be downloaded and run without anyone having named it."""
    wanted = os.environ.get("STANDPOINT_NEURAL_DEFAULTS", "").strip().lower()
    return installed() and wanted not in ("off", "no", "false", "0")
