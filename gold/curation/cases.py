"""One item as a curator sees it: what was said, what the rule makes of it, and what was decided."""

from dataclasses import dataclass, field
from typing import Any

from agreement.analysis.answers import Answers
from agreement.analysis.sets import ticks_in
from agreement.reports.rounds import collect_answers
from gold.curation.disputes import why_unsettled
from gold.curation.queue import Queue, has_right_answers, writes_about_items
from gold.curation.rules import apply_rule, basis_of, digest
from gold.models import Decision
from gold.options import Rule
from gold.shapes import TIE, TOO_FEW, Label, RuleResult, labelled
from gold.spans import evidence_spans, released_span, span_identity, targets_of
from studies.errors import Missing
from studies.items.selection import select_items
from studies.kinds import ShownItem, Variable
from studies.models import Round
from studies.observations import counted_answers, counted_later_answers, flattened


@dataclass
class Version:
    """An answer, with all who gave exactly that one. The rule's proposal has no annotators."""

    annotators: list[str] = field(default_factory=list)
    labels: dict[str, Label | None] = field(default_factory=dict)
    spans: list[dict[str, Any]] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    targets: list[dict[str, Any]] = field(default_factory=list)
    """Each `target` with its `stance`. The rule may leave that None, or find no span for it."""

    @classmethod
    def of(cls, decision: Decision) -> "Version":
        return cls([], decision.labels, decision.spans or [], [], decision.targets or [])


@dataclass
class Writing:
    annotator: str
    question: str
    text: str


@dataclass
class Case:
    item: ShownItem
    questions: list[Variable]
    span_targets: Variable | None
    answers: list[Version]
    """The most frequent first."""
    ruled: Version
    """As much as the rule settles."""
    unsettled: str
    answers_basis: str
    history: list[Decision]
    """The latest first."""
    ruling: RuleResult = field(default_factory=RuleResult)
    written: list[Writing] = field(default_factory=list)
    """In a round of text alone."""

    @property
    def if_shown(self) -> dict[str, Label | None]:
        """The majorities on follow-up questions, for a decision that leads to them though the rule does not."""
        return {key: outcome.label for key, outcome in self.ruling.hidden.items()}

    discussed: bool = False
    later: int = 0
    """How many of its answers were given or changed after it was opened for discussion."""

    @property
    def proposal(self) -> Version | None:
        return self.ruled if self.questions and not self.unsettled else None

    @property
    def basis(self) -> str:
        """What the curator is shown: a digest of the answers and, after a dot, one of what the rule gives."""
        ruled = [sorted(self.ruled.labels.items()), self.ruled.spans, self.ruled.targets]
        return self.answers_basis and f"{self.answers_basis}.{digest(ruled)[:16]}"

    @property
    def sent_back(self) -> Decision | None:
        """The decision that an upgrade took back, until the item is decided again."""
        return self.history[1] if self.history and self.history[0].sends_back else None

    @property
    def revision(self) -> int:
        return self.history[0].revision if self.history else 0

    @property
    def decision(self) -> Decision | None:
        return self.history[0] if self.history and self.history[0].action != Decision.Action.REOPEN else None

    @property
    def spans_alone(self) -> bool:
        """Whether the answers came from a file that has no overall stance."""
        given = [one.labels.get(question.key) for one in self.answers for question in self.questions[:1]]
        return self.span_targets is not None and bool(given) and not any(given)

    @property
    def only_targets_differ(self) -> bool:
        return len(self.answers) > 1 and all(one.labels == self.answers[0].labels for one in self.answers)

    @property
    def outdated(self) -> bool:
        return self.decision is not None and self.decision.basis != self.answers_basis


def open_case(round: Round, key: str, queue: Queue) -> Case:
    case = _read_case(round, key, queue)
    if units := list(round.discussed_units.filter(items=[key])):
        case.discussed, case.later = (
            True,
            counted_later_answers(round).filter(assignment__unit__in=units).count(),
        )
    return case


def _read_case(round: Round, key: str, queue: Queue) -> Case:
    # Looking for an item among tuples would take a pass over them all.
    units = None if round.kind.shape.traits.compares_items else list(round.units.filter(items=[key]))
    item, variables = _item_of(round, key), round.variables
    if item is None or units == []:
        raise Missing(f"The round has no item “{key[:200]}”.")
    history = list(round.decisions.filter(item=key).order_by("-revision"))
    given = counted_answers(round).filter(assignment__unit__in=units or [])
    if not has_right_answers(round):
        rows = flattened(round, given) if writes_about_items(round) else ()
        written = [Writing(row.annotator, row.question, row.value) for row in rows]
        return Case(item, [], None, [], Version(), "", "", history, written=written)
    answers = collect_answers(round, flattened(round, given))
    questions, basis = labelled(variables), basis_of(answers, range(len(answers.items)))
    targets = next((one for one in variables if one.shape.traits.marks_text), None)
    ruled, unsettled = Version(), "unanswered"
    if ruling := apply_rule(answers, Rule(min_share=queue.rule.min_share)).get(key):
        labels, unsettled = {name: one.label for name, one in ruling.questions.items()}, why_unsettled(ruling)
        # One item is too little to fit the model, so its labels come from the queue.
        if queue.rule.method == "dawid_skene" and (dispute := queue.disputes.get(key)):
            labels, unsettled = dispute.labels, dispute.unsettled
        stances = [{name: one[name] for name in ("target", "stance")} for one in ruling.targets]
        ruled = Version([], labels, evidence_spans(ruling.targets, item["text"]), [], stances)
        unsettled = unsettled or _why_no_label(ruling, labels)
        if not (unsettled or targets) and labels.get(questions[0].key) is None:
            unsettled = "unanswered"
    return Case(
        item, questions, targets, _versions(answers), ruled, unsettled, basis, history, ruling or RuleResult()
    )


def _why_no_label(ruling: RuleResult, labels: dict[str, Label | None]) -> str:
    """A scale has its mean whatever was answered, so the lists call it settled. Yet it may have no label."""
    # The model's labels may hide a question that the majority's would lead to, and then lack its key.
    lacking = (one for key, one in ruling.questions.items() if one.votes and labels.get(key, "") is None)
    return next((TIE if one.tied else TOO_FEW for one in lacking), "")


def _item_of(round: Round, key: str) -> ShownItem | None:
    found = round.kind.own_items(round.spec.settings)
    stored = round.study.items.filter(key=key, position__lt=round.items_seen).first()
    if stored and not found:
        found = select_items(round, stored.position, stored.position + 1)
    return next((one for one in found if one["id"] == key), None)


def _versions(answers: Answers) -> list[Version]:
    versions: dict[str, Version] = {}
    sets = {one.key for one in answers.variables if one.shape.traits.is_set}

    def label(key: str, cell: str) -> Label | None:
        return list(ticks_in(cell).ticked) if cell and key in sets else cell or None

    for row, annotator in enumerate(answers.annotators):
        spans = [released_span(span, True) for span in answers.spans[row]] if answers.spans else []
        version = Version(
            [],
            {key: label(key, column[row]) for key, column in answers.values.items()},
            sorted(spans, key=span_identity),
            sorted(answers.flags[row]) if answers.flags else [],
            targets_of(spans),
        )
        versions.setdefault(repr(version), version).annotators.append(annotator)
    return sorted(versions.values(), key=lambda version: -len(version.annotators))
