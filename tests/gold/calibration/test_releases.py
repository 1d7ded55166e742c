"""After a discussion, all that leaves the study gives the reliability of the blind answers."""

import json

import krippendorff
import pytest

from crowd.quality.evidence import gather_evidence
from studies.models import Enrolment
from studies.rounds.discussing import end_blindness
from tests.classifiers.test_commands import command
from tests.gold.calibration.team import Team
from tests.gold.made import Released, decide, look, release
from tests.support.clients import ok
from tests.support.codebooks import merge
from tests.support.in_process import round_of

BLIND = krippendorff.alpha([[0, 0, 0, 1, 1, 2], [1, 1, 0, 1, 1, 1]], level_of_measurement="nominal")


def open_items(team, *keys):
    round = round_of(team.round)
    end_blindness(round, [unit.pk for unit in round.units.all() if unit.items[0] in keys])


@pytest.fixture
def met(team):
    open_items(team, "i0", "i1", "i2", "i5")
    team.answer("Bob", "i0", "favor")
    team.answer("Bob", "i1", "favor")
    team.answer("Bob", "i2", "none")
    team.answer("Bob", "i2", "favor")
    team.answer("Cy", "i0", "favor")
    return team


def analyzed(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    return json.loads(command("analyze", tmp_path / name, "--json")[0])["measures"]["krippendorff_alpha"][
        "value"
    ]


def test_a_release_has_blind_reliability_and_final_gold(met, tmp_path):
    met.answer("Ann", "i5", skip="Unsure now")
    seen = look(met.round, "i1")
    ok(decide(met.round, "i1", "accept", basis=seen["basis"]))
    made = release(met.round)

    report = json.loads(made.file("main.report.json"))
    assert report["measures"]["krippendorff_alpha"]["value"] == pytest.approx(BLIND)
    assert report["discussion"] == {"items": 4, "changed": 3, "added": 1}
    assert (
        "4 items were opened for discussion, and the annotators then changed 3 answers" in report["methods"]
    )
    assert b"`main.later`" in made.file("README.md")
    assert [made.column("label")[item] for item in ("i0", "i1", "i5")] == ["favor", "favor", "against"]
    assert (made.column("judgments")["i0"], made.column("answers_changed")["i1"]) == ("3", "false")
    assert [(row["item"], row["label"], row["change"]) for row in made.rows("main.later.csv")] == [
        ("i0", "favor", "changed"),
        ("i1", "favor", "changed"),
        ("i2", "favor", "confirmed"),
        ("i0", "favor", "added"),
        ("i5", "", "skipped"),
    ]
    assert sum(bool(row["later"]) for row in made.rows("main.judgments.csv")) == 4
    files = {name: made.file(name) for name in ("main.judgments.csv", "release.zip")}
    files["answers.csv"] = met.api.get(f"{met.round.path}answers.csv").content
    for name, content in files.items():
        assert analyzed(tmp_path, name, content) == pytest.approx(BLIND), name


def test_each_option_of_a_set_keeps_its_blind_alpha(api):
    frames = {"key": "frames", "type": "multiple", "options": ["cost", "safety"], "min": 0}
    team = Team(api, "rating", items=4, names=["Ann", "Bob"], settings={"questions": [frames]})
    blind = {
        "Ann": [["cost"], ["cost", "safety"], [], ["safety"]],
        "Bob": [["safety"], ["cost"], [], ["safety"]],
    }
    for name, sets in blind.items():
        team.code(name, *({"frames": one} for one in sets))
    ok(team.open(which="disputed"))
    team.answer("Bob", "i0", {"frames": []})
    team.answer("Ann", "i0", {"frames": []})
    made = release(team.round)
    report = json.loads(made.file("main.report.json"))
    for option in frames["options"]:
        ticks = [[int(option in one) for one in sets] for sets in blind.values()]
        expected = krippendorff.alpha(ticks, level_of_measurement="nominal")
        assert report["labels"][option]["measures"]["krippendorff_alpha"]["value"] == pytest.approx(expected)
    assert made.column("labels")["i0"] == "[]"


def test_a_merge_reaches_the_blind_and_the_later_answers(team, tmp_path):
    open_items(team, "i0", "i5")
    team.answer("Bob", "i0", "favor")
    team.answer("Bob", "i5", "none")
    merge(team.round, ["none"], "against")
    made = release(team.round)
    merged = krippendorff.alpha([[0, 0, 0, 1, 1, 1], [1, 1, 0, 1, 1, 1]], level_of_measurement="nominal")
    report = json.loads(made.file("main.report.json"))
    assert report["measures"]["krippendorff_alpha"]["value"] == pytest.approx(merged)
    assert analyzed(tmp_path, "main.judgments.csv", made.file("main.judgments.csv")) == pytest.approx(merged)
    assert made.column("change", "main.later.csv") == {"i0": "changed", "i5": "confirmed"}
    assert made.column("label")["i0"] == "favor"


def test_the_raw_answers_mark_what_came_later(met, tmp_path):
    later = {
        (one["items"][0], one["later"]): one["blind_value"] for one in met.round.answers() if one["later"]
    }
    assert later[("i0", "changed")] == {"stance": "against"}
    assert later[("i0", "added")] is None
    lines = met.api.get(f"{met.round.path}answers.jsonl").content
    assert analyzed(tmp_path, "answers.jsonl", lines) == pytest.approx(BLIND)


@pytest.mark.parametrize(("name", "left"), [("Bob", 1), ("Cy", 3)])
def test_later_answers_leave_a_release_with_their_author(met, name, left):
    made = release(met.round)
    ok(met[name].post("work/withdraw/"))
    assert len(made.rows("main.later.csv")) == left
    record = ok(met.api.get(made.path))
    assert next(one["rows"] for one in record["rounds"][0]["tables"] if one["name"] == "main.later") == left
    assert not any(
        met[name].pseudonym.encode() in made.file(one) for one in ("main.later.csv", "main.judgments.csv")
    )


def test_a_round_without_discussion_keeps_its_tables(team):
    made = Released(team.api, team.round.study)
    assert "later" not in made.rows("main.judgments.csv")[0]
    assert "discussion" not in json.loads(made.file("main.report.json"))


def test_changing_ones_mind_after_a_discussion_is_no_inconsistency(api):
    team = Team(api, items=12, names=["Ann"], repeats=0.2)
    team["Ann"].work({"stance": "favor"})
    open_items(team, *(f"i{n}" for n in range(12)))
    for n in range(12):
        team.answer("Ann", f"i{n}", "against")
    [evidence] = gather_evidence(list(Enrolment.objects.filter(round=round_of(team.round)))).values()
    assert evidence.inconsistent.of > 0 == evidence.inconsistent.count
