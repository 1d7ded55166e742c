"""What a curator decided is what is stored, and what every later release holds."""

import json
from html.parser import HTMLParser
from importlib import import_module
from random import Random
from types import SimpleNamespace

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from agreement.reports.rounds import read_answers
from gold.curation.rules import rule_of
from gold.models import Decision
from gold.releases.building.gold import label_gold
from studies.items.selection import round_items
from tests.gold.made import decide, disputes, look, release, rule, span, vote
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of

F, A, N = "favor", "against", "none"
TEXT = "Cars block the lane and take our parking"
TONE = {"key": "tone", "type": "choice", "options": ["calm", "angry"], "required": False}
HEAT = {"key": "heat", "type": "scale"}
SIZE = {"key": "size", "type": "number", "required": False}
TARGETS = ["parking", "safety"]
PARKING, LANE = span(TEXT, "our parking"), span(TEXT, "block the lane", "safety")
RULES = [
    {"method": method, "min_share": share} for method in ("dawid_skene", "majority") for share in (1, 0.6, 0)
]
ROUNDS = {
    "stance": {"questions": [TONE, HEAT | {"required": False}]},
    "rating": {"questions": [HEAT, TONE, SIZE]},
    "spans": {"targets": TARGETS},
}


class Form(HTMLParser):
    """What a browser would send for the form with this id, if nothing were touched."""

    def __init__(self, page, name):
        super().__init__()
        self.name, self.inside, self.fields = name, False, {}
        self.feed(page.text)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        if tag == "form":
            self.inside = found.get("id") == self.name
        elif (
            self.inside
            and tag == "input"
            and (found.get("type") not in ("radio", "checkbox") or "checked" in found)
        ):
            self.fields.setdefault(found["name"], []).append(found.get("value") or "")


def said(*spans, stance=A):
    return {"stance": stance, "spans": list(spans)}


def span_round(api, *answers):
    round = api.launch(
        "spans", [{"id": "a", "text": TEXT}], judgments_per_unit=5, settings={"targets": TARGETS}
    )
    round.people = vote(round, *[[answer] for answer in answers])
    round.page = f"/{round.path}curate/?item=a"
    return round


def any_value(kind, rng):
    if kind == "spans":
        words = rng.sample(["Cars", "Cars block", "lane", "our parking", "parking"], rng.randint(0, 3))
        return said(
            *(span(TEXT, one, rng.choice(TARGETS), rng.choice([A, A, F])) for one in words),
            stance=rng.choice([A, F]),
        )
    further = {"tone": rng.choice(["calm", "angry"])} | (
        {"size": rng.randint(1, 2)} if kind == "rating" else {"heat": rng.randint(1, 2)}
    )
    main = {"heat": rng.randint(1, 3)} if kind == "rating" else {"stance": rng.choice([F, F, A, N])}
    return main | {key: value for key, value in further.items() if rng.random() < 0.6}


def gold_of(opened):
    """By item: the labels in the order of the questions, the spans and the targets' stances."""
    round = round_of(opened)
    decisions = {one.item: one for one in Decision.objects.standing(round)}
    gold = label_gold(round_items(round), read_answers(round), rule_of(round), decisions, True)
    return {
        row["item"]: (
            [row[name] for name in gold.columns if name.endswith("label")],
            row.get("spans", []),
            [{key: one[key] for key in ("target", "stance")} for one in row.get("targets", [])],
        )
        for row in gold.rows
        if row["decided_by"] == "curator"
    }


def decide_at_random(round, item, kind, rng):
    """Returns the way of deciding, and the gold that the curator meant."""
    case = look(round, item)
    answer = rng.choice(case["answers"])
    way = rng.choice(["answer", "edit", *["rule", "rule", "part"] * bool(case["proposal"])])
    meant, fields = case["proposal"] if way in ("rule", "part") else answer, {}
    if way == "answer":
        fields = {"annotator": answer["annotators"][0]}
    elif way == "edit":
        fields = {"labels": answer["labels"]} | ({"spans": answer["spans"]} if kind == "spans" else {})
    elif way == "part":
        main = dict(list(answer["labels"].items())[:1])
        meant, fields = meant | {"labels": meant["labels"] | main}, {"labels": main}
    ok(decide(round, item, "accept" if way in ("rule", "answer") else "edit", basis=case["basis"], **fields))
    return way, ([meant["labels"].get(key) for key in answer["labels"]], meant["spans"], meant["targets"])


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("kind", ROUNDS)
def test_a_decided_items_gold_changes_with_no_rule_and_no_later_answer(api, kind, seed):
    rng, items = Random(seed), [{"id": f"i{number}", "text": TEXT} for number in range(24)]
    round = api.launch(kind, items, judgments_per_unit=5, seed=seed, settings=ROUNDS[kind])
    vote(round, *[lambda _: any_value(kind, rng)] * 3)
    ways, meant = set(), {}
    for item in items:
        ok(rule(round, **rng.choice(RULES[2:])))
        way, meant[item["id"]] = decide_at_random(round, item["id"], kind, rng)
        ways.add(way)
    assert {"rule", "answer", "edit"} <= ways
    for later in (0, 2):
        vote(round, *[lambda _: any_value(kind, rng)] * later)
        for chosen in RULES:
            ok(rule(round, **chosen))
            assert gold_of(round) == meant, chosen


def test_accepting_the_rule_stores_its_spans_and_targets(api):
    round = span_round(api, said(PARKING, LANE), said(PARKING, span(TEXT, "Cars", "safety")), said())
    stored = ok(decide(round, "a", "accept"))
    targets = [{"target": "parking", "stance": A}, {"target": "safety", "stance": A}]
    assert (stored["spans"], stored["targets"]) == ([PARKING], targets)
    before = release(round).rows()
    ok(rule(round, min_share=1))
    assert release(round).rows() == before and json.loads(before[0]["spans"]) == [PARKING]


def test_an_edit_that_names_no_spans_keeps_an_unsettled_target_unsettled(api):
    round = span_round(api, said(PARKING, LANE), said(PARKING))
    ok(decide(round, "a", "edit", labels={"stance": F}))
    vote(round, [said(PARKING, LANE)])
    assert gold_of(round)["a"][1:] == (
        [PARKING],
        [{"target": "parking", "stance": A}, {"target": "safety", "stance": None}],
    )


def test_what_the_rule_gave_when_the_item_was_shown_is_stored_or_nothing_is(api, signed_in):
    wide = span(TEXT, "take our parking")
    round, client = span_round(api, said(wide), said(span(TEXT, "our parking")), said()), signed_in("ada")
    vote(round, [said(span(TEXT, "take our"))], [said(span(TEXT, "our"))])
    shown, seen = client.get(round.page), look(round, "a")
    ok(rule(round, min_share=0.9))
    assert "the rule gives" in refusal(
        decide(round, "a", "edit", labels={"stance": F}, basis=seen["basis"]), 409
    )
    assert client.post(round.page, Form(shown, "accept").fields).status_code == 409
    assert not Decision.objects.exists()
    assert client.post(round.page, Form(shown, "edit").fields).status_code == 302
    assert Decision.objects.get().spans == seen["proposal"]["spans"] != []


def test_a_proposal_that_has_changed_with_other_items_is_not_accepted_unseen(api):
    round = span_round(api, said(PARKING), said(PARKING), said())
    answers, _, _ = look(round, "a")["basis"].partition(".")
    assert "the rule gives" in refusal(decide(round, "a", "accept", basis=f"{answers}.0"), 409)
    ok(decide(round, "a", "accept", basis=f"{answers}.0", annotator=round.people[2].pseudonym))


def test_a_question_that_the_accepted_answer_left_empty_stays_empty(api, signed_in):
    round, client = api.launch(items=2, settings={"questions": [TONE]}), signed_in("ada")
    angry = [{"stance": A, "tone": "angry"}] * 2
    first, *_ = vote(round, [F, F], angry, angry)
    ok(decide(round, "i0", "accept", annotator=first.pseudonym))
    page = f"/{round.path}curate/?item=i1"
    assert "Left empty" in client.get(page).text
    client.post(page, Form(client.get(page), "edit").fields | {"label.tone": ""})
    rows = [(row["label"], row["tone.label"], row["decided_by"]) for row in release(round).rows()]
    assert rows == [(F, "", "curator"), (A, "", "curator")]


@pytest.mark.parametrize(
    ("answers", "ticked"),
    [
        ([said(PARKING, LANE), said(PARKING, stance=F)], [PARKING]),
        ([said(PARKING, LANE | {"target": "parking", "stance": F}), said(PARKING)], [PARKING]),
        ([said(LANE), said(span(TEXT, "Cars", "safety"), stance=F)], [LANE]),
    ],
    ids=["another target is tied", "its own target is tied", "no words are agreed on"],
)
def test_an_edit_of_a_tied_item_starts_with_what_is_settled(api, signed_in, answers, ticked):
    round, client = span_round(api, *answers), signed_in("ada")
    client.post(round.page, Form(client.get(round.page), "edit").fields | {"label.stance": A})
    assert Decision.objects.get().spans == ticked


def test_a_tie_on_a_scale_has_no_proposal(api, signed_in):
    round = api.launch("rating", items=1, settings={"questions": [HEAT]})
    vote(round, [{"heat": 2}], [{"heat": 4}])
    case, page = look(round, "i0"), signed_in("ada").get(f"/{round.path}curate/").text
    assert (case["proposal"], case["unsettled"]) == (None, "tie")
    assert "By the rule" not in page and "mean and median" in page
    assert "tied" in refusal(decide(round, "i0", "accept"), 409)


def test_a_note_outlasts_an_edit_and_a_refusal(api, signed_in):
    round, client = span_round(api, said(PARKING), said(PARKING)), signed_in("ada")
    ok(decide(round, "a", "accept", note="Sarcasm"))
    client.post(round.page, Form(client.get(round.page), "edit").fields | {"label.stance": F})
    assert look(round, "a")["decision"]["note"] == "Sarcasm"
    typed = {"note": "Not so sure", "quote": "absent", "near": "3", "label.stance": N, "span": []}
    refused = client.post(round.page, Form(client.get(round.page), "edit").fields | typed)
    kept = Form(refused, "edit").fields
    assert {name: kept.get(name, [[]])[0] for name in typed} == typed
    assert Form(refused, "accept").fields["note"] == ["Not so sure"]


@pytest.mark.parametrize(
    "key", ["nonsense", "[1, 2]", '["a", 2, "parking", "favor"]', '[0, 999, "parking", "favor"]']
)
def test_a_span_that_the_page_never_offered_is_refused(api, signed_in, key):
    round, client = span_round(api, said(PARKING)), signed_in("ada")
    assert (
        client.post(round.page, Form(client.get(round.page), "edit").fields | {"span": key}).status_code
        == 400
    )


def upgrade():
    name = "0003_repair_decisions"
    apps = MigrationLoader(connection).project_state(("gold", name)).apps
    import_module(f"gold.migrations.{name}").repair_decisions(apps, SimpleNamespace(connection=connection))


def stored_earlier(round, item, action, labels, spans=None, revision=1):
    fields = {"labels": labels, "spans": spans, "note": "Sarcasm", "basis": look(round, item)["basis"][:32]}
    round_of(round).decisions.create(item=item, revision=revision, action=action, curator="cy", **fields)


def test_the_upgrade_sends_back_decisions_that_left_something_to_the_rule(api, signed_in):
    marked = api.launch("spans", [{"id": key, "text": TEXT} for key in "abcd"], settings={"targets": TARGETS})
    vote(marked, *[[said(PARKING)] * 4] * 2)
    stored_earlier(marked, "a", "accept", {"stance": A})
    stored_earlier(marked, "b", "accept", {"stance": A})
    stored_earlier(marked, "b", "edit", {"stance": F}, [LANE], revision=2)
    stored_earlier(marked, "c", "exclude", {})
    stored_earlier(marked, "d", "edit", {"stance": N})
    rated = api.launch("rating", items=4, settings={"questions": [HEAT, TONE]})
    vote(rated, [{"heat": 2}] * 4, [{"heat": 4, "tone": "angry"}] * 4)
    stored_earlier(rated, "i0", "accept", {"heat": "2"})
    stored_earlier(rated, "i1", "accept", {"tone": "angry"})
    stored_earlier(rated, "i2", "edit", {"heat": "3"})
    stored_earlier(rated, "i3", "edit", {"heat": "3", "tone": "calm"})
    version = round_of(marked).version
    upgrade()
    assert round_of(marked).version == version + 1

    assert gold_of(marked) == {"b": ([F], [LANE], [{"target": "safety", "stance": A}])}
    assert gold_of(rated) == {"i0": (["2", None], [], []), "i3": (["3", "calm"], [], [])}
    assert {one["item"] for one in disputes(marked)} == {"a", "d"}
    assert {one["item"] for one in disputes(rated)} == {"i1", "i2"}
    assert look(marked, "c")["decision"]["action"] == "exclude"
    assert look(marked, "d")["sent_back"]["labels"] == {"stance": N}

    client, page = signed_in("ada"), f"/{marked.path}curate/?item=d"
    shown = client.get(page)
    assert "cy decided this item" in shown.text and "left the spans to the rule" in shown.text
    client.post(page, Form(shown, "edit").fields)
    again = look(marked, "d")["decision"]
    assert (again["labels"], again["spans"], again["note"]) == ({"stance": N}, [PARKING], "Sarcasm")
    assert [one["item"] for one in disputes(marked)] == ["a"]
