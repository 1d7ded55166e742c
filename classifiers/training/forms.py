"""The forms that start training and evaluation: what they offer, and the options that they spell out.

A model's fields come from the registry, so a new model needs no code here.
"""

from typing import Any

from django.http import QueryDict

from classifiers.estimators import registry
from classifiers.estimators.neural import extra
from classifiers.estimators.recipe import FEATURE_SETS
from classifiers.files.sources import GoldColumn
from classifiers.models import Resource
from classifiers.options import EvaluationOptions, SelfTraining, TrainingOptions
from classifiers.training.recipes import OWN_OPTIONS
from studies.documents.reading import validated

SETTING = "setting-"
TEST_SPLIT = "test"
"""The choice in the list of groups that stands for the release's test split."""


def training_form(sources: list[GoldColumn], resources: list[Resource], sent: QueryDict) -> dict[str, Any]:
    """`sent` holds the choices so far. Whatever no longer fits them takes its default."""
    source = next((each for each in sources if each.key == sent.get("source")), sources[0])
    models = {name: entry for name, entry in registry.MODELS.items() if entry.task in source.tasks}
    name = sent["model"] if sent.get("model") in models else registry.best_model(source.tasks[0], source.size)
    settings, estimator = registry.describe_settings(str(name)), registry.estimator_class(str(name))

    defaults = {key: schema["default"] for key, schema in settings.items()} | {"specific": source.specific}

    def boxes(field: str, labels: dict[Any, str]) -> list[tuple[str, str, bool]]:
        if field not in settings:
            return []
        ticked = sent.getlist(field) if "action" in sent else defaults[field]
        return [(value, label, value in ticked) for value, label in labels.items()]

    def uploaded(use: Resource.Use) -> dict[str, str]:
        return {each.name: each.name for each in resources if each.use == use}

    columns = {column: column for column in source.columns}
    return {
        "sources": sources,
        "source": source,
        "models": models,
        "model": name,
        "has_features": "features" in settings,
        "features": boxes("features", FEATURE_SETS),
        "lexicons": boxes("lexicons", uploaded(Resource.Use.LEXICON)),
        "references": boxes("reference", uploaded(Resource.Use.REFERENCE)),
        "columns": boxes("columns", columns),
        "specific": boxes("specific", columns),
        "settings": [
            {
                **schema,
                "title": key.replace("_", " ").capitalize(),
                "field": SETTING + key,
                "value": sent.get(SETTING + key, schema["default"]),
            }
            for key, schema in settings.items()
            if key not in OWN_OPTIONS
        ],
        "self_trains": estimator.self_trains,
        "needs_unlabelled": estimator.needs_unlabelled,
        "adapts": estimator.adapts,
        "neural": models[str(name)].neural,
        "missing": "" if models[str(name)].installed else f"This model {extra.MISSING}",
        "self_training": {
            **SelfTraining.model_validate({}).model_dump(),
            **_filled(sent, "threshold", "cap"),
        },
        "sent": sent,
    }


def training_options(sent: QueryDict) -> TrainingOptions:
    round, _, label = str(sent.get("source", "")).partition("/")
    settings = _filled(sent, *(field for field in sent if field.startswith(SETTING)))
    options = {
        **_filled(sent, "release", "model", "reference", "seed"),
        **{field: sent.getlist(field) for field in ("lexicons", "columns", "specific")},
        "round": round or None,
        "label": label or None,
        "features": sent.getlist("features") if "has_features" in sent else None,
        "settings": {field.removeprefix(SETTING): value for field, value in settings.items()},
        "self_training": _filled(sent, "threshold", "cap") if "self_training" in sent else None,
        "evaluation": evaluation_options(sent),
    }
    return validated(TrainingOptions, options)


def evaluation_options(sent: QueryDict) -> EvaluationOptions:
    options = _filled(sent, *EvaluationOptions.model_fields)
    if options.get("group") == TEST_SPLIT:
        options |= {"group": None, "test": True}
    return validated(EvaluationOptions, options)


def _filled(sent: QueryDict, *fields: str) -> dict[str, Any]:
    return {field: sent[field] for field in fields if str(sent.get(field, "")).strip()}
