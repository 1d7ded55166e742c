"""The jobs that talk to Prolific. Workers load this module, and so start its recurring chores."""

from crowd.prolific import listing, orders
from crowd.quality import flags
from crowd.quality.drop_outs import judge_drop_outs
from studies.jobs import tick
from studies.jobs.registry import job_task

create_prolific_draft = job_task(listing.create_prolific_draft)
steer_prolific = job_task(listing.steer_prolific)
follow_prolific = job_task(listing.follow_prolific)
place_prolific_order = job_task(orders.place_prolific_order)
update_flags = job_task(flags.update_flags)
tick.connect(listing.follow_running_studies)
tick.connect(judge_drop_outs)
tick.connect(flags.keep_flags_current)
