"""The rounds that a draft leads through, what its link lacks, and what its dry run found."""

from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from crowd.recruitment.arrivals import unasked_attributes
from planning.results import find_result
from studies.errors import Conflict
from studies.models import Job, Round

TASK = "run_dry"


class DryRunOutcome(TypedDict):
    """How the simulated participants fared."""

    filled: Annotated[bool, Field(description="Whether every place was filled.")]
    verdict: str
    notes: list[str]
    sampled: Annotated[bool, Field(description="Whether only a random part of a large round was run.")]
    places: int
    judgments: int
    people: int
    excluded: int
    unfilled: Annotated[
        list[dict[str, Any]], Field(description="{condition, list, stratum, places}, and in a chain `round`.")
    ]


class DryRun(DryRunOutcome):
    up_to_date: bool
    """False if the document or the items have changed since."""
    seed: int
    report: dict[str, Any]
    """The report's page, with the first rows of each table."""


def require_draft(round: Round) -> None:
    if round.state != Round.State.DRAFT:
        raise Conflict("This round has opened already. Its progress and its report say how it is going.")


def rounds_on_the_way(round: Round) -> list[Round]:
    """The draft, and the rounds in which its people go on to work."""
    return [round, *(later for later in round.later_rounds() if later.state != Round.State.CLOSED)]


def find_dry_run(round: Round) -> tuple[DryRun | None, Job | None]:
    result, job = find_result(TASK, round)
    return result and result | {"up_to_date": result["stamp"] == stamp_of(round)}, job


def stamp_of(round: Round) -> str:
    """Differs once the document or the items have changed."""
    versions, study = [one.version for one in rounds_on_the_way(round)], round.study
    return ".".join(map(str, [*versions, study.item_count, study.removed_count]))


def missing_attributes(round: Round) -> list[str]:
    """Those that people are let in by, and that neither a question nor the links give. Nobody could enter."""
    carried = round.study.spec.recruitment.link_attributes
    return [name for name in unasked_attributes(round) if name not in carried]
