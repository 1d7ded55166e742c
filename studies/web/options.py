"""Form fields for the options that pages share with the API. Type, bounds and default come from the pydantic model."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django import forms
from pydantic import BaseModel


class MenuField(forms.ChoiceField):
    """Offers its choices, and leaves any other to the action, which can say what has become of it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def valid_value(self, value: str) -> bool:
        return True


class BoxesField(MenuField, forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple


class NumberField(forms.FloatField):
    """Takes a decimal comma too. It is a text box, since a browser's number box may drop the comma unseen."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def to_python(self, value: Any) -> Any:
        return super().to_python(value and value.replace(",", "."))

    def prepare_value(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value


@cache
def schemas_of(model: type[BaseModel]) -> dict[str, dict[str, Any]]:
    return {name: _without_null(one) for name, one in model.model_json_schema()["properties"].items()}


def option(model: type[BaseModel], name: str, label: str, attrs: Any = (), **more: Any) -> forms.Field:
    """The field for one of the model's. `attrs` are its control's HTML attributes."""
    field = schema_field(schemas_of(model)[name], label=label, **more)
    field.widget.attrs.update(attrs)
    return field


def schema_field(schema: dict[str, Any], **more: Any) -> forms.Field:
    """The field for a JSON schema. It may be left empty, and `filled` then leaves the option at its default."""
    schema = _without_null(schema)
    more = {"required": False, "initial": schema.get("default"), **more}
    if "enum" in schema:
        return forms.ChoiceField(**{"choices": {value: value for value in schema["enum"]}, **more})
    if schema.get("type") == "boolean":
        return forms.BooleanField(**more)
    if schema.get("type") not in ("integer", "number"):
        return forms.CharField(max_length=schema.get("maxLength"), **more)
    # A browser knows no open bound on a fraction, so the model refuses the bound itself.
    field_class, step = (forms.IntegerField, 1) if schema["type"] == "integer" else (NumberField, 0)
    least = schema["exclusiveMinimum"] + step if "exclusiveMinimum" in schema else schema.get("minimum")
    most = schema["exclusiveMaximum"] - step if "exclusiveMaximum" in schema else schema.get("maximum")
    return field_class(min_value=least, max_value=most, **more)


def filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "")}


def _without_null(schema: dict[str, Any]) -> dict[str, Any]:
    kinds = [one for one in schema.get("anyOf", ()) if one != {"type": "null"}]
    return schema | kinds[0] if len(kinds) == 1 else schema
