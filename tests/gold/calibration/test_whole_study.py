"""Where the parts of a coding team's study meet: shares, recoding, discussion, merges, erasure and files."""

import json
import re
from html import unescape

import pytest

from crowd.models import Mark
from studies.builder.templates import template_named
from studies.models import Study
from tests.classifiers.test_commands import command
from tests.crowd.teams.coders import Crew
from tests.gold.calibration.team import Team
from tests.gold.made import decide, look, release
from tests.journeys.coding_team import ANNE, BILAL, CHLOE, FIRST, NAMES, RECODED, Record, alphas_in, said
from tests.standpoint.transfer.conftest import data
from tests.standpoint.transfer.files import bring, export, unzipped
from tests.studies.erasure.searching import files_holding, holds
from tests.support.clients import OpenRound, ok
from tests.support.codebooks import FRAMES, edit, merge, recode
from tests.support.in_process import round_of, run_queued_jobs
from tests.support.invariants import assert_places_add_up

__all__ = ["data"]
DOUBT, NOTE = "Est-ce ironique, cela", "Coder le sens voulu"


@pytest.fixture
def team(api, data):
    """The template's study after a discussion, a new option, a merge and recoding."""
    template, record = template_named("coding-team"), Record()
    spec = template.document.rounds[0].model_dump(mode="json", exclude={"slug", "items"})
    items = [{key: row[key] for key in template.columns} for row in template.samples]
    images = {name: one for name, one in unzipped(template.samples_zip().read()).items() if ".png" in name}
    team = Team(api, items=items, names=NAMES, images=images, **spec)

    def code(script):
        for name in NAMES:
            team[name].work(
                lambda screen, name=name: record.note(
                    name, item := screen["items"][0]["id"], said(script, name, item)
                )
            )

    code(FIRST)
    ok(team.mark(CHLOE, "m05", DOUBT))
    ok(team.open(ids=["m04", "m05", "m07", "m09"]))
    record.discussed |= {"m04", "m05", "m07", "m09"}
    team.answer(BILAL, "m04", {"stance": "favor", "arguments": ["air", "noise"]})
    team.answer(CHLOE, "m07", {"stance": "against", "arguments": ["noise"]})
    team.answer(ANNE, "m09", skip="Unsure now")
    for item, ticks in {"m04": ["air", "noise"], "m05": ["access"]}.items():
        labels = {"stance": said(FIRST, ANNE, item)["stance"], "arguments": ticks}
        ok(decide(team.round, item, "edit", labels=labels, note=f"{NOTE} {item}", shared=True))
    ok(edit(team.round, lambda settings: settings["questions"][0]["options"].append("cost")))
    merge(team.round, ["air", "noise"], "pollution", question="arguments")
    recode(team.round, items=list(RECODED))
    record.gained = True
    code(RECODED)
    team.record = record
    return team


def report_of(round):
    round.researcher.result(round.act("report"))
    return ok(round.researcher.get(f"{round.path}report/"))


def analyzed(folder, name, content):
    (folder / name).write_bytes(content)
    return json.loads(command("analyze", folder / name, "--json")[0])


def imported(api, name, content):
    study = api.create()
    upload = ok(api.post(f"studies/{study}/uploads/", files={"file": (name, content)}))
    slug = api.result(api.post(f"studies/{study}/uploads/{upload['id']}/import/"))["round"]
    return OpenRound(api, study, slug, "", "")


def test_every_file_gives_the_blind_alphas_and_so_does_its_import(api, team, tmp_path, signed_in):
    made, expected = release(team.round), team.record.alphas()
    report = report_of(team.round)
    assert alphas_in(report) == expected
    page = signed_in("ada").get(f"/{team.round.path}report/?question=2").content.decode()
    assert "After blind coding" in page.partition("Methods paragraph")[0]
    assert re.search("<p>That is for the whole set[^<]+“Aucun de ceux-ci”", page)
    files = {name: api.get(team.round.path + name).content for name in ("answers.jsonl", "answers.csv")}
    files |= {name: made.file(name) for name in ("main.judgments.csv", "release.zip")}
    for name, content in files.items():
        for found in (analyzed(tmp_path, name, content), report_of(round := imported(api, name, content))):
            assert alphas_in(found) == expected, name
            assert found["measures"]["krippendorff_alpha"]["value"] == pytest.approx(
                report["measures"]["krippendorff_alpha"]["value"]
            )
    [asked] = ok(api.get(f"studies/{round.study}/"))["rounds"][0]["settings"]["questions"]
    assert (asked["min"], asked["max"], asked["show_if"]) == (1, 3, {"stance": ["favor", "against"]})
    assert [option["key"] for option in asked["options"] if option["exclusive"]] == ["other"]
    assert "“cost” was added" in ok(api.get(f"{round.path}codebook/"))["versions"][-1]["summary"]
    assert alphas_in(json.loads(release(round).file(f"{round.slug}.report.json"))) == expected
    ok(api.get(f"{round.path}report/", params={"codebook_version": 1}), 404)
    api.result(api.post(f"{round.path}report/", params={"codebook_version": 1}))

    copy = OpenRound(api, bring(api, export(api, team.round.study)), "main", "", "")
    again = report_of(copy)
    assert {key: again[key] for key in ("measures", "questions", "discussion", "methods")} == {
        key: report[key] for key in ("measures", "questions", "discussion", "methods")
    }
    second = release(copy)
    for name in (
        "main.csv",
        "main.judgments.csv",
        "main.later.csv",
        "main.replaced.csv",
        "main.codebook.csv",
    ):
        assert second.file(name) == made.file(name), name
    study = Study.objects.get(slug=copy.study)
    assert study.item_images.count() == len(FIRST)
    assert Mark.objects.get(assignment__enrolment__round__study=study).note == DOUBT


def test_the_distributions_leave_an_option_missing_where_it_was_not_offered(api, tmp_path):
    team = Team(api, "rating", items=4, names=["Ann", "Bob"], settings={"questions": [FRAMES]})
    team.code("Ann", *[{"frames": ["cost"]}] * 3)
    team.code("Bob", *[{"frames": ["cost"]}] * 2)
    ok(edit(team.round, lambda settings: settings["questions"][0]["options"].append("space")))
    team["Ann"].next(), team["Bob"].next()
    team.code("Ann", {"frames": ["tax"]})
    team.code("Bob", {"frames": ["cost"]}, {"frames": ["space"]})
    table = release(team.round).file("main.distributions.csv")
    report, found = report_of(team.round), analyzed(tmp_path, "main.distributions.csv", table)
    for option in ("cost", "space"):
        ours, theirs = (one["labels"][option]["measures"]["krippendorff_alpha"] for one in (report, found))
        assert (theirs["value"], theirs["n"]) == (pytest.approx(ours["value"]), ours["n"])
    assert found["labels"]["space"]["measures"]["krippendorff_alpha"]["n"] == 1


def test_a_merge_reaches_decisions_and_later_answers_and_a_note_outlasts_recoding(team, client):
    case, made = look(team.round, "m04"), release(team.round)
    assert case["decision"]["labels"]["arguments"] == ["pollution"] and not case["outdated"]
    assert made.column("arguments.labels")["m04"] == '["pollution"]'
    [later] = [row for row in made.rows("main.later.csv") if row["item"] == "m04"]
    assert (later["arguments.labels"], json.loads(later["arguments.labels.original"])) == (
        '["pollution"]',
        ["air", "noise"],
    )
    assert look(team.round, "m05")["decision"] is None
    pages = [team.page(BILAL, "discussion", item=item) for item in ("m04", "m05")]
    for address, words in zip([*pages, team.page(BILAL, "answers")], (NOTE, NOTE, "pollution"), strict=True):
        page = client.get(address).content.decode()
        assert words.casefold() in page.casefold() and "Rubrique" in page and "Bruit" not in page
        images = re.findall(r'<img class="picture"[^>]* src="([^"]+)"', page)
        assert {client.get(unescape(one)).status_code for one in images} == {200}
    seen = look(team.round, "m05")
    ok(decide(team.round, "m05", "accept", revision=seen["revision"], note="Private"))
    assert NOTE not in client.get(pages[1]).content.decode()


def test_a_withdrawal_and_a_removal_reach_every_table(api, team, data):
    made, study = release(team.round, free_text=True), round_of(team.round).study
    tables = ("main.judgments.csv", "main.later.csv", "main.replaced.csv")
    assert all(holds(made.file(name), team[CHLOE].pseudonym) for name in tables)
    ok(team[CHLOE].post("work/withdraw/"))
    run_queued_jobs()
    assert not holds(made.file("release.zip"), team[CHLOE].pseudonym)
    assert not Mark.objects.exists() and not holds(export(api, study.slug), DOUBT)

    ok(team.mark(BILAL, "m05", DOUBT))
    assert all(holds(made.file(name), "m05") for name in tables)
    ok(api.post(f"studies/{study.slug}/items/remove/", json={"ids": ["m04", "m05"]}))
    run_queued_jobs()
    assert not Mark.objects.exists() and study.item_images.count() == len(FIRST) - 2
    kept = [made.file("release.zip"), release(team.round, free_text=True).file("release.zip")]
    for word in ("Merci qui", NOTE, DOUBT, "m05.png"):
        assert not any(holds(one, word) for one in (*kept, export(api, study.slug))), word
        assert not files_holding(data, word)
    latest = release(team.round)
    assert not any(holds(latest.file(name), "m05") for name in tables)
    assert_places_add_up()


def test_shares_hold_through_recoding_reopening_and_a_third_judgment(api, signed_in):
    crew = Crew(api, items=6, kind="rating", settings={"questions": [FRAMES]})

    def work(name, most=None):
        return crew[name].work(
            lambda one: {"frames": ["cost" if one["items"][0]["id"] < "i3" else "tax"]}, most
        )

    first = crew["A"].held()[0]
    work("A"), work("B", most=1)
    done = crew.items()["A"]
    recode(crew.round, items=sorted(done))
    ok(crew["A"].answer(first, {"frames": ["safety"]}))
    assert crew.left() == {"A": 0, "B": 3, "C": 4}
    assert work("A")["state"] == "finished" and crew.items()["A"] == done
    recode(crew.round, items=sorted(done))
    ok(crew.edit(judgments_per_unit=3))
    run_queued_jobs()
    assert crew.left() == {"A": 2, "B": 5, "C": 6}
    assert [work(name)["state"] for name in "ABC"] == ["finished"] * 3
    assert crew.counts() == dict.fromkeys("ABC", 6) and not crew.round.progress()["recoding"]
    assert not any(answer["surplus"] for answer in crew.round.answers())
    assert_places_add_up()

    ok(crew["A"].answer(first, {"frames": ["safety"]}))
    report_of(crew.round)
    assert [one["observed"] for one in crew.team()["pairs"]] == pytest.approx([5 / 6, 5 / 6, 1])
    assert all(one["agreement"]["value"] > 0.8 for one in crew.team()["coders"])
    assert signed_in("ada").get(f"/{crew.round.path}team/").status_code == 200
