"""Carrying curators' decisions through a merge of labels."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any

from agreement.reports.rounds import collect_answers
from gold.curation.rules import basis_of
from gold.models import Curation, Decision
from gold.recoding.queries import decision_as_value
from gold.spans import span_identity
from studies.codebook.carrying import Merge, losses_in_words
from studies.codebook.plans import Plan
from studies.db.batches import batches
from studies.db.bulk import stream_rows
from studies.kinds import Value
from studies.kinds.labels import LabelList
from studies.models import Round
from studies.observations import Observation, counted_answers


def foresee_decisions(round: Round, plan: Plan, **signal: Any) -> dict[str, Any]:
    labels, chosen = round.label_lists[plan.amendment["question"]], set(plan.amendment["labels"])
    touched = [one for one in Decision.objects.standing(round) if chosen & _labels_in(one, labels)]
    losses = Counter(
        loss for one in touched if plan.merge for loss in set(plan.merge.carry(decision_as_value(one)).losses)
    )
    return {"decisions": len(touched), "problems": list(losses_in_words(losses, "gold decision"))}


def merge_decisions(round: Round, merge: Merge, **signal: Any) -> None:
    """One that has a merged label gets a further revision, so its history keeps what the curator chose.

    A decision that was up to date stays so, since nobody has answered anew.
    """
    decisions = list(Decision.objects.standing(round))
    said = list(_answers_about(round, {one.item for one in decisions}))
    before, after = (
        _bases(round, said, dict),
        _bases(merge.after, said, lambda value: merge.carry(value).value),
    )
    for decision in decisions:
        was = decision.basis
        if decision.item in before and was == before[decision.item]:
            decision.basis = after[decision.item]
        if merge.new.keys() & _labels_in(decision, merge.list):
            _carry(decision, merge)
            decision.pk, decision.revision = None, decision.revision + 1
            decision.save(force_insert=True)
        elif decision.basis != was:
            decision.save(update_fields=["basis"])
    Curation.objects.filter(round=round).update(disputes=None, outdated=[], stamp="")


def _labels_in(decision: Decision, labels: LabelList) -> set[str]:
    """A target can be settled without a span."""
    targets = [one["target"] for one in decision.targets or ()] if labels.in_spans == "target" else []
    return {*labels.used_in(decision_as_value(decision)), *targets}


def _carry(decision: Decision, merge: Merge) -> None:
    value = merge.carry(decision_as_value(decision)).value
    if decision.spans is not None:
        decision.spans = sorted(value.pop("spans"), key=span_identity)
    decision.labels = value
    if merge.list.in_spans == "target" and decision.targets:
        stances = defaultdict(list)
        for one in decision.targets:
            stances[merge.label(one["target"])].append(one["stance"])
        decision.targets = [
            {
                "target": target,
                "stance": "+".join(sorted({*"+".join(said).split("+")})) if all(said) else None,
            }
            for target, said in sorted(stances.items())
        ]


def _answers_about(round: Round, items: Collection[str]) -> Iterator[tuple[Any, ...]]:
    units = (
        [pk for pk, keys in stream_rows(round.work_units, "pk", "items") if keys[0] in items] if items else []
    )
    for some in batches(units, 500):
        yield from (
            counted_answers(round)
            .filter(assignment__unit__in=some)
            .values_list(
                "assignment",
                "assignment__enrolment__participant__pseudonym",
                "assignment__unit__items",
                "value",
            )
        )


def _bases(round: Round, said: list[tuple[Any, ...]], change: Callable[[Value], Value]) -> dict[str, str]:
    answers = collect_answers(
        round,
        (
            Observation(item, annotator, question, one, assignment)
            for assignment, annotator, keys, value in said
            for item, question, one in round.kind.flatten(round.spec.settings, keys, change(value))
        ),
    )
    rows = defaultdict(list)
    for row, item in enumerate(answers.items):
        rows[item].append(row)
    return {item: basis_of(answers, its) for item, its in rows.items()}
