"""The Celery task that computes reports. Workers load this module, and so start to refresh them."""

from agreement import reports
from agreement.refreshing import refresh_reports
from studies.jobs import tick
from studies.tasks import job_task

write_report = job_task(reports.write_report)
tick.connect(refresh_reports)
