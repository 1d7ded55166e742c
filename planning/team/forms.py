"""Giving items to a coder, and moving their work."""

from typing import Any

from django import forms

from planning.team.queries import CoderStanding
from studies.web.forms import IdField, MultilineField


class QuestionForm(forms.Form):
    question = forms.CharField(required=False)


class CoderForm(forms.Form):
    coder = IdField()


class GiveForm(forms.Form):
    coder = IdField(label="Coder", widget=forms.Select)
    items = MultilineField(
        label="Item ids, one a line",
        help_text="They come next for this coder. An item that has no place left gets one more judgment.",
        widget=forms.Textarea({"rows": 3}),
    )

    def __init__(self, coders: list[CoderStanding], **options: Any) -> None:
        super().__init__(**options)
        self.fields["coder"].widget.choices = [(one.coder, one.name) for one in coders]


class MoveForm(forms.Form):
    coder = IdField(label="From", widget=forms.Select)
    to = IdField(label="To", required=False, widget=forms.Select)
    units = forms.IntegerField(
        label="How many units (optional)",
        required=False,
        min_value=1,
        help_text="Leave it empty to move all.",
    )

    def __init__(self, coders: list[CoderStanding], **options: Any) -> None:
        super().__init__(**options)
        busiest = sorted(coders, key=lambda one: -(one.left or 0))
        self.fields["coder"].widget.choices = [(one.coder, one.name) for one in busiest]
        self.fields["to"].widget.choices = [
            ("", "All the others"),
            *((one.coder, one.name) for one in coders),
        ]
