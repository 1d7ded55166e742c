"""Models of disagreement, from files and from a study's releases."""

import pytest

from classifiers.training import storage
from studies.errors import Refusal
from tests.classifiers.lab import Lab
from tests.classifiers.made import camp_rows, score_rows, stance_rows, write
from tests.classifiers.test_commands import command, parsed
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs

TEXT = "the city plan today really splendid"


def test_the_commands_train_evaluate_and_give_probabilities(tmp_path):
    judgments, model = write(tmp_path / "judgments.csv", camp_rows()), tmp_path / "model"
    out, _ = command("evaluate", judgments, "--model", "per-annotator", "--folds", 3)
    assert out.startswith("Better than the baseline\nCross-entropy is")
    command("train", judgments, "--model", "per-annotator", "--out", model)
    whose = [("Person 0", ""), ("", "drivers"), ("", "")]
    asked = write(
        tmp_path / "new.csv", [{"Text": TEXT, "Annotator": one, "Group": group} for one, group in whose]
    )
    person, group, everyone = parsed(command("predict", model, asked, "--probabilities")[0])
    assert list(person)[3:] == ["predicted", "confidence", "probability:agree", "probability:disagree"]
    assert [round(2 * float(row["probability:agree"])) for row in (person, everyone, group)] == [2, 1, 0]
    assert "probability" not in command("predict", model, asked)[0]

    command("train", write(tmp_path / "scores.csv", score_rows()), "--out", model)
    with pytest.raises(Refusal, match="no probabilities"):
        command("predict", model, asked, "--probabilities")


@pytest.fixture
def camps(api):
    """Two groups of three, who tie on every item but the small talk, and a second round with one more driver."""
    storage.remove()
    rows = stance_rows(24)
    study = api.create(
        {"slug": "label", "kind": "stance", "judgments_per_unit": 6},
        {"slug": "vote", "kind": "agreement"},
        items=[{"item": row["item"], "text": row["text"]} for row in rows],
        recruitment={"link_attributes": ["camp"]},
    )
    lab, labels = Lab(api.open(study, "label")), {row["item"]: row["label"] for row in rows}
    lab.people = [lab.round.join(camp=camp) for camp in ["cyclist", "driver"] * 3]
    for place, person in enumerate(lab.people):
        turn = {"favor": "against", "against": "favor"} if place % 2 else {}
        person.work(
            lambda screen, turn=turn: {"stance": turn.get(own := labels[screen["items"][0]["id"]], own)}
        )
    lab.voter = api.open(study, "vote").join(camp="driver")
    lab.voter.work(lambda screen: {"agree": True}, most=2)
    return lab.release(attributes=["camp"], min_group=3)


def favor(lab, model, **whose):
    asked = {"rows": [{"text": TEXT, **whose}], "probabilities": True}
    return ok(lab.api.post(model + "predict/", json=asked))["rows"][0]["probability:favor"]


def test_a_release_teaches_its_ties_and_its_groups_until_someone_withdraws(camps, signed_in, tmp_path):
    personal, soft = (camps.train(round="label", model=name) for name in ("per-annotator", "soft-labels"))
    about = camps.get(personal)["about"]
    assert (about["examples"], about["groups"]) == (6 * 24, ["cyclist", "driver"])
    assert (
        favor(camps, personal, group="cyclist")
        > favor(camps, personal)
        > favor(camps, personal, group="driver")
    )
    leaving = camps.people[0]
    assert favor(camps, personal, annotator=leaving.pseudonym) > favor(camps, personal) + 0.1

    page = signed_in("ada").get(f"/{personal}?try-text={TEXT}&try-group=driver").text
    assert "Cross-entropy is" in page
    assert '<dt dir="auto">favor</dt>' in page
    assert camps.api.get(f"{personal}charts/calibration.svg").status_code == 200
    (tmp_path / "release.zip").write_bytes(camps.api.get(f"{camps.path}releases/1/release.zip").content)
    options = ["--sheet", "label", "--model", "soft-labels", "--out", tmp_path / "model"]
    assert "on 144 examples" in command("train", tmp_path / "release.zip", *options)[0]

    ok(camps.voter.post("work/withdraw/"))
    assert [bool(camps.get(model)["erased"]) for model in (personal, soft)] == [True, False]
    run_queued_jobs()
    ok(leaving.post("work/withdraw/"))
    for model in (personal, soft):
        assert "was erased" in refusal(camps.api.get(f"{model}model.zip"), 409)
    run_queued_jobs()
    about = camps.get(personal)["about"]
    assert (about["examples"], about["groups"]) == (5 * 24, [])
    assert favor(camps, personal, annotator=leaving.pseudonym) == favor(camps, personal)


def test_the_form_and_the_api_keep_to_the_releases_groups(camps, signed_in):
    for settings, message in [
        ({"min_group": 1}, "no less than the release's"),
        ({"group": "age"}, "no attribute"),
    ]:
        assert message in refusal(camps.start(round="label", model="per-annotator", settings=settings), 400)
    browser, chosen = signed_in("ada"), {"source": "label/label", "model": "per-annotator"}
    form = browser.get(f"/{camps.path}models/", chosen).text
    assert '<option value="camp"' in form
    assert "min_group" not in form
    fields = {"action": "train", "features": ["words"], "folds": 2, "setting-group": "none"}
    address = browser.post(f"/{camps.path}models/", chosen | fields).url
    run_queued_jobs()
    assert camps.get(address[1:])["about"]["groups"] == []
    camps.api.result(camps.api.post(address[1:] + "labels/"))
