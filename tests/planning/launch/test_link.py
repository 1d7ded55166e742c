"""The dry run and the checklist go by the link that people get, and so does a link that is sent early."""

import socket

import pytest

from studies.builder.templates import TEMPLATES, template_named
from tests.planning.launch.test_launch import ASKED, QUOTA, draft, points, rows
from tests.support.clients import Annotator, ok, refusal
from tests.support.in_process import run_queued_jobs

SOUND = "Its set-up is sound"
CODES = {"completed": "C1", "screened_out": "S1"}
SOURCES = [
    {"source": "link"},
    {"source": "invitation"},
    {"source": "prolific"},
    {"source": "prolific", "prolific": {"signed_links": True}},
    {"source": "platform", "id_parameter": "worker", "session_parameter": "task"},
]


def dry_run(api, path):
    return api.result(api.post(f"{path}dry-run/"))


def is_sound(api, path):
    return SOUND in api.get(f"{path}launch/").text


@pytest.mark.parametrize("recruitment", SOURCES, ids=lambda one: "-".join(map(str, one.values())))
def test_people_enter_by_the_link_of_every_source_and_nothing_is_called(
    api, recruitment, settings, monkeypatch
):
    settings.PUBLIC_URL, settings.PROLIFIC_API_URL = "http://testserver", "http://testserver"
    path = draft(api, items=2, study={"recruitment": recruitment | {"codes": CODES}, **ASKED}, quota=QUOTA)
    before, calls = rows(), []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **more: calls.append(address) or [])
    found = dry_run(api, path)
    run_queued_jobs()
    assert (found["filled"], found["people"], calls, rows()) == (True, 3, [], before)


@pytest.mark.parametrize(
    ("round", "study"),
    [({"quota": QUOTA}, {}), ({}, {"screening": [{"attribute": "gender", "allow": ["female"]}]})],
    ids=["quota", "screening"],
)
def test_an_attribute_that_nobody_gives_fails_until_links_carry_it(api, signed_in, round, study):
    path = draft(api, items=2, study=study, **round)
    first = ok(api.get(f"{path}launch/"))["checklist"][0]
    assert first["urgent"] and "“gender”, which no question asks for" in first["text"]
    found = dry_run(api, path)
    assert (found["filled"], found["people"], found["notes"]) == (False, 0, [first["text"]])
    assert not is_sound(api, path)
    assert "Nobody gets in" in signed_in("ada").get(f"/{path}dry-run/").text
    carried = draft(api, items=2, study=study | {"recruitment": {"link_attributes": ["gender"]}}, **round)
    assert dry_run(api, carried)["filled"] and is_sound(api, carried)


def test_the_overview_gives_a_link_for_each_group_that_no_question_asks_about(api, signed_in):
    path, ada = draft(api, quota=QUOTA), signed_in("ada")
    link = ok(api.post(f"{path}open/"))["join_url"]
    page = ada.get(f"/{path}").text
    assert f'"{link}?gender=female"' in page and f'"{link}?gender=male"' in page and f'"{link}"' not in page


def test_a_later_rounds_quota_counts_at_the_first_rounds_link(api):
    rounds = [
        {"slug": "main", "kind": "stance", "then": "b"},
        {"slug": "b", "kind": "stance", "quota": QUOTA},
    ]
    broken, asked = (f"studies/{api.create(*rounds, items=2, **study)}/rounds/main/" for study in ({}, ASKED))
    assert not is_sound(api, broken) and not dry_run(api, broken)["filled"]
    assert "filled all 12 places of 2 rounds" in dry_run(api, asked)["verdict"]


def test_simulated_people_give_typed_answers_that_pass(api):
    study = {
        "questionnaire": [{"key": "town", "type": "text"}, {"key": "age", "type": "number"}],
        "screening": [{"attribute": "age", "min": 500}],
    }
    quota = {"attribute": "town", "counts": {"Bonn": 1, "Essen": 1}}
    found = dry_run(api, draft(api, items=2, study=study, quota=quota))
    assert (found["filled"], found["people"]) == (True, 2)


def test_a_failed_dry_run_is_not_called_sound(api):
    study = {"questionnaire": [{"key": "age", "type": "number", "min": 18}]}
    path = draft(api, items=2, study=study, quota={"attribute": "age", "counts": {"young": 1, "30": 1}})
    assert [pool["stratum"] for pool in dry_run(api, path)["unfilled"]] == ["young"]
    assert points(api, path)["dry_run"]["urgent"] and not is_sound(api, path)


def test_a_speed_limit_that_nobody_meets_and_a_guest_list_with_nobody_are_not_called_sound(api):
    assert is_sound(api, draft(api, items=20, quality={"max_too_fast": 0.5}))
    assert not is_sound(api, draft(api, items=20, quality={"max_too_fast": 0.5, "fast_seconds": 60}))
    path = draft(api, study={"recruitment": {"source": "invitation"}})
    assert not is_sound(api, path)
    ok(api.post(path.replace("rounds/main", "recruits"), json={"names": ["Kim"]}))
    assert is_sound(api, path)


@pytest.mark.parametrize("name", [template.name for template in TEMPLATES])
def test_every_template_passes_its_dry_run(api, name, monkeypatch):
    monkeypatch.setattr("planning.launch.tasks.MOST_JUDGMENTS", 16)
    rounds = ok(api.post("studies/", json=ok(api.get(f"templates/{name}/"))), 201)["rounds"]
    shown = dict.fromkeys(template_named(name).shown_columns, "Context")
    api.result(api.upload(name, [{"text": text, **shown} for text in "abcd"]))
    if template_named(name).document.recruitment.source == "invitation":
        ok(api.post(f"studies/{name}/recruits/", json={"names": ["Ann", "Bob", "Cy"]}))
    judged = next(round for round in rounds if round["kind"] != "elicit")
    path = f"studies/{name}/rounds/{judged['slug']}/"
    assert dry_run(api, path)["filled"] and is_sound(api, path)


@pytest.mark.parametrize(("language", "said"), [("en", "has not begun"), ("de", "noch nicht begonnen")])
def test_a_link_sent_early_says_so_and_works_later_even_if_the_round_is_renamed(api, client, language, said):
    round = {"slug": "main", "kind": "stance", "language": language, "instructions": "Unfinished words"}
    study = api.create(round, items=2, recruitment={"source": "invitation"})
    [invited] = ok(api.post(f"studies/{study}/recruits/", json={"names": ["Kim"]}))["results"]
    address, secret = invited["link"].removeprefix(api.url).split("?invitation=")
    page = client.get(address, {"invitation": secret})
    assert page.status_code == 200 and said in page.text and "Unfinished" not in page.text

    def join():
        body = {"attributes": {"invitation": secret}}
        return Annotator(api.url, api.transport).post(address.lstrip("/"), json=body)

    assert said in refusal(join(), 409)
    document = ok(api.get(f"studies/{study}/"))
    document["rounds"][0]["slug"] = "renamed"
    ok(api.put(f"studies/{study}/", json=document))
    api.open(study, "renamed")
    ok(join(), 201)


def test_personal_links_lead_to_the_next_round_and_not_to_one_that_has_ended(api, client):
    study = api.create({"slug": "a", "kind": "stance"}, {"slug": "b", "kind": "stance"}, items=2)
    ok(api.open(study, "a").act("close"))
    [invited] = ok(api.post(f"studies/{study}/recruits/", json={"names": ["Kim"]}))["results"]
    assert invited["link"].startswith(api.open(study, "b").url)


def test_the_checklist_says_who_gets_in_and_what_the_quiz_expects(api):
    age = {
        "key": "age",
        "type": "choice",
        "text": "How old?",
        "options": [{"key": "yes", "name": "Under 18"}, "no"],
    }
    years = {"key": "years", "type": "number", "text": "Years here?"}
    screening = [{"attribute": "age", "allow": ["yes"]}, {"attribute": "years", "min": 2}]
    path = draft(
        api,
        study={"questionnaire": [age, years], "screening": screening},
        settings={"labels": [{"key": "favor", "name": "Contra"}, "against"]},
        quiz={"units": [{"texts": "I adore trains", "expected": {"stance": "favor"}}]},
    )
    said = {key: point["text"] for key, point in points(api, path).items()}
    assert (
        said["screening"]
        == "Only people who answer “Under 18” to “How old?”, and at least 2 to “Years here?” get in."
    )
    assert said["quiz"] == "The quiz expects “Contra” for “I adore trains”."
