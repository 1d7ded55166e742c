"""Replies that are described by their own type: a TypedDict, a dataclass or a pydantic model."""

from functools import cache
from typing import Any

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import ResolvedComponent
from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from rest_framework import serializers


class TypedSerializer(serializers.Serializer[Any]):
    result: Any

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return _adapter(self.result).dump_python([instance])[0]


@cache
def typed(result: type) -> type[TypedSerializer]:
    """The serializer of that type. It gives the type's fields alone, and their docstrings go into the schema."""
    return type(result.__name__, (TypedSerializer,), {"result": result})


@cache
def _adapter(result: Any) -> TypeAdapter[Any]:
    """Of a list, since pydantic takes a configuration only for a type that cannot have its own."""
    return TypeAdapter(list[result], config=ConfigDict(use_attribute_docstrings=True))


class WholeDataclasses(GenerateJsonSchema):
    """A reply has a dataclass's fields whether or not they have defaults."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return field["type"] == "dataclass-field" or super().field_is_required(field, total)


class TypedSchema(OpenApiSerializerExtension):
    target_class = TypedSerializer
    match_subclasses = True

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        result, place = self.target.result, "#/components/schemas/{model}"
        describe = _adapter(result).json_schema
        parts = describe(ref_template=place, mode="serialization", schema_generator=WholeDataclasses)["$defs"]
        whole = parts.pop(result.__name__)
        for name, part in parts.items():
            auto_schema.registry.register_on_missing(
                ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)
            )
        return whole
