"""One model per target, and what stands in where a target has none."""

from collections import defaultdict
from dataclasses import field
from typing import Any

import numpy as np
from pydantic import FiniteFloat

from classifiers.estimators.errors import counted, quoted, rows_have
from classifiers.estimators.estimator import Estimator, Stored, empty_text_warnings
from classifiers.estimators.features.cues import normal
from classifiers.estimators.features.sets import Features
from classifiers.estimators.models.learners import Learner
from classifiers.estimators.recipe import FeatureSet, Progress, Row, Rows

FEWEST_PER_TARGET = 10
BATCH = 5000


def target_of(row: Row) -> str:
    """Targets that differ only in letter case or spacing are the same."""
    return normal(row.get("target", ""))


def by_target(rows: Rows) -> dict[str, list[int]]:
    indices = defaultdict(list)
    for index, row in enumerate(rows):
        indices[target_of(row)].append(index)
    return dict(sorted(indices.items()))


def target_name(rows: Rows, indices: list[int]) -> str:
    return rows[indices[0]].get("target", "").strip()


class Head(Stored, stored_as="Head", keeps="features learner target"):
    """Features and a learner, fitted on the rows of one target or of all."""

    def __init__(self, target: str, features: Features, learner: Learner, rows: Rows, y: np.ndarray) -> None:
        self.target, self.features = target, features
        self.learner = learner.fit(features.fit_transform(rows, y), y)

    def outputs(self, rows: Rows, labels: list[str]) -> np.ndarray:
        outputs = np.zeros((len(rows), len(labels)))
        own = [labels.index(label) for label in self.learner.labels]
        for start in range(0, len(rows), BATCH):
            batch = slice(start, start + BATCH)
            outputs[batch, own] = self.learner.outputs(self.features.transform(rows[batch]))
        return outputs


def telling(
    target: str, names: list[tuple[str, str]], slopes: dict[str, np.ndarray], count: int
) -> list[dict[str, Any]]:
    """The heaviest features of each set, taking turns: a word outweighs none of its own fragments."""
    sets = np.array([name for name, _ in names])
    told = []
    for label, weights in slopes.items():
        order = [index for index in np.argsort(-weights[: len(names)]) if weights[index] > 0]
        places = np.zeros(len(order), dtype=int)
        for name in np.unique(sets):
            own = sets[order] == name
            places[own] = np.arange(own.sum())
        heaviest = [
            {"set": names[index][0], "feature": names[index][1], "weight": float(weights[index])}
            for index in (order[place] for place in np.argsort(places, kind="stable")[:count])
        ]
        told.append({"target": target, "label": label, "features": heaviest})
    return told


class OnFeatures(Estimator):
    """Takes a choice of feature sets."""

    features: tuple[FeatureSet, ...] = ("words", "characters")
    lexicons: dict[str, dict[str, FiniteFloat]] = field(default_factory=dict)
    reference: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()

    def inputs(self) -> list[str]:
        return ["text", *self.columns, *(["thread"] if "thread" in self.features else [])]

    def ablations(self) -> dict[str, dict[str, Any]]:
        off: dict[str, dict[str, Any]] = {
            name: {"features": tuple(other for other in self.features if other != name)}
            for name in self.features
        }
        given = {"lexicons": self.lexicons, "reference": self.reference, "columns": self.columns}
        return off | {name: {name: type(value)()} for name, value in given.items() if value}

    def _features(self) -> Features:
        return Features(self.features, self.lexicons, self.reference, self.columns, self.seed)


class PerTarget(OnFeatures, keeps="heads_ labels_ related_ shared_ thin_"):
    """A target with too few examples shares a model of all rows. An unseen one gets that model where it
    exists, and otherwise the average of the targets' models."""

    def learner(self) -> Learner:
        raise NotImplementedError

    def fit_heads(self, rows: Rows, y: np.ndarray, labels: list[str], progress: Progress) -> None:
        self.labels_ = labels
        targets = by_target(rows)
        own = {
            target: indices
            for target, indices in targets.items()
            if len(targets) == 1 or (len(indices) >= FEWEST_PER_TARGET and len(set(y[indices])) > 1)
        }
        self.thin_ = {key: target_name(rows, indices) for key, indices in targets.items() if key not in own}
        self.related_: dict[str, Head] = {}
        if "related" in self.features:
            plain = [(key, Features(["words", "characters"])) for key in own]
            self.related_ = {key: self._head(rows, y, own[key], features) for key, features in plain}
            rows = self._with_related(rows)
        self.heads_: dict[str, Head] = {}
        for number, (target, indices) in enumerate(own.items()):
            progress(number / (len(own) + bool(self.thin_)), f"Training {target_name(rows, indices)}".strip())
            self.heads_[target] = self._head(rows, y, indices, self._features())
        self.shared_ = None
        if self.thin_:
            progress(len(own) / (len(own) + 1), "Training on all targets")
            self.shared_ = Head("", self._features(), self.learner(), rows, y)

    def outputs(self, rows: Rows) -> np.ndarray:
        rows = self._with_related(rows)
        outputs = np.zeros((len(rows), len(self.labels_)))
        others = []
        for target, indices in by_target(rows).items():
            if target in self.heads_:
                outputs[indices] = self.heads_[target].outputs([rows[i] for i in indices], self.labels_)
            else:
                others += indices
        stand_ins = [self.shared_] if self.shared_ else list(self.heads_.values())
        for head in stand_ins:
            outputs[others] += head.outputs([rows[i] for i in others], self.labels_) / len(stand_ins)
        return outputs

    def fit_warnings(self) -> list[str]:
        warnings = []
        if self.thin_:
            warnings.append(
                f"A model of all rows answers for {counted(len(self.thin_), 'target')} with one label only "
                f"or fewer than {FEWEST_PER_TARGET} examples: {quoted(self.thin_.values())}."
            )
        if "related" in self.features and len(self.related_) < 2:
            warnings.append("The feature set 'related' adds nothing without a second target.")
        return warnings

    def warnings(self, rows: Rows) -> list[str]:
        known = {*self.heads_, *self.thin_}
        unseen = {target: indices for target, indices in by_target(rows).items() if target not in known}
        if len(known) == 1:
            unseen = {} if known == {""} else {target: unseen[target] for target in unseen if target}
        stand_in = "a model of all targets" if self.shared_ else "the models of the known targets"
        warnings = []
        if missing := unseen.pop("", None):
            warnings.append(f"{rows_have(len(missing))} no target; the answer comes from {stand_in}.")
        if unseen:
            names = quoted(target_name(rows, indices) for indices in unseen.values())
            warnings.append(
                f"{rows_have(sum(map(len, unseen.values())))} a target that was not in the training data "
                f"({names}); the answer comes from {stand_in}."
            )
        return warnings + empty_text_warnings(rows)

    def telling_features(self, count: int) -> list[dict[str, Any]]:
        heads = [*self.heads_.values(), *([self.shared_] if self.shared_ else [])]
        return [
            told
            for head in heads
            for told in telling(head.target, head.features.names(), head.learner.weights(), count)
        ]

    def _head(self, rows: Rows, y: np.ndarray, indices: list[int], features: Features) -> Head:
        own = [rows[index] for index in indices]
        return Head(target_name(rows, indices), features, self.learner(), own, y[indices])

    def _with_related(self, rows: Rows) -> Rows:
        """The rows, each with what the other targets' models make of its text."""
        if not self.related_:
            return rows
        related: list[dict[str, float]] = [{} for _ in rows]
        for target, head in self.related_.items():
            names = [f"{head.target}: {label}" for label in self.labels_]
            for row, found, outputs in zip(rows, related, head.outputs(rows, self.labels_), strict=True):
                if target_of(row) != target:
                    found.update(zip(names, outputs, strict=True))
        return [{**row, "related": found} for row, found in zip(rows, related, strict=True)]
