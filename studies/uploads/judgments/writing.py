"""Writing judgments that were collected elsewhere, as if their annotators had worked here."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from django.db import connections
from django.db.models import F
from django.utils import timezone
from pydantic_core import to_json

from studies.assignment.pools import Pool
from studies.codes import digest_of, new_token
from studies.db.batches import batches
from studies.db.bulk import MANY, insert_rows, refresh_statistics
from studies.db.cursor import write_cursor
from studies.jobs import Progress
from studies.models import Answer, Assignment, Enrolment, Item, Participant, Quota, Round, Study, Unit

POOL = str(Pool())


@dataclass
class Collected:
    units: Sequence[Sequence[str]]
    """Each as its item ids."""
    people: dict[str, dict[str, str]]
    """By pseudonym, the attributes."""
    answers: list[tuple[int, str, dict[str, Any], float]]
    """The unit's position, the pseudonym, the value, and the Unix time or 0."""
    versions: dict[tuple[int, str], int] = field(default_factory=dict)
    """By the unit's position and the pseudonym, an answer's codebook version, if the round has several."""


def write_collected(round: Round, collected: Collected, progress: Progress) -> None:
    """Fill a round that nobody else can see yet, in short transactions. The caller saves the round."""
    units, enrolments = _write_units(round, collected, progress), _write_people(round, collected)
    stored, done = answer_rows(collected), 0
    for batch in batches(collected.answers):
        seats = [(enrolments[name], units[unit]) for unit, name, _, _ in batch]
        with write_cursor() as cursor:
            ids = insert_rows(
                cursor, Assignment, ["enrolment", "unit"], seats, state="answered", revision=0, imported=True
            )
            rows = [
                (pk, *next(stored), collected.versions.get(answer[:2], 1))
                for pk, answer in zip(ids, batch, strict=True)
            ]
            fields = ["assignment", "value", "created", "codebook_version"]
            insert_rows(cursor, Answer, fields, rows, revision=0, instructions_version=1)
        done += len(batch)
        progress(0.3 + 0.7 * done / len(collected.answers))
    if done >= MANY:
        refresh_statistics(Item, Unit, Quota, Participant, Enrolment, Assignment, Answer)


def answer_rows(collected: Collected) -> Iterator[tuple[str, Any]]:
    """Each answer's value and time as the database takes them."""
    stored, now = connections["default"].ops.adapt_datetimefield_value, timezone.now()
    values = {id(value): value for _, _, value, _ in collected.answers}
    texts = {key: to_json(value).decode() for key, value in values.items()}
    times = {time for *_, time in collected.answers}
    moments = {time: stored(datetime.fromtimestamp(time, UTC) if time else now) for time in times}
    return ((texts[id(value)], moments[time]) for _, _, value, time in collected.answers)


def move_people(round: Round, study: Study) -> None:
    """Inside a transaction: make the round's people the study's. A pseudonym that it knows is the same person."""
    staged = Participant.objects.filter(study=round.study_id)
    known = study.participants.filter(pseudonym__in=staged.values("pseudonym")).select_for_update(no_key=True)
    people = {person.pseudonym: person for person in known}
    doubles = [double for double in staged if double.pseudonym in people] if people else []
    for double in doubles:
        person, enrolment = people[double.pseudonym], Enrolment.objects.filter(participant=double)
        if person.exclusion:
            round.quotas.filter(unit__assignments__enrolment__participant=double).update(taken=F("taken") - 1)
        # An early entry keeps this from becoming the round that they are working in.
        enrolment.update(participant=person, entered=person.created)
        if double.attributes.keys() - person.attributes.keys():
            person.attributes = double.attributes | person.attributes
            person.save(update_fields=["attributes"])
    for some in batches(doubles, 500):
        staged.filter(pk__in=[double.pk for double in some]).delete()
    staged.update(study=study)


def _write_units(round: Round, collected: Collected, progress: Progress) -> list[int]:
    """A unit has as many places as it has judgments. One with none has the round's usual number, all free."""
    taken, usual = Counter(unit for unit, *_ in collected.answers), round.spec.judgments_per_unit
    units: list[int] = []
    for batch in batches(enumerate(collected.units)):
        rows = [(position, json.dumps(keys)) for position, keys in batch]
        with write_cursor() as cursor:
            units += insert_rows(cursor, Unit, ["position", "items"], rows, round=round.pk)
            places = [(units[at], at, taken[at] or usual, taken[at]) for at, _ in batch]
            insert_rows(
                cursor, Quota, ["unit", "position", "places", "taken"], places, round=round.pk, pool=POOL
            )
        progress(0.3 * len(units) / len(collected.units))
    round.unit_count, round.pools = len(units), {POOL: (0, len(units), len(units))}
    return units


def _write_people(round: Round, collected: Collected) -> dict[str, int]:
    """The enrolments by pseudonym. Their tokens are thrown away, so nobody can work under these names."""
    done, now = Counter(name for _, name, *_ in collected.answers), timezone.now()
    enrolments: dict[str, int] = {}
    for names in batches(collected.people):
        rows = []
        for name in names:
            attributes = dict(collected.people[name])
            simulated = attributes.pop("simulated", "") == "true"
            rows.append((name, digest_of(new_token()), json.dumps(attributes), simulated))
        with write_cursor() as cursor:
            fields = ["pseudonym", "digest", "attributes", "simulated"]
            ids = insert_rows(cursor, Participant, fields, rows, study=round.study_id, created=now)
            seats = [(pk, done[name], done[name]) for pk, name in zip(ids, names, strict=True)]
            same = {"round": round.pk, "pool": POOL, "entered": now, "finished": now.timestamp()}
            ids = insert_rows(cursor, Enrolment, ["participant", "done", "changes"], seats, **same)
        enrolments.update(zip(names, ids, strict=True))
    return enrolments
