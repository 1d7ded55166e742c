"""The items that a round's sample stands for, and the strata that its design puts them in."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from studies.errors import Refusal
from studies.items.selection import column_cells, passing_rows
from studies.jobs import Progress
from studies.models import Round
from studies.schema.sampling import Sampling
from studies.signals import finding_predictions

WINDOW = 20_000
MOST_STRATA = 50
MOST_VALUES = 250
ITEMS_PER_STRATUM = 10
"""A sample has a stratum for so many of its items at most. The smallest are joined."""
DOUBT = {"least sure": 3, "less sure": 2, "surer": 1.5, "surest": 1}
"""How much likelier than the surest each quarter of the items is to be drawn. Confidences are seldom calibrated."""
OTHERS, UNANSWERED = "(the rest)", "(no label)"


class Stratum(TypedDict):
    name: str
    size: int
    share: float
    """Of the sample, relative to the other strata."""
    later: bool
    """Its items were uploaded after the first draw."""


class ModelSays(NamedTuple):
    name: str
    has_confidences: bool
    labels: Callable[[], Iterable[tuple[int, str, float | None]]]
    """Streams each labelled item's position, label and confidence."""


def model_for(round: Round, plan: Sampling) -> ModelSays:
    """Refuses if there is no model that the design could go by."""
    replies: list[tuple[Any, Any]] = finding_predictions.send(Round, round=round, name=plan.model)
    model = next((found for _, found in replies if found), None)
    if model is None:
        who = f"“{plan.model}” has not" if plan.model else "no model has"
        raise Refusal.at(
            "sample.model",
            f"Its sample goes by a model's labels, but {who} labelled the items. Let a model label them first, "
            "or draw a simple sample.",
        )
    if plan.design == "unsure" and not model.has_confidences:
        raise Refusal.at(
            "sample.design", f"“{model.name}” does not say how sure it is. Choose another design."
        )
    return model


def windows(start: int, stop: int, progress: Progress | None = None) -> Iterator[tuple[int, int]]:
    for first in range(start, stop, WINDOW):
        if progress:
            progress((first - start) / (stop - start))
        yield first, min(first + WINDOW, stop)


def corpus_of(round: Round, start: int, stop: int, progress: Progress | None = None) -> bytearray:
    """A byte for each position up to `stop`: 1 from `start` on if the round could ask about its item, else 0."""
    members = bytearray(stop)
    for window in windows(start, stop, progress):
        for (position,) in passing_rows(round, *window, fields=("position",)):
            members[position] = 1
    known = {key for example in round.spec.examples if len(example.items) == 1 for key in example.items}
    for position in round.study.items_with(known).values_list("position", flat=True):
        if position < stop:
            members[position] = 0
    return members


def stratify(
    round: Round, plan: Sampling, members: bytearray, progress: Progress
) -> tuple[list[Stratum], str]:
    """Turn each 1 of the corpus into its stratum's number. Returns the strata, and the model that they go by."""
    model = model_for(round, plan) if plan.by_model else None
    named: Iterable[tuple[int, str]] = ()
    if model:
        named = _by_doubt(model, members) if plan.design == "unsure" else (one[:2] for one in model.labels())
    elif plan.by_column:
        cells = (column_cells(round.study, plan.column, *one) for one in windows(0, len(members), progress))
        named = ((position, cell or "(none)") for some in cells for position, cell in some)
    codes = {UNANSWERED if model else "all items": 1, OTHERS: 2}
    spelled: dict[str, str] = {}
    for position, cell in named:
        if position < len(members) and members[position]:
            # Else a few items typed in another case would get an equal part of their own.
            name = spelled.get(cell.casefold(), cell)
            if name not in codes and len(codes) < MOST_VALUES:
                codes[name], spelled[name.casefold()] = len(codes) + 1, name
            members[position] = codes.get(name, codes[OTHERS])
    sizes = Counter({name: size for name, code in codes.items() if (size := members.count(code))})
    most = (
        MOST_STRATA if plan.design == "unsure" else min(max(plan.size // ITEMS_PER_STRATUM, 2), MOST_STRATA)
    )
    if len(sizes) > most:
        kept = dict([one for one in sizes.most_common() if one[0] != OTHERS][: most - 1])
        sizes = Counter(kept | {OTHERS: sizes.total() - sum(kept.values())})
    numbers, table = {name: number for number, name in enumerate(sorted(sizes), 1)}, bytearray(256)
    for name, code in codes.items():
        table[code] = numbers.get(name) or numbers.get(OTHERS, 0)
    members[:] = members.translate(table)
    strata = [
        Stratum(name=name[:200], size=sizes[name], share=_share(plan, name, sizes[name]), later=False)
        for name in numbers
    ]
    return strata, model.name if model else ""


def _share(plan: Sampling, name: str, size: int) -> float:
    if plan.design == "unsure":
        return size * DOUBT.get(name, max(DOUBT.values()))
    return {"equal": 1, "rare": math.sqrt(size)}.get(plan.design, size)


def _by_doubt(model: ModelSays, members: bytearray) -> Iterator[tuple[int, str]]:
    """In quarters, as nearly as equal confidences allow."""

    def confidences() -> Iterator[tuple[int, float]]:
        return (
            (at, sure)
            for at, _, sure in model.labels()
            if sure is not None and at < len(members) and members[at]
        )

    counts = sorted(Counter(sure for _, sure in confidences()).items())
    below, names = list(accumulate(count for _, count in counts)), list(DOUBT)
    cuts = [below[-1] * quarter / 4 for quarter in (1, 2, 3)] if below else []
    quarters = {
        sure: names[bisect_left(cuts, upto - count / 2)]
        for (sure, count), upto in zip(counts, below, strict=True)
    }
    return ((position, quarters[sure]) for position, sure in confidences() if sure in quarters)
