"""One item as a curator sees it: what was said, what the rule makes of it, and what was decided."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from agreement.analysis import Answers, Json
from agreement.rounds import collect_answers, variables_of
from gold.curation.queue import Queue, has_right_answers, why_unsettled
from gold.curation.rules import apply_rule, basis_of, evidence_spans, labelled, span_identity
from gold.models import Decision
from gold.options import Rule
from gold.releases.judgments import released_span
from studies.errors import Missing
from studies.kinds import Shape, ShownItem, Variable
from studies.models import Round
from studies.models.study import SHOWN_FIELDS, shown_item
from studies.observations import counted_answers, flattened


@dataclass
class Version:
    """An answer, with all who gave exactly that one. The rule's proposal has no annotators."""

    annotators: list[str]
    labels: dict[str, str | None]
    spans: list[Json]
    flags: list[str]


@dataclass
class Case:
    item: ShownItem
    questions: list[Variable]
    span_targets: Variable | None
    answers: list[Version]
    """The most frequent first."""
    proposal: Version | None
    """None while the rule leaves something unsettled."""
    unsettled: str
    basis: str
    history: list[Decision]
    """The latest first."""

    @property
    def revision(self) -> int:
        return self.history[0].revision if self.history else 0

    @property
    def decision(self) -> Decision | None:
        return self.history[0] if self.history and self.history[0].action != Decision.Action.REOPEN else None

    @property
    def only_targets_differ(self) -> bool:
        return len(self.answers) > 1 and all(one.labels == self.answers[0].labels for one in self.answers)

    @property
    def outdated(self) -> bool:
        return self.decision is not None and self.decision.basis != self.basis


def open_case(round: Round, key: str, queue: Queue) -> Case:
    item, variables = _item_of(round, key), variables_of(round)
    history = list(round.decisions.filter(item=key).order_by("-revision"))
    if not has_right_answers(round):
        return Case(item, [], None, [], None, "", "", history)
    given = counted_answers(round).filter(assignment__unit__in=list(round.units.filter(items=[key])))
    answers = collect_answers(round, flattened(round, given))
    rows = range(len(answers.items))
    proposal, unsettled = None, "unanswered"
    # One item is too little to fit the model, so its labels come from the queue.
    by_model = queue.rule.method == "dawid_skene"
    if ruling := apply_rule(answers, Rule(min_share=queue.rule.min_share)).get(key):
        labels, unsettled = {name: one.label for name, one in ruling.questions.items()}, why_unsettled(ruling)
        if by_model and key in queue.disputes:
            labels, unsettled = queue.disputes[key].labels, queue.disputes[key].unsettled
        if not unsettled:
            proposal = Version([], labels, evidence_spans(ruling.targets, item["text"]), [])
    targets = next((one for one in variables if one.shape == Shape.SPANS), None)
    basis = basis_of(answers, rows)
    return Case(item, labelled(variables), targets, _versions(answers), proposal, unsettled, basis, history)


def _item_of(round: Round, key: str) -> ShownItem:
    own = {item["id"]: item for item in round.kind.own_items(round.spec.settings)}
    row = round.study.items.filter(key=key, position__lt=round.items_seen).values_list(*SHOWN_FIELDS).first()
    item = own.get(key) if own else row and shown_item(*row)
    # Looking for an item among tuples would take a pass over them all.
    if not item or (round.kind.shape != Shape.CHOICES and not round.units.filter(items=[key]).exists()):
        raise Missing(f"The round has no item “{key[:200]}”.")
    return item


def _versions(answers: Answers) -> list[Version]:
    versions: dict[str, Version] = {}
    for row, annotator in enumerate(answers.annotators):
        spans = [released_span(span, True) for span in answers.spans[row]] if answers.spans else []
        version = Version(
            [],
            {key: column[row] or None for key, column in answers.values.items()},
            sorted(spans, key=span_identity),
            sorted(answers.flags[row]) if answers.flags else [],
        )
        versions.setdefault(repr(version), version).annotators.append(annotator)
    return sorted(versions.values(), key=lambda version: -len(version.annotators))


def passages(text: str, spans: list[Json]) -> Iterator[tuple[str, str]]:
    """The text in pieces, each with the stance marked on it: none, one, or `mixed`."""
    cuts = sorted({0, len(text), *(span[end] for span in spans for end in ("start", "end"))})
    for start, end in pairwise(cuts):
        stances = {span["stance"] for span in spans if span["start"] <= start and end <= span["end"]}
        yield text[start:end], "mixed" if len(stances) > 1 else "".join(stances)
