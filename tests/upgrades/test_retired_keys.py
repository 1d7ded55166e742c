"""Rounds and documents from when active learning had the keys `diversity` and `similarity`."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from agreement.display.methods.paragraph import methods_paragraph
from studies.models import Round
from tests.classifiers.active.test_active_learning import launch, retrain
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of

TURNS = "taking turns among the targets and the labels that it expected"


def report_of(round):
    round.researcher.result(round.act("report"))
    return ok(round.researcher.get(round.path + "report/"))


def test_a_document_with_the_retired_keys_opens_without_them(api):
    round, _ = launch(api, 10, {"diversity": 0.5, "similarity": "embeddings"})
    assert set(round_of(round).document["active_learning"]) == {
        "model",
        "hold_out",
        "retrain_every",
        "suggestions",
    }
    misspelt = {"slug": "r", "kind": "stance", "active_learning": {"holdout": 0.1}}
    assert "hold_out" in refusal(api.post("studies/", json={"slug": "s", "rounds": [misspelt]}), 400)


@pytest.mark.parametrize(
    ("diversity", "before", "after"),
    [
        (1, " and by diversity in sentence embeddings", "by diversity in sentence embeddings instead"),
        (0, "", "by the margin alone"),
    ],
)
def test_an_open_round_goes_on_and_its_methods_tell_of_both_ways(api, diversity, before, after):
    round, decide = launch(api, 80)
    person, stored = round.join(), round_of(round)
    person.work(decide, 20)
    retrain(round)
    person.work(decide, 10)
    report = report_of(round)
    assert f"{TURNS}." in report["methods"]

    kept, answers = stored.document, round.answers()
    retired = {"diversity": diversity, "similarity": "auto"}
    earlier = kept | {"active_learning": kept["active_learning"] | retired}
    Round.objects.filter(pk=stored.pk).update(document=earlier)
    stored.retrainings.update(similarity="embeddings")
    del report["active_learning"]["took_turns"]
    report["active_learning"] |= retired | {"similarities_used": ["embeddings"]}
    assert f"likeliest labels{before}." in methods_paragraph(report)

    migration = import_module("classifiers.migrations.0007_one_way_of_choosing")
    migration.retire_keys(apps, SimpleNamespace(connection=connection))

    assert (round_of(round).document, round.answers()) == (kept, answers)
    person.work(decide, 1)
    assert f"likeliest labels{before}." in report_of(round)["methods"]
    assert retrain(round)["placed"]
    person.work(decide, 10)
    assert f"{TURNS} (at first {after})." in report_of(round)["methods"]
