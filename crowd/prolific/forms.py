"""Storing a Prolific token, steering the study there, and placing orders."""

from django import forms

from crowd.prolific.quotes import OrderRequest
from crowd.recruitment.forms import AmountField
from studies.web.options import option, schemas_of

UNREMEMBERED = forms.TextInput({"autocomplete": "off"})


class ProlificTokenForm(forms.Form):
    token = forms.CharField(
        label="API token",
        help_text="It is stored encrypted, and never shown again.",
        widget=forms.PasswordInput({"autocomplete": "off"}),
    )
    prolific_study = forms.CharField(
        label="Study id (optional)",
        help_text="Only if you published the study on Prolific yourself.",
        required=False,
        widget=UNREMEMBERED,
    )


class ListingForm(forms.Form):
    round = forms.CharField(required=False)


class TransitionForm(forms.Form):
    transition = forms.CharField()


class QuoteForm(forms.Form):
    """Publishing, approving and a bonus each show the fields that they need."""

    order = option(OrderRequest, "action", "Order", required=True)
    approved = forms.CharField(label="Pseudonyms to approve (optional)", required=False, widget=UNREMEMBERED)
    rewarded = forms.CharField(label="Pseudonyms (optional)", required=False, widget=UNREMEMBERED)
    reason = option(
        OrderRequest,
        "reason",
        "Reason",
        {"required": True},
        help_text="Nobody gets two bonuses for one reason.",
    )
    amount = AmountField(
        schemas_of(OrderRequest)["cents"],
        required=False,
        widget=forms.TextInput({"inputmode": "decimal", "placeholder": "1.50", "required": True}),
    )


class TotalForm(forms.Form):
    total = AmountField({})
