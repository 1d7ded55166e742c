"""The order in which a model's labels are listed."""

from django import forms


class LabelOrderForm(forms.Form):
    sure = forms.ChoiceField(
        choices={"": "In order", "least": "Least sure", "most": "Surest"}, required=False
    )
