"""What an owner does with a team's work: give items, move units, take someone off, or do without shares."""

from typing import Any

from pydantic import Field

from crowd.models import Recruit, Team
from crowd.teams import tasks
from crowd.teams.names import invitations
from crowd.teams.roster import (
    SWITCHED_OFF,
    coder_for,
    lock_team,
    who_takes_work,
    why_first_come,
    why_no_allotting,
)
from studies.access import require_active
from studies.db.cursor import write_cursor
from studies.documents.section import Key, Section
from studies.errors import Conflict, Refusal, or_missing
from studies.jobs import JobFunction, run_job, start_job
from studies.models import Job, Round

MOST_GIVEN = 1000


class Gift(Section):
    coder: int = Field(ge=0, lt=2**63, description="The id of the invitation, as the team lists it.")
    items: list[Key] = Field(min_length=1, max_length=MOST_GIVEN, description="The items' ids.")


class Handover(Section):
    coder: int = Field(ge=0, lt=2**63, description="Whose unfinished work to move.")
    to: int | None = Field(None, ge=1, lt=2**63, description="Who gets it. By default, all the others.")
    units: int | None = Field(None, ge=1, lt=2**31, description="How many units. By default, all.")


def give_items(round: Round, gift: Gift) -> Job:
    """They come next for that coder, as a part of their share."""
    _require_under_way(round)
    if reason := why_no_allotting(round):
        raise Conflict(f"Items cannot be given to one person in this round. {reason}")
    _require_taking(round, gift.coder)
    keys = list(dict.fromkeys(gift.items))
    known = set(round.study.items_with(keys).values_list("key", flat=True))
    if unknown := [key for key in keys if key not in known]:
        more = f", nor {len(unknown) - 1:,} more of these ids" * (len(unknown) > 1)
        raise Refusal(f"The study has no item “{unknown[0]}”{more}. Nothing was given.")
    if (most := round.spec.max_per_participant) and len(keys) > most:
        raise Refusal(f"Nobody may answer more than {most:,} units in this round. Nothing was given.")
    return _carry_out(round, "give_units", tasks.give_units, coder=gift.coder, items=keys)


def move_work(round: Round, handover: Handover) -> Job:
    _require_shared(round)
    if handover.coder == handover.to:
        raise Refusal("Choose two different coders.")
    for coder in {handover.coder, handover.to or handover.coder}:
        _require_taking(round, coder)
    return _carry_out(round, "move_units", tasks.move_units, **handover.model_dump())


def set_off_round(round: Round, coder: int, *, off: bool) -> None:
    """Someone who is off the round keeps their link and their answers, and the others get their unfinished work."""
    recruit = find_invitation(round, coder)
    _require_shared(round)
    with write_cursor():
        lock_team(round)
        round.coders.filter(pk=coder_for(round, recruit).pk).update(off=off)
    tasks.keep_shared(round)


def set_sharing(round: Round, *, shared: bool) -> None:
    require_active(round.study)
    if shared and (reason := why_first_come(round)) not in ("", SWITCHED_OFF):
        raise Conflict(f"This round’s work cannot be shared out. {reason}")
    Team.objects.update_or_create(round=round, defaults={"first_come": not shared})
    tasks.keep_shared(round)


def find_invitation(round: Round, coder: int) -> Recruit:
    return or_missing(
        invitations(round.study).filter(pk=coder).first(), f"The study has no invitation {coder}."
    )


def _require_under_way(round: Round) -> None:
    require_active(round.study)
    if not round.under_way:
        raise Conflict(f"A round that is {round.state} has no work to hand out. Open it first.")
    if round.building:
        raise Conflict("The round is still taking in items. Try again when that is done.")


def _require_shared(round: Round) -> None:
    _require_under_way(round)
    if reason := why_first_come(round):
        raise Conflict(f"Nobody has a share of this round, whose work goes to whoever asks first. {reason}")


def _require_taking(round: Round, coder: int) -> None:
    if find_invitation(round, coder).pk not in who_takes_work(round):
        raise Conflict(
            "That coder takes no work in this round: they are revoked, excluded, off it, or have left."
        )


def _carry_out(round: Round, task: str, work: JobFunction, **arguments: Any) -> Job:
    job = start_job(task, round.study, round, lane=tasks.LANE, **arguments)
    if tasks.is_small(round):
        run_job(job.pk, work)
        job.refresh_from_db()
    return job
