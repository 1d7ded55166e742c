"""Which items are judged alike, which people judge alike, and the opinion groups among them."""

from string import ascii_uppercase
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from agreement.stats.arrays import Array, divide, largest, plain, row_of_cells, rows
from agreement.stats.figures import figure, undefined, wilson
from agreement.stats.groups.privacy import SMALLEST_GROUP
from agreement.stats.inference.bootstrap import blocks
from agreement.stats.opinions.camps import centred_votes, numbers_of_camps
from agreement.stats.results import Figure

MOST_ROWS = 10_000
NEIGHBOURS = 5
FEWEST_VOTES = 7
MOST_LISTED = 10
SHUFFLES = 19
ONE_WAY = 0.9
"""From this balance of items on one side, a continuum is only a readiness to agree."""


def nearest(votes: sparse.csr_array) -> tuple[Array, Array, Array]:
    """Each row's most similar rows by cosine, as (row, neighbour, similarity), a block at a time.

    Beyond 10,000 rows only those with the most votes take part, because the time is quadratic.
    """
    lengths = np.sqrt(np.diff(votes.indptr))
    chosen = np.sort(largest(np.where(lengths > 0, lengths, np.nan), MOST_ROWS))
    count = min(NEIGHBOURS, len(chosen) - 1)
    if count < 1:
        return np.zeros(0, dtype=int), np.zeros(0, dtype=int), np.zeros(0)
    unit = sparse.diags_array(1 / lengths[chosen]) @ votes[chosen]
    if unit.nnz > unit.shape[0] * unit.shape[1] / 10:
        unit = unit.toarray()
    neighbours, similarities = [], []
    for block in blocks(len(chosen), len(chosen)):
        cosine = unit[block] @ unit.T
        cosine = cosine.toarray() if sparse.issparse(cosine) else cosine
        np.fill_diagonal(cosine[:, block], -np.inf)
        top = np.argpartition(-cosine, count - 1, axis=1)[:, :count]
        top = np.take_along_axis(top, np.argsort(-np.take_along_axis(cosine, top, 1), axis=1), 1)
        neighbours.append(chosen[top].ravel())
        similarities.append(np.take_along_axis(cosine, top, 1).ravel())
    similarity = np.minimum(np.concatenate(similarities), 1)
    alike = similarity > 1e-9
    return np.repeat(chosen, count)[alike], np.concatenate(neighbours)[alike], similarity[alike]


def item_neighbours(votes: sparse.csr_array, items: list[str]) -> list[list[dict[str, Any]]]:
    """Some item is always nearest. `beyond_chance` is a sign test, corrected for the items that could have been."""
    one, other, similarity = nearest(votes)
    shared, alike = np.zeros((2, len(one)), dtype=int)
    for block in blocks(len(one), np.diff(votes.indptr).max(initial=0)):
        both = votes[one[block]].multiply(votes[other[block]])
        shared[block], alike[block] = np.diff(both.indptr), (both > 0).sum(axis=1)
    sure = scipy.special.bdtr(shared - alike, shared, 0.5) * (min(len(items), MOST_ROWS) - 1) < 0.05
    found: list[list[dict[str, Any]]] = [[] for _ in items]
    columns = {"item": np.array(items, dtype=object)[other], "similarity": similarity, "beyond_chance": sure}
    for item, row in zip(one.tolist(), rows(columns), strict=True):
        found[item].append(row)
    return found


def participant_map(
    votes: sparse.csr_array, people: list[str], items: list[str], threshold: float, seed: int
) -> dict[str, Any]:
    """People × items `votes` as two principal components, a similarity graph and opinion groups."""
    needed = max(2, min(FEWEST_VOTES, np.count_nonzero(np.bincount(votes.indices)) // 2))
    placed = np.flatnonzero(np.diff(votes.indptr) >= needed)
    found: dict[str, Any] = {
        "participants": [],
        "left_out": len(people) - len(placed),
        "explained": [],
        "threshold": threshold,
        "edges": [],
        "opinion_groups": [],
        "dividing": [],
        "uniting": [],
        "continuum": None,
        "undefined": None,
    }
    votes, names = votes[placed], np.array(people, dtype=object)[placed]
    centred = centred_votes(votes)
    if len(placed) < 3 or not centred.data.any():
        reason = f"Fewer than three people have judged {needed} or more items."
        reason = reason if len(placed) < 3 else "Everybody has answered alike."
        return {**found, "left_out": len(people), "silhouette": undefined(reason), "undefined": reason}

    place, strength = _components(centred, seed)
    group = np.full(len(placed), -1)
    if len(placed) < 2 * SMALLEST_GROUP:
        found["silhouette"] = undefined(
            f"Opinion groups take at least {2 * SMALLEST_GROUP} people.", len(placed)
        )
    elif _could_be_noise(centred, strength[0], seed):
        reason = "People's answers form no more of a pattern than shuffled answers do."
        found["silhouette"] = undefined(reason, len(placed))
    else:
        group, found["silhouette"] = _cluster(place, numbers_of_camps(votes, seed), seed)
        if group.max() < 0:
            found["continuum"] = _describe_continuum(votes, place[:, 0], items)
    found["explained"] = plain(strength**2 / (centred.data**2).sum())
    letters = [None if code < 0 else ascii_uppercase[code] for code in group]
    x, y = place.T
    found["participants"] = rows({"annotator": names, "x": x, "y": y, "opinion_group": letters})
    one, other, similarity = nearest(votes)
    first, second = np.minimum(one, other), np.maximum(one, other)
    edge = np.unique(first * len(placed) + second, return_index=True)[1]
    edge = edge[similarity[edge] >= threshold]
    found["edges"] = rows(
        {"first": names[first[edge]], "second": names[second[edge]], "similarity": similarity[edge]}
    )
    return found | (_describe_groups(votes, group, items) if group.max() > 0 else {})


def _components(centred: sparse.csr_array, seed: int) -> tuple[Array, Array]:
    from sklearn.utils.extmath import randomized_svd

    left, strength, _ = randomized_svd(centred, 2, n_iter=7, random_state=seed % 2**32)
    return left * strength, strength


def _cluster(place: Array, numbers: list[int], seed: int) -> tuple[Array, Figure]:
    """k-means on the map, with that of the numbers which has the best silhouette. The largest group is first."""
    people, state = len(place), seed % 2**32
    none = np.full(people, -1)
    if not numbers:
        return none, undefined(
            "No split of the people is clearer than one through a continuum of opinion.", people
        )
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    options, distinct = [], len(np.unique(place.round(6), axis=0))
    for k in (number for number in numbers if number <= distinct):
        group = KMeans(k, n_init=5, random_state=state).fit_predict(place)
        if np.bincount(group).min() >= SMALLEST_GROUP:
            # Taking every n-th person group by group keeps small groups in the sample.
            sample = np.argsort(group, kind="stable")[:: 1 + people // 2000]
            if len(set(group[sample])) > 1:
                options.append((silhouette_score(place[sample], group[sample]), group))
    if not options:
        return none, undefined(f"No split gives groups of {SMALLEST_GROUP} or more people.", people)
    silhouette, group = max(options, key=lambda option: option[0])
    return np.argsort(np.argsort(-np.bincount(group), kind="stable"))[group], figure(silhouette, people)


def _could_be_noise(centred: sparse.csr_array, strength: float, seed: int) -> bool:
    """Horn's parallel analysis: k-means finds groups in anything, so first ask if there is a pattern."""
    rng, by_item = np.random.default_rng(seed), centred.T.tocsr()
    item = row_of_cells(by_item)
    for shuffle in range(SHUFFLES):
        by_item.data = by_item.data[np.argsort(item + rng.random(len(item)))]
        by_chance = _components(by_item, seed)[1][0]
        if by_chance >= strength * (1 - 1e-9):
            return True
        if shuffle >= 2 and strength > 1.3 * by_chance:
            break
    return False


class _Shares:
    """How many of each set of people agree with each item. `members` is people × sets."""

    def __init__(self, votes: sparse.csr_array, members: Array, names: list[str], items: list[str]) -> None:
        self.n, self.names, self.items = abs(votes).T @ members, names, items
        self.agree = (self.n + votes.T @ members) / 2
        self.low, self.high = wilson(self.agree, self.n)
        # Smoothed by one vote each way, so that two votes do not outrank twenty.
        self.smoothed = (self.agree + 1) / (self.n + 2)

    def listed(self, strength: Array, sure: Array) -> list[dict[str, Any]]:
        chosen = largest(np.where(sure, strength, np.nan), MOST_LISTED)
        items, n = [self.items[item] for item in chosen], self.n[chosen].astype(int)
        shares, counts = (
            rows(dict(zip(self.names, one.T, strict=True))) for one in (divide(self.agree[chosen], n), n)
        )
        return rows({"item": items, "share_agree": shares, "judgments": counts})

    def dividing(self, among: Array | bool = True) -> list[dict[str, Any]]:
        """The items on which the intervals of two sets do not overlap."""
        apart = among & (np.nan_to_num(self.low).max(axis=1) > np.nan_to_num(self.high, nan=1).min(axis=1))
        return self.listed(np.ptp(self.smoothed, axis=1), apart & (np.ptp(self.smoothed, axis=1) > 0.2))

    def uniting(self) -> list[dict[str, Any]]:
        """The items on which every set leans the same way, each by a one-sided test at 5%."""
        lean = np.where(self.n > 3, divide(2 * self.agree - self.n, np.sqrt(self.n)), 0)
        strength = np.maximum(self.smoothed.min(axis=1), 1 - self.smoothed.max(axis=1))
        return self.listed(strength, np.maximum(lean.min(axis=1), -lean.max(axis=1)) > 1.645)


def _describe_groups(votes: sparse.csr_array, group: Array, items: list[str]) -> dict[str, Any]:
    letters = list(ascii_uppercase[: group.max() + 1])
    shares = _Shares(votes, np.eye(len(letters))[group], letters, items)
    return {
        "opinion_groups": rows({"name": letters, "size": np.bincount(group)}),
        "dividing": shares.dividing(),
        "uniting": shares.uniting(),
    }


def _describe_continuum(votes: sparse.csr_array, along: Array, items: list[str]) -> dict[str, Any]:
    """The thirds of the people at the two ends of the first component, and what sets them apart."""
    order, size = np.argsort(along, kind="stable"), max(len(along) // 3, SMALLEST_GROUP)
    ends = np.zeros((len(along), 2))
    ends[order[:size], 0] = ends[order[-size:], 1] = 1
    shares, pull = _Shares(votes, ends, ["left", "right"], items), centred_votes(votes).T @ along
    one_way = abs(pull @ abs(pull)) > ONE_WAY * (pull @ pull)
    return {
        "kind": "tendency" if one_way else "views",
        "people_at_each_end": size,
        "dividing": shares.dividing(_follow_the_rest(centred_votes(votes), pull)),
    }


def _follow_the_rest(centred: sparse.csr_array, pull: Array) -> Array:
    """Whether each item goes with people's places by all other items. Its own votes helped to choose the ends."""
    item, axis = centred.indices, pull / np.linalg.norm(pull)
    products = centred.data * ((centred @ axis)[row_of_cells(centred)] - centred.data * axis[item])
    z = divide(np.bincount(item, products, len(axis)), np.sqrt(np.bincount(item, products**2, len(axis))))
    return np.sign(axis) * z > -scipy.special.ndtri(0.025 / len(axis))
