"""Request bodies, read with the limits of `studies.documents.reading`."""

from collections.abc import Mapping
from typing import IO, Any

from rest_framework.parsers import BaseParser

from studies.documents.reading import MAX_BYTES, read_json, read_yaml


class JsonParser(BaseParser):
    media_type = "application/json"
    read = staticmethod(read_json)

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        return self.read(stream.read(MAX_BYTES + 1))


class YamlParser(JsonParser):
    media_type = "application/yaml"
    read = staticmethod(read_yaml)
