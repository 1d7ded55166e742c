"""A model's words as the values of a round's question."""

import math
import re

from agreement.labellers.labels import Predicted
from agreement.stats.estimates.outcomes import Outcomes, as_number
from studies.judgments.cells.sets import listed_in
from studies.kinds import Variable

BETWEEN_LABELS = re.compile(r"[;,|+\n]")


class LabelSpellings:
    """Letter case, quotes and a full stop do not matter, and a label may go by the name that people see."""

    def __init__(self, variable: Variable) -> None:
        self.variable, self.outcomes = variable, Outcomes(variable.values, None, variable.names_by_value)
        self.takes_scores = variable.level != "nominal" and not any(
            math.isnan(as_number(value)) for value in variable.values
        )

    def value_of(self, said: str | list[str]) -> Predicted | None:
        """None if the question does not have it."""
        if self.variable.shape.traits.is_set:
            labels = {self.outcomes.understood(part) for part in self._parts(said)}
            return None if None in labels else [one for one in self.variable.values if one in labels]
        if isinstance(said, list):
            return None
        label = self.outcomes.understood(said)
        if not self.takes_scores:
            return label
        return None if math.isnan(score := as_number(label or said.replace(",", "."))) else score

    def _parts(self, said: str | list[str]) -> list[str]:
        if isinstance(said, list):
            return said
        if self.outcomes.understood(said) is not None:
            return [said]
        listed = listed_in(said)
        return [part for part in BETWEEN_LABELS.split(said) if part.strip()] if listed is None else listed
