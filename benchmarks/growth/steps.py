"""What is measured. Each step is a researcher's or an annotator's own requests, with the jobs that they start."""

import re
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver

from benchmarks.exporting import fetch
from benchmarks.growth.data import ITEMS_PER_PERSON, JUDGMENTS, TARGETS, Writer
from benchmarks.moving import export_study, import_study
from standpoint.backups.archive import write_backup
from standpoint.backups.restoring import restore_backup
from studies.models import Job, Round
from studies.preparation.near_duplicates import group_near_duplicates
from studies.simulation.actions import crowd_member
from tests.support.clients import OpenRound, ok
from tests.support.in_process import researcher, run_queued_jobs

STUDY = "studies/growth/"
ROUND = f"{STUDY}rounds/main/"
SETTINGS = {
    "stance": {"target": "Bike lanes"},
    "spans": {"target": "Bike lanes", "targets": TARGETS},
    "rating": {"questions": [{"key": "rating", "text": "How civil?", "type": "scale", "min": 1, "max": 5}]},
    "agreement": {},
    "bws": {"tuples_per_item": 1},
    "elicit": {"prompts": [*TARGETS, "noise"], "count": 5},
}
ANSWERS = 300


class Timing(NamedTuple):
    """From a step that times only a part of what it does."""

    seconds: float
    note: str = ""


class Trial:
    """One step's study, in its own process."""

    def __init__(self, kind: str, size: int, files: Path, clock: Callable[[], float]) -> None:
        self.kind, self.size, self.files, self.clock = kind, size, files, clock
        self.api, self.browser = researcher("benchmark"), Client()
        self.browser.force_login(User.objects.get(username="benchmark"))

    def finish_jobs(self) -> None:
        while Job.objects.filter(state=Job.State.QUEUED).exists():
            run_queued_jobs()
        assert not (failed := list(Job.objects.filter(state=Job.State.FAILED).values("task", "error"))), (
            failed
        )

    def seconds(self, work: Callable[[], object]) -> float:
        start = self.clock()
        work()
        return self.clock() - start

    def page(self, path: str) -> None:
        response = self.browser.get(f"/{path}")
        assert response.status_code == 200, (path, response.status_code)

    def post(self, path: str, **body: Any) -> Any:
        return ok(self.api.post(path, json=body))


def upload(trial: Trial, name: str, choices: str) -> None:
    with (trial.files / name).open("rb") as file:
        sent = trial.api.post(f"{STUDY}uploads/", files={"file": (name, file)}, data={"choices": choices})
    trial.finish_jobs()
    trial.post(f"{STUDY}uploads/{ok(sent)['id']}/import/")


def create_study(trial: Trial) -> None:
    round = {"slug": _live_slug(trial), "kind": trial.kind, "order": None, "settings": SETTINGS[trial.kind]}
    round["judgments_per_unit"] = (
        trial.size // ITEMS_PER_PERSON + 100 if trial.kind == "elicit" else JUDGMENTS
    )
    trial.api.create(round, slug="growth")


def import_items(trial: Trial) -> None:
    upload(trial, "items.csv", "{}")


def import_judgments(trial: Trial, name: str = "judgments.csv") -> None:
    upload(trial, name, f'{{"round": "main", "kind": "{trial.kind}"}}')


def collect_assertions(trial: Trial) -> None:
    """Each person writes five assertions on each of five topics."""
    round, texts = _live_round(trial), iter(Writer().texts(trial.size, 6, 16))
    for _ in range(trial.size // ITEMS_PER_PERSON):
        round.join().work(lambda _: {"assertions": [{"text": next(texts)[:300]} for _ in range(5)]})


def open_round(trial: Trial) -> None:
    trial.post(f"{STUDY}rounds/{_live_slug(trial)}/open/")


def answer(trial: Trial) -> Timing:
    round, spec = _live_round(trial), Round.objects.get(slug=_live_slug(trial))
    simulate, costs = partial(spec.kind.simulate, spec.spec.settings), []
    while len(costs) < ANSWERS:
        person, respondent = round.join(), crowd_member(len(costs))
        work, given = person.next(), 0
        while work["assignments"] and given < ITEMS_PER_PERSON:
            value, start = simulate(work["assignments"][0]["items"], respondent), trial.clock()
            work, given = ok(person.answer(work["assignments"][0], value)), given + 1
            costs.append(trial.clock() - start)
    return Timing(statistics.mean(costs[1:]), "an answer, with its client")


def _live_slug(trial: Trial) -> str:
    """The round `main` has the judgments. Where those are imported, people answer in a second round."""
    return "main" if trial.kind == "elicit" else "live"


def _live_round(trial: Trial) -> OpenRound:
    slug = _live_slug(trial)
    return OpenRound(trial.api, "growth", slug, Round.objects.get(slug=slug).join_code, "")


def report(trial: Trial) -> None:
    trial.post(f"{ROUND}report/")


def build_queue(trial: Trial) -> None:
    """The first visit, which sets off the search for disputes."""
    trial.page(ROUND + ("review/" if trial.kind == "elicit" else "curate/"))


def open_case(trial: Trial) -> None:
    ok(trial.api.get(f"{ROUND}curation/item/", params={"id": "i7"}))


def decide(trial: Trial) -> Timing:
    if trial.kind == "elicit":
        first = ok(trial.api.get(f"{ROUND}review/"))["results"][0]["id"]
        decision = partial(trial.post, f"{ROUND}review/", action="accept", ids=[first])
    else:
        decision = partial(
            trial.post, f"{ROUND}curation/decisions/", item="i7", action="exclude", note="Spam"
        )
    return Timing(trial.seconds(lambda: (decision(), trial.finish_jobs())))


def apply_rule(trial: Trial) -> None:
    if trial.kind == "elicit":
        trial.post(f"{ROUND}review/", action="accept", all_waiting=True)
        trial.post(f"{ROUND}review/items/")
    else:
        ok(trial.api.put(f"{ROUND}curation/", json={"method": "dawid_skene"}))


def release(trial: Trial, **options: Any) -> None:
    trial.post(f"{STUDY}releases/", rounds=["main"], **options)


def train(trial: Trial) -> None:
    trial.post(f"{STUDY}models/")


def back_up(trial: Trial) -> None:
    write_backup(settings.DATA_DIR / "backup.zip")


def restore(trial: Trial) -> None:
    """In place of what is there, which is backed up first."""
    restore_backup(settings.DATA_DIR / "backup.zip", replace=True)


def poll_progress(trial: Trial) -> Timing:
    return Timing(
        statistics.median(trial.seconds(partial(trial.page, f"{ROUND}progress/")) for _ in range(5))
    )


def list_flagged(trial: Trial) -> Timing:
    seconds = trial.seconds(partial(trial.page, f"{STUDY}participants/?view=flagged"))
    return Timing(seconds, f"the page; its jobs take {trial.seconds(trial.finish_jobs):.2f} s")


def download_participants(trial: Trial) -> None:
    fetch(trial.api, f"{STUDY}participants.csv")


def walk_pages(trial: Trial) -> Timing:
    """The first visit to each page and API route of the study, its round and its release. Files are left out."""
    known = {"study": "growth", "round": "main", "number": "1"}
    paths = (
        re.sub(r"<\w+:(\w+)>", lambda name: known.get(name[1], "."), one) for one in _routes(get_resolver())
    )
    costs = {
        path: trial.seconds(partial(trial.browser.get, f"/{path}"))
        for path in paths
        if STUDY in path and "." not in path
    }
    slowest = sorted(costs, key=costs.__getitem__, reverse=True)[:4]
    named = (f"{path.replace(STUDY, '').replace('rounds/', '')} {costs[path]:.2f}" for path in slowest)
    return Timing(max(costs.values()), ", ".join(named))


def _routes(resolver: URLResolver) -> Iterator[str]:
    for route in resolver.url_patterns:
        for rest in _routes(route) if isinstance(route, URLResolver) else [""]:
            yield f"{route.pattern}{rest}"


def group_long_texts(trial: Trial) -> Timing:
    texts = [text[-4700:] for text in Writer().texts(trial.size // 10, 1000, 1000)]
    seconds = trial.seconds(partial(group_near_duplicates, texts))
    return Timing(seconds, f"{len(texts):,} texts of 4,700 characters")


@dataclass
class Step:
    work: Callable[[Trial], Timing | None]
    after: str
    """The step whose database and files it starts from."""
    not_for: tuple[str, ...] = ()
    why_not: str = ""


def _all_but(*kinds: str) -> tuple[tuple[str, ...], str]:
    return tuple(other for other in SETTINGS if other not in kinds), f"measured with {' and '.join(kinds)}"


STEPS = {
    "study": Step(create_study, ""),
    "items": Step(import_items, "study", ("elicit",), "its prompts are its items"),
    "judgments": Step(import_judgments, "items", ("elicit",), "assertions cannot be imported"),
    "label-studio": Step(
        partial(import_judgments, name="label-studio.json"), "items", *_all_but("stance", "spans")
    ),
    "opening": Step(open_round, "judgments"),
    "collecting": Step(collect_assertions, "opening", *_all_but("elicit")),
    "answering": Step(answer, "collecting"),
    "report": Step(report, "collecting"),
    "disputes": Step(build_queue, "report"),
    "queue": Step(build_queue, "disputes"),
    "case": Step(open_case, "disputes", ("elicit",), "assertions are reviewed in a list"),
    "decision": Step(decide, "disputes"),
    "rule": Step(apply_rule, "disputes", ("rating", "agreement", "bws"), "its gold is a score"),
    "release": Step(release, "disputes"),
    "splits": Step(partial(release, splits={}), "disputes"),
    "training": Step(train, "release", ("elicit",), "it has no labels"),
    "backup": Step(back_up, "release"),
    "restore": Step(restore, "backup"),
    "export-study": Step(export_study, "release"),
    "import-study": Step(import_study, "export-study"),
    "progress": Step(poll_progress, "collecting"),
    "flagged": Step(list_flagged, "collecting"),
    "participants.csv": Step(download_participants, "flagged"),
    "pages": Step(walk_pages, "release"),
    "near-duplicates": Step(group_long_texts, "study", *_all_but("stance")),
}
