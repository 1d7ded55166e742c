"""Launching, revising and planning a round in the browser."""

from typing import Any, TypeVar

from agreement.analysis.options import from_query
from crowd.recruitment.pay import cents_of
from planning.options import Rates
from studies.errors import Refusal
from studies.web.pages import Page

Chosen = TypeVar("Chosen", bound=Rates)


class PricedPage(Page):
    def rates(self, model: type[Chosen]) -> tuple[Chosen, dict[str, Any]]:
        """What the query asks for, and what its form shows. What cannot be read is said, and left at its default."""
        entered = {
            name: self.typed(name) for name in (*model.model_fields, "hourly") if name != "hourly_cents"
        }
        fields = dict(entered)
        try:
            if hourly := fields.pop("hourly"):
                fields["hourly_cents"] = str(cents_of(hourly))
            return from_query(model, fields), {"entered": entered}
        except Refusal as refusal:
            return model(), {"entered": entered, "misread": refusal}
