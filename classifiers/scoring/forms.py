"""Choosing the question, the kind of coder and the two models to compare."""

from django import forms

from classifiers.scoring.options import CODERS, EPSILONS
from studies.web.options import MenuField


class ScoreForm(forms.Form):
    question = forms.CharField(required=False, widget=forms.HiddenInput)
    coders = forms.ChoiceField(
        label="The people are",
        choices={key: f"{name} (ε = {EPSILONS[key]:g})" for key, name in CODERS.items()},
        required=False,
    )
    first = MenuField(label="Compare")
    second = MenuField(label="With")
