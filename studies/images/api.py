"""Items' images in the API, for researchers and for participants."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from studies.answering.api import ParticipantView
from studies.answering.joining import participant_with_token
from studies.images.encoding import MEDIA_TYPE
from studies.images.queries import image_response, participants_image
from studies.jobs.api import starts_job
from studies.models import Job, Study
from studies.uploads.actions import upload_images
from studies.web.api.base import ResearcherApi, UploadSerializer, download, uploaded_file


class ItemImagesApi(ResearcherApi):
    @starts_job(
        log="Upload a ZIP archive of the images that the items' column image names", form=UploadSerializer
    )
    def upload(self, study: Study) -> Job:
        """If some are missing or damaged, the job fails and names their items. The others are kept."""
        return upload_images(study, *uploaded_file(self.request))

    @download(MEDIA_TYPE)
    def read(self, study: Study) -> HttpResponse:
        """An item's image as participants see it, by the `code` of its `image_file`."""
        return image_response(study, self.kwargs["image"])


class AssignedImageView(ParticipantView):
    @extend_schema(responses={(200, MEDIA_TYPE): bytes})
    def get(self, request: Request, assignment: int, image: str) -> HttpResponse:
        """The image of an item on one of the participant's screens, by its `code`. An exercise is assignment 0."""
        return participants_image(participant_with_token(self.token), assignment, image)
