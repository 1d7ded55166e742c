"""Texts that are nearly the same, by Levenshtein similarity."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from studies.errors import Refusal

BLOCK_CELLS = 2_000_000
MOST_BLOCK_ROWS = 256
ROUNDING = 1e-9


def group_near_duplicates(texts: Sequence[str], threshold: float = 0.85) -> list[int]:
    """A group number for each text, counted from 0 in the order of first appearance.

    Two texts are joined if 1 − edits / the longer one's length reaches the threshold, and so is whatever a chain
    of such pairs connects. Letter case counts. No pair is missed: the filters only pass over pairs that cannot
    be that similar.
    """
    if not 0 < threshold <= 1:
        raise Refusal(f"A similarity must be above 0 and at most 1, not {threshold}.")
    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    groups = _Search(distinct, threshold).run() if threshold < 1 and distinct else range(len(distinct))
    group_of = dict(zip(distinct, groups, strict=True))
    numbers: dict[int, int] = {}
    return [numbers.setdefault(group_of[text], len(numbers)) for text in texts]


class _Search:
    """Compares each text with the shorter ones before it."""

    def __init__(self, texts: list[str], threshold: float) -> None:
        import numpy as np

        self.texts = texts
        self.lengths = np.array([len(text) for text in texts])
        self.edits = (self.lengths * (1 - threshold) + ROUNDING).astype(int)
        self.group = np.arange(len(texts))
        self.members = {place: [place] for place in range(len(texts))}
        # An edit spoils at most one of a text's consecutive pieces, so the others occur in its near-duplicate.
        self.piece = max(1, min(4, int(0.6 / (1 - threshold) + ROUNDING)))
        self.needed = self.lengths // self.piece - self.edits

    def run(self) -> list[int]:
        import numpy as np

        # Neighbours first: texts made from one template would otherwise all be each other's candidates.
        for row in range(1, len(self.texts)):
            self.join_matches(row, [row - 1])
        pieces, runs = self.count_pieces()
        for rows, columns in self.blocks():
            shared = (pieces[rows] @ runs[columns].T).toarray()
            for row, passed in zip(rows.tolist(), shared >= self.needed[rows, None], strict=True):
                found = columns[passed]
                found = found[(found < row) & (self.group[found] != self.group[row])]
                if len(found) > 50:
                    self.join_matches(row, found[np.unique(self.group[found], return_index=True)[1]].tolist())
                    found = found[self.group[found] != self.group[row]]
                if len(found):
                    self.join_matches(row, found.tolist())
        return self.group.tolist()

    def count_pieces(self) -> tuple[Any, Any]:
        """Texts × strings of a piece's length: how often each is a piece, and whether it occurs anywhere."""
        import numpy as np
        from scipy import sparse

        points = np.frombuffer("".join(self.texts).encode("utf-32-le", "surrogatepass"), dtype="<u4")
        owner = np.repeat(np.arange(len(self.texts), dtype=np.int32), self.lengths)
        offset = np.arange(len(points)) - (np.cumsum(self.lengths) - self.lengths)[owner]
        starts = np.flatnonzero(offset + self.piece <= self.lengths[owner])
        # Strings that share a code only make more candidates.
        codes = np.zeros(len(starts), dtype=np.int64)
        for step in range(self.piece):
            codes = (codes * 1009 + points[starts + step]) % 262_139

        def counted(keep: Any) -> Any:
            cells = (owner[starts[keep]], codes[keep])
            return sparse.csr_array((np.ones(len(cells[0]), np.int32), cells), (len(self.texts), 262_139))

        return counted(offset[starts] % self.piece == 0), counted(slice(None)).sign()

    def blocks(self) -> Iterator[tuple[Any, Any]]:
        """Some rows, and the columns that are long enough to be near one of them."""
        import numpy as np

        size = max(1, min(MOST_BLOCK_ROWS, BLOCK_CELLS // len(self.texts)))
        for start in range(0, len(self.texts), size):
            rows = np.arange(start, min(start + size, len(self.texts)))
            shortest = (self.lengths[rows] - self.edits[rows]).min()
            columns = np.arange(bisect_left(self.texts, shortest, key=len), rows[-1] + 1)
            usual = int(np.bincount(self.group[rows]).argmax())
            if len(self.members[usual]) > size:
                inside, others = self.group[rows] == usual, columns[self.group[columns] != usual]
                yield rows[inside], others
                rows = rows[~inside]
            yield rows, columns

    def join_matches(self, row: int, candidates: list[int]) -> None:
        matches = process.extract(
            self.texts[row],
            [self.texts[other] for other in candidates],
            scorer=Levenshtein.distance,
            score_cutoff=int(self.edits[row]),
            limit=None,
        )
        for _, _, place in matches:
            pair = {int(self.group[row]), int(self.group[candidates[place]])}
            if len(pair) == 2:
                small, large = sorted(pair, key=lambda group: len(self.members[group]))
                self.group[self.members[small]] = large
                self.members[large] += self.members.pop(small)
