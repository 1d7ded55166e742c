"""Removing items, and undoing the uploads that brought them."""

from pydantic import BaseModel, Field

from studies.documents.section import Section
from studies.jobs.api import starts_job
from studies.models import Job, Role, Study, Upload
from studies.removal.actions import MOST_AT_ONCE, take_back_items
from studies.removal.undoing import Undoing, foresee_undo, request_undo
from studies.uploads.actions import find_upload
from studies.web.api.base import ResearcherApi, action, reads
from studies.web.audit import note


class ItemIds(Section):
    ids: list[str] = Field(description=f"From 1 to {MOST_AT_ONCE:,} ids of the study's items.")


class RemovedItems(BaseModel):
    removed: int = Field(description="Those that had been removed before do not count.")
    total: int = Field(description="The items that the study has left.")


class RemovalApi(ResearcherApi):
    tag = "uploads"
    lookups = {"upload": find_upload}

    @action(log="Remove items", tags=["studies"])
    def remove(self, study: Study, items: ItemIds) -> RemovedItems:
        """Their texts and the answers about them are erased, and this cannot be undone."""
        removed = take_back_items(study, items.ids)
        note(self.request, items=removed)
        return RemovedItems(removed=removed, total=study.item_total)

    @reads(role=Role.OWNER)
    def foresee(self, upload: Upload) -> Undoing:
        """What undoing the upload would remove, or why it cannot be undone."""
        return foresee_undo(upload)

    @starts_job(log="Undo an upload")
    def undo(self, upload: Upload) -> Job:
        """What it added is erased, with the answers about it. Asking again gives the same job."""
        return request_undo(upload)
