"""Taking removed items out of the examples and tuples that a round's document names."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import F

from studies.items.removed import RoundRemoval
from studies.models import Round, Unit
from studies.schema.study import RoundDocument

OUT_OF_TURN = -1_000_000
"""Checks that have ended lie below this position, where no number in a document reaches."""


def cut_document(change: RoundRemoval, texts: Mapping[str, str], gone: Collection[str]) -> list[Unit]:
    """Edit the round's document, which the caller saves. Returns the units of the checks that it lost.

    `gone` are the texts that no other item has. A draft goes on naming the ids, so that a corrected upload finds its
    examples again, and says on opening which are missing.
    """
    round = change.round
    document, draft = round.spec.model_dump(mode="json"), round.state == Round.State.DRAFT

    def cut(examples: list[dict[str, Any]]) -> list[int]:
        lost = []
        for number, example in enumerate(examples, 1):
            named = {texts[key]: key for key in example["items"] if key in texts}
            if (named and not draft) or any(text in gone for text in example["texts"]):
                lost.append(number)
            elif named:
                example["expected"] = {key: _by_id(one, named) for key, one in example["expected"].items()}
        examples[:] = (example for number, example in enumerate(examples, 1) if number not in lost)
        return lost

    change.training, checks = cut(document["training"]), []
    if quiz := document["quiz"]:
        change.quiz = cut(quiz["units"])
        # Nobody who has passed may fail for the right answers that are taken from them.
        quiz["pass_mark"] = quiz["pass_mark"] and max(1, quiz["pass_mark"] - len(change.quiz))
    if document["checks"]:
        checks = cut(document["checks"]["units"])
    for part in ("quiz", "checks"):
        if document[part] and not document[part]["units"]:
            document[part] = None
    if (spec := RoundDocument.model_validate(document)) != round.spec:
        round.document, round.spec = spec.model_dump(mode="json"), spec
    return _renumber_checks(round, checks)


def _by_id(expected: Any, ids: Mapping[str, str]) -> Any:
    """An expected answer may name an item by its text."""
    if isinstance(expected, list):
        return [_by_id(one, ids) for one in expected]
    return ids.get(expected, expected) if isinstance(expected, str) else expected


def _renumber_checks(round: Round, lost: list[int]) -> list[Unit]:
    """A check's position follows from its place in the document, so the later ones move up."""
    if not lost:
        return []
    checks = round.units.filter(position__lt=0, position__gt=OUT_OF_TURN)
    ended = list(checks.filter(position__in=[-number for number in lost]))
    below = OUT_OF_TURN - round.units.filter(position__lte=OUT_OF_TURN).count()
    for index, unit in enumerate(ended):
        unit.position = below - index
        unit.save(update_fields=["position"])
    for pk, position in list(checks.order_by("-position").values_list("pk", "position")):
        if gap := sum(number < -position for number in lost):
            Unit.objects.filter(pk=pk).update(position=F("position") + gap)
    return ended
