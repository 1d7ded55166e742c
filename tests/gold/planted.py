"""A study with a marker in everything that is personal, and every byte that can be had from a release."""

import io
import json
import zipfile
from random import Random

from pyarrow import parquet

from accounts.actions import ensure_researcher
from crowd.quality.actions import exclude_participant
from studies.models import Participant, Study
from tests.gold.made import decide, span, vote
from tests.support.clients import OpenRound, as_csv, ok
from tests.support.in_process import researcher
from tests.support.steps import reply_to

NAMES = [
    f"{first} Zzname" for first in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit")
]
ODD_ONE = NAMES[0]
"""Answers against the others, so that the report's verdict names them."""
CURATOR = "curator-zzname"
ACCEPTED = "Lanes make the streets safer."


def unpacked(name, content):
    """The file and all within it, as (name, bytes)."""
    yield name, name.encode() + content
    if name.endswith((".zip", ".xlsx")):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from unpacked(f"{name}/{member}", archive.read(member))
    elif name.endswith(".parquet"):
        yield name, json.dumps(parquet.read_table(io.BytesIO(content)).to_pylist()).encode()


def everything_in(made):
    offers = ok(made.api.get(made.path + "files/?page_size=1000"))["results"]
    files = [part for offer in offers for part in unpacked(offer["name"], made.file(offer["name"]))]
    return [*files, ("record", made.api.get(made.path).content)]


def holding(files, marker):
    return {name for name, content in files if marker.lower().encode() in content.lower()}


def stored(made):
    return {file["name"]: made.file(file["name"]) for file in ok(made.api.get(made.path))["files"]}


def import_judgments(api, study, slug, rows, **choices):
    files, data = {"file": (f"{slug}.csv", as_csv(rows))}, {"choices": json.dumps(choices)}
    upload = ok(api.post(f"studies/{study}/uploads/", files=files, data=data))
    api.result(api.post(f"studies/{study}/uploads/{upload['id']}/import/"))
    return OpenRound(api, study, slug, "", "")


def named_rows(names, labels=("favor", "against"), items=12, prefix="n"):
    """In the alphabetical order of their annotators, of whom every other one is a woman."""
    return [
        {
            "item": f"{prefix}{item}",
            "text": f"An imported text, number {item}.",
            "annotator": name,
            "label": labels[(item + (name == ODD_ONE)) % 2],
            "gender": "fm"[place % 2],
        }
        for item in range(items)
        for place, name in enumerate(names)
    ]


def write_assertions(round, *people):
    """Returns the people, and the assertions' ids by their wording."""
    answers = ([{"assertions": [{"text": text} for text in texts]}] for texts in people)
    joined = vote(round, *answers)
    return joined, {
        row["original"]: row["id"] for row in ok(round.researcher.get(f"{round.path}review/"))["results"]
    }


def review(round, action, *ids, **fields):
    ok(round.researcher.post(f"{round.path}review/", json={"action": action, "ids": ids, **fields}))


def planted_study(api):
    """Names hold `Zzname`, and whatever was typed holds `Zztyped` and the place where."""
    questions = [{"key": "why", "type": "text"}]
    study = api.create(
        {
            "slug": "main",
            "kind": "stance",
            "items": {"id": ["i0", "i1"]},
            "settings": {"questions": questions},
        },
        {"slug": "marks", "kind": "spans", "items": {"id": ["i0"]}, "settings": {"targets": ["parking"]}},
        {"slug": "write", "kind": "elicit", "settings": {"prompts": ["Bike lanes"], "count": 4}},
        items=2,
        questionnaire=[{"key": "home", "type": "text"}],
    )
    Study.objects.get(slug=study).memberships.create(user=ensure_researcher(CURATOR), role="curator")
    curator = researcher(CURATOR)
    main, marks, write = (api.open(study, slug) for slug in ("main", "marks", "write"))

    def arrive(round):
        person = round.join()
        ok(reply_to(person, person.next()["step"], value={"home": "Zztyped-attribute"}))
        return person

    typed = {"stance": "favor", "why": "Zztyped-answer"}
    arrive(main).work(typed)
    ok((skipping := arrive(main)).answer(skipping.held()[0], skip="Zztyped-skip"))
    (excluded := arrive(main)).work(typed)
    reason = {"reason": "Zztyped-exclusion"}
    ok(api.post(f"studies/{study}/participants/{excluded.pseudonym}/exclude/", json=reason))
    ok(decide(main, "i0", "accept", by=curator, note="Zztyped-note"))
    ok(decide(main, "i1", "exclude", by=curator, note="Zztyped-item"))
    arrive(marks).work(lambda one: {"stance": "favor", "spans": [span(one["items"][0]["text"], "parking")]})

    texts = [f"Zztyped-{state} is my view." for state in ("original", "merged", "rejected", "waiting")]
    arrive(write).work({"assertions": [{"text": text} for text in texts]})
    _, ids = write_assertions(write)
    original, merged, rejected, _ = (ids[text] for text in texts)
    review(write, "edit", original, text=ACCEPTED)
    review(write, "merge", merged, into=original)
    review(write, "reject", rejected)

    import_named(api, study)
    exclude_participant(Participant.objects.get(study__slug=study, pseudonym=NAMES[-1]), "Zztyped-imported")
    return study


def import_named(api, study):
    """The rounds `labels`, `votes` and `picks`, by people who keep their names."""
    import_judgments(api, study, "labels", named_rows(NAMES))
    import_judgments(api, study, "votes", named_rows(NAMES, ("agree", "disagree")))
    picks, rng = [], Random(0)
    for name in NAMES * 4:
        shown = [f"n{item}" for item in sorted(rng.sample(range(12), 4))]
        items = {f"item{place}": item for place, item in enumerate(shown, 1)}
        picks.append({"annotator": name, **items, "best": shown[0], "worst": shown[-1]})
    import_judgments(api, study, "picks", picks)
