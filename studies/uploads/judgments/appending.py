"""Adding a file's judgments to an imported round, and taking them out again. The caller holds the transaction."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from studies.codes import digest_of, new_token
from studies.db.batches import batches
from studies.db.bulk import insert_rows
from studies.db.cursor import Cursor
from studies.models import Answer, Assignment, Enrolment, Participant, Quota, Round, Unit
from studies.uploads.judgments.writing import POOL, Collected, answer_rows

ANSWERED = Assignment.State.ANSWERED


def units_in(round: Round, collected: Collected) -> list[int | None]:
    """For each of the file's units, the id of the round's unit with the same items."""
    known: dict[tuple[str, ...], list[int]] = {}
    for pk, keys in round.work_units.order_by("position").values_list("pk", "items").iterator(5000):
        known.setdefault(tuple(keys), []).append(pk)
    return [same.pop(0) if (same := known.get(tuple(keys))) else None for keys in collected.units]


def given_before(round: Round, collected: Collected) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """The standing answers that the file would replace, each with the new one."""
    units = units_in(round, collected)
    new = {(name, units[unit]): value for unit, name, value, _ in collected.answers}
    standing = Answer.objects.filter(assignment__enrolment__round=round, revision=F("assignment__revision"))
    person = "assignment__enrolment__participant__pseudonym"
    for names in batches(collected.people, 500):
        rows = standing.filter(**{f"{person}__in": names}).values_list(person, "assignment__unit", "value")
        yield from ((old, new[name, unit]) for name, unit, old in rows if (name, unit) in new)


def add_collected(cursor: Cursor, round: Round, collected: Collected, revision: int) -> None:
    """What someone had judged before is kept under a lower revision. The caller saves the round."""
    units, enrolments = _add_units(cursor, round, collected), _enrol(round, collected)
    earlier = Assignment.objects.filter(enrolment__round=round)
    ids: dict[tuple[int, int], int] = {}
    for some in batches(enrolments.values(), 500):
        rows = earlier.filter(enrolment__in=some).values_list("enrolment", "unit", "pk")
        ids |= {(enrolment, unit): pk for enrolment, unit, pk in rows}
    seats = [(enrolments[name], units[unit]) for unit, name, _, _ in collected.answers]
    for some in batches((ids[seat] for seat in seats if seat in ids), 500):
        Assignment.objects.filter(pk__in=some).update(state=ANSWERED, revision=revision)
    fresh = [seat for seat in seats if seat not in ids]
    same = {"state": "answered", "revision": revision, "imported": True}
    ids |= zip(fresh, insert_rows(cursor, Assignment, ["enrolment", "unit"], fresh, **same), strict=True)
    answers = [(ids[seat], *row) for seat, row in zip(seats, answer_rows(collected), strict=True)]
    insert_rows(
        cursor, Answer, ["assignment", "value", "created"], answers, revision=revision, instructions_version=1
    )
    _count_anew(round)


def answers_of_revision(round: Round, revision: int) -> QuerySet[Answer]:
    return Answer.objects.filter(
        assignment__enrolment__round=round, assignment__imported=True, revision=revision
    )


def take_out(round: Round, revision: int) -> None:
    """Where one of these answers had replaced another, that stands again. People with nothing left go too."""
    answers_of_revision(round, revision).delete()
    theirs = Assignment.objects.filter(enrolment__round=round, imported=True, revision=revision)
    left = Answer.objects.filter(assignment=OuterRef("pk"))
    theirs.filter(~Exists(left)).delete()
    theirs.update(revision=Subquery(left.values("assignment").annotate(last=Max("revision")).values("last")))
    idle = round.enrolments.filter(assignments=None)
    people = list(idle.values_list("participant", flat=True))
    idle.delete()
    for some in batches(people, 500):
        Participant.objects.filter(pk__in=some, enrolments=None).delete()
    _count_anew(round)


def _add_units(cursor: Cursor, round: Round, collected: Collected) -> list[int]:
    found = units_in(round, collected)
    lacking = [keys for keys, pk in zip(collected.units, found, strict=True) if pk is None]
    rows = [(position, json.dumps(keys)) for position, keys in enumerate(lacking, round.unit_count)]
    ids = insert_rows(cursor, Unit, ["position", "items"], rows, round=round.pk)
    places = [(pk, position) for pk, (position, _) in zip(ids, rows, strict=True)]
    insert_rows(cursor, Quota, ["unit", "position"], places, round=round.pk, pool=POOL, places=0)
    round.unit_count += len(ids)
    round.pools[POOL] = [0, round.unit_count, round.pools[POOL][2] + len(ids)]
    new = iter(ids)
    return [pk or next(new) for pk in found]


def _enrol(round: Round, collected: Collected) -> dict[str, int]:
    """The enrolments by pseudonym. A pseudonym that the study knows is the same person."""
    enrolments, people = {}, round.study.participants.select_for_update(no_key=True)
    for name, given in collected.people.items():
        attributes = dict(given)
        new = {"digest": digest_of(new_token()), "simulated": attributes.pop("simulated", "") == "true"}
        person, _ = people.get_or_create(study=round.study, pseudonym=name, defaults=new)
        if attributes.keys() - person.attributes.keys():
            person.attributes = attributes | person.attributes
            person.save(update_fields=["attributes"])
        # An early entry keeps this from becoming the round that they are working in.
        seat = {"pool": POOL, "entered": person.created, "finished": timezone.now().timestamp()}
        enrolment, _ = Enrolment.objects.get_or_create(participant=person, round=round, defaults=seat)
        enrolments[name] = enrolment.pk
    return enrolments


def _count_anew(round: Round) -> None:
    """As after one import of it all: a unit has as many places as it has judgments, or else the usual number."""
    answered = Assignment.objects.filter(enrolment__round=round, state=ANSWERED).values_list("unit")
    counting = Count("id", filter=Q(enrolment__participant__exclusion=""))
    counts = {unit: (given, taken) for unit, given, taken in answered.annotate(Count("id"), taken=counting)}
    sizes = Counter(given for given, _ in counts.values())
    usual = min(max(sizes, key=sizes.__getitem__, default=1), 100_000)
    round.document["judgments_per_unit"] = usual
    changed: dict[tuple[int, int], list[int]] = {}
    for pk, unit, *present in round.quotas.values_list("pk", "unit", "places", "taken"):
        if (wanted := counts.get(unit, (usual, 0))) != tuple(present):
            changed.setdefault(wanted, []).append(pk)
    for (places, taken), ids in changed.items():
        for some in batches(ids, 500):
            Quota.objects.filter(pk__in=some).update(places=places, taken=taken)
    done = Assignment.objects.filter(enrolment=OuterRef("pk")).values("enrolment").annotate(n=Count("id"))
    round.enrolments.exclude(assignments=None).update(
        done=Subquery(done.values("n")), changes=F("changes") + 1
    )
    round.version += 1
