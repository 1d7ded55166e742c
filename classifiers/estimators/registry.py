"""Every bundled model, by name. A model's module is imported only when the model is asked for."""

import dataclasses
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, get_type_hints

from pydantic import TypeAdapter, ValidationError

from classifiers.estimators.errors import BadSetting, quoted

if TYPE_CHECKING:
    from classifiers.estimators.estimator import Estimator


class Entry(NamedTuple):
    """`path` leads to the class from this package."""

    task: str
    path: str
    description: str


# The first model of a task is its default.
MODELS = {
    "ngram-svm": Entry("labels", "stance.NgramSVM", "Linear SVM on word and character n-grams"),
    "maxent": Entry("labels", "stance.MaxEnt", "Maximum entropy (logistic regression) on n-grams"),
    "stacked": Entry("labels", "stance.Stacked", "Stance or none first, then which stance"),
    "rbf-svm": Entry("labels", "stance.RbfSVM", "RBF SVM on character n-grams, word bigrams and lexicons"),
    "multi-target": Entry(
        "labels", "multi_target.MultiTarget", "Stances on specific targets, and from them the overall stance"
    ),
    "majority": Entry("labels", "stance.Majority", "The most frequent label of each target"),
    "ngram-regression": Entry("scores", "regression.NgramRegression", "Ridge regression on n-grams"),
    "mean": Entry("scores", "regression.Mean", "The mean score of each target"),
    "factor": Entry("judgments", "factors.Factors", "Bayesian factor model of participants and items"),
    "nearest-item": Entry(
        "judgments", "judgments.NearestItem", "The participant's judgment of the most similar item"
    ),
    "nearest-participant": Entry(
        "judgments", "judgments.NearestParticipant", "The most similar participant's judgment of the item"
    ),
    "item-majority": Entry("judgments", "judgments.ItemMajority", "The item's most frequent judgment"),
    "participant-tendency": Entry(
        "judgments", "judgments.ParticipantTendency", "The participant's most frequent judgment"
    ),
    "judgment-majority": Entry("judgments", "judgments.JudgmentMajority", "The most frequent judgment"),
    "similar-assertions": Entry(
        "assertions",
        "assertions.SimilarAssertions",
        "A new assertion's agreement score, from those likely to be judged alike",
    ),
}


def entry(name: str) -> Entry:
    if name not in MODELS:
        raise BadSetting(f"There is no model '{name}'. The models are {quoted(MODELS, len(MODELS))}.")
    return MODELS[name]


def default_model(task: str) -> str:
    return next(name for name, model in MODELS.items() if model.task == task)


def estimator_class(name: str) -> type["Estimator"]:
    module, _, class_name = entry(name).path.rpartition(".")
    return getattr(import_module(f"classifiers.estimators.{module}"), class_name)


def setting_names(name: str) -> list[str]:
    return [field.name for field in dataclasses.fields(estimator_class(name))]


def describe_settings(name: str) -> dict[str, dict[str, Any]]:
    """Each setting's JSON schema, with its default."""
    model = estimator_class(name)
    types, defaults = get_type_hints(model, include_extras=True), model().get_params()
    return {
        key: {**TypeAdapter(types[key]).json_schema(), "default": defaults[key]}
        for key in setting_names(name)
    }


def build(name: str, settings: Mapping[str, Any] | None = None) -> "Estimator":
    """An unfitted estimator, its settings checked against the annotations of its class."""
    model = estimator_class(name)
    known, types = setting_names(name), get_type_hints(model, include_extras=True)
    checked = {}
    for key, value in (settings or {}).items():
        if key not in known:
            raise BadSetting(f"The model {name} has no setting '{key}'. It has {quoted(known, len(known))}.")
        try:
            checked[key] = TypeAdapter(types[key]).validate_python(value)
        except ValidationError as error:
            fault = error.errors()[0]
            raise BadSetting(
                f"The setting '{key}' cannot be {quoted([str(fault['input'])])}. {fault['msg']}."
            ) from None
    return model(**checked)
