"""Asking what a model's answers to a round would cost, and starting them."""

from django import forms

from classifiers.options import RunOptions, StartOptions
from studies.web.options import MenuField, option


class RunForm(forms.Form):
    model = MenuField()
    sample = option(RunOptions, "sample", "Random sample", {"placeholder": "All units"})
    seed = option(RunOptions, "seed", "Seed")
    judged_only = option(RunOptions, "judged_only", "Only units that people have answered")
    resend_unknown = option(RunOptions, "resend_unknown", "Send again")


class StartRunForm(RunForm):
    requests = option(StartOptions, "requests", "Requests")
