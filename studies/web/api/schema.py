"""What the OpenAPI schema says of every operation."""

from typing import Any, cast

from drf_spectacular.openapi import AutoSchema

from studies.web.api.errors import ErrorReply


class Schema(AutoSchema):
    def get_tags(self) -> list[str]:
        return [cast(Any, self.view).tag]

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        error = self._get_response_for_code(ErrorReply, "4XX", ["application/json"])
        return {
            **super()._get_response_bodies(direction),
            "4XX": {**error, "description": "Refused, with the cause."},
        }
