"""A round draws its sample when it opens, keeps the design on record, and draws more by it."""

import csv

import pytest

from studies.items.selection import round_items
from studies.models import Round
from studies.rounds.units import build_units
from studies.samples.allocation import allocate
from tests.agreement.estimates.made import SIZE, corpus, label, launch, model_labels
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of, run_queued_jobs
from tests.support.invariants import assert_places_add_up


def record(round):
    return ok(round.researcher.get(f"{round.path}sample/"))


def strata(round):
    return {one["name"]: (one["size"], one["drawn"]) for one in record(round)["strata"]}


def units(round):
    return [
        keys[0] for keys in round_of(round).work_units.order_by("position").values_list("items", flat=True)
    ]


def draft(api, **sample):
    slug = api.create({"slug": "main", "kind": "stance", "sample": {"size": 40, **sample}}, items=corpus())
    return Round.objects.get(study__slug=slug)


def test_a_round_has_units_for_its_sample_alone_in_a_random_order(api):
    round = launch(api, sample={"size": 30}, order="listed")
    rows = list(csv.DictReader(api.get(f"{round.path}sample.csv").content.decode("utf-8-sig").splitlines()))
    drawn = [row["item"] for row in rows]
    assert [item["id"] for item in round_items(round_of(round))] == drawn != units(round)
    assert sorted(drawn) == sorted(set(units(round)))
    assert {float(row["chance"]) for row in rows} == {30 / SIZE}
    assert int(drawn[-1][1:]) > SIZE / 2


def test_it_draws_among_the_items_that_it_could_ask_about(api):
    training = [{"items": ["t7"], "expected": {"stance": "favor"}}]
    round = launch(api, sample={"size": 50}, items={"site": ["small"]}, training=training)
    assert strata(round) == {"all items": (19, 19)}
    assert "Every item has been drawn" in refusal(round.act("sample", count=1), 409)


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ({"design": "proportional", "column": "site"}, {"large": (380, 38), "small": (20, 2)}),
        ({"design": "equal", "column": "Site"}, {"large": (380, 20), "small": (20, 20)}),
        ({"design": "rare"}, {"against": (150, 17), "favor": (250, 23)}),
    ],
)
def test_a_design_shares_the_sample_out_among_strata(api, sample, expected):
    model_labels(round := draft(api, **sample))
    assert strata(api.open(round.study.slug, "main")) == expected


def test_unsure_items_have_a_greater_chance_and_a_model_must_be_there(api):
    round = draft(api, design="unsure")
    path = f"studies/{round.study.slug}/rounds/main/open/"
    assert "no model has labelled" in refusal(api.post(path), 400)
    model_labels(round, "silent", confidence=None)
    assert "does not say how sure" in refusal(api.post(path), 400)
    model_labels(round)
    opened = api.open(round.study.slug, "main")
    chances = {name: drawn / size for name, (size, drawn) in strata(opened).items()}
    assert chances["least sure"] > 2 * chances["surest"]
    assert record(opened)["model"] == "made-up"


def test_a_column_of_many_values_has_its_smallest_strata_joined(api):
    found = strata(launch(api, sample={"size": 40, "design": "proportional", "column": "id"}))
    assert (len(found), found["(the rest)"]) == (4, (SIZE - 3, 37))


def test_a_design_that_cannot_work_is_refused(api):
    round = draft(api, design="equal", column="sight")
    assert "“site”" in refusal(api.post(f"studies/{round.study.slug}/rounds/main/open/"), 400)
    document = {"slug": "s", "rounds": [{"slug": "r", "kind": "stance", "sample": {"design": "equal"}}]}
    assert "needs a column" in refusal(api.post("studies/", json=document), 400)


def test_more_items_follow_the_design_and_new_uploads_are_sampled_at_the_same_rate(api):
    round = launch(api, sample={"size": 20, "design": "equal", "column": "site"})
    first = units(round)
    assert api.result(round.act("sample", count=20)) == {"units": 20}
    assert strata(round) == {"large": (380, 20), "small": (20, 20)}
    api.result(api.upload(round.study, corpus(SIZE, SIZE + 100)))
    ok(round.act("add-items"))
    assert list(strata(round).values())[-1] == (100, 10)
    assert units(round)[:20] == first
    assert len(set(units(round))) == len(units(round)) == 50
    for job in round_of(round).jobs.filter(task="build_units"):
        build_units(job, lambda done: None)
    assert len(units(round)) == record(round)["drawn"] == 50
    assert_places_add_up()


def test_a_large_corpus_is_drawn_from_by_a_worker_and_removed_items_leave_no_trace(api, monkeypatch):
    monkeypatch.setattr("studies.rounds.actions.DRAWN_AT_ONCE", 100)
    round = launch(api, sample={"size": 20, "design": "equal", "column": "site"})
    assert not units(round)
    run_queued_jobs()
    small = [item["id"] for item in corpus() if item["site"] == "small"]
    ok(api.post(f"studies/{round.study}/items/remove/", json={"ids": small}))
    api.result(round.act("sample", count=6))
    assert strata(round) == {"large": (380, 16), "(removed)": (20, 10)}


def test_a_release_says_how_its_items_were_drawn(api):
    label(round := launch(api, sample={"size": 10, "design": "equal", "column": "site"}))
    number = api.result(api.post(f"studies/{round.study}/releases/", json={}))["number"]
    card = api.get(f"studies/{round.study}/releases/{number}/README.md").text
    assert "10 of 400 items, a random sample, stratified by “site”" in card
    assert "chances were unequal" in card


def test_a_copy_asks_about_the_same_items(api):
    round = launch(api, sample={"size": 12})
    api.result(round.act("copy", items="all", slug="again"))
    copy = ok(api.get(f"studies/{round.study}/"))["rounds"][1]
    assert (copy["sample"], sorted(copy["items"]["id"])) == (None, sorted(units(round)))


def test_every_stratum_gets_two_items_and_none_more_than_it_has():
    assert allocate(20, [1000, 1, 500], [0, 0, 0], [900, 900, 3]) == [15, 2, 3]
    assert allocate(10, [1, 1], [20, 14], [99, 99]) == [2, 8]
    assert allocate(10, [1, 1], [0, 0], [1, 0]) == [1, 0]
