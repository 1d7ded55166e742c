"""An answer in the words of the screen, question by question, for pages that show it back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from studies.kinds import Shape, ShownItem, Value, Variable
from studies.kinds.follow_ups import is_shown
from studies.languages.catalogues import Wording
from studies.models import Round

EMPTY = "–"
HEADINGS = {"stance": "stanceHeading", "spans": "marked", "flags": "flags"}
"""The strings that name the questions which a kind asks by itself."""


class AnswerPart(NamedTuple):
    """A label, a tick, a span or a typed text. Equal parts are the same thing said."""

    words: str
    key: str = ""
    quote: str = ""
    place: tuple[int, int] | None = None


@dataclass
class WordedAnswer:
    """To one question."""

    variable: Variable
    heading: str
    parts: list[AnswerPart] = field(default_factory=list)
    absence: str = ""
    """What stands in the place of no parts."""
    asked: bool = True


class AnswerWords:
    def __init__(self, round: Round, wording: Wording) -> None:
        self.round, self.wording, self.variables = round, wording, round.variables
        settings = round.kind.present(round.spec.settings)
        self._texts = {one["key"]: one["text"] for one in settings.get("questions", ())}
        on_spans = (settings.get("span_question") or {}).get("options", ())
        self._span_answers = {option["key"]: option["name"] for option in on_spans}

    def heading(self, variable: Variable, item: ShownItem | None = None) -> str:
        if variable.key not in self._texts and variable.key in HEADINGS:
            return self.wording.say(HEADINGS[variable.key])
        text = self._texts.get(variable.key) or variable.key.replace("_", " ").capitalize()
        target = (item and item.get("target")) or self.round.kind.target(self.round.spec.settings)
        return text.replace("{target}", target or "…")

    def name(self, variable: Variable, value: str) -> str:
        if variable.shape.traits.is_own_view:
            return self.wording.say(value)
        return self.wording.option_name(value, variable.names_by_value.get(value, value))

    def of(self, items: Sequence[ShownItem], value: Value, version: int) -> list[WordedAnswer]:
        """`version` is that of the codebook under which it was given."""
        rows = self.round.kind.flatten(self.round.spec.settings, [item["id"] for item in items], value)
        declined = [key for key, given in value.items() if given is None]
        return self.of_rows(items, rows, version, declined)

    def of_rows(
        self,
        items: Sequence[ShownItem],
        rows: Iterable[tuple[str, str, Any]],
        version: int,
        declined: Collection[str] = (),
    ) -> list[WordedAnswer]:
        given = defaultdict[str, list[tuple[str, Any]]](list)
        for item, question, said in rows:
            given[question].append((item, said))
        first = {question: said[0][1] for question, said in given.items()}
        texts = {item["id"]: item["text"] for item in items} if len(items) > 1 else {}
        answers = []
        for variable in self.variables:
            parts = [
                part for row in given.get(variable.key, ()) for part in self._parts(variable, *row, texts)
            ]
            answer = WordedAnswer(variable, self.heading(variable, items[0]), parts)
            if variable.key not in first:
                answer.asked = version >= variable.first_version and is_shown(variable.shown_if, first)
            if not answer.asked:
                answer.absence = self.wording.say("notAsked")
            elif variable.key in declined:
                answer.absence = self.wording.say("decline")
            elif not parts:
                answer.absence = self.wording.say("nothingTicked") if variable.key in first else EMPTY
            answers.append(answer)
        return answers

    def _parts(
        self, variable: Variable, item: str, said: Any, texts: Mapping[str, str]
    ) -> Iterator[AnswerPart]:
        if variable.shape == Shape.SETS:
            yield from (AnswerPart(self.name(variable, key), key) for key in said)
        elif variable.shape == Shape.SPANS:
            yield self._span(variable, said)
        elif variable.shape.traits.is_free_text:
            yield AnswerPart(said)
        elif said != "":
            yield AnswerPart(self.name(variable, said), said, texts.get(item, ""))

    def _span(self, variable: Variable, span: Mapping[str, Any]) -> AnswerPart:
        stances = (self.wording.option_name(one, one.capitalize()) for one in span["stance"].split("+"))
        words = [self.name(variable, span["target"]), *stances]
        if answer := span.get("answer"):
            words.append(self.wording.option_name(answer, self._span_answers.get(answer, answer)))
        return AnswerPart(", ".join(words), span["stance"], span["quote"], (span["start"], span["end"]))
