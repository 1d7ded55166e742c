"""The `spans` kind: an overall stance, and marked passages that each carry a target and a stance."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Annotated, Any, ClassVar

from django.utils.text import slugify
from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from annotate.adopting import with_further_questions
from annotate.stance import OverallStance, check_further_questions
from studies.documents.options import Option, Options, distinct_options, present_options, require_option
from studies.documents.section import Line, Misfit, Section, editable
from studies.errors import Refusal
from studies.judgments import Judgments
from studies.judgments.cells.spans import POLARITIES, UNSPECIFIED, as_stored, completions
from studies.kinds import Kind, Row, Shape, ShownItem, Value, Variable, questions, require_keys
from studies.kinds.adoption import Adopted, labels_among, options_among
from studies.kinds.questions import Questions
from studies.kinds.respondents import Respondent
from studies.tables import listing

MAX_SPANS = 500
SPAN_KEYS = ("start", "end", "quote", "target", "stance")
OWN_KEYS = ("stance", "spans", "flags")


class Target(Option):
    set: Line = editable("", "The heading under which this target is listed.")


class SpanQuestion(Section):
    """One choice that is made for each span, after its target and its stance."""

    text: Line = editable("", "What participants are asked, such as “Is it said outright?”")
    options: Options = Field(description="What there is to choose from, such as explicit and implicit.")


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
    span_question: SpanQuestion | None = Field(
        None, description="A question that every span answers under its key “answer”."
    )
    questions: Questions = Field(default_factory=list, description="Further questions about the whole text.")

    @field_validator("questions")
    @classmethod
    def follow_the_stance(cls, asked: Questions, info: ValidationInfo) -> Questions:
        for index, question in enumerate(asked):
            if question.key in OWN_KEYS[1:]:
                raise Misfit(f"The key “{question.key}” belongs to the round’s {question.key}.", index, "key")
        return check_further_questions(asked, info)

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
    label_fields: ClassVar = {
        "stance": ("labels",),
        "spans": ("targets",),
        "span_question": ("span_question", "options"),
        "flags": ("flags",),
    }

    def present(self, settings: SpansSettings) -> dict[str, Any]:
        # Labels and flags are live at the same time, so they share one set of keys.
        labels = present_options(settings.labels, reserved=[flag.shortcut for flag in settings.flags])
        taken = [label["shortcut"] for label in labels]
        flags = [
            flag.model_copy(update={"shortcut": ""}) if flag.shortcut in taken else flag
            for flag in settings.flags
        ]
        targets, stances = (
            present_options(settings.targets, by_initial=False),
            present_options(settings.span_labels),
        )
        carried = settings.span_question and {
            "text": settings.span_question.text,
            "options": present_options(
                settings.span_question.options, reserved=[one["shortcut"] for one in targets + stances]
            ),
        }
        return {
            **settings.present(),
            "labels": labels,
            "flags": present_options(flags, reserved=taken),
            "targets": targets,
            "span_labels": stances,
            "span_question": carried,
            "questions": [question.present() for question in settings.questions],
        }

    def target(self, settings: SpansSettings) -> str:
        return settings.target

    def adopt(self, judgments: Judgments) -> Adopted:
        """A file may lack the overall stance, which then stays blank."""
        stances = {span.stance for spans in judgments.spans for span in spans}
        if odd := sorted(stance for stance in stances if stance.casefold() not in POLARITIES):
            raise Refusal(f"A span's stance is favor, against or neutral, not “{odd[0][:200]}”.")
        own = {name: cells for name, cells in judgments.questions.items() if slugify(name) in OWN_KEYS[1:]}
        asked = {name: cells for name, cells in judgments.questions.items() if name not in own}
        further, answers = with_further_questions(
            replace(judgments, questions=asked), "stance", judgments.labels
        )
        values = [
            answer | {"spans": as_stored(spans)}
            for answer, spans in zip(answers, judgments.spans, strict=True)
        ]
        marked = [span for value in values for span in value["spans"]]
        settings = {
            "labels": labels_among(judgments.labels),
            **_question_on(marked),
            "targets": options_among({span["target"] for span in marked}, "span targets") or [UNSPECIFIED],
            "allow_neutral": any(POLARITIES[stance.casefold()] == "neutral" for stance in stances),
            "flags": [],
            "questions": further,
        }
        left_out = [f"Flags are not imported. Left out: {listing(list(own))}."] * bool(own)
        return Adopted(settings, values, completions(judgments.spans) + left_out)

    def validate(self, settings: SpansSettings, items: Sequence[ShownItem], value: Value) -> Value:
        require_keys(value, [*OWN_KEYS, *(question.key for question in settings.questions)])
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
        answers = questions.check_answers(settings.questions, value, stance=stance)
        return {**answers, "spans": spans, **({"flags": raised} if raised else {})}

    def gist(self, settings: SpansSettings, value: Value) -> Value:
        asked = {"stance", *(question.key for question in settings.questions)}
        return questions.without_free_text(
            settings.questions, {key: value[key] for key in value if key in asked}
        )

    def completed(
        self, settings: SpansSettings, items: Sequence[ShownItem], parts: Value, respondent: Respondent
    ) -> Value:
        spans = self.simulate(settings, items, respondent)["spans"]
        asked = settings.with_stance(settings.questions)
        return {"spans": spans, **questions.complete_answers(asked, items[0]["id"], parts, respondent)}

    def variables(self, settings: SpansSettings) -> list[Variable]:
        asked = settings.span_question
        carried = Variable.of_options("answer", Shape.LABELS, asked.options) if asked else None
        return [
            settings.variable(),
            replace(Variable.of_options("spans", Shape.SPANS, settings.targets), carried=carried),
            Variable.of_options("flags", Shape.FLAGS, settings.flags),
            *(question.variable() for question in settings.questions),
        ]

    def flatten(self, settings: SpansSettings, ids: Sequence[str], value: Value) -> Iterator[Row]:
        yield ids[0], "stance", value["stance"]
        for span in value["spans"]:
            yield ids[0], "spans", span
        for flag in value.get("flags", ()):
            yield ids[0], "flags", flag
        yield from questions.flatten_answers(settings.questions, ids[0], value)

    def simulate(self, settings: SpansSettings, items: Sequence[ShownItem], respondent: Respondent) -> Value:
        item, text = items[0]["id"], items[0]["text"]
        overall = settings.simulate(item, respondent)
        value = questions.simulate_answers(settings.questions, item, respondent, stance=overall, spans=[])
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
            if settings.span_question:
                options = [option.key for option in settings.span_question.options]
                value["spans"][0]["answer"] = respondent.choose(item, "span_answer", options)
        return value


def _question_on(spans: Sequence[Value]) -> dict[str, Any]:
    """The setting that a file's spans call for, if they have answers."""
    answers = {span["answer"] for span in spans if "answer" in span}
    return {"span_question": {"options": labels_among(answers)}} if answers else {}


def _check_span(settings: SpansSettings, text: str, span: Any) -> None:
    require_keys(span, (*SPAN_KEYS, "answer") if settings.span_question else SPAN_KEYS, "span")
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
    if settings.span_question:
        require_option(span.get("answer"), settings.span_question.options, "span answer")
