"""What the researcher's forms have in common."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from studies.errors import Refusal


class Renderer(TemplatesSetting):
    """`{{ form.name.as_field_group }}` gives a field with its label, its hint and its errors."""

    field_template_name = "shared/field.html"


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The form's values, or a refusal that names each field at fault."""
    if form.is_valid():
        return form.cleaned_data
    lines = (
        f"{form[name].label}: {message}" if name in form.fields else str(message)
        for name, messages in form.errors.items()
        for message in messages
    )
    raise Refusal("\n".join(lines))
