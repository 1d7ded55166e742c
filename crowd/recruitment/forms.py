"""Amounts of money, the search for recruits, and invitations."""

import re
from decimal import Decimal
from typing import Any

from django import forms

from crowd.recruitment.pay import decimal
from studies.web.forms import IdField, MultilineField


class AmountField(forms.Field):
    """Money, which is typed as 1.50 or 1,50 and given in cents. `cents` is the JSON schema that bounds them."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def __init__(self, cents: dict[str, Any], **options: Any) -> None:
        super().__init__(**options)
        self.least, self.most = cents.get("minimum", 0), cents.get("maximum", 10**11)

    def to_python(self, value: str | None) -> int | None:
        if not (amount := (value or "").strip()):
            return None
        if not re.fullmatch(r"[0-9]{1,9}([.,][0-9]{1,2})?", amount):
            raise forms.ValidationError("Write the amount with a point and no sign, such as 1.50.")
        if not self.least <= (cents := int(Decimal(amount.replace(",", ".")) * 100)) <= self.most:
            raise forms.ValidationError(f"Give an amount from {decimal(self.least)} to {decimal(self.most)}.")
        return cents


class RecruitFilterForm(forms.Form):
    q = forms.CharField(required=False)
    round = forms.CharField(required=False)


class InviteesForm(forms.Form):
    names = MultilineField(
        label="Names, one a line",
        error_messages={"required": "Give at least one name."},
        help_text="Each gets a personal link that works on any device, once a round is open. Owners and curators "
        "see these names, so tell namesakes apart, as in “Anna B.”.",
        widget=forms.Textarea({"rows": 4}),
    )


class RecruitForm(forms.Form):
    recruit = IdField()
