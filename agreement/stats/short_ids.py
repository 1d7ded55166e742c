"""Numbering many short ids by sorting their bytes. That is quicker than a dictionary too large for the cache."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from agreement.stats.arrays import Array

WORD = 8
LONGEST = 5 * WORD
"""In bytes. Each word takes a sort, so beyond this the dictionary is quicker."""
FIRST_BYTES = np.array([2**64 - 256 ** (WORD - count) for count in range(WORD + 1)], dtype=np.uint64)


def rank_ids(column: Sequence[Any]) -> tuple[list[str], Array] | None:
    """The distinct ids in order, and each row's place among them. None unless all are short texts."""
    try:
        text = "\0".join(column).encode() + bytes(WORD)
    except (TypeError, UnicodeEncodeError):
        return None
    ends = np.flatnonzero(np.frombuffer(text, np.uint8)[: 1 - WORD] == 0)
    starts = np.concatenate([[0], ends[:-1] + 1])
    longest = (ends - starts).max()
    if len(ends) != len(column) or longest > LONGEST:
        return None
    # The word that begins at each byte. Read big end first, UTF-8 sorts as the texts do.
    words: Array = np.ndarray(len(text) - WORD + 1, ">u8", text, strides=(1,))

    def ranks_of_words(at: Array) -> Array:
        return _ranks(words[at] & FIRST_BYTES.take(ends - at, mode="clip"))

    rank = ranks_of_words(starts)
    for done in range(WORD, longest, WORD):
        rank = _ranks(rank * len(column) + ranks_of_words(np.minimum(starts + done, ends)))
    example = np.empty(rank.max() + 1, dtype=int)
    example[rank] = np.arange(len(column))
    places = zip(starts[example].tolist(), ends[example].tolist(), strict=True)
    return [text[start:end].decode() for start, end in places], rank


def _ranks(numbers: Array) -> Array:
    return np.unique(numbers, return_inverse=True)[1]
