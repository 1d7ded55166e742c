"""The search behind `studies.preparation.near_duplicates`. Each text is compared with a fixed number of others.

Texts are sorted again and again by a few places of their MinHash signatures, which tends to put similar ones side
by side, as in an LSH forest (Bawa, Condie, Ganesan 2005). A text is then compared with the most promising of its
neighbours. Buckets of equal signatures would not do: texts from one template fill them, and make every pair a
candidate.

Releases' splits depend on the result, so it rests on fixed seeds, whole numbers and sorts without ties.
"""

from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from rensa import RMinHash
from scipy import sparse
from scipy.sparse.csgraph import connected_components

ROUNDING = 1e-9
PLACES = 64
"""The length of a signature, of which each place is cut to a byte."""
SORTS_PER_COMPARISON = 16
CROWDED = 15
"""A text that agrees with a dissimilar one in so many places is in a crowd, which can hide its near-duplicate."""
ALL_PAIRS = 64
"""So many texts are simply compared with each other."""
BATCH_TEXTS, BATCH_CHARACTERS = 200, 1 << 15
"""For larger batches rensa starts threads, after which it hangs in a forked process."""
MIXER = np.uint64(0x9E3779B97F4A7C15)

Shingling = tuple[int, int]
"""How many characters make a shingle, and into how many parts a text is cut, whose shingles all differ."""


def connect_similar(texts: Sequence[str], threshold: float) -> list[int]:
    """For distinct texts, the shortest first: a number that each shares with those it is connected to."""
    groups = _Groups(texts, threshold)
    if len(texts) <= ALL_PAIRS:
        groups.join_similar(*np.tril_indices(len(texts), -1))
        return groups.numbers.tolist()
    # This joins most texts that differ only in a number.
    groups.join_similar(np.arange(len(texts) - 1), np.arange(1, len(texts)))
    for scale, rows in _by_length(groups.lengths, threshold):
        usual, further = _shinglings(scale, threshold)
        crowded = rows[_search(groups, rows, usual, 0) >= CROWDED]
        if len(crowded) > 1:
            _search(groups, crowded, further, len(usual))
    return groups.numbers.tolist()


class _Groups:
    def __init__(self, texts: Sequence[str], threshold: float) -> None:
        self.texts = np.array(texts, dtype=object)
        self.lengths = np.array([len(text) for text in texts])
        self.edits = (self.lengths * (1 - threshold) + ROUNDING).astype(int)
        self.numbers = np.arange(len(texts), dtype=np.int32)

    def join_similar(self, one: np.ndarray, other: np.ndarray) -> None:
        """Compare these pairs. rapidfuzz takes one limit of edits for each call."""
        pairs = np.maximum(one, other) * len(self.texts) + np.minimum(one, other)
        longer, shorter = np.divmod(np.sort(pairs), len(self.texts))
        possible = self.lengths[longer] - self.lengths[shorter] <= self.edits[longer]
        shorter, longer = shorter[possible], longer[possible]
        edits, similar = self.edits[longer], np.zeros(len(longer), dtype=bool)
        limits, starts = np.unique(edits, return_index=True)
        for limit, (start, stop) in zip(limits.tolist(), pairwise([*starts, len(edits)]), strict=True):
            texts = self.texts[shorter[start:stop]].tolist(), self.texts[longer[start:stop]].tolist()
            similar[start:stop] = (
                process.cpdist(*texts, scorer=Levenshtein.distance, score_cutoff=limit) <= limit
            )
        if similar.any():
            ends = self.numbers[shorter[similar]], self.numbers[longer[similar]]
            links = sparse.coo_array((similar[similar], ends), (len(self.texts),) * 2)
            self.numbers = connected_components(links, directed=False)[1][self.numbers]


def _search(groups: _Groups, rows: np.ndarray, shinglings: list[Shingling], seed: int) -> np.ndarray:
    """Returns in how many places each text agreed, at most, with one that turned out not to be similar."""
    crowding = np.zeros(len(rows), dtype=np.int64)
    for number, (size, parts) in enumerate(shinglings, seed):
        signatures = _signatures(groups.texts[rows], groups.lengths[rows], size, parts, number)
        for start in range(0, PLACES, SORTS_PER_COMPARISON):
            neighbours, agreeing = _best_neighbours(signatures, groups.numbers[rows], start)
            groups.join_similar(rows[agreeing > 0], rows[neighbours[agreeing > 0]])
            apart = groups.numbers[rows] != groups.numbers[rows[neighbours]]
            crowding = np.maximum(crowding, agreeing * apart)
    return crowding


def _by_length(lengths: np.ndarray, threshold: float) -> Iterator[tuple[int, np.ndarray]]:
    """The texts of up to 32, 128, 512… characters, with those shorter ones that could be similar to them."""
    stop, scale = 0, 0
    while stop < len(lengths):
        start, stop = stop, int(np.searchsorted(lengths, 32 * 4**scale, side="right"))
        if start < stop:
            first = np.searchsorted(lengths, lengths[start] * threshold - ROUNDING)
            if stop - first > 1:
                yield scale, np.arange(first, stop)
        scale += 1


def _shinglings(scale: int, threshold: float) -> tuple[list[Shingling], list[Shingling]]:
    """Those for all texts, and further ones for texts in a crowd.

    Scattered edits spare only short shingles, which all long texts share unless it counts where they stand.
    Edits in a block move the rest of the text, but spare long shingles.
    """
    usual = [(3, 2 << scale), (3 + 2 * scale, 1), (3, 1 << scale)]
    further = [(3, 3 << scale), (4, 2 << scale), (3, 4 << scale), (4 + scale, 1)] * 2
    if scale > 2:
        usual += further[:3]
        further += [(5, 2 << scale), (5, 4 << scale), (3 * scale, 1), (4 * scale, 1)]
    if threshold < 0.85:
        usual += [(2, 2 << scale), (2 + scale, 1), (3, 3 << scale)]
    repeats = 1 if threshold >= 0.8 else 3
    return usual * repeats, further * repeats


def _signatures(texts: np.ndarray, lengths: np.ndarray, size: int, parts: int, seed: int) -> np.ndarray:
    signatures = array("I")
    step, padding = min(BATCH_TEXTS, 1 + BATCH_CHARACTERS // (int(lengths[-1]) + size)), "\0" * (size - 1)
    for start in range(0, len(texts), step):
        batch = slice(start, start + step)
        # With the padding, the characters at a text's ends are in as many shingles as the others.
        joined = padding.join(["", *texts[batch], ""])
        points = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), dtype="<u4").astype(np.uint64)
        counts = lengths[batch] + size - 1
        cuts = np.arange(parts + 1) * counts[:, None] // parts
        shingles = np.repeat(
            np.tile(np.arange(1, parts + 1, dtype=np.uint64), len(counts)), np.diff(cuts).ravel()
        )
        for offset in range(size):
            shingles *= MIXER
            shingles += points[offset : offset + len(shingles)]
        offsets = np.append(0, counts.cumsum()).astype(np.uint64)
        for row in RMinHash.digest_matrix_from_flat_token_hashes(shingles, offsets, PLACES, seed).to_rows():
            signatures.fromlist(row)
    return np.asarray(signatures).astype(np.uint8).reshape(-1, PLACES)


def _best_neighbours(signatures: np.ndarray, groups: np.ndarray, start: int) -> tuple[np.ndarray, np.ndarray]:
    """Each text's neighbour from another group whose signature agrees most with its own, and in how many places."""
    count = len(signatures)
    bits = count.bit_length()
    mask, rows, best = (1 << bits) - 1, np.arange(count), np.zeros(count, dtype=np.int64)
    for first in range(start, start + SORTS_PER_COMPARISON):
        keys = signatures.take(range(first, first + 8), axis=1, mode="wrap").view(">i8")[:, 0]
        order = np.sort(keys & ~mask | rows) & mask
        lined_up, group = signatures.take(order, axis=0), groups.take(order)
        agreeing = np.bitwise_count(np.packbits(lined_up[1:] == lined_up[:-1]).view(np.uint64))
        merit = (agreeing * (group[1:] != group[:-1])).astype(np.int64) << bits
        np.maximum.at(best, order[1:], merit | order[:-1])
        np.maximum.at(best, order[:-1], merit | order[1:])
    return best & mask, best >> bits
