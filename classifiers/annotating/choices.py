"""The models that could answer a round."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from django.conf import settings

from classifiers.annotating import bundled
from classifiers.annotating.questions import Asked, models_can_answer
from classifiers.models import ModelAnswer, TrainedModel
from classifiers.training.queries import models_of
from studies.documents.section import suggestion
from studies.errors import Refusal
from studies.models import Round


@dataclass(frozen=True)
class ModelChoice:
    key: str
    title: str
    misfit: str = ""
    """Why it cannot answer this round."""
    endpoint_name: str = ""
    predict: Callable[[Iterable[Asked]], Iterator[list[ModelAnswer]]] | None = None


def choices_for(round: Round) -> list[ModelChoice]:
    if not models_can_answer(round):
        return []
    return [
        *(
            ModelChoice(f"endpoint:{name}", name, endpoint_name=name)
            for name in settings.LANGUAGE_MODELS.names
        ),
        *(_trained(round, model) for model in models_of(round.study).exclude(folder="")),
        ModelChoice(
            "bundled:zero-shot",
            "Zero-shot stance",
            bundled.zero_shot_misfit(round),
            predict=partial(bundled.ask_zero_shot, round),
        ),
    ]


def choice_of(round: Round, key: str) -> ModelChoice:
    choices = {choice.key: choice for choice in choices_for(round)}
    if key not in choices:
        raise Refusal(f"There is no model “{key}” for this round. {suggestion(key, choices)}")
    if choices[key].misfit:
        raise Refusal(f"{choices[key].title} cannot answer this round. {choices[key].misfit}")
    return choices[key]


def _trained(round: Round, model: TrainedModel) -> ModelChoice:
    misfit = bundled.misfit(
        round, list(model.about["labels"]), model.about["inputs"], model.about["task"] == "sets"
    )
    return ModelChoice(
        f"trained:{model.pk}",
        f"{model} ({model.about['model']}, release {model.release.number})",
        "Its release was retracted." if model.release.retracted else misfit,
        predict=partial(bundled.ask_trained, round, model),
    )
