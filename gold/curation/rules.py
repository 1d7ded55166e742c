"""What a round's rule makes of the answers about each item. The statistics are `agreement.stats`'s."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from agreement.analysis.answers import Answers, refusing
from gold.models import Curation
from gold.options import Rule
from studies.kinds import Variable
from studies.models import Round

TIE = "tie"
TOO_FEW = "below_minimum"

span_identity = itemgetter("start", "end", "target", "stance")
"""What tells spans apart, and orders them."""


@dataclass(slots=True)
class QuestionResult:
    """One question about one item. Without a label, `unsettled` says why."""

    votes: Counter[str]
    label: str | None = None
    unsettled: str = ""
    figures: Mapping[str, Any] = field(default_factory=dict)
    """The model's confidence, or a scale's mean and median."""

    @property
    def tied(self) -> bool:
        leading = self.votes.most_common(2)
        return len(leading) == 2 and leading[0][1] == leading[1][1]


@dataclass(slots=True)
class RuleResult:
    rows: list[int] = field(default_factory=list)
    """The places of the item's answers in the round's `Answers`."""
    questions: dict[str, QuestionResult] = field(default_factory=dict)
    targets: Sequence[dict[str, Any]] = ()
    """For spans: each specific target's stance and evidence, as `span_gold` gives them."""
    flagged: str = ""


def rule_of(round: Round) -> Rule:
    return Rule.model_validate(
        Curation.objects.filter(round=round).values_list("rule", flat=True).first() or {}
    )


def labelled(variables: Iterable[Variable]) -> list[Variable]:
    """The questions that have a right answer, the main one first."""
    return [variable for variable in variables if variable.shape.traits.is_label]


def apply_rule(answers: Answers, rule: Rule) -> dict[str, RuleResult]:
    """By item, for those that have an answer."""
    rulings: dict[str, RuleResult] = {}
    for row, item in enumerate(answers.items):
        (rulings.get(item) or rulings.setdefault(item, RuleResult())).rows.append(row)
    questions = labelled(answers.variables) if rulings else []
    with refusing():
        for question in questions:
            _settle_question(answers, question, rule, rulings)
        if answers.spans and questions:
            _settle_spans(answers, questions[0], rule, rulings)
    return rulings


def _settle_question(
    answers: Answers, question: Variable, rule: Rule, rulings: dict[str, RuleResult]
) -> None:
    from agreement import stats
    from agreement.stats.aggregation import reaches

    values = answers.values[question.key]
    given = answers.items, answers.annotators, values
    asked, outcomes = stats.Question(question.key, question.level, question.values), {}
    for row in stats.majority_labels(*given, min_share=rule.min_share):
        ruling = rulings[row["item"]]
        votes = Counter([values[place] for place in ruling.rows if values[place]])
        outcomes[row["item"]] = ruling.questions[question.key] = QuestionResult(votes, row["label"])
    if question.level != "nominal":
        for row in stats.scale_scores(*given, question=asked):
            outcomes[row["item"]].figures = row
        return
    if rule.method == "dawid_skene":
        for row in stats.dawid_skene_labels(*given, question=asked):
            outcome, confidence = outcomes[row["item"]], row["model_confidence"]
            outcome.figures = {"confidence": confidence}
            outcome.label = row["model_label"] if confidence and reaches(confidence, rule.min_share) else None
    for outcome in outcomes.values():
        if outcome.label is None and outcome.votes:
            outcome.unsettled = TIE if outcome.tied else TOO_FEW


def _settle_spans(answers: Answers, main: Variable, rule: Rule, rulings: dict[str, RuleResult]) -> None:
    from agreement import stats

    given = answers.items, answers.annotators, answers.values[main.key], answers.spans
    for gold in stats.span_gold(*given, min_share=rule.min_share):
        ruling = rulings[gold["item"]]
        for one in gold["span_targets"]:
            said = Counter(stances_of(answers.spans[row]).get(one["target"], "") for row in ruling.rows)
            one["tied"] = QuestionResult(said).tied
        ruling.targets = gold["span_targets"]
    # Apart, because a curator may keep a flagged item, which then needs its targets.
    if any(answers.flags):
        for gold in stats.span_gold(*given, answers.flags):
            rulings[gold["item"]].flagged = gold["excluded"] or ""


def basis_of(answers: Answers, rows: Iterable[int]) -> str:
    """A digest of who said what about one item. It differs once an answer is added, changed or removed."""

    def said(row: int) -> list[Any]:
        spans = map(span_identity, answers.spans[row]) if answers.spans else []
        values = [column[row] for column in answers.values.values()]
        return [
            answers.annotators[row],
            values,
            sorted(spans),
            sorted(answers.flags[row]) if answers.flags else [],
        ]

    return digest(sorted(map(said, rows)))


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def evidence_spans(targets: Iterable[dict[str, Any]], text: str) -> list[dict[str, Any]]:
    """The characters that most of the agreeing annotators marked, as spans."""
    spans = [
        {
            **place,
            "quote": text[place["start"] : place["end"]],
            "target": one["target"],
            "stance": one["stance"],
        }
        for one in targets
        for place in one["evidence"]
    ]
    return sorted(spans, key=span_identity)


def targets_of(spans: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{"target": target, "stance": stance} for target, stance in sorted(stances_of(spans).items())]


def stances_of(spans: Sequence[dict[str, Any]]) -> dict[str, str]:
    """By target. Both polarities on one target are a value of their own."""
    return {
        target: "+".join(sorted({span["stance"] for span in spans if span["target"] == target}))
        for target in {span["target"] for span in spans}
    }
