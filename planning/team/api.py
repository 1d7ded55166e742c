"""A round's team through the API."""

from drf_spectacular.utils import OpenApiParameter
from pydantic import Field

from crowd.teams import actions
from crowd.teams.tasks import keep_shared
from planning.team.queries import TeamStanding, team_standing
from studies.documents.section import Section
from studies.jobs.api import starts_job
from studies.models import Job, Round
from studies.web.api.base import ResearcherApi, action, reads


class Sharing(Section):
    shared: bool = Field(description="False lets the work go to whoever asks first.")


class Attendance(Section):
    off: bool = Field(description="True gives their unfinished work to the others, and no more to them.")


class TeamApi(ResearcherApi):
    tag = "team"

    @reads(parameters=[OpenApiParameter("question", description="Whose agreement. By default, the first.")])
    def read(self, round: Round) -> TeamStanding:
        """Each invited coder's progress, and their agreement as the latest report has it."""
        keep_shared(round)
        return team_standing(round, self.asked("question"))

    @action(log="Share the work out among the invited coders, or stop doing so")
    def share(self, round: Round, sharing: Sharing) -> TeamStanding:
        actions.set_sharing(round, shared=sharing.shared)
        return team_standing(round)

    @action(log="Take a coder off the round, or put them back", operation_id="team_coder_update")
    def attend(self, round: Round, attendance: Attendance) -> TeamStanding:
        actions.set_off_round(round, self.kwargs["recruit"], off=attendance.off)
        return team_standing(round)

    @starts_job(log="Give items to a coder")
    def give(self, round: Round, gift: actions.Gift) -> Job:
        """The result counts the units `given`, the judgments `added`, and what was `done_already` or `not_in_round`."""
        return actions.give_items(round, gift)

    @starts_job(log="Move a coder's unfinished work")
    def move(self, round: Round, handover: actions.Handover) -> Job:
        """The result counts the units that were `moved`, and those that the coder has `kept`."""
        return actions.move_work(round, handover)
