"""A classifier orders a round, through the real claiming code."""

import csv
import io
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import numpy as np
import pytest
from django.utils import timezone

from classifiers.active.actions import retrain_due_rounds
from classifiers.active.choosing import choose_items
from classifiers.active.ordering import bring_forward, is_held_out
from classifiers.estimators.models.stance import TextClassifier
from studies.models import Job
from tests.agreement.estimates.made import model_labels
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of, run_queued_jobs
from tests.support.invariants import assert_places_add_up

LEARNING = {"model": "maxent", "retrain_every": 20}
CUES = {"favor": "love support great", "against": "hate oppose awful"}


def made_items(count):
    """Model-written texts. One in five has cues for both sides, and is hard."""
    rng, items = Random(0), []
    for n in range(count):
        label = rng.choice(list(CUES))
        words = " ".join(CUES.values()) if n % 5 == 0 else CUES[label]
        items.append({"id": f"{n}", "text": f"{words} {rng.getrandbits(24):x}", "truth": label})
    return items


def launch(api, count=200, learning=(), **round):
    items = made_items(count)
    truth = {item["id"]: item["truth"] for item in items}
    round = {"judgments_per_unit": 1, "seed": 1, "active_learning": LEARNING | dict(learning), **round}
    return api.launch(items=items, **round), lambda unit: {
        "stance": truth.get(unit["items"][0]["id"], "favor")
    }


def retrain(round):
    return round.researcher.result(round.act("active-learning"))


def held_out(round):
    model = round_of(round)
    return [
        unit.items[0]
        for unit in model.units.filter(position__gte=0).order_by("position")
        if is_held_out(model, unit.position)
    ]


def test_targets_and_expected_labels_take_turns_with_their_closest_calls():
    chances = np.array([[one, 1 - one] for one in (0.53, 0.51, 0.52, 0.3, 0.1, 0.99)])
    rows = [
        {"text": "", "target": target} for target in ("Tolls", "tolls ", "Tolls", "Tolls", "Tolls", "Trees")
    ]
    assert choose_items(chances, rows, 99) == [1, 3, 5, 2, 4, 0]
    assert choose_items(chances, rows, 2) == [1, 3]
    assert choose_items(chances, [{"text": "", "target": f"{n}"} for n in range(6)], 4) == [1, 2, 0, 3]


@pytest.mark.parametrize(
    "round",
    [
        {"kind": "bws"},
        {"kind": "rating", "settings": {"questions": [{"key": "size", "type": "number"}]}},
        {"kind": "stance", "order": "random"},
        {"kind": "stance", "lists": 2},
    ],
)
def test_rounds_that_it_cannot_order_are_refused(api, round):
    document = {"slug": "s", "rounds": [{"slug": "r", "active_learning": {}, **round}]}
    assert "Active learning" in refusal(api.post("studies/", json=document), 400)


def test_hard_items_come_forward_and_the_hold_out_stays_random_and_unseen(api, monkeypatch, signed_in):
    learned, fit = set(), TextClassifier.fit

    def watched(self, rows, *more):
        learned.update(row["text"] for row in rows)
        return fit(self, rows, *more)

    monkeypatch.setattr(TextClassifier, "fit", watched)
    round, decide = launch(api, 400)
    person, held = round.join(), held_out(round)
    assert retrain(round) == {"examples": 0, "placed": 0}
    person.work(decide, 40)
    assert retrain(round)["placed"] == 100
    assert "suggestion" not in str(person.work(decide, 60))
    retrain(round)

    order = [answer["items"][0] for answer in round.answers()]
    assert "suggestion" not in round.answers()[-1] and order[:40] != sorted(order[:40], key=int)
    chosen = [key for key in order[45:85] if key not in held]
    # The hard fifth looks alike and is expected to have one label, which gets every second turn.
    assert np.mean([int(key) % 5 == 0 for key in chosen]) > 0.45
    reached = [key for key in order if key in held]
    assert len(reached) >= 10 and reached == held[: len(reached)]
    assert learned.isdisjoint(item["text"] for item in made_items(400) if item["id"] in held)

    curve = ok(api.get(round.path + "active-learning/"))["latest"]["curve"]
    assert [point["score"]["n"] for point in curve["points"]] == [len(reached)] * 2
    assert curve["points"][-1]["examples"] == 100 - len(reached) == len(learned)
    assert curve["points"][-1]["score"]["value"] > curve["baseline"]["value"]
    assert b"<svg" in api.get(round.path + "active-learning/curve.svg").content
    assert "held-out items" in signed_in("ada").get(f"/{round.path}active-learning/").text


def test_chosen_items_never_correct_an_estimate(api):
    round, decide = launch(api, 400)
    model_labels(round_of(round))
    round.join().work(decide, 30)
    failed = api.wait(round.act("estimates", declared_random=True))
    assert "Active learning chose" in failed["error"]
    both = {"slug": "r", "kind": "stance", "active_learning": {}, "sample": {"size": 50}}
    assert "no random sample" in refusal(api.post("studies/", json={"slug": "s", "rounds": [both]}), 400)


def test_quotas_hold_while_the_order_changes_under_people(api):
    quota = {"attribute": "group", "counts": {"a": 2, "b": 1}}
    round, decide = launch(api, 40, quota=quota, judgments_per_unit=3)
    model, rng = round_of(round), Random(0)
    people = [round.join(group=group) for group in "aab"]
    units = [unit.pk for unit in model.units.order_by("position") if not is_held_out(model, unit.position)]
    placed = 0
    for _ in range(12):
        rng.choice(people).work(decide, 3)
        placed += bring_forward(model, dict.fromkeys(rng.sample(units, 8), "favor"))
        assert_places_add_up()
        orders = [
            list(model.quotas.filter(pool=pool).order_by("position").values_list("position", "unit"))
            for pool in model.pools
        ]
        assert orders[0] == orders[1] and [position for position, _ in orders[0]] == list(range(40))
    assert placed > 10
    assert {person.work(decide)["progress"]["done"] for person in people} == {40}
    assert round.progress()["answered"] == 120


def test_a_crowd_fills_every_place_once_while_a_real_worker_reorders(live):
    round, decide = launch(live, 120, judgments_per_unit=2)
    (first := round.join()).work(decide, 25)
    assert retrain(round)["placed"]
    people = [round.join() for _ in range(4)]
    with ThreadPoolExecutor(len(people)) as threads:
        for _ in range(3):
            started = round.act("active-learning")
            list(threads.map(lambda person: person.work(decide, 12), people))
            live.result(started)
    for person in [*people, first]:
        person.work(decide)
    people[0].work(decide)
    answers = round.answers()
    assert Counter(Counter(one["items"][0] for one in answers).values()) == {2: 120}
    assert len({(one["items"][0], one["annotator"]) for one in answers}) == 240


def test_a_worker_retrains_after_enough_answers_and_a_pause(api):
    round, decide = launch(api, 100)
    api.launch().join().work({"stance": "none"})
    person, jobs = round.join(), Job.objects.filter(task="retrain_round")

    def count_after(answers):
        person.work(decide, answers)
        retrain_due_rounds()
        return jobs.count()

    assert [count_after(19), count_after(1), count_after(20)] == [0, 1, 1]
    run_queued_jobs()
    jobs.update(finished=timezone.now() - timedelta(minutes=1), started=timezone.now() - timedelta(minutes=2))
    assert count_after(0) == 1
    jobs.update(started=timezone.now() - timedelta(seconds=61))
    assert count_after(0) == 2


def test_suggestions_hide_no_check_and_mark_their_answers(api):
    checks = [{"texts": f"love support great {n}", "expected": {"stance": "against"}} for n in range(40)]
    round, decide = launch(
        api, 120, {"suggestions": True}, checks={"share": 0.3, "units": checks}, repeats=0.1
    )
    person, shown = round.join(), {}

    def watch(unit):
        shown[unit["id"]] = unit.get("suggestion", {}).get("label")
        return decide(unit)

    waiting = person.work(watch, 40)["assignments"]
    retrain(round)
    assert person.held() == waiting and not any(shown.values())
    person.work(watch, 100)

    answers, held = round.answers(), held_out(round)
    assert {one["assignment"]: one["suggestion"] for one in answers} == shown
    assert not any(one["suggestion"] for one in answers if one["items"][0] in held)
    # The checks expect the opposite of what their words say, so a suggestion that came from the key would show.
    assert {one["suggestion"] for one in answers[50:] if one["purpose"] == "check"} == {"favor", None}
    work = {one["items"][0]: one["suggestion"] for one in answers if one["purpose"] == "work"}
    assert all(one["suggestion"] == work[one["items"][0]] for one in answers if one["purpose"] == "repeat")
    history = ok(person.get("work/history/"))["assignments"]
    assert all(one.get("suggestion", {}).get("label") == shown[one["id"]] for one in history)

    seen = sum(map(bool, work.values()))
    api.result(round.act("report"))
    report = ok(api.get(round.path + "report/"))
    assert report["active_learning"]["answers_with_suggestion"] == seen > 30
    assert any("not independent" in warning for warning in report["warnings"])
    assert "active learning" in report["methods"] and f"suggestion for {seen} judgments" in report["methods"]
    releases = f"studies/{round.study}/releases/"
    assert any("suggestion" in warning for warning in api.result(api.post(releases))["warnings"])
    rows = csv.DictReader(io.StringIO(api.get(releases + "1/main.judgments.csv").text.lstrip("\ufeff")))
    assert {row["item"]: row["suggestion"] or None for row in rows} == work
    assert "active learning" in api.get(releases + "1/README.md").text
    assert ok(api.get(releases + "1/manifest.json"))["rounds"][0]["active_learning"]["model"] == "maxent"


def test_without_suggestions_an_answer_costs_the_same_statements(api, monkeypatch):
    from studies.db.cursor import Cursor

    def statements(round):
        person, run, sent = round.join(), Cursor.run, []
        first = person.held()[0]
        with monkeypatch.context() as patch:
            patch.setattr(Cursor, "run", lambda self, sql, *given: sent.append(sql) or run(self, sql, *given))
            ok(person.answer(first, {"stance": "none"}))
        return sent

    plain = statements(api.launch(items=20))
    assert statements(launch(api, 20)[0]) == plain and "suggestion" not in str(plain)
