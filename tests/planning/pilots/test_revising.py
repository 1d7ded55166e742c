"""Copying a round, and setting the copy beside it."""

import pytest

from tests.agreement.reports.made import answer, report_of
from tests.support.clients import ok, refusal, some_items

LABELS = ("favor", "against", "none")


def document_of(round, slug):
    rounds = ok(round.researcher.get(f"studies/{round.study}/"))["rounds"]
    return next(one for one in rounds if one["slug"] == slug)


def label(round, disputed=()):
    """Two people answer, and differ on these items."""
    for shift in (0, 1):

        def decide(assignment, shift=shift):
            item = assignment["items"][0]["id"]
            return {"stance": LABELS[(int(item[1:]) + shift * (item in disputed)) % 3]}

        round.join().work(decide)


def test_a_sample_follows_its_seed(api):
    round = api.launch(items=30, instructions="Old")
    made = [
        api.result(round.act("copy", items="sample", size=5, seed=seed, instructions="New"))["round"]
        for seed in (1, 1, 2)
    ]
    assert made == ["main-2", "main-3", "main-4"]
    first, second, third = (document_of(round, slug) for slug in made)
    assert first["items"] == second["items"] != third["items"]
    assert first["copy_of"] == {"round": "main", "items": "sample", "seed": 1}
    assert (first["instructions"], document_of(round, "main")["instructions"]) == ("New", "Old")
    assert api.open(round.study, "main-2").progress()["units"] == 5
    assert "already" in refusal(round.act("copy", slug="main-2"), 409)
    assert "no item is disputed" in refusal(round.act("copy", items="disputed"), 409)


def test_disputed_items_are_compared_with_a_caution(api, signed_in):
    round, disputed = api.launch(items=30, judgments_per_unit=2), {f"i{n}" for n in range(12)}
    label(round, disputed)
    assert "two opened rounds" in refusal(round.act("comparison"), 409)
    slug, ada = api.result(round.act("copy", items="disputed"))["round"], signed_in("ada")
    assert "Go to the copy" in ada.get(f"/{round.path}revise/").text
    copy = api.open(round.study, slug)
    assert set(document_of(round, copy.slug)["items"]["id"]) == disputed
    label(copy)
    found = api.result(copy.act("comparison"))
    before, after = found["rounds"]
    assert before["all"]["figure"] == report_of(round)["measures"]["krippendorff_alpha"]
    # Twelve pairs that all differ, over three equally common labels.
    assert before["shared"]["figure"]["value"] == pytest.approx(1 - 23 * 24 / (24**2 - 3 * 8**2))
    assert (after["shared"]["figure"]["value"], found["shared_items"]) == (1, 12)
    assert "regression to the mean" in found["cautions"][0]
    page = signed_in("ada").get(f"/{copy.path}revise/").text
    assert "regression to the mean" in page and f"/{copy.path}feedback/comments/" in page


@pytest.mark.parametrize("kind", ["bws", "agreement"])
def test_scores_are_compared_by_split_half(api, kind):
    round = api.launch(kind, items=20, judgments_per_unit=4, seed=1)
    answer(round, [{}] * 4)
    copy = api.open(round.study, api.result(round.act("copy", items="disputed", size=4))["round"])
    answer(copy, [{}] * 4)
    found = api.result(round.act("comparison"))
    assert found["measure"] == "split_half" and found["rounds"][0]["shared"]["counts"]["items"] == 4


@pytest.mark.parametrize("which", ["disputed", "sample"])
def test_too_few_items_for_a_tuple_get_rivals_from_their_topic(api, which):
    items = [{"id": f"i{n}", "text": f"Text {n}", "topic": "ab"[n % 2]} for n in range(12)]
    round = api.launch("bws", items=items, judgments_per_unit=2, settings={"within_topics": True})
    for ends in (("best", "worst"), ("worst", "best")):
        round.join().work(
            lambda shown, ends=ends: dict(zip(ends, sorted(i["id"] for i in shown["items"])[:2], strict=True))
        )
    copy = api.open(round.study, api.result(round.act("copy", items=which, size=1))["round"])
    chosen = document_of(round, copy.slug)["items"]["id"]
    assert len(set(chosen)) == 4 and len({int(key[1:]) % 2 for key in chosen}) == 1
    assert copy.join().held()


def test_the_page_copies_and_keeps_what_was_typed(api, signed_in):
    round, ada = api.launch(), signed_in("ada")
    form = {"action": "copy", "instructions": "Much thought", "items": "sample", "size": "3"}
    refused = ada.post(f"/{round.path}revise/", form | {"slug": "main"})
    assert refused.status_code == 409 and "Much thought" in refused.text
    assert ada.post(f"/{round.path}revise/", form).url == f"/studies/{round.study}/rounds/main-2/"
    assert document_of(round, "main-2")["instructions"] == "Much thought"


def more_items(round, **columns):
    rows = [{"id": f"new{n}", "text": f"A later text, number {n}.", **columns} for n in range(3)]
    round.researcher.result(round.researcher.upload(round.study, rows))


def test_no_two_copies_share_a_title(api):
    round = api.launch(title="Stance", judgments_per_unit=2)
    label(round, {"i0"})
    for slug in ("pilot", "trial"):
        api.result(round.act("copy", slug=slug))
    waiting = [round.act("copy", items="disputed", size=size) for size in (5, 6)]
    assert len({api.result(job)["round"] for job in waiting}) == 2
    titles = [one["title"] for one in ok(api.get(f"studies/{round.study}/"))["rounds"]]
    assert titles == ["Stance", *(f"Stance ({number})" for number in range(2, 6))]


def test_a_copy_of_all_its_items_leaves_out_those_uploaded_since(api, signed_in):
    round = api.launch(items=6)
    more_items(round)
    assert "All of the study’s" in signed_in("ada").get(f"/{round.path}revise/").text
    for which, units in (("all", 6), ("study", 9)):
        copy = api.open(round.study, api.result(round.act("copy", items=which))["round"])
        assert copy.progress()["units"] == units


def test_a_round_offers_only_the_new_items_that_it_can_take(api, signed_in):
    rounds = [
        {"slug": "main", "kind": "stance"},
        {"slug": "cars", "kind": "stance", "items": {"genre": "car"}},
        {"slug": "arms", "kind": "stance", "conditions": [{"key": "a", "items": {"genre": "car"}}]},
    ]
    study, ada = api.create(*rounds, items=some_items(6, genre="car")), signed_in("ada")
    main, *filtered = (api.open(study, one["slug"]) for one in rounds)
    pilot = api.open(study, api.result(main.act("copy", items="sample", size=2))["round"])
    more_items(main, genre="bike")
    offers = ["Take in new items" in ada.get(f"/{one.path}").text for one in (main, pilot, *filtered)]
    assert offers == [True, False, False, False]
    api.result(api.upload(study, [{"id": "last", "text": "One more car.", "genre": "car"}]))
    assert all("1 item was uploaded" in ada.get(f"/{one.path}").text for one in filtered)
