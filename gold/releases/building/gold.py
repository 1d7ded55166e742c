"""A round's gold with its provenance, and the items that have none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from agreement.analysis.answers import Answers
from agreement.analysis.sets import as_given, ticks_in
from agreement.stats.results import ReportData
from gold.curation.rules import apply_rule, basis_of
from gold.models import Decision
from gold.options import Rule
from gold.shapes import RuleResult, SetResult, questions_with_gold
from studies.judgments.columns import NOT_OFFERED
from studies.kinds import ShownItem, Variable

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

    def distributions(self, variables: Sequence[Variable]) -> tuple[dict[str, str], Iterator[Sequence[Any]]]:
        """The columns and the rows. Equal sets are counted apart if their authors had different options."""
        gaps = any(one.has_gaps for one in variables)
        columns = DISTRIBUTION | ({NOT_OFFERED: "texts"} if gaps else {})
        return columns, (row[: len(columns)] for row in self._votes())

    def _votes(self) -> Iterator[tuple[str, str, str, int, float, list[str] | None]]:
        for item, ruling in self.rulings.items():
            for question, outcome in (ruling.questions | ruling.hidden).items():
                total = outcome.votes.total()
                if isinstance(outcome, SetResult):
                    for cell, votes in sorted(outcome.answers.items()):
                        yield (
                            item,
                            question,
                            as_given(cell),
                            votes,
                            votes / total,
                            list(ticks_in(cell).not_offered),
                        )
                else:
                    for label, votes in sorted(outcome.votes.items()):
                        yield item, question, label, votes, votes / total, None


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
    questions, rulings = questions_with_gold(answers, rule, texts), apply_rule(answers, rule)
    main, spans = questions[0].question, answers.shape.traits.marks_text
    gold = Gold({name: type for one in questions for name, type in one.columns().items()} | PROVENANCE)
    for item in items:
        key = item["id"]
        ruling, decision = rulings.get(key) or RuleResult(), decisions.get(key)
        gold.rulings[key] = ruling
        if decision and decision.action == Decision.Action.EXCLUDE:
            gold.leave_out(key, "excluded", decision.note, decision.curator)
            continue
        if not decision and (lack := _why_no_gold(ruling, main, spans)):
            gold.leave_out(key, *lack)
            continue
        row: dict[str, Any] = {"item": key, "decided_by": rule.method if main.level == "nominal" else "mean"}
        for question in questions:
            if question.applies(ruling, decision):
                row |= question.cells(ruling, decision, item["text"])
        if decision:
            row |= {"decided_by": "curator", "curator": decision.curator, "note": decision.note}
            row["answers_changed"] = decision.basis != basis_of(answers, ruling.rows)
        gold.rows.append(row)
    return gold


def _why_no_gold(ruling: RuleResult, main: Variable, spans: bool) -> tuple[str, str] | None:
    """A reason and its detail. Spans that were imported with no overall stance are gold without a label."""
    outcome = ruling.outcome(main.key)
    if not outcome.votes and not (spans and ruling.rows):
        return "unanswered", ""
    if ruling.flagged:
        return "flagged", ruling.flagged
    if outcome.unsettled:
        return outcome.unsettled, outcome.in_words()
    return None
