"""Changing an open round's codebook through the API."""

from tests.support.clients import ok

LABELS = ["favor", "against", "mixed", "none"]
FRAMES = {
    "key": "frames",
    "type": "multiple",
    "options": ["cost", "tax", "safety", {"key": "nothing", "exclusive": True}],
}
TONE = {"key": "tone", "type": "choice", "options": ["calm", "loud"], "required": False}


def settings_of(round):
    return ok(round.researcher.get(f"studies/{round.study}/"))["rounds"][0]["settings"]


def edit(round, change):
    """Replaces the study's document with one whose first round's settings `change` has edited."""
    document = ok(round.researcher.get(f"studies/{round.study}/"))
    change(document["rounds"][0]["settings"])
    return round.researcher.put(f"studies/{round.study}/", json=document)


def add_label(round, key):
    ok(edit(round, lambda settings: settings["labels"].append(key)))


def merging(labels, into, **more):
    return {"action": "merge", "labels": labels, "into": into, **more}


def request(round, change):
    return round.researcher.post(f"{round.path}codebook/changes/", json=change)


def merge(round, labels, into, **more):
    return round.researcher.result(request(round, merging(labels, into, **more)))


def retire(round, *labels, **more):
    return round.researcher.result(request(round, {"action": "retire", "labels": labels, **more}))


def preview(round, change):
    return ok(round.researcher.post(f"{round.path}codebook/preview/", json=change))


def recode(round, **choice):
    return round.researcher.result(round.researcher.post(f"{round.path}recoding/", json=choice))


def coder(round, *values):
    """Someone who has given these answers, or stances, to the first items."""
    person, left = round.join(), [one if isinstance(one, dict) else {"stance": one} for one in values]
    person.work(lambda screen: left.pop(0), most=len(values))
    return person


def case(round, item):
    return ok(round.researcher.get(f"{round.path}curation/item/", params={"id": item}))


def decide(round, item, **labels):
    decision = {"item": item, "action": "edit", "labels": labels, "revision": case(round, item)["revision"]}
    return ok(round.researcher.post(f"{round.path}curation/decisions/", json=decision))
