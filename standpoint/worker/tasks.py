"""The one Celery task. Its message carries only a job's id, and `standpoint.jobs` has the work."""

from standpoint.celery import app
from standpoint.worker.places import places


@app.task(name="run_job")
def run_job(job_id: int, queue: str) -> None:
    places.run(job_id, queue)
