from django import forms

from studies.web.forms import IdField, NamedFileField


class ExportForm(forms.Form):
    recruitment = forms.BooleanField(
        label="Include the recruitment table",
        help_text="It says who people are: platform ids, invited and imported annotators’ names, and payments. "
        "Without it, they go by their pseudonyms.",
        required=False,
    )


class ImportForm(forms.Form):
    file = NamedFileField(
        label="Exported study",
        help_text="A zip file of up to 500 MB.",
        widget=forms.FileInput({"accept": ".zip"}),
    )
    slug = forms.CharField(
        label="Slug (optional)",
        help_text="Its name in addresses, in small letters, digits and hyphens. "
        "By default it keeps its own, or gets a free one.",
        max_length=50,
        required=False,
        widget=forms.TextInput(
            {"pattern": r"[a-z0-9][a-z0-9_\-]*", "autocomplete": "off", "autocapitalize": "none"}
        ),
    )


class JobForm(forms.Form):
    job = IdField()
