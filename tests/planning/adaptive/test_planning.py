"""Adaptive rounds in the estimate, the dry run, copies, comparisons, the planner and closing rules."""

import pytest

from planning.closing import close_if_due
from planning.launch import tasks
from tests.planning.adaptive.crowds import labelling, ranking, work_through
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of

LABELS = {"kind": "stance", "judgments_per_unit": 5, "adaptive": {"budget": 120, "full_depth": 0.3}}
BWS = {"kind": "bws", "settings": {"design": "adaptive", "budget": 120}}


@pytest.mark.parametrize(("round", "people"), [(LABELS, 5), (BWS, 1)])
def test_a_draft_is_estimated_and_tried_within_its_budget(api, monkeypatch, round, people):
    path = f"studies/{api.create({'slug': 'main', **round}, items=40)}/rounds/main/"
    estimate = ok(api.get(path + "launch/"))["estimate"]
    assert (estimate["judgments"], estimate["people"]) == (120, people)
    monkeypatch.setattr(tasks, "MOST_JUDGMENTS", 30)
    found = api.result(api.post(path + "dry-run/"))
    assert found["filled"] and 30 <= found["judgments"] < 35


@pytest.mark.parametrize(("round", "needed"), [(LABELS, 50), (BWS, 40)])
def test_a_sample_leaves_the_budget_behind(api, round, needed):
    opened = api.launch(items=40, **round)
    copy = api.result(opened.act("copy", items="sample", size=10))["round"]
    assert api.open(opened.study, copy).progress()["needed"] == needed


def test_forecast_and_comparison_rest_on_the_full_depth(api):
    opened = api.launch(items=40, seed=1, **LABELS)
    work_through(round_of(opened), [{}] * 5, labelling, plan_every=10)
    api.result(opened.act("report"))
    alpha = ok(api.get(opened.path + "report/"))["measures"]["krippendorff_alpha"]
    api.result(opened.act("forecast"))
    single = ok(api.get(opened.path + "forecast/"))["points"][0]
    assert single["value"] == pytest.approx(alpha["value"], abs=1e-4)
    api.open(opened.study, api.result(opened.act("copy"))["round"])
    assert api.result(opened.act("comparison"))["rounds"][0]["all"]["figure"]["n"] == alpha["n"] == 12


def test_best_worst_closes_at_its_model_reliability_and_is_not_set_beside_split_halves(api, signed_in):
    rounds = {"slug": "main", **BWS, "closing": {"reliability": 0.6, "min_judgments": 60}}
    study = api.create(rounds, {"slug": "fixed", "kind": "bws"}, items=30)
    opened, _ = api.open(study, "main"), api.open(study, "fixed")
    work_through(round_of(opened), [{}] * 5, ranking(noise=1), plan_every=20, most=90)
    assert "balanced design" in refusal(opened.act("forecast"), 409)
    assert "balanced design" in signed_in("ada").get(f"/{opened.path}forecast/").text
    assert "in the same way" in refusal(opened.act("comparison"), 409)
    api.result(opened.act("report"))
    assert close_if_due(round_of(opened))
