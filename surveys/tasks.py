"""The jobs of the review."""

from studies.jobs.registry import job_task
from surveys.review import queries as review

group_assertions = job_task(review.group_assertions)
