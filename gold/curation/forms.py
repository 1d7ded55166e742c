"""What a curator decides about an item, and the rule that settles the rest."""

import json
import re
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.text import capfirst

from gold.curation.actions import CuratorChoice
from gold.curation.cases import Case, Version
from gold.curation.display import named_span, value_names
from gold.models import Decision
from gold.options import Rule
from gold.shapes import Label, SetResult
from gold.spans import answers_on, span_identity, stances_of
from studies.errors import Refusal
from studies.kinds import Variable
from studies.kinds.follow_ups import without_hidden
from studies.models import Round
from studies.web.forms import IdField
from studies.web.options import BoxesField, MenuField, option

LABEL = "label."


class PlaceForm(forms.Form):
    """Where in the lists the curator is. Ids travel in the address, since a post would change their line breaks."""

    show = forms.CharField(required=False)
    q = forms.CharField(required=False)
    page = IdField(required=False)
    item = forms.CharField(required=False, strip=False)
    next = forms.CharField(required=False, strip=False)
    last = forms.CharField(required=False, strip=False)


class RuleForm(forms.Form):
    method = option(Rule, "method", "Rule", choices={"majority": "Majority", "dawid_skene": "Dawid–Skene"})
    min_share = option(Rule, "min_share", "Minimum share")


class DecisionForm(forms.Form):
    revision = option(CuratorChoice, "revision", "Revision")
    basis = option(CuratorChoice, "basis", "Basis")
    note = option(CuratorChoice, "note", "Note", {"autocomplete": "off"})
    shared = option(CuratorChoice, "shared", "Show the note to the coders")


class AcceptAnswerForm(DecisionForm):
    annotator = option(CuratorChoice, "annotator", "Annotator", empty_value=None)
    note = option(CuratorChoice, "note", "Note", {"autocomplete": "off", "data-key": "n"})


class ExcludeItemForm(DecisionForm):
    note = option(CuratorChoice, "note", "Note", {"autocomplete": "off", "required": True})


class EditGoldForm(DecisionForm):
    """Gives `labels` by question and `spans`, which are those that were kept and perhaps a new one."""

    span = BoxesField(label="Spans to keep")
    quote = forms.CharField(
        label="Add a span: select its words above, or type them",
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "dir": "auto"}),
    )
    near = forms.IntegerField(required=False, widget=forms.HiddenInput)
    target = MenuField(widget=forms.Select({"aria-label": "The new span’s target"}))
    stance = MenuField(widget=forms.Select({"aria-label": "The new span’s stance"}))
    answer = MenuField(widget=forms.Select({"aria-label": "The new span’s answer"}))
    stay = forms.BooleanField(required=False)

    def __init__(self, round: Round, case: Case, **options: Any) -> None:
        super().__init__(**options)
        self.case, start = case, _start_of_edit(case)
        self.fields["note"].label = "Note on the edit"
        for question in case.questions:
            needed = question is case.questions[0] and not case.spans_alone
            self.fields[LABEL + question.key] = _label_field(question, needed)
            self.initial[LABEL + question.key] = _first_choice(case, start, question.key)
        if case.span_targets:
            stances = round.kind.present(round.spec.settings).get("span_labels", [])
            self.initial["span"] = list(map(_span_key, _spans_to_keep(case, start)))
            self.fields["target"].widget.choices = value_names(case.span_targets)
            self.fields["stance"].widget.choices = {one["key"]: capfirst(one["key"]) for one in stances}
            if carried := case.span_targets.carried:
                self.fields["answer"].widget.choices = value_names(carried)
            self.fields["span"].widget.choices = {
                _span_key(span): _span_label(named_span(case, span)) for span in _span_choices(case, start)
            }

    @property
    def questions(self) -> list[tuple[forms.BoundField, str]]:
        """Each with its rules as JSON, by which the page hides a follow-up and keeps an exclusive option alone."""
        return [
            (self[LABEL + one.key], json.dumps({"key": one.key, "if": one.shown_if, "alone": one.exclusive}))
            for one in self.case.questions
        ]

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        given = {one.key: fields.get(LABEL + one.key) or self._if_blank(one) for one in self.case.questions}
        labels = dict.fromkeys(given) | without_hidden(self.case.questions, given)
        try:
            spans = self._spans(fields) if self.case.span_targets and not self.errors else None
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        kept = {name: fields.get(name) for name in (*DecisionForm.base_fields, "stay")}
        return kept | {"labels": labels, "spans": spans}

    def _if_blank(self, question: Variable) -> list[str] | None:
        """No tick is an empty set where that can be an answer, unless the question has none at all."""
        answered = self.case.ruling.outcome(question.key).votes or question is self.case.questions[0]
        return [] if question.shape.traits.is_set and not question.fewest and answered else None

    def _spans(self, fields: dict[str, Any]) -> list[dict[str, Any]]:
        text = self.case.item["text"]
        spans = [_span_of(key, text) for key in fields["span"]]
        if fields["quote"]:
            added = _span_at(text, fields["quote"], fields["near"])
            added |= {key: fields[key] for key in ("target", "stance")}
            added |= {"answer": fields["answer"]} if fields["answer"] else {}
            spans += [added] * (added not in spans)
        return spans


def _first_choice(case: Case, start: Version, question: str) -> Label | None:
    """A disputed set starts with the options that most ticked."""
    outcome = case.ruling.outcome(question)
    if start.labels.get(question) is None and start is case.ruled and isinstance(outcome, SetResult):
        return [option for option, (ticks, offers) in outcome.options.items() if 2 * ticks > offers]
    return (case.if_shown | start.labels).get(question)


def _label_field(question: Variable, needed: bool) -> forms.Field:
    label = capfirst(question.key)
    if question.shape.traits.is_set:
        return BoxesField(label=label, choices=value_names(question))
    if not question.values:
        widget = forms.TextInput({"class": "narrow", "autocomplete": "off"})
        return forms.CharField(label=label, required=False, widget=widget)
    choices = value_names(question) | ({} if needed else {"": "Left empty"})
    return MenuField(label=label, choices=choices, widget=forms.RadioSelect({"required": needed}))


def _span_at(text: str, quote: str, near: int | None) -> dict[str, Any]:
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


def _span_label(span: dict[str, Any]) -> str:
    about = ", ".join(span[key] for key in ("name", "stance", "answer_name") if key in span)
    return format_html('<q dir="auto">{}</q> <span class="muted">{}</span>', span["quote"], about)


def _span_key(span: dict[str, Any]) -> str:
    return json.dumps(span_identity(span))


def _span_of(key: str, text: str) -> dict[str, Any]:
    """From its key alone, since the rule that offered it may have changed. The round's kind checks it."""
    try:
        start, end, target, stance, *answer = json.loads(key)
        span = {"start": start, "end": end, "quote": text[start:end], "target": target, "stance": stance}
        return span | {"answer": answer[0]} if answer else span
    except (TypeError, ValueError, RecursionError):
        raise Refusal("A span to keep cannot be read. Reload the page and try again.") from None


def _start_of_edit(case: Case) -> Version:
    earlier = case.decision or case.sent_back
    if earlier is None or earlier.action == Decision.Action.EXCLUDE:
        return case.ruled
    if case.decision:
        return Version.of(earlier)
    return replace(
        case.ruled if earlier.spans is None else Version.of(earlier),
        labels=case.ruled.labels | earlier.labels,
    )


def _spans_to_keep(case: Case, start: Version) -> list[dict[str, Any]]:
    """Those that an edit starts with, so that saving it loses no target that was settled."""
    spans = list(filter(_could_be_marked, start.spans))
    # Where only the answer is unsettled, the passage stays, with one of the leading answers.
    for span in start.spans:
        if "+" not in span["stance"] and span.get("answer", "") is None:
            votes = answers_on(span, span["target"], [one.spans for one in case.answers])
            spans += [span | {"answer": answer} for answer, _ in votes.most_common(1)]
    marked = stances_of(spans)
    for one in start.targets:
        if (target := one["target"]) not in marked:
            agreeing = (answer.spans for answer in case.answers if one in answer.targets)
            spans += [span for span in next(agreeing, []) if span["target"] == target]
    if start.spans is case.ruled.spans and case.answers:
        unanimous = [span for span in case.answers[0].spans if all(span in one.spans for one in case.answers)]
        spans += [span for span in unanimous if not any(_covers(kept, span) for kept in spans)]
    return spans


def _covers(outer: dict[str, Any], inner: dict[str, Any]) -> bool:
    alike = all(outer[key] == inner[key] for key in ("target", "stance"))
    return alike and outer["start"] <= inner["start"] and inner["end"] <= outer["end"]


def _could_be_marked(span: dict[str, Any]) -> bool:
    """Not so a passage on which the majority took both stances, or gave no one answer."""
    return "+" not in span["stance"] and span.get("answer", "") is not None


def _span_choices(case: Case, start: Version) -> list[dict[str, Any]]:
    offered = [span for one in (*case.answers, case.ruled, start) for span in one.spans]
    if case.span_targets and (carried := case.span_targets.carried):
        offered += [
            span | {"answer": answer}
            for span in (*case.ruled.spans, *start.spans)
            for answer in carried.values
        ]
    spans = {_span_key(span): span for span in filter(_could_be_marked, offered)}
    return sorted(spans.values(), key=span_identity)
