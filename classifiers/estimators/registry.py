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
        return not self.path.startswith("models.")

    @property
    def installed(self) -> bool:
        return not self.neural or extra.installed()


# The first model of a task is its default, unless `best_model` knows a better one.
MODELS = {
    "ngram-svm": ModelEntry("labels", "models.stance.NgramSVM", "Linear SVM on word and character n-grams"),
    "maxent": ModelEntry(
        "labels", "models.stance.MaxEnt", "Maximum entropy (logistic regression) on n-grams"
    ),
    "stacked": ModelEntry("labels", "models.stance.Stacked", "Stance or none first, then which stance"),
    "rbf-svm": ModelEntry(
        "labels", "models.stance.RbfSVM", "RBF SVM on character n-grams, word bigrams and lexicons"
    ),
    "multi-target": ModelEntry(
        "labels",
        "models.multi_target.MultiTarget",
        "Stances on specific targets, and from them the overall stance",
    ),
    "majority": ModelEntry("labels", "models.stance.Majority", "The most frequent label of each target"),
    "ngram-regression": ModelEntry(
        "scores", "models.regression.NgramRegression", "Ridge regression on n-grams"
    ),
    "mean": ModelEntry("scores", "models.regression.Mean", "The mean score of each target"),
    "factor": ModelEntry(
        "judgments", "models.factors.Factors", "Bayesian factor model of participants and items"
    ),
    "nearest-item": ModelEntry(
        "judgments", "models.judgments.NearestItem", "The participant's judgment of the most similar item"
    ),
    "nearest-participant": ModelEntry(
        "judgments",
        "models.judgments.NearestParticipant",
        "The most similar participant's judgment of the item",
    ),
    "item-majority": ModelEntry(
        "judgments", "models.judgments.ItemMajority", "The item's most frequent judgment"
    ),
    "participant-tendency": ModelEntry(
        "judgments", "models.judgments.ParticipantTendency", "The participant's most frequent judgment"
    ),
    "judgment-majority": ModelEntry(
        "judgments", "models.judgments.JudgmentMajority", "The most frequent judgment"
    ),
    "similar-assertions": ModelEntry(
        "assertions",
        "models.assertions.SimilarAssertions",
        "A new assertion's agreement score, from those likely to be judged alike",
    ),
    "frozen-encoder": ModelEntry("labels", "neural.frozen.FrozenClassifier", "A frozen encoder with n-grams"),
    "zero-shot": ModelEntry("labels", "neural.zero_shot.ZeroShot", "Stance by entailment, from no labels"),
    "transformer": ModelEntry("labels", "neural.fine_tuning.FineTuned", "A fine-tuned transformer"),
    "noisy-student": ModelEntry(
        "labels",
        "replications.noisy_student.NoisyStudent",
        "A transformer that also learns from unlabelled texts",
        "Xie et al. 2020",
    ),
    "domain-adversarial": ModelEntry(
        "labels", "neural.fine_tuning.DomainAdversarial", "A transformer that adapts to an unlabelled target"
    ),
    "bilstm": ModelEntry(
        "labels",
        "replications.classic_networks.BiLSTM",
        "Bidirectional LSTM on word vectors",
        "Graves, Schmidhuber 2005",
    ),
    "kim-cnn": ModelEntry(
        "labels",
        "replications.classic_networks.KimCNN",
        "Kim's convolutional network on word vectors",
        "Kim 2014",
    ),
    "tan": ModelEntry(
        "labels",
        "replications.classic_networks.TAN",
        "BiLSTM with target-specific attention",
        "Du et al. 2017",
    ),
    "atgru": ModelEntry(
        "labels",
        "replications.classic_networks.ATGRU",
        "Bidirectional GRU with attention to the target",
        "Zhou et al. 2017",
    ),
    "gcae": ModelEntry(
        "labels",
        "replications.classic_networks.GCAE",
        "Convolutional network, gated by the target",
        "Xue, Li 2018",
    ),
    "hybrid": ModelEntry(
        "labels",
        "replications.hybrid.Hybrid",
        "A tree routes each text to the SVM or the BiLSTM",
        "Wojatzki, Zesch 2017",
    ),
    "frozen-regression": ModelEntry(
        "scores", "neural.frozen.FrozenRegression", "Regression on a frozen encoder with n-grams"
    ),
    "siamese": ModelEntry(
        "assertions",
        "neural.siamese.Siamese",
        "A Siamese network finds the assertions likely to be judged alike",
    ),
}
NEURAL_DEFAULTS = {"labels": "frozen-encoder", "scores": "frozen-regression"}
MOST_NEURAL_DEFAULT_ROWS = 8000
"""The frozen models compare every pair of rows, which beyond so many takes gigabytes."""


def entry(name: str) -> ModelEntry:
    if name not in MODELS:
        raise BadSetting(f"There is no model '{name}'. The models are {quoted(MODELS, len(MODELS))}.")
    return MODELS[name]


def default_model(task: str) -> str:
    return next(name for name, model in MODELS.items() if model.task == task)


def best_model(task: str, rows: int, settings: Collection[str] = ()) -> str:
    """The best installed model that suits so many rows and has these settings."""
    name = NEURAL_DEFAULTS.get(task)
    if (
        name
        and extra.by_default()
        and rows <= MOST_NEURAL_DEFAULT_ROWS
        and {*settings} <= {*setting_names(name)}
    ):
        return name
    return default_model(task)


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
