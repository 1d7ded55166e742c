"""For each shape: how a question is settled, its columns in the gold, and its column among the judgments."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, ClassVar

from agreement import stats
from agreement.analysis.answers import Answers
from agreement.analysis.sets import as_given, set_question, sets_in, ticks_in
from gold.models import Decision
from gold.options import Rule
from gold.spans import answers_on, evidence_spans, released_span, stances_of
from studies.kinds import Shape, Variable
from studies.kinds.follow_ups import is_shown

Label = str | list[str]
"""A set's is a list, and an empty one is a label too."""
TIE = "tie"
TOO_FEW = "below_minimum"
NO_VALID_SET = "outside_limits"
SCALE_FIGURES = ("mean", "mean_low", "mean_high", "sd", "median", "median_low", "median_high")
LABEL_COLUMNS = {
    "label": "text",
    "votes": "integer",
    "judgments": "integer",
    "share": "number",
    "tied": "boolean",
}


@dataclass(slots=True)
class QuestionResult:
    """One question about one item. Without a label, `unsettled` says why."""

    votes: Counter[str] = field(default_factory=Counter)
    label: Label | None = None
    unsettled: str = ""
    figures: Mapping[str, Any] = field(default_factory=dict)
    """The model's confidence, or a scale's mean and median."""

    @property
    def tied(self) -> bool:
        leading = self.votes.most_common(2)
        return len(leading) == 2 and leading[0][1] == leading[1][1]

    @property
    def overruled(self) -> bool:
        """Whether a model has chosen what nobody said."""
        return isinstance(self.label, str) and not self.votes[self.label]

    def in_words(self) -> str:
        return ", ".join(f"{label} {n}" for label, n in sorted(self.votes.items()))


@dataclass(slots=True)
class SetResult(QuestionResult):
    """Its `votes` are for whole sets, as JSON."""

    options: dict[str, tuple[int, int]] = field(default_factory=dict)
    """By option, how many ticked it and how many were offered it."""
    answers: Counter[str] = field(default_factory=Counter)
    """The votes again, parted by the options that were not offered."""

    @property
    def tied(self) -> bool:
        return any(0 < 2 * ticks == offers for ticks, offers in self.options.values())

    @property
    def overruled(self) -> bool:
        return any(not self.options[option][0] for option in self.label or ())

    def in_words(self) -> str:
        return ", ".join(f"{name} {ticks} of {n}" for name, (ticks, n) in self.options.items() if ticks)


@dataclass(slots=True)
class RuleResult:
    rows: list[int] = field(default_factory=list)
    """The places of the item's answers in the round's `Answers`."""
    questions: dict[str, QuestionResult] = field(default_factory=dict)
    targets: Sequence[dict[str, Any]] = ()
    """For spans: each specific target's stance and evidence, as `span_gold` gives them."""
    carried: list[QuestionResult] = field(default_factory=list)
    """For spans that carry a question: the votes on each passage of the evidence."""
    flagged: str = ""
    hidden: dict[str, QuestionResult] = field(default_factory=dict)
    """The follow-up questions that the rule's gold does not lead to, as those answered who were shown them."""

    def outcome(self, question: str) -> QuestionResult:
        return self.questions.get(question) or self.hidden.get(question) or QuestionResult()


@dataclass
class QuestionGold:
    """One question of a round. Unless its shape says otherwise, it has no gold."""

    answers: Answers
    question: Variable
    rule: Rule
    prefix: str = ""
    """Before the names of its columns in the gold."""
    texts: bool = True
    """Whether the gold may quote the items."""

    column: ClassVar = ""
    """Among the judgments, that of the first question to ask for it. Others get their key, a dot and `suffix`."""
    suffix: ClassVar = "label"
    column_type: ClassVar = "text"

    def settle(self, results: Mapping[str, RuleResult]) -> None:
        """Enter what the rule makes of the answers to it, by item."""

    def columns(self) -> dict[str, str]:
        return {}

    def applies(self, result: RuleResult, decision: Decision | None) -> bool:
        """Whether the item's gold leads to this question. If not, its cells stay empty."""
        if decision:
            return is_shown(self.question.shown_if, decision.labels)
        return self.question.key not in result.hidden

    def cells(self, result: RuleResult, decision: Decision | None, text: str) -> dict[str, Any]:
        """An item's gold in those columns."""
        return {}


class LabelGold(QuestionGold):
    column = "label"

    def settle(self, results: Mapping[str, RuleResult]) -> None:
        from agreement.stats.aggregation import reaches

        question, least, values = self.question, self.rule.min_share, self.answers.values[self.question.key]
        given = self.answers.items, self.answers.annotators, values
        asked, outcomes = stats.Question(question.key, question.level, question.values), {}
        for row in stats.majority_labels(*given, min_share=least):
            result = results[row["item"]]
            votes = Counter([values[place] for place in result.rows if values[place]])
            outcomes[row["item"]] = result.questions[question.key] = QuestionResult(votes, row["label"])
        if question.level != "nominal":
            for row in stats.scale_scores(*given, question=asked):
                outcomes[row["item"]].figures = row
            return
        if self.rule.method == "dawid_skene":
            for row in stats.dawid_skene_labels(*given, question=asked):
                outcome, confidence = outcomes[row["item"]], row["model_confidence"]
                outcome.figures = {"confidence": confidence}
                outcome.label = row["model_label"] if confidence and reaches(confidence, least) else None
        for outcome in outcomes.values():
            if outcome.label is None and outcome.votes:
                outcome.unsettled = TIE if outcome.tied else TOO_FEW

    def columns(self) -> dict[str, str]:
        columns = dict(LABEL_COLUMNS)
        if self.question.level != "nominal":
            columns |= dict.fromkeys(SCALE_FIGURES, "number")
        elif self.rule.method == "dawid_skene":
            columns["confidence"] = "number"
        return {self.prefix + name: type for name, type in columns.items()}

    def cells(self, result: RuleResult, decision: Decision | None, text: str) -> dict[str, Any]:
        outcome = result.outcome(self.question.key)
        label = decision.labels.get(self.question.key) if decision else outcome.label
        judgments = outcome.votes.total()
        cells = {name: value for name, value in outcome.figures.items() if name != "item"}
        cells |= {"label": label, "judgments": judgments, "tied": outcome.tied}
        if decision:
            cells["confidence"] = None
        if label and isinstance(label, str):
            votes = outcome.votes[label]
            cells |= {"votes": votes, "share": votes / judgments if judgments else None}
        return {self.prefix + name: value for name, value in cells.items()} if self.prefix else cells


class SpanGold(QuestionGold):
    column = column_type = "spans"

    def settle(self, results: Mapping[str, RuleResult]) -> None:
        answers, main = self.answers, labelled(self.answers.variables)[0]
        given = answers.items, answers.annotators, answers.values[main.key], answers.spans
        for gold in stats.span_gold(*given, min_share=self.rule.min_share):
            result = results[gold["item"]]
            for one in gold["span_targets"]:
                said = Counter(stances_of(answers.spans[row]).get(one["target"], "") for row in result.rows)
                one["tied"] = QuestionResult(said).tied
            result.targets = gold["span_targets"]
            if self.question.carried:
                self._settle_carried(result)
        # Apart, because a curator may keep a flagged item, which then needs its targets.
        if any(answers.flags):
            for gold in stats.span_gold(*given, answers.flags):
                results[gold["item"]].flagged = gold["excluded"] or ""

    def _settle_carried(self, result: RuleResult) -> None:
        from agreement.stats.aggregation import reaches

        marked = [self.answers.spans[row] for row in result.rows]
        for one in result.targets:
            for place in one["evidence"]:
                if not (votes := answers_on(place, one["target"], marked)):
                    continue
                outcome, [(answer, most)] = QuestionResult(votes), votes.most_common(1)
                if outcome.tied or not reaches(most / votes.total(), self.rule.min_share):
                    outcome.unsettled = TIE if outcome.tied else TOO_FEW
                place["answer"] = None if outcome.unsettled else answer
                result.carried.append(outcome)

    def columns(self) -> dict[str, str]:
        return {"targets": "targets", "spans": column_type(self.question)}

    def cells(self, result: RuleResult, decision: Decision | None, text: str) -> dict[str, Any]:
        if decision is None:
            spans = evidence_spans(result.targets, text)
            targets = [
                {key: one[key] for key in ("target", "stance", "votes", "share")} for one in result.targets
            ]
        else:
            spans, said = decision.spans or [], [stances_of(self.answers.spans[row]) for row in result.rows]
            targets = []
            for target, stance in map(itemgetter("target", "stance"), decision.targets or []):
                given = Counter(one.get(target) for one in said)
                votes = given[stance] if stance else max(given.values(), default=0)
                share = votes / len(said) if said else None
                targets.append({"target": target, "stance": stance, "votes": votes, "share": share})
        return {"targets": targets, "spans": [released_span(span, self.texts) for span in spans]}


class SetGold(QuestionGold):
    column = suffix = "labels"
    column_type = "texts"

    def settle(self, results: Mapping[str, RuleResult]) -> None:
        answers, question = self.answers, self.question
        cells = answers.values[question.key]
        ticked, lacking = sets_in(cells)
        for row in stats.majority_sets(
            answers.items,
            answers.annotators,
            ticked,
            question=set_question(question, self.rule.min_share),
            not_offered=lacking,
            dawid_skene=self.rule.method == "dawid_skene",
        ):
            result = results[row["item"]]
            given = [cells[place] for place in result.rows if cells[place]]
            ticks = Counter(option for cell in given for option in ticks_in(cell).ticked)
            gaps = Counter(option for cell in given for option in ticks_in(cell).not_offered)
            result.questions[question.key] = SetResult(
                Counter(map(as_given, given)),
                row["labels"],
                row["unsettled"] or "",
                {"undecided": row["undecided"]},
                {option: (ticks[option], len(given) - gaps[option]) for option in question.values},
                Counter(given),
            )

    def columns(self) -> dict[str, str]:
        columns = {"labels": "texts", "judgments": "integer", "tied": "boolean", "undecided": "texts"}
        columns |= {f"share:{option}": "number" for option in self.question.values}
        return {self.prefix + name: type for name, type in columns.items()}

    def cells(self, result: RuleResult, decision: Decision | None, text: str) -> dict[str, Any]:
        outcome = result.outcome(self.question.key)
        options = outcome.options if isinstance(outcome, SetResult) else {}
        labels, undecided = outcome.label, outcome.figures.get("undecided", [])
        if decision:
            # A decision may be older than an option, and then says as little of it as the answers do.
            labels = decision.labels.get(self.question.key)
            unasked = [name for name, (_, offers) in options.items() if outcome.votes and not offers]
            undecided = [name for name in unasked if name not in (labels or ())]
        cells: dict[str, Any] = {"labels": labels, "judgments": outcome.votes.total(), "tied": outcome.tied}
        cells |= {"undecided": undecided}
        cells |= {f"share:{name}": ticks / offers for name, (ticks, offers) in options.items() if offers}
        return {self.prefix + name: value for name, value in cells.items()}


class VoteGold(QuestionGold):
    column = "label"


class FlagGold(QuestionGold):
    column, column_type = "flags", "texts"


class TextGold(QuestionGold):
    suffix = "text"


GOLD = {
    Shape.LABELS: LabelGold,
    Shape.SETS: SetGold,
    Shape.VOTES: VoteGold,
    Shape.CHOICES: QuestionGold,
    Shape.SPANS: SpanGold,
    Shape.FLAGS: FlagGold,
    Shape.TEXTS: TextGold,
}


def column_type(question: Variable) -> str:
    """Of its column among the judgments."""
    return "answered_spans" if question.carried else GOLD[question.shape].column_type


def labelled(variables: Iterable[Variable]) -> list[Variable]:
    """The questions that have a right answer, the main one first."""
    return [variable for variable in variables if variable.shape.traits.has_gold]


def questions_with_gold(answers: Answers, rule: Rule, texts: bool = True) -> list[QuestionGold]:
    """The labelled ones, and with them the first that has the round's own shape."""
    labels = labelled(answers.variables)
    own = [one for one in answers.asked(answers.shape)[:1] if labels and one not in labels]
    return [
        GOLD[one.shape](answers, one, rule, f"{one.key}." if one in labels[1:] else "", texts)
        for one in labels + own
    ]
