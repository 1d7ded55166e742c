"""A trained model labels the study's items, and its folds give each item a label that estimates can use."""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import Any

from django.db import transaction

from agreement.labellers.actions import conclude_labeller, free_name, start_over, write_labels
from agreement.labellers.labels import ItemLabel
from agreement.labellers.queries import stream_labels
from agreement.models import Labeller
from classifiers.estimators.cross_fitting import FoldModels, said_by
from classifiers.estimators.errors import BadExamples
from classifiers.estimators.features.term_index import sharing_terms
from classifiers.estimators.problems import pose
from classifiers.estimators.recipe import Rows
from classifiers.labelling.corpus import WarningSums, open_windows
from classifiers.labelling.queries import labels_in, question_of, title_of
from classifiers.models import TrainedModel
from classifiers.options import EvaluationOptions
from classifiers.training import storage
from classifiers.training.data import POSITION, TrainingData
from classifiers.training.queries import labeller_of, source_of
from classifiers.training.recipes import experiment_of
from classifiers.training.tasks import finish
from studies.codebook.queries import versions_of
from studies.errors import Refusal
from studies.items.importing import item_rows
from studies.jobs import Progress
from studies.models import Item, Job

UNCORRECTED = "These are the model's own counts. The model's `corrected` has shares with intervals."


class TrainedLabelling:
    def __init__(self, model: TrainedModel, job: Job, progress: Progress) -> None:
        self.model, self.job, self.progress = model, job, progress
        self.estimator, self.data = storage.load(model).estimator, TrainingData(source_of(model))
        if next(self.data.unlabelled(), None) is None:
            raise Refusal(
                "Every item of the study has a label in this release, or was excluded. Upload more items first."
            )
        self.question, self.estimable = question_of(model)
        self.labeller = self._labeller()

    def run(self) -> dict[str, Any]:
        """Nothing reads the labels through the model until `labelled` is set."""
        labeller, warnings = self.labeller, WarningSums()
        settled = {at for (at,) in item_rows(labeller.study, self.data.settled(), "position")}
        for window in open_windows(labeller, self.progress):
            items = Item.objects.filter(
                study=labeller.study, position__gte=window.start, position__lt=window.stop, removed=None
            )
            found = self.data.rows_of([items.order_by("position")])
            if rows := [row for row in found if row["text"] and row[POSITION] not in window.labelled]:
                warnings.add(self.estimator.warnings([row for row in rows if row[POSITION] not in settled]))
                write_labels(labeller, self._labels(rows))
        earlier = labeller.about.get("warnings", [])
        conclude_labeller(labeller, settled, settled=sorted(settled), warnings=list(warnings) or earlier)
        count, counts = 0, Counter[Any]()
        for label in stream_labels(labeller):
            if label.position not in settled:
                count += 1
                counts.update(labels_in(label))
        labelled = {"count": count, "labels": counts.most_common(), "warnings": labeller.about["warnings"]}
        finish(self.job, labelled=labelled)
        return {"model": self.model.pk, "labeller": labeller.pk, **labelled, "note": UNCORRECTED}

    def _labeller(self) -> Labeller:
        model = self.model
        with transaction.atomic():
            # An erasure of the model either has cancelled this job, or finds the labeller.
            finish(self.job, labelled=None)
            labeller = labeller_of(model) or model.study.labellers.create(
                round=str(model.spec.round),
                question=self.question,
                name=free_name(model.study, str(model.spec.round), self.question, title_of(model)),
                source=Labeller.Source.TRAINED,
                origin=f"trained:{model.pk}",
            )
            labeller.job = self.job
            labeller.save(update_fields=["job"])
        if labeller.about.get("basis") != model.folder:
            start_over(labeller, basis=model.folder, cross_fitted=self._learns and self.estimable)
        return labeller

    @property
    def _learns(self) -> bool:
        return self.estimator.needs_labels

    @cached_property
    def _folds(self) -> FoldModels | None:
        if self._learns and self.estimable:
            rows, recipe, _ = experiment_of(self.model, EvaluationOptions.model_validate({}))
            with suppress(BadExamples):
                return FoldModels(pose(rows, recipe), self._alive)
        return None

    @cached_property
    def _merges(self) -> list[dict[str, Any]]:
        round = self.model.study.rounds.filter(slug=self.labeller.round).first()
        changes = (one for version in (versions_of(round) if round else ()) for one in version["changes"])
        merged = (one for one in changes if one["change"] == "merged" and one["question"] == self.question)
        return [dict.fromkeys(one["labels"], one["into"]) for one in merged]

    def _today(self, value: Any) -> Any:
        """Its release may be older than a merge of labels."""
        if isinstance(value, list):
            return list(dict.fromkeys(map(self._today, value)))
        for merge in self._merges:
            value = merge.get(value, value)
        return value

    def _alive(self, done: float, step: str) -> None:
        self.progress(self.labeller.count / self.labeller.study.item_count)

    def _labels(self, rows: Rows) -> list[ItemLabel]:
        folds, first_words, labels = self._folds, self.model.about["self_trained"], []
        with sharing_terms():
            own = said_by(self.estimator, rows, self._alive, sets=self.model.about["task"] == "sets")
            fair = folds.answer(rows, self._alive) if folds else [(None, None)] * len(rows)
        for row, said, (value, confidence) in zip(rows, own, fair, strict=True):
            # What it says of a label that it gave itself would be too sure, so its first word stands.
            own_value, sure = first_words.get(row["item"], said)
            label, value = ItemLabel(row[POSITION], self._today(own_value), sure), self._today(value)
            differs = value != label.value if folds else self._learns and row["item"] in self.data.known
            labels.append(ItemLabel(*label[:3], True, value, confidence) if differs else label)
        return labels
