"""Every bundled model, by name. A model's module is imported only when the model is asked for."""

import dataclasses
from collections.abc import Collection, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, get_type_hints

from pydantic import TypeAdapter, ValidationError

from classifiers.estimators.errors import BadSetting, quoted
from classifiers.estimators.neural import extra

if TYPE_CHECKING:
    from classifiers.estimators.estimator import Estimator


class ModelEntry(NamedTuple):
    """`path` leads to the class from this package. `replicates` cites the published system, if it is one."""

    task: str
    path: str
    description: str
    replicates: str = ""

    @property
    def neural(self) -> bool:
        return self.path.startswith(("neural.", "replications."))

    @property
    def installed(self) -> bool:
        return not self.neural or extra.installed()


# The first model of a task is its default, unless `best_model` knows a better one.
BY_TASK = {
    "labels": {
        "ngram-svm": ("models.stance.NgramSVM", "Linear SVM on word and character n-grams"),
        "maxent": ("models.stance.MaxEnt", "Maximum entropy (logistic regression) on n-grams"),
        "stacked": ("models.stance.Stacked", "Stance or none first, then which stance"),
        "rbf-svm": ("models.stance.RbfSVM", "RBF SVM on character n-grams, word bigrams and lexicons"),
        "multi-target": (
            "models.multi_target.MultiTarget",
            "Stances on specific targets, and from them the overall stance",
        ),
        "majority": ("models.stance.Majority", "The most frequent label of each target"),
        "frozen-encoder": ("neural.frozen.FrozenClassifier", "A frozen encoder with n-grams"),
        "zero-shot": ("neural.zero_shot.ZeroShot", "Stance by entailment, from no labels"),
        "transformer": ("neural.fine_tuning.FineTuned", "A fine-tuned transformer"),
        "noisy-student": (
            "replications.noisy_student.NoisyStudent",
            "A transformer that also learns from unlabelled texts",
        ),
        "domain-adversarial": (
            "neural.fine_tuning.DomainAdversarial",
            "A transformer that adapts to an unlabelled target",
        ),
        "bilstm": ("replications.classic_networks.BiLSTM", "Bidirectional LSTM on word vectors"),
        "kim-cnn": ("replications.classic_networks.KimCNN", "Kim's convolutional network on word vectors"),
        "tan": ("replications.classic_networks.TAN", "BiLSTM with target-specific attention"),
        "atgru": ("replications.classic_networks.ATGRU", "Bidirectional GRU with attention to the target"),
        "gcae": ("replications.classic_networks.GCAE", "Convolutional network, gated by the target"),
        "hybrid": ("replications.hybrid.Hybrid", "A tree routes each text to the SVM or the BiLSTM"),
    },
    "sets": {
        "multi-label": ("models.multi_label.MultiLabel", "A linear SVM on n-grams for each label of a set"),
        "majority-set": ("models.multi_label.MajoritySet", "The labels that most examples of a target have"),
    },
    "disagreement": {
        "soft-labels": (
            "disagreement.soft_labels.SoftLabels",
            "The share of people who would give each label",
        ),
        "per-annotator": (
            "disagreement.per_annotator.PerAnnotator",
            "The label that one person or one group would give",
        ),
        "prior": ("disagreement.soft_labels.Prior", "Each target's shares of the labels"),
    },
    "scores": {
        "ngram-regression": ("models.regression.NgramRegression", "Ridge regression on n-grams"),
        "mean": ("models.regression.Mean", "The mean score of each target"),
        "frozen-regression": (
            "neural.frozen.FrozenRegression",
            "Regression on a frozen encoder with n-grams",
        ),
    },
    "judgments": {
        "factor": ("models.factors.Factors", "Bayesian factor model of participants and items"),
        "nearest-item": (
            "models.judgments.NearestItem",
            "The participant's judgment of the most similar item",
        ),
        "nearest-participant": (
            "models.judgments.NearestParticipant",
            "The most similar participant's judgment of the item",
        ),
        "item-majority": ("models.judgments.ItemMajority", "The item's most frequent judgment"),
        "participant-tendency": (
            "models.judgments.ParticipantTendency",
            "The participant's most frequent judgment",
        ),
        "judgment-majority": ("models.judgments.JudgmentMajority", "The most frequent judgment"),
    },
    "assertions": {
        "similar-assertions": (
            "models.assertions.SimilarAssertions",
            "A new assertion's agreement score, from those likely to be judged alike",
        ),
        "siamese": (
            "neural.siamese.Siamese",
            "A Siamese network finds the assertions likely to be judged alike",
        ),
    },
}
REPLICATIONS = {
    "noisy-student": "Xie et al. 2020",
    "bilstm": "Graves, Schmidhuber 2005",
    "kim-cnn": "Kim 2014",
    "tan": "Du et al. 2017",
    "atgru": "Zhou et al. 2017",
    "gcae": "Xue, Li 2018",
    "hybrid": "Wojatzki, Zesch 2017",
}
_entries = {
    name: ModelEntry(task, *model, REPLICATIONS.get(name, ""))
    for task, models in BY_TASK.items()
    for name, model in models.items()
}
MODELS = dict(sorted(_entries.items(), key=lambda named: named[1].neural))
NEURAL_DEFAULTS = {"labels": "frozen-encoder", "scores": "frozen-regression"}


def entry(name: str) -> ModelEntry:
    if name not in MODELS:
        raise BadSetting(f"There is no model '{name}'. The models are {quoted(MODELS, len(MODELS))}.")
    return MODELS[name]


def needs_extra(about: Mapping[str, Any]) -> bool:
    """Of a trained model. Some read an encoder only if their settings name one."""
    encoder = about.get("settings", {}).get("encoder") or extra.NO_ENCODER
    return entry(str(about.get("model"))).neural or encoder != extra.NO_ENCODER


def default_model(task: str) -> str:
    return next(name for name, model in MODELS.items() if model.task == task)


def best_model(task: str, settings: Collection[str] = ()) -> str:
    """The best installed model that has these settings."""
    name = NEURAL_DEFAULTS.get(task)
    if name and extra.by_default() and has_settings(name, settings):
        return name
    return default_model(task)


def estimator_class(name: str) -> type["Estimator"]:
    module, _, class_name = entry(name).path.rpartition(".")
    return getattr(import_module(f"classifiers.estimators.{module}"), class_name)


def setting_names(name: str) -> list[str]:
    return [field.name for field in dataclasses.fields(estimator_class(name))]


def has_settings(name: str, settings: Collection[str]) -> bool:
    return {*settings} <= {*setting_names(name)}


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
    if not entry(name).installed:
        raise BadSetting(f"The model {name} {extra.MISSING}")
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
