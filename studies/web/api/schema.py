"""What the OpenAPI schema says of every operation."""

import sys
from typing import Any

from drf_spectacular.openapi import AutoSchema

from studies.web.api.errors import ErrorReply


class Schema(AutoSchema):
    def get_tags(self) -> list[str]:
        """The `TAG` of the view's module, or else the name of its folder."""
        module = type(self.view).__module__
        return [getattr(sys.modules[module], "TAG", module.split(".")[-2])]

    def get_override_parameters(self) -> list[Any]:
        return list(getattr(self.view, "parameters", ())) if self.method == "GET" else []

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        error = self._get_response_for_code(ErrorReply, "4XX", ["application/json"])
        return {
            **super()._get_response_bodies(direction),
            "4XX": {**error, "description": "Refused, with the cause."},
        }
