from django import forms


class DeleteForm(forms.Form):
    confirm = forms.CharField(
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "required": True}),
    )
