"""The jobs that compute reports and plan waves. Workers load this module, and so start to refresh them."""

from agreement.adaptive import waves
from agreement.reports import actions as reports
from agreement.reports.refreshing import refresh_reports
from studies.jobs import tick
from studies.jobs.registry import job_task

write_report = job_task(reports.write_report)
plan_waves = job_task(waves.plan_waves)
tick.connect(waves.start_due_waves)
tick.connect(refresh_reports)
