"""A sample's design as it is shown and published."""

from collections.abc import Iterator
from typing import Any

from typing_extensions import TypedDict

from studies.db.batches import batches
from studies.errors import or_missing
from studies.models import DrawnSample, Item, Round
from studies.samples.drawing import sample_of
from studies.schema.sampling import Sampling

COLUMNS = ("item", "stratum", "chance", "draw")


class StratumRecord(TypedDict):
    name: str
    size: int
    drawn: int


class DrawRecord(TypedDict):
    time: str
    drawn: int


class SampleRecord(TypedDict):
    """`drawn` of the `items` that the round could ask about, counted as they were when they were drawn."""

    design: str
    description: str
    column: str
    model: str
    seed: int
    items: int
    drawn: int
    strata: list[StratumRecord]
    draws: list[DrawRecord]


def design_in_words(plan: Sampling, model: str = "") -> str:
    """It completes “People labelled …”."""
    who = f"the model “{name}”" if (name := model or plan.model) else "a model"
    return {
        "simple": "a simple random sample",
        "proportional": f"a random sample, stratified by “{plan.column}” in proportion to the strata's sizes",
        "equal": f"a random sample, stratified by “{plan.column}” with equally many from each stratum",
        "unsure": f"a random sample, stratified with greater chances where {who} was unsure",
        "rare": f"a random sample, stratified with greater chances where {who} gave a rare label",
    }[plan.design]


def sample_record(round: Round) -> SampleRecord:
    sample, plan = _drawn(round)
    return {
        "design": plan.design,
        "description": design_in_words(plan, sample.model),
        "column": plan.column,
        "model": sample.model,
        "seed": round.seed,
        "items": sum(stratum["size"] for stratum in sample.strata),
        "drawn": sum(sample.drawn),
        "strata": [
            {"name": stratum["name"], "size": stratum["size"], "drawn": drawn}
            for stratum, drawn in zip(sample.strata, sample.drawn, strict=True)
        ],
        "draws": [{"time": draw["time"], "drawn": sum(draw["counts"])} for draw in sample.draws],
    }


def published_design(round: Round) -> dict[str, Any]:
    """For a release. The strata stay behind, since their names are the values of a column that may be private."""
    record = sample_record(round)
    unequal = record["design"] not in ("simple", "proportional")
    public = {key: value for key, value in record.items() if key not in ("strata", "draws")}
    return public | {"unequal_chances": unequal}


def sampled_rows(round: Round) -> Iterator[dict[str, Any]]:
    """Each drawn item that the study still has, with its chance of being in the sample."""
    sample, _ = _drawn(round)
    members, drawn = sample.stratum_by_position(round.items_seen), sample.drawn
    draws = dict(round.sampled_items.filter(draw__lt=len(sample.draws)).values_list("position", "draw"))

    def rows() -> Iterator[dict[str, Any]]:
        for some in batches(sorted(draws), 500):
            items = Item.objects.filter(study=round.study_id, position__in=some, removed=None)
            for position, key in sorted(items.values_list("position", "key")):
                stratum = sample.strata[at := members[position] - 1]
                cells = (key, stratum["name"], drawn[at] / stratum["size"], draws[position] + 1)
                yield dict(zip(COLUMNS, cells, strict=True))

    return rows()


def _drawn(round: Round) -> tuple[DrawnSample, Sampling]:
    why = "The round has drawn no sample. One with the key “sample” does so when it opens."
    return or_missing(sample_of(round), why), or_missing(round.spec.sample, why)
