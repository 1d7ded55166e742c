"""Writes `samples/` with the code of a released commit. All texts are model-written and all people simulated.

git worktree add ../released 0c50263
PYTHONPATH=../released python tests/upgrades/make_samples.py
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.classifiers.lab import items_of
from tests.classifiers.made import stance_rows
from tests.support.clients import Researcher, as_csv, ok
from tests.support.server import Server
from tests.support.steps import take_part

SAMPLES = Path(__file__).parent / "samples"
ROWS = stance_rows(30)
LABELS = {row["item"]: row["label"] for row in ROWS}
SPAN = {"start": 0, "end": 2, "target": "parking", "stance": "against"}
ROUNDS = [
    {"slug": "label", "kind": "stance", "judgments_per_unit": 4},
    {"slug": "why", "kind": "spans", "settings": {"targets": ["safety", "parking"]}},
    {"slug": "vote", "kind": "agreement"},
    {"slug": "rank", "kind": "bws", "settings": {"tuples_per_item": 1}},
    {"slug": "write", "kind": "elicit", "settings": {"prompts": ["Bike lanes"], "count": 1}},
]
VALUES = {
    "label": lambda screen: {"stance": LABELS[screen["items"][0]["id"]]},
    "why": lambda screen: {"stance": "favor", "spans": [SPAN | {"quote": screen["items"][0]["text"][:2]}]},
    "vote": lambda screen: {"agree": screen["id"] % 3 > 0},
    "rank": lambda screen: {"best": screen["items"][0]["id"], "worst": screen["items"][1]["id"]},
    "write": lambda screen: {"assertions": [{"text": f"Build {screen['id']} more lanes."}]},
}
DOCUMENT = {
    "consent": {"text": "Your answers are stored under a pseudonym."},
    "questionnaire": [{"key": "town", "type": "text"}],
}
NAMED = ("Coder Alpha", "Coder Beta", "Coder Gamma")
BY_MAIL = ("first@example.org", "second@example.org")


def batch(coders):
    rows = [{"item": item, "annotator": name, "label": LABELS[item]} for item in LABELS for name in coders]
    return as_csv(rows)


def fill(api):
    study = api.create(*ROUNDS, items=items_of(ROWS), slug="lanes", **DOCUMENT)
    rounds = [api.open(study, round["slug"]) for round in ROUNDS]
    people = [rounds[0].visitor() for _ in range(3)]
    for person in people:
        for round in rounds:
            take_part(person.enter(round), VALUES[round.slug])
    for name, coders in (("named.csv", NAMED), ("mailed.csv", BY_MAIL)):
        upload = ok(api.post("studies/lanes/uploads/", files={"file": (name, batch(coders))}))
        api.result(api.post(f"studies/lanes/uploads/{upload['id']}/import/"))
    decision = {"item": ROWS[0]["item"], "action": "edit", "labels": {"stance": "none"}, "revision": 0}
    ok(api.post("studies/lanes/rounds/label/curation/decisions/", json=decision))
    api.result(api.post("studies/lanes/rounds/label/report/"))
    api.result(api.post("studies/lanes/releases/", json={"license": "cc-by-4.0"}))
    for options in ({"round": "label", "model": "maxent"}, {"round": "vote", "label": "label"}):
        api.result(api.post("studies/lanes/models/", json=options | {"evaluation": {"folds": 2}}))
    return people


def replies(api, people):
    def lines(round):
        return [
            json.loads(line) for line in api.get(f"studies/lanes/rounds/{round}/answers.jsonl").iter_lines()
        ]

    asked = [{"text": row["text"], "target": row.get("target", "")} for row in ROWS[:6]]
    return {
        "participant": {"token": people[0].token, "pseudonym": people[0].pseudonym},
        "study": ok(api.get("studies/lanes/")),
        "items": ok(api.get("studies/lanes/items/"))["results"],
        "answers": {slug: lines(slug) for slug in (*VALUES, "named", "mailed")},
        "report": ok(api.get("studies/lanes/rounds/label/report/")),
        "release": ok(api.get("studies/lanes/releases/1/")),
        "asked": asked,
        "predicted": ok(api.post("studies/lanes/models/1/predict/", json={"rows": asked}))["rows"],
    }


def main():
    shutil.rmtree(SAMPLES, ignore_errors=True)
    SAMPLES.mkdir()
    with TemporaryDirectory() as scratch:
        with Server(Path(scratch), STANDPOINT_NEURAL_DEFAULTS="off") as server:
            server.start()
            token = server.run("token", "ada")
            api = Researcher(server.url, token)
            known = {"token": token, **replies(api, fill(api))}
            (SAMPLES / "replies.json").write_text(json.dumps(known, separators=(",", ":")) + "\n")
            (SAMPLES / "model.zip").write_bytes(api.get("studies/lanes/models/1/model.zip").content)
            (SAMPLES / "release.zip").write_bytes(api.get("studies/lanes/releases/1/release.zip").content)
            (SAMPLES / "mailed.csv").write_bytes(batch(BY_MAIL))
            server.run("backup", SAMPLES / "backup.zip")
        with closing(sqlite3.connect(Path(scratch, "data", "standpoint.sqlite3"))) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.make_archive(str(SAMPLES / "data"), "zip", Path(scratch, "data"))
        with Server(Path(scratch), STANDPOINT_NEURAL_DEFAULTS="off") as server:
            server.start()
            api = Researcher(server.url, token)
            for name in (known["participant"]["pseudonym"], NAMED[0]):
                ok(api.post(f"studies/lanes/participants/{name}/withdraw/", json={"confirm": name}))
            server.run("backup", SAMPLES / "backup-after-withdrawals.zip")


if __name__ == "__main__":
    main()
