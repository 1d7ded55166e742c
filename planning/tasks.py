"""The jobs of planning. Workers load this module, and so start to watch the rounds' closing rules."""

from planning import checklist, comparing, copying, dry_run, planner
from planning.closing import close_due_rounds
from studies.jobs import tick
from studies.tasks import job_task

examine_draft = job_task(checklist.examine_draft.work)
run_dry = job_task(dry_run.run_dry)
copy_round = job_task(copying.copy_round)
compare_rounds = job_task(comparing.compare_rounds)
write_forecast = job_task(planner.write_forecast)
tick.connect(close_due_rounds)
