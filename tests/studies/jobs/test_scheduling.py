"""Which job a worker takes next, and what the others are told."""

from datetime import timedelta

import pytest
from django.db.models import F

from studies.jobs import start_job
from studies.jobs.queries import health_of_jobs
from studies.jobs.running import claim_job, make_attempt
from studies.jobs.scheduling import dispatch_jobs, send_again
from studies.models import Job, Study
from tests.support.clients import ok


class Worker:
    """Takes what the dispatcher sends, and ends a job when told to."""

    def __init__(self, **places):
        self.places, self.running = places, {}

    def free(self):
        return {queue: size - list(self.running.values()).count(queue) for queue, size in self.places.items()}

    def messages(self):
        sent = []
        dispatch_jobs(sent.append, self.free)
        return sent

    def take(self):
        sent = self.messages()
        self.running |= {claim_job(job.id): job.queue for job in sent}
        return [job.study_id for job in sent]

    def finish_oldest(self):
        attempt = next(iter(self.running))
        make_attempt(attempt, lambda job, progress: {})
        del self.running[attempt]


@pytest.fixture
def studies(api):
    return [Study.objects.get(slug=api.create()) for _ in range(5)]


def queue_up(study, count, **options):
    """Each in a lane of its own, so that all could run at once."""
    return [start_job("count", study, lane=f"{number} {options}", **options) for number in range(count)]


def waits_for(api, job):
    return ok(api.get(f"jobs/{job.pk}/"))["waiting_for"]


def pass_time(**span):
    times = ("created", "sent", "started", "heartbeat", "finished")
    Job.objects.update(**{name: F(name) - timedelta(**span) for name in times})


def test_a_long_lane_of_one_study_hides_no_job_of_another(api, studies):
    uploads = [start_job("import_items", studies[0]) for _ in range(102)]
    start_job("count", studies[1])
    assert Worker(short=4).take() == [studies[0].pk, studies[1].pk]
    assert waits_for(api, uploads[0]) is None
    assert waits_for(api, uploads[1]) == "Waiting for this study’s earlier job “import items”."
    assert waits_for(api, uploads[-1]) == "Waiting for this study’s earlier job “import items” and 100 more."


def test_studies_take_turns_whoever_queued_first(studies):
    for study, count in zip(studies, (5, 2, 3), strict=False):
        queue_up(study, count)
    worker, order = Worker(short=1), []
    while taken := worker.take():
        order += taken
        worker.finish_oldest()
    assert order == [studies[number].pk for number in (0, 1, 2, 0, 1, 2, 0, 2, 0, 0)]


def test_the_last_place_is_kept_for_another_study(api, studies):
    *_, fourth = queue_up(studies[0], 4)
    worker = Worker(short=4)
    assert (len(worker.take()), worker.take()) == (3, [])
    assert waits_for(api, fourth).endswith("short jobs, such as reports. Running now: 3 from this study.")
    queue_up(studies[1], 1)
    assert worker.take() == [studies[1].pk]


def test_long_jobs_take_no_place_of_short_ones(api, studies, signed_in):
    trainings = [queue_up(study, 1, long=True)[0] for study in studies]
    worker = Worker(short=1, long=3)
    assert worker.take() == [study.pk for study in studies[:3]]
    queue_up(studies[4], 1)
    assert worker.take() == [studies[4].pk]
    told = (
        "Waiting for a free place among the long jobs, such as training. Running now: 3 from other studies. "
        "Studies take turns, and 1 more is waiting."
    )
    assert waits_for(api, trainings[3]) == told
    assert told in signed_in("ada").get(f"/jobs/{trainings[3].pk}/").text


def test_a_message_on_its_way_holds_its_place_until_it_is_passed_on(studies):
    first, _ = (queue_up(study, 1)[0] for study in studies[:2])
    worker = Worker(short=1)
    assert ([job.id for job in worker.messages()], worker.messages()) == ([first.pk], [])
    send_again(first.pk)
    assert [job.id for job in worker.messages()] == [first.pk]


def test_a_queue_that_no_worker_serves_is_stalled_while_the_other_works(api, studies):
    (training,), _ = queue_up(studies[0], 1, long=True), queue_up(studies[1], 1)
    pass_time(minutes=1)
    Worker(short=1).take()
    assert health_of_jobs() == "stalled"
    assert "none is taking such jobs" in waits_for(api, training)
    Worker(long=1).take()
    assert health_of_jobs() == "ok"


def test_a_broker_that_loses_every_message_is_a_stall(studies):
    queue_up(studies[0], 1)
    for _ in range(3):
        assert len(Worker(short=1).messages()) == 1
        assert Worker(short=1).messages() == []
        pass_time(seconds=11)
    assert health_of_jobs() == "stalled"


def test_health_tells_of_a_study_that_gets_no_turn_and_not_of_one_with_much_to_do(studies):
    worker = Worker(short=1)
    queue_up(studies[0], 3)

    def health_after(**span):
        pass_time(**span)
        Job.objects.filter(state="running").update(heartbeat=F("heartbeat") + timedelta(**span))
        worker.take()
        return health_of_jobs()

    assert health_after(minutes=5) == "ok"
    queue_up(studies[1], 1)
    assert (health_after(minutes=1), health_after(minutes=2)) == ("ok", "busy")
    worker.finish_oldest()
    assert health_after(seconds=1) == "ok"
