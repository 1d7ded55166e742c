"""Recoding in the API. A round's `progress` says how many answers wait."""

from gold.recoding.actions import call_off_recoding, request_recoding
from gold.recoding.queries import RecodingChoice, RecodingEffects, choose_answers
from studies.jobs.api import starts_job
from studies.models import Job, Round
from studies.web.api.base import ResearcherApi, action
from studies.web.audit import note


class RecodingApi(ResearcherApi):
    tag = "rounds"

    @action(log=None)
    def preview(self, round: Round, choice: RecodingChoice) -> RecodingEffects:
        """How many answers would go back for recoding. Nothing is changed."""
        return choose_answers(round, choice).effects

    @starts_job(log="Send items back for recoding")
    def send(self, round: Round, choice: RecodingChoice) -> Job:
        """Those who coded them get them first in their queue."""
        return request_recoding(round, choice)

    @action(log="Call off the recoding that still waits")
    def call_off(self, round: Round) -> None:
        note(self.request, answers=call_off_recoding(round))
