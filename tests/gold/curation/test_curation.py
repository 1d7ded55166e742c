import json
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crowd.quality.actions import exclude_participant
from gold.curation import actions as curation
from gold.curation import queue
from gold.models import Curation, Decision
from tests.gold.made import decide, disputes, look, participant, release, rule, span, vote
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs

F, A, N = "favor", "against", "none"
TEXT = "🙂 cars block cars and parking"


@pytest.fixture
def round(api):
    """i0 is unanimous, i1 three to one, i2 tied, and i3 two to one to one."""
    round = api.launch(items=4, judgments_per_unit=4)
    round.people = vote(round, [F, F, F, F], [F, F, F, F], [F, F, A, A], [F, A, A, N])
    return round


@pytest.fixture
def spans(api):
    round = api.launch("spans", [{"id": "a\r\nb", "text": TEXT}], settings={"targets": ["parking", "safety"]})
    round.people = vote(
        round,
        [{"stance": A, "spans": [span(TEXT, "and parking"), span(TEXT, "block", "safety")]}],
        [{"stance": A, "spans": [span(TEXT, "parking")]}],
    )
    return round


def test_what_the_rule_cannot_settle_comes_first_and_then_the_most_disputed(round):
    found = [(one["item"], one["disagreement"], one["unsettled"]) for one in disputes(round)]
    assert found == [("i2", 0.6667, "tie"), ("i3", 0.8333, None), ("i1", 0.5, None)]
    assert [one["item"] for one in disputes(round, "unsettled")] == ["i2"]
    case = look(round, "i1")
    assert [(one["labels"], len(one["annotators"])) for one in case["answers"]] == [
        ({"stance": F}, 3),
        ({"stance": A}, 1),
    ]
    assert case["proposal"]["labels"] == {"stance": F}


def test_decisions_reach_the_release_with_their_provenance(round):
    assert "tied" in refusal(decide(round, "i2", "accept"), 409)
    ok(decide(round, "i2", "accept", annotator=round.people[2].pseudonym, note="Sarcasm"))
    ok(decide(round, "i1", "edit", labels={"stance": N}))
    ok(decide(round, "i3", "exclude", note="Spam"))
    assert disputes(round) == []
    made = release(round, names=True, free_text=True)
    shown = ("item", "label", "votes", "tied", "decided_by", "curator", "note")
    assert [[row[key] for key in shown] for row in made.rows()] == [
        ["i0", F, "4", "false", "majority", "", ""],
        ["i1", N, "0", "false", "curator", "ada", ""],
        ["i2", A, "2", "true", "curator", "ada", "Sarcasm"],
    ]
    assert made.rows("main.exclusions.csv") == [
        {"item": "i3", "reason": "excluded", "detail": "Spam", "curator": "ada"}
    ]
    ok(decide(round, "i3", "reopen", revision=1))
    assert [one["item"] for one in disputes(round)] == ["i3"]
    assert release(round).column("label")["i3"] == F


def test_two_curators_cannot_overwrite_each_other(round, researcher_named, signed_in, monkeypatch):
    signed_in("cy", curator=round.study)
    cy = researcher_named("cy")
    ok(decide(round, "i2", "edit", labels={"stance": F}))
    assert "ada has decided" in refusal(decide(round, "i2", "edit", cy, labels={"stance": A}), 409)
    ok(decide(round, "i2", "edit", cy, labels={"stance": A}, revision=1))

    open_case = curation.open_case

    def overtaken(round, item, *more):
        case = open_case(round, item, *more)
        round.decisions.create(item=item, revision=1, action="exclude", curator="cy")
        return case

    monkeypatch.setattr(curation, "open_case", overtaken)
    assert "same moment" in refusal(decide(round, "i1", "accept"), 409)
    assert Decision.objects.get(item="i1").curator == "cy"


def test_a_decision_whose_answers_have_changed_is_marked(round):
    seen = look(round, "i1")
    ok(decide(round, "i2", "edit", labels={"stance": F}))
    assert release(round).column("answers_changed")["i2"] == "false"
    exclude_participant(participant(round.people[0]), "Too fast")
    assert "have changed" in refusal(decide(round, "i1", "accept", basis=seen["basis"]), 409)
    first = disputes(round)[0]
    assert (first["item"], first["outdated"], look(round, "i2")["outdated"]) == ("i2", True, True)
    made = release(round)
    assert (made.column("label")["i2"], made.column("answers_changed")["i2"]) == (F, "true")
    assert "changed since" in made.record["warnings"][0]
    ok(decide(round, "i2", "accept", revision=1))
    assert "i2" not in [one["item"] for one in disputes(round)]


def test_a_minimum_share_leaves_weak_majorities_unsettled(round):
    assert ok(rule(round, min_share=0.75))["counts"]["unsettled"] == 2
    assert "minimum share" in refusal(decide(round, "i3", "accept"), 409)
    assert release(round).column("reason", "main.exclusions.csv") == {"i2": "tie", "i3": "below_minimum"}


def test_dawid_skene_trusts_the_reliable_and_says_that_it_broke_a_tie(api):
    round, truth = api.launch(items=13, judgments_per_unit=4), [F, A] * 6
    noise = [[A if n % 4 in wrong else label for n, label in enumerate(truth)] for wrong in ([0], [2])]
    noise = [
        [F if n % 4 == 1 + 2 * k else label for n, label in enumerate(one)] for k, one in enumerate(noise)
    ]
    vote(round, [*truth, F], [*truth, F], [*noise[0], A], [*noise[1], A])
    assert "i12" not in release(round).column("label")
    assert ok(rule(round, method="dawid_skene"))["counts"]["unsettled"] == 0
    assert look(round, "i12")["proposal"]["labels"] == {"stance": F}
    made = release(round)
    last, reported = made.rows()[-1], json.loads(made.file("main.report.json"))["items"][-1]
    assert [last[key] for key in ("label", "tied", "decided_by")] == [F, "true", "dawid_skene"]
    assert float(last["confidence"]) == reported["model_confidence"] > 0.9


def test_a_tie_gets_one_more_annotator_and_only_one(round):
    def ask():
        return round.researcher.result(round.act("curation/tie-breakers"))

    assert ask() == {"ties": 1, "added": 1}
    assert ask()["added"] == 0
    fifth = round.join()
    (assignment,) = fifth.held()
    assert assignment["items"][0]["id"] == "i2" and ask()["added"] == 0
    ok(fifth.answer(assignment, {"stance": A}))
    assert release(round).column("label")["i2"] == A
    ok(round.act("close"))
    assert "open" in refusal(round.act("curation/tie-breakers"), 409)


def test_a_tied_span_target_is_shown_as_unsettled_until_a_curator_decides(spans):
    def gold():
        (row,) = release(spans).rows()
        targets = {one["target"]: (one["stance"], one["votes"]) for one in json.loads(row["targets"])}
        return targets, json.loads(row["spans"])

    assert disputes(spans)[0]["unsettled"] == "tie"
    assert gold() == ({"parking": (A, 2), "safety": (None, 1)}, [span(TEXT, "parking")])
    wrong = span(TEXT, "cars") | {"quote": "ars "}
    assert "is not the text" in refusal(
        decide(spans, "a\r\nb", "edit", labels={"stance": A}, spans=[wrong]), 400
    )
    ok(decide(spans, "a\r\nb", "edit", labels={"stance": A}, spans=[span(TEXT, "cars", "safety")]))
    assert gold() == ({"safety": (A, 1)}, [span(TEXT, "cars", "safety")])


def test_a_flagged_item_is_left_out_unless_a_curator_keeps_it(api):
    round = api.launch("spans", [{"text": TEXT}], settings={"targets": ["parking"]})
    vote(round, *[[{"stance": A, "spans": [span(TEXT, "parking")], "flags": ["irony"]}]] * 2)
    assert disputes(round)[0]["unsettled"] == "flagged"
    assert release(round).column("reason", "main.exclusions.csv") == {"1": "flagged"}
    ok(decide(round, "1", "edit", labels={"stance": F}))
    assert json.loads(release(round).rows()[0]["spans"]) == [span(TEXT, "parking")]


def test_ratings_are_disputed_by_their_distance_and_never_unsettled(api):
    round = api.launch("rating", items=2, settings={"questions": [{"key": "heat", "type": "scale"}]})
    vote(round, [{"heat": 2}, {"heat": 1}], [{"heat": 3}, {"heat": 5}])
    assert [(one["disagreement"], one["unsettled"]) for one in disputes(round)] == [(1, None), (0.25, None)]
    assert "score" in refusal(rule(round, min_share=0.5), 409)


def test_an_opinion_can_only_be_excluded(api):
    round = api.launch("agreement", items=2)
    vote(round, lambda _: {"agree": True}, lambda _: {"agree": False})
    assert disputes(round) == []
    assert "only be excluded" in refusal(decide(round, "i0", "accept"), 400)
    ok(decide(round, "i0", "exclude", note="Two claims in one"))
    assert list(release(round).column("agreement_score")) == ["i1"]


def test_a_large_round_is_worked_out_by_a_job(round, monkeypatch):
    monkeypatch.setattr(queue, "SMALL_ROUND", 5)
    path = f"{round.path}curation/"
    first, second = (ok(round.researcher.get(path)) for _ in range(2))
    assert not first["up_to_date"] and first["job"]["id"] == second["job"]["id"]
    run_queued_jobs()
    done = ok(round.researcher.get(path))
    assert (done["up_to_date"], done["counts"]["open"]) == (True, 3)


@pytest.mark.parametrize(
    ("item", "action", "fields", "status", "cause"),
    [
        ("nope", "accept", {}, 404, "no item"),
        ("i1", "exclude", {"note": " "}, 400, "needs a note"),
        ("i1", "edit", {"labels": {"stance": "favour"}}, 400, "Did you mean “favor”"),
        ("i1", "edit", {"labels": {"mood": F}}, 400, "no question"),
        ("i1", "edit", {}, 400, "needs a label"),
        ("i1", "edit", {"labels": {"stance": F}, "spans": []}, 400, "no spans"),
        ("i1", "accept", {"labels": {"stance": A}}, 409, "labels that you saw"),
        ("i1", "accept", {"spans": []}, 400, "go with"),
        ("i1", "accept", {"annotator": "nobody"}, 400, "No answer by"),
        ("i1", "reopen", {}, 409, "no decision"),
    ],
)
def test_a_bad_decision_is_refused(api, item, action, fields, status, cause):
    round = api.launch(items=2)
    vote(round, [F, F])
    assert cause in refusal(decide(round, item, action, **fields), status)
    assert not Decision.objects.exists()


def test_viewers_look_and_outsiders_see_nothing(round, researcher_named, signed_in):
    page, viewer = f"/{round.path}curate/?item=i2", signed_in("vic", viewer=round.study)
    assert "Tied" in viewer.get(page).text and "Accept" not in viewer.get(page).text
    assert viewer.post(page, {"action": "exclude", "note": "x", "revision": 0}).status_code == 403
    refusal(decide(round, "i1", "accept", researcher_named("vic")), 403)
    refusal(researcher_named("out").get(f"{round.path}curation/disputes/"), 404)
    assert signed_in("out").get(page).status_code == 404


def test_the_page_adds_a_span_by_its_words(spans, signed_in):
    page, client = f"/{spans.path}curate/?item=a%0D%0Ab", signed_in("ada")
    form = {"action": "edit", "revision": 0, "basis": look(spans, "a\r\nb")["basis"], "label.stance": F}
    form |= {"quote": "cars", "target": "safety", "stance": F}
    assert "occurs 2 times" in client.post(page, form).text
    assert client.post(page, form | {"near": 13}).status_code == 302
    assert [(one["start"], one["end"]) for one in Decision.objects.get().spans] == [(13, 17)]


def test_the_page_takes_as_many_queries_for_many_answers_as_for_few(api, signed_in):
    def queries(items, people):
        round = api.launch(items=items, judgments_per_unit=people)
        vote(round, *[[(F, A)[n % 2]] * items for n in range(people)])
        with CaptureQueriesContext(connection) as captured:
            assert client.get(f"/{round.path}curate/").status_code == 200
        return len(captured)

    client = signed_in("ada")
    assert queries(2, 2) == queries(6, 4)


def test_a_tie_says_so_when_it_is_only_about_a_specific_target(api, signed_in):
    text = "They take our parking"
    round = api.launch("spans", [{"text": text}], settings={"targets": ["parking"]})
    for stance in ("favor", "against"):
        vote(round, [{"stance": "against", "spans": [span(text, "parking", stance=stance)]}])
    assert "Tied on a specific target" in signed_in("ada").get(f"/{round.path}curate/").text


def test_disputes_from_before_an_upgrade_are_worked_out_again(round):
    found = disputes(round)
    Curation.objects.update(disputes=[["i2", 1, "tie", {"stance": None}]])
    upgrade = import_module("gold.migrations.0006_disputes_by_column")
    upgrade.forget_disputes(apps, SimpleNamespace(connection=connection))
    assert found and disputes(round) == found
