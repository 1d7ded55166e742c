"""What models said of removed items goes with them."""

import json
from typing import Any

from classifiers.models import Exchange, ModelAnswer, ModelLabel, TrainedModel
from studies.db.batches import batches
from studies.items.removal import Removal, RoundRemoval
from studies.models import Study


def erase_model_answers(study: Study, removal: Removal, **signal: Any) -> None:
    for change in removal.rounds:
        _erase_replies(change, removal)
    for model in TrainedModel.objects.filter(study=study, labelled__isnull=False).only("labelled"):
        _erase_labels(model, removal.positions)


def _erase_replies(change: RoundRemoval, removal: Removal) -> None:
    """An endpoint's reply may quote what it was asked, and is kept even after its annotator is removed."""
    for units in batches(iter([*change.units, *change.replies]), 500):
        answers = ModelAnswer.objects.filter(unit__in=units)
        Exchange.objects.filter(pk__in=list(answers.values_list("exchange", flat=True))).delete()
        answers.update(fault="")
    for units in batches(iter(change.units), 500):
        ModelAnswer.objects.filter(unit__in=units).delete()
    used = ModelAnswer.objects.filter(annotator__round=change.round, exchange__isnull=False)
    spare = change.round.exchanges.exclude(pk__in=used.values("exchange"))
    if spare.exists():
        texts = filter(None, removal.texts.values())
        quotes = {form.encode() for text in texts for form in (text, json.dumps(text)[1:-1])}
        for pk, reply in list(spare.values_list("pk", "reply")):
            if any(map(bytes(reply).__contains__, quotes)):
                Exchange.objects.filter(pk=pk).delete()


def _erase_labels(model: TrainedModel, positions: list[int]) -> None:
    summary = model.labelled or {}
    counts = dict(summary["labels"])
    for some in batches(iter(positions), 500):
        labels = ModelLabel.objects.filter(model=model, position__in=some)
        for label in labels.values_list("label", flat=True):
            summary["count"] -= 1
            if label in counts:
                counts[label] -= 1
        labels.delete()
    model.labelled = summary | {"labels": [pair for pair in counts.items() if pair[1]]}
    model.save(update_fields=["labelled"])
