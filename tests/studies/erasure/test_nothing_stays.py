"""A simulated participant writes a marker into every field, and withdraws when it has spread everywhere."""

import pytest

from tests.classifiers.lab import items_of
from tests.classifiers.made import stance_rows
from tests.studies.erasure.searching import files_holding, replies_holding, settle
from tests.support.clients import Researcher, as_csv, ok
from tests.support.steps import pass_steps

pytestmark = pytest.mark.database

MARKER = "zqxwv"
NAME = f"Ann {MARKER.title()}"
ROWS = stance_rows(18)
LABELS = {row["item"]: row["label"] for row in ROWS}
REMARK = {"key": "remark", "type": "text", "required": False}
ROUNDS = [
    {"slug": "write", "kind": "elicit", "settings": {"prompts": ["Bike lanes"], "count": 2}},
    {
        "slug": "label",
        "kind": "stance",
        "judgments_per_unit": 4,
        "settings": {"questions": [REMARK]},
        "training": [{"texts": "I like it.", "expected": {"stance": "favor"}}],
    },
    {"slug": "vote", "kind": "agreement", "judgments_per_unit": 4},
    {"slug": "rank", "kind": "bws", "judgments_per_unit": 4, "settings": {"tuples_per_item": 1}},
]
DOCUMENT = {"consent": {"text": "May we?"}, "questionnaire": [{"key": "town", "type": "text"}]}
EVERYTHING = {"names": True, "free_text": True, "attributes": ["town", "from"], "min_group": 1}


def write_and_review(api, study):
    round, people = api.open(study, "write"), {}
    for word in (MARKER, "alpha", "bravo"):
        people[word] = person = round.join(**{"from": word, "PROLIFIC_PID": word, "SESSION_ID": word})
        screen = pass_steps(person, answers={"town": word})["assignments"][0]
        for revision, verb in enumerate(("Paint", "Build"), 1):
            texts = [f"{verb} lanes in {word} street, {word} says.", f"Nonsense from {word} here."]
            ok(person.answer(screen, {"assertions": [{"text": text} for text in texts]}, revision=revision))
    for one in ok(api.get(f"{round.path}review/"))["results"]:
        action = "accept" if one["text"].startswith("Build") else "reject"
        ok(api.post(f"{round.path}review/", json={"action": action, "ids": [one["id"]]}))
    api.result(api.post(f"{round.path}review/items/"))
    return people


def judge(api, study, people):
    rounds = {slug: api.open(study, slug) for slug in ("label", "vote", "rank")}
    for word, person in people.items():

        def label(screen, word=word):
            return {"stance": LABELS.get(screen["items"][0]["id"], "favor"), "remark": f"So says {word}"}

        screen = pass_steps(person.enter(rounds["label"]), label)["assignments"][0]
        ok(person.post("work/notes/", json={"text": f"Report by {word}", "assignment": screen["id"]}))
        ok(person.post("work/notes/", json={"text": f"Comment by {word}"}))
        ok(person.answer(screen, skip=f"Unclear to {word}"))
        person.work(label)
        person.enter(rounds["vote"]).work(lambda screen: {"agree": screen["id"] % 3 > 0})
        person.enter(rounds["rank"]).work(
            lambda screen: {"best": screen["items"][0]["id"], "worst": screen["items"][1]["id"]}
        )
    return rounds


def import_a_named_coder(api, study):
    table = [
        {"item": item, NAME: label, "Bo Other": label, "Cy Other": "none"} for item, label in LABELS.items()
    ]
    table[0]["Bo Other"] = table[1]["Cy Other"] = "against"
    choices = {"choices": '{"round": "coded", "content": "judgments"}'}
    for imported in (True, False):
        files = {"file": (f"{NAME}.csv", as_csv(table))}
        upload = ok(api.post(f"studies/{study}/uploads/", files=files, data=choices if imported else {}))
        if imported:
            api.result(api.post(f"studies/{study}/uploads/{upload['id']}/import/"))
    ok(api.post(f"studies/{study}/participants/{NAME}/exclude/", json={"reason": "To see."}))
    ok(api.post(f"studies/{study}/participants/{NAME}/reinstate/"))


def test_a_withdrawal_leaves_no_trace_in_any_reply_or_any_file(own_server):
    server, data = own_server, own_server.folder / "data"
    process = server.start()
    token = server.run("token", "ada")
    api = Researcher(server.url, token)
    study = api.create(*ROUNDS, items=items_of(ROWS), **DOCUMENT)
    path, people = f"studies/{study}/", write_and_review(api, study)
    rounds, leaver = judge(api, study, people), people[MARKER]
    import_a_named_coder(api, study)
    for slug in ("write", "label", "vote", "rank", "coded"):
        api.result(api.post(f"{path}rounds/{slug}/report/"))
    api.result(api.post(f"{path}releases/", json=EVERYTHING))
    for options in ({"round": "label", "model": "maxent"}, {"round": "vote", "model": "nearest-participant"}):
        api.result(api.post(f"{path}models/", json=options | {"evaluation": {"folds": 2}}))
    server.run("backup", backup := server.folder / "backup.zip")
    process.terminate()
    process.wait(30)
    server.run("restore", backup, "--replace")
    server.start()

    spread = {name.split("/")[0].split("-")[0] for name in files_holding(data, MARKER)}
    assert spread >= {"before", "models", "releases", "uploads"}
    assert any(name.startswith("models") for name in files_holding(data, leaver.pseudonym))
    others = [row for row in rounds["vote"].answers() if row["annotator"] != leaver.pseudonym]

    ok(leaver.post("work/withdraw/"))
    assert MARKER not in api.get(f"{path}releases/1/write.judgments.csv").text
    ok(api.post(f"{path}participants/{NAME}/withdraw/", json={"confirm": NAME}))
    settle(api, study)

    assert files_holding(data, MARKER) == []
    assert replies_holding(server, api, study, MARKER) == []
    assert files_holding(data, MARKER) == []
    assert not any(name.startswith(("models", "releases")) for name in files_holding(data, leaver.pseudonym))
    assert [model["state"] for model in ok(api.get(f"{path}models/"))["results"]] == ["trained"] * 2
    assert len(rounds["vote"].answers()) == len(others) - 2

    [kept] = data.glob("before-restore-*.zip")
    assert "erased again" not in server.run("restore", kept, "--replace")
    assert len(rounds["vote"].answers()) == len(others) - 2
