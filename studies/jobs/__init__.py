"""Long work whose state lives in the database.

Starting a job only writes its row, so a request never waits for a broker. A worker's dispatcher sends a
message for each job whose turn has come, sends it again if it is lost, and requeues the jobs of workers that
died. A job may therefore run more than once, and its work must allow that.
"""

from studies.jobs.actions import cancel_job, cancel_jobs, one_at_a_time, round_of, start_job
from studies.jobs.chores import logging_failures, watched_rounds
from studies.jobs.running import Abandoned, JobFunction, Progress, run_job
