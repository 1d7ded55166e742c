"""Recording what a curator makes of an item."""

import math
import re
from typing import Annotated, Any, Literal

from django.db import IntegrityError, transaction
from pydantic import Field, StringConstraints

from agreement.left_out import OWN_VIEWS, mark_figures_stale
from gold.curation.cases import Case, open_case
from gold.curation.queue import review_queue
from gold.curation.rules import span_identity
from gold.models import Decision
from studies.documents.section import Key, Section, suggestion
from studies.errors import Conflict, Refusal
from studies.kinds import Variable
from studies.models import Round

Json = dict[str, Any]
NOTHING_TO_ACCEPT = {
    "tie": "The answers are tied",
    "below_minimum": "No answer reaches the minimum share",
    "flagged": "Annotators flagged this item",
    "unanswered": "Nobody has answered this item",
}


class Verdict(Section):
    item: Annotated[str, StringConstraints(min_length=1, max_length=1000)]
    action: Literal["accept", "edit", "exclude", "reopen"]
    revision: int = Field(
        0, ge=0, description="The item's revision as you saw it: 0 if it was never decided."
    )
    basis: str | None = Field(
        None, description="As you saw it. If the answers have changed since, you get 409."
    )
    annotator: Key | None = Field(
        None, description="To accept: whose answer. By default, the rule's proposal."
    )
    labels: dict[str, str] = Field(
        {},
        description="To edit: by question. Further ones may be left to the rule. To accept: those that you expect.",
    )
    spans: list[Json] | None = Field(None, description="To edit: all of them. Null leaves them to the rule.")
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)] = Field(
        "", description="Needed to exclude. It appears in releases."
    )


def decide_item(round: Round, curator: str, verdict: Verdict) -> Decision:
    """Refuses if another decision, or another answer, has arrived since the curator looked."""
    case = open_case(round, verdict.item, review_queue(round))
    if verdict.revision != case.revision:
        if not case.history:
            raise Refusal("This item was never decided, so its revision is 0.")
        who = case.history[0].curator
        raise Conflict(
            f"Nothing was changed: {who} has decided this item since you saw it. Look at it again."
        )
    if verdict.basis is not None and verdict.basis != case.basis:
        raise Conflict("The answers to this item have changed since you opened it. Look at them again.")
    if verdict.action != "edit" and (
        verdict.spans is not None or (verdict.labels and verdict.action != "accept")
    ):
        raise Refusal("Labels and spans go with the action “edit”.")
    labels: Json = {}
    spans = None
    if verdict.action == "exclude" and not verdict.note:
        raise Refusal("An exclusion needs a note that says why.")
    if verdict.action == "reopen" and not case.decision:
        raise Conflict("This item has no decision to take back.")
    if verdict.action in ("accept", "edit"):
        if not case.questions:
            raise Refusal("This round collects people's own views, so an item can only be excluded.")
        labels, spans = (
            _accepted(case, verdict) if verdict.action == "accept" else _edited(round, case, verdict)
        )
    try:
        with transaction.atomic():
            if round.kind.shape in OWN_VIEWS:
                mark_figures_stale(round)
            return round.decisions.create(
                item=verdict.item,
                revision=case.revision + 1,
                action=verdict.action,
                labels=labels,
                spans=spans,
                note=verdict.note,
                curator=curator,
                basis=case.basis,
            )
    except IntegrityError:
        raise Conflict("Another curator decided this item in the same moment. Look at it again.") from None


def _accepted(case: Case, verdict: Verdict) -> tuple[Json, list[Json] | None]:
    version = case.proposal
    if verdict.annotator:
        version = next((one for one in case.answers if verdict.annotator in one.annotators), None)
        if version is None:
            raise Refusal(f"No answer by “{verdict.annotator}” counts for this item.")
    elif version is None:
        raise Conflict(
            f"{NOTHING_TO_ACCEPT[case.unsettled]}, so there is no proposal. Choose an answer, or edit."
        )
    labels = {key: label for key, label in version.labels.items() if label}
    # The model's proposal can change with the answers to other items, and any proposal with the rule.
    if verdict.labels and verdict.labels != labels:
        raise Conflict("What you would accept does not have the labels that you saw. Look at the item again.")
    if version.annotators and not case.span_targets:
        _require_main(case, labels)
    return labels, version.spans if version.annotators and case.span_targets else None


def _edited(round: Round, case: Case, verdict: Verdict) -> tuple[Json, list[Json] | None]:
    questions = {question.key: question for question in case.questions}
    for key, label in verdict.labels.items():
        if key not in questions:
            raise Refusal(f"The round has no question “{key[:200]}”. {suggestion(key[:200], questions)}")
        _require_label(questions[key], label)
    _require_main(case, verdict.labels)
    if verdict.spans is None:
        return verdict.labels, None
    if case.span_targets is None:
        raise Refusal("This round has no spans.")
    value = {**verdict.labels, case.span_targets.key: verdict.spans}
    spans = round.kind.validate(round.spec.settings, [case.item], value)[case.span_targets.key]
    return verdict.labels, sorted(spans, key=span_identity)


def _require_main(case: Case, labels: Json) -> None:
    if (key := case.questions[0].key) not in labels:
        raise Refusal(f"A decision needs a label for “{key}”.")


def _require_label(question: Variable, label: str) -> None:
    if question.values and label not in question.values:
        raise Refusal(
            f"“{label[:200]}” is no label of “{question.key}”. {suggestion(label[:200], question.values)}"
        )
    try:
        if not question.values and not math.isfinite(float(label)):
            raise ValueError
    except ValueError:
        raise Refusal(f"The answer to “{question.key}” must be a number.") from None


def span_at(text: str, quote: str, near: int | None) -> Json:
    """Where a typed or selected quote stands. If it occurs several times, `near` must say which is meant."""
    # A form's field holds no line breaks, so any white space stands for any other.
    pattern = r"\s+".join(map(re.escape, quote.split()))
    found = [match.span(1) for match in re.finditer(f"(?=({pattern}))", text)]
    if not found:
        raise Refusal(f"The text does not contain “{quote[:200]}”. Copy the words exactly.")
    if len(found) > 1 and near is None:
        raise Refusal(f"“{quote[:200]}” occurs {len(found)} times. Select it in the text, or add a word.")
    start, end = min(found, key=lambda place: abs(place[0] - (near or 0)))
    return {"start": start, "end": end, "quote": text[start:end]}
