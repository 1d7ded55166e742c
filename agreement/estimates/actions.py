"""Asking for a round's estimates, and giving a draft a sample."""

from typing import Any

from agreement.estimates.options import EstimateOptions
from agreement.estimates.tasks import estimate_round
from agreement.labellers.queries import labelled_variable, labellers_of
from agreement.models import Labeller
from studies.builder.actions import revision_of, study_document, update_study
from studies.codes import digest_of
from studies.documents.section import suggestion
from studies.errors import Conflict, Refusal
from studies.items.selection import further_column
from studies.jobs import one_at_a_time, run_job, start_job
from studies.jobs.deferred import LANE, MOST_ON_A_PAGE
from studies.models import Job, Round
from studies.observations import answers_stamp

TASK = "estimate_round"


def named_labellers(round: Round, question: str) -> dict[str, Labeller]:
    """By what `model` calls each: its name, and for another round's labeller that round's slug after it."""
    found = labellers_of(round, labelled_variable(round, question).key)
    return {one.name if one.round == round.slug else f"{one.name} ({one.round})": one for one in found}


def job_arguments(round: Round, options: EstimateOptions) -> dict[str, Any]:
    """`basis` differs after any change that the estimates depend on, apart from the `answers`."""
    if not round.opened:
        raise Conflict("The round has not opened yet, so people have labelled nothing.")
    study, known = round.study, named_labellers(round, options.question)
    by_name = {one.name: one for one in reversed(known.values())} | known
    if options.model and options.model not in by_name:
        hint = suggestion(options.model, known) if known else ""
        raise Refusal(
            f"No model named “{options.model}” has labelled the items on this question. {hint}".strip()
        )
    if options.by:
        further_column(study, options.by, "by", "The estimate")
    labeller = next(iter(known.values()), None) if options.model is None else by_name.get(options.model)
    # What a withdrawal or an exclusion takes out must not linger as new answers may.
    gone = (study.removed_count, study.withdrawals.count(), study.participants.exclude(exclusion="").count())
    state = (round.version, round.unit_count, study.item_count, gone, labeller and labeller.version)
    return {
        "options": options.model_dump(exclude={"model"})
        | {"question": labelled_variable(round, options.question).key},
        "labeller": labeller and labeller.pk,
        "basis": digest_of(repr(state)),
        "answers": answers_stamp(round),
    }


def request_estimates(round: Round, options: EstimateOptions) -> Job:
    """A job for the answers as they stand. If there is one already, or the study is small, it is done."""
    arguments = job_arguments(round, options)
    with one_at_a_time(round):
        jobs = round.jobs.filter(task=TASK).exclude(state=Job.State.FAILED).defer("result")
        job = next((one for one in jobs if one.arguments == arguments), None)
        # A withdrawal or a removal erases the results in a lane of this name.
        job = job or start_job(TASK, round.study, round, lane=f"{TASK}/{LANE}", **arguments)
    if round.study.item_count <= MOST_ON_A_PAGE:
        run_job(job.pk, estimate_round)
    return Job.objects.get(pk=job.pk)


def plan_sample(round: Round, sample: dict[str, Any] | None) -> None:
    """Set the key `sample` in a draft's part of the study document."""
    document = study_document(round.study)
    revision = revision_of(document)
    next(one for one in document["rounds"] if one["slug"] == round.slug)["sample"] = sample
    update_study(round.study, document, revision)
