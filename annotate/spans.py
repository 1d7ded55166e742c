"""The `spans` kind: an overall stance, and marked passages that each carry a target and a stance."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from annotate.stance import OverallStance
from studies.documents.options import Option, distinct_options, present_options, require_option
from studies.documents.section import Line, editable
from studies.errors import Refusal
from studies.judgments import Judgments
from studies.judgments.cells.spans import POLARITIES, UNSPECIFIED, as_stored, completions
from studies.kinds import Kind, Row, Shape, ShownItem, Value, Variable, require_keys
from studies.kinds.adoption import Adopted, labels_among, options_among, without_further_questions
from studies.kinds.respondents import Respondent

MAX_SPANS = 500
SPAN_KEYS = ("start", "end", "quote", "target", "stance")


class Target(Option):
    set: Line = editable("", "The heading under which this target is listed.")


class SpansSettings(OverallStance):
    targets: Annotated[list[Target], AfterValidator(distinct_options)] = Field(
        min_length=1, max_length=100, description="What a span can be about."
    )
    allow_neutral: bool = Field(False, description="Allow a span to be neutral, besides favor and against.")
    flags: Annotated[list[Option], AfterValidator(distinct_options)] = Field(
        [Option(key="irony", shortcut="i"), Option(key="incomprehensible", shortcut="u")],
        max_length=20,
        description="What can be noted about a whole text.",
    )

    @property
    def span_labels(self) -> list[Option]:
        return [Option(key=key) for key in ("favor", "against", "neutral")[: 3 if self.allow_neutral else 2]]


class Spans(Kind[SpansSettings]):
    name = "spans"
    title = "Spans"
    Settings = SpansSettings
    shape = Shape.SPANS
    reads = "spans"
    shows_thread = True

    def present(self, settings: SpansSettings) -> dict[str, Any]:
        # Labels and flags are live at the same time, so they share one set of keys.
        labels = present_options(settings.labels, reserved=[flag.shortcut for flag in settings.flags])
        taken = [label["shortcut"] for label in labels]
        flags = [
            flag.model_copy(update={"shortcut": ""}) if flag.shortcut in taken else flag
            for flag in settings.flags
        ]
        return {
            **settings.present(),
            "labels": labels,
            "flags": present_options(flags, reserved=taken),
            "targets": present_options(settings.targets, by_initial=False),
            "span_labels": present_options(settings.span_labels),
        }

    def target(self, settings: SpansSettings) -> str:
        return settings.target

    def adopt(self, judgments: Judgments) -> Adopted:
        """A file may lack the overall stance, which then stays blank."""
        stances = {span.stance for spans in judgments.spans for span in spans}
        if odd := sorted(stance for stance in stances if stance.casefold() not in POLARITIES):
            raise Refusal(f"A span's stance is favor, against or neutral, not “{odd[0][:200]}”.")
        values: list[Value] = [
            {"stance": label, "spans": as_stored(spans)}
            for label, spans in zip(judgments.labels, judgments.spans, strict=True)
        ]
        marked = [span for value in values for span in value["spans"]]
        settings = {
            "labels": labels_among(judgments.labels),
            "targets": options_among({span["target"] for span in marked}, "span targets") or [UNSPECIFIED],
            "allow_neutral": any(POLARITIES[stance.casefold()] == "neutral" for stance in stances),
            "flags": [],
        }
        return Adopted(settings, values, completions(judgments.spans) + without_further_questions(judgments))

    def validate(self, settings: SpansSettings, items: Sequence[ShownItem], value: Value) -> Value:
        require_keys(value, ("stance", "spans", "flags"))
        stance = require_option(value.get("stance"), settings.labels, "stance label")
        spans, flags = value.get("spans", []), value.get("flags", [])
        if not isinstance(spans, list) or len(spans) > MAX_SPANS:
            raise Refusal(f"“spans” must be a list of {MAX_SPANS} spans at most.")
        if not isinstance(flags, list):
            raise Refusal("“flags” must be a list.")
        seen = set()
        for span in spans:
            _check_span(settings, items[0]["text"], span)
            if (identity := tuple(span[key] for key in SPAN_KEYS)) in seen:
                raise Refusal(f"The span {span['start']}–{span['end']} is given twice.")
            seen.add(identity)
        raised = sorted({require_option(flag, settings.flags, "flag") for flag in flags})
        return {"stance": stance, "spans": spans, **({"flags": raised} if raised else {})}

    def gist(self, settings: SpansSettings, value: Value) -> Value:
        return {key: value[key] for key in ("stance",) if key in value}

    def variables(self, settings: SpansSettings) -> list[Variable]:
        return [
            settings.variable(),
            Variable.of_options("spans", Shape.SPANS, settings.targets),
            Variable.of_options("flags", Shape.FLAGS, settings.flags),
        ]

    def flatten(self, settings: SpansSettings, ids: Sequence[str], value: Value) -> Iterator[Row]:
        yield ids[0], "stance", value["stance"]
        for span in value["spans"]:
            yield ids[0], "spans", span
        for flag in value.get("flags", ()):
            yield ids[0], "flags", flag

    def simulate(self, settings: SpansSettings, items: Sequence[ShownItem], respondent: Respondent) -> Value:
        item, text = items[0]["id"], items[0]["text"]
        value: Value = {"stance": settings.simulate(item, respondent), "spans": []}
        words = list(re.finditer(r"\w+", text))
        if words and respondent.careful():
            target = respondent.choose(item, "span_target", [target.key for target in settings.targets])
            named = (index for index, word in enumerate(words) if word[0].lower() == target.lower())
            first = next(named, Random(item).randrange(len(words)))
            last = min(first + respondent.rng.choice((1, 2, 2)), len(words) - 1)
            start, end = words[first].start(), words[last].end()
            stance = respondent.choose(item, "span_stance", [label.key for label in settings.span_labels])
            value["spans"].append(
                dict(zip(SPAN_KEYS, (start, end, text[start:end], target, stance), strict=True))
            )
        return value


def _check_span(settings: SpansSettings, text: str, span: Any) -> None:
    require_keys(span, SPAN_KEYS, "span")
    start, end = span.get("start"), span.get("end")
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(text):
        raise Refusal(
            f"A span needs whole-number offsets with 0 ≤ start < end ≤ {len(text)}, the text's length."
        )
    if span.get("quote") != text[start:end]:
        raise Refusal(
            f"The quote “{str(span.get('quote', ''))[:200]}” is not the text from {start} to {end}, which is "
            f"“{text[start:end][:200]}”. Offsets count code points, and the end is exclusive."
        )
    require_option(span.get("target"), settings.targets, "span target")
    require_option(span.get("stance"), settings.span_labels, "span stance")
