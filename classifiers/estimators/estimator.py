"""What every model provides."""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any, ClassVar, Self, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from sklearn.base import BaseEstimator, ClassifierMixin

from classifiers.estimators.errors import rows_have
from classifiers.estimators.examples import Examples, Reader
from classifiers.estimators.recipe import Progress, Recipe, Row, Rows, silent

Positive = Annotated[float, Field(ge=1e-4, le=1e4)]


class Stored:
    """May be part of a saved model. Its attributes are JSON values, arrays and other `Stored` objects.

    A class declares the name that it is `stored_as`, and the attributes that it `keeps` beside its bases' and
    its settings. Those strings are the saved format (`storage.FORMAT_VERSION`), and nothing else can be saved.
    """

    CLASSES: ClassVar[dict[str, type]] = {}
    stored_as: ClassVar[str]
    keeps: ClassVar[set[str]]

    def __init_subclass__(cls, stored_as: str = "", keeps: str = "") -> None:
        super().__init_subclass__()
        cls.stored_as = stored_as
        cls.keeps = set(keeps.split()).union(*(getattr(base, "keeps", ()) for base in cls.__bases__))
        if stored_as and Stored.CLASSES.setdefault(stored_as, cls) is not cls:
            raise TypeError(f"Two classes are stored as {stored_as}.")


@dataclass
class NetworkWeights:
    """A network's arrays, which are saved as safetensors."""

    tensors: dict[str, np.ndarray]


@dataclass
class Predictions:
    predicted: np.ndarray
    confidence: np.ndarray
    more: dict[str, list[Any]] = field(default_factory=dict)
    probabilities: np.ndarray | None = None
    """Rows × labels, where the model has worked them out on the way."""


@dataclass_transform(eq_default=False, kw_only_default=True)
@dataclass(eq=False, repr=False, kw_only=True)
class Estimator(Stored, BaseEstimator):
    """A scikit-learn estimator whose X is a list of rows, and a dataclass whose fields are its settings."""

    self_trains: ClassVar[bool] = False
    """Whether it can learn from texts that it labelled itself."""
    needs_unlabelled: ClassVar[bool] = False
    """Whether it learns from unlabelled rows in a way of its own, `fit_with`."""
    adapts: ClassVar[bool] = False
    """Whether the unlabelled rows may be on other targets than the examples."""
    needs_labels: ClassVar[bool] = True
    does_without_encoder: ClassVar[bool] = False
    """Whether it reads n-grams alone where no encoder is at hand."""

    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0

    def __init_subclass__(cls, **stored: str) -> None:
        super().__init_subclass__(**stored)
        dataclass(cls, eq=False, repr=False, kw_only=True)
        cls.keeps |= {setting.name for setting in fields(cls)}

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        raise NotImplementedError

    def fit_with(self, examples: Examples, pool: Rows, recipe: Recipe, progress: Progress) -> list[Row]:
        """Fit, and return those of the unlabelled `pool` that it labelled and learned from."""
        raise NotImplementedError

    def reader(self) -> Reader | None:
        """How rows become its examples, if not as for the other models of its task."""
        return None

    def settle(self, examples: Examples) -> None:
        """Fill in the settings that were left to depend on the data. This never trains."""

    def can_fetch(self) -> bool:
        """Download what training will need, and say whether that worked."""
        return True

    def read_ahead(self, rows: Rows, progress: Progress) -> None:
        """Do the slow part of answering these rows, so that it shows progress and can be cancelled."""

    def answer(self, rows: Rows) -> Predictions:
        raise NotImplementedError

    def predict(self, rows: Rows) -> np.ndarray:
        return self.answer(rows).predicted

    def inputs(self) -> list[str]:
        """The columns that a row must have to be answered."""
        return ["text"]

    def optional_inputs(self) -> list[str]:
        """The columns that say whose answer is wanted, once it is fitted."""
        return []

    def group_names(self) -> list[str]:
        """The groups of people that it can answer for."""
        return []

    def training_columns(self) -> list[str]:
        """The columns that are learned from and never read in answering, apart from the label."""
        return []

    def fit_warnings(self) -> list[str]:
        return []

    def warnings(self, rows: Rows) -> list[str]:
        """Where answering these rows takes a fallback."""
        return []

    def ablations(self) -> dict[str, dict[str, Any]]:
        """For each feature set in use, the settings that switch it off."""
        return {}

    def telling_features(self, count: int) -> list[dict[str, Any]]:
        """`{target, label, features: [{set, feature, weight}]}`, for models that weigh features."""
        return []


class Classifier(ClassifierMixin, Estimator, keeps="classes_"):
    def learn_classes(self, y: ArrayLike) -> np.ndarray:
        """Set `classes_`, and return the labels as indices into it."""
        self.classes_, codes = np.unique(np.asarray(y, dtype=str), return_inverse=True)
        return codes

    def predict_proba(self, rows: Rows) -> np.ndarray:
        raise NotImplementedError

    def answer(self, rows: Rows) -> Predictions:
        probabilities = self.predict_proba(rows)
        likeliest = self.classes_[probabilities.argmax(axis=1)]
        return Predictions(likeliest, probabilities.max(axis=1), probabilities=probabilities)


def lack_text(rows: Rows) -> np.ndarray:
    return np.array([not row["text"].strip() for row in rows], dtype=bool)


def empty_text_warnings(rows: Rows, so: str = "the answer is a guess from the training data") -> list[str]:
    empty = int(lack_text(rows).sum())
    return [f"{rows_have(empty)} no text; {so}."] if empty else []
