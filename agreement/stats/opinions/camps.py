"""Whether people fall into camps, or lie along one continuum that k-means would cut up just as well.

The null is the continuum that looks most like camps without having any: people spread evenly along one line,
and each item is a logistic function of their place on it. A normal spread would let any flatter one pass.
"""

from itertools import combinations

import numpy as np
import scipy
from scipy import sparse
from scipy.special import expit, logsumexp, softmax

from agreement.stats.arrays import Array, divide, row_of_cells, with_cells
from agreement.stats.groups.privacy import SMALLEST_GROUP

MOST_GROUPS = 5
MOST_PEOPLE = 500
MOST_VOTES = 60_000
SIMULATIONS = 19
MARGIN = 1.1
"""A gap must also be this much wider than usual. With many votes the model's least misfit would be significant."""
PLACES = np.linspace(-1, 1, 21) * np.sqrt(3)
SLIPS = 0.05
"""The share of votes that are cast at random. Were it fitted, steep items and many slips would mimic camps."""
PRIOR_SD = 3.0
EM_STEPS = 20
GAIN_PER_ITEM = 1.5


def centred_votes(votes: sparse.csr_array) -> sparse.csr_array:
    """Less each item's mean, so that an item that somebody did not judge pulls them nowhere."""
    means = divide(np.bincount(votes.indices, votes.data), np.bincount(votes.indices))
    return with_cells(votes, votes.data - means[votes.indices])


def numbers_of_camps(votes: sparse.csr_array, seed: int) -> list[int]:
    """The numbers of groups into which people fall more clearly than on any simulated continuum. Often none.

    A gap may also run across the main line of opinion, on a second component that is stronger than a
    continuum's. The map then takes three or more groups to show it.
    """
    rng = np.random.default_rng(seed)
    votes = _affordable(votes, rng)
    if votes.shape[0] < 2 * SMALLEST_GROUP or min(votes.shape) < 2:
        return []
    (place, second), person = _places(votes, rng), row_of_cells(votes)
    found, terms = _gaps(place), _best_continuum(votes, place[:, 0])
    across = _gaps(place * [0, 1]).get(2, 0)
    widest, seconds = [], []
    for _ in range(SIMULATIONS):
        stance = rng.uniform(PLACES[0], PLACES[-1], votes.shape[0])
        liking = (terms[votes.indices] * _basis(stance, terms.shape[1])[person]).sum(axis=1)
        agrees = rng.random(votes.nnz) < _slipping(expit(liking))
        place, strength = _places(with_cells(votes, 2.0 * agrees - 1), rng)
        widest.append(max(_gaps(place).values(), default=0))
        seconds.append(strength)
        if max(widest) >= max(found.values(), default=0) and max(seconds) >= second:
            return []
    usual = MARGIN * np.median(widest)
    if numbers := [k for k, gap in found.items() if gap > max(*widest, usual)]:
        return numbers
    crosswise = second > max(seconds) and across > max(np.quantile(widest, 0.75), usual)
    return list(range(3, MOST_GROUPS + 1)) if crosswise else []


def _affordable(votes: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    """A sample of the people. Those with few votes blur any gap, so the busier ones are taken."""
    given = np.diff(votes.indptr)
    busy = np.flatnonzero(given >= np.quantile(given, 0.75) / 2)
    votes = votes[np.sort(rng.permutation(busy)[:MOST_PEOPLE])]
    answers = np.bincount(votes.indices, minlength=votes.shape[1])
    order = np.argsort(-answers, kind="stable")
    return votes[:, order[(np.cumsum(answers[order]) <= MOST_VOTES) & (answers[order] > 0)]].sorted_indices()


def _places(votes: sparse.csr_array, rng: np.random.Generator) -> tuple[Array, float]:
    """Places on two principal components, and the second's strength. scikit-learn's checks would take longer.

    Each place is fitted to the items that the person judged, or those with few votes would fill every gap.
    """
    centred, basis = centred_votes(votes), rng.normal(size=(votes.shape[0], 4))
    by_item = centred.T
    for _ in range(5):
        basis = np.linalg.qr(centred @ (by_item @ (centred @ (by_item @ basis))))[0]
    axes, strength, _ = np.linalg.svd(by_item @ basis, full_matrices=False)
    seen = abs(votes) @ axes[:, :2] ** 2
    return (centred @ axes[:, :2]) / (seen + 0.1 * seen.mean() + 1e-12), strength[1]


def _gaps(place: Array) -> dict[int, float]:
    """By the number of groups: how far apart the nearest two are."""
    tree, found = scipy.cluster.hierarchy.ward(place), {}
    for k in range(2, min(MOST_GROUPS, len(place) // SMALLEST_GROUP) + 1):
        group = _refined(place, scipy.cluster.hierarchy.fcluster(tree, k, "maxclust") - 1)
        if len(sizes := np.bincount(group)) == k and sizes.min() >= SMALLEST_GROUP:
            members = [place[group == one] for one in range(k)]
            found[k] = min(_apart(one, two) for one, two in combinations(members, 2))
    return found


def _refined(place: Array, group: Array) -> Array:
    """A few steps of k-means."""
    for _ in range(12):
        sizes = np.bincount(group)
        centres = np.column_stack([np.bincount(group, axis)[sizes > 0] for axis in place.T])
        before = group
        group = scipy.cluster.vq.vq(place, centres / sizes[sizes > 0, None], check_finite=False)[0]
        if (group == before).all():
            break
    return group


def _apart(one: Array, two: Array) -> float:
    """In deviations within the groups, along the line between their centres."""
    line = one.mean(axis=0) - two.mean(axis=0)
    within = ((one @ line).var(ddof=1) + (two @ line).var(ddof=1)) / 2
    return float(line @ line / np.sqrt(within + 1e-12))


def _slipping(chance: Array) -> Array:
    return SLIPS / 2 + (1 - SLIPS) * chance


def _basis(place: Array, size: int) -> Array:
    return np.column_stack([np.ones(len(place)), place, place**2 - 1][:size])


def _best_continuum(votes: sparse.csr_array, start: Array) -> Array:
    """With a square, an item can appeal most to those near it. It mimics camps too, so it must clearly fit better."""
    (plain, fit), (peaked, closer) = (_fit_continuum(votes, start, size) for size in (2, 3))
    return peaked if closer - fit > GAIN_PER_ITEM * votes.shape[1] else plain


def _fit_continuum(votes: sparse.csr_array, start: Array, size: int) -> tuple[Array, float]:
    """Each item's terms and the log-likelihood, by EM (Bock and Aitkin 1981) with one Newton step at a time."""
    agree, disagree = (votes > 0).astype(float), (votes < 0).astype(float)
    rank = np.argsort(np.argsort(start)) * len(PLACES) // len(start)
    belief, basis = np.eye(len(PLACES))[rank], _basis(PLACES, size)
    pairs = (basis[:, :, None] * basis[:, None, :]).reshape(-1, size**2)
    terms, prior = np.zeros((votes.shape[1], size)), np.eye(size) / PRIOR_SD**2
    for step in range(EM_STEPS):
        meant = expit(terms @ basis.T)
        chance = _slipping(meant)
        if step > 2:
            belief = softmax(agree @ np.log(chance) + disagree @ np.log1p(-chance), axis=1)
        yes = (agree.T @ belief) * (1 - SLIPS / 2 / chance)
        no = (disagree.T @ belief) * (1 - SLIPS / 2 / (1 - chance))
        gradient = (yes - (yes + no) * meant) @ basis - terms / PRIOR_SD**2
        curvature = (((yes + no) * meant * (1 - meant)) @ pairs).reshape(-1, size, size) + prior
        terms += np.linalg.solve(curvature, gradient[:, :, None])[:, :, 0].clip(-1, 1)
    return terms, float(logsumexp(agree @ np.log(chance) + disagree @ np.log1p(-chance), axis=1).sum())
