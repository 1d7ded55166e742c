from django import forms

from studies.web.forms import MultilineField


class WaiveForm(forms.Form):
    group = MultilineField(required=False, strip=False)
