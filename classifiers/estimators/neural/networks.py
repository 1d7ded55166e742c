"""What the classifiers with a trained network share."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from classifiers.estimators.errors import quoted, rows_have
from classifiers.estimators.estimator import Classifier, empty_text_warnings
from classifiers.estimators.folds import inner_splits
from classifiers.estimators.models.learners import USUAL_SLOPE, Calibration
from classifiers.estimators.models.stance import Majority
from classifiers.estimators.models.targets import FEWEST_PER_TARGET, by_target, target_name
from classifiers.estimators.neural.schedule import Lesson, Schedule
from classifiers.estimators.recipe import Progress, Rows, silent

if TYPE_CHECKING:
    from classifiers.estimators.neural.backend.classifying import Network

HELD_BACK = 10
"""One example in so many decides when to stop, and calibrates the confidence."""
MOST_TARGET_LAYERS = 200


class NetworkClassifier(
    Classifier, Schedule, keeps="best_epoch_ calibration_ layout_ majority_ targets_ weights_"
):
    """One network for all targets. A target with enough examples adds an output layer of its own."""

    self_trains = True
    reads_target: ClassVar[bool] = True

    def new_network(self, rows: Rows) -> "Network":
        """Untrained. Sets `layout_`, from which `empty_network` builds the like without any download."""
        raise NotImplementedError

    def empty_network(self) -> "Network":
        raise NotImplementedError

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        self.learn(self.lesson(rows, y), progress)
        return self

    def lesson(self, rows: Rows, y: ArrayLike) -> Lesson:
        codes = self.learn_classes(y)
        self.majority_ = Majority().fit(rows, y)
        sizes = {target: len(indices) for target, indices in by_target(rows).items()}
        largest = sorted(sizes, key=lambda target: -sizes[target])[:MOST_TARGET_LAYERS]
        self.targets_ = [
            target for target in largest if len(sizes) > 1 and sizes[target] >= FEWEST_PER_TARGET
        ]
        self.layout_: dict[str, Any] = {}
        kept, held = inner_splits(codes, self.seed, HELD_BACK)[0]
        taught, shares = [rows[index] for index in kept], np.eye(len(self.classes_))[codes[kept]]
        return Lesson(taught, shares, [rows[index] for index in held], codes[held], self.targets_)

    def learn(self, lesson: Lesson, progress: Progress, **options: Any) -> None:
        from classifiers.estimators.neural.backend.classifying import teach

        progress(0, "Loading the network")
        self.weights_, self.best_epoch_, logits = teach(self.new_network, lesson, self, progress, **options)
        self.calibration_ = Calibration(logits / USUAL_SLOPE, lesson.held_codes)

    def predict_proba(self, rows: Rows) -> np.ndarray:
        from classifiers.estimators.neural.backend.classifying import ask

        logits = ask(self.empty_network, len(self.classes_), self.targets_, self.weights_, rows)
        return self.majority_.where_no_text(rows, self.calibration_.probabilities(logits / USUAL_SLOPE))

    def fit_warnings(self) -> list[str]:
        if self.best_epoch_ < self.epochs:
            return []
        return [f"The last of {self.epochs} epochs was the best, so more 'epochs' may help."]

    def warnings(self, rows: Rows) -> list[str]:
        warnings, known = [], self.majority_.shares_
        unseen = [own for target, own in by_target(rows).items() if target and target not in known]
        if unseen and set(known) != {""}:
            how = "reads its name" if self.reads_target else "goes by the text alone"
            warnings.append(
                f"{rows_have(sum(map(len, unseen)))} a target that was not in the training data "
                f"({quoted(target_name(rows, own) for own in unseen)}); the model {how}."
            )
        return warnings + empty_text_warnings(rows)
