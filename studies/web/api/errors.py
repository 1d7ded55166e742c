"""The API's one shape of error."""

import logging
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import JsonResponse
from pydantic import BaseModel
from rest_framework.exceptions import APIException, ValidationError

from studies.documents.reading import refusal_of
from studies.errors import Fault, Refusal, TooLarge, Unavailable


class FaultBody(BaseModel):
    field: str
    message: str


class ErrorBody(BaseModel):
    code: str
    message: str
    faults: list[FaultBody]


class ErrorReply(BaseModel):
    error: ErrorBody


def error_response(status: int, code: str, message: str, faults: Sequence[Fault] = ()) -> JsonResponse:
    body = {"code": code, "message": message, "faults": [fault._asdict() for fault in faults]}
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JsonResponse(
        {"error": body}, status=status, headers=headers, json_dumps_params={"ensure_ascii": False}
    )


def database_failure(error: Exception) -> Unavailable:
    logging.getLogger(__name__).error("The database failed a request.", exc_info=error)
    return Unavailable("The database cannot store anything just now. Try again shortly.")


def handle_exception(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    if isinstance(error, OperationalError | InterfaceError):
        error = database_failure(error)
    if isinstance(error, RequestDataTooBig):
        error = TooLarge("The request's body is too large.")
    if isinstance(error, ValidationError) and isinstance(error.detail, dict):
        error = refusal_of(
            [Fault(str(field), " ".join(map(str, causes))) for field, causes in error.detail.items()]
        )
    if isinstance(error, Refusal):
        return error_response(error.status, error.code, str(error), error.faults)
    if not isinstance(error, APIException):
        return None
    response = error_response(error.status_code, error.default_code, str(error.detail))
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = wait
    return response
