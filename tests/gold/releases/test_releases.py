import hashlib
import io
import json
import zipfile
from collections import Counter

import pytest
from django.core.management import call_command

from crowd.quality.actions import exclude_participant
from crowd.withdrawals.actions import withdraw_participant
from gold.models import Release, releases_folder
from gold.releases.building import release as building
from gold.releases.disclosure import without_small_groups
from gold.releases.queries import Retracted, released_round
from studies.actions import delete_study
from studies.kinds import kinds
from studies.models import Job, Study
from tests.gold.made import Released, decide, participant, release, simulate, span, vote
from tests.support.clients import ok, refusal, some_items
from tests.support.in_process import run_queued_jobs

F, A, N = "favor", "against", "none"
SETTINGS = {
    "spans": {"targets": ["parking", "safety"]},
    "rating": {"questions": [{"key": "heat", "type": "scale"}, {"key": "why", "type": "text"}]},
    "elicit": {"prompts": [{"topic": "Bike lanes"}]},
    "bws": {"ask_agreement": True},
}


def test_gold_is_the_majority_and_a_tie_is_left_out_with_its_reason(api):
    round = api.launch(items=4, settings={"target": "Bike lanes"})
    vote(round, [F, F, F], [F, A, A], [F, A, N])
    made = release(round)
    first, second = made.rows()
    assert list(first)[:4] == ["item", "text", "target", "label"]
    assert (first["label"], first["target"], first["share"]) == (F, "Bike lanes", "1.0")
    assert [second[key] for key in ("label", "votes", "judgments", "decided_by")] == [A, "2", "3", "majority"]
    assert made.column("reason", "main.exclusions.csv") == {"i2": "tie", "i3": "unanswered"}
    spread = [
        (row["label"], row["votes"]) for row in made.rows("main.distributions.csv") if row["item"] == "i1"
    ]
    assert spread == [(A, "2"), (F, "1")]


@pytest.mark.parametrize("kind", kinds())
def test_every_kind_is_released_in_every_format_on_offer(api, kind):
    round = api.launch(kind, settings=SETTINGS.get(kind, {}))
    simulate(round, 3)
    made = release(round, splits={})
    for name in ("main.csv", "main.judgments.csv", "study.participants.csv"):
        assert {row["simulated"] for row in made.rows(name)} == {"true"}
    assert b"Simulated participants" in made.file("README.md")
    for offer in ok(api.get(made.path + "files/"))["results"]:
        assert made.file(offer["name"]) or offer["name"] == "main.exclusions.jsonl"
    api.result(round.act("report"))
    live, frozen = ok(api.get(round.path + "report/")), json.loads(made.file("main.report.json"))
    assert all(frozen[key] == live[key] for key in ("counts", "measures", "items"))


def test_further_questions_have_columns_of_their_own(api):
    questions = [{"key": "label", "type": "choice", "options": ["x", "y"]}, {"key": "heat", "type": "scale"}]
    round = api.launch(items=1, judgments_per_unit=2, settings={"questions": questions})
    vote(round, [{"stance": F, "label": "x", "heat": 2}], [{"stance": F, "label": "y", "heat": 5}])
    (row,) = release(round).rows()
    assert [row[key] for key in ("label", "label.label", "label.tied", "heat.mean")] == [F, "", "true", "3.5"]


def test_scores_are_the_gold_of_opinions(api):
    round = api.launch("agreement", items=2, judgments_per_unit=4)
    vote(round, *[lambda one: {"agree": one["items"][0]["id"] == "i0"}] * 3, lambda _: {"agree": False})
    assert release(round).column("agreement_score") == {"i0": "0.5", "i1": "-1.0"}


def test_train_reads_the_gold_as_it_is(api, tmp_path):
    texts = [f"{word} bike lanes, reason {n}" for n in range(8) for word in ("love", "hate")]
    round = api.launch(items=[{"text": text, "Stance": "x"} for text in texts], judgments_per_unit=1)
    vote(round, [F, A] * 8)
    (tmp_path / "gold.csv").write_bytes(release(round, columns=["Stance"]).file("main.csv"))
    (tmp_path / "new.csv").write_text("text\nhate them\n")
    call_command(
        "train", tmp_path / "gold.csv", model="ngram-svm", out=tmp_path / "model", stdout=io.StringIO()
    )
    call_command("predict", tmp_path / "model", tmp_path / "new.csv", stdout=(out := io.StringIO()))
    assert "hate them,against" in out.getvalue()


def test_a_release_never_changes_and_the_same_data_gives_the_same_bytes(api):
    round = api.launch(items=3)
    vote(round, [F, A, N], [F, A, A])
    first, second = release(round, splits={}), release(round, splits={})
    assert (first.number, second.number) == (1, 2)
    assert first.record["checksum"] == second.record["checksum"]
    whole = first.file("release.zip")
    vote(round, [A, A, A])
    assert first.file("release.zip") == whole
    assert release(round, splits={}).record["checksum"] != first.record["checksum"]

    archive = zipfile.ZipFile(io.BytesIO(whole))
    sums = archive.read("SHA256SUMS")
    assert hashlib.sha256(sums).hexdigest() == first.record["checksum"]
    listed = dict(line.split("  ")[::-1] for line in sums.decode().splitlines())
    assert set(archive.namelist()) - set(listed) == {"README.md", "SHA256SUMS"}
    assert all(hashlib.sha256(archive.read(name)).hexdigest() == listed[name] for name in listed)
    assert json.loads(archive.read("manifest.json"))["format_version"] == 1


def test_answers_that_arrive_during_the_build_are_in_none_of_its_files(api, monkeypatch):
    round = api.launch(items=1)
    vote(round, [F])
    read = building.read_judgments
    monkeypatch.setattr(building, "read_judgments", lambda *given: (vote(round, [A], [A]), read(*given))[1])
    made = release(round)
    assert made.column("label") == {"i0": F}
    assert json.loads(made.file("main.report.json"))["counts"]["judgments"] == 1


def test_votes_and_exclusions_during_the_build_do_not_reach_its_report(api, monkeypatch):
    def choosing(agree):
        def value(one):
            ids = sorted(item["id"] for item in one["items"])
            return {"best": ids[0], "worst": ids[-1], "agree": dict.fromkeys(ids, agree)}

        return value

    round = api.launch("bws", items=6, judgments_per_unit=9, settings=SETTINGS["bws"])
    early, late, _ = vote(round, choosing(True), choosing(True), choosing(False))
    exclude_participant(participant(early), "Too fast")
    quiet, read = release(round), building.read_judgments

    def read_while_things_happen(*given):
        vote(round, choosing(False))
        exclude_participant(participant(late), "Too slow")
        return read(*given)

    monkeypatch.setattr(building, "read_judgments", read_while_things_happen)
    report = json.loads(release(round).file("main.report.json"))
    assert report["joined"]["support"]
    assert report["with_excluded"]["counts"]["annotators"] == 3
    assert report == json.loads(quiet.file("main.report.json"))


def test_the_methods_paragraph_says_how_the_gold_was_settled(api):
    round = api.launch(items=3)
    vote(round, [F, A], [F, A], [F, N])
    ok(api.put(f"{round.path}curation/", json={"method": "dawid_skene"}))
    decide(round, "i1", "edit", labels={"stance": N}, revision=0)
    made = release(round)
    methods = json.loads(made.file("main.report.json"))["methods"]
    assert "by the Dawid–Skene model (its confidence is a score" in methods
    assert "Curators decided 1 item. The dataset leaves out 1 item." in methods
    assert "most frequent" not in methods
    assert methods in made.file("README.md").decode()


def test_released_assertions_carry_their_review(api):
    round = api.launch("elicit", settings={"prompts": ["Bike lanes"], "count": 3})
    texts = {"accept": "Lanes make streets safer.", "reject": "asdf asdf asdf", "": "Shops lose customers."}
    vote(round, [{"assertions": [{"text": text} for text in texts.values()]}])
    ids = {row["original"]: row["id"] for row in ok(api.get(f"{round.path}review/"))["results"]}
    for action in ("accept", "reject"):
        ok(api.post(f"{round.path}review/", json={"action": action, "ids": [ids[texts[action]]]}))
    api.result(api.post(f"{round.path}review/items/"))
    rows = release(round, free_text=True).rows("main.judgments.csv")
    assert [row["assertion.text"] for row in rows] == list(texts.values())
    assert [(row["review"], bool(row["became"])) for row in rows] == [
        ("accepted", True),
        ("rejected", False),
        ("waiting", False),
    ]


def test_a_job_that_runs_twice_makes_one_release(api):
    round = api.launch(items=1)
    vote(round, [F])
    release(round)
    Job.objects.filter(task="build_release").update(state="queued")
    run_queued_jobs()
    assert Job.objects.get(task="build_release").result["number"] == Release.objects.get().number == 1


def test_excluded_people_are_listed_with_a_category_and_their_answers_are_gone(api):
    round = api.launch(items=1, instructions="Read *twice*.")
    good, bad = vote(round, [F], [A])
    exclude_participant(participant(bad), "Failed the checks")
    made = release(round)
    assert [row["annotator"] for row in made.rows("main.judgments.csv")] == [good.pseudonym]
    reasons = {row["annotator"]: row["excluded"] for row in made.rows("study.participants.csv")}
    assert reasons == {good.pseudonym: "", bad.pseudonym: "by_researcher"}
    assert b"Read *twice*." in made.file("main.instructions.md")


def test_attributes_leave_only_when_chosen_and_never_for_a_small_group(api):
    round = api.launch(items=1, judgments_per_unit=20)
    for condition, people in (("north", 6), ("south", 5), ("island", 2)):
        vote(round, *[[F]] * people, region=condition)

    def everything(made):
        return b"".join(made.file(file["name"]) for file in made.record["files"])

    assert b"north" not in everything(release(round))
    made = release(round, attributes=["region"])
    assert Counter(row["attribute:region"] for row in made.rows("study.participants.csv")) == {
        "north": 6,
        "": 7,
    }
    assert b"island" not in everything(made)


def test_no_combination_of_attributes_picks_out_a_few(api):
    people = {str(n): {"gender": "fm"[n % 2], "age": str(n % 5 // 2), "town": str(n // 7)} for n in range(60)}
    shown = without_small_groups(people, ["gender", "age", "town"])
    assert min(Counter(map(tuple, shown.values())).values()) >= 5
    assert all(values[0] and values[1] for values in shown.values())


def test_ids_only_leaves_no_text_in_any_file(api):
    text = "The zeppelin takes our parking"
    round = api.launch("spans", [{"text": text}], settings=SETTINGS["spans"])
    vote(round, *[[{"stance": A, "spans": [span(text, "zeppelin")]}]] * 2)
    made = release(round, texts=False)
    assert json.loads(made.rows()[0]["spans"]) == [{"start": 4, "end": 12, "target": "parking", "stance": A}]
    assert not any(b"zeppelin" in made.file(file["name"]) for file in made.record["files"])
    assert "no file" in refusal(api.get(made.path + "main.semeval.tsv"), 404)


def test_two_releases_are_compared(api, signed_in):
    round = api.launch(items=4)
    vote(round, [F, F, F])
    release(round)
    late = vote(round, [F, A, A, N], [F, A])
    second = release(round)
    summary = ok(api.get(second.path + "compare/1/"))
    assert summary["rounds"][0]["items"] == {"added": 1, "removed": 1, "changed": 1, "unchanged": 1}
    assert summary["annotators"] == {"added": sorted(one.pseudonym for one in late), "removed": []}
    changes = ok(api.get(second.path + "compare/1/changes/"))["results"]
    assert [(one["item"], one["before"], one["after"]) for one in changes] == [
        ("i1", {"label": F}, {"label": A}),
        ("i3", None, {"label": N}),
        ("i2", {"label": F}, None),
    ]
    assert "Not in its gold" in signed_in("ada").get(f"/{second.path}compare/?with=1").text


def test_after_a_withdrawal_a_release_can_still_be_retracted_and_succeeded(api, signed_in):
    round, pages = api.launch(items=2), signed_in("ada")
    vote(round, [F, A])
    release(round)
    (leaver,) = vote(round, [F, A])
    held = release(round, license="cc0-1.0", splits={"redraw": True})
    splits = held.column("split")
    withdraw_participant(participant(leaver))
    listed = ok(api.get(f"studies/{round.study}/releases/"))["results"]
    assert [one["withdrawn"] for one in listed] == [[leaver.pseudonym], []]
    amended = ok(api.get(held.path))

    assert "reason" in refusal(api.post(held.path + "retract/", json={"reason": " "}), 400)
    record = ok(api.post(held.path + "retract/", json={"reason": "Consent withdrawn"}))
    assert (record["checksum"], record["files"]) == (amended["checksum"], amended["files"])
    for name in ("main.csv", "release.zip", "files/"):
        assert "Consent withdrawn" in refusal(api.get(held.path + name), 410)
    assert pages.get(f"/{held.path}main.csv").status_code == 410
    assert not Release.objects.get(number=2).folder.exists()
    with pytest.raises(Retracted):
        released_round(Release.objects.get(number=2), "main")

    successor = Released(api, round.study, api.post(held.path + "successor/"))
    assert (successor.record["replaces"], successor.record["options"]["license"]) == (2, "cc0-1.0")
    assert leaver.pseudonym.encode() not in successor.file("main.judgments.csv")
    assert successor.column("split") == splits
    assert ok(api.get(successor.path + "compare/2/"))["rounds"][0]["items"] is None


def test_deleting_the_study_removes_its_files(api):
    round = api.launch(items=1)
    vote(round, [F])
    ok(decide(round, "i0", "accept"))
    release(round)
    study = Study.objects.get(slug=round.study)
    assert releases_folder(study.pk).exists()
    delete_study(study, study.slug)
    run_queued_jobs()
    assert not releases_folder(study.pk).exists() and not Release.objects.exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rounds": ["mian"]}, "Did you mean “main”"),
        ({"attributes": ["gender"]}, "No participant has"),
        ({"columns": ["user"]}, "No item has"),
        ({"split": {}}, "Did you mean “splits”"),
        ({"splits": {"test": 0.5, "validation": 0.5}}, "nothing for training"),
        ({"splits": {"group_by": "topic"}}, "grouped by topic"),
    ],
)
def test_bad_choices_are_refused_before_a_job_starts(api, options, cause):
    round = api.launch(items=some_items(1))
    path = f"studies/{round.study}/releases/"
    assert "nothing to release" in refusal(api.post(path), 409)
    vote(round, [F])
    assert cause in refusal(api.post(path, json=options), 400)
    assert not Job.objects.filter(task="build_release").exists()


def test_members_read_owners_release_and_outsiders_see_nothing(api, researcher_named, signed_in):
    round = api.launch(items=1)
    vote(round, [F])
    made = release(round)
    viewer, outsider = signed_in("vic", viewer=round.study), signed_in("out")
    for path in (f"studies/{round.study}/releases/", made.path, made.path + "main.csv"):
        assert researcher_named("vic").get(path).status_code == viewer.get(f"/{path}").status_code == 200
        assert researcher_named("out").get(path).status_code == outsider.get(f"/{path}").status_code == 404
    for path in (f"studies/{round.study}/releases/", made.path + "retract/", made.path + "successor/"):
        refusal(researcher_named("vic").post(path), 403)
    assert viewer.post(f"/{made.path}", {"action": "retract", "reason": "x"}).status_code == 403
    refusal(api.get(made.path + "..%5Csecret"), 404)


def test_the_pages_make_retract_and_succeed(api, signed_in):
    round, pages = api.launch(items=2), signed_in("ada")
    vote(round, [F, A], [F, F])
    chosen = {"action": "rule", "method": "majority", "min_share": "0.67"}
    assert "at least 67%" in pages.post(f"/{round.path}curate/", chosen, follow=True).text
    home = f"/studies/{round.study}/releases/"
    form = {"action": "release", "rounds": "main", "ids_only": "on", "split": "on", "test": "0.95"}
    refused = pages.post(home, form)
    assert "nothing for training" in refused.text and 'value="0.95"' in refused.text
    assert "Building the release" in pages.post(home, form | {"test": "0"}, follow=True).text
    run_queued_jobs()
    assert "Ids only" in pages.get(home).text
    retracted = pages.post(home + "1/", {"action": "retract", "reason": "<b>Wrong</b>"}, follow=True).text
    assert "&lt;b&gt;Wrong" in retracted and "main.csv" not in retracted
    pages.post(home + "1/", {"action": "succeed"})
    run_queued_jobs()
    assert "its successor, release 2" in pages.get(home + "1/").text
    assert Release.objects.get(number=2).manifest["options"]["texts"] is False
