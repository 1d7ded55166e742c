"""What a new round keeps of the codebook in Standpoint's own files: its rules, and what was on offer when."""

from copy import deepcopy
from typing import Any, NamedTuple

from django.utils import timezone

from studies.codebook.versions import Amendment
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.judgments import MAIN, Judgments
from studies.kinds import kinds
from studies.models import Round
from studies.schema.study import RoundDocument

MOST_VERSIONS = 100
Gaps = frozenset[tuple[str, str]]
"""The options that were not on offer, each after its question's key."""


class Offers(NamedTuple):
    gaps: list[Gaps]
    """For each codebook version. The last has none."""
    versions: list[int]
    """For each judgment."""


def with_rules(spec: RoundDocument, judgments: Judgments) -> RoundDocument:
    """With the limits, exclusive options and conditions that the judgments were given under."""
    if not judgments.rules:
        return spec
    keys, document = _keys(spec, judgments), spec.model_dump(mode="json")
    values = {one.key: one.values for one in kinds()[spec.kind].variables(spec.settings)}
    asked = {one["key"]: one for one in document["settings"].get("questions", ())}
    for name, rules in judgments.rules.items():
        if (question := asked.get(keys.get(name))) is None:
            continue
        if question["type"] == "multiple" and rules.options:
            question |= {"min": rules.fewest, "max": rules.most}
            for option in question["options"]:
                option["exclusive"] = option["key"] in rules.exclusive
        question["show_if"] = {
            keys[earlier]: [value for value in allowed if value in values.get(keys[earlier], ())]
            for earlier, allowed in rules.shown_if.items()
            if earlier in keys
        }
    try:
        return validated(RoundDocument, document)
    except Refusal:
        judgments.warnings.append(
            "The release's limits, exclusive options and conditions do not fit the questions as they were read, "
            "so the round has none."
        )
        return spec


def offers_in(spec: RoundDocument, judgments: Judgments) -> Offers | None:
    """A codebook version for each choice of options that people had, the narrowest first. None if all had all."""
    keys = _keys(spec, judgments)
    asked = (one for one in kinds()[spec.kind].variables(spec.settings) if one.shape.traits.is_set)
    options = {(one.key, value) for one in asked for value in one.values}
    rows = list(zip(*judgments.not_offered.values(), strict=True))
    gaps = {
        row: frozenset(
            (keys[name], option)
            for name, lacking in zip(judgments.not_offered, row, strict=True)
            for option in lacking
            if (keys.get(name), option) in options
        )
        for row in dict.fromkeys(rows)
    }
    ordered = sorted(dict.fromkeys([*gaps.values(), frozenset()]), key=len, reverse=True)
    if len(ordered) > MOST_VERSIONS:
        raise Refusal(
            f"The judgments were given under {len(ordered):,} different choices of options, and a round takes "
            f"{MOST_VERSIONS} at most."
        )
    numbers = {row: ordered.index(own) + 1 for row, own in gaps.items()}
    return Offers(ordered, [numbers[row] for row in rows]) if len(ordered) > 1 else None


def write_versions(round: Round, offers: Offers) -> None:
    """The caller saves the round."""
    unoffered: dict[str, dict[str, list[int]]] = {}
    for version, gaps in enumerate(offers.gaps, 1):
        settings = deepcopy(round.document["settings"])
        for question in settings["questions"]:
            for option in question.get("options", ()):
                if (question["key"], option["key"]) in gaps:
                    option["retired"] = True
                    unoffered.setdefault(question["key"], {}).setdefault(option["key"], []).append(version)
        changes = _changes(offers.gaps[: version - 1], gaps)
        round.codebooks.create(version=version, settings=settings, changes=changes, created=timezone.now())
    round.codebook_version, round.unoffered = len(offers.gaps), unoffered


def _changes(earlier: list[Gaps], gaps: Gaps) -> list[Amendment]:
    if not earlier:
        return []
    never = earlier[0].intersection(*earlier)
    kinds_of_change: dict[Any, Gaps] = {
        "labels_added": never - gaps,
        "restored": earlier[-1] - never - gaps,
        "retired": gaps - earlier[-1],
    }
    return [
        Amendment(
            change=change,
            question=key,
            labels=labels,
            into=None,
            names={"": key} | {one: one for one in labels},
        )
        for change, options in kinds_of_change.items()
        for key in sorted({key for key, _ in options})
        for labels in [sorted(option for question, option in options if question == key)]
    ]


def _keys(spec: RoundDocument, judgments: Judgments) -> dict[str, str]:
    """By its name in the file, each question's key in the round."""
    questions = spec.settings.model_dump(mode="json").get("questions", ())
    keys = {one["text"]: one["key"] for one in questions if one["text"] in judgments.questions}
    variables = kinds()[spec.kind].variables(spec.settings)
    return keys | {MAIN: next(one.key for one in variables if one.key not in keys.values())}
