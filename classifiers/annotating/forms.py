"""Asking what a model's answers to a round would cost, and starting them."""

from django import forms

from classifiers.options import EndpointOptions, RunOptions, StartOptions
from studies.web.forms import IdField
from studies.web.options import MenuField, option


class EndpointForm(forms.Form):
    temperature = option(EndpointOptions, "temperature", "Temperature", {"placeholder": "Left out"})
    max_tokens = option(
        EndpointOptions, "max_tokens", "Tokens in a reply", {"placeholder": "The endpoint’s limit"}
    )
    # A menu, since a link or a program that leaves out a checkbox would turn it off.
    structured = forms.TypedChoiceField(
        label="Structured output",
        choices={"True": "Where the endpoint takes it", "False": "Off"},
        coerce="True".__eq__,
        empty_value=None,
        required=False,
    )
    resend_unknown = option(EndpointOptions, "resend_unknown", "Send again where the outcome is unknown")
    resend_unusable = option(EndpointOptions, "resend_unusable", "Send again where the reply held no answer")


class RunForm(EndpointForm):
    model = MenuField()
    sample = option(RunOptions, "sample", "Random sample", {"placeholder": "All units"})
    seed = option(RunOptions, "seed", "Seed")
    judged_only = option(RunOptions, "judged_only", "Only units that people have answered")


class StartRunForm(RunForm):
    requests = option(StartOptions, "requests", "Requests")


class AnnotatorForm(forms.Form):
    annotator = IdField()
