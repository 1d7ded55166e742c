import csv
import io
from collections import Counter

import pytest

from crowd.quality.actions import exclude_participant
from planning.adaptive.tasks import plan_wave, start_due_waves
from studies.assignment.budgets import budget_of
from tests.planning.adaptive.crowds import held, labelling, ranking, voting, work_through
from tests.support.clients import ok, refusal, some_items
from tests.support.in_process import round_of, run_queued_jobs

BWS = {"design": "adaptive", "budget": 160}
HALVES = {"attribute": "gender", "counts": {"female": 4, "male": 4}}
SIZE = {"key": "size", "type": "number"}
MIXED = [{"gender": "female"}, {"gender": "male"}] * 4


def report_of(opened):
    opened.researcher.result(opened.act("report"))
    return ok(opened.researcher.get(opened.path + "report/"))


def release_of(opened):
    api, path = opened.researcher, f"studies/{opened.study}/releases/"
    path += f"{api.result(api.post(path, json={}))['number']}/"
    return list(csv.DictReader(io.StringIO(api.get(path + "main.csv").text))), api.get(path).text


def per_item(opened):
    return Counter(answer["items"][0] for answer in opened.answers())


def spread(answers):
    return sum(max(ns := [int(key[1:]) for key in one["items"]]) - min(ns) for one in answers) / len(answers)


def test_best_worst_spends_its_budget_on_close_items_and_reports_model_scores(api, signed_in):
    opened = api.launch("bws", items=40, judgments_per_unit=8, settings=BWS)
    work_through(round_of(opened), [{}] * 3, ranking(), plan_every=20)
    answers = opened.answers()
    assert len(answers) == len({frozenset(one["items"]) for one in answers}) == 160
    assert set(Counter(key for one in answers[:20] for key in one["items"]).values()) <= {1, 2, 3}
    assert spread(answers[-60:]) < 0.75 * spread(answers[:40])

    state = ok(api.get(opened.path + "waves/"))
    assert (state["spent"], state["budget"]) == (160, 160)
    assert state["waves"] >= 5
    report = report_of(opened)
    assert report["verdict"]["measure"] == "model_reliability"
    assert report["measures"]["split_half"]["undefined"]
    assert "biased" in report["warnings"][0]
    assert f"built in {state['waves']} waves" in report["methods"]
    rows, manifest = release_of(opened)
    assert "counting_score" not in rows[0]
    assert float(rows[39]["model_score"]) > float(rows[20]["model_score"]) > float(rows[0]["model_score"])
    assert "design was adaptive" in manifest
    pages = signed_in("ada")
    assert "of 160" in pages.get(f"/{opened.path}waves/").text
    assert "Reliability" in pages.get(f"/{opened.path}report/").text


@pytest.mark.parametrize("plan_every", [None, 10])
def test_a_lone_participant_spends_the_whole_budget_with_or_without_a_worker(api, plan_every):
    opened = api.launch("bws", items=8, settings={"design": "adaptive", "budget": 90})
    states = work_through(round_of(opened), [{}], ranking(), plan_every)
    assert states["working"] == 89
    assert "waiting" not in states
    assert opened.progress()["answered"] == 90


def test_tuples_keep_the_quota_and_their_topics(api):
    items = [row | {"topic": "ab"[n % 2]} for n, row in enumerate(some_items(30))]
    opened = api.launch("bws", items=items, quota=HALVES, settings=BWS | {"within_topics": True})
    round = round_of(opened)
    work_through(round, MIXED[:2], ranking(), plan_every=20)
    assert Counter(round.quotas.values_list("pool", "taken")) == {("|1|female", 1): 80, ("|1|male", 1): 80}
    assert all(len({int(key[1:]) % 2 for key in one["items"]}) == 1 for one in opened.answers())
    report = report_of(opened)
    assert report["topics"]["a"]["measures"]["model_reliability"]["n"] == 15
    assert report["comparisons"][0]["measures"]["pearson_r"]["value"] > 0.7


def test_a_wave_leaves_alone_what_anyone_has_seen_and_a_second_run_changes_nothing(api):
    opened = api.launch("bws", items=40, settings=BWS)
    round, late = round_of(opened), opened.join()
    work_through(round, [{}], ranking(), most=60)
    skipped, *shown = late.held()
    ok(late.answer(skipped, skip="Unclear"))

    def units(**which):
        return dict(round.units.filter(**which).values_list("id", "items"))

    before, seen = units(), units(assignments__isnull=False)
    start_due_waves()
    start_due_waves()
    assert round.jobs.filter(task="plan_waves").count() == 1
    run_queued_jobs()
    after = units()
    assert {unit for unit in before if before[unit] == after[unit]} == set(seen)
    assert not plan_wave(round)
    assert units() == after
    assert late.held()[:4] == shown


def test_waves_keep_hidden_checks_outside_the_budget(api):
    ids = ["i0", "i1", "i2", "i39"]
    checks = {"share": 0.1, "units": [{"items": ids, "expected": {"best": "i39"}}]}
    opened = api.launch("bws", items=40, settings=BWS, checks=checks)
    round = round_of(opened)
    work_through(round, [{}] * 2, ranking(), plan_every=20)
    assert opened.progress()["answered"] == 160
    check = round.units.get(position__lt=0)
    assert (check.items, check.assignments.filter(state="answered").count()) == (ids, 2)


def test_labels_stop_when_settled_and_alpha_rests_on_the_full_depth(api):
    opened = api.launch(items=60, judgments_per_unit=6, seed=1, adaptive={"full_depth": 0.25})
    round = round_of(opened)
    work_through(round, [{}] * 6, labelling, plan_every=10)
    plan_wave(round)
    counts, full = per_item(opened), {f"i{position}" for position in budget_of(round).full}
    hard = {f"i{n}" for n in range(0, 60, 5)}
    assert len(full) == 15
    assert {counts[key] for key in full | hard} == {6}
    easy = [count for key, count in counts.items() if key not in full | hard]
    assert min(easy) >= 2
    assert sum(easy) / len(easy) < 4
    assert opened.progress()["needed"] == opened.progress()["answered"]
    assert ok(api.get(opened.path + "waves/"))["settled"] == 48

    exclude_participant(round.study.participants.last(), "Too fast")
    report = report_of(opened)
    assert report["measures"]["krippendorff_alpha"]["n"] == 15
    assert report["with_excluded"]["measures"]["krippendorff_alpha"]["n"] == 15
    assert report["counts"]["items"] == 60
    assert {row["item"] for row in report["items"] if row["full_depth"]} == full
    assert "random sample of 15 items" in release_of(opened)[1]
    assert opened.join().held()


@pytest.mark.parametrize("plan_every", [None, 7])
def test_labels_keep_budget_and_quota_with_or_without_a_worker(api, plan_every):
    opened = api.launch(items=20, quota=HALVES, adaptive={"budget": 71, "confidence": 0.9999})
    round = round_of(opened)
    assert held(round) == 70
    work_through(round, MIXED, labelling, plan_every)
    assert opened.progress()["answered"] == 70
    taken = list(round.quotas.order_by("position", "pool").values_list("taken", flat=True))
    assert taken[::2] == taken[1::2]
    assert (min(taken), max(taken)) == (1, 4)


def test_someone_who_finds_no_free_place_takes_little_of_the_reserve_and_keeps_checks(api):
    checks = {"share": 0.5, "units": [{"texts": "Choose favor.", "expected": {"stance": "favor"}}]}
    opened = api.launch(items=10, judgments_per_unit=5, adaptive={}, checks=checks)
    work_through(round_of(opened), [{}] * 2, labelling)
    third = opened.join()
    assert len(third.held()) <= 3
    assert third.work({"stance": "favor"})["progress"] == {"done": 11, "total": 11}


def test_votes_go_to_the_widest_intervals_until_the_precision_is_reached(api):
    opened = api.launch(
        "agreement", items=10, judgments_per_unit=30, adaptive={"precision": 0.2, "minimum": 4}
    )
    round = round_of(opened)
    for person in range(30):
        work_through(round, [{}], lambda _, items, person=person: voting(person, items))
        plan_wave(round)
    report = report_of(opened)
    for row in report["items"]:
        assert row["share_agree_high"] - row["share_agree_low"] <= 0.4
        assert row["judgments"] == (30 if row["full_depth"] else 6 if row["share_agree"] == 1 else 21)
    assert report["adaptive"]["settled"] == 10
    assert report["measures"]["krippendorff_alpha"]["n"] == 1
    assert report["measures"]["judgments_per_item"]["n"] == 10


@pytest.mark.parametrize(
    "round",
    [
        {"kind": "bws", "settings": BWS},
        {"adaptive": {}},
        {"kind": "agreement", "judgments_per_unit": 40, "adaptive": {}},
    ],
)
def test_a_round_without_answers_has_waves_and_a_report(api, round):
    opened = api.launch(items=20, **round)
    assert plan_wave(round_of(opened))
    assert ok(api.get(opened.path + "waves/"))["waves"] == 0
    assert report_of(opened)["verdict"]["level"] == "too_early"


@pytest.mark.parametrize(
    ("round", "cause"),
    [
        ({"kind": "bws", "settings": {"budget": 100}}, "needs an adaptive design"),
        ({"kind": "bws", "settings": BWS | {"budget": 9}}, "already takes 10"),
        ({"kind": "bws", "settings": BWS | {"budget": 2001}}, "more than 100 tuples"),
        ({"kind": "bws", "settings": BWS | {"ask_agreement": True}}, "would bias"),
        ({"kind": "bws", "settings": BWS | {"tuples": [["i1", "i2", "i3"]]}}, "its own tuples"),
        ({"kind": "bws", "settings": BWS, "order": "random"}, "cannot be random"),
        ({"kind": "bws", "settings": BWS, "lists": 2}, "“Fixed lists”"),
        ({"kind": "bws", "adaptive": {}}, "“Design” to “Adaptive”"),
        ({"kind": "rating", "settings": {"questions": [SIZE]}, "adaptive": {}}, "unordered labels"),
        ({"kind": "stance", "adaptive": {"minimum": 3}}, "allows 3 at most"),
        ({"kind": "stance", "adaptive": {"precision": 0.1}}, "by “Confidence”"),
        ({"kind": "stance", "adaptive": {"budget": 41}}, "already takes 42"),
        ({"kind": "stance", "adaptive": {}, "overlap": 0.5}, "“Share judged by several people”"),
        ({"kind": "agreement", "adaptive": {}, "judgments_per_unit": 12}, "evenly takes 93"),
    ],
)
def test_impossible_set_ups_are_refused_on_opening(api, round, cause):
    study = api.create({"slug": "main", **round}, items=20)
    assert cause in refusal(api.post(f"studies/{study}/rounds/main/open/"), 400)


def test_a_fixed_round_has_no_waves(api):
    opened = api.launch()
    start_due_waves()
    assert not round_of(opened).jobs.filter(task="plan_waves")
    assert "Only an adaptive round" in refusal(api.get(opened.path + "waves/"), 404)
