"""Finding a study's models, what they learned from, and its lexicons and reference corpora."""

from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from agreement.estimates.queries import CorrectedShares, corrected_shares
from agreement.models import Labeller
from classifiers.estimators import registry
from classifiers.files.sources import GoldColumn, source_in
from classifiers.models import Resource, TrainedModel
from studies.documents.section import suggestion
from studies.errors import Conflict, Refusal, or_missing
from studies.models import Study


def source_of(model: TrainedModel) -> GoldColumn:
    source = source_in(model.release, model.spec.round, model.spec.label)
    return replace(source, soft=registry.entry(model.options["model"]).task == "disagreement")


def labeller_of(model: TrainedModel) -> Labeller | None:
    """What holds its labels of the study's items."""
    return model.study.labellers.filter(origin=f"trained:{model.pk}").first()


def corrected_for(model: TrainedModel) -> CorrectedShares | None:
    """What goes with the counts of its labels."""
    labeller = labeller_of(model) if model.labelled and model.labelled["labels"] else None
    return corrected_shares(labeller) if labeller else None


def comparable(model: TrainedModel, other: TrainedModel) -> bool:
    def data_of(each: TrainedModel) -> tuple[Any, ...]:
        spec = each.options
        return each.release_id, spec["round"], spec["label"], registry.entry(spec["model"]).task

    return bool(other.folder) and other.pk != model.pk and data_of(model) == data_of(other)


def models_of(study: Study) -> QuerySet[TrainedModel]:
    bulky = ("evaluation", "release__manifest", "release__files", "release__placements")
    return study.trained_models.select_related("job", "release").defer(*bulky)


def model_for(study: Study, model_id: int) -> TrainedModel:
    models = study.trained_models.select_related("job", "release").defer("release__placements")
    return or_missing(models.filter(pk=model_id).first(), f"The study has no model {model_id}.")


def require_trained(model: TrainedModel) -> None:
    if model.folder:
        return
    if model.erased:
        fate = "It is being trained again." if model.busy else "Train a new one."
        raise Conflict(
            f"{model} held a withdrawn person's judgments or a removed text, and was erased. {fate}"
        )
    raise Conflict(f"{model} is still being trained." if model.busy else f"{model} was never trained.")


def content_of(study: Study, use: Resource.Use, name: str) -> Any:
    resources = study.resources.filter(use=use)
    if resource := resources.filter(name=name).first():
        return resource.content
    known = list(resources.values_list("name", flat=True))
    advice = suggestion(name, known) if known else "Upload it first."
    raise Refusal(f"The study has no {use.label.lower()} “{name}”. {advice}")
