"""Marking a report or comment as dealt with."""

from django import forms

from studies.web.forms import IdField


class MarkForm(forms.Form):
    note = IdField()
    handled = forms.BooleanField(required=False)
