"""Units with known answers: hidden checks, training and quizzes."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any, NamedTuple

from studies.documents.arrangement import Example
from studies.errors import Refusal
from studies.kinds import ShownItem, Value
from studies.models import Round
from studies.models.study import SHOWN_FIELDS, shown_item
from studies.respondents import Respondent

Expected = dict[str, list[Any]]


class KnownUnit(NamedTuple):
    items: list[ShownItem]
    expected: Expected
    """For each key of the answer that counts, the values that are right."""


def known_unit(round: Round, example: Example, name: str) -> KnownUnit:
    """The example with its items and its checked expectation. `name`, such as “Check 2”, is for messages."""
    if not example.expected:
        raise Refusal(f"{name} has no expected answer.")
    try:
        items = _study_items(round, example.items) or _disguised(
            round, example, Random(f"{round.seed}|{name}")
        )
        kind, settings = round.kind, round.spec.settings
        if len(sizes := {len(unit) for unit in kind.plan(settings, items, Random(0))}) != 1 or sizes != {
            len(items)
        }:
            raise Refusal(f"Its {len(items)} items do not make one unit of this round.")
        if ignored := example.expected.keys() - kind.gist(settings, example.expected).keys():
            raise Refusal(f"“{min(ignored)}” cannot be expected, since people rarely give it exactly alike.")
        expected = {
            key: [
                _as_answered(round, items, key, value)
                for value in (values if isinstance(values, list) else [values])
            ]
            for key, values in example.expected.items()
        }
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None
    return KnownUnit(items, expected)


def meets(expected: Mapping[str, Sequence[Any]], value: Value | None) -> bool:
    return value is not None and all(value.get(key) in allowed for key, allowed in expected.items())


def _study_items(round: Round, keys: list[str]) -> list[ShownItem]:
    rows = round.study.items.filter(key__in=keys).values_list(*SHOWN_FIELDS)
    found = {row[0]: shown_item(*row) for row in rows}
    for key in keys:
        if key not in found:
            raise Refusal(f"The study has no item “{key}”.")
    return [found[key] for key in keys]


def _disguised(round: Round, example: Example, rng: Random) -> list[ShownItem]:
    """The example's texts under ids and fields that look like those of the study's own items."""
    row = round.study.items.values_list(*SHOWN_FIELDS).first()
    model = shown_item(*row) if row else ShownItem(id="1000", text="")
    if example.target:
        model["target"] = example.target
    texts = [{"text": text} for text in example.texts]
    if "text2" in model and len(texts) == 2:
        texts = [dict(zip(("text", "text2"), example.texts, strict=True))]
    else:
        model.pop("text2", None)
    items: list[ShownItem] = []
    for fields in texts:
        key = _lookalike(model["id"], rng)
        while round.study.items.filter(key=key).exists() or any(item["id"] == key for item in items):
            key = _lookalike(key + rng.choice(digits) * (rng.random() < 0.2), rng)
        items.append({**model, **fields, "id": key})  # type: ignore[typeddict-item]
    return items


def _lookalike(key: str, rng: Random) -> str:
    """The same pattern with other digits or, if it has none, other letters."""
    alphabets = [digits] if set(key) & set(digits) else [ascii_lowercase, ascii_uppercase]
    return "".join(
        next((rng.choice(alphabet) for alphabet in alphabets if sign in alphabet), sign) for sign in key
    )


def _as_answered(round: Round, items: list[ShownItem], key: str, written: Any) -> Any:
    """An expected value as an answer would hold it. YAML leaves `true` and `3` strings, and a text names its item."""
    readings = [next((item["id"] for item in items if item["text"] == written), written)]
    if isinstance(written, str):
        with suppress(ValueError):
            readings.append(json.loads(written.lower()))
    else:
        readings.append(json.dumps(written))
    kind, settings, refusals = round.kind, round.spec.settings, []
    for reading in readings:
        # The rest of the answer is simulated, more than once in case it happens to clash with this part.
        for seed in range(20):
            rest = kind.simulate(settings, items, Respondent(Random(seed), care=0))
            try:
                return kind.validate(settings, items, {**rest, key: reading})[key]
            except Refusal as refusal:
                refusals.append(refusal)
    raise refusals[0]
