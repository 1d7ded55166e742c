from django import forms

from crowd.coders.actions import LONGEST_NOTE
from studies.web.forms import IdField, MultilineField


class MarkForm(forms.Form):
    assignment = IdField()
    note = MultilineField(required=False, max_length=LONGEST_NOTE)
    remove = forms.BooleanField(required=False)
