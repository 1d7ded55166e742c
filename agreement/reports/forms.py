"""A report's options, and the queries that choose what of it is shown."""

from typing import Any
from urllib.parse import quote, unquote

from django import forms

from agreement.analysis.options import ChartOptions, ReportOptions, Shares
from agreement.reports.rounds import attribute_values, attributes_of, comparable_rounds
from studies.attribute_names import AttributeNames
from studies.models import Round
from studies.web.options import MenuField, NumberField, option

MOST_VALUES = 20
SHARE = "share/"
CORRECTIONS = {"holm": "Holm", "bonferroni": "Bonferroni"}


class ReportViewForm(forms.Form):
    question = forms.CharField(required=False)
    threshold = option(ChartOptions, "threshold", "Threshold")


class TableViewForm(forms.Form):
    search = forms.CharField(required=False)
    sort = forms.CharField(required=False, strip=False)


class PercentField(NumberField):
    default_error_messages = {"invalid": "The share must be a number of percent."}
    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def to_python(self, value: Any) -> Any:
        return super().to_python(value and value.strip().removesuffix("%"))


class ReportForm(forms.Form):
    """Gives only the options that were sent, since the others keep the values that the last report had."""

    group_by = MenuField(label="Compare groups by")
    compare_with = MenuField(label="Correlate or join with")
    seed = option(ReportOptions, "seed", "Random seed")
    min_share = option(ReportOptions, "min_share", "Share that a majority needs")
    correction = option(ReportOptions, "correction", "Correction for many tests", choices=CORRECTIONS)
    surplus = MenuField(label="Surplus answers", choices=[(False, "Leave them out"), (True, "Count them")])

    def __init__(self, round: Round, **options: Any) -> None:
        super().__init__(**options)
        attributes, others = attributes_of(round), {one.slug: one.title for one in comparable_rounds(round)}
        self.fields["group_by"].widget.choices = {"": "Nothing"} | {name: name for name in attributes}
        self.fields["compare_with"].widget.choices = {"": "No other round"} | others
        # A group may have lost its last member since the page was loaded. What was typed for it still counts.
        self.fields |= {name: PercentField(required=False) for name in self.data if name.startswith(SHARE)}
        weighable = round.kind.shape.traits.can_be_weighted
        self.shares = self._add_shares(round, attributes) if weighable and attributes else []

    def clean(self) -> dict[str, Any]:
        sent = {name: value for name, value in self.cleaned_data.items() if name in self.data}
        shares = {name: sent.pop(name) for name in list(sent) if name.startswith(SHARE)}
        weights: Shares = {}
        for name, percent in shares.items():
            if percent is not None:
                attribute, _, value = name.removeprefix(SHARE).partition("/")
                weights.setdefault(unquote(attribute), {})[unquote(value)] = percent
        chosen = {name: value for name, value in sent.items() if value is not None}
        return chosen | {"weights": weights} if shares else chosen

    def _add_shares(self, round: Round, attributes: list[str]) -> list[tuple[str, list[forms.BoundField]]]:
        """For each attribute with a few values, its question and a field for each value."""
        names, groups = AttributeNames(round.study), []
        for attribute, known in attribute_values(round, attributes).items():
            own = self.initial.get("weights", {}).get(attribute, {})
            spelled = {value.casefold(): value for value in [*sorted(set(known.values())), *own]}
            if not own and not 1 < len(spelled) <= MOST_VALUES:
                continue
            scale = 100 if sum(own.values()) < 2 else 1
            fields = {
                f"{SHARE}{quote(attribute, safe='')}/{quote(value)}": PercentField(
                    label=f"{names.answer(attribute, value)}, %",
                    initial=f"{scale * own[value]:g}" if value in own else None,
                    required=False,
                )
                for value in spelled.values()
            }
            self.fields |= fields
            groups.append((names.question(attribute), [self[name] for name in fields]))
        return groups
