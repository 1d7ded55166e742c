"""The study document's JSON Schema, with the settings of every installed kind."""

from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from studies.kinds import kinds
from studies.schema.arrangement import SHORTHANDS
from studies.schema.study import FORMAT_VERSION, RoundDocument, StudyDocument


class _WithShorthands(GenerateJsonSchema):
    """Admits a bare word wherever the document does: for an option, a list of one, or a round's output."""

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        described = super().function_before_schema(schema)
        return _or_word(described) if schema["function"]["function"] in SHORTHANDS else described

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        try:
            schema["cls"].model_validate("word")
        except ValidationError:
            return described
        return _or_word(described)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def document_schema() -> dict[str, Any]:
    """A round's `allOf` gives the `settings` for each `kind`, and `x-editable` marks what can be reworded."""
    models: list[type[BaseModel]] = [StudyDocument, *(kind.Settings for kind in kinds().values())]
    references, schema = models_json_schema(
        [(model, "validation") for model in models], schema_generator=_WithShorthands
    )
    definitions = schema["$defs"]
    round = definitions[RoundDocument.__name__]
    round["properties"]["kind"]["enum"] = list(kinds())
    round["properties"]["settings"] = {"type": "object", "description": "The kind's own settings."}
    round["allOf"] = [
        {
            "title": kind.title,
            "x-shape": kind.shape.value,
            "if": {"properties": {"kind": {"const": name}}, "required": ["kind"]},
            "then": {
                "properties": {"settings": references[kind.Settings, "validation"]},
                "required": ["settings"] if _needs_keys(kind.Settings) else [],
            },
        }
        for name, kind in kinds().items()
    ]
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        **definitions.pop(StudyDocument.__name__),
        "title": f"Standpoint study document, version {FORMAT_VERSION}",
        "$defs": definitions,
    }


def _needs_keys(settings: type[BaseModel]) -> bool:
    return any(field.is_required() for field in settings.model_fields.values())


def _or_word(described: JsonSchemaValue) -> JsonSchemaValue:
    return {**described, "type": [described["type"], "string"]}
