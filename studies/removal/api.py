"""Removing items, and undoing the uploads that brought them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from studies.documents.section import Section
from studies.jobs.api import JobSerializer, accepted
from studies.removal.actions import MOST_AT_ONCE, take_back_items
from studies.removal.undoing import Undoing, foresee_undo, request_undo
from studies.uploads.api import UploadRoute
from studies.web.api.base import ResearcherView, body
from studies.web.audit import note


class ItemIds(Section):
    ids: list[str] = Field(description=f"From 1 to {MOST_AT_ONCE:,} ids of the study's items.")


class RemovedItems(BaseModel):
    removed: int = Field(description="Those that had been removed before do not count.")
    total: int = Field(description="The items that the study has left.")


@extend_schema(tags=["studies"])
class RemoveView(ResearcherView):
    @extend_schema(request=ItemIds, responses=RemovedItems)
    def post(self, request: Request, study: str) -> Response:
        """Remove items. Their texts and the answers about them are erased, and this cannot be undone."""
        found = self.study()
        removed = take_back_items(found, body(request, ItemIds).ids)
        note(request, items=removed)
        return Response(RemovedItems(removed=removed, total=found.item_total).model_dump())


class UndoView(UploadRoute):
    @extend_schema(responses=Undoing)
    def get(self, request: Request, **path: Any) -> Response:
        """What undoing the upload would remove, or why it cannot be undone."""
        return Response(foresee_undo(self.upload()).model_dump())

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Undo an upload. What it added is erased, with the answers about it. Asking again gives the same job."""
        return accepted(request_undo(self.upload()))
