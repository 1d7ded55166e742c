"""Reliability, scores and gold from tables of judgments, without Django. See docs/reference/methods.md.

A table is given as equally long columns with an entry per answer: `items`, `annotators` and `values`.
The names in `public` load on first use, so that a web process can import `results` without NumPy and SciPy.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agreement.stats.public import *  # noqa: F403
else:

    def __dir__() -> list[str]:
        return [name for name in dir(import_module("agreement.stats.public")) if not name.startswith("_")]

    def __getattr__(name: str) -> object:
        # Python asks here before it imports a submodule, which `public` may be in the middle of importing.
        if find_spec(f"{__name__}.{name}") or (name.startswith("_") and name != "__all__"):
            raise AttributeError(name)
        return __dir__() if name == "__all__" else getattr(import_module("agreement.stats.public"), name)
