"""Who is in a round's team, and whether its work is shared out among them."""

from collections.abc import Collection

from django.db.models import Count, Q

from crowd.models import Coder, Outcome, Recruit, Team
from crowd.recruitment.arrivals import INVITATION
from crowd.teams.names import invitations
from studies.assignment.budgets import is_adaptive
from studies.models import Assignment, Enrolment, Round, Share

MOST_CODERS = 40
"""Of a larger panel some never come, and a round would wait for them."""
SWITCHED_OFF = "Sharing is switched off for this round."


def why_no_allotting(round: Round) -> str:
    """Why no unit of this round can be set aside for one person. Empty if it can."""
    spec = round.spec
    reasons = [
        (round.imported, "Its answers came from a file."),
        (is_adaptive(spec), "An adaptive round finds out as it goes which items need more judgments."),
        (spec.quota, "Its quota decides who may fill which place."),
        (spec.conditions, "People are dealt to its conditions as they come."),
        (spec.lists > 1, "People are dealt one of its fixed lists as they come."),
    ]
    return next((reason for holds, reason in reasons if holds), "")


def why_first_come(round: Round) -> str:
    """Why the work goes to whoever asks first. Empty if each invited coder has a share of it."""
    if reason := why_no_allotting(round):
        return reason
    if round.kind.shape.traits.measures_consensus or round.kind.own_items(round.spec.settings):
        return "It asks for people’s own views."
    if round.spec.active_learning:
        return "A classifier keeps changing which items come next."
    if round.study.spec.recruitment.by_platform:
        return "The study recruits through a platform."
    invited = invitations(round.study).aggregate(ever=Count("id"), now=Count("id", filter=Q(revoked=False)))
    if not invited["ever"]:
        return "Nobody has been invited."
    if invited["now"] > MOST_CODERS:
        return f"More than {MOST_CODERS} people are invited."
    others = round.enrolments.filter(participant__simulated=False).exclude(
        participant__recruit__source=INVITATION
    )
    if others[invited["ever"] :].exists():
        return "More people have come by its open link than were invited."
    return SWITCHED_OFF if Team.objects.filter(round=round, first_come=True).exists() else ""


def lock_team(round: Round) -> Team:
    Team.objects.get_or_create(round=round)
    return Team.objects.select_for_update().get(round=round)


def why_idle(recruit: Recruit, enrolment: Enrolment | None, *, off: bool) -> str:
    """Why this person can be given no work: `revoked`, `excluded`, `off` or `left`. Empty if they can."""
    visit = getattr(recruit.participant, "visit", None)
    # Whoever has been given their completion code may still enter a further round.
    through = enrolment is not None and enrolment.finished is not None
    left = visit and visit.final and (visit.outcome != Outcome.COMPLETED or visit.left or through)
    reasons = [
        (recruit.revoked, "revoked"),
        (recruit.participant and recruit.participant.exclusion, "excluded"),
        (off, "off"),
        (left, "left"),
    ]
    return next((reason for holds, reason in reasons if holds), "")


def enrolments_of(round: Round, recruits: Collection[Recruit]) -> dict[int, Enrolment]:
    """By recruit, for those who have entered the round."""
    ids = {one.participant_id: one.pk for one in recruits if one.participant_id}
    return {ids[one.participant_id]: one for one in round.enrolments.filter(participant__in=ids)}


def who_takes_work(round: Round) -> list[int]:
    """The ids of those recruits."""
    recruits = list(invitations(round.study).filter(revoked=False).select_related("participant__visit"))
    enrolments, off = enrolments_of(round, recruits), round.coders.filter(off=True)
    resting = set(off.values_list("recruit", flat=True))
    return [one.pk for one in recruits if not why_idle(one, enrolments.get(one.pk), off=one.pk in resting)]


def units_done(enrolments: Collection[Enrolment]) -> dict[int, int]:
    """By enrolment, the ordinary units that were answered or skipped."""
    held = Assignment.objects.filter(enrolment__in=enrolments, state=Assignment.State.LEASED)
    extras = dict(
        held.exclude(purpose=Assignment.Purpose.WORK).values_list("enrolment").annotate(Count("id"))
    )
    return {one.pk: one.done - one.checks - one.repeats + extras.get(one.pk, 0) for one in enrolments}


def coder_for(round: Round, recruit: Recruit) -> Coder:
    """With the team locked."""
    coder = round.coders.filter(recruit=recruit).first()
    coder = coder or round.coders.create(recruit=recruit, share=round.shares.create())
    if coder.share.enrolment_id is None and (enrolment := enrolments_of(round, [recruit]).get(recruit.pk)):
        coder.share.enrolment = enrolment
        coder.share.save(update_fields=["enrolment"])
    return coder


def update_roster(round: Round) -> list[Coder]:
    """Give every invited person a binding share, with the team locked. Returns those who take work.

    A newcomer starts level with whoever has done least, and so shares what is left without having to catch up.
    """
    taking = set(who_takes_work(round))
    for recruit in (
        invitations(round.study)
        .filter(pk__in=taking)
        .exclude(pk__in=round.coders.filter(share__enrolment__isnull=False).values("recruit"))
    ):
        coder_for(round, recruit)
    round.shares.filter(binding=False).update(binding=True)
    round.coders.filter(taking=True).exclude(recruit__in=taking).update(taking=False)
    coders = list(round.coders.filter(recruit__in=taking).select_related("share__enrolment"))
    done = units_done([one.share.enrolment for one in coders if one.share.enrolment])
    own = {one.pk: done.get(one.share.enrolment_id or 0, 0) for one in coders}
    level = min((one.credit + own[one.pk] for one in coders if one.taking), default=None)
    for coder in coders:
        if not coder.taking:
            coder.taking, coder.credit = True, 0 if level is None else max(0, level - own[coder.pk])
            coder.save(update_fields=["taking", "credit"])
    return coders


def take_seat(enrolment: Enrolment) -> None:
    """Tie an invited person to their share, before they can claim a unit."""
    round = enrolment.round
    recruit = Recruit.objects.filter(participant=enrolment.participant_id, source=INVITATION).first()
    if recruit is None or Share.objects.filter(enrolment=enrolment).exists():
        return
    if (shared := not why_first_come(round)) or round.coders.filter(recruit=recruit).exists():
        lock_team(round)
        share = coder_for(round, recruit).share
        round.shares.filter(pk=share.pk).update(binding=shared)
