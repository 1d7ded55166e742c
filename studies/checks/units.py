"""Making a unit of an example in the study document, and judging answers by what it expects."""

import json
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from studies.checks.answer_names import worded_texts
from studies.checks.disguise import Disguise
from studies.checks.expected import WORDS, Expected, alternatives, as_given, is_right, require_shown
from studies.errors import Missing, Refusal
from studies.kinds import ShownItem, Value
from studies.kinds.follow_ups import is_among, prerequisites, without_hidden
from studies.kinds.respondents import Respondent
from studies.models import Round
from studies.models.study import SHOWN_FIELDS, shown_item
from studies.schema.arrangement import Check, Example
from studies.schema.study import RoundDocument

PARTS = {
    "checks.units": ("Check", "Check"),
    "training": ("Practice screen", "Training unit"),
    "quiz.units": ("Quiz screen", "Quiz unit"),
}
"""By field: what the builder calls an example, and the seed of its items' ids, which stored answers hold."""

TEXT_ALONE = " In a round of text alone, use practice screens, or attention checks that say what to type."


class KnownUnit(NamedTuple):
    items: list[ShownItem]
    expected: Expected


class Place(NamedTuple):
    """Where an example stands in its round: a key of `PARTS`, and a number from 1."""

    part: str
    number: int

    @property
    def name(self) -> str:
        return f"{PARTS[self.part][0]} {self.number}"

    @property
    def field(self) -> str:
        return f"{self.part}[{self.number - 1}]"

    def example(self, spec: RoundDocument) -> Example:
        holder, _, inner = self.part.partition(".")
        section = getattr(spec, holder)
        examples = getattr(section, inner, []) if inner else section
        if not 0 < self.number <= len(examples):
            raise Missing(f"This round has no {self.name.lower()}.")
        return examples[self.number - 1]


def known_unit(round: Round, place: Place, disguise: Disguise | None = None) -> KnownUnit:
    """The example with its items and its checked expectation."""
    example, items = place.example(round.spec), example_items(round, place, disguise)
    name, field = place.name, f"{place.field}.expected"
    kind, settings, variables = round.kind, round.spec.settings, round.variables
    text_alone, typed = _asks_text_alone(round), dictated(round, example)
    if not example.expected and not (text_alone and place.part == "training"):
        raise Refusal.at(field, f"{name} has no expected answer.{TEXT_ALONE * text_alone}")
    texts = worded_texts(round.spec, example)
    try:
        if ignored := example.expected.keys() - kind.gist(settings, example.expected).keys() - typed:
            message = f"“{min(ignored)}” cannot be expected, since people rarely give it exactly alike."
            raise Refusal(message + TEXT_ALONE * text_alone)
        expected = {
            key: [
                _as_answered(round, items, key, texts.get(value, value) if isinstance(value, str) else value)
                for value in values
            ]
            for key, values in alternatives(variables, example.expected).items()
        }
        if empty := [key for key, values in expected.items() if not values]:
            raise Refusal(f"The list of right answers to “{empty[0]}” is empty.")
        require_shown(variables, expected)
        expected |= {key: [{WORDS: one} for one in expected[key]] for key in typed & expected.keys()}
    except Refusal as refusal:
        raise Refusal.at(field, f"{name}: {refusal}") from None
    return KnownUnit(items, expected)


def dictated(round: Round, example: Example) -> set[str]:
    """The text questions whose words can be expected, since the check says what to type and has nothing else."""
    dictates = isinstance(example, Check) and example.attention and _asks_text_alone(round)
    return {one.key for one in round.variables} if dictates else set()


def _asks_text_alone(round: Round) -> bool:
    return all(one.shape.traits.is_free_text for one in round.variables)


def example_items(round: Round, place: Place, disguise: Disguise | None = None) -> list[ShownItem]:
    """What the example's screen shows."""
    example = place.example(round.spec)
    texts = worded_texts(round.spec, example)
    worded = example.model_copy(update={"texts": [texts[text] for text in example.texts]})
    try:
        items = _study_items(round, example.items) or (disguise or _plain_disguise(round)).items(
            worded, Random(f"{round.seed}|{PARTS[place.part][1]} {place.number}")
        )
        if {len(unit) for unit in round.kind.plan(round.spec.settings, items, Random(0))} != {len(items)}:
            raise Refusal(f"Its {len(items)} items do not make one screen of this round.")
    except Refusal as refusal:
        field = f"{place.field}.{'items' if example.items else 'texts'}"
        raise Refusal.at(field, f"{place.name}: {refusal}") from None
    return items


def reword_checks(round: Round, before: RoundDocument) -> None:
    """Let the attention checks of a round that has opened ask for its buttons by their new names."""
    both = (
        zip(before.checks.units, round.spec.checks.units, strict=True)
        if before.checks and round.spec.checks
        else ()
    )
    for number, (earlier, check) in enumerate(both, 1):
        old, new = worded_texts(before, earlier), worded_texts(round.spec, check)
        if old == new:
            continue
        now = {old[text]: new[text] for text in check.texts}
        for unit in round.units.filter(position=-number):
            for item in unit.own_items or ():
                item.update({key: now.get(item[key], item[key]) for key in ("text", "text2") if key in item})
            unit.save(update_fields=["own_items"])


def right_answer(round: Round, unit: KnownUnit, given: Value | None = None) -> Value:
    """A whole answer that meets the expectation, with as much of the given one as can stay."""
    kind, settings, variables = round.kind, round.spec.settings, round.variables
    follow_ups = [one.key for one in variables if one.shown_if]
    for seed in range(100):
        rest = given if given and seed == 0 else {}
        right = {
            key: rest[key]
            if key in rest and is_right(rest[key], allowed)
            else as_given(allowed[seed % len(allowed)])
            for key, allowed in unit.expected.items()
        }
        made_up = kind.completed(settings, unit.items, right, Respondent(Random(seed), care=0))
        whole = made_up
        if rest:
            # What they answered stays, unless it hides what is expected.
            hiding = {
                key
                for wanted in right
                for key, allowed in prerequisites(variables, wanted)
                if not is_among(rest.get(key), allowed)
            }
            whole = without_hidden(variables, rest | {key: made_up.get(key) for key in hiding} | right)
            if follow_ups:
                whole = kind.completed(settings, unit.items, whole, Respondent(Random(seed), care=0))
        with suppress(Refusal):
            return kind.validate(settings, unit.items, whole)
    raise Refusal("No answer can meet all that is expected at once.")


def _study_items(round: Round, keys: list[str]) -> list[ShownItem]:
    rows = round.study.items_with(keys).values_list(*SHOWN_FIELDS)
    found = {row[0]: shown_item(*row) for row in rows}
    for key in keys:
        if key not in found and round.study.removed_items.filter(key=key).exists():
            raise Refusal(f"The item “{key}” has been removed. Upload it again, or name another.")
        if key not in found:
            raise Refusal(f"The study has no item “{key}”.")
    return [found[key] for key in keys]


def _plain_disguise(round: Round) -> Disguise:
    """For examples that people know to be such. It stays the same when more items are uploaded."""
    return Disguise(
        [shown_item(*row) for row in round.study.items.values_list(*SHOWN_FIELDS)[:1]], lambda keys: ()
    )


def _as_answered(round: Round, items: list[ShownItem], key: str, written: Any) -> Any:
    """An expected value as an answer would hold it. YAML leaves `true` and `3` strings, and a text names its item."""
    readings = [next((item["id"] for item in items if item["text"] == written), written)]
    if isinstance(written, str):
        with suppress(ValueError):
            readings.append(json.loads(written.lower()))
    elif isinstance(written, list):
        readings.append([one if isinstance(one, str) else json.dumps(one) for one in written])
    else:
        readings.append(json.dumps(written))
    kind, settings, refusals = round.kind, round.spec.settings, []
    for reading in readings:
        # The rest of the answer is simulated, more than once in case it happens to clash with this part.
        for seed in range(20):
            whole = kind.completed(settings, items, {key: reading}, Respondent(Random(seed), care=0))
            try:
                if key not in (answer := kind.validate(settings, items, whole)):
                    raise Refusal(f"The expected answer to “{key}” is blank.")
                return answer[key]
            except Refusal as refusal:
                refusals.append(refusal)
    raise refusals[0]
