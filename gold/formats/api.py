"""A round's answers as a table to download."""

from django.http import StreamingHttpResponse

from gold.formats.answers import answers_as_csv, answers_as_xlsx
from gold.formats.catalogue import CONTENT_TYPES
from gold.formats.streams import Chunks
from studies.models import Round
from studies.web.api.base import ResearcherApi, attachment, download


def _download(round: Round, chunks: Chunks, suffix: str) -> StreamingHttpResponse:
    name = f"{round.study.slug}-{round.slug}-answers{suffix}"
    return StreamingHttpResponse(chunks, content_type=CONTENT_TYPES[suffix], headers=attachment(name))


class AnswersApi(ResearcherApi):
    tag = "rounds"

    @download("text/csv")
    def csv(self, round: Round) -> StreamingHttpResponse:
        """A row for each standing answer. `counted` says whether the report counts it."""
        return _download(round, answers_as_csv(round), ".csv")

    @download(CONTENT_TYPES[".xlsx"])
    def xlsx(self, round: Round) -> StreamingHttpResponse:
        """The same table as a workbook, for up to 50,000 answers."""
        return _download(round, answers_as_xlsx(round), ".xlsx")
