"""A round's gold with its provenance, and the items that have none."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any

from agreement.analysis.answers import Answers
from agreement.stats.results import ReportData
from gold.curation.rules import (
    QuestionResult,
    RuleResult,
    apply_rule,
    basis_of,
    evidence_spans,
    labelled,
    stances_of,
)
from gold.models import Decision
from gold.options import Rule
from gold.releases.building.judgments import released_span
from studies.kinds import Shape, ShownItem, Variable

SCALE_FIGURES = ("mean", "mean_low", "mean_high", "sd", "median", "median_low", "median_high")
LEFT_OUT = dict.fromkeys(("item", "reason", "detail", "curator"), "text")
DISTRIBUTION = {"item": "text", "question": "text", "label": "text", "votes": "integer", "share": "number"}
PROVENANCE = {"decided_by": "text", "curator": "text", "note": "text", "answers_changed": "boolean"}


@dataclass
class Gold:
    columns: dict[str, str]
    rows: list[dict[str, Any]] = field(default_factory=list)
    left_out: list[dict[str, Any]] = field(default_factory=list)
    rulings: dict[str, RuleResult] = field(default_factory=dict)

    def leave_out(self, item: str, reason: str, detail: str = "", curator: str = "") -> None:
        self.left_out.append({"item": item, "reason": reason, "detail": detail, "curator": curator})

    def distributions(self) -> Iterator[tuple[str, str, str, int, float]]:
        for item, ruling in self.rulings.items():
            for question, outcome in ruling.questions.items():
                total = outcome.votes.total()
                for label, votes in sorted(outcome.votes.items()):
                    yield item, question, label, votes, votes / total


def score_gold(items: Sequence[ShownItem], report: ReportData, decisions: Mapping[str, Decision]) -> Gold:
    """Where people gave their own views there is no right answer, and the report's scores are the gold."""
    scores = {row["item"]: row for row in report["items"]}
    gold, biased = Gold({}), ["counting_score"] if report.get("score") == "model_score" else []
    for name in next(iter(scores.values()), ()):
        types = {type(row.get(name)) for row in scores.values()} - {type(None)}
        if types <= {int, float} and name not in ("topic", "target", *biased):
            gold.columns[name] = "integer" if types == {int} else "number"
    if report.get("rankings"):
        gold.columns |= {"ranking": "text", "rank": gold.columns.pop("rank")}
    for item in items:
        if decision := decisions.get(item["id"]):
            gold.leave_out(item["id"], "excluded", decision.note, decision.curator)
        else:
            row = scores.get(item["id"], {})
            gold.rows.append({"item": item["id"], **{name: row.get(name) for name in gold.columns}})
    return gold


def label_gold(
    items: Sequence[ShownItem], answers: Answers, rule: Rule, decisions: Mapping[str, Decision], texts: bool
) -> Gold:
    questions, rulings = labelled(answers.variables), apply_rule(answers, rule)
    prefixes = ["", *(f"{question.key}." for question in questions[1:])]
    spans = answers.shape == Shape.SPANS
    gold = Gold(_question_columns(questions[0], "", rule))
    for question, prefix in zip(questions[1:], prefixes[1:], strict=True):
        gold.columns |= _question_columns(question, prefix, rule)
    gold.columns |= ({"targets": "targets", "spans": "spans"} if spans else {}) | PROVENANCE
    for item in items:
        key = item["id"]
        ruling, decision = rulings.get(key) or RuleResult(), decisions.get(key)
        gold.rulings[key] = ruling
        if not _has_gold(gold, key, ruling, decision, questions[0], spans):
            continue
        row: dict[str, Any] = {
            "item": key,
            "decided_by": rule.method if questions[0].level == "nominal" else "mean",
        }
        for question, prefix in zip(questions, prefixes, strict=True):
            outcome = ruling.questions.get(question.key) or QuestionResult(Counter())
            if decision:
                figures = {**outcome.figures, "confidence": None}
                outcome = replace(outcome, label=decision.labels.get(question.key), figures=figures)
            row |= _question_cells(outcome, prefix)
        if spans:
            row |= _span_cells(answers, ruling, decision, item["text"], texts)
        if decision:
            changed = decision.basis != basis_of(answers, ruling.rows)
            row |= {"decided_by": "curator", "curator": decision.curator, "note": decision.note}
            row["answers_changed"] = changed
        gold.rows.append(row)
    return gold


def _has_gold(
    gold: Gold, item: str, ruling: RuleResult, decision: Decision | None, main: Variable, spans: bool
) -> bool:
    """Spans that were imported with no overall stance are gold without a label."""
    outcome = ruling.questions.get(main.key) or QuestionResult(Counter())
    if decision and decision.action == Decision.Action.EXCLUDE:
        gold.leave_out(item, "excluded", decision.note, decision.curator)
    elif decision:
        return True
    elif not outcome.votes and not (spans and ruling.rows):
        gold.leave_out(item, "unanswered")
    elif ruling.flagged:
        gold.leave_out(item, "flagged", ruling.flagged)
    elif outcome.unsettled:
        votes = ", ".join(f"{label} {count}" for label, count in sorted(outcome.votes.items()))
        gold.leave_out(item, outcome.unsettled, votes)
    else:
        return True
    return False


def _question_columns(question: Variable, prefix: str, rule: Rule) -> dict[str, str]:
    columns = {
        "label": "text",
        "votes": "integer",
        "judgments": "integer",
        "share": "number",
        "tied": "boolean",
    }
    if question.level != "nominal":
        columns |= dict.fromkeys(SCALE_FIGURES, "number")
    elif rule.method == "dawid_skene":
        columns["confidence"] = "number"
    return {prefix + name: type for name, type in columns.items()}


def _question_cells(outcome: QuestionResult, prefix: str) -> dict[str, Any]:
    label, judgments = outcome.label, outcome.votes.total()
    cells: dict[str, Any] = {name: value for name, value in outcome.figures.items() if name != "item"}
    cells |= {"label": label, "judgments": judgments, "tied": outcome.tied}
    if label:
        cells |= {
            "votes": outcome.votes[label],
            "share": outcome.votes[label] / judgments if judgments else None,
        }
    return {prefix + name: value for name, value in cells.items()} if prefix else cells


def _span_cells(
    answers: Answers, ruling: RuleResult, decision: Decision | None, text: str, texts: bool
) -> dict[str, Any]:
    if decision is None:
        spans = evidence_spans(ruling.targets, text)
        targets = [
            {key: one[key] for key in ("target", "stance", "votes", "share")} for one in ruling.targets
        ]
    else:
        spans, said = decision.spans or [], [stances_of(answers.spans[row]) for row in ruling.rows]
        targets = []
        for target, stance in map(itemgetter("target", "stance"), decision.targets or []):
            given = Counter(one.get(target) for one in said)
            votes = given[stance] if stance else max(given.values(), default=0)
            share = votes / len(said) if said else None
            targets.append({"target": target, "stance": stance, "votes": votes, "share": share})
    return {"targets": targets, "spans": [released_span(span, texts) for span in spans]}
