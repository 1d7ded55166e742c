"""The queries that change what a plan aims at, and the time and pay that it reckons with."""

from collections.abc import Mapping
from typing import Any, TypeVar

from django import forms

from crowd.recruitment.forms import AmountField
from crowd.recruitment.pay import decimal
from planning.options import Aim, Rates
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.web.forms import cleaned
from studies.web.options import filled, option, schemas_of

Chosen = TypeVar("Chosen", bound=Rates)


class RatesForm(forms.Form):
    hourly = AmountField(schemas_of(Rates)["hourly_cents"], label="Pay per hour", required=False)
    seconds = option(Rates, "seconds", "Seconds per unit")
    refusal: Refusal | None = None

    def read(self, model: type[Chosen]) -> Chosen:
        """A query that cannot be read gives the defaults, and `refusal` says why."""
        try:
            fields = dict(cleaned(self))
            fields["hourly_cents"] = fields.pop("hourly")
            return validated(model, filled(fields))
        except Refusal as refusal:
            self.refusal = refusal
            return model()

    def show_assumptions(self, priced: Mapping[str, Any]) -> None:
        """An empty field shows what the estimate or plan has taken in its place."""
        wage, pace = priced["wage"], priced["pace"]
        self["hourly"].label += f", {wage.currency}"
        assumed = {**priced, "hourly": decimal(wage.hourly_cents), "seconds": f"{pace.seconds:.1f}"}
        for name, field in self.fields.items():
            field.widget.attrs["placeholder"] = assumed[name]


class AimForm(RatesForm):
    target = option(Aim, "target", "Target reliability")
    items = option(Aim, "items", "Items")
    field_order = ["target", "items"]
