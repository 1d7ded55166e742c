"""What a withdrawal does to items, models, vectors and uploads. All participants are simulated."""

import pytest
from django.conf import settings

from classifiers.estimators.neural import cache
from classifiers.training.vectors import with_own_cache
from standpoint.jobs import WORK
from studies.erasure.actions import TASK
from studies.jobs import start_job
from studies.models import Item, Job, Participant, Study
from studies.pseudonyms import public_name
from tests.classifiers.lab import items_of
from tests.classifiers.made import stance_rows
from tests.gold.planted import import_judgments, named_rows
from tests.support.clients import as_csv, ok, refusal
from tests.support.in_process import run_queued_jobs

WRITE = {"slug": "write", "kind": "elicit", "settings": {"prompts": ["Bike lanes"], "count": 1}}
VOTE = {"slug": "vote", "kind": "agreement", "items": "write"}
SAID = ["Lanes keep children safe.", "Lanes keep our children safe.", "Lanes cost too much."]


def withdraw(person):
    ok(person.post("work/withdraw/"))
    run_queued_jobs()


def reviewed(api):
    """The second person's assertion is merged into the first's, and the third's stands alone."""
    round = api.open(api.create(WRITE, VOTE), "write")
    people = [round.join() for _ in SAID]
    for person, text in zip(people, SAID, strict=True):
        person.work({"assertions": [{"text": text}]})
    ids = {one["text"]: one["id"] for one in ok(api.get(f"{round.path}review/"))["results"]}
    ok(api.post(f"{round.path}review/", json={"action": "merge", "ids": [ids[SAID[0]], ids[SAID[1]]]}))
    ok(api.post(f"{round.path}review/", json={"action": "accept", "all_waiting": True}))
    return round, people


def shown_to_a_newcomer(vote):
    return sorted(screen["items"][0]["text"] for screen in vote.join().held())


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_an_item_goes_with_the_last_person_behind_it(api, order):
    round, people = reviewed(api)
    api.result(api.post(f"{round.path}review/items/"))
    vote = api.open(round.study, "vote")
    withdraw(people[2])
    assert shown_to_a_newcomer(vote) == [SAID[0]]
    withdraw(people[order[0]])
    assert shown_to_a_newcomer(vote) == [SAID[0]]
    [left] = ok(api.get(f"{round.path}review/"))["results"]
    assert left["state"] == "accepted"
    withdraw(people[order[1]])
    assert not Item.objects.exclude(text="").exists()


def test_an_excluded_persons_assertion_keeps_no_item(api):
    round, people = reviewed(api)
    api.result(api.post(f"{round.path}review/items/"))
    ok(
        api.post(
            f"studies/{round.study}/participants/{people[1].pseudonym}/exclude/", json={"reason": "Copied."}
        )
    )
    withdraw(people[0])
    assert shown_to_a_newcomer(api.open(round.study, "vote")) == [SAID[2]]


def test_an_assertion_on_its_way_to_becoming_an_item_never_arrives(api, django_capture_on_commit_callbacks):
    round, people = reviewed(api)
    ok(api.post(f"{round.path}review/items/"), 202)
    folder = Study.objects.get().uploads.get().folder
    with django_capture_on_commit_callbacks(execute=True):
        withdraw(people[2])
    assert not folder.exists()
    api.result(api.post(f"{round.path}review/items/"))
    assert shown_to_a_newcomer(api.open(round.study, "vote")) == [SAID[0]]


@pytest.fixture
def trained(api):
    """A study with a model of its gold labels and a model of who agrees with what, and its three people."""
    rows = stance_rows(24)
    labels = {row["item"]: row["label"] for row in rows}
    study = api.create(
        {"slug": "label", "kind": "stance"}, {"slug": "vote", "kind": "agreement"}, items=items_of(rows)
    )
    label, vote = api.open(study, "label"), api.open(study, "vote")
    people = [label.join() for _ in range(3)]
    for person in people:
        person.work(lambda screen: {"stance": labels[screen["items"][0]["id"]]})
        person.enter(vote).work(lambda screen: {"agree": screen["id"] % 3 > 0})
    api.result(api.post(f"studies/{study}/releases/"))
    paths = []
    for options in ({"round": "label", "model": "maxent"}, {"round": "vote", "model": "nearest-participant"}):
        job = api.post(f"studies/{study}/models/", json=options | {"evaluation": {"folds": 2}})
        paths.append(f"studies/{study}/models/{api.result(job)['model']}/")
    return study, people, *paths


def test_a_model_of_judgments_is_trained_again_without_the_person(api, signed_in, trained):
    _, people, of_gold, of_people = trained
    before = api.get(f"{of_gold}model.zip").content
    ok(people[0].post("work/withdraw/"))
    assert "was erased. It is being trained again" in refusal(api.get(f"{of_people}model.zip"), 409)
    run_queued_jobs()
    model = ok(api.get(of_people))
    assert (model["state"], model["about"]["examples"], bool(model["erased"])) == ("trained", 48, True)
    asked = {"rows": [{"item": "x", "annotator": people[0].pseudonym}]}
    assert (
        "a participant that was not in the training"
        in ok(api.post(f"{of_people}predict/", json=asked))["warnings"][0]
    )
    assert "trained again without them" in signed_in("ada").get(f"/{of_people}").text
    assert api.get(f"{of_gold}model.zip").content == before


def test_a_model_of_a_retracted_release_stays_erased(api, signed_in, trained):
    study, people, _, of_people = trained
    folder = settings.DATA_DIR / "models" / Study.objects.get().trained_models.first().folder
    ok(api.post(f"studies/{study}/releases/1/retract/", json={"reason": "A mistake."}))
    withdraw(people[0])
    assert not folder.exists()
    assert "Train a new one" in refusal(api.get(f"{of_people}model.zip"), 409)
    assert "was not trained again" in signed_in("ada").get(f"/{of_people}").text


def test_a_text_model_forgets_a_removed_item(api, trained):
    study, _, of_gold, _ = trained
    ok(api.post(f"studies/{study}/items/remove/", json={"ids": [Item.objects.first().key]}))
    run_queued_jobs()
    model = ok(api.get(of_gold))
    assert (model["state"], model["about"]["examples"]) == ("trained", 23)


def test_cached_vectors_go_with_a_withdrawal_and_with_their_study(api):
    first, second = api.launch(), api.launch()
    passage = ("A text.", "")

    def in_a_job(round, act):
        return with_own_cache(lambda job, progress: act())(
            Job(study=Study.objects.get(slug=round.study)), None
        )

    def cached():
        return [bool(in_a_job(one, lambda: cache.look_up("encoder", [passage]))) for one in (first, second)]

    for round in (first, second):
        in_a_job(round, lambda: cache.keep("encoder", {passage: b"vector"}))
    cache.keep("encoder", {passage: b"vector"})
    withdraw(first.join())
    assert cached() == [False, True]
    assert cache.look_up("encoder", [passage]) == {}

    folder = in_a_job(second, cache.own_folder.get)
    assert api.delete(f"studies/{second.study}/", params={"confirm": second.study}).is_success
    run_queued_jobs()
    assert not folder.exists()


def test_a_job_that_ran_through_an_erasure_is_followed_by_another(api, monkeypatch):
    round = api.launch()
    person, study = round.join(), Study.objects.get()

    def bring_them_back(job, progress):
        withdraw(person)
        Participant.objects.create(study=study, pseudonym=person.pseudonym, digest="as an import would")
        return {}

    monkeypatch.setitem(WORK, "bring_them_back", bring_them_back)
    start_job("bring_them_back", study)
    run_queued_jobs()
    assert study.jobs.filter(task=TASK, state="queued").exists()
    run_queued_jobs()
    assert not study.participants.exists()
    assert study.withdrawals.count() == 1


@pytest.mark.parametrize("replaced", [False, True])
def test_someone_imported_under_name_and_pseudonym_withdraws_once(api, replaced):
    study = api.create(items=3)
    table = as_csv(
        [
            {"item": f"i{n}", "annotator": name, "label": "favor"}
            for n in range(3)
            for name in ("Ann Lee", "Bo")
        ]
    )
    for pseudonyms in ("false", "true"):
        choices = {"choices": f'{{"content": "judgments", "pseudonyms": {pseudonyms}}}'}
        upload = ok(api.post(f"studies/{study}/uploads/", files={"file": ("coded.csv", table)}, data=choices))
        api.result(api.post(f"studies/{study}/uploads/{upload['id']}/import/"))
    pseudonym = ok(api.post(f"studies/{study}/uploads/pseudonym/", json={"annotator": "Ann Lee"}))[
        "participant"
    ]
    name = pseudonym if replaced else "Ann Lee"
    gone = ok(api.post(f"studies/{study}/participants/{name}/withdraw/", json={"confirm": name}))
    run_queued_jobs()
    assert gone["participant"] == pseudonym
    assert Participant.objects.count() == 2
    for path in ("withdrawals", "audit", "uploads", "jobs"):
        assert "Ann Lee" not in api.get(f"studies/{study}/{path}/").text


@pytest.mark.parametrize("by_name", [True, False])
def test_an_imported_person_is_confirmed_by_either_name_on_their_page(api, signed_in, by_name):
    study = import_judgments(api, api.create(), "main", named_rows(["Ann Lee", "Bo"])).study
    pseudonym = public_name(Study.objects.get(), "Ann Lee")
    owner, path = signed_in("ada"), f"/studies/{study}/participants/one/?id=Ann+Lee"
    page = owner.get(path).text
    assert "Type “Ann Lee” to confirm" in page and pseudonym in page
    assert owner.post(path, {"action": "withdraw", "confirm": "Bo"}).status_code == 400
    owner.post(path, {"action": "withdraw", "confirm": "Ann Lee" if by_name else pseudonym})
    assert [person.pseudonym for person in Participant.objects.all()] == ["Bo"]
