"""Reliability, scores and gold from tables of judgments, without Django. See docs/reference/methods.md.

The names in `public` load on first use, so that a web process can import `results` without NumPy and SciPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agreement.stats.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_") and name != "__all__":
            raise AttributeError(name)
        return getattr(import_module("agreement.stats.public"), name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
