"""From a researcher's options to what the estimators take: rows, a recipe and checks."""

import os
from dataclasses import replace
from itertools import islice
from typing import Any

from classifiers.estimators import registry
from classifiers.estimators.neural.encoders import HUB_NAME
from classifiers.estimators.recipe import NO_GROUPS, EvaluationPlan, Recipe, Rows
from classifiers.files.sources import GoldColumn
from classifiers.models import Resource, TrainedModel
from classifiers.options import EvaluationOptions, SelfTraining, TrainingOptions
from classifiers.training import storage
from classifiers.training.data import TrainingData
from classifiers.training.queries import comparable, content_of, source_of
from studies.documents.section import suggestion
from studies.errors import Refusal

OWN_OPTIONS = ("features", "lexicons", "reference", "columns", "specific", "seed")
"""Settings of a model that have an option of their own."""
FILE_SETTINGS = ("encoder", "vectors")
BULKY = ("lexicons", "reference")
MOST_UNLABELLED = 50_000
"""Self-training chooses among so many of the study's first unlabelled items."""


def without_bulk(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in BULKY}


def with_defaults(options: TrainingOptions, source: GoldColumn) -> dict[str, Any]:
    """The options as they are stored."""
    best = registry.best_model(source.tasks[0], options.settings)
    name = options.model or ("multi-target" if options.specific else best)
    if (task := registry.entry(name).task) not in source.tasks:
        fitting = [other for other, entry in registry.MODELS.items() if entry.task in source.tasks]
        raise Refusal(
            f"The model {name} learns from {task}, which “{source.label}” of the round “{source.round}” "
            f"does not hold. Choose one of: {', '.join(fitting)}."
        )
    _require_columns([*options.columns, *options.specific], source.columns)
    chosen = {"release": source.release.number, "round": source.round, "label": source.label, "model": name}
    if not options.specific and "specific" in registry.setting_names(name):
        if not source.specific:
            raise Refusal(
                f"The model {name} needs stances on specific targets: choose the columns with them."
            )
        chosen["specific"] = source.specific
    if registry.estimator_class(name).needs_unlabelled and options.self_training is None:
        chosen["self_training"] = SelfTraining.model_validate({}).model_dump()
    if "min_group" in registry.setting_names(name):
        chosen["settings"] = options.settings | _groups(options.settings, source)
    return options.model_dump() | chosen


def _groups(settings: dict[str, Any], source: GoldColumn) -> dict[str, Any]:
    """A model learns only the groups that its release shows, by default those of the first attribute."""
    offered, fewest = [*source.attributes, NO_GROUPS], source.release.disclosure["min_group"]
    if (group := settings.get("group") or offered[0]) not in offered:
        raise Refusal(
            f"{source.release} has no attribute “{group}” to group the annotators by. "
            f"{suggestion(str(group), offered)}"
        )
    if not isinstance(asked := settings.get("min_group", fewest), int) or asked < fewest:
        raise Refusal(
            f"“min_group” takes a whole number, and no less than the release's, which is {fewest:,}."
        )
    return {"group": group, "min_group": asked}


def experiment_of(model: TrainedModel, options: EvaluationOptions) -> tuple[Rows, Recipe, EvaluationPlan]:
    data = TrainingData(source := source_of(model))
    if options.group:
        _require_columns([options.group], source.groups)
    rows, test = data.examples()
    if options.test and not test:
        raise Refusal(f"{model.release} has no test split in this round. Hold out folds, or a group.")
    rival = None if options.compare is None else _recipe(_rival(model, options.compare), data, rows)
    asked = options.model_dump(exclude={"compare", "test"})
    checks = EvaluationPlan(**asked, compare=rival, test=test if options.test else None)
    return rows, _recipe(model, data, rows), checks


def _require_columns(names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise Refusal(f"The data has no column “{name}” for this. {suggestion(name, known)}")


def _recipe(model: TrainedModel, data: TrainingData, rows: Rows) -> Recipe:
    """Once it is trained, with the lexicons that it had then, whatever became of the uploads."""
    spec = model.spec
    settings = storage.settings_of(model) if model.folder else _settings(model)
    recipe = Recipe(spec.model, settings, spec.label)
    if spec.self_training is None:
        return recipe
    targets = {row.get("target") for row in rows}
    adapts = registry.estimator_class(str(spec.model)).adapts
    fitting = (row for row in data.unlabelled(model.items_seen) if (row.get("target") in targets) != adapts)
    if not (pool := list(islice(fitting, MOST_UNLABELLED))):
        wanted = (
            "Adapting needs unlabelled items on another target"
            if adapts
            else "Self-training needs unlabelled items on the same targets"
        )
        raise Refusal(f"{wanted}, and the study has none.")
    return replace(recipe, unlabelled=pool, **spec.self_training.model_dump())


def _settings(model: TrainedModel) -> dict[str, Any]:
    spec, study = model.spec, model.study
    if misplaced := [name for name in spec.settings if name in OWN_OPTIONS]:
        raise Refusal(f"“{misplaced[0]}” is an option of its own: move it out of “settings”.")
    settings: dict[str, Any] = {**spec.settings, "seed": spec.seed}
    settings |= {name: _on_server(name, str(settings[name])) for name in FILE_SETTINGS if settings.get(name)}
    settings |= {name: names for name in ("columns", "specific") if (names := getattr(spec, name))}
    if spec.features is not None:
        settings["features"] = spec.features
    if spec.lexicons:
        lexicons = (content_of(study, Resource.Use.LEXICON, name) for name in spec.lexicons)
        settings["lexicons"] = {name: lexicon[name] for lexicon in lexicons for name in sorted(lexicon)}
    if spec.reference:
        settings["reference"] = content_of(study, Resource.Use.REFERENCE, spec.reference)
    return settings


def _on_server(setting: str, name: str) -> str:
    """Researchers reach only the files that the operator has put out for them."""
    folder = storage.pretrained_folder()
    if HUB_NAME.fullmatch(name) and os.path.exists(folder / name):  # noqa: PTH110 (a name can be too long)
        return str(folder / name)
    if setting == "encoder" and HUB_NAME.fullmatch(name):
        return name
    hub = "a name on the Hugging Face hub, or " if setting == "encoder" else ""
    raise Refusal(
        f"The setting “{setting}” takes {hub}the name of something that the operator has put in "
        f"“{folder.name}” in the data folder, which “{name[:100]}” is not."
    )


def _rival(model: TrainedModel, model_id: int) -> TrainedModel:
    rival = model.study.trained_models.filter(pk=model_id).first()
    if rival is None or not comparable(model, rival):
        raise Refusal(
            f"Model {model_id} cannot be compared with this one. A paired test takes another trained model "
            "that predicts the same from the same release and round."
        )
    return rival
