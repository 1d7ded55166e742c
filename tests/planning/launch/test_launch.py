"""The checklist, the estimate and the dry run of a draft."""

from django.apps import apps

from agreement.reports import tasks as reports
from planning.adaptive.tasks import start_due_waves
from planning.launch import tasks
from standpoint.schedule import do_chores
from studies.models import Job, Study
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs

QUOTA = {"attribute": "gender", "counts": {"female": 2, "male": 1}}
ASKED = {"questionnaire": [{"key": "gender", "type": "choice", "options": ["female", "male"]}]}
CHECKS = {"share": 0.5, "units": [{"texts": "Choose none.", "expected": {"stance": "none"}}]}
BOOKKEEPING = {"Job", "AuditEntry"}


def draft(api, items=6, study=None, **round):
    slug = api.create({"slug": "main", "kind": "stance", **round}, items=items, **(study or {}))
    return f"studies/{slug}/rounds/main/"


def points(api, path):
    return {point["key"]: point for point in ok(api.get(f"{path}launch/"))["checklist"]}


def rows():
    return {
        model: model._base_manager.count() for model in apps.get_models() if model.__name__ not in BOOKKEEPING
    }


def test_the_checklist_gives_the_reason_that_opening_would(api):
    path = draft(api, items=2, kind="bws")
    review = ok(api.get(f"{path}launch/"))
    assert (review["would_open"], review["estimate"]) == (False, None)
    assert review["checklist"][0]["text"] == refusal(api.post(f"{path}open/"), 400)
    assert api.wait(api.post(f"{path}dry-run/"))["error"] == review["checklist"][0]["text"]
    assert points(api, draft(api, items=0))["opens"]["link"].endswith("/items/")


def test_a_missing_target_and_a_templates_own_topic_are_pointed_out(api):
    assert points(api, draft(api))["target"]["link"].endswith("/document/#rounds.main.settings.target")
    assert "target" not in points(api, draft(api, settings={"target": "Cars"}))
    for topic, state in (("Working from home", "advice"), ("Cars", "done")):
        subject = points(api, draft(api, kind="elicit", settings={"prompts": [topic]}))["subject"]
        assert subject["state"] == state and topic in subject["text"]


def test_advice_does_not_stand_in_the_way(api, signed_in):
    path, ada = draft(api, quota=QUOTA), signed_in("ada")
    advice = {key for key, point in points(api, path).items() if point["state"] == "advice"}
    assert advice == {"target", "instructions", "checks", "consent", "quota", "pay"}
    assert "Nobody is asked for their consent" in ada.get(f"/{path}launch/").text
    assert "Write the amount with a point" in ada.get(f"/{path}launch/?hourly=much").text
    assert ada.post(f"/{path}", {"action": "open"}).status_code == 302
    assert "opened already" in refusal(api.get(f"{path}launch/"), 409)


def test_the_estimate_is_what_opening_builds(api):
    arms = [{"key": "a"}, {"key": "b"}]
    path = draft(api, items=10, quota=QUOTA, conditions=arms, max_per_participant=4)
    estimate = ok(api.get(f"{path}launch/?seconds=30&hourly_cents=1200"))["estimate"]
    # Per condition, 20 places for women and 10 for men, at four each.
    assert (estimate["people"], estimate["seconds"], estimate["cents"]) == (2 * (5 + 3), 1800, 600)
    assert estimate["judgments"] == ok(api.post(f"{path}open/"))["progress"]["needed"] == 60


def test_a_pilot_sets_the_pace_and_shows_low_pay(api):
    rounds = [{"slug": slug, "kind": "stance"} for slug in ("main", "pilot")]
    study = api.create(*rounds, items=20, recruitment={"pay": {"reward_cents": 100}})
    path = f"studies/{study}/rounds/main/"
    assert ok(api.get(f"{path}launch/"))["estimate"]["pace"]["origin"] == "rule_of_thumb"
    assert points(api, path)["pay"]["state"] == "done"
    person = api.open(study, "pilot").join()
    work = person.next()
    for seconds in [3600, *[60] * 19]:
        work = ok(person.answer(work["assignments"][0], {"stance": "none"}, milliseconds=seconds * 1000))
    pace = ok(api.get(f"{path}launch/"))["estimate"]["pace"]
    assert (pace["origin"], pace["seconds"]) == ("pilot", (300 + 19 * 60) / 20)
    assert "£2.50 an hour, which is below £6.00" in points(api, path)["pay"]["text"]


def test_a_pilot_answered_in_no_time_still_gives_a_checklist(api):
    rounds = [{"slug": slug, "kind": "stance"} for slug in ("main", "pilot")]
    study = api.create(*rounds, items=20, recruitment={"pay": {"reward_cents": 100}})
    person = api.open(study, "pilot").join()
    for _ in range(20):
        ok(person.answer(person.held()[0], {"stance": "none"}, milliseconds=0))
    assert points(api, f"studies/{study}/rounds/main/")["pay"]["state"] == "done"


def test_a_dry_run_fills_every_pool_and_leaves_nothing(api, signed_in):
    path = draft(
        api,
        study={"consent": {"text": "May we?"}, **ASKED},
        quota=QUOTA,
        conditions=[{"key": "a"}, {"key": "b"}],
        lists=2,
        checks=CHECKS,
        closing={"judgments": 1},
    )
    before = rows()
    found = api.result(api.post(f"{path}dry-run/"))
    run_queued_jobs()
    assert (found["filled"], found["judgments"], found["people"], found["sampled"]) == (True, 36, 12, False)
    assert rows() == before
    assert ok(api.get(path))["state"] == "draft"
    assert ok(api.get(f"{path}dry-run/"))["up_to_date"]
    assert "Krippendorff" in signed_in("ada").get(f"/{path}dry-run/").text


def test_a_dry_run_shows_limits_that_nobody_can_meet(api):
    path = draft(api, items=20, quality={"max_too_fast": 0.1, "fast_seconds": 600}, judgments_per_unit=1)
    found = api.result(api.post(f"{path}dry-run/"))
    assert not found["filled"] and found["excluded"] == found["people"]
    assert found["unfilled"] == [{"condition": "", "list": 1, "stratum": "", "places": 20}]


def test_a_large_round_is_tried_in_part(api, monkeypatch):
    monkeypatch.setattr(tasks, "MOST_ITEMS", 12)
    monkeypatch.setattr(tasks, "MOST_JUDGMENTS", 24)
    found = api.result(api.post(f"{draft(api, items=30, study=ASKED, kind='bws', quota=QUOTA)}dry-run/"))
    assert (found["filled"], found["sampled"], found["judgments"]) == (True, True, 24)


def test_workers_plan_no_waves_and_write_no_reports_for_a_dry_run(api, monkeypatch):
    monkeypatch.setattr(tasks, "discard_staging", lambda study: None)
    monkeypatch.setattr(reports, "_next_look", {})
    api.result(api.post(f"{draft(api, items=12, judgments_per_unit=5, adaptive={})}dry-run/"))
    start_due_waves()
    reports.refresh_reports()
    assert Study.objects.count() == 2 and not Job.objects.filter(state=Job.State.QUEUED).exists()


def test_a_dry_run_that_dies_is_cleared_away(api, monkeypatch):
    path = draft(api)
    before = rows()
    monkeypatch.setattr(tasks, "discard_staging", lambda study: None)
    api.result(api.post(f"{path}dry-run/"))
    assert Study.objects.count() == 2 and len(ok(api.get("studies/"))["results"]) == 1
    do_chores()
    run_queued_jobs()
    assert rows() == before


def test_the_overview_says_who_can_use_the_link(api, signed_in):
    ada = signed_in("ada")
    for source, said in (
        ("link", "Anyone who has it"),
        ("invitation", "personal link"),
        ("prolific", "from Prolific"),
    ):
        path = draft(api, items=1, study={"recruitment": {"source": source, "codes": {"completed": "C1"}}})
        ok(api.post(f"{path}open/"))
        page = ada.get(f"/{path}").text
        assert said in page and ("Anyone who has it" in page) == (source == "link")
