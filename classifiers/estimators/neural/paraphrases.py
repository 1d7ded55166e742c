"""Which texts say the same, by their sentence vectors."""

import numpy as np

LEAST_COSINE = 0.85


def paraphrase_pairs(vectors: np.ndarray, least: float = LEAST_COSINE) -> list[tuple[int, int]]:
    """The place of each text that repeats an earlier one, and that one's.

    A text is compared only with those that repeat none, so that no chain of small steps joins unlike texts.
    """
    firsts, places, pairs = np.empty_like(vectors), list[int](), []
    for place, vector in enumerate(vectors):
        cosines = firsts[: len(places)] @ vector
        if places and cosines.max() >= least:
            pairs.append((place, places[cosines.argmax()]))
        else:
            firsts[len(places)] = vector
            places.append(place)
    return pairs
