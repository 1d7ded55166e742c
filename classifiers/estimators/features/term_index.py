"""Numbering the terms of texts, once for all the folds and models that read the same texts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count, repeat

import numpy as np
from scipy import sparse

from classifiers.estimators.recipe import Row, Rows

TermsOf = Callable[[Row], list[str]]


class TermIndex:
    """It knows nothing of labels, and a model takes from it only the terms of its own rows."""

    def __init__(self, terms_of: TermsOf) -> None:
        self.terms_of = terms_of
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.texts: dict[tuple[str, str], np.ndarray] = {}
        self.alphabet: list[str] = []
        self.alphabetical = np.zeros(0, dtype=np.int32)

    def read(self, rows: Rows) -> list[np.ndarray]:
        """The numbers of each row's distinct terms."""
        keys = [(row["text"], row.get("thread", "")) for row in rows]
        for key, row in zip(keys, rows, strict=True):
            if key not in self.texts:
                terms = dict.fromkeys(self.terms_of(row))
                self.texts[key] = np.fromiter(map(self.numbers.__getitem__, terms), np.int32, len(terms))
        return [self.texts[key] for key in keys]

    def commonest(self, read: list[np.ndarray], most: int) -> list[str]:
        """The terms that are in the most of these rows, in alphabetical order."""
        if len(self.alphabet) < len(self.numbers):
            self.alphabet = sorted(self.numbers)
            self.alphabetical = np.fromiter(map(self.numbers.__getitem__, self.alphabet), np.int32)
        rows_with = np.bincount(np.concatenate(read), minlength=len(self.numbers))[self.alphabetical]
        found = np.flatnonzero(rows_with)
        return [
            self.alphabet[place] for place in np.sort(found[(-rows_with[found]).argsort()[:most]]).tolist()
        ]

    def presence(self, read: list[np.ndarray], names: Sequence[str]) -> sparse.csr_matrix:
        """Rows × names: 1 where the row has the term."""
        # The last cell takes the names that no row has.
        column_of = np.full(len(self.numbers) + 1, -1, dtype=np.int32)
        column_of[np.fromiter(map(self.numbers.get, names, repeat(-1)), np.int32)] = np.arange(len(names))
        columns = column_of[np.concatenate(read)]
        starts = np.cumsum([0, *map(len, read)])
        present = sparse.csr_matrix((columns >= 0, columns.clip(0), starts), (len(read), len(names)))
        present.eliminate_zeros()
        return present.sorted_indices()


_shared: ContextVar[dict[TermsOf, TermIndex] | None] = ContextVar("term indexes", default=None)


def term_index(terms_of: TermsOf) -> TermIndex:
    shared = _shared.get()
    return TermIndex(terms_of) if shared is None else shared.setdefault(terms_of, TermIndex(terms_of))


@contextmanager
def sharing_terms() -> Iterator[None]:
    """Within it each text is read once. Nothing is kept afterwards, since a text may be erased."""
    token = _shared.set({} if (outer := _shared.get()) is None else outer)
    try:
        yield
    finally:
        _shared.reset(token)
