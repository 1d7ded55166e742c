"""A study's participants as researchers see them."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from crowd.models import Outcome, Visit
from crowd.quality.evidence import Evidence, gather_evidence
from crowd.quality.flags import EvidenceReader
from crowd.quality.limits import Measure, flags_of
from crowd.teams.names import called
from studies.assignment.pools import CONDITION, Pool
from studies.db.batches import batches
from studies.documents.section import suggestion
from studies.errors import Refusal, or_missing
from studies.models import Enrolment, Participant, Study

VIEWS = ("flagged", "excluded", "counted", "working")
BATCH = 200
ON_THE_WAY_IN = (Outcome.NO_CONSENT, Outcome.SCREENED_OUT, Outcome.FAILED_QUIZ)


@dataclass
class RoundWork:
    """One person's part in one round."""

    enrolment: Enrolment
    evidence: Evidence
    flags: list[Measure]
    behind: bool = False
    """The evidence does not have their latest answers yet."""

    @property
    def state(self) -> str:
        if self.enrolment.finished is not None:
            return "finished"
        if self.enrolment.participant.exclusion:
            return "stopped"
        if (self.enrolment.leased_until or 0) > time.time():
            return "working"
        return "away" if self.enrolment.done else "joined"

    @property
    def flag_keys(self) -> list[str]:
        return [flag.key for flag in self.flags]

    @property
    def list_number(self) -> int | None:
        pool = self.enrolment.pool
        return Pool.parse(pool).list if pool and self.enrolment.round.spec.lists > 1 else None


@dataclass
class Profile:
    participant: Participant
    parts: list[RoundWork]
    turned_away: Visit | None = None
    """Their visit, if it ended on the way in."""

    @property
    def condition(self) -> str:
        return self.participant.attributes.get(CONDITION) or ""

    @property
    def attributes(self) -> dict[str, Any]:
        return {name: value for name, value in self.participant.attributes.items() if name != CONDITION}

    @property
    def flagged(self) -> bool:
        return any(part.flags for part in self.parts)


def find_participant(study: Study, pseudonym: str) -> Participant:
    participant = study.participants.filter(pseudonym=pseudonym).first()
    why = f"The study has no participant “{pseudonym[:200]}”. They may have withdrawn."
    return or_missing(participant, why)


def find_participants(
    study: Study, reader: EvidenceReader, search: str = "", view: str = "", round: str = ""
) -> QuerySet[Participant] | list[Participant]:
    """Those with this in their pseudonym or shown name, in one of the `VIEWS`, and in this round."""
    if view and view not in VIEWS:
        raise Refusal(f"Unknown view “{view[:200]}”. {suggestion(view[:200], VIEWS)}")
    search = " ".join(search.split())[:200]
    people = study.participants.filter(
        Q(pseudonym__icontains=search) | Q(pseudonym__in=called(study, search))
    )
    if round:
        people = people.filter(enrolments__round__slug=round)
    if view == "working":
        return people.filter(_working())
    if view == "excluded":
        return people.exclude(exclusion="")
    people = people.filter(exclusion="") if view else people
    if view == "flagged":
        theirs = Enrolment.objects.filter(participant__in=people)
        flagged = sorted(reader.flagged(theirs.filter(round__slug=round) if round else theirs))
        return [person for some in batches(flagged, 500) for person in people.filter(pk__in=some)]
    return people


def count_participants(study: Study) -> dict[str, int]:
    return study.participants.exclude(exclusion=Participant.A_MODEL).aggregate(
        joined=Count("id"),
        working=Count("id", filter=Q(_working())),
        excluded=Count("id", filter=~Q(exclusion="")),
    )


def profiles(
    study: Study, people: Sequence[Participant], round: str = "", reader: EvidenceReader | None = None
) -> list[Profile]:
    """These people with their evidence, in every round or in one. Without a reader, all their answers are read."""
    rounds = {one.pk: one for one in study.rounds.all() if round in ("", one.slug)}
    enrolments = list(Enrolment.objects.filter(participant__in=people, round__in=rounds))
    by_id = {person.pk: person for person in people}
    for enrolment in enrolments:
        enrolment.round, enrolment.participant = rounds[enrolment.round_id], by_id[enrolment.participant_id]
    evidence = reader.evidence(enrolments) if reader else gather_evidence(enrolments)
    parts = defaultdict(list)
    for enrolment in sorted(enrolments, key=lambda one: one.round.position):
        theirs, behind = evidence[enrolment.pk], bool(reader and enrolment.pk in reader.behind)
        part = RoundWork(enrolment, theirs, flags_of(enrolment.round, theirs), behind)
        parts[enrolment.participant_id].append(part)
    ended = Visit.objects.filter(participant__in=people, outcome__in=ON_THE_WAY_IN)
    visits = {visit.participant_id: visit for visit in ended}
    return [Profile(person, parts[person.pk], visits.get(person.pk)) for person in people]


def all_profiles(study: Study, people: QuerySet[Participant]) -> Iterator[Profile]:
    last = 0
    while batch := list(people.filter(pk__gt=last).order_by("pk")[:BATCH]):
        yield from profiles(study, batch, reader=EvidenceReader())
        last = batch[-1].pk


def _working() -> Exists:
    return Exists(Enrolment.objects.filter(participant=OuterRef("pk"), leased_until__gt=time.time()))
