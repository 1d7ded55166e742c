"""Pausing Python's collector of cycles. The statistics stand alone, so they cannot use `studies.db.garbage`."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making many rows. They form no cycles, and the collector would walk all of them again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
