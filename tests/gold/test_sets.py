"""Questions with several answers and follow-up questions, from the answers to the release and back."""

import io
import json
import re
import zipfile

import pytest

from agreement.analysis.files import Sources, analyze_file
from agreement.analysis.options import ReportOptions
from agreement.display.blocks import Wording
from agreement.display.terminal import summary_lines
from crowd.withdrawals.actions import withdraw_participant
from planning.closing import close_if_due
from studies.models import Answer, Participant, Round
from tests.gold.made import decide, disputes, look, release, rule, simulate, span, vote
from tests.gold.planted import everything_in, holding
from tests.support.clients import OpenRound, ok, refusal
from tests.support.in_process import round_of, run_queued_jobs

NONE = {"key": "none", "exclusive": True}
FRAMES = {"key": "frames", "type": "multiple", "options": ["cost", "safety", "noise", NONE], "max": 2}
TONE = {"key": "tone", "type": "choice", "options": ["calm", "angry"], "show_if": {"frames": ["cost"]}}


def said(*frames, **more):
    return {"frames": list(frames), **more}


@pytest.fixture
def framed(api):
    """i0 is settled, i1 has too many majorities, i2 hides the follow-up, and i3 is tied on one option."""
    round = api.launch("rating", 4, judgments_per_unit=3, settings={"questions": [FRAMES, TONE]})
    calm, angry = {"tone": "calm"}, {"tone": "angry"}
    vote(
        round,
        [said("cost", **calm), said("cost", "safety", **calm), said("none"), said("safety", "noise")],
        [said("cost", "noise", **calm), said("safety", "noise"), said("none"), said("safety")],
        [said("cost", **angry), said("cost", "noise", **calm), said("cost", **angry)],
    )
    return round


def report_of(round):
    round.researcher.result(round.researcher.post(f"{round.path}report/"))
    return ok(round.researcher.get(f"{round.path}report/"))


def imported(api, archive):
    study = api.create()
    upload = ok(api.post(f"studies/{study}/uploads/", files={"file": ("back.zip", archive)}))
    done = api.result(api.post(f"studies/{study}/uploads/{upload['id']}/import/"))
    return OpenRound(api, study, done["round"], "", "")


def alphas(part):
    found = {key: one["measures"]["krippendorff_alpha"]["value"] for key, one in part["labels"].items()}
    return found | {"MASI": part["measures"]["masi_alpha"]["value"]}


def test_gold_is_per_option_and_a_follow_up_has_it_only_where_the_gold_leads_to_it(framed):
    assert {one["item"]: one["unsettled"] for one in disputes(framed)} == {
        "i0": None,
        "i1": "outside_limits",
        "i2": None,
        "i3": "tie",
    }
    made = release(framed)
    first, second = made.rows()
    assert (first["labels"], first["share:cost"], first["tone.label"]) == ('["cost"]', "1.0", "calm")
    assert (second["labels"], second["tone.label"], second["tone.judgments"]) == ('["none"]', "", "")
    assert made.column("detail", "main.exclusions.csv")["i3"] == "safety 2 of 2, noise 1 of 2"
    assert made.record["rounds"][0]["labels"] == [
        {"label": "cost", "items": 1},
        {"label": "none", "items": 1},
    ]
    files = dict(everything_in(made))
    assert json.loads(files["main.parquet"])[0]["labels"] == ["cost"] and "main.semeval.tsv" not in files
    with zipfile.ZipFile(io.BytesIO(made.file("main.inception.zip"))) as archive:
        assert b"none" in archive.read("000001-gold/000002-i2.json")


def test_a_curator_decides_a_set_and_the_follow_up_goes_with_it(framed):
    before = release(framed)
    assert ok(decide(framed, "i2", "edit", labels=said("noise", "cost")))["labels"] == said(
        "cost", "noise", tone="angry"
    )
    assert ok(decide(framed, "i0", "edit", labels=said("safety")))["labels"] == said("safety")
    ok(decide(framed, "i3", "accept", annotator=look(framed, "i3")["answers"][1]["annotators"][0]))
    after = release(framed)
    assert after.column("labels") == {"i0": '["safety"]', "i2": '["cost", "noise"]', "i3": '["safety"]'}
    assert after.column("tone.label") == {"i0": "", "i2": "angry", "i3": ""}
    compared = ok(framed.researcher.get(f"{after.path}compare/{before.number}/"))
    assert compared["rounds"][0]["items"]["changed"] == 2


def test_gold_that_no_annotator_could_give_is_refused(framed):
    for labels, cause in [
        (said("cost", "none"), "“None” cannot go with another"),
        (said("cost", "safety", "noise"), "at most 2"),
        (said(), "at least 1"),
        (said("cots"), "Did you mean “cost”"),
        ({"frames": "cost"}, "must be a list"),
        (said("cost", tone=["calm"]), "one label, not a list"),
        (said("noise", tone="calm"), "has gold only if “frames” is “cost”"),
    ]:
        assert cause in refusal(decide(framed, "i1", "edit", labels=labels), 400)
    assert "no answer that the question allows" in refusal(decide(framed, "i1", "accept"), 409)


def test_a_tie_on_a_hidden_question_is_no_dispute(api):
    questions = [TONE | {"show_if": {"stance": ["favor"]}}]
    round = api.launch(items=1, judgments_per_unit=5, settings={"questions": questions})
    vote(round, *([{"stance": "favor", "tone": one}] for one in ("calm", "angry")), *[["against"]] * 3)
    assert [one["unsettled"] for one in disputes(round)] == [None]
    assert look(round, "i0")["proposal"]["labels"] == {"stance": "against"}
    report = report_of(round)
    tone = report["questions"]["tone"]
    assert (tone["counts"]["judgments"], tone["items"][0]["applies"]) == (2, False)
    assert "2 of 5 judgments that answered it" in tone["warnings"][0] and report["joint"] is None
    assert "was shown only if “stance” is “favor”" in report["methods"]


def test_the_curation_page_edits_a_set(framed, signed_in):
    client, page = signed_in("ada"), f"/studies/{framed.study}/rounds/main/curate/?item=i3"
    shown = client.get(page).text
    assert "Ticked for" in shown and re.findall(r'name="label.frames" value="(\w+)"[^>]* checked', shown) == [
        "safety"
    ]
    fields = {"action": "edit", "revision": 0, "label.frames": ["safety", "noise"], "label.tone": "calm"}
    fields["basis"] = look(framed, "i3")["basis"]
    assert client.post(page, fields).status_code == 302
    assert look(framed, "i3")["decision"]["labels"] == said("safety", "noise")


@pytest.mark.parametrize("kind", ["rating", "stance"])
def test_the_judgments_come_back_with_the_same_figures(api, tmp_path, kind):
    frames = FRAMES | {"min": 0, "options": ["cost + fees", 'safety, "real"', "noise"]}
    questions = [frames | ({"show_if": {"stance": ["favor", "against"]}} if kind == "stance" else {})]
    simulate(round := api.launch(kind, 24, judgments_per_unit=3, settings={"questions": questions}), 3)
    made, expected = release(round), alphas(report_of(round)["questions"]["frames"])
    files = {
        name: made.file(name) for name in ("main.judgments.csv", "main.judgments.parquet", "release.zip")
    }
    files |= {name: api.get(round.path + name).content for name in ("answers.csv", "answers.jsonl")}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        report, _ = analyze_file(Sources(tmp_path / name), ReportOptions())
        assert alphas(list(report["questions"].values())[-1]) == pytest.approx(expected), name
    assert "Each option" in "".join(summary_lines(report, Wording()))
    back = imported(api, files["release.zip"])
    assert alphas(list(report_of(back)["questions"].values())[-1]) == pytest.approx(expected)


def test_an_option_that_came_later_is_missing_for_earlier_answers(api, tmp_path):
    round = api.launch("rating", 3, judgments_per_unit=2, settings={"questions": [FRAMES]})
    vote(round, *[[said("cost"), said("cost", "noise"), said("safety")]] * 2)
    ok(decide(round, "i0", "accept"))
    Round.objects.update(codebook_version=2, unoffered={"frames": {"noise": [1]}})
    Answer.objects.exclude(assignment__unit__position=0).update(codebook_version=2)
    made = release(round)
    assert made.column("share:noise") == {"i0": "", "i1": "1.0", "i2": "0.0"}
    assert made.column("undecided") == {"i0": '["noise"]', "i1": "[]", "i2": "[]"}
    assert made.column("answers_changed")["i0"] == "false"
    (tmp_path / "main.judgments.csv").write_bytes(made.file("main.judgments.csv"))
    reread, _ = analyze_file(Sources(tmp_path / "main.judgments.csv"), ReportOptions())
    for report in (report_of(round), json.loads(made.file("main.report.json")), reread):
        assert (report["labels"]["noise"]["offered"], report["labels"]["cost"]["offered"]) == (4, 6)


def test_the_model_settles_each_option_and_the_round_has_its_pages(api, signed_in):
    simulate(round := api.launch("rating", 12, judgments_per_unit=3, settings={"questions": [FRAMES]}), 3)
    ok(rule(round, method="dawid_skene"))
    assert set(release(round).column("decided_by").values()) == {"dawid_skene"}
    assert "MASI distance" in report_of(round)["methods"]
    pages = f"/studies/{round.study}/rounds/main/"
    assert "Each option" in signed_in("ada").get(f"{pages}report/").text
    assert "Per option" in api.get(f"{round.path}report.html").text
    assert "takes several answers" in refusal(round.act("forecast"), 409)
    assert ok(round.act("copy", items="disputed"))


def test_further_questions_of_a_span_round_reach_the_report_the_curator_and_the_release(api, tmp_path):
    force = {"key": "force", "type": "scale", "show_if": {"frames": ["cost"]}}
    settings = {"targets": ["parking"], "questions": [FRAMES, force]}
    round = api.launch("spans", 12, judgments_per_unit=3, settings=settings)
    simulate(round, 3)
    marked = [span(look(round, "i0")["item"]["text"], "parking")]
    ok(decide(round, "i0", "edit", labels=said("cost", stance="favor", force="4"), spans=marked))
    made, report = release(round), report_of(round)
    assert [made.column(name)["i0"] for name in ("frames.labels", "force.label")] == ['["cost"]', "4"]
    assert list(report["questions"]) == ["stance", "frames", "force"] and "“frames”" in report["methods"]
    (tmp_path / "back.csv").write_bytes(made.file("main.judgments.csv"))
    reread, _ = analyze_file(Sources(tmp_path / "back.csv"), ReportOptions())
    for again in (reread, report_of(imported(api, made.file("release.zip")))):
        assert alphas(again["questions"]["frames"]) == pytest.approx(alphas(report["questions"]["frames"]))


def test_a_withdrawal_takes_a_persons_sets_out_of_a_release(framed):
    made, gone = release(framed), framed.answers()[0]["annotator"]
    withdraw_participant(Participant.objects.get(pseudonym=gone))
    run_queued_jobs()
    assert [row["labels"] for row in made.rows("main.judgments.csv")][:2] == [
        '["cost", "noise"]',
        '["safety", "noise"]',
    ]
    assert not holding(everything_in(made), gone)


def test_a_round_of_sets_closes_by_masi_alpha_and_is_compared_by_it(api):
    closing = {"reliability": 0.6, "min_judgments": 30, "min_participants": 2}
    asked = {"kind": "rating", "judgments_per_unit": 3, "settings": {"questions": [FRAMES]}}
    study = api.create({"slug": "main", "closing": closing, **asked}, {"slug": "again", **asked}, items=24)
    first, second = api.open(study, "main"), api.open(study, "again")
    for round in (first, second):
        vote(round, *[[said("cost"), said("safety", "noise"), said("none")] * 8] * 2)
    report_of(first)
    assert close_if_due(round_of(first)) and "MASI α was 1.00" in round_of(first).closed_by["reason"]
    api.result(second.act("comparison", other="main"))
    assert "MASI α is 1.00" in ok(api.get(f"{second.path}comparison/"))["verdict"]
