"""Letting a model answer a round: the estimate, the start, and removing what it said."""

import json
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from agreement.reports.actions import request_report
from classifiers.annotating.choices import ModelChoice, choice_of
from classifiers.annotating.prompts import digest_of, request_body, system_prompt
from classifiers.annotating.questions import Asked, asked_units, choose_units
from classifiers.annotating.replies import is_usable
from classifiers.models import Exchange, ModelAnnotator, ModelAnswer
from classifiers.options import RunOptions, StartOptions
from studies.db.batches import batches
from studies.db.bulk import stream_rows
from studies.errors import Conflict, Refusal
from studies.items.removed import Removal, RoundRemoval
from studies.jobs import one_at_a_time, start_job
from studies.models import Job, Round, Study

TASK = "annotate_round"


@dataclass
class RunPlan:
    """Units with the same content share a request."""

    choice: ModelChoice
    unit_ids: list[int]
    requests: int = 0
    stored: int = 0
    unusable: int = 0
    unknown: int = 0
    characters: int = 0
    prompt: str = ""
    example: str = ""

    @property
    def units(self) -> int:
        return len(self.unit_ids)


def plan_run(round: Round, options: RunOptions) -> RunPlan:
    """What a run would do now. Nothing is sent or stored."""
    ids = choose_units(round, options)
    plan = RunPlan(choice_of(round, options.model), ids)
    if not plan.choice.endpoint_name:
        return plan
    seen = set[str]()
    for some in batches(asked_units(round, ids), 200):
        bodies = [
            request_body(round, plan.choice.endpoint_name, asked, options.temperature) for asked in some
        ]
        digests = list(map(digest_of, bodies))
        stored = {one.digest: one for one in round.exchanges.filter(digest__in=digests)}
        plan.example = plan.example or bodies[0]["messages"][-1]["content"]
        for asked, body, digest in zip(some, bodies, digests, strict=True):
            if digest not in seen and _count(plan, round, asked, stored.get(digest), options):
                plan.requests += 1
                plan.characters += sum(len(message["content"]) for message in body["messages"])
            seen.add(digest)
    plan.prompt = _prompt(round)
    return plan


def _count(plan: RunPlan, round: Round, asked: Asked, exchange: Exchange | None, options: RunOptions) -> bool:
    """Count what is on record of a request. Returns whether it would be sent."""
    if exchange is None or exchange.state == Exchange.State.UNSENT:
        return True
    if exchange.state == Exchange.State.SENT:
        plan.unknown += 1
        return options.resend_unknown
    unusable = not is_usable(round, asked, bytes(exchange.reply))
    again = unusable and options.resend_unusable
    plan.unusable, plan.stored = plan.unusable + unusable, plan.stored + (not again)
    return again


def start_run(round: Round, options: StartOptions) -> Job:
    # A request that another run has under way would pass for one whose outcome is unknown.
    last = _last_job(round)
    plan = plan_run(round, options)
    if plan.requests > options.requests:
        raise Conflict(
            f"This run makes {plan.requests:,} requests, and {options.requests:,} were allowed. "
            "Look at its estimate, and allow that many."
        )
    temperature = [] if options.temperature is None or not plan.prompt else [float(options.temperature)]
    with one_at_a_time(round):
        if _last_job(round) != last:
            raise Conflict("Another run began in the same moment.")
        annotator, _ = round.model_annotators.get_or_create(
            digest=digest_of([options.model, plan.prompt, *temperature]),
            defaults={
                "model": options.model,
                "title": options.title_of(plan.choice.title) if plan.prompt else plan.choice.title,
                "prompt": plan.prompt,
                "instructions_version": round.instructions_version,
            },
        )
        # The job keeps the round's wording of this moment, which is what the estimate counted.
        job = start_job(
            TASK,
            round.study,
            round,
            long=True,
            units=plan.unit_ids,
            document=round.document,
            endpoint=options.for_endpoint(),
        )
        started = {"started": timezone.now().isoformat(), "units": plan.units, "requests": plan.requests}
        annotator.job = job
        annotator.runs.append(options.model_dump(exclude={"model"}) | started)
        annotator.save()
    return job


def read_again(annotator: ModelAnnotator) -> Job:
    """Read the stored replies that gave no answer as they would be read today. Nothing is sent."""
    round = annotator.round
    if not annotator.prompt:
        raise Refusal(f"{annotator} runs on this server, and has no replies to read.")
    with one_at_a_time(round):
        _last_job(round)
        annotator.job = start_job(TASK, round.study, round, long=True, read_again=True)
        annotator.save(update_fields=["job"])
    return annotator.job


def remove_annotator(annotator: ModelAnnotator) -> None:
    """The endpoint's replies stay, so that asking again costs nothing."""
    if annotator.job and annotator.job.pending:
        raise Conflict("The model is still answering. Cancel its job first.")
    annotator.delete()
    request_report(annotator.round)


def _prompt(round: Round) -> str:
    first = round.work_units.order_by("position")[0]
    return system_prompt(round, next(asked_units(round, [first.pk])))


def _last_job(round: Round) -> Job | None:
    job = round.jobs.filter(task=TASK).defer("arguments").first()
    if job and job.pending:
        raise Conflict("A model is answering this round. Wait for its job, or cancel that.")
    return job


def erase_model_answers(study: Study, removal: Removal, **signal: Any) -> None:
    """What models said of removed items goes with them."""
    # A model that labels a whole corpus is also asked about items that no unit holds.
    unchanged = study.rounds.exclude(pk__in=[change.round.pk for change in removal.rounds])
    for change in [*removal.rounds, *map(RoundRemoval, unchanged.filter(exchanges__isnull=False).distinct())]:
        _erase_replies(change, removal)


def _erase_replies(change: RoundRemoval, removal: Removal) -> None:
    """An endpoint's reply may quote what it was asked, and is kept even after its annotator is removed."""
    for units in batches([*change.units, *change.replies], 500):
        answers = ModelAnswer.objects.filter(unit__in=units)
        Exchange.objects.filter(pk__in=list(answers.values_list("exchange", flat=True))).delete()
        answers.update(fault="")
    for units in batches(change.units, 500):
        ModelAnswer.objects.filter(unit__in=units).delete()
    used = ModelAnswer.objects.filter(annotator__round=change.round, exchange__isnull=False)
    spare = change.round.exchanges.exclude(pk__in=used.values("exchange"))
    if spare.exists():
        texts = filter(None, removal.texts.values())
        quotes = {form.encode() for text in texts for form in (text, json.dumps(text)[1:-1])}
        replies = stream_rows(spare, "pk", "reply")
        for pk in [pk for pk, reply in replies if any(map(bytes(reply).__contains__, quotes))]:
            Exchange.objects.filter(pk=pk).delete()
