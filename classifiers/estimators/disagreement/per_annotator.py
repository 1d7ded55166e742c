"""Which label one person, or a member of one group, would give a text."""

import hashlib
import hmac
from collections import Counter, defaultdict
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from agreement.stats.groups.privacy import SMALLEST_GROUP, groups_to_suppress
from classifiers.estimators.disagreement import heads
from classifiers.estimators.disagreement.judged import JudgedTexts, numbered, personal_examples, sums_by
from classifiers.estimators.disagreement.soft_labels import SoftLabels
from classifiers.estimators.errors import BadExamples, BadSetting, counted, quoted, rows_have
from classifiers.estimators.examples import Examples, Reader, require
from classifiers.estimators.folds import deal
from classifiers.estimators.recipe import NO_GROUPS, Progress, Row, Rows, silent

DIVIDES = 6
"""So many ways in which texts divide people are learned."""
DIVIDE_SCALE = 0.1
"""Small beside the shares, so that those choose the penalty."""
USUAL_GAIN = 0.15


class PerAnnotator(
    SoftLabels,
    stored_as="PerAnnotator",
    keeps="group_weights_ groups_ hidden_ people_ person_weights_ salt_ scale_",
):
    """Beside a text's shares it learns how the text divides people: the leading singular vectors of who departs
    from the others on which text. A group shifts the population's log odds by a linear function of both, and a
    person shifts their group's.

    It keeps keyed hashes of the annotators' names, and not who is in which group.
    """

    group: Annotated[
        str, Field(max_length=200, description="The annotators' attribute that puts them in groups, or none.")
    ] = ""
    min_group: Annotated[int, Field(ge=1, description="The fewest people in a group that it learns.")] = (
        SMALLEST_GROUP
    )

    def reader(self) -> Reader:
        return personal_examples

    def optional_inputs(self) -> list[str]:
        return ["annotator", *(["group"] if self.group_names() else [])]

    def group_names(self) -> list[str]:
        return self.groups_

    def settle(self, examples: Examples) -> None:
        super().settle(examples)
        rows = examples.rows
        if self.group == "annotator":
            raise BadSetting("The annotators are learned anyway. Name a column with their groups, or none.")
        if not self.group:
            fits = "group" in rows[0] and not _in_two_groups(rows, "group")
            self.group = "group" if fits else NO_GROUPS
        elif self.group != NO_GROUPS:
            require(rows, [self.group])
            if place := _in_two_groups(rows, self.group):
                raise BadExamples(
                    f"the annotator has another '{self.group}' in an earlier row, and can be in one group only.",
                    int(examples.indices[place]),
                )

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        texts = JudgedTexts(rows, self.learn_classes(y), self.inputs())
        names = [row["annotator"].strip() for row in rows]
        self.salt_ = hashlib.sha256("\n".join(row["text"] for row in texts.rows).encode()).hexdigest()
        # In the hashes' order, since that of a file may be the names'.
        keys = {name: self._key(name) for name in names}
        self.people_ = sorted(keys.values())
        people = _places([keys[name] for name in names], self.people_)
        group_of = self._learn_groups(rows, people)
        divides = _divides(texts, people, group_of[people], self.seed)
        outputs = self.learn_shares(rows, y, texts, np.hstack([texts.shares, divides]), progress)
        progress(0.95, "Learning the annotators")
        self.scale_ = _scale(outputs[:, len(self.classes_) :], divides)
        inputs, odds = self._inputs(outputs)[texts.of], self.population_odds(outputs)[texts.of]
        folds = deal(np.zeros(len(texts.rows)), heads.FOLDS, self.seed)[texts.of]
        # The last row is for those in no group.
        self.group_weights_ = np.zeros((len(self.groups_) + 1, inputs.shape[1], len(self.classes_)))
        if self.groups_:
            self.group_weights_[:-1] = heads.fit_leanings(inputs, texts.truth, odds, group_of[people], folds)
            odds += heads.shifts_of(self.group_weights_, inputs, group_of[people])
        own = heads.fit_leanings(inputs, texts.truth, odds, people, folds)
        self.person_weights_ = own + self.group_weights_[group_of]
        return self

    def _key(self, name: str) -> str:
        return hmac.digest(self.salt_.encode(), name.encode(errors="replace"), "sha256").hex()[:24]

    def _learn_groups(self, rows: Rows, people: np.ndarray) -> np.ndarray:
        """Each person's place in `groups_`, or -1."""
        cells = ("" if self.group == NO_GROUPS else row.get(self.group, "").strip() for row in rows)
        named = {person: cell for person, cell in zip(people.tolist(), cells, strict=True) if cell}
        sizes = Counter(named.values())
        hidden = groups_to_suppress(sizes, len(self.people_), self.min_group)
        self.groups_, self.hidden_ = sorted(sizes.keys() - hidden), len(hidden)
        return _places([named.get(person, "") for person in range(len(self.people_))], self.groups_)

    def _inputs(self, outputs: np.ndarray) -> np.ndarray:
        divides = (outputs - self.mean_)[:, len(self.classes_) :] * self.scale_
        return np.column_stack([np.ones(len(outputs)), self.gains(outputs) / USUAL_GAIN / 2, divides])

    def _whose(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Each row's person, and for the others its group. Unknown ones are -1."""
        people = _places([self._key(row.get("annotator", "").strip()) for row in rows], self.people_)
        return people, np.where(people < 0, _places(list(map(self._group_in, rows)), self.groups_), -1)

    def _group_in(self, row: Row) -> str:
        return "" if self.group == NO_GROUPS else row.get(self.group, row.get("group", "")).strip()

    def odds(self, rows: Rows, outputs: np.ndarray) -> np.ndarray:
        inputs, (people, groups) = self._inputs(outputs), self._whose(rows)
        shifts = heads.shifts_of(self.person_weights_, inputs, people)
        return self.population_odds(outputs) + shifts + heads.shifts_of(self.group_weights_, inputs, groups)

    def telling_features(self, count: int) -> list[dict[str, Any]]:
        """None, since a word may speak for one label to some people and against it to others."""
        return []

    def fit_warnings(self) -> list[str]:
        warnings = super().fit_warnings()
        if self.hidden_:
            warnings.append(
                f"It does not learn {counted(self.hidden_, 'group')} of '{self.group}', which would pick out fewer "
                f"than {self.min_group:,} people (min_group)."
            )
        return warnings

    def warnings(self, rows: Rows) -> list[str]:
        warnings, unknown = [], Counter[str]()
        for row, person, group in zip(rows, *self._whose(rows), strict=True):
            if person < 0 and row.get("annotator", "").strip():
                unknown["population" if group < 0 else "group"] += 1
            elif person < 0 and group < 0 and self._group_in(row):
                unknown[""] += 1
        if count := unknown.pop("", 0):
            known = f"it knows {quoted(self.groups_)}" if self.groups_ else "it knows none"
            warnings.append(
                f"{rows_have(count)} a group that the model has not learned ({known}); the answer is the population's."
            )
        warnings += [
            f"{rows_have(count)} an annotator who was not in the training data; the answer is the {whose}'s."
            for whose, count in unknown.items()
        ]
        return warnings + super().warnings(rows)


def _places(keys: list[str], known: list[str]) -> np.ndarray:
    places = {key: place for place, key in enumerate(known)}
    return np.array([places.get(key, -1) for key in keys], dtype=int)


def _in_two_groups(rows: Rows, column: str) -> int:
    """The place of the first row that gives its annotator a second group, or 0."""
    groups = defaultdict[str, set[str]](set)
    for place, row in enumerate(rows):
        own = groups[row["annotator"].strip()]
        own |= {row[column].strip()} - {""}
        if len(own) > 1:
            return place
    return 0


def _divides(texts: JudgedTexts, people: np.ndarray, groups: np.ndarray, seed: int) -> np.ndarray:
    """Texts × ways of dividing people. Groups count too, since few texts may have the same two annotators."""
    # With one more judgment of the usual kind, so that a text's only judgment can depart from something.
    usual = (texts.counts + texts.truth.mean(axis=0)) / (texts.counts.sum(axis=1, keepdims=True) + 1)
    departures = texts.truth - usual[texts.of]
    departures -= (sums_by(people, departures) / (np.bincount(people)[:, None] + 1))[people]
    labels, member = departures.shape[1], groups >= 0
    owners = numbered([*people.tolist(), *(-1 - groups[member]).tolist()])
    values = np.vstack(
        [departures, departures[member] / np.sqrt(texts.counts.sum(axis=1))[texts.of[member], None]]
    )
    places = np.repeat(np.concatenate([texts.of, texts.of[member]]), labels)
    table = sparse.csr_matrix(
        (values.ravel(), (places, (owners[:, None] * labels + np.arange(labels)).ravel()))
    )
    vectors, sizes, _ = randomized_svd(table, min(DIVIDES, *table.shape), random_state=seed)
    return vectors[:, sizes > 1e-6 * (1 + sizes[0])] * len(vectors) ** 0.5 * DIVIDE_SCALE


def _scale(predicted: np.ndarray, divides: np.ndarray) -> np.ndarray:
    """The slope of each divide on its held-out prediction, so that one which the texts do not show fades out."""
    centred = predicted - predicted.mean(axis=0)
    slopes = (centred * divides).sum(axis=0) / ((centred**2).sum(axis=0) + 1e-9)
    return slopes.clip(min=0) / DIVIDE_SCALE
