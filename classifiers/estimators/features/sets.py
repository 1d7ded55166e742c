"""Feature sets, each of which turns rows into a block of named columns."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from classifiers.estimators.estimator import Stored
from classifiers.estimators.features import cues
from classifiers.estimators.features.cues import Lexicons, lexicon_hits
from classifiers.estimators.features.term_index import term_index
from classifiers.estimators.folds import inner_splits
from classifiers.estimators.recipe import Row, Rows

MOST_TERMS = 300_000
# Each set of terms with the length of its part of a row's vector.
TERMS: dict[str, tuple[Callable[[Row], list[str]], float]] = {
    "characters": (cues.character_ngrams, 1.0),
    "words": (cues.word_ngrams, 0.5),
    "bigrams": (cues.word_bigrams, 0.5),
    "unigrams": (cues.unigrams, 1.0),
    "shape": (cues.shapes, 0.25),
    "thread": (cues.thread_ngrams, 0.5),
}
MEASURES: dict[str, Callable[[Row], dict[str, float]]] = {
    "length": cues.length,
    "punctuation": cues.punctuation,
    "negation": cues.negation,
    "target": cues.target_mention,
    "related": lambda row: row.get("related", {}),
}
MEASURE_WEIGHT = 0.15


class Terms(Stored, stored_as="Terms", keeps="name names rarity"):
    """Which terms occur, weighted by their rarity (binary tf–idf), and a last column for all others."""

    def __init__(self, name: str) -> None:
        self.name = name

    def fit_transform(self, rows: Rows, y: np.ndarray | None = None) -> sparse.csr_matrix:
        index = term_index(TERMS[self.name][0])
        read = index.read(rows)
        self.names = [*(index.commonest(read, MOST_TERMS) or [""]), "(unknown)"]
        present = index.presence(read, self.names[:-1])
        self.rarity = 1 + np.log((1 + len(rows)) / (1 + present.getnnz(axis=0)))
        return self._weigh(present, list(map(len, read)))

    def transform(self, rows: Rows) -> sparse.csr_matrix:
        index = term_index(TERMS[self.name][0])
        read = index.read(rows)
        return self._weigh(index.presence(read, self.names[:-1]), list(map(len, read)))

    def _weigh(self, present: sparse.csr_matrix, sizes: list[int]) -> sparse.csr_matrix:
        # Unknown terms keep their share of a row's length. Otherwise new texts would score higher than the
        # training texts that the calibration held out, and the model would be too sure of them.
        unknown = np.sqrt(sizes - present.getnnz(axis=1))[:, None] * self.rarity.max()
        known = sparse.csr_matrix(
            (self.rarity[present.indices], present.indices, present.indptr), present.shape
        )
        weighted = normalize(sparse.hstack([known, sparse.csr_matrix(unknown)], format="csr"), copy=False)
        weighted.data *= TERMS[self.name][1]
        return weighted


class CueCounts(Stored, stored_as="Measures", keeps="mean name names scale"):
    """A few named numbers per row, standardised so that they neither drown nor vanish among the terms."""

    def __init__(self, name: str) -> None:
        self.name = name

    def measure(self, rows: Rows) -> list[dict[str, float]]:
        return [MEASURES[self.name](row) for row in rows]

    def learn(self, rows: Rows, y: np.ndarray) -> list[dict[str, float]]:
        return self.measure(rows)

    def fit_transform(self, rows: Rows, y: np.ndarray) -> sparse.csr_matrix:
        measured = self.learn(rows, y)
        self.names = sorted({name for row in measured for name in row})
        values = self._table(measured)
        self.mean, spread = values.mean(axis=0), values.std(axis=0)
        varies = spread > 1e-9
        self.scale = varies * MEASURE_WEIGHT / np.sqrt(max(varies.sum(), 1)) / np.where(varies, spread, 1)
        return self._standardise(values)

    def transform(self, rows: Rows) -> sparse.csr_matrix:
        return self._standardise(self._table(self.measure(rows)))

    def _table(self, measured: list[dict[str, float]]) -> np.ndarray:
        return np.array([[row.get(name, 0.0) for name in self.names] for row in measured])

    def _standardise(self, values: np.ndarray) -> sparse.csr_matrix:
        return sparse.csr_matrix(((values - self.mean) * self.scale).clip(-1, 1))


class LexiconHits(CueCounts, stored_as="LexiconHits", keeps="lexicons"):
    def __init__(self, lexicons: Lexicons) -> None:
        self.name, self.lexicons = "lexicons", lexicons

    def measure(self, rows: Rows) -> list[dict[str, float]]:
        hits = lexicon_hits(self.lexicons, [row["text"] for row in rows])
        return [{name: np.arcsinh(weight) for name, weight in row.items()} for row in hits]


class ReferenceSimilarity(CueCounts, stored_as="ReferenceSimilarity", keeps="corpus terms"):
    """Cosine similarity to the nearest text of a reference corpus, and to its texts on average."""

    def __init__(self, reference: Sequence[str]) -> None:
        self.name, self.terms = "reference", Terms("unigrams")
        self.corpus = self.terms.fit_transform([{"text": text} for text in reference])

    def measure(self, rows: Rows) -> list[dict[str, float]]:
        similarities = (self.corpus @ vector.T for vector in self.terms.transform(rows))
        return [{"nearest": row.max(), "average": row.mean()} for row in similarities]


class StanceLexicon(CueCounts, stored_as="StanceLexicon", keeps="labels lexicon seed terms"):
    """How strongly a text's words go with each label in the training data (smoothed mutual information)."""

    def __init__(self, seed: int) -> None:
        self.name, self.terms, self.seed = "stance-lexicon", Terms("unigrams"), seed

    def learn(self, rows: Rows, y: np.ndarray) -> list[dict[str, float]]:
        if y.dtype.kind == "f":
            y = np.where(y > np.median(y), "high", "low")
        self.labels, codes = np.unique(y, return_inverse=True)
        present = self.terms.fit_transform(rows).sign()
        self.lexicon = self._associate(present, codes)
        # A row is measured with a lexicon learned without it, or the model would trust the lexicon blindly.
        measured: list[dict[str, float]] = [{} for _ in rows]
        for kept, held in inner_splits(codes, self.seed):
            lexicon = self._associate(present[kept], codes[kept])
            for index, row in zip(held, self._look_up(present[held], lexicon), strict=True):
                measured[index] = row
        return measured

    def measure(self, rows: Rows) -> list[dict[str, float]]:
        return self._look_up(self.terms.transform(rows).sign(), self.lexicon)

    def _associate(self, present: sparse.csr_matrix, codes: np.ndarray) -> np.ndarray:
        counts = present.T @ np.eye(len(self.labels))[codes]
        prior = np.bincount(codes) / len(codes)
        return np.log((counts + 3 * prior) / (counts.sum(axis=1, keepdims=True) + 3) / prior)

    def _look_up(self, present: sparse.csr_matrix, lexicon: np.ndarray) -> list[dict[str, float]]:
        means = normalize(present, "l1") @ lexicon
        return [dict(zip(self.labels.tolist(), row, strict=True)) for row in means]


class ColumnValues(Stored, stored_as="ColumnValues", keeps="columns name names"):
    """The values of other columns, such as another question's label."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.name, self.columns = "columns", list(columns)

    def fit_transform(self, rows: Rows, y: np.ndarray | None = None) -> sparse.csr_matrix:
        self.names = sorted({value for row in rows for value in self._values(row)})
        return self.transform(rows)

    def transform(self, rows: Rows) -> sparse.csr_matrix:
        counter = CountVectorizer(analyzer=self._values, lowercase=False, vocabulary=self.names)
        return counter.transform(rows) * 0.5

    def _values(self, row: Row) -> list[str]:
        return [f"{column}={row[column].strip()}" for column in self.columns]


class Features(Stored, stored_as="Features", keeps="blocks"):
    """The chosen feature sets, side by side."""

    def __init__(
        self,
        sets: Sequence[str],
        lexicons: Lexicons | None = None,
        reference: Sequence[str] = (),
        columns: Sequence[str] = (),
        seed: int = 0,
    ) -> None:
        self.blocks: list[Terms | CueCounts | ColumnValues] = [Terms(name) for name in TERMS if name in sets]
        self.blocks += [CueCounts(name) for name in MEASURES if name in sets]
        if "stance-lexicon" in sets:
            self.blocks.append(StanceLexicon(seed))
        if lexicons:
            self.blocks.append(LexiconHits(lexicons))
        if reference:
            self.blocks.append(ReferenceSimilarity(reference))
        if columns:
            self.blocks.append(ColumnValues(columns))

    def fit_transform(self, rows: Rows, y: np.ndarray) -> sparse.csr_matrix:
        return _side_by_side([block.fit_transform(rows, y) for block in self.blocks], len(rows))

    def transform(self, rows: Rows) -> sparse.csr_matrix:
        return _side_by_side([block.transform(rows) for block in self.blocks], len(rows))

    def names(self) -> list[tuple[str, str]]:
        return [(block.name, name) for block in self.blocks for name in block.names]


def _side_by_side(blocks: list[sparse.csr_matrix], rows: int) -> sparse.csr_matrix:
    # The empty last column keeps the matrix valid when no set found anything.
    return sparse.hstack([*blocks, sparse.csr_matrix((rows, 1))], format="csr")
