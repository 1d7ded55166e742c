"""What goes into a release, why one is retracted, and which one it is compared with."""

from functools import cache, partial
from typing import Any

from django import forms
from django.utils.html import format_html

from gold.licences import LICENCES, find_licence
from gold.options import ReleaseOptions, Splits
from gold.releases.actions import LONGEST_REASON
from gold.releases.preview import preview_release
from gold.releases.queries import known_attributes
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.models import Round, Study
from studies.web.forms import IdField, MultilineField
from studies.web.options import BoxesField, MenuField, filled, option, schemas_of

CARRIED_OVER = ("columns", "seed", "creator", "url")
PREVIEWED = ("rounds", "columns", "attributes", "names", "free_text", "min_group")
NO_ROUND = "Choose at least one round."
GROUPS = {"": "Near-duplicates"} | {one: f"Each {one} too" for one in schemas_of(Splits)["group_by"]["enum"]}


class ReleaseForm(forms.Form):
    """Gives the keys of `ReleaseOptions`."""

    rounds = BoxesField()
    split = forms.BooleanField(label="Split into train, validation and test", required=False)
    validation = option(Splits, "validation", "Validation share")
    test = option(Splits, "test", "Test share")
    group_by = option(Splits, "group_by", "Keep together", choices=GROUPS)
    seed = option(ReleaseOptions, "seed", "Seed")
    redraw = option(Splits, "redraw", "Draw afresh, although items may leave their earlier split")
    ids_only = forms.BooleanField(label="Leave out the texts: ids only", required=False)
    no_models = forms.BooleanField(label="Leave out the table of models’ labels", required=False)
    columns = BoxesField()
    names = option(ReleaseOptions, "names", "Publish imported annotators’ and curators’ names")
    free_text = option(ReleaseOptions, "free_text", "Publish free text: typed answers, reasons and notes")
    attributes = BoxesField()
    min_group = option(
        ReleaseOptions,
        "min_group",
        "Smallest group (min_group)",
        help_text="Values that pick out fewer people are left empty. Lower it only for data that is public already.",
    )
    creator = option(ReleaseOptions, "creator", "Authors")
    license = MenuField(
        label="Licence",
        choices={"": "None stated", **{one.id: one.title for one in LICENCES}, "other": "Another…"},
    )
    other_license = option(ReleaseOptions, "license", "The licence’s name and web address")
    url = option(
        ReleaseOptions,
        "url",
        "Where it will be published",
        {"placeholder": "https://"},
        widget=forms.URLInput,
    )
    notes = MultilineField(
        label="Notes for the dataset card", required=False, strip=False, widget=forms.Textarea({"rows": 2})
    )

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(**options)
        # Every participant is read for these, which a preview can do without.
        self.study, self.known_attributes = study, cache(partial(known_attributes, study))
        rounds = study.rounds.exclude(opened=None)
        self.fields["rounds"].widget.choices = {round.slug: _round_label(round) for round in rounds}
        self.fields["columns"].widget.choices = {
            name: f"Include the column “{name}”" for name in study.item_columns
        }
        self.fields["attributes"].widget.choices = lambda: [
            (name, f"Publish the attribute “{name}”") for name in self.known_attributes()
        ]
        if not self.is_bound:
            last = study.releases.first()
            self.initial = self._as_before(last.manifest["options"]) if last else {}
            self.initial["rounds"] = [round.slug for round in rounds]

    def clean(self) -> dict[str, Any]:
        fields = filled(self.cleaned_data)
        if not fields.get("rounds"):
            raise forms.ValidationError(NO_ROUND)
        chosen = {name: fields.get(name) for name in ReleaseOptions.model_fields}
        if chosen["license"] == "other":
            chosen["license"] = fields.get("other_license", "other")
        splits = {name: fields.get(name) for name in Splits.model_fields}
        chosen["model_labels"] = not fields["no_models"]
        return chosen | {"texts": not fields["ids_only"], "splits": splits if fields["split"] else None}

    def preview(self) -> dict[str, Any]:
        """What these choices would publish about people, whatever is wrong with the form's other fields."""
        chosen = filled({name: self[name].value() for name in PREVIEWED})
        if not chosen.get("rounds"):
            return {"refusal": NO_ROUND}
        try:
            options = validated(ReleaseOptions, chosen | {"texts": not self["ids_only"].value()})
        except Refusal as refusal:
            return {"refusal": refusal}
        return vars(preview_release(self.study, options))

    def _as_before(self, options: dict[str, Any]) -> dict[str, Any]:
        """The last release's choices. Names, free text and small groups are never published by habit."""
        licence = find_licence(options["license"])
        return {
            **{key: options[key] for key in CARRIED_OVER},
            **(options["splits"] or {}),
            "split": bool(options["splits"]),
            "redraw": False,
            "ids_only": not options["texts"],
            "no_models": not options.get("model_labels", True),
            "attributes": [name for name in options["attributes"] if name in self.known_attributes()],
            "license": licence.id,
            "other_license": licence.title if licence.id == "other" != licence.title else "",
        }


class RetractionForm(forms.Form):
    reason = forms.CharField(max_length=LONGEST_REASON)


class OtherReleaseForm(forms.Form):
    def __init__(self, query: Any) -> None:
        super().__init__(query)
        self.fields["with"] = IdField()


def _round_label(round: Round) -> str:
    if round.state == Round.State.CLOSED:
        return round.title
    return format_html('{} <span class="hint">is still {}</span>', round.title, round.state)
