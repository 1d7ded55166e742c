"""A study of simulated people with a row in every table that moves. Whatever tells who they are holds a marker."""

import json

from django.utils import timezone

from agreement.labellers.actions import add_labeller, finish_labeller, write_labels
from agreement.labellers.labels import ItemLabel
from classifiers.models import Exchange, ModelAnswer, Retraining
from crowd.models import Listing, Mark, Order, Verdict
from planning.adaptive.tasks import plan_wave
from studies.models import Enrolment, Study
from studies.rounds.discussing import end_blindness
from studies.simulation.actions import crowd_member, simulate_participant
from tests.classifiers.lab import items_of
from tests.classifiers.made import stance_rows
from tests.studies.images.made import zipped
from tests.studies.web.scene import picture
from tests.support.clients import as_csv, ok
from tests.support.in_process import round_of, run_queued_jobs
from tests.support.steps import pass_steps

SLUG, PATH = "lanes", "studies/lanes/"
WHO, LEAVER, REMOVED, SEALED = "zqxwho", "zqxleaver", "zqxremoved", "zqxsealed"
CODER, MAILED = f"Ann {WHO.title()}", f"{WHO}@example.org"
ROWS = stance_rows(12)
LABELS = {row["item"]: row["label"] for row in ROWS}
FIRST, SECOND, *_ = LABELS
ROUNDS = [
    {"slug": "write", "kind": "elicit", "settings": {"prompts": ["Bike lanes"], "count": 1}},
    {
        "slug": "label",
        "kind": "stance",
        "judgments_per_unit": 5,
        "instructions": "![A lane](lane.png)",
        "settings": {"questions": [{"key": "remark", "type": "text", "required": False}]},
        "training": [{"texts": "I like it.", "expected": {"stance": "favor"}}],
        "checks": {"share": 0.2, "units": [{"texts": "I love it.", "expected": {"stance": "favor"}}]},
        "repeats": 0.2,
    },
    {"slug": "mark", "kind": "spans", "settings": {"targets": ["Bike lanes"]}},
    {
        "slug": "rate",
        "kind": "rating",
        "sample": {"size": 10},
        "settings": {"questions": [{"key": "tone", "type": "choice", "options": ["calm", "loud", "shrill"]}]},
    },
    {"slug": "deep", "kind": "stance", "adaptive": {}, "judgments_per_unit": 4},
    {"slug": "vote", "kind": "agreement", "judgments_per_unit": 5},
    {"slug": "rank", "kind": "bws", "judgments_per_unit": 5, "settings": {"tuples_per_item": 2}},
    {"slug": "later", "kind": "stance"},
]
DOCUMENT = {"consent": {"text": "May we?"}, "questionnaire": [{"key": "town", "type": "text"}]}
REPORTED = ("write", "label", "mark", "rate", "deep", "vote", "rank", "coded", "mailed")


def fill(api):
    """Returns every secret that opens something in the study."""
    first, *others = items_of([*ROWS, ROWS[0] | {"item": "gone", "text": REMOVED}])
    api.create(*ROUNDS, items=[first | {"image": "lane.png"}, *others], slug=SLUG, **DOCUMENT)
    api.result(api.upload(SLUG, zipped({"lane.png": picture()}), "images.zip"))
    study = Study.objects.get(slug=SLUG)
    _post(api, "images/", files={"file": ("lane.png", picture())})
    _post(api, "lexicons/", files={"file": ("words.csv", as_csv([{"term": "safe"}]))})
    _post(api, "recruits/", json={"names": [f"Invited {WHO}"]})
    rounds = {one["slug"]: api.open(SLUG, one["slug"]) for one in ROUNDS[:-1]}
    people = [_take_part(rounds, word, n) for n, word in enumerate(["alpha", "bravo", "delta", LEAVER])]
    tokens = [_second_browser(rounds["label"]), *(person.token for person in people)]
    _simulate(rounds)
    merge = {"action": "merge", "labels": ["loud", "shrill"], "into": "heated"}
    api.result(api.post(f"{PATH}rounds/rate/codebook/changes/", json=merge))
    api.result(api.post(f"{PATH}rounds/label/recoding/", json={"items": [SECOND]}))
    _import_judgments(api)
    _review(api, rounds["write"])
    for action in ("exclude", "reinstate", "exclude"):
        _post(
            api,
            f"participants/{people[2].pseudonym}/{action}/",
            json={"reason": "Too fast"} if action == "exclude" else None,
        )
    labelled = round_of(rounds["label"])
    unit = next(unit for unit in labelled.units.all() if unit.items == [FIRST])
    Mark.objects.create(assignment=unit.assignments.earliest("id"), note="Irony?")
    end_blindness(labelled, [unit.pk])
    for round in ("label", "coded"):
        decision = {"item": FIRST, "action": "edit", "labels": {"stance": "none"}, "note": "Irony"}
        _post(api, f"rounds/{round}/curation/decisions/", json=decision)
    ok(api.put(f"{PATH}rounds/label/curation/", json={"min_share": 0.5}))
    for options in ({"splits": {}, "free_text": True}, {"rounds": ["vote"]}):
        api.result(api.post(f"{PATH}releases/", json=options))
    _post(api, "releases/2/retract/", json={"reason": "Too early"})
    _use_models(api, rounds["label"])
    _pay(study)
    ok(people[3].post("work/withdraw/"))
    _post(api, "items/remove/", json={"ids": ["gone"]})
    ok(rounds["vote"].act("close"))
    run_queued_jobs()
    for slug in REPORTED:
        api.result(api.post(f"{PATH}rounds/{slug}/report/", json={"seed": 7}))
    Verdict.objects.create(
        enrolment=Enrolment.objects.filter(round__study=study).first(), done=1, closed=False
    )
    return [
        SEALED,
        *tokens,
        *study.rounds.values_list("join_code", flat=True),
        *study.images.values_list("code", flat=True),
        *study.recruits.values_list("secret", flat=True),
        *study.participants.values_list("digest", flat=True),
        *study.participants.exclude(browsers=None).values_list("browsers__digest", flat=True),
    ]


def _post(api, path, **request):
    return ok(api.post(PATH + path, **request))


def _take_part(rounds, word, number):
    link = {"PROLIFIC_PID": f"{WHO}{number}", "SESSION_ID": f"s{WHO}{number}", "mail": f"{number}{MAILED}"}
    person = rounds["write"].join(**link, side=str(number % 2))
    pass_steps(person, answers={"town": word})
    person.work({"assertions": [{"text": f"More lanes in {word} street."}]})

    def label(screen):
        return {"stance": LABELS.get(screen["items"][0]["id"], "favor"), "remark": f"So says {word}"}

    screen = pass_steps(person.enter(rounds["label"]), label)["assignments"][0]
    ok(person.post("work/notes/", json={"text": f"Report by {word}", "assignment": screen["id"]}))
    ok(person.answer(screen, {"stance": "none"}, revision=1))
    ok(person.answer(screen, skip=f"Unclear to {word}", revision=2))
    person.work(label)
    person.enter(rounds["vote"]).work(
        lambda screen: {"agree": (len(screen["items"][0]["text"]) + number) % 3 > 0}
    )
    person.enter(rounds["rank"]).work(
        lambda screen: {"best": screen["items"][0]["id"], "worst": screen["items"][1]["id"]}
    )
    return person


def _second_browser(round):
    """The same platform id comes twice. The second browser leaves while it holds units."""
    for _ in range(2):
        person = round.join(PROLIFIC_PID=f"{WHO}twice")
        pass_steps(person, {"stance": "favor"})
        ok(person.post("work/notes/", json={"text": "Hello"}))
        person.work({"stance": "against"}, most=1)
    return person.token


def _simulate(rounds):
    for number in range(3):
        for slug in ("mark", "rate", "deep"):
            simulate_participant(round_of(rounds[slug]), crowd_member(number))
    plan_wave(round_of(rounds["deep"]))


def _import_judgments(api):
    def upload(name, rows, **choices):
        files, data = {"file": (name, as_csv(rows))}, {"choices": json.dumps(choices)}
        api.result(api.post(f"{PATH}uploads/{_post(api, 'uploads/', files=files, data=data)['id']}/import/"))

    wide = [
        {"item": key, CODER: label, "Bo Other": label, "Cy Other": "none"} for key, label in LABELS.items()
    ]
    wide[0]["Bo Other"] = wide[1]["Cy Other"] = "against"
    upload(f"{CODER}.csv", wide, round="coded", content="judgments")
    upload("mailed.csv", mailed([*LABELS, "bare"]), round="mailed", content="judgments")
    api.result(api.upload(SLUG, [{"id": "bare", "text": "A text that came later."}]))


def mailed(keys):
    people = (MAILED, "other@example.org")
    return [
        {"item": key, "annotator": name, "label": LABELS.get(key, "none")} for key in keys for name in people
    ]


def _review(api, round):
    ids = {one["text"].split()[-2]: one["id"] for one in ok(api.get(f"{round.path}review/"))["results"]}
    ok(api.post(f"{round.path}review/", json={"action": "accept", "ids": [ids["bravo"]]}))
    ok(
        api.post(
            f"{round.path}review/", json={"action": "merge", "ids": [ids["alpha"]], "into": ids["bravo"]}
        )
    )
    api.result(api.post(f"{round.path}review/items/"))


def _use_models(api, round):
    options = {"release": 1, "round": "coded", "model": "maxent", "evaluation": {"folds": 2}}
    model = api.result(api.post(f"{PATH}models/", json=options))["model"]
    api.result(api.post(f"{round.path}model-annotators/", json={"model": f"trained:{model}"}))
    exchange = Exchange.objects.create(
        round=round_of(round), digest="d", state="replied", reply=b"\x00\xff{}"
    )
    ModelAnswer.objects.filter(items=[SECOND]).update(exchange=exchange)
    Retraining.objects.create(round=round_of(round), examples=9, placed=0, predictions=["favor"])
    labeller = add_labeller(round_of(round), "stance", "Made up", "uploaded")
    write_labels(labeller, [ItemLabel(0, "favor", 0.5, True, "none", 0.25), ItemLabel(2, "against")])
    finish_labeller(labeller)


def _pay(study):
    live = {"remote_id": "abc", "state": "published", "checked": timezone.now()}
    Listing.objects.create(study=study, sealed_token=SEALED, **live)
    for state in ("done", "sent", "quoted"):
        terms = {"people": 1, "total_cents": 100, "currency": "GBP", "reason": state, "confirmed_by": "ada"}
        order = Order.objects.create(study=study, action="bonus", state=state, **terms)
        recruit = study.recruits.get(identifier=f"{WHO}0")
        order.payments.create(recruit=recruit, purpose=state, cents=100, claimed=state != "quoted")
