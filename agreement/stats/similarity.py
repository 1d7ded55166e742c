"""Which items are judged alike, which people judge alike, and the opinion groups among them."""

import numpy as np
from scipy import sparse

from .bootstrap import blocks
from .figures import Array, Json, divide, figure, largest, plain, rows, undefined
from .judgments import row_of_cells
from .privacy import SMALLEST_GROUP

MOST_ROWS = 10_000
NEIGHBOURS = 5
FEWEST_VOTES = 7
MOST_GROUPS = 5
MOST_LISTED = 10
SHUFFLES = 19


def nearest(votes: sparse.csr_array, count: int = NEIGHBOURS) -> tuple[Array, Array, Array]:
    """Each row's most similar rows by cosine, as (row, neighbour, similarity), a block at a time.

    Beyond 10,000 rows only those with the most votes take part, because the time is quadratic.
    """
    lengths = np.sqrt(np.diff(votes.indptr))
    chosen = np.sort(largest(np.where(lengths > 0, lengths, np.nan), MOST_ROWS))
    count = min(count, len(chosen) - 1)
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


def item_neighbours(votes: sparse.csr_array, items: list[str]) -> list[list[Json]]:
    found: list[list[Json]] = [[] for _ in items]
    for item, other, similarity in zip(*map(plain, nearest(votes)), strict=True):
        found[item].append({"item": items[other], "similarity": similarity})
    return found


def participant_map(
    votes: sparse.csr_array, people: list[str], items: list[str], threshold: float, seed: int
) -> Json:
    """People × items `votes` as two principal components, a similarity graph and opinion groups."""
    needed = max(2, min(FEWEST_VOTES, np.count_nonzero(np.bincount(votes.indices)) // 2))
    placed = np.flatnonzero(np.diff(votes.indptr) >= needed)
    found: Json = {
        "participants": [],
        "left_out": len(people) - len(placed),
        "explained": [],
        "threshold": threshold,
        "edges": [],
        "opinion_groups": [],
        "dividing": [],
        "uniting": [],
        "undefined": None,
    }
    votes, names = votes[placed], np.array(people, dtype=object)[placed]
    centred = _centred(votes)
    if len(placed) < 3 or not centred.data.any():
        reason = f"Fewer than three people have judged {needed} or more items."
        reason = reason if len(placed) < 3 else "Everybody has answered alike."
        return {**found, "left_out": len(people), "silhouette": undefined(reason), "undefined": reason}

    place, strength = _components(centred, seed)
    group, found["silhouette"] = _cluster(centred, place, strength[0], seed)
    found["explained"] = plain(strength**2 / (centred.data**2).sum())
    found["participants"] = rows(
        {
            "annotator": names,
            "x": place[:, 0],
            "y": place[:, 1],
            "opinion_group": [None if code < 0 else _letter(code) for code in group],
        }
    )
    one, other, similarity = nearest(votes)
    first, second = np.minimum(one, other), np.maximum(one, other)
    edge = np.unique(first * len(placed) + second, return_index=True)[1]
    edge = edge[similarity[edge] >= threshold]
    found["edges"] = rows(
        {"first": names[first[edge]], "second": names[second[edge]], "similarity": similarity[edge]}
    )
    return found | (_describe_groups(votes, group, items) if group.max() > 0 else {})


def _letter(code: int) -> str:
    return chr(ord("A") + code)


def _centred(votes: sparse.csr_array) -> sparse.csr_array:
    """Less each item's mean, so that an item that somebody did not judge pulls them nowhere."""
    means = divide(np.bincount(votes.indices, votes.data), np.bincount(votes.indices))
    return sparse.csr_array((votes.data - means[votes.indices], votes.indices, votes.indptr), votes.shape)


def _components(centred: sparse.csr_array, seed: int) -> tuple[Array, Array]:
    from sklearn.utils.extmath import randomized_svd

    left, strength, _ = randomized_svd(centred, 2, n_iter=7, random_state=seed % 2**32)
    return left * strength, strength


def _cluster(centred: sparse.csr_array, place: Array, strength: float, seed: int) -> tuple[Array, Json]:
    """k-means on the map, with the k that has the best silhouette. Groups are numbered from the largest."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    people, state = len(place), seed % 2**32
    none = np.full(people, -1)
    if people < 2 * SMALLEST_GROUP:
        return none, undefined(f"Opinion groups take at least {2 * SMALLEST_GROUP} people.", people)
    if _could_be_noise(centred, strength, seed):
        return none, undefined("People's answers form no more of a pattern than shuffled answers do.", people)
    options = []
    for k in range(2, min(MOST_GROUPS, people // SMALLEST_GROUP, len(np.unique(place.round(6), axis=0))) + 1):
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


def _describe_groups(votes: sparse.csr_array, group: Array, items: list[str]) -> Json:
    members = np.eye(group.max() + 1)[group]
    n = abs(votes).T @ members
    agree = (n + votes.T @ members) / 2
    # Ranked on shares smoothed by one vote each way, so that two votes do not outrank twenty.
    smoothed = np.where(n.min(axis=1, keepdims=True) >= 2, (agree + 1) / (n + 2), np.nan)
    highest, lowest, shares = smoothed.max(axis=1), smoothed.min(axis=1), divide(agree, n)
    letters = [_letter(code) for code in range(members.shape[1])]

    def listed(strength: Array, bar: float) -> list[Json]:
        return [
            {
                "item": items[item],
                "share_agree": dict(zip(letters, plain(shares[item]), strict=True)),
                "judgments": dict(zip(letters, n[item].astype(int).tolist(), strict=True)),
            }
            for item in largest(np.where(strength > bar, strength, np.nan), MOST_LISTED)
        ]

    return {
        "opinion_groups": rows({"name": letters, "size": np.bincount(group)}),
        "dividing": listed(highest - lowest, 0.2),
        "uniting": listed(np.maximum(lowest, 1 - highest), 0.6),
    }
