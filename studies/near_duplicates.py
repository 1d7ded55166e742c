"""Texts that are nearly the same, by Levenshtein similarity."""

from collections.abc import Iterator, Sequence
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from studies.errors import Refusal

BLOCK_ROWS = 2048
BLOCK_COLUMNS = 2048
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

        self.texts = np.array(texts, dtype=object)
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
        self.drop_common(pieces, runs)
        for rows, columns in self.blocks():
            passed = (pieces[rows] @ runs[columns].T).toarray() >= self.needed[rows, None]
            passed &= columns < rows[:, None]
            for place in np.flatnonzero(passed.any(axis=1)):
                row, found = int(rows[place]), columns[passed[place]]
                found = found[self.group[found] != self.group[row]]
                if len(found) > 50:
                    firsts = np.unique(self.group[found], return_index=True)[1]
                    self.join_matches(row, found[firsts])
                    found = np.delete(found, firsts)
                    found = found[self.group[found] != self.group[row]]
                if len(found):
                    self.join_matches(row, found)
        return self.group.tolist()

    def drop_common(self, pieces: Any, runs: Any) -> None:
        """Take a text's most common pieces as found without looking: they make most of the work, and tell least."""
        import numpy as np

        texts_with = np.bincount(runs.indices, minlength=runs.shape[1])
        owner = np.repeat(np.arange(len(self.texts)), np.diff(pieces.indptr))
        order = np.lexsort((-texts_with[pieces.indices], owner))
        dropped = order[np.arange(len(owner)) - pieces.indptr[owner] < self.needed[owner] // 2]
        np.subtract.at(self.needed, owner[dropped], pieces.data[dropped])
        pieces.data[dropped] = 0
        pieces.eliminate_zeros()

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
        """Some rows, and some of the columns that are long enough to be near each of them."""
        import numpy as np

        shortest = self.lengths - self.edits
        for start in range(0, len(self.texts), BLOCK_ROWS):
            block = np.arange(start, min(start + BLOCK_ROWS, len(self.texts)))
            for first in range(
                np.searchsorted(self.lengths, shortest[block].min()), block[-1], BLOCK_COLUMNS
            ):
                columns = np.arange(first, min(first + BLOCK_COLUMNS, block[-1]))
                rows = block[shortest[block] <= self.lengths[columns[-1]]]
                usual = int(np.bincount(self.group[block]).argmax())
                if len(self.members[usual]) > BLOCK_ROWS // 8:
                    inside, others = self.group[rows] == usual, columns[self.group[columns] != usual]
                    yield rows[inside], others
                    rows = rows[~inside]
                yield rows, columns

    def join_matches(self, row: int, candidates: Any) -> None:
        matches = process.extract(
            self.texts[row],
            self.texts[candidates].tolist(),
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
