"""What keeps a round from opening is found while it is edited, in the builder's words and at its field."""

import json
import re

import pytest

from tests.paths import ROOT
from tests.studies.builder.test_builder import boot_of, check
from tests.support.clients import ok, refusal, some_items

NO_FIELD_HAS = re.compile(
    r"\b[a-z]+_[a-z_]+\b|\w: \{|\{'|\^\[|“(items|order|lists|then|overlap|adaptive|design)"
)
ASKED = {
    "key": "what_is_your_gender",
    "type": "choice",
    "text": "What is your gender?",
    "options": ["woman", "man"],
}
BY_GENDER = {"attribute": ASKED["key"], "counts": {"woman": 1, "man": 1}}
ADAPTIVE = {"kind": "bws", "settings": {"design": "adaptive"}}
TWINS = {"labels": [{"key": "a", "name": "Pro"}, {"key": "b", "name": "Pro"}]}

CONFLICTS = [
    ({"quota": {**BY_GENDER, "attribute": "gender"}}, {}, "rounds[0].quota.attribute"),
    ({"quota": BY_GENDER, "judgments_per_unit": 3}, {}, "rounds[0].quota.counts"),
    ({"quota": BY_GENDER, "overlap": 0.5}, {}, "rounds[0].overlap"),
    ({"quota": BY_GENDER}, {"screening": [{"attribute": ASKED["key"], "allow": ["man"]}]}, "rounds[0].quota.counts"),
    ({}, {"screening": [{"attribute": "age", "min": 9, "max": 1}]}, "screening[0].min"),
    ({}, {"recruitment": {"source": "platform"}}, "recruitment.id_parameter"),
    ({}, {"recruitment": {"source": "prolific"}}, "recruitment.codes.completed"),
    ({"settings": TWINS}, {}, "rounds[0].settings"),
    ({"adaptive": {"minimum": 3}}, {}, "rounds[0].adaptive.minimum"),
    ({"adaptive": {}, "lists": 2}, {}, "rounds[0].lists"),
    ({**ADAPTIVE, "order": "random"}, {}, "rounds[0].order"),
    ({"kind": "bws", "settings": {"budget": 100}}, {}, "rounds[0].settings.design"),
    ({"quiz": {"units": [{"texts": "A"}]}}, {}, "rounds[0].quiz.units[0].expected"),
    ({"kind": "bws", "checks": {"units": [{"texts": "A"}]}}, {}, "rounds[0].checks.units[0].texts"),
    ({"items": {"topic": "Trams"}}, {}, "rounds[0].items"),
    ({"quality": {"max_attention_failed": 1}}, {}, "rounds[0].quality.max_attention_failed"),
]  # fmt: skip


def draft(api, round, items=8, **study):
    return api.create(
        {"slug": "main", "kind": "stance", **round}, items=items, questionnaire=[ASKED], **study
    )


@pytest.mark.parametrize(("round", "study", "field"), CONFLICTS, ids=[case[2] for case in CONFLICTS])
def test_a_conflict_is_named_while_editing_as_it_is_on_opening(api, signed_in, round, study, field):
    slug, ada = draft(api, round, **study), signed_in("ada")
    [obstacle] = check(ada, slug, ok(api.get(f"studies/{slug}/")))["obstacles"]
    assert obstacle["field"] == field and not NO_FIELD_HAS.search(obstacle["message"])
    [fault] = ok(api.post(f"studies/{slug}/rounds/main/open/"), 400)["error"]["faults"]
    assert fault["field"] == field and fault["message"].endswith(obstacle["message"])
    page = ada.post(f"/studies/{slug}/rounds/main/", {"action": "open"}).text
    assert f'/document/#{field}">Put it right in the builder' in page and f"<code>{field}" not in page


def test_without_items_only_what_does_not_depend_on_them_is_named(api, signed_in):
    slug = draft(api, {"lists": 50, "items": {"topic": "Trams"}, "quota": BY_GENDER, "overlap": 0.5}, items=0)
    reply = check(signed_in("ada"), slug, ok(api.get(f"studies/{slug}/")))
    assert [one["field"] for one in reply["obstacles"]] == ["rounds[0].overlap"] and reply["preview"]["html"]


def test_an_attribute_of_the_link_is_no_slip_once_it_is_listed(api, signed_in):
    quota = {**BY_GENDER, "attribute": "gender"}
    slug = draft(api, {"quota": quota}, recruitment={"link_attributes": ["gender"]})
    assert api.open(slug, "main").join(gender="man").next()["step"]["type"] == "questionnaire"
    assert "<code>?gender=VALUE</code>" in signed_in("ada").get(f"/studies/{slug}/rounds/main/").text


def test_the_question_that_a_running_quota_goes_by_cannot_be_removed(api):
    round = api.open(draft(api, {"quota": BY_GENDER}), "main")
    without = {**ok(api.get(f"studies/{round.study}/")), "questionnaire": []}
    assert "“What is your gender?”, so it must stay" in refusal(
        api.put(f"studies/{round.study}/", json=without), 409
    )
    ok(round.act("close"))
    ok(api.put(f"studies/{round.study}/", json=without))


@pytest.mark.parametrize(
    ("kind", "settings", "value", "expected"),
    [
        ("agreement", {"allow_pass": True}, {"agree": None}, {"agree": None}),
        (
            "spans",
            {"targets": ["cost"]},
            {"stance": "none", "spans": [], "flags": ["irony"]},
            {"stance": "none"},
        ),
        (
            "rating",
            {"questions": [{"key": "größe", "type": "scale"}, {"key": "why", "type": "text"}]},
            {"größe": 2, "why": "No idea."},
            {"größe": 2},
        ),
    ],
)
def test_an_answer_on_an_example_s_screen_becomes_the_expected_one(
    api, signed_in, kind, settings, value, expected
):
    slug, ada = (
        draft(api, {"kind": kind, "settings": settings, "training": [{"texts": "Try me."}]}),
        signed_in("ada"),
    )
    document = ok(api.get(f"studies/{slug}/"))
    [shown] = boot_of(check(ada, slug, document, screen="training[0]")["preview"])["preview"]
    assert shown["items"][0]["text"] == "Try me."
    answering = {"action": "expect", "screen": "training[0]"}
    assert check(ada, slug, document, **answering, value=json.dumps(value)) == {"expected": expected}
    assert check(ada, slug, document, **answering, value="[]")["faults"]
    assert check(ada, slug, document, action="expect", screen="training[1]", value="{}")["faults"]
    document["rounds"][0]["training"][0]["expected"] = expected
    ok(api.put(f"studies/{slug}/", json=document))
    api.open(slug, "main")


def test_a_column_s_values_are_listed_up_to_a_limit_and_can_be_searched(api, signed_in):
    slug = draft(api, {}, items=[row | {"code": f"{number:03}"} for number, row in enumerate(some_items(40))])
    ada = signed_in("ada")
    assert ada.get(f"/studies/{slug}/document/").context["boot"]["columns"] == ["code", "id"]
    listed = check(ada, slug, {}, action="values", column="code")
    assert (len(listed["values"]), listed["more"]) == (30, True)
    assert check(ada, slug, {}, action="values", column="code", query="039")["values"] == [["039", ""]]
    assert "which no item has" in check(ada, slug, {}, action="values", column="x")["faults"][0]["message"]


def test_a_form_s_fault_names_its_field_and_shows_no_pattern(api, signed_in):
    page = signed_in("ada").post(
        f"/studies/{draft(api, {})}/rounds/main/revise/", {"action": "copy", "slug": "A b"}
    )
    assert "<strong>Short name:</strong> Use small letters, digits" in page.text


def test_no_page_tells_people_to_write_yaml():
    pages = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "frontend").rglob("*.html"))
    assert re.findall(r"<code>[a-z_.]+: .*?</code>", pages) == []
