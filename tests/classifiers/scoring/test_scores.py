"""Model annotators and labellers against a round's gold, through the API and on the page."""

import pytest

from agreement.labellers.actions import add_labeller, finish_labeller, write_labels
from agreement.labellers.labels import ItemLabel
from studies.rounds.discussing import end_blindness
from tests.agreement.estimates import made
from tests.classifiers.annotating.test_model_annotators import TEXTS, number, run
from tests.gold.made import decide
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of, run_queued_jobs

LABELS = ["favor", "against", "none"]


def truth(screen):
    return {"stance": LABELS[number(screen["items"][0]) % 3]}


def labeller(round, name, labels, source="uploaded", question=""):
    found = add_labeller(round_of(round), question, name, source)
    write_labels(found, [one if isinstance(one, ItemLabel) else ItemLabel(*one) for one in labels])
    finish_labeller(found)
    return f"labeller:{found.pk}"


def scores(round, **options):
    found = round.researcher.result(round.act("model-annotators/scores", **options))
    return found | {"models": {one["name"]: one for one in found["models"]}}


def test_two_models_are_held_against_curated_gold_and_each_other(api, endpoint, signed_in):
    round = api.launch(items=40, judgments_per_unit=2)
    assert "No model" in refusal(round.act("model-annotators/scores"), 409)
    weak = labeller(round, "weak", [(at, "favor") for at in range(40)])
    assert "no gold" in refusal(round.act("model-annotators/scores"), 409)
    round.join().work(truth)
    round.join().work(lambda one: {"stance": "none"} if number(one["items"][0]) < 2 else truth(one))
    ok(decide(round, "i0", "edit", labels={"stance": "against"}))
    ok(decide(round, "i39", "exclude", note="Spam"))
    endpoint.decide = lambda items: truth({"items": items})
    endpoint.trouble[TEXTS[5]] = ["No idea."]
    run(round)

    found = scores(round, coders="experts")
    small = found["models"]["small"]
    assert found["gold"] == {"items": 38, "curated": 1, "unsettled": 1}
    assert (small["accuracy"]["value"], small["accuracy_answered"]["value"]) == (36 / 38, 36 / 37)
    assert small["confusion"] == {"labels": LABELS, "counts": [[12, 0, 0, 0], [1, 12, 0, 0], [0, 0, 12, 1]]}
    assert [small["alt_test"][key] for key in ("passed", "epsilon", "items")] == [True, 0.2, 39]
    assert found["models"]["weak"]["alt_test"]["passed"] is False
    assert small["krippendorff_alpha"]["model"]["value"] > 0.9
    assert found["comparison"]["difference"]["value"] == pytest.approx(24 / 38)
    assert (found["comparison"]["level"], scores(round, first=weak)["comparison"]["level"]) == (
        "better",
        "worse",
    )
    assert "No model “labeller:0”" in refusal(round.act("model-annotators/scores", first="labeller:0"), 400)
    assert "different" in refusal(round.act("model-annotators/scores", first=weak, second=weak), 400)

    ada, page = signed_in("ada"), f"/{round.path}model-annotators/"
    assert "94.7%" in ada.get(page).text and "Against gold" in ada.get(f"/{round.path}labellers/").text
    shown = ada.get(f"{page}scores/", {"coders": "skilled"}).text
    assert all(
        one in shown for one in ("“small” is better than “weak”", "at ε = 0.15", "no answer to 1 of 38")
    )
    assert "Choose two different" in ada.get(f"{page}scores/", {"first": weak, "second": weak}).text


def test_a_classifier_is_judged_only_on_what_it_did_not_learn_from(api, signed_in, monkeypatch):
    round = api.launch(items=12, judgments_per_unit=1)
    round.join().work(truth)
    labels = [ItemLabel(at, LABELS[at % 3], None, at < 6, "none" if at < 3 else None) for at in range(10)]
    labeller(round, "trained", labels, "trained")
    labeller(round, "uploaded", [(at, LABELS[at % 3]) for at in range(9)])
    found = scores(round)
    counts = {
        name: (one["items"], one["learned"], one["unanswered"], one["accuracy"]["value"])
        for name, one in found["models"].items()
    }
    assert counts == {"trained": (7, 3, 0, 5 / 7), "uploaded": (12, 0, 3, 0.75)}
    assert "two or more people" in found["models"]["trained"]["alt_test"]["undefined"]
    assert "share 7 items" in found["comparison"]["verdict"]

    monkeypatch.setattr("studies.jobs.deferred.MOST_ON_A_PAGE", 5)
    ada, page = signed_in("ada"), f"/{round.path}model-annotators/scores/"
    assert "Holding the models against gold" in ada.get(page).text
    run_queued_jobs()
    assert "75.0%" in ada.get(page).text
    labeller(round, "newer", [(0, "favor")])
    assert "Holding the models against gold" in ada.get(page).text


def test_gold_goes_by_the_answers_that_stand_and_the_test_by_the_blind_ones(api):
    round = api.launch(items=30, judgments_per_unit=2)
    round.join().work(truth)
    other, screens = round.join(), []
    other.work(lambda one: screens.append(one) or {"stance": LABELS[(number(one["items"][0]) + 1) % 3]})
    labeller(round, "model", [(at, LABELS[at % 3]) for at in range(30)])
    before = scores(round)
    end_blindness(round_of(round), list(round_of(round).units.values_list("pk", flat=True)))
    ok(other.answer(screens[-1], truth(screens[-1]), revision=2))
    after = scores(round)
    assert (before["gold"]["items"], after["gold"]["items"]) == (0, 1)
    assert after["models"]["model"]["alt_test"] == before["models"]["model"]["alt_test"]
    assert after["models"]["model"]["alt_test"]["items"] == 30


def test_scales_sets_and_follow_ups_have_their_own_figures(api, endpoint, signed_in):
    questions = [
        {"key": "rude", "type": "scale", "max": 5},
        {"key": "why", "type": "multiple", "options": ["words", "tone"], "show_if": {"rude": ["4", "5"]}},
        {"key": "size", "type": "number"},
    ]
    round = api.launch("rating", items=24, judgments_per_unit=2, settings={"questions": questions})

    def answer(item, rude, why):
        return {"rude": rude, "size": number(item)} | ({"why": why} if rude > 3 else {})

    for high in (4, 5):
        round.join().work(
            lambda one, high=high: answer(
                item := one["items"][0], high if number(item) % 2 else 1, ["words", "tone"]
            )
        )
    endpoint.decide = lambda items: answer(items[0], 4 if number(items[0]) % 4 == 1 else 1, ["tone"])
    run(round)
    labeller(round, "scores", [(at, 4.4 if at % 2 else 1.1) for at in range(24)])
    scale = scores(round)
    errors = {name: one["absolute_error"]["value"] for name, one in scale["models"].items()}
    assert errors == pytest.approx({"scores": 0.1, "small": 1})
    assert (scale["comparison"]["measure"], scale["comparison"]["level"]) == ("absolute_error", "better")
    sets = scores(round, question="why")["models"]["small"]
    assert (sets["items"], sets["unanswered"], sets["accuracy"]["value"]) == (12, 6, 0)
    assert [one["recall"]["value"] for one in sets["labels"]] == [0, 0.5]
    size = scores(round, question="size")["models"]["small"]
    assert size["absolute_error"]["value"] == 0 and "no labels" in size["accuracy"]["undefined"]
    for question in ("rude", "why", "size"):
        page = signed_in("ada").get(f"/{round.path}model-annotators/scores/", {"question": question})
        assert "α with a person" in page.text


def test_a_stratified_sample_is_weighted_back_to_the_corpus(api):
    """The model is right on the large site and wrong on the small one, which has half of the sample."""
    round = made.launch(api, sample={"size": 30, "design": "equal", "column": "site"})
    made.label(round)
    labeller(round, "model", [(at, "none" if at % 20 == 7 else made.truth(at)) for at in range(made.SIZE)])
    found = scores(round)
    assert found["models"]["model"]["accuracy"]["value"] == pytest.approx(0.95)
    assert "stratified" in found["warnings"][0]
