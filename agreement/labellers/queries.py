"""Finding labellers, and reading their labels with flat memory."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from agreement.labellers.labels import ItemLabel, Predicted, unpack
from agreement.models import LabelBlock, Labeller
from studies.db.batches import batches
from studies.documents.section import suggestion
from studies.errors import Refusal, or_missing
from studies.kinds import Shape, Variable
from studies.models import Round, Study
from studies.samples.strata import ModelSays

BLOCKS_AT_ONCE = 20
LABELLED_SHAPES = (Shape.LABELS, Shape.SETS)


def labelled_variables(round: Round) -> list[Variable]:
    """The round's questions that give an item a label, a score or a set of labels."""
    return [one for one in round.variables if one.shape in LABELLED_SHAPES]


def labelled_variable(round: Round, question: str = "") -> Variable:
    """By default, the first."""
    variables = {one.key: one for one in labelled_variables(round)}
    if not variables:
        raise Refusal(f"The round “{round.title}” has no question that gives an item a label or a score.")
    if question and question not in variables:
        raise Refusal(f"The round has no such question as “{question}”. {suggestion(question, variables)}")
    return variables[question or next(iter(variables))]


def labeller_for(study: Study, number: int) -> Labeller:
    return or_missing(study.labellers.filter(pk=number).first(), f"The study has no labeller {number}.")


def labellers_of(round: Round, question: str) -> list[Labeller]:
    """The finished ones that can serve this question: the round's own, then other rounds', each newest first."""
    found = round.study.labellers.filter(question=question).exclude(finished=None)
    return sorted(found, key=lambda one: one.round != round.slug)


def stream_blocks(labeller: Labeller, first: int = 0) -> Iterator[LabelBlock]:
    while some := list(labeller.blocks.filter(number__gte=first).order_by("number")[:BLOCKS_AT_ONCE]):
        yield from some
        first = some[-1].number + 1


def stream_labels(labeller: Labeller, start: int = 0) -> Iterator[ItemLabel]:
    """In the order of the items, from this position on."""
    for block in stream_blocks(labeller, start // LabelBlock.SIZE):
        yield from (label for label in unpack(block) if label.position >= start)


def labels_at(labeller: Labeller, positions: Iterable[int]) -> dict[int, ItemLabel]:
    """By position, the labels of those of these items that have one."""
    wanted, found = set(positions), dict[int, ItemLabel]()
    for numbers in batches(sorted({position // LabelBlock.SIZE for position in wanted}), BLOCKS_AT_ONCE):
        for block in labeller.blocks.filter(number__in=numbers):
            found |= {label.position: label for label in unpack(block) if label.position in wanted}
    return found


def labelled_until(labeller: Labeller) -> int:
    """The position after its last label, from where a job that writes in order carries on."""
    last = labeller.blocks.exclude(values=[]).order_by("-number").first()
    return last.number * LabelBlock.SIZE + len(last.values) if last else 0


def predictions_for_strata(round: Round, name: str, **signal: Any) -> ModelSays | None:
    """What the newest labeller of the round's first question says, or the one of that name."""
    found = (one for variable in labelled_variables(round)[:1] for one in labellers_of(round, variable.key))
    if (labeller := next((one for one in found if name in ("", one.name)), None)) is None:
        return None
    return ModelSays(
        labeller.name,
        any(one.confidence is not None for one in islice(stream_labels(labeller), LabelBlock.SIZE)),
        lambda: ((one.position, _as_stratum(one.value), one.confidence) for one in stream_labels(labeller)),
    )


def _as_stratum(value: Predicted) -> str:
    if isinstance(value, list):
        return ", ".join(value) or "(none ticked)"
    return value if isinstance(value, str) else f"about {value:z.1g}"
