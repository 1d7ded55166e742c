"""What a researcher can ask of training, evaluation, prediction and a model as an annotator."""

from pydantic import Field, JsonValue

from classifiers.estimators.recipe import EvaluationPlan, FeatureSet, Recipe
from studies.documents.section import Key, Section, Slug

MOST_ROWS = 1000
MOST_UNITS = 20_000
ID_LIMIT = 10**18


class EvaluationOptions(Section):
    folds: int = Field(EvaluationPlan.folds, ge=2, le=100, description="The folds of the cross-validation.")
    group: Key | None = Field(None, description="A column: hold out each of its values in turn, not folds.")
    test: bool = Field(False, description="Score on the release's test split, not on folds.")
    cross_target: bool = Field(False, description="Train on each target, and test on the others.")
    ablation: bool = Field(False, description="Leave out each feature set in turn.")
    learning_curve: bool = Field(False, description="Would more labels help?")
    compare: int | None = Field(
        None, ge=1, lt=ID_LIMIT, description="The id of a model of the same data, for a paired test."
    )


class SelfTraining(Section):
    threshold: float = Field(Recipe.threshold, ge=0, le=1, description="The least confidence.")
    cap: int = Field(Recipe.cap, ge=1, le=100_000, description="The most items per target and label.")


class TrainingOptions(Section):
    release: int | None = Field(None, ge=1, lt=2**31, description="Its number. By default the latest.")
    round: Slug | None = Field(None, description="By default the first that can be learned from.")
    label: Key | None = Field(
        None,
        description="The column to predict, such as `QUESTION.label`, `QUESTION.labels` or `QUESTION.mean`. "
        "By default the main one.",
    )
    model: Key | None = Field(
        None, description="A name from `estimators/`. By default the best for the data."
    )
    features: list[FeatureSet] | None = Field(None, max_length=50, description="By default the model's own.")
    lexicons: list[Key] = Field(default_factory=list, max_length=50, description="Names of uploaded ones.")
    reference: Key | None = Field(None, description="The name of an uploaded reference corpus.")
    columns: list[Key] = Field(
        default_factory=list,
        max_length=50,
        description="Other questions' labels, or item columns, as features.",
    )
    specific: list[Key] = Field(
        default_factory=list, max_length=200, description="Columns with the stances on specific targets."
    )
    settings: dict[str, JsonValue] = Field(default_factory=dict, description="The model's further settings.")
    seed: int = Field(0, ge=0, lt=2**32, description="Fixes whatever is random.")
    self_training: SelfTraining | None = Field(None, description="Also learn from the unlabelled items.")
    evaluation: EvaluationOptions = Field(default_factory=lambda: EvaluationOptions.model_validate({}))


class PredictionRows(Section):
    rows: list[dict[str, str]] = Field(
        max_length=MOST_ROWS,
        description="Each has the model's `inputs`, such as `text`, and perhaps `target`. "
        "For `per-annotator` it may have `annotator` or `group`.",
    )
    probabilities: bool = Field(False, description="Add `probability:LABEL` for each label.")


class EndpointOptions(Section):
    temperature: float | None = Field(
        None,
        ge=0,
        le=2,
        description="For a connected model. By default none is sent, since some models refuse one. "
        "Replies are kept apart by temperature.",
    )
    structured: bool = Field(
        True,
        description="Ask for replies that fit the answer's schema. An endpoint that declines is asked without.",
    )
    max_tokens: int | None = Field(
        None,
        ge=1,
        le=200_000,
        description="The longest reply, thinking included. By default the endpoint's own limit.",
    )
    resend_unknown: bool = Field(
        False, description="Send again the requests whose outcome is unknown. They may be paid for twice."
    )
    resend_unusable: bool = Field(
        False,
        description="Send again the requests whose stored reply holds no answer. They are paid for again.",
    )

    def for_endpoint(self) -> dict[str, JsonValue]:
        """As a job keeps them."""
        return self.model_dump(include=set(EndpointOptions.model_fields))

    def title_of(self, name: str) -> str:
        return name if self.temperature is None else f"{name}, temperature {self.temperature:g}"


class RunOptions(EndpointOptions):
    model: str = Field(max_length=300, description="A key from the round's `model-annotators/choices/`.")
    sample: int | None = Field(
        None, ge=1, le=MOST_UNITS, description="Only so many units, drawn at random. By default all."
    )
    seed: int = Field(0, ge=0, lt=2**31, description="With one seed, a larger sample holds the smaller.")
    judged_only: bool = Field(False, description="Only units that people have answered.")


class StartOptions(RunOptions):
    requests: int = Field(
        0, ge=0, description="The most requests that the run may make, as its estimate has counted them."
    )


class CorpusOptions(EndpointOptions):
    model: str = Field(
        "bundled:ngrams",
        max_length=300,
        description="A key from the round's `labellers/choices/`. The default learns from the round's answers.",
    )
    question: str = Field("", max_length=200, description="Its key. By default, the round's first.")


class AllowedLabelling(CorpusOptions):
    requests: int = Field(
        0, ge=0, lt=2**31, description="The most requests that a connected model may get. Then it stops."
    )
    read_again: bool = Field(
        False,
        description="Send nothing, and only read a connected model's stored replies about unlabelled items.",
    )
