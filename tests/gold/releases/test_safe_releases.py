"""What a release tells about people, by default and by choice."""

import json
from collections import Counter

import pytest
import yaml
from django.db import connection
from django.test.utils import CaptureQueriesContext

from gold.licences import LICENCES, NOT_ASSERTED, find_licence
from gold.models import Contributor, Release
from studies.judgments import read_judgments
from studies.models import Study
from studies.pseudonyms import public_name
from tests.classifiers.lab import Lab
from tests.corpora import corpus
from tests.gold.made import Released, decide, release, vote
from tests.gold.planted import (
    ACCEPTED,
    NAMES,
    ODD_ONE,
    everything_in,
    holding,
    import_judgments,
    named_rows,
    planted_study,
    stored,
)
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs

F, A = "favor", "against"
TYPED = (
    "answer",
    "attribute",
    "exclusion",
    "imported",
    "note",
    "item",
    "original",
    "merged",
    "rejected",
    "waiting",
)


@pytest.fixture
def planted(api):
    return planted_study(api)


def pseudonyms(study, names):
    return [public_name(Study.objects.get(slug=study), name) for name in names]


def preview(pages, study, **form):
    return pages.get(f"/studies/{study}/releases/", form, headers={"HX-Target": "personal"}).text


def test_no_file_of_a_default_release_has_a_name_a_reason_or_free_text(api, planted):
    made = Released(api, planted, attributes=["home", "gender"], min_group=1, splits={})
    files = everything_in(made)
    assert holding(files, "Zzname") | holding(files, "Zztyped") == set()
    assert {"write.judgments.parquet", "write.judgments.xlsx/xl/worksheets/sheet1.xml"} <= holding(
        files, ACCEPTED
    )
    assert not Contributor.objects.filter(pseudonym__contains="Zzname").exists()

    report = json.loads(made.file("labels.report.json"))
    odd_one, excluded = pseudonyms(planted, [ODD_ONE, NAMES[-1]])
    assert odd_one in report["verdict"]["advice"][0]["text"]
    assert report["exclusions"] == [{"annotator": excluded, "reason": "by_researcher"}]
    assert {name: group["counts"]["annotators"] for name, group in report["groups"].items()} == {
        "f": 5,
        "m": 5,
    }
    assert [(row["assertion.text"], row["review"]) for row in made.rows("write.judgments.csv")] == [
        (ACCEPTED, "accepted"),
        ("", "merged"),
        ("", "rejected"),
        ("", "waiting"),
    ]
    card = made.file("README.md").decode()
    assert "under pseudonyms" in card and "may hold" not in card
    assert "“home” is left empty, because it is free text" in card


def test_names_and_free_text_come_only_by_choice_and_the_card_says_so(api, planted):
    named = stored(Released(api, planted, names=True)).items()
    assert holding(named, "curator-zzname") == {"main.csv", "main.exclusions.csv"}
    assert {"labels.judgments.csv", "study.participants.csv"} <= holding(named, ODD_ONE)
    assert holding(named, "may hold real names") == {"README.md"}
    assert holding(named, "Zztyped") | holding(named, "under pseudonyms") == set()

    typed = stored(Released(api, planted, free_text=True, attributes=["home"], min_group=1)).items()
    assert [place for place in TYPED if not holding(typed, f"Zztyped-{place}")] == []
    assert holding(typed, "may hold free text") == {"README.md"}
    assert holding(typed, "Zzname") == set()


def test_the_form_shows_what_the_choices_would_publish_without_reading_answers(planted, signed_in):
    pages, rounds = signed_in("ada"), ["main", "write", "labels"]
    assert "No annotator’s name, typed answer" in pages.get(f"/studies/{planted}/releases/").text
    with CaptureQueriesContext(connection) as queries:
        shown = preview(pages, planted, rounds=rounds, names="on", free_text="on", attributes="gender")
    for part in ("were imported (11)", "names of curators", "answers to “why”", "rejected ones too"):
        assert part in shown
    for part in ("excluding people (2)", "Curators’ notes", "“gender” of 5 of 13 people"):
        assert part in shown
    assert "The other annotators’ judgments, under a pseudonym" in shown and "Each annotator" not in shown
    assert not any("studies_answer" in one["sql"] or "studies_assignment" in one["sql"] for one in queries)
    assert "why" not in preview(pages, planted, rounds=rounds, free_text="on", ids_only="on")
    assert "min_group" in preview(pages, planted, rounds=rounds, min_group="0")


def test_pseudonyms_last_and_their_order_tells_nothing(api):
    round = import_judgments(api, api.create(), "main", named_rows(NAMES))
    ok(decide(round, "n0", "accept"))
    first = release(round)
    import_judgments(api, round.study, "more", named_rows(["Aa Zzname", *NAMES], prefix="m"))
    second, expected = release(round), sorted(pseudonyms(round.study, NAMES))
    for made in (first, second):
        assert list(dict.fromkeys(row["annotator"] for row in made.rows("main.judgments.csv"))) == expected
    assert first.column("answers_changed")["n0"] == "false"


def test_an_automatic_exclusion_has_a_category_of_its_own(api):
    round = api.launch(items=20, quality={"max_too_fast": 0.1})
    vote(round, lambda _: {"stance": F})
    hasty = round.join()
    while held := hasty.held():
        ok(hasty.answer(held[0], {"stance": F}, milliseconds=10))
    reasons = {row["annotator"]: row["excluded"] for row in release(round).rows("study.participants.csv")}
    assert reasons[hasty.pseudonym] == "quality_limit"


def test_min_group_lets_two_groups_of_three_through(api, signed_in):
    texts = list(json.loads(corpus("hs-brexit/HS-Brexit_test.json").read_text()).items())[:40]
    rows = [
        {"item": key, "text": text["text"], "annotator": name, "label": label, "group": group}
        for key, text in texts
        for name, label, group in zip(
            *(
                cell.split(",")
                for cell in (text["annotators"], text["annotations"], text["other_info"]["annotators group"])
            ),
            strict=True,
        )
    ]
    round, pages = import_judgments(api, api.create(), "main", rows), signed_in("ada")
    emptied = "The attribute “group” is left empty for everyone"
    assert emptied in preview(pages, round.study, rounds="main", attributes="group")
    hidden = release(round, attributes=["group"])
    assert emptied in hidden.record["warnings"][-1]
    assert json.loads(hidden.file("main.report.json"))["groups"] == {}

    form = {"rounds": "main", "attributes": "group", "min_group": "3"}
    assert "of 6 of 6 people, in groups as small as 3" in preview(pages, round.study, **form)
    shown = release(round, attributes=["group"], min_group=3)
    groups = Counter(row["attribute:group"] for row in shown.rows("study.participants.csv"))
    assert list(groups.values()) == [3, 3]
    assert json.loads(shown.file("main.report.json"))["groups"].keys() == groups.keys()
    assert shown.record["warnings"] == [] and b"fewer than 3 people" in shown.file("README.md")


def test_the_form_takes_the_choices_and_does_not_keep_the_personal_ones(api, signed_in):
    round, pages = api.launch(items=1), signed_in("ada")
    vote(round, [F], region="north")
    home = f"/studies/{round.study}/releases/"
    form = {"action": "release", "rounds": "main", "names": "on", "free_text": "on", "min_group": "2"}
    pages.post(home, form | {"license": "other", "other_license": "Lab terms"})
    run_queued_jobs()
    made = Release.objects.get()
    assert made.disclosure == {"names": True, "free_text": True, "min_group": 2}
    again = pages.get(home).text
    assert 'value="Lab terms"' in again and 'value="5"' in again
    assert 'id="release-names">' in again and 'id="release-free_text">' in again
    assert "min_group" in refusal(api.post(home[1:], json={"min_group": 0}), 400)


@pytest.mark.parametrize("kind", ["stance", "agreement", "bws"])
def test_judgments_carry_their_version_of_the_instructions_and_it_is_no_question(api, tmp_path, kind):
    round = api.launch(kind, items=8, instructions="Old.")

    def answer(one):
        ids = [item["id"] for item in one["items"]]
        return {"stance": {"stance": F}, "agreement": {"agree": True}}.get(kind) or {
            "best": ids[0],
            "worst": ids[1],
        }

    early = round.join()
    early.work(answer, most=2)
    document = ok(api.get(f"studies/{round.study}/"))
    document["rounds"][0]["instructions"] = "New."
    ok(api.put(f"studies/{round.study}/", json=document))
    early.work(answer, most=1)
    round.join().work(answer, most=3)
    made = release(round)
    assert [row["instructions_version"] for row in made.rows("main.judgments.csv")] == list("112222")

    (path := tmp_path / "judgments.csv").write_bytes(made.file("main.judgments.csv"))
    read = read_judgments(path)
    assert len(read) == 6
    assert "instructions_version" not in str(
        [read.questions, read.attributes, read.item_columns, read.warnings]
    )
    again = import_judgments(api, api.create(), "main", made.rows("main.judgments.csv"))
    assert {row["instructions_version"] for row in release(again).rows("main.judgments.csv")} == {""}


def test_a_model_of_people_learns_from_their_pseudonyms(api):
    lab = Lab(import_judgments(api, api.create(), "main", named_rows(NAMES, ("agree", "disagree")))).release()
    model = lab.train(model="factor")
    assert "Zzname" not in api.get(model + "evaluation/").text
    for names in (NAMES[:2], pseudonyms(lab.study, NAMES[:2])):
        answered = lab.predict(model, *({"item": "n0", "annotator": name} for name in names))
        assert ([one["predicted"] for one in answered["rows"]], answered["warnings"]) == (
            ["disagree", "agree"],
            [],
        )


@pytest.mark.parametrize(
    ("spelling", "front_matter", "url"),
    [
        ("CC BY 4.0", {"license": "cc-by-4.0"}, "https://creativecommons.org/licenses/by/4.0/"),
        ("", {"license": "unknown"}, NOT_ASSERTED),
        ("Ask us first", {"license": "other", "license_name": "ask-us-first"}, NOT_ASSERTED),
        (
            "Lab terms (https://example.org/terms)",
            {"license": "other", "license_name": "lab-terms", "license_link": "https://example.org/terms"},
            "https://example.org/terms",
        ),
    ],
)
def test_the_licence_is_an_id_in_the_card_and_a_url_in_croissant(api, spelling, front_matter, url):
    round = api.launch(items=1)
    vote(round, [F])
    made = release(round, license=spelling)
    assert yaml.safe_load(made.file("README.md").split(b"---")[1]) == {
        "pretty_name": "Bike lanes",
        **front_matter,
    }
    assert json.loads(made.file("croissant.json"))["license"] == url


def test_common_spellings_find_their_licence():
    for licence in LICENCES:
        assert {find_licence(spelling) for spelling in licence} == {licence}
    for spelling, expected in {
        "Creative Commons Attribution-NonCommercial-ShareAlike 4.0 International": "cc-by-nc-sa-4.0",
        "http://creativecommons.org/licenses/by-sa/3.0/legalcode": "cc-by-sa-3.0",
        "CC_BY_NC_4": "cc-by-nc-4.0",
        "CC0": "cc0-1.0",
        "The MIT License": "mit",
        "Apache License, Version 2.0": "apache-2.0",
        "GPLv3": "gpl-3.0",
        "CC BY": "other",
        "CC BY 4.0, except for the texts": "other",
    }.items():
        assert find_licence(spelling).id == expected
