"""Where a round's labels stand in its settings, and in its answers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from studies.documents.options import Option
from studies.documents.section import Path, Section
from studies.kinds import Kind, Value
from studies.kinds.questions import BaseQuestion

SPANS = "spans"
IN_SPANS = {SPANS: "target", "span_question": "answer"}


class LabelList(NamedTuple):
    """The options of one question."""

    key: str
    path: Path
    """From the settings to the list."""
    options: Sequence[Option]
    question: BaseQuestion | None = None
    """None for those that the kind asks itself."""
    in_spans: str = ""
    """If each span has one of these labels: under which key."""

    @property
    def keys(self) -> list[str]:
        return [option.key for option in self.options]

    @property
    def retired(self) -> set[str]:
        return {option.key for option in self.options if option.retired}

    @property
    def title(self) -> str:
        """What researchers read."""
        if self.question:
            return self.question.present()["text"]
        return "Span targets" if self.key == SPANS else self.key.replace("_", " ").capitalize()

    def used_in(self, value: Value) -> list[Any]:
        if self.in_spans:
            return [one for span in value.get(SPANS) or () for one in _listed(span.get(self.in_spans))]
        return _listed(value.get(self.key))

    def relabel(self, value: Value, new: Mapping[str, str]) -> Value:
        """With each of these labels replaced. A set may then hold one twice."""
        if self.in_spans and value.get(SPANS):
            return value | {SPANS: [_relabelled(span, self.in_spans, new) for span in value[SPANS]]}
        return value if self.in_spans else _relabelled(value, self.key, new)

    def without(self, value: Value, gone: Collection[str]) -> Value:
        """What is left without these labels, which need not be a whole answer."""
        if self.key == SPANS and self.in_spans:
            kept = [span for span in value.get(SPANS, ()) if span[self.in_spans] not in gone]
            return value | {SPANS: kept}
        if self.in_spans:
            return value | {SPANS: [_without(span, self.in_spans, gone) for span in value.get(SPANS, ())]}
        return _without(value, self.key, gone)


def questions_in(settings: Section) -> Iterator[tuple[str, int, BaseQuestion]]:
    """Each question that the researcher has written, after the field that lists it and its place there."""
    for field, listed in settings:
        for index, entry in enumerate(listed if isinstance(listed, list) else ()):
            if isinstance(entry, BaseQuestion):
                yield field, index, entry


def label_lists(kind: Kind[Any], settings: Section) -> dict[str, LabelList]:
    """By question, the kind's own first."""
    found = {
        key: LabelList(key, (*holders, field), getattr(holder, field), None, IN_SPANS.get(key, ""))
        for key, (*holders, field) in kind.label_fields.items()
        if (holder := reduce(getattr, holders, settings)) is not None
    }
    for field, index, question in questions_in(settings):
        if options := getattr(question, "options", None):
            found[question.key] = LabelList(question.key, (field, index, "options"), options, question)
    return found


def without_retired(lists: Collection[LabelList], value: Value) -> Value:
    """An earlier answer as today's screen can show it."""
    for one in lists:
        if retired := one.retired:
            value = one.without(value, retired)
    return value


def as_offered(part: Any) -> Any:
    """The settings, or a part of them, without retired options."""
    if isinstance(part, Section):
        return part.model_copy(update={field: as_offered(inner) for field, inner in part})
    if isinstance(part, list):
        return [as_offered(one) for one in part if not (isinstance(one, Option) and one.retired)]
    return part


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [] if given is None else [given]


def _relabelled(holder: Value, key: str, new: Mapping[str, str]) -> Value:
    if isinstance(given := holder.get(key), list):
        return holder | {key: [new.get(one, one) for one in given]}
    return holder | {key: new[given]} if isinstance(given, str) and given in new else holder


def _without(holder: Value, key: str, gone: Collection[str]) -> Value:
    if isinstance(given := holder.get(key), list):
        return holder | {key: [one for one in given if one not in gone]}
    return {name: one for name, one in holder.items() if name != key or one not in gone}
