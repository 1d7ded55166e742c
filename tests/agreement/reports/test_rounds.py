"""A round's report: the job, its options, its refreshing and the API."""

import csv
import io
from datetime import timedelta

import pytest
from django.db.models import F
from pytest import approx

from agreement.models import Report
from agreement.reports import tasks as refreshing
from crowd.quality.actions import exclude_participant
from crowd.withdrawals.actions import withdraw_participant
from studies.errors import Refusal
from studies.models import Job, Participant
from tests.agreement.reports.made import analyzed, answer, report_of
from tests.agreement.stats.checks import check_report, value
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of, run_queued_jobs

FAVOR = {"stance": "favor"}


@pytest.fixture
def round(api):
    round = api.launch("stance", 12, judgments_per_unit=4)
    answer(round, [{}] * 3)
    return round


def grow_older(seconds):
    Report.objects.update(created=F("created") - timedelta(seconds=seconds))


def test_it_equals_the_analysis_of_the_exported_answers(api, round, tmp_path):
    assert "no report yet" in refusal(api.get(f"{round.path}report/"), 404)
    report, path = check_report(report_of(round)), tmp_path / "answers.jsonl"
    path.write_bytes(api.get(f"{round.path}answers.jsonl").content)
    from_file = analyzed(path)
    assert report["counts"] == from_file["counts"] == {"items": 12, "annotators": 3, "judgments": 36}
    for measure in ("krippendorff_alpha", "fleiss_kappa", "percent_agreement"):
        assert value(report, measure) == approx(value(from_file, measure))
    assert "3 simulated annotators" in report["methods"]
    assert "3 simulated annotators" in from_file["methods"]


def test_a_file_of_spans_gives_the_round_s_figures(api, tmp_path):
    round, path = (
        api.launch("spans", 6, settings={"targets": ["parking", "safety"]}),
        tmp_path / "answers.jsonl",
    )
    answer(round, [{}] * 3)
    path.write_bytes(api.get(f"{round.path}answers.jsonl").content)
    report, from_file = report_of(round), analyzed(path)
    for measure in ("krippendorff_alpha", "masi_alpha", "boundary_f1"):
        assert value(report, measure) == approx(value(from_file, measure))


def test_options_are_kept_and_checked(api, round):
    assert report_of(round, seed=7)["seed"] == report_of(round, min_share=1)["seed"] == 7
    assert "attribute “age”" in refusal(round.act("report", group_by="age"), 400)
    assert "cannot be compared" in refusal(round.act("report", compare_with="main"), 400)
    assert "seed" in refusal(round.act("report", seed=-1), 400)


def test_figures_with_and_without_the_excluded(api, round):
    answer(round, [{}])
    before = report_of(round)
    for person in Participant.objects.all()[:2]:
        exclude_participant(person, "Too fast")
    assert not ok(api.get(f"{round.path}report/"))["up_to_date"]
    after = report_of(round)
    assert (after["counts"]["annotators"], after["with_excluded"]["counts"]["annotators"]) == (2, 4)
    assert after["with_excluded"]["measures"] == before["measures"]
    assert "2 further participants were excluded" in after["methods"]
    table = api.get(f"{round.path}report/tables/exclusions.csv").text
    assert str(value(before, "krippendorff_alpha")) in table
    assert str(value(after, "krippendorff_alpha")) in table


def test_rewording_a_label_changes_its_name_and_no_figure(api, round):
    before, path = report_of(round), f"studies/{round.study}/"
    labels = [{"key": "favor", "name": "Supports"}, "against", "none"]
    rounds = [
        {"slug": "main", "kind": "stance", "seed": 1, "judgments_per_unit": 4, "settings": {"labels": labels}}
        | {"order": "listed"}
    ]
    ok(api.put(path, json={"slug": round.study, "title": "Bike lanes", "rounds": rounds}))
    assert report_of(round)["measures"] == before["measures"]
    assert "Supports" in api.get(f"{round.path}report/tables/labels.csv").text


def test_refreshing_is_bounded(round):
    model = round_of(round)
    assert refreshing.refresh_report(model)
    assert refreshing.refresh_report(model) is None, "one is on its way"
    run_queued_jobs()
    grow_older(60)
    assert refreshing.refresh_report(model) is None, "nothing has changed"

    round.join().work(FAVOR, most=1)
    Report.objects.update(seconds=10)
    assert refreshing.refresh_report(model) is None, "a slow report rests longer"
    grow_older(300)
    assert refreshing.refresh_report(model)
    run_queued_jobs()
    round.join().work(FAVOR, most=1)
    assert refreshing.refresh_report(model) is None, "the last one is fresh"
    assert Report.objects.get().summary["counts"]["judgments"] == 37
    assert Job.objects.filter(task="write_report").count() == 1


def test_a_failing_report_is_not_tried_again_at_once(round, monkeypatch):
    def fail(*arguments):
        raise Refusal("No.")

    monkeypatch.setattr(refreshing, "compute_report", fail)
    job = refreshing.refresh_report(round_of(round))
    run_queued_jobs()
    Job.objects.update(
        finished=F("finished") - timedelta(minutes=1), started=F("started") - timedelta(minutes=1)
    )
    job.refresh_from_db()
    assert job.error == "No."
    assert refreshing.refresh_report(round_of(round)) is None


def test_a_report_that_ran_out_of_memory_is_tried_again_only_on_request(round, monkeypatch, signed_in):
    report_of(round)
    withdraw_participant(Participant.objects.first())
    run_queued_jobs()
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr("agreement.reports.tasks.compute_report", lambda *given: bytearray(2**62))
        round.act("report")
        run_queued_jobs()
    Report.objects.update(answers_stamp="earlier", created=F("created") - timedelta(days=1))
    Job.objects.update(finished=F("finished") - timedelta(days=1), started=F("started") - timedelta(days=1))
    assert refreshing.refresh_report(round_of(round)) is None
    page = signed_in("ada").get(f"/{round.path}report/").text
    assert "more memory" in page and "no longer refreshes by itself" in page and "Compute it again" in page
    assert "no longer refreshes" in signed_in("ada").get(f"/{round.path}report/tables/items/").text

    report_of(round)
    Report.objects.update(answers_stamp="earlier", created=F("created") - timedelta(days=1))
    assert refreshing.refresh_report(round_of(round))


def test_the_worker_s_tick_takes_a_withdrawn_person_out(api, round, monkeypatch):
    api.launch("stance", 2)
    report_of(round)
    name = withdraw_participant(Participant.objects.first()).pseudonym
    grow_older(60)
    monkeypatch.setattr(refreshing, "_next_look", {})
    refreshing.refresh_reports()
    run_queued_jobs()
    report = Report.objects.get()
    assert report.summary["counts"]["annotators"] == 2
    assert f'"{name}"' not in report.content


def test_small_groups_reach_no_download(api):
    round = api.launch("stance", 3, judgments_per_unit=17)
    answer(round, [{"team": team} for team in ["north"] * 6 + ["south"] * 6 + ["rare"] * 2 + ["tiny"] * 3])
    assert list(report_of(round, group_by="team")["groups"]) == ["north", "rare", "south", "tiny"]
    shared = api.get(f"{round.path}report/?share=true")
    assert list(ok(shared)["groups"]) == ["north", "south"]
    contents = ok(api.get(f"{round.path}report/contents/"))
    tables = [api.get(table["urls"]["csv"]).text for table in contents["tables"]]
    assert any("north" in table for table in tables)
    assert not any("rare" in text for text in [shared.text, contents["methods"], *tables])


def test_best_worst_joins_the_study_s_votes(api):
    rounds = [
        {"slug": "vote", "kind": "agreement"},
        {
            "slug": "rank",
            "kind": "bws",
            "judgments_per_unit": 4,
            "settings": {"best_label": "Most supported"},
        },
    ]
    study = api.create(*rounds, items=8)
    vote, rank = api.open(study, "vote"), api.open(study, "rank")
    answer(rank, [{}] * 4, tokens=[joined.token for joined in answer(vote, [{}] * 4)])
    joined = check_report(report_of(rank))["joined"]
    assert (joined["with"], joined["correlation"]["counts"]["items"]) == ("vote", 8)
    rows = list(csv.DictReader(io.StringIO(api.get(f"{rank.path}report/tables/items.csv").text[1:])))
    assert {row["item"]: row["support_score"] for row in rows} == {
        row["item"]: str(row["support_score"]).replace("None", "") for row in joined["support"]["items"]
    }
    assert report_of(rank, compare_with="")["joined"] is None


def test_best_worst_joins_its_own_votes(api):
    round = api.launch("bws", 8, judgments_per_unit=2, settings={"ask_agreement": True})

    def by_support(shown):
        ids = sorted(item["id"] for item in shown["items"])
        return {"best": ids[0], "worst": ids[-1], "agree": {item: item < "i4" for item in ids}}

    for _ in range(2):
        round.join().work(by_support)
    report = report_of(round)
    sides = sum(
        row["support_judgments"] + row["oppose_judgments"] for row in report["joined"]["support"]["items"]
    )
    assert sides == 4 * report["counts"]["judgments"]


def test_charts_and_tables_download(api, round):
    report_of(round)
    path = f"{round.path}report/"
    light, dark = (
        api.get(f"{path}charts/confusion.svg", params={"theme": theme}) for theme in ("light", "dark")
    )
    assert light.headers["Content-Type"] == "image/svg+xml"
    assert "default-src 'none'" in light.headers["Content-Security-Policy"]
    assert light.text != dark.text
    assert api.get(f"{path}charts/confusion.pdf").content.startswith(b"%PDF")
    assert "\\begin{tabular}" in api.get(f"{path}tables/measures.tex").text
    assert "Text number 11" in api.get(f"{path}tables/items.csv").text
    assert "Bike lanes" in api.get(f"{round.path}report.html").text
    assert "Did you mean “items”?" in refusal(api.get(f"{path}tables/item.csv"), 404)
    assert "no chart" in refusal(api.get(f"{path}charts/pie.svg"), 404)
    assert ".csv or .tex" in refusal(api.get(f"{path}tables/items.pdf"), 404)
    assert "threshold" in refusal(api.get(f"{path}charts/confusion.svg?threshold=2"), 400)


def test_who_may_see_and_ask(round, researcher_named, signed_in):
    report_of(round)
    signed_in("vic", viewer=round.study)
    viewer, outsider, participant = researcher_named("vic"), researcher_named("eve"), round.join()
    for path in ("/", "/contents/", "/tables/items.csv", "/charts/confusion.svg", ".html"):
        assert outsider.get(f"{round.path}report{path}").status_code == 404
        assert participant.get(f"{round.path}report{path}").status_code == 401
    ok(viewer.get(f"{round.path}report/contents/"))
    refusal(viewer.post(f"{round.path}report/"), 403)
