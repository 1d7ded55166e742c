"""Keeping the shares in step with the team and the work, and carrying out what owners ask of them."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from crowd.models import Coder, Recruit, Team
from crowd.recruitment.arrivals import INVITATION
from crowd.teams.board import FIRST, Board
from crowd.teams.roster import coder_for, lock_team, update_roster, who_takes_work, why_first_come
from studies.assignment.leases import end_leases
from studies.assignment.seats import lock_seats
from studies.assignment.totals import total_places
from studies.codes import digest_of
from studies.db.batches import batches
from studies.db.cursor import write_cursor
from studies.errors import Conflict
from studies.items.removed import units_naming
from studies.jobs import Progress, logging_failures, one_at_a_time, round_of, start_job, watched_rounds
from studies.models import Allotment, Assignment, Job, Quota, Round, Study

LANE = "shares"
DEALT_AT_ONCE = 5000
"""The units of a round that is dealt within a request. A larger one takes a job."""
PAUSE = timedelta(minutes=1)
"""Answers and skips alone lead to no more than one job in this time."""
Origin = Allotment.Origin


def keep_shared(round: Round, *, closely: bool = True, **signal: Any) -> bool:
    """Deal again if the people or the places have changed or, `closely`, if anybody has worked since.

    Returns whether a job is still at it. No participant may be locked meanwhile.
    """
    round.refresh_from_db(fields=["state", "building", "unit_count"])
    if not round.under_way or round.building:
        return False
    if why_first_come(round):
        if not round.shares.filter(binding=True).exists():
            return False
    elif team := Team.objects.filter(round=round).exclude(dealt=None).first():
        rested = is_small(round) or (team.dealt or timezone.now()) < timezone.now() - PAUSE
        if team.design == _design(round) and not (closely and rested and team.activity != _activity(round)):
            return not is_small(round) and pending_job(round) is not None
    if is_small(round):
        _deal(round)
        return False
    with one_at_a_time(round):
        failed = Q(state=Job.State.FAILED, finished__gt=timezone.now() - PAUSE, task="share_work")
        if not (pending_job(round) or round.jobs.filter(failed).exists()):
            start_job("share_work", round.study, round, lane=LANE)
    return pending_job(round) is not None


def keep_study_shared(study: Study, **signal: Any) -> None:
    for round in study.rounds.filter(state__in=Round.UNDER_WAY):
        keep_shared(round)


def keep_rounds_shared() -> None:
    """For what nobody announces, such as an exclusion. A coder who runs out of work does not wait for this."""
    invited = Exists(Recruit.objects.filter(study=OuterRef("study"), source=INVITATION))
    for round in watched_rounds().filter(invited, state=Round.State.OPEN).select_related("study"):
        with logging_failures("keep_rounds_shared", round=round.pk):
            keep_shared(round, closely=False)


def is_small(round: Round) -> bool:
    return round.unit_count <= DEALT_AT_ONCE


def pending_job(round: Round) -> Job | None:
    return round.jobs.filter(lane__endswith=f"/{LANE}", state__in=Job.PENDING).first()


def share_work(job: Job, progress: Progress) -> dict[str, Any]:
    _deal(round_of(job))
    return {}


def give_units(job: Job, progress: Progress) -> dict[str, Any]:
    """A unit that has no place left for the coder gets one more."""
    round, keys = round_of(job), set(job.arguments["items"])
    units = [unit for unit in units_naming(round.work_units, keys) if keys.intersection(unit.items)]
    with write_cursor():
        lock_team(round)
        share = _coder(round, job.arguments["coder"]).share
        seen = Assignment.objects.filter(enrolment=share.enrolment_id or 0, purpose=Assignment.Purpose.WORK)
        given = added = 0
        for some in batches([unit.pk for unit in units], 500):
            done = seen.filter(unit__in=some).exclude(state__in=["expired", "leased"]).values("unit")
            quotas = round.quotas.filter(unit__in=some).exclude(unit__in=done)
            for quota in quotas.select_for_update(no_key=True).order_by("position"):
                given, added = given + 1, added + _give(share.pk, quota, seen)
        Team.objects.filter(round=round).update(design="")
    if not why_first_come(round):
        _deal(round)
    unknown = keys.difference(*(unit.items for unit in units))
    return {"given": given, "added": added, "done_already": len(units) - given, "not_in_round": len(unknown)}


def move_units(job: Job, progress: Progress) -> dict[str, Any]:
    """What the takers have seen or are to do anyway stays where it is."""
    round, most = round_of(job), job.arguments["units"]
    with write_cursor():
        lock_team(round)
        giver = _coder(round, job.arguments["coder"])
        taker = job.arguments["to"] and _coder(round, job.arguments["to"])
    share, to = giver.share_id, taker.share_id if taker else None
    # What the coder's browser holds goes last, since they may be looking at it.
    moved, kept = (0, 0) if most is None else _move(round, share, to, most)
    if moved != most:
        _end_leases(round, Q(share=share))
        more, kept = _move(round, share, to, most and most - moved)
        moved += more
    return {"moved": moved, "kept": kept}


def _move(round: Round, share: int, taker: int | None, most: int | None) -> tuple[int, int]:
    """Between shares, and nothing that is leased. Returns how many units were moved, and how many stay."""
    with _dealing(round) as board:
        board.dealer.deal()
        moved = dict.fromkeys(board.dealer.hands, 0)
        takers = [one for one in moved if one != share and taker in (None, one)]
        theirs = [one for one in board.units.values() if share in one.dealt or (share, one.id) in board.kept]
        for unit in reversed(theirs):
            if -moved[share] == most:
                break
            if (share, unit.id) in board.held or (to := board.dealer.best_for(unit, takers)) is None:
                continue
            board.release(share, unit)
            if taker:
                board.keep(to, unit, Origin.MOVED)
            else:
                board.dealer.add(unit, to)
            moved[share], moved[to] = moved[share] - 1, moved[to] + 1
        # Or the next deal would even it out again.
        for one, count in moved.items():
            round.coders.filter(share=one).update(credit=F("credit") - count)
    count = -moved.get(share, 0)
    return count, len(theirs) - count


def _give(share: int, quota: Quota, seen: QuerySet[Assignment]) -> bool:
    """Returns whether a place had to be added."""
    holding = Assignment.objects.filter(
        unit=quota.unit_id, enrolment__share=OuterRef("share"), purpose=Assignment.Purpose.WORK
    ).exclude(state=Assignment.State.EXPIRED)
    promised = Allotment.objects.filter(~Exists(holding), unit=quota.unit_id, origin=Origin.GIVEN)
    held = seen.filter(unit=quota.unit_id, state=Assignment.State.LEASED).exists()
    full = not held and quota.taken + promised.exclude(share=share).count() >= quota.places
    if full:
        Quota.objects.filter(pk=quota.pk).update(places=F("places") + 1)
    first = {"origin": Origin.GIVEN, "position": FIRST + quota.position}
    Allotment.objects.update_or_create(share_id=share, unit_id=quota.unit_id, defaults=first)
    return full


def _coder(round: Round, recruit: int) -> Coder:
    found = round.study.recruits.filter(pk=recruit).first()
    if found is None or recruit not in who_takes_work(round):
        raise Conflict("That coder no longer takes work in this round.")
    return coder_for(round, found)


def _deal(round: Round) -> None:
    if why_first_come(round):
        return _unbind(round)
    taking = Q(share__coder__recruit__in=who_takes_work(round))
    _end_leases(round, Q(share__isnull=False) & ~taking)
    with _dealing(round) as board:
        board.dealer.deal()
    return None


@contextmanager
def _dealing(round: Round) -> Iterator[Board]:
    """A small round is dealt in one transaction. The jobs of a large one share a lane, and hold up nobody."""
    with write_cursor() if is_small(round) else nullcontext():
        with write_cursor():
            team, coders = lock_team(round), update_roster(round)
            design, activity = _design(round), _activity(round)
        yield (board := Board(round, coders, anew=team.design != design))
        board.save()
        Team.objects.filter(pk=team.pk).update(design=design, activity=activity, dealt=timezone.now())


def _unbind(round: Round) -> None:
    """Only what an owner gave stays set aside."""
    with write_cursor():
        Team.objects.filter(pk=lock_team(round).pk).update(design="", dealt=None)
        round.shares.update(binding=False)
    rest = Allotment.objects.filter(share__round=round).exclude(origin=Origin.GIVEN)
    for some in batches(list(rest.values_list("pk", flat=True)), 1000):
        Allotment.objects.filter(pk__in=some).delete()


def _end_leases(round: Round, whose: Q) -> None:
    holders = round.enrolments.filter(whose, leased_until__isnull=False)
    for digest in holders.values_list("participant__digest", flat=True):
        with write_cursor() as cursor:
            for seat in lock_seats(cursor, digest, or_none=True):
                if seat.round_id == round.pk:
                    end_leases(cursor, seat)


def _design(round: Round) -> str:
    places, most = total_places([round.pk])[round.pk].open, round.spec.max_per_participant
    return digest_of(repr((who_takes_work(round), round.unit_count, places, most)))


def _activity(round: Round) -> str:
    holding = round.enrolments.exclude(leased_until=None).order_by("pk").values_list("pk", flat=True)
    return digest_of(repr((round.enrolments.aggregate(Sum("changes"), Count("id")), list(holding))))
