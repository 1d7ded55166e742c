"""What a network is taught, and the settings that every trained network has."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from classifiers.estimators.estimator import Estimator
from classifiers.estimators.recipe import Rows

Epochs = Annotated[int, Field(ge=1, le=1000, description="The most passes over the examples.")]
Patience = Annotated[int, Field(ge=1, le=1000, description="Stop after so many epochs without a gain.")]
Rate = Annotated[float, Field(ge=1e-7, le=1, description="It rises to this, and then falls to 0.")]
BatchSize = Annotated[int, Field(ge=2, le=1024, description="Examples per step.")]
Width = Annotated[int, Field(ge=4, le=1024, description="Units per layer.")]


class Schedule(Estimator):
    epochs: Epochs = 12
    patience: Patience = 3
    learning_rate: Rate = 2e-3
    batch: BatchSize = 32


@dataclass(frozen=True)
class Lesson:
    """`shares` gives each row's labels as a distribution. The rows from `unlabelled` are another domain's."""

    rows: Rows
    shares: np.ndarray
    held_rows: Rows
    held_codes: np.ndarray
    targets: list[str]
    """Those that get an output layer of their own."""
    unlabelled: Rows = ()
