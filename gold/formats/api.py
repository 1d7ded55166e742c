from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from gold.formats.answers import answers_as_csv, answers_as_xlsx
from gold.formats.catalogue import CONTENT_TYPES
from gold.formats.streams import Chunks
from studies.models import Round
from studies.web.api.base import ResearcherView


def _download(round: Round, chunks: Chunks, suffix: str) -> StreamingHttpResponse:
    name = f"{round.study.slug}-{round.slug}-answers{suffix}"
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(chunks, content_type=CONTENT_TYPES[suffix], headers=headers)


@extend_schema(tags=["rounds"], responses={(200, "text/csv"): OpenApiTypes.STR})
class CsvView(ResearcherView):
    def get(self, request: Request, **path: str) -> StreamingHttpResponse:
        """A row for each standing answer. `counted` says whether the report counts it."""
        round = self.round()
        return _download(round, answers_as_csv(round), ".csv")


@extend_schema(tags=["rounds"], responses={(200, CONTENT_TYPES[".xlsx"]): OpenApiTypes.BINARY})
class XlsxView(ResearcherView):
    def get(self, request: Request, **path: str) -> StreamingHttpResponse:
        """The same table as a workbook, for up to 50,000 answers."""
        round = self.round()
        return _download(round, answers_as_xlsx(round), ".xlsx")
