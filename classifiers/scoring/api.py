"""Models' scores through the API."""

from classifiers.scoring.actions import request_scores
from classifiers.scoring.options import ScoreOptions
from studies.jobs.api import starts_job
from studies.models import Job, Role, Round
from studies.web.api.base import ResearcherApi


class ModelScoresApi(ResearcherApi):
    tag = "model annotators"
    write_role = Role.VIEWER

    @starts_job(log=None)
    def compute(self, round: Round, options: ScoreOptions) -> Job:
        """Hold the round's model annotators and the study's labellers against gold.

        The job's result has `models`, each with its accuracy, F1, confusion matrix, α and alternative annotator
        test, and the paired `comparison` of two.
        """
        return request_scores(round, options)
