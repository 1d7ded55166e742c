"""How will a group, or one person, judge a new assertion? Like the assertions that a Siamese network expects
to be judged most like it (Wojatzki, Zesch, Mohammad, Kiritchenko 2018)."""

from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from scipy import sparse
from scipy.special import softmax
from sklearn.base import RegressorMixin
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from classifiers.estimators.errors import BadExamples, rows_have
from classifiers.estimators.estimator import Predictions, empty_text_warnings, lack_text
from classifiers.estimators.examples import Examples, Reader, assertion_examples
from classifiers.estimators.folds import deal
from classifiers.estimators.models.regression import side_confidence
from classifiers.estimators.neural import embeddings, encoders
from classifiers.estimators.neural.encoders import sentence_encoder_for
from classifiers.estimators.neural.schedule import BatchSize, Epochs, Patience, Schedule, Width
from classifiers.estimators.recipe import Progress, Rows, between, silent

MOST_ASSERTIONS = 5000
HELD_BACK = 7
SHARPNESS = (5.0, 10.0, 20.0, 50.0)
OTHER_TOPICS = 0.05
"""The weight of a pair from two topics, which few people have judged both of."""
PRIOR = 0.1
"""How much everyone's judgments count, beside a person's own."""


def judgment_matrix(rows: Rows) -> tuple[sparse.csr_matrix, list[str]]:
    """Assertions × participants, and the participants."""
    table = DictVectorizer(dtype=np.float32)
    return table.fit_transform([row["judgments"] for row in rows]), table.feature_names_


def judgment_similarity(rows: Rows) -> np.ndarray:
    judgments = normalize(judgment_matrix(rows)[0])
    return (judgments @ judgments.T).toarray()


def topics_of(rows: Rows) -> np.ndarray:
    return np.array([row.get("topic", "").strip() for row in rows])


class Siamese(
    RegressorMixin,
    Schedule,
    stored_as="Siamese",
    keeps="centre_ encoder_ error_ fingerprint_ intercept_ items_ judgments_ people_ "
    "places_ scores_ sharpness_ slope_ spread_ topics_ weights_",
):
    """The network reads frozen sentence vectors, and learns the cosine of two assertions' judgments."""

    encoder: encoders.OptionalEncoder = ""
    scores: Annotated[
        str,
        Field(max_length=200, description="A column to predict in place of agreement, such as hatefulness."),
    ] = ""
    group: Annotated[
        str,
        Field(pattern=r"^(|[^=]+=.*)$", max_length=400, description="Whose agreement, as in gender=female."),
    ] = ""
    units: Width = 256
    epochs: Epochs = 60
    patience: Patience = 15
    batch: BatchSize = 128

    def reader(self) -> Reader:
        return lambda rows, label: assertion_examples(rows, label, self.scores, self.group)

    def settle(self, examples: Examples) -> None:
        self.encoder = self.encoder or sentence_encoder_for([row["text"] for row in examples.rows])

    def training_columns(self) -> list[str]:
        return ["judgments", *filter(None, [self.scores])]

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        held = deal(np.asarray(y), HELD_BACK, self.seed) == 0
        return self.fit_pairs(rows, y, ~held[:, None] & ~held, held[:, None] & ~held, progress)

    def fit_pairs(
        self, rows: Rows, y: ArrayLike, taught: np.ndarray, checked: np.ndarray, progress: Progress
    ) -> Self:
        """Learn from the `taught` pairs. The `checked` ones decide when to stop and how far to trust it."""
        from classifiers.estimators.neural.backend.towers import teach

        if len(rows) > MOST_ASSERTIONS:
            raise BadExamples(
                f"The Siamese network compares every pair of at most {MOST_ASSERTIONS:,} assertions, not "
                f"{len(rows):,}. Choose similar-assertions."
            )
        texts = [row["text"] for row in rows]
        self.encoder_ = encoders.lasting_name(self.encoder or sentence_encoder_for(texts))
        self.fingerprint_ = encoders.fingerprint(self.encoder_)
        vectors = embeddings.sentence_vectors(texts, self.encoder_, between(progress, 0, 0.5))
        self.centre_, self.spread_ = vectors.mean(axis=0), vectors.std(axis=0).clip(min=1e-6)
        self.scores_, self.topics_ = np.asarray(y, dtype=float), topics_of(rows)
        self.items_ = [row["item"] for row in rows]
        self.judgments_, self.people_ = judgment_matrix(rows)
        weights = np.where(self.topics_[:, None] == self.topics_, np.float32(1), np.float32(OTHER_TOPICS))
        np.fill_diagonal(weights, 0)
        self.weights_ = teach(
            (vectors - self.centre_) / self.spread_,
            judgment_similarity(rows),
            weights * taught,
            weights * checked,
            self.units,
            self,
            between(progress, 0.5, 1),
        )
        self.places_ = self.place(rows)
        self._choose_sharpness(rows, np.flatnonzero(checked.any(axis=1)))
        return self

    def _choose_sharpness(self, rows: Rows, held: np.ndarray) -> None:
        similarity = self.similarity([rows[index] for index in held])
        similarity[np.arange(len(held)), held] = -10
        mean, self.error_ = self.scores_.mean(), np.inf
        truth = self.scores_[held] - mean
        for sharpness in SHARPNESS:
            guess = softmax(sharpness * similarity, axis=1) @ self.scores_ - mean
            centred = guess - guess.mean()
            slope = float(np.clip(centred @ truth / max(centred @ centred, 1e-12), 0.25, 2))
            if (error := float(np.std(truth - slope * guess))) < self.error_:
                self.error_, self.sharpness_, self.slope_ = error, sharpness, slope
                self.intercept_ = float(mean + truth.mean() - slope * (mean + guess.mean()))

    def place(self, rows: Rows) -> np.ndarray:
        from classifiers.estimators.neural.backend.towers import place

        encoders.require_same(self.encoder_, self.fingerprint_)
        vectors = embeddings.sentence_vectors([row["text"] for row in rows], self.encoder_)
        return place(self.weights_, self.units, (vectors - self.centre_) / self.spread_)

    def similarity(self, rows: Rows) -> np.ndarray:
        """To each training assertion. For a row of a known topic, those of other topics are far off."""
        topics = topics_of(rows)
        apart = (topics[:, None] != self.topics_) & np.isin(topics, self.topics_)[:, None]
        return self.place(rows) @ self.places_.T - 2 * apart

    def rate(self, similarity: np.ndarray) -> np.ndarray:
        guess = softmax(self.sharpness_ * similarity, axis=1) @ self.scores_
        return (self.intercept_ + self.slope_ * guess).clip(self.scores_.min(), self.scores_.max())

    def leanings(self, similarity: np.ndarray) -> np.ndarray:
        """Rows × people, above 0 for agreement. The last column is for someone unknown."""
        near = softmax(self.sharpness_ * similarity, axis=1)
        own, judged = near @ self.judgments_, near @ abs(self.judgments_)
        everyone = own.sum(axis=1, keepdims=True) / judged.sum(axis=1, keepdims=True)
        return np.hstack([own + PRIOR * everyone, everyone])

    def answer(self, rows: Rows) -> Predictions:
        places = {person: place for place, person in enumerate(self.people_)}
        mean = float(self.scores_.mean())
        found = []
        for batch in gen_batches(len(rows), 1000):
            similarity = self.similarity(rows[batch])
            people = [places.get(row.get("annotator", "").strip(), -1) for row in rows[batch]]
            leanings = self.leanings(similarity)[np.arange(len(people)), people]
            found.append((self.rate(similarity), similarity.argmax(axis=1), leanings))
        scores, nearest, leanings = map(np.concatenate, zip(*found, strict=True))
        empty = lack_text(rows)
        scores = np.where(empty, mean, scores)
        more = {"most_similar": np.where(empty, "", np.array(self.items_)[nearest]).tolist()}
        if "annotator" in rows[0]:
            more["judgment"] = np.where(leanings >= 0, "agree", "disagree").tolist()
        return Predictions(scores, side_confidence(scores, mean, self.error_), more)

    def warnings(self, rows: Rows) -> list[str]:
        warnings, known = empty_text_warnings(rows, "the answer is the mean score"), {"", *self.people_}
        if strangers := sum(row.get("annotator", "").strip() not in known for row in rows):
            warnings.append(f"{rows_have(strangers)} an unknown annotator; the judgment is the majority's.")
        return warnings
