"""Choosing a model to label a corpus, uploading predictions, and the order in which labels are listed."""

from typing import Any

from django import forms

from agreement.labellers.options import PredictionOptions
from classifiers.annotating.forms import EndpointForm
from classifiers.options import AllowedLabelling
from studies.errors import Refusal
from studies.judgments.arguments import renamed
from studies.web.forms import IdField, MultilineField, NamedFileField
from studies.web.options import MenuField, option


class LabelOrderForm(forms.Form):
    sure = forms.ChoiceField(
        choices={"": "In order", "least": "Least sure", "most": "Surest"}, required=False
    )


class CorpusForm(EndpointForm):
    model = MenuField()
    question = forms.CharField(required=False, widget=forms.HiddenInput)
    requests = option(AllowedLabelling, "requests", "Requests to allow")
    read_again = option(AllowedLabelling, "read_again", "Only read the stored replies again")


class PredictionsForm(forms.Form):
    file = NamedFileField(label="File")
    name = option(PredictionOptions, "name", "The model’s name", {"placeholder": "From the file"})
    question = forms.CharField(required=False, widget=forms.HiddenInput)
    rename = MultilineField(
        label="Its words for the round’s labels, as in “neutral = none”",
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    skip_unknown = option(PredictionOptions, "skip_unknown", "Count any other label as unanswered")
    add = option(PredictionOptions, "add", "Add to the labels that were uploaded under this name")

    def clean_rename(self) -> dict[str, Any]:
        try:
            return renamed([line for line in self.cleaned_data["rename"].splitlines() if line.strip()])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None


class DeclarationForm(forms.Form):
    annotator = forms.CharField(label="Annotator", max_length=200)


class LabellerForm(forms.Form):
    labeller = IdField()
