"""What the researcher's forms have in common."""

from typing import IO, Any

from django import forms
from django.forms.renderers import TemplatesSetting

from studies.errors import Refusal

NamedFile = tuple[str, IO[bytes]]


class Renderer(TemplatesSetting):
    """`{{ form.name.as_field_group }}` gives a field with its label and its hint."""

    field_template_name = "shared/field.html"


class IdField(forms.IntegerField):
    """A row's id, within what a database can hold."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=10**18, **options)


class MultilineField(forms.CharField):
    """Browsers send a line break as two characters, though their `maxlength` counts it as one."""

    widget = forms.Textarea

    def to_python(self, value: Any) -> str | None:
        return super().to_python(value and value.replace("\r\n", "\n"))


class NamedFileField(forms.FileField):
    """Gives a `NamedFile`. An empty one passes, since whatever reads it can say better what is missing."""

    default_error_messages = {"required": "Choose a file first."}

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_empty_file=True, **options)

    def clean(self, data: Any, initial: Any = None) -> Any:
        file = super().clean(data, initial)
        return (file.name, file) if file else None


class FileForm(forms.Form):
    file = NamedFileField(label="")


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The form's values, or a refusal that names each field at fault by its label, if it has one."""
    if form.is_valid():
        return form.cleaned_data
    lines = (
        f"{form[name].label}: {message}" if name in form.fields and form[name].label else str(message)
        for name, messages in form.errors.items()
        for message in messages
    )
    raise Refusal("\n".join(lines))


def valid_fields(form: forms.BaseForm) -> dict[str, Any]:
    """For a form that reads an address's query, where a field that makes no sense counts as left out."""
    form.full_clean()
    return form.cleaned_data
