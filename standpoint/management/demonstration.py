"""The example study of `standpoint demo`."""

from importlib.resources import files

from django.contrib.auth.models import User
from django.db import transaction

from agreement.reports.actions import request_report
from studies.access import studies_of
from studies.builder.actions import create_study
from studies.documents.reading import read_yaml
from studies.jobs import run_job
from studies.models import Round, Study
from studies.rounds.actions import open_round
from studies.simulation.actions import crowd_member, simulate_participant
from studies.uploads.actions import upload_items
from studies.uploads.items.importing import import_items

EXAMPLE = files("examples") / "bike-lanes"
SLUG = "demo"
TRUTH_PREFIX = "simulated_"
PLACES_LEFT = 2


def ensure_demonstration(user: User) -> Study:
    """The example study, with simulated answers in every round and places left for visitors."""
    if study := studies_of(user).filter(slug=SLUG).first():
        return study
    with transaction.atomic():
        study = create_study(user, {**read_yaml((EXAMPLE / "study.yaml").read_bytes()), "slug": SLUG})
        with (EXAMPLE / "items.csv").open("rb") as file:
            run_job(upload_items(study, "items.csv", file).pk, import_items)
        study.refresh_from_db()
        rounds = list(study.rounds.all())
        for round in rounds:
            open_round(round)
        _answer(study, rounds)
        for round in rounds:
            request_report(round)
    return study


def _answer(study: Study, rounds: list[Round]) -> None:
    truths = {
        key: {name.removeprefix(TRUTH_PREFIX): value for name, value in columns.items()}
        for key, columns in study.items.values_list("key", "columns")
    }
    for number in range(max(round.spec.judgments_per_unit for round in rounds) - PLACES_LEFT):
        person, cycles, token = crowd_member(number, truths=truths), number % 2 == 0, ""
        for round in rounds:
            if number < round.spec.judgments_per_unit - PLACES_LEFT:
                attributes = {"travels": "by bike" if cycles else "by car"}
                token = simulate_participant(round, person, attributes=attributes, token=token).token
