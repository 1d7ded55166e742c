"""The jobs of the review."""

from studies.tasks import job_task
from surveys import assertions

group_assertions = job_task(assertions.group_assertions)
