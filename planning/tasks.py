"""The jobs of planning. Workers load this module, and so start to watch the rounds' closing rules."""

from planning.closing import close_due_rounds
from planning.launch import checklist, dry_run
from planning.pilots import comparing, copying, forecast
from studies.jobs import tick
from studies.jobs.registry import job_task

examine_draft = job_task(checklist.examine_draft.work)
run_dry = job_task(dry_run.run_dry)
copy_round = job_task(copying.copy_round)
compare_rounds = job_task(comparing.compare_rounds)
write_forecast = job_task(forecast.write_forecast)
tick.connect(close_due_rounds)
