"""Asking for a round's copy, comparison or forecast."""

from planning.options import CompareOptions, CopyOptions, Seeded
from planning.pilots.comparing import COMPARING, rounds_to_compare
from planning.pilots.copying import name_copy
from planning.pilots.forecast import FORECASTING, why_no_forecast
from planning.pilots.tasks import copy_round
from planning.results import request_result
from studies.assignment.budgets import replans_units
from studies.documents.section import suggestion
from studies.errors import Conflict, Refusal
from studies.jobs import run_job, start_job
from studies.models import Job, Round
from studies.observations import counted_answers


def request_copy(round: Round, options: CopyOptions) -> Job:
    """The job that adds the copy, as a draft. It is done at once unless it must find the disputed items."""
    if options.items != "all" and round.kind.own_items(round.spec.settings):
        raise Refusal("This round takes none of the study's items, so it can only be copied whole.")
    if options.items == "disputed" and not counted_answers(round).exists():
        raise Conflict("Nobody has answered yet, so no item is disputed.")
    slug, title = name_copy(round)
    named = options.model_copy(update={"slug": options.slug or slug, "title": options.title or title})
    if round.study.rounds.filter(slug=named.slug).exists():
        raise Conflict(f"The study has a round “{named.slug}” already. Choose another slug.")
    job = start_job("copy_round", round.study, round, **named.model_dump())
    if options.items != "disputed":
        run_job(job.pk, copy_round)
        job.refresh_from_db()
    return job


def request_comparison(round: Round, options: CompareOptions) -> Job:
    slugs = [one.slug for one in rounds_to_compare(round)]
    if not slugs:
        raise Conflict("A comparison takes two opened rounds whose reliability is measured in the same way.")
    if options.other and options.other not in slugs:
        raise Refusal(
            f"This round cannot be compared with “{options.other}”. {suggestion(options.other, slugs)}"
        )
    return request_result(COMPARING, round, other=options.other or slugs[0], seed=options.seed)


def request_forecast(round: Round, options: Seeded) -> Job:
    if reason := why_no_forecast(round):
        raise Conflict(reason)
    if replans_units(round.spec):
        raise Conflict(
            "An adaptive design asks no tuple twice, so it has no split-half to forecast. Its report gives the "
            "reliability so far. For a forecast, run a pilot with the balanced design."
        )
    if not counted_answers(round).exists():
        raise Conflict("A forecast starts from a pilot's answers, and this round has none yet.")
    return request_result(FORECASTING, round, seed=options.seed)
