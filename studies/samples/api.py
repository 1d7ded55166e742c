"""A round's sample through the API."""

from pydantic import BaseModel, ConfigDict, Field

from studies.jobs.api import starts_job
from studies.models import Job, Round
from studies.rounds.actions import draw_more
from studies.samples.queries import COLUMNS, SampleRecord, sample_record, sampled_rows
from studies.schema.sampling import MOST_DRAWN
from studies.tables.writing import spreadsheet_csv_lines
from studies.web.api.base import Lines, ResearcherApi, download, reads


class MoreItems(BaseModel):
    model_config = ConfigDict(extra="forbid")

    count: int = Field(ge=1, le=MOST_DRAWN, description="How many more items to draw.")


class SampleApi(ResearcherApi):
    tag = "estimates"

    @reads()
    def read(self, round: Round) -> SampleRecord:
        """How the round's sample was drawn."""
        return sample_record(round)

    @starts_job(log="Draw more items into the round's sample")
    def draw(self, round: Round, more: MoreItems) -> Job:
        """They follow the same design, and join the work at once."""
        return draw_more(round, more.count)

    @download("text/csv")
    def file(self, round: Round) -> Lines:
        """Each sampled item with its stratum and its chance of being drawn."""
        return f"{round.slug}-sample.csv", spreadsheet_csv_lines(COLUMNS, sampled_rows(round))
