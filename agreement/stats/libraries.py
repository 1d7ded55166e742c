"""The headline coefficients from the field's libraries, wherever those apply and the data fit into memory."""

from functools import cache
from importlib.metadata import version

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array

MOST_CELLS = 4_000_000
"""`krippendorff` holds three arrays of items × values × values."""


@cache
def named(library: str) -> str:
    return f"{library} {version(library)}"


def software() -> dict[str, str]:
    """The libraries behind tests and intervals, with their versions."""
    return {library: named(library).split()[1] for library in ("scipy", "statsmodels")}


def alpha_from_library(
    counts: sparse.csr_array, level: str, points: Array | None
) -> tuple[float, str] | None:
    """α and its library, from items × labels with two or more labels in use. None if too large."""
    import krippendorff

    used = np.flatnonzero(counts.sum(axis=0))
    if counts.shape[0] * len(used) ** 2 > MOST_CELLS:
        return None
    value = krippendorff.alpha(
        value_counts=counts[:, used].toarray(),
        value_domain=used if points is None else points[used],
        level_of_measurement="nominal" if points is None else level,  # type: ignore[arg-type]
    )
    return float(value), named("krippendorff")


def kappa_from_library(counts: sparse.csr_array, sizes: Array) -> tuple[float, str] | None:
    """The same for Fleiss' κ, which `statsmodels` gives only where all items have equally many answers."""
    if np.ptp(sizes) or counts.shape[0] * counts.shape[1] > MOST_CELLS:
        return None
    from statsmodels.stats.inter_rater import fleiss_kappa

    return float(fleiss_kappa(counts.toarray())), named("statsmodels")
