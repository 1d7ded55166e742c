"""A round's estimates, through the API, the client and the page."""

import json
import re

import httpx
import pytest

from agreement.estimates.queries import corrected_shares
from agreement.stats import corpus_estimates
from standpoint.client import Client
from standpoint.wsgi import application
from studies.models import Job, Round
from tests.agreement.estimates.made import (
    SIZE,
    corpus,
    estimates,
    label,
    labelled,
    launch,
    model_labels,
    number_of,
    truth,
)
from tests.support.clients import as_csv, ok
from tests.support.codebooks import add_label, recode
from tests.support.in_process import round_of, run_queued_jobs


def holds(figure, value):
    return figure["low"] <= value <= figure["high"]


def noted(report, words):
    return any(words in warning for warning in report["warnings"])


def failure(round, **options):
    return round.researcher.wait(round.act("estimates", **options))["error"]


def test_the_sample_corrects_the_model_overall_and_over_time(api):
    round = labelled(api)
    report = estimates(round, by="date", period="month", margin=0.04)
    against = report["shares"]["against"]
    assert against["model_alone"]["value"] == 0.375
    assert holds(against["estimate"], 0.5)
    assert holds(report["groups"]["2024-02"]["shares"]["against"]["estimate"], 0.8)
    assert re.search(r"of the 400 items are .* in “2024-02”, (up|down) from", report["headline"])
    assert "a simple random sample, with 60 judgments" in report["methods"]
    assert not report["warnings"]

    said = {f"t{n}": "favor" if n % 4 == 0 else truth(n) for n in range(SIZE)}
    rows = [(one["items"][0], one["annotator"], one["value"]["stance"]) for one in round.answers()]
    plain = corpus_estimates(*zip(*rows, strict=True), said)["shares"]["against"]["estimate"]
    assert against["estimate"] == pytest.approx(plain)

    step = next(one for one in report["precision"] if one["margin"] == 0.04)
    api.result(round.act("sample", count=step["to_draw"]))
    after = estimates(round, margin=0.04)
    assert next(one for one in after["precision"] if one["margin"] == 0.04) == step | {"to_draw": 0}
    assert noted(after, "do not count yet")
    assert not estimates(round, model="")["model_used"]


def test_unequal_chances_are_weighted(api):
    slug = api.create(
        {"slug": "main", "kind": "stance", "judgments_per_unit": 1}
        | {"sample": {"size": 40, "design": "equal", "column": "site"}},
        items=corpus(),
    )
    round = api.open(slug, "main")
    round.join().work(lambda screen: {"stance": "favor" if number_of(screen) % 20 == 7 else "none"})
    assert estimates(round)["shares"]["favor"]["estimate"]["value"] == pytest.approx(0.05)


def test_items_that_were_skipped_removed_or_added_are_accounted_for(api):
    round = launch(api, sample={"size": 20})
    person = round.join()
    ok(person.answer(person.held()[0], skip="Unreadable"))
    person.work({"stance": "favor"})
    ok(api.post(f"studies/{round.study}/items/remove/", json={"ids": round.answers()[0]["items"]}))
    api.result(api.upload(round.study, corpus(SIZE, SIZE + 50)))
    report = estimates(round)
    assert (report["items"], report["sampled"]) == (SIZE - 1, 18)
    for words in ("has skipped: 1.", "been removed: 1.", "up to 5.3 points", "once the round takes them in"):
        assert noted(report, words)
    ok(round.act("add-items"))
    assert noted(estimates(round), "once people have labelled some")
    person.work({"stance": "against"})
    report = estimates(round)
    assert (report["items"], report["shares"]["against"]["estimate"]["value"]) == pytest.approx(
        (449, 50 / 449)
    )


def test_a_shuffled_round_is_a_sample_and_one_in_the_files_order_is_not(api):
    label(shuffled := launch(api), most=10)
    assert "in a random order" in estimates(shuffled)["methods"]
    label(listed := launch(api, order="listed"), most=10)
    assert "no random sample" in failure(listed, declared_random=True)
    found = corrected_shares(model_labels(round_of(listed)))
    assert (found.report, "no random sample" in found.reason) == (None, True)
    label(whole := api.launch("stance", corpus(0, 5), judgments_per_unit=1))
    assert estimates(whole)["shares"]["against"]["estimate"]["high"] == pytest.approx(0.2)


def test_imported_judgments_count_only_on_the_researchers_word(api, signed_in):
    slug = api.create(items=corpus())
    rows = [{"item": f"t{n}", "annotator": who, "label": truth(n)} for n in range(0, SIZE, 7) for who in "ab"]
    choices = {"choices": json.dumps({"content": "judgments", "round": "coded"})}
    upload = ok(
        api.post(f"studies/{slug}/uploads/", files={"file": ("coded.csv", as_csv(rows))}, data=choices)
    )
    api.result(api.post(f"studies/{slug}/uploads/{upload['id']}/import/"))
    model_labels(Round.objects.get(slug="coded"))
    path = f"studies/{slug}/rounds/coded/estimates/"
    assert "They are a random sample" in signed_in("ada").get(f"/{path}").text
    report = api.result(api.post(path, json={"declared_random": True}))
    assert "declared to be a simple random sample" in report["methods"]
    assert (report["items"], report["alt_test"]["annotators"]) == (SIZE, 2)


def test_a_model_is_used_on_items_that_it_learned_from_only_through_folds(api):
    round = launch(api, sample={"size": 20})
    label(round)
    found = corrected_shares(model_labels(round_of(round), "knows", learned=True))
    assert not found.report["model_used"]
    assert noted(found.report, "no cross-fitted labels")
    found = corrected_shares(model_labels(round_of(round), "folded", learned=True, cross_fitted="none"))
    assert found.report["model_used"]
    assert found.report["shares"]["against"]["worth"] == 1
    assert [row[0] for row in found.rows] == ["Favor", "Against", "None"]


def test_scales_numbers_sets_and_questions_that_are_not_always_shown(api):
    questions = [
        {"key": "frames", "type": "multiple", "options": ["cost", "safety"], "min": 0},
        {"key": "anger", "type": "scale", "min": 1, "max": 5, "show_if": {"stance": ["against"]}},
        {"key": "length", "type": "number"},
    ]
    round = launch(api, sample={"size": 30}, settings={"questions": questions})

    def decide(screen):
        number = number_of(screen)
        anger = {"anger": 4} if truth(number) == "against" else {}
        return {"stance": truth(number), "frames": ["cost"], "length": number, **anger}

    round.join().work(decide)
    model_labels(round_of(round))
    frames, anger = estimates(round, question="frames"), estimates(round, question="anger")
    assert [frames["shares"][key]["estimate"]["value"] for key in ("cost", "safety")] == pytest.approx([1, 0])
    assert anger["mean"]["estimate"]["value"] == pytest.approx(4)
    assert holds(anger["shares"]["4"]["estimate"], 0.5)
    assert holds(estimates(round, question="length")["mean"]["estimate"], SIZE / 2)


def test_answers_that_were_picked_for_recoding_do_not_estimate_a_new_label(api):
    person = label(round := launch(api, sample={"size": 30}))
    add_label(round, "irony")
    recode(round, labels=["against"])
    person.work({"stance": "irony"})
    report = estimates(round)
    assert report["shares"]["irony"]["estimate"]["undefined"]
    assert noted(report, "labels on offer have changed")
    recode(round, labels=["favor"])
    person.work({"stance": "favor"})
    report = estimates(round)
    assert (report["shares"]["irony"]["estimate"]["n"], report["warnings"]) == (30, [])


def test_the_page_plans_a_sample_gives_the_answer_and_draws_more(api, signed_in):
    slug = api.create({"slug": "main", "kind": "stance", "judgments_per_unit": 1}, items=corpus())
    ada, page = signed_in("ada"), f"/studies/{slug}/rounds/main/estimates/"
    assert "asks about every item" in ada.get(page).text
    ada.post(page, {"action": "plan", "size": "40", "design": "simple", "column": "site"})
    round = api.open(slug, "main")
    assert "No answers to estimate from yet" in ada.get(page).text
    model_labels(round_of(round))
    label(round)
    for query in ("by=site", "by=date&split=2024-02-01", "by=date&period=week&margin=4,5"):
        text = ada.get(f"{page}?{query}").text
        assert re.search(r"<h2>\d+% \(\d+ to \d+\) of the 400 items are", text)
    for address in set(re.findall(r'href="(/api/[^"]+(?:csv|groups-1\.svg|shares\.svg))"', text)):
        assert ada.get(address).status_code == 200
    assert "±4.5 points" in text
    for query, words in (("by=nothing", "no item has"), ("by=site&period=year", "no dates")):
        assert words in ada.get(f"{page}?{query}").text
    count = re.search(r'name="count" value="(\d+)"', text)[1]
    ada.post(page, {"action": "draw", "count": count})
    assert round_of(round).unit_count == 40 + int(count)


def test_a_large_study_waits_for_a_job_and_a_withdrawal_erases_what_it_found(api, signed_in, monkeypatch):
    for module in ("actions", "queries"):
        monkeypatch.setattr(f"agreement.estimates.{module}.MOST_ON_A_PAGE", 0)
    monkeypatch.setattr("studies.samples.strata.WINDOW", 150)
    round = labelled(api, 30, most=10)
    ada, page = signed_in("ada"), f"/{round.path}estimates/"
    assert "Computing the estimates" in ada.get(page).text
    run_queued_jobs()
    person = label(round, most=5)
    assert "People labelled 10 of 400" in ada.get(page).text
    ada.post(page, {"action": "update"})
    run_queued_jobs()
    assert "People labelled 15 of 400" in ada.get(page).text
    ok(person.post("work/withdraw/"))
    assert "People labelled" not in ada.get(page).text
    run_queued_jobs()
    assert 15 not in [
        job.result["sampled"] for job in Job.objects.filter(task="estimate_round") if job.result
    ]


def test_the_client_reads_the_sample_and_the_tables(api):
    round = labelled(api, 20)
    token = api.headers["Authorization"].split()[1]
    with Client("http://testserver", token, transport=httpx.WSGITransport(application)) as client:
        assert client.draw_more(round.study, "main", 5) == 5
        assert client.sample(round.study, "main")["drawn"] == 25
        table = client.estimates_table(round.study, "main", "groups", by="date", period="2024-02-01")
    assert list(table["group"].unique()) == ["before 2024-02-01", "from 2024-02-01"]
    assert {"estimate_low", "people_alone", "model_alone", "worth"} <= set(table)
