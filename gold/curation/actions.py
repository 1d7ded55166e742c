"""What a curator can do: decide an item, choose the rule for the others, and have ties broken."""

import math
from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal

from django.db import IntegrityError, transaction
from pydantic import Field, StringConstraints

from agreement.analysis.left_out import mark_figures_stale
from gold.curation.cases import Case, Version, open_case
from gold.curation.display import value_names
from gold.curation.queue import has_right_answers, review_queue
from gold.curation.rules import rule_of
from gold.models import Curation, Decision
from gold.options import Rule
from gold.shapes import Label, labelled
from gold.spans import span_identity, targets_of
from studies.db.batches import batches
from studies.documents.section import Key, Section, suggestion
from studies.errors import Conflict, Refusal
from studies.items.removed import Removal
from studies.jobs import start_job
from studies.kinds import ShownItem, Variable
from studies.kinds.follow_ups import condition_in_words, without_hidden
from studies.kinds.respondents import Respondent
from studies.models import Job, Round

NOTHING_TO_ACCEPT = {
    "tie": "The answers are tied",
    "below_minimum": "No answer reaches the minimum share",
    "outside_limits": "The options that most ticked are no answer that the question allows",
    "flagged": "Annotators flagged this item",
    "unanswered": "Nobody has answered this item",
}


class CuratorChoice(Section):
    item: Annotated[str, StringConstraints(min_length=1, max_length=1000)]
    action: Literal["accept", "edit", "exclude", "reopen"]
    revision: int = Field(
        0, ge=0, description="The item's revision as you saw it: 0 if it was never decided."
    )
    basis: str | None = Field(
        None,
        description="As you saw it. You get 409 if the answers, or what you take from the rule, have changed since.",
    )
    annotator: Key | None = Field(
        None, description="To accept: whose answer. By default, the rule's proposal."
    )
    labels: dict[str, Label | None] = Field(
        {},
        description="To edit: by question, a list for one with several answers. Null leaves a further one "
        "empty, and one that you omit takes what the rule gives now. To accept: those that you expect.",
    )
    spans: list[dict[str, Any]] | None = Field(
        None, description="To edit: all of them. Null takes those that the rule gives now."
    )
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)] = Field(
        "", description="Needed to exclude. Only releases with `free_text` hold it."
    )
    shared: bool = Field(
        False, description="Show the note to the coders. The item must be open for discussion."
    )


def decide_item(round: Round, curator: str, verdict: CuratorChoice) -> Decision:
    """Store the item's whole gold, so that no later rule or answer changes it.

    Refuses if another decision, or another answer, has arrived since the curator looked.
    """
    case = open_case(round, verdict.item, review_queue(round))
    if verdict.revision != case.revision:
        if not case.history:
            raise Refusal("This item was never decided, so its revision is 0.")
        if case.sent_back:
            raise Conflict("Nothing was changed: this item is back in the list. Look at it again.")
        who = case.history[0].curator
        raise Conflict(
            f"Nothing was changed: {who} has decided this item since you saw it. Look at it again."
        )
    if verdict.basis is not None and verdict.basis.partition(".")[0] != case.answers_basis:
        raise Conflict("The answers to this item have changed since you opened it. Look at them again.")
    if verdict.action != "edit" and (
        verdict.spans is not None or (verdict.labels and verdict.action != "accept")
    ):
        raise Refusal("Labels and spans go with the action “edit”.")
    if verdict.shared and not case.discussed:
        raise Conflict("This item is not open for discussion, so its note cannot be shown to the coders.")
    gold: dict[str, Any] = {}
    if verdict.action == "exclude" and not verdict.note:
        raise Refusal("An exclusion needs a note that says why.")
    if verdict.action == "reopen" and not case.decision:
        raise Conflict("This item has no decision to take back.")
    if verdict.action in ("accept", "edit"):
        if not case.questions:
            what = "words" if round.collects_text else "views"
            raise Refusal(f"This round collects people's own {what}, so an item can only be excluded.")
        chosen = _accepted(case, verdict) if verdict.action == "accept" else _edited(round, case, verdict)
        gold = {"labels": _given(chosen.labels)}
        gold |= {"spans": chosen.spans, "targets": chosen.targets} if case.span_targets else {}
    try:
        with transaction.atomic():
            if round.kind.shape.traits.is_own_view:
                mark_figures_stale(round)
            return round.decisions.create(
                item=verdict.item,
                revision=case.revision + 1,
                action=verdict.action,
                note=verdict.note,
                shared=verdict.shared,
                curator=curator,
                basis=case.answers_basis,
                **gold,
            )
    except IntegrityError:
        raise Conflict("Another curator decided this item in the same moment. Look at it again.") from None


def erase_decisions(removal: Removal, **signal: Any) -> None:
    """They quote their items, and must not pass to a later item with the same id, so they go with them."""
    rounds = [change.round for change in removal.rounds if change.units]
    for keys in batches(removal.texts if rounds else (), 500):
        Decision.objects.filter(round__in=rounds, item__in=keys).delete()
    Curation.objects.filter(round__in=rounds).update(disputes=None, outdated=[], stamp="")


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


def _accepted(case: Case, verdict: CuratorChoice) -> Version:
    version = case.proposal
    if verdict.annotator:
        version = next((one for one in case.answers if verdict.annotator in one.annotators), None)
        if version is None:
            raise Refusal(f"No answer by “{verdict.annotator}” counts for this item.")
    elif version is None:
        raise Conflict(
            f"{NOTHING_TO_ACCEPT[case.unsettled]}, so there is no proposal. Choose an answer, or edit."
        )
    if verdict.labels and _given(verdict.labels) != _given(version.labels):
        raise Conflict("What you would accept does not have the labels that you saw. Look at the item again.")
    if not verdict.annotator:
        _require_same_ruling(case, verdict)
    elif not case.span_targets:
        _require_main(case, version.labels)
    return version


def _edited(round: Round, case: Case, verdict: CuratorChoice) -> Version:
    questions = {question.key: question for question in case.questions}
    chosen = dict(verdict.labels)
    for key, label in verdict.labels.items():
        if key not in questions:
            raise Refusal(f"The round has no question “{key[:200]}”. {suggestion(key[:200], questions)}")
        if label is not None and questions[key].shape.traits.is_set:
            chosen[key] = _checked_set(questions[key], label)
        elif label not in (None, ""):
            _require_label(questions[key], label)
    _require_main(case, verdict.labels)
    if questions.keys() - verdict.labels.keys() or (case.span_targets and verdict.spans is None):
        _require_same_ruling(case, verdict)
    edited = replace(
        case.ruled, labels=without_hidden(case.questions, case.if_shown | case.ruled.labels | chosen)
    )
    for key in sorted(_given(chosen).keys() - edited.labels.keys()):
        raise Refusal(
            f"“{key}” has gold only if {condition_in_words(questions[key].shown_if)}. Leave it out."
        )
    if verdict.spans is None:
        return edited
    if case.span_targets is None:
        raise Refusal("This round has no spans.")
    _require_spans(round, case.item, case.span_targets, verdict.spans)
    return replace(edited, spans=sorted(verdict.spans, key=span_identity), targets=targets_of(verdict.spans))


def _require_spans(round: Round, item: ShownItem, question: Variable, spans: list[dict[str, Any]]) -> None:
    """The kind checks spans only as part of a whole answer. A file may have left their question unanswered."""
    if round.imported and question.carried:
        spans = [{"answer": question.carried.values[0], **span} for span in spans]
    kind, settings = round.kind, round.spec.settings
    kind.validate(
        settings, [item], kind.completed(settings, [item], {question.key: spans}, Respondent(Random(0)))
    )


def _given(labels: dict[str, Label | None]) -> dict[str, Label]:
    return {key: label for key, label in labels.items() if label is not None and label != ""}


def _require_same_ruling(case: Case, verdict: CuratorChoice) -> None:
    """The model's proposal can change with the answers to other items, and any proposal with the rule."""
    if "." in (verdict.basis or "") and verdict.basis != case.basis:
        raise Conflict("What the rule gives for this item has changed since you opened it. Look at it again.")


def _require_main(case: Case, labels: dict[str, Label | None]) -> None:
    if (key := case.questions[0].key) not in _given(labels) and not case.spans_alone:
        raise Refusal(f"A decision needs a label for “{key}”.")


def _checked_set(question: Variable, labels: Label) -> list[str]:
    """In the order of the options. Gold is an answer that an annotator could have given."""
    if isinstance(labels, str):
        raise Refusal(f"The gold of “{question.key}” must be a list of its options.")
    for label in labels:
        _require_label(question, label)
    ticked = [option for option in question.values if option in labels]
    alone = next((option for option in ticked if option in question.exclusive), None)
    if alone and len(ticked) > 1:
        raise Refusal(f"“{value_names(question)[alone]}” cannot go with another option of “{question.key}”.")
    if not alone and len(ticked) < question.fewest:
        raise Refusal(f"Tick at least {question.fewest} for “{question.key}”.")
    if question.most is not None and len(ticked) > question.most:
        raise Refusal(f"Tick at most {question.most} for “{question.key}”.")
    return ticked


def _require_label(question: Variable, label: Label | None) -> None:
    if not isinstance(label, str):
        raise Refusal(f"“{question.key}” takes one label, not a list.")
    if question.values and label not in question.values:
        raise Refusal(
            f"“{label[:200]}” is no label of “{question.key}”. {suggestion(label[:200], question.values)}"
        )
    try:
        if not question.values and not math.isfinite(float(label)):
            raise ValueError
    except ValueError:
        raise Refusal(f"The answer to “{question.key}” must be a number.") from None
