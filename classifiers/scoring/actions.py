"""Asking for models' scores."""

from django.utils import timezone

from classifiers.scoring.options import ScoreOptions
from classifiers.scoring.queries import asked_of
from classifiers.scoring.scores import find_model_scores
from studies.jobs import start_job
from studies.jobs.deferred import KEPT, LANE
from studies.models import Job, Round


def request_scores(round: Round, options: ScoreOptions) -> Job:
    asked, task = asked_of(round, options), find_model_scores.task
    round.jobs.filter(task=task, finished__lt=timezone.now() - 12 * KEPT).delete()
    # A withdrawal or a removal erases the results in a lane of this name.
    return start_job(task, round.study, round, lane=f"{task}/{LANE}", asked=asked)
