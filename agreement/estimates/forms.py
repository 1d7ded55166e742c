"""The choices on the page of estimates."""

from typing import Any

from django import forms

from agreement.estimates.actions import named_labellers
from agreement.estimates.options import EstimateOptions
from agreement.labellers.queries import labelled_variable, labelled_variables
from agreement.stats.estimates.periods import PERIODS
from studies.documents.reading import validated
from studies.models import Round
from studies.schema.sampling import MOST_DRAWN, Sampling
from studies.web.forms import cleaned
from studies.web.options import MenuField, NumberField, filled, option

NO_MODEL = "-"
WIDEST_POINTS = 50
DESIGNS = {
    "simple": "Simple",
    "proportional": "Proportional by column",
    "equal": "Equal by column",
    "unsure": "More if a model is unsure",
    "rare": "More of rare labels",
}


def _columns(round: Round) -> dict[str, str]:
    """Whether all items lack a topic or a target is known only by reading them all, so the first speak for them."""
    first = list(round.study.items.values("topic", "target")[:200])
    names = [name for name in ("topic", "target") if any(item[name] for item in first)]
    return {name: name for name in [*names, *round.study.item_columns]}


class MarginField(NumberField):
    """Takes a precision as the page writes it, such as ±3 or 3%."""

    def to_python(self, value: Any) -> Any:
        return super().to_python(value and value.removesuffix("points").strip("±% "))


class EstimateViewForm(forms.Form):
    question = MenuField(label="Question")
    model = MenuField(label="Model")
    by = MenuField(label="Break down by")
    period = MenuField(
        label="If it holds dates", choices={"": "Each value"} | {one: f"By {one}" for one in PERIODS}
    )
    split = forms.CharField(
        label="Or split at a date", required=False, widget=forms.DateInput({"type": "date"})
    )
    margin = MarginField(label="Another precision, ± points", required=False)
    random = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def __init__(self, round: Round, data: Any) -> None:
        super().__init__(data, auto_id="view-%s")
        self.variable = labelled_variable(round, data.get("question", ""))
        self.questions, self.models = labelled_variables(round), named_labellers(round, self.variable.key)
        self.fields["question"].widget.choices = {one.key: one.key for one in self.questions}
        self.fields["model"].widget.choices = {name: name for name in self.models} | {NO_MODEL: "None"}
        self.columns = _columns(round)
        self.fields["by"].widget.choices = {"": "Nothing"} | self.columns
        if self.variable.level != "nominal":
            self.fields["margin"].label = "Another precision, ± on the scale"

    def clean_margin(self) -> float | None:
        margin: float | None = self.cleaned_data["margin"]
        if margin is not None and margin <= 0:
            raise forms.ValidationError("Enter a number above 0.")
        if margin and margin > WIDEST_POINTS and self.variable.level == "nominal":
            raise forms.ValidationError(f"Enter at most {WIDEST_POINTS} points.")
        return margin

    def options(self) -> EstimateOptions:
        """A mistyped precision is marked at its field, and does not hide the estimates."""
        return validated(
            EstimateOptions, self.cleaned_data if set(self.errors) == {"margin"} else cleaned(self)
        )

    def clean(self) -> dict[str, Any]:
        """As `EstimateOptions`. A model that was chosen for another question gives way to this one's."""
        given = filled(self.cleaned_data)
        model, margin = given.get("model"), given.get("margin")
        return {
            "question": self.variable.key,
            "model": "" if model == NO_MODEL else model if model in self.models else None,
            "by": given.get("by", ""),
            "period": given.get("split") or given.get("period", "") if "by" in given else "",
            "margin": margin / 100 if margin and self.variable.level == "nominal" else margin,
            "declared_random": given.get("random", False),
        }


class SamplePlanForm(forms.Form):
    size = option(Sampling, "size", "Items to draw", required=True)
    design = option(Sampling, "design", "Design", choices=DESIGNS)
    column = MenuField(label="Column, if by a column")
    model = MenuField(label="Model, if by a model")

    def __init__(self, round: Round, **options: Any) -> None:
        super().__init__(initial=round.document.get("sample"), **options)
        models = (
            [one.name for one in named_labellers(round, "").values()] if labelled_variables(round) else []
        )
        self.fields["column"].widget.choices = {"": "None"} | _columns(round)
        self.fields["model"].widget.choices = {"": "The newest"} | {name: name for name in models}

    def clean(self) -> dict[str, Any]:
        given = filled(self.cleaned_data)
        used = {"proportional": "column", "equal": "column", "unsure": "model", "rare": "model"}
        if used.get(given.get("design", "")) == "column" and "column" not in given:
            self.add_error("column", "Choose the column that this design goes by.")
        return {
            key: given[key] for key in ("size", "design", used.get(given.get("design", ""))) if key in given
        }


class DrawMoreForm(forms.Form):
    count = forms.IntegerField(label="Items to draw", min_value=1, max_value=MOST_DRAWN)
