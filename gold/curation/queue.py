"""A round's queue for its curators: the disputes beside the decisions, kept up with the answers."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone
from typing_extensions import TypedDict

from agreement.reports.rounds import read_answers
from gold.curation.disputes import Disputes, disputes_among
from gold.curation.rules import apply_rule, basis_of
from gold.models import NO_CURATOR, Curation, Decision
from gold.options import Rule
from gold.shapes import TIE, RuleResult, labelled
from studies.errors import Refusal
from studies.jobs import start_job
from studies.models import Job, Round
from studies.observations import answers_stamp, counted_answers

SMALL_ROUND = 3000
"""Up to this many answers the disputes are worked out on the spot. Beyond, a job does it."""
PAUSE = timedelta(seconds=30)
VIEWS = ("open", "unsettled", "decided")


class QueuedItem(TypedDict):
    item: str
    disagreement: float
    """From 0 to 1."""
    unsettled: str | None
    """`tie`, `below_minimum`, `outside_limits` or `flagged`."""
    decision: Decision.Action | None
    outdated: bool
    """Its answers have changed since it was decided."""


@dataclass
class Queue:
    rule: Rule
    disputes: Disputes
    decided: dict[str, str]
    """By item, the action that stands. The latest comes first."""
    outdated: set[str]
    """The decided items whose answers have changed since."""
    sent_back: list[str]
    """The items whose decision an upgrade took back."""
    up_to_date: bool
    job: Job | None

    def items(self, view: str) -> list[str]:
        if view not in VIEWS:
            raise Refusal(f"There is no list “{view[:50]}”. Choose one of {', '.join(VIEWS)}.")
        if view == "decided":
            return list(self.decided)
        if view == "unsettled":
            return list(self.unsettled)
        waiting = [item for item in self.disputes.items if item not in self.decided]
        outdated = [item for item in self.decided if item in self.outdated]
        return list(dict.fromkeys([*self.sent_back, *outdated, *waiting]))

    def describe(self, item: str) -> QueuedItem:
        dispute = self.disputes.get(item)
        return {
            "item": item,
            "disagreement": dispute.disagreement if dispute else 0,
            "unsettled": (dispute.unsettled or None) if dispute else None,
            "decision": Decision.Action(self.decided[item]) if item in self.decided else None,
            "outdated": item in self.outdated,
        }

    @property
    def unsettled(self) -> dict[str, str]:
        """For the undecided items that the rule cannot settle: why not."""
        reasons = zip(self.disputes.items, self.disputes.unsettled, strict=True)
        return {item: reason for item, reason in reasons if reason and item not in self.decided}

    @property
    def counts(self) -> dict[str, int]:
        ties = sum(reason == TIE for reason in self.unsettled.values())
        return {view: len(self.items(view)) for view in VIEWS} | {
            "ties": ties,
            "outdated": len(self.outdated),
        }


def has_right_answers(round: Round) -> bool:
    return bool(labelled(round.variables))


def writes_about_items(round: Round) -> bool:
    """Whether it asks for text alone. What people write on a prompt is reviewed instead."""
    return round.collects_text and not round.kind.shape.traits.is_free_text


def only_excludes(round: Round) -> bool:
    """Whether its curators go through a list of all items, since none can be disputed."""
    return round.kind.shape.traits.is_own_view or writes_about_items(round)


def review_queue(round: Round) -> Queue:
    """The disputes as they stand. In a large round they may be behind, and then a job is on its way."""
    curation, job = Curation.objects.get_or_create(round=round)[0], None
    rule = Rule.model_validate(curation.rule)
    if curation.stamp != (stamp := _stamp(round, rule)):
        if not has_right_answers(round) or counted_answers(round)[: SMALL_ROUND + 1].count() <= SMALL_ROUND:
            _work_out(round, curation)
            stamp = curation.stamp
        else:
            job = _keep_up(round, urgent=curation.disputes is None)
    return _queue(round, curation, curation.stamp == stamp, job)


def fresh_queue(round: Round) -> Queue:
    curation = Curation.objects.get_or_create(round=round)[0]
    _work_out(round, curation)
    return _queue(round, curation, True, None)


def _stamp(round: Round, rule: Rule) -> str:
    return f"{answers_stamp(round)} {rule.method} {rule.min_share}"


def _keep_up(round: Round, urgent: bool) -> Job | None:
    last = round.jobs.filter(task="find_disputes").first()
    if last and last.pending:
        return last
    if last and last.finished and (not urgent or last.state == Job.State.FAILED):
        rest = max(PAUSE, 10 * (last.finished - (last.started or last.finished)))
        if timezone.now() < last.finished + rest:
            return last if last.state == Job.State.FAILED else None
    return start_job("find_disputes", round.study, round)


def _queue(round: Round, curation: Curation, up_to_date: bool, job: Job | None) -> Queue:
    outdated = set(curation.outdated)
    latest = Decision.objects.latest_of(round).order_by("-id").values_list("id", "item", "action", "curator")
    standing = [(pk, item, action) for pk, item, action, _ in latest if action != Decision.Action.REOPEN]
    return Queue(
        Rule.model_validate(curation.rule),
        Disputes(**curation.disputes or {}),
        {item: action for _, item, action in standing},
        {item for pk, item, _ in standing if pk in outdated},
        [item for _, item, _, curator in latest if curator == NO_CURATOR],
        up_to_date,
        job,
    )


def _work_out(round: Round, curation: Curation) -> None:
    rule = Rule.model_validate(curation.rule)
    curation.stamp, curation.disputes, curation.outdated = _stamp(round, rule), {}, []
    if has_right_answers(round):
        # Read before the answers, so that no decision is held against answers older than itself.
        decisions = list(Decision.objects.standing(round).values_list("id", "item", "basis"))
        answers = read_answers(round, blind=False)
        rulings = apply_rule(answers, rule)
        curation.disputes = vars(disputes_among(answers, rulings))
        curation.outdated = [
            pk
            for pk, item, basis in decisions
            if basis != basis_of(answers, rulings.get(item, RuleResult()).rows)
        ]
    curation.save(update_fields=["stamp", "disputes", "outdated"])
