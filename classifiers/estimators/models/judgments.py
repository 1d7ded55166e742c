"""Will this person agree with this item? What all such models share, and the simple rules."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.preprocessing import normalize

from classifiers.estimators.errors import quoted, rows_have
from classifiers.estimators.estimator import Classifier
from classifiers.estimators.recipe import Progress, Rows, silent


def _places(rows: Rows, column: str, known: list[str]) -> np.ndarray:
    places = {name: place for place, name in enumerate(known)}
    return np.array([places.get(row[column].strip(), len(known)) for row in rows], dtype=int)


class JudgmentModel(Classifier, keeps="by_item_ by_person_ items_ overall_ people_"):
    """Participants and items are numbered, and the number after the last stands for any unseen one."""

    def learn(self, people: np.ndarray, items: np.ndarray, codes: np.ndarray, progress: Progress) -> None:
        pass

    def probabilities(self, people: np.ndarray, items: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        progress(0, "Training")
        codes = self.learn_classes(y)
        self.people_ = sorted({row["annotator"].strip() for row in rows})
        self.items_ = sorted({row["item"].strip() for row in rows})
        people, items = self._numbered(rows)
        self.overall_ = np.bincount(codes) / len(codes)
        self.by_person_, self.by_item_ = self._shares(people, codes), self._shares(items, codes)
        self.learn(people, items, codes, progress)
        return self

    def predict_proba(self, rows: Rows) -> np.ndarray:
        return self.probabilities(*self._numbered(rows))

    def inputs(self) -> list[str]:
        return ["item", "annotator"]

    def warnings(self, rows: Rows) -> list[str]:
        warnings = []
        for column, known, noun in [
            ("annotator", self.people_, "a participant"),
            ("item", self.items_, "an item"),
        ]:
            unseen = np.flatnonzero(_places(rows, column, known) == len(known)).tolist()
            if unseen:
                names = quoted(dict.fromkeys(rows[index][column] for index in unseen))
                warnings.append(
                    f"{rows_have(len(unseen))} {noun} that was not in the training data ({names}); "
                    "the answer comes from what is known of the others."
                )
        return warnings

    def _numbered(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        return _places(rows, "annotator", self.people_), _places(rows, "item", self.items_)

    def _shares(self, owners: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Each owner's labels, plus one judgment's worth of everybody's, which settles ties."""
        counts = np.tile(self.overall_, (owners.max() + 2, 1))
        np.add.at(counts, (owners, codes), 1)
        return normalize(counts, "l1")


class JudgmentMajority(JudgmentModel, stored_as="JudgmentMajority"):
    def probabilities(self, people: np.ndarray, items: np.ndarray) -> np.ndarray:
        return np.tile(self.overall_, (len(people), 1))


class ParticipantTendency(JudgmentModel, stored_as="ParticipantTendency"):
    def probabilities(self, people: np.ndarray, items: np.ndarray) -> np.ndarray:
        return self.by_person_[people]


class ItemMajority(JudgmentModel, stored_as="ItemMajority"):
    def probabilities(self, people: np.ndarray, items: np.ndarray) -> np.ndarray:
        return self.by_item_[items]


class NearestParticipant(JudgmentModel, stored_as="NearestParticipant", keeps="codes_ peers_ topics_"):
    """Copies the judge of this item whose training judgments have the highest cosine with the person's
    (Wojatzki, Mohammad, Zesch, Kiritchenko 2018)."""

    def sides(self, people: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those among whom a neighbour is sought, and what they are compared on."""
        return people, items

    def learn(self, people: np.ndarray, items: np.ndarray, codes: np.ndarray, progress: Progress) -> None:
        self.peers_, self.topics_ = self.sides(people, items)
        self.codes_ = codes

    def probabilities(self, people: np.ndarray, items: np.ndarray) -> np.ndarray:
        size = len(self.classes_)
        shape = (self.peers_.max() + 2, self.topics_.max() + 2)
        # Centred indicators: with two labels, the same cosines as +1 and −1.
        votes = (np.eye(size) - 1 / size)[self.codes_]
        cells = (self.peers_, self.topics_)
        vectors = normalize(sparse.hstack([sparse.csr_matrix((vote, cells), shape) for vote in votes.T]))
        judged = sparse.csc_matrix((self.codes_ + 1, cells), shape)
        unseen_item = (items == len(self.items_))[:, None]
        probabilities = np.where(unseen_item, self.by_person_[people], self.by_item_[items])
        peers, topics = self.sides(people, items)
        current = None
        for index in np.argsort(peers):
            if peers[index] != current:
                current = peers[index]
                similarity = vectors @ vectors[current].toarray().ravel()
                similarity[current] = 0
            judges = slice(*judged.indptr[topics[index] : topics[index] + 2])
            candidates = similarity[judged.indices[judges]]
            if candidates.size and (best := min(candidates.max(), 1)) > 1e-9:
                label = judged.data[judges][candidates.argmax()] - 1
                probabilities[index] = (1 - best) / size + best * (np.arange(size) == label)
        return probabilities


class NearestItem(NearestParticipant, stored_as="NearestItem"):
    """Copies the person's judgment of the item whose training judgments are most like this item's."""

    def sides(self, people: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return items, people
