"""A round's disputed items, worst first, and the rules that settle them in bulk."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils import timezone
from typing_extensions import TypedDict

from agreement.analysis.answers import Answers
from agreement.reports.rounds import read_answers
from gold.curation.disputes import Dispute, Disputes
from gold.curation.rules import apply_rule, basis_of, rule_of
from gold.models import NO_CURATOR, Curation, Decision
from gold.options import Rule
from gold.shapes import TIE, TOO_FEW, RuleResult, labelled
from gold.spans import stances_of
from studies.assignment.places import add_places
from studies.errors import Conflict, Refusal
from studies.jobs import Progress, round_of, start_job
from studies.models import Assignment, Job, Round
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
    """`tie`, `below_minimum` or `flagged`."""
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


def set_rule(round: Round, rule: Rule) -> None:
    """Choose how the items that no curator has decided get their gold in the next release."""
    from agreement.stats.aggregation import MOST_CATEGORIES

    questions = [one for one in labelled(round.variables) if one.level == "nominal"]
    if not questions:
        raise Conflict("No rule applies here: this round's gold is a score, not a label.")
    if rule.method == "dawid_skene" and max(len(one.values) for one in questions) > MOST_CATEGORIES:
        raise Refusal(f"Dawid–Skene takes {MOST_CATEGORIES} labels at most. Use the majority.")
    if rule != rule_of(round):
        changed = {"rule": rule.model_dump(), "disputes": None, "stamp": ""}
        Curation.objects.update_or_create(round=round, defaults=changed)


def request_tie_breakers(round: Round) -> Job:
    """Ask one more person about each tied item that no curator has decided."""
    if round.state not in (Round.State.OPEN, Round.State.PAUSED):
        raise Conflict("Nobody can be asked unless the round is open. Open it first.")
    if not has_right_answers(round):
        raise Conflict("This round has no ties: its participants give their own views.")
    if round.spec.adaptive:
        raise Conflict("An adaptive round asks about ties by itself, as far as its maximum and budget allow.")
    return start_job("ask_on_ties", round.study, round, lane="find_disputes")


def find_disputes(job: Job, progress: Progress) -> dict[str, Any]:
    round = round_of(job)
    round.jobs.filter(task=job.task, id__lt=job.pk).delete()
    return _fresh_queue(round).counts


def ask_on_ties(job: Job, progress: Progress) -> dict[str, Any]:
    round = round_of(job)
    # Read first: someone who is working on an item may break its tie at any moment.
    leased = Assignment.objects.filter(enrolment__round=round, state=Assignment.State.LEASED)
    awaited = {key for keys in leased.values_list("unit__items", flat=True) for key in keys}
    ties = {item for item, reason in _fresh_queue(round).unsettled.items() if reason == TIE}
    return {"ties": len(ties), "added": add_places(round, ties - awaited)}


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


def _fresh_queue(round: Round) -> Queue:
    curation = Curation.objects.get_or_create(round=round)[0]
    _work_out(round, curation)
    return _queue(round, curation, True, None)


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
        answers = read_answers(round)
        rulings = apply_rule(answers, rule)
        worst_first = sorted(
            _disputes(answers, rulings), key=lambda one: (not one.unsettled, -one.disagreement, one.item)
        )
        curation.disputes = vars(Disputes.of(worst_first))
        curation.outdated = [
            pk
            for pk, item, basis in decisions
            if basis != basis_of(answers, rulings.get(item, RuleResult()).rows)
        ]
    curation.save(update_fields=["stamp", "disputes", "outdated"])


def _disputes(answers: Answers, rulings: dict[str, RuleResult]) -> Iterator[Dispute]:
    scales = {
        one.key: _positions(
            one.values or sorted(set(answers.values[one.key]) - {""}, key=float), bool(one.values)
        )
        for one in labelled(answers.variables)
        if one.level != "nominal"
    }
    for item, ruling in rulings.items():
        parts = [_apart(one.votes, scales.get(key)) for key, one in ruling.questions.items()]
        said = [stances_of(answers.spans[row]) for row in ruling.rows] if answers.spans else []
        for target in sorted({target for one in said for target in one}):
            parts.append(_apart(Counter(one.get(target, "") for one in said), None))
        outcomes = ruling.questions.values()
        overruled = any(one.label and not one.votes[one.label] for one in outcomes)
        if (unsettled := why_unsettled(ruling)) or any(parts) or overruled:
            labels = {key: one.label for key, one in ruling.questions.items()}
            yield Dispute(item, round(sum(parts) / len(parts), 4), unsettled, labels)


def why_unsettled(ruling: RuleResult) -> str:
    reasons = {one.unsettled for one in ruling.questions.values()}
    reasons |= {TIE if one["tied"] else TOO_FEW for one in ruling.targets if one["disputed"]}
    return "flagged" if ruling.flagged else next((one for one in (TIE, TOO_FEW) if one in reasons), "")


def _positions(values: tuple[str, ...] | list[str], evenly: bool) -> dict[str, float]:
    """A scale's values, lowest first, placed between 0 and 1."""
    points = list(range(len(values))) if evenly else [float(value) for value in values]
    return {
        value: (point - points[0]) / (points[-1] - points[0] or 1)
        for value, point in zip(values, points, strict=True)
    }


def _apart(votes: Counter[str], scale: dict[str, float] | None) -> float:
    total = votes.total()
    if len(votes) < 2:
        return 0
    if scale is None:
        return 1 - sum(n * (n - 1) for n in votes.values()) / (total * (total - 1))
    gaps = sum(m * n * abs(scale[one] - scale[two]) for one, m in votes.items() for two, n in votes.items())
    return gaps / (total * (total - 1))
