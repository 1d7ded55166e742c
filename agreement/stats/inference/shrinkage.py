"""Empirical Bayes: scores under a prior whose shape is learned from all of them (Laird and Louis 1991).

Real scores are seldom normal: a scale has ends, and hateful texts may form a heap of their own. A normal prior
then pulls the uncertain scores at the ends too far or not far enough.
"""

import numpy as np

from agreement.stats.arrays import Array

CENTRES = np.linspace(-4, 4, 33)
WIDTH = 0.25
"""The prior is a mixture of normals with these centres and this width, in units of the normal prior's deviation."""
STEPS = 5
NORMAL_ITEMS = 20
"""Few EM steps, and the normal prior counted as this many items, keep the learned shape smooth."""


def reshaped(scores: Array, errors: Array, prior_sd: float) -> tuple[Array, Array]:
    """Posterior means and deviations, from those that a normal prior around 0 gave."""
    scores, variances = scores[:, None] / prior_sd, np.clip(errors[:, None] / prior_sd, 1e-4, 0.999) ** 2
    # What the answers alone say, with the normal prior divided out.
    said, noise = scores / (1 - variances), variances / (1 - variances)
    fit = -((said - CENTRES) ** 2) / 2 / (noise + WIDTH**2)
    fit = np.exp(fit - fit.max(axis=1, keepdims=True))
    shares = normal = np.exp(-(CENTRES**2) / 2 / (1 - WIDTH**2))
    for _ in range(STEPS + 1):
        belief = fit * shares / (fit @ shares)[:, None]
        shares = belief.sum(axis=0) + NORMAL_ITEMS * normal / normal.sum()
    trust = WIDTH**2 / (noise + WIDTH**2)
    means = CENTRES + trust * (said - CENTRES)
    mean = (belief * means).sum(axis=1)
    variance = (belief * (means - mean[:, None]) ** 2).sum(axis=1) + (trust * noise)[:, 0]
    return mean * prior_sd, np.sqrt(variance) * prior_sd
