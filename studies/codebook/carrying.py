"""Carrying a value from an earlier codebook version into today's labels."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from studies.codebook.versions import as_of_version
from studies.errors import Refusal
from studies.kinds import ShownItem, Value
from studies.kinds.follow_ups import without_hidden
from studies.kinds.labels import SPANS, LabelList
from studies.kinds.questions import Multiple
from studies.languages.phrases import phrase
from studies.models import Round

SPAN_IDENTITY = ("start", "end", "target", "stance")


class Carried(NamedTuple):
    value: Value
    losses: list[str]
    """Why the value no longer says all that it did, or is no longer a valid answer."""


class Given(NamedTuple):
    """An answer to store."""

    value: Value | None
    original: Value | None
    """As it was given."""
    version: int


class Merge:
    """Labels of one question become one. `after` is the round as it then is."""

    def __init__(self, after: Round, question: str, labels: Sequence[str], into: str) -> None:
        self.after, self.question, self.into = after, question, into
        self.new: Mapping[str, str] = dict.fromkeys(labels, into)
        self.list: LabelList = after.label_lists[question]
        self._variables = after.variables

    def touches(self, value: Value | None) -> bool:
        return any(label in self.new for label in self.list.used_in(value or {}))

    def carry(self, value: Value) -> Carried:
        if not self.touches(value):
            return Carried(value, [])
        losses: list[str] = []
        value = self.list.relabel(value, self.new)
        if self.list.in_spans:
            spans = [self._tidy(span, self.list.in_spans, losses) for span in value[SPANS]]
            value[SPANS] = _distinct(spans, losses)
        else:
            value = self._tidy(value, self.question, losses)
        shown = without_hidden(self._variables, value)
        losses += (
            f"an answer to “{key}”, which would no longer be asked"
            for key in value
            if key not in shown and value[key] is not None
        )
        return Carried(shown, losses)

    def label(self, label: Any) -> Any:
        """The same for what stands apart from an answer: a label, or a list of labels or of such lists."""
        if not isinstance(label, list):
            return self.new.get(str(label), label)
        carried = list(map(self.label, label))
        distinct = [one for place, one in enumerate(carried) if one not in carried[:place]]
        in_order = isinstance(self.list.question, Multiple) and all(one in self.list.keys for one in distinct)
        return sorted(distinct, key=self.list.keys.index) if in_order else distinct

    def _tidy(self, holder: Value, key: str, losses: list[str]) -> Value:
        if not isinstance(ticked := holder.get(key), list):
            return holder
        if not isinstance(question := self.list.question, Multiple):
            return holder | {key: sorted(set(ticked))}
        options = [option for option in question.options if option.key in ticked]
        combined = [option for option in options if not option.exclusive]
        if alone := next((one for one in options if one.exclusive and len(options) > 1), None):
            losses.append(f"“{alone.key}” beside another option, though it stands alone")
            options = combined or options[:1]
        elif 0 < len(combined) < question.min:
            losses.append(f"fewer than the {question.min} options that must be ticked")
        return holder | {key: [option.key for option in options]}


def _distinct(spans: list[Value], losses: list[str]) -> list[Value]:
    kept: dict[tuple[Any, ...], Value] = {}
    for span in spans:
        if kept.setdefault(tuple(span[key] for key in SPAN_IDENTITY), span) != span:
            losses.append("one passage marked twice for the same target, with different answers")
    return list(kept.values())


def losses_in_words(losses: Counter[str], what: str) -> Iterator[str]:
    for loss, count in losses.most_common():
        yield f"{count:,} {what}{'s' * (count != 1)} would be left with {loss}."


def read_given(round: Round, items: Sequence[ShownItem], value: Value | None, version: int | None) -> Given:
    """Check a value against the codebook that its screen had, and put it into today's labels.

    Without a version, it is of the latest one that it fits. A merge is refused if it would lose stored answers, but
    cannot know of those in outboxes. Such an answer keeps as much as fits, and its original keeps the rest.
    """
    latest = round.codebook_version
    if version is not None and version > latest:
        version = None  # The database was restored from before that version.
    if value is None:
        return Given(None, None, version or latest)
    try:
        return _under(round, items, value, version or latest)
    except Refusal:
        for earlier in range(latest - 1, 0, -1) if version is None else ():
            with suppress(Refusal):
                return _under(round, items, value, earlier)
        raise


def _under(round: Round, items: Sequence[ShownItem], value: Value, version: int) -> Given:
    then = round if version == round.codebook_version else as_of_version(round, version)
    original = value = then.kind.validate(then.spec.settings, items, value)
    for labels in then.with_retired:
        if used := labels.retired.intersection(labels.used_in(value)):
            raise Refusal(phrase("labelRetired", label=min(used)))
    if then is not round:
        for later, changes in round.codebooks.filter(version__gt=version).values_list("version", "changes"):
            for one in (one for one in changes if one["change"] == "merged"):
                merge = Merge(as_of_version(round, later), one["question"], one["labels"], one["into"])
                value = merge.carry(value).value
    return Given(value, original, version)
