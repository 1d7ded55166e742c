"""Finding participants, and excluding or withdrawing one."""

from typing import Any

from django import forms

from crowd.participants.actions import LONGEST_REASON
from crowd.participants.queries import VIEWS
from studies.models import Round
from studies.web.options import MenuField


class ParticipantFilterForm(forms.Form):
    q = forms.CharField(
        required=False,
        widget=forms.SearchInput(
            {"class": "wide", "aria-label": "Name or pseudonym", "placeholder": "Name or pseudonym"}
        ),
    )
    view = MenuField(
        choices={"": "Everyone"} | {view: view.capitalize() for view in VIEWS},
        widget=forms.Select({"aria-label": "Who"}),
    )
    round = MenuField(widget=forms.Select({"aria-label": "Round"}))

    def __init__(self, query: Any, rounds: list[Round]) -> None:
        super().__init__(query)
        self.fields["round"].widget.choices = {"": "All rounds"} | {one.slug: one.title for one in rounds}


class LimitsForm(forms.Form):
    round = forms.CharField()


class ExclusionForm(forms.Form):
    reason = forms.CharField(
        max_length=LONGEST_REASON,
        help_text="Releases give only a category, unless an owner chooses to publish free text.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )


class WithdrawalForm(forms.Form):
    confirm = forms.CharField(
        label="Pseudonym", widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"})
    )
