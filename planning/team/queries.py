"""How each invited coder of a round is doing. Agreement is read from the stored report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import median
from typing import Any

from django.db.models import Count, OuterRef, Subquery

from agreement.models import Replaced, Report
from agreement.reports.queries import find_report, is_up_to_date
from agreement.reports.showing import outline_of, tables_of
from crowd.models import Recruit
from crowd.teams.names import coder_names, invitations, sees_names
from crowd.teams.roster import MOST_CODERS, enrolments_of, units_done, why_first_come, why_idle
from studies.assignment.recoding import awaiting_recoding
from studies.assignment.totals import total_by_enrolment
from studies.errors import Missing
from studies.models import Answer, Assignment, Enrolment, Round

MOST_LISTED = 5 * MOST_CODERS
FEWEST_BEHIND = 10
"""Units. A smaller lag is one sitting's work."""


@dataclass
class AgreementFigure:
    value: float
    low: float | None
    high: float | None
    """With `low`, the 95% interval."""


@dataclass
class CoderStanding:
    coder: int
    """The id of their invitation."""
    name: str
    """For viewers, their pseudonym or a number."""
    participant: str | None
    state: str
    """`invited`, `begun`, `finished`, `recalled` by work that came after they had finished,
    `revoked`, `excluded`, `off` the round, or `left`."""
    answered: int = 0
    skipped: int = 0
    left: int | None = None
    """The units that wait for them, if the work is shared out."""
    recoding: int = 0
    """Their answers that wait to be recoded."""
    last_answer: datetime | None = None
    lags: bool = False
    agreement: AgreementFigure | None = None
    """The share of others' answers on their items that match theirs."""
    differs: bool = False
    """Whether the report finds that they differ from the others beyond chance."""

    @property
    def takes_work(self) -> bool:
        return self.state in ("invited", "begun", "finished", "recalled")

    @property
    def done(self) -> int:
        return self.answered + self.skipped

    @property
    def total(self) -> int:
        return self.done + (self.left or 0)


@dataclass
class CoderPair:
    first: int
    second: int
    items: int
    observed: float | None
    kappa: AgreementFigure | None


@dataclass
class TeamStanding:
    shared: bool
    why_not: str
    """Why the work goes to whoever asks first."""
    coders: list[CoderStanding]
    unlisted: int
    """Further invited people, of a panel that is too large to list."""
    pairs: list[CoderPair] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    question: str | None = None
    """The one that the agreement is about."""
    computed: datetime | None = None
    """When the report was."""
    up_to_date: bool = False
    advice: list[str] = field(default_factory=list)


def team_standing(round: Round, question: str = "") -> TeamStanding:
    invited, why_not = invitations(round.study), why_first_come(round)
    recruits = list(invited.select_related("participant__visit").order_by("revoked", "id")[:MOST_LISTED])
    coders = _progress(round, recruits, shared=not why_not and round.opened is not None)
    team = TeamStanding(not why_not, why_not, coders, invited.count() - len(recruits))
    if round.state == Round.State.OPEN:
        _find_laggards(team)
    if not round.kind.shape.traits.is_own_view and (report := find_report(round, "outline")):
        try:
            _add_agreement(team, report, question)
        except Replaced:
            return team_standing(round, question)
    return team


def _progress(round: Round, recruits: Sequence[Recruit], *, shared: bool) -> list[CoderStanding]:
    enrolments, names = enrolments_of(round, recruits), coder_names(round.study)
    seats = {one.recruit_id: one for one in round.coders.select_related("share")}
    done, totals = (
        units_done(enrolments.values()),
        total_by_enrolment([one.pk for one in enrolments.values()]),
    )
    latest, found = _last_answers(list(enrolments.values())), []
    recoding: dict[int, int] = dict(
        awaiting_recoding(round).values_list("enrolment").annotate(Count("id")) if round.recoding else ()
    )
    for number, recruit in enumerate(recruits, 1):
        person, enrolment, seat = recruit.participant, enrolments.get(recruit.pk), seats.get(recruit.pk)
        unseen = recruit.identifier if sees_names(round.study) else f"Invited coder {number}"
        idle = why_idle(recruit, enrolment, off=bool(shared and seat and seat.off))
        name, pseudonym = (names[person.pseudonym], person.pseudonym) if person else (unseen, None)
        one = CoderStanding(recruit.pk, name, pseudonym, idle or "invited")
        if enrolment:
            one.answered, one.skipped = totals.get(enrolment.pk, (0, 0))
            one.last_answer, one.recoding = latest[enrolment.pk], recoding.get(enrolment.pk, 0)
        if shared and seat and not idle:
            one.left = max(0, seat.share.total - (done[enrolment.pk] if enrolment else 0))
        if enrolment and not idle:
            through = enrolment.finished is not None if one.left is None else not one.left
            through = through and not one.recoding
            one.state = "finished" if through else "begun" if enrolment.finished is None else "recalled"
        found.append(one)
    return found


def _last_answers(enrolments: list[Enrolment]) -> dict[int, datetime | None]:
    theirs = Assignment.objects.filter(enrolment=OuterRef("pk"), state=Assignment.State.ANSWERED)
    last = Enrolment.objects.filter(pk__in=[one.pk for one in enrolments]).annotate(
        last=Subquery(theirs.order_by("-id").values("id")[:1])
    )
    assignments = dict(last.values_list("pk", "last"))
    answers = Answer.objects.filter(assignment__in=filter(None, assignments.values())).order_by("revision")
    times = dict(answers.values_list("assignment", "created"))
    return {pk: times.get(assignment) for pk, assignment in assignments.items()}


def _find_laggards(team: TeamStanding) -> None:
    """Someone lags who is less than half as far as the others are, or whom all the others are waiting for."""
    working = [one for one in team.coders if one.left is not None and one.total]
    for one in working:
        if one.state == "recalled":
            team.advice.append(
                f"{one.name} had finished, and now has more to do. Ask them to open their link again."
            )
            continue
        if not (others := [other for other in working if other is not one]) or not one.left:
            continue
        usual = median(other.done / other.total for other in others)
        behind = one.done < usual * one.total / 2 and usual * one.total - one.done >= FEWEST_BEHIND
        if not (behind or not any(other.left for other in others)):
            continue
        one.lags, waiting = True, f"{one.left:,} unit{'s wait' if one.left > 1 else ' waits'} for them"
        team.advice.append(
            f"{one.name} has not begun, and {waiting}. Send their link again, or take them off the round."
            if one.state == "invited"
            else f"{one.name} is behind the others, and {waiting}. Ask when they can go on, or move some of their work."
        )


def _add_agreement(team: TeamStanding, report: Report, question: str) -> None:
    parts, tables = outline_of(report)["questions"], tables_of(report)
    team.questions = [part["name"] for part in parts if part["name"]]
    if question and question not in team.questions:
        raise Missing(f"The report has no question “{question[:200]}”.")
    part = next((part for part in parts if part["name"] == question), parts[0])
    team.question, team.computed, team.up_to_date = part["name"], report.created, is_up_to_date(report)
    prefix = "" if part["number"] == 1 else f"question-{part['number']}-"
    coders = {one.participant: one for one in team.coders if one.participant}

    def rows_on_coders(name: str, *keys: str) -> list[dict[str, Any]]:
        if (head := tables.heads.get(prefix + name)) is None:
            return []
        people = [tables.column(prefix + name, column) for column in head.columns if column.key in keys]
        places = [place for place, who in enumerate(zip(*people, strict=True)) if coders.keys() >= set(who)]
        return tables.rows(prefix + name, places)

    for row in rows_on_coders("annotators", "annotator"):
        one = coders[row["annotator"]]
        one.agreement, one.differs = _estimate(row, "agreement_with_rest"), row.get("differs") is True
        if one.differs:
            team.advice.append(
                f"{one.name} differs from the others by more than chance explains. "
                "Go through the disputed items together."
            )
    for row in rows_on_coders("pairwise", "first", "second"):
        first, second = sorted(coders[row[key]].coder for key in ("first", "second"))
        kappa = _estimate(row, "cohen_kappa")
        team.pairs.append(CoderPair(first, second, row["n"], row.get("percent_agreement"), kappa))
    team.pairs.sort(key=lambda pair: (pair.first, pair.second))


def _estimate(row: dict[str, Any], key: str) -> AgreementFigure | None:
    return (
        None
        if row.get(key) is None
        else AgreementFigure(row[key], row.get(f"{key}_low"), row.get(f"{key}_high"))
    )
