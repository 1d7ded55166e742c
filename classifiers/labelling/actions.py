"""Letting a model label a corpus. The labels are the model's, and are marked so."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from django.db import transaction
from django.db.models import Max

from agreement.labellers.actions import add_labeller, delete_labellers, free_name
from agreement.labellers.queries import labelled_variable, labels_at
from agreement.models import Labeller
from classifiers.labelling.choices import corpus_model
from classifiers.labelling.connected import first_messages
from classifiers.labelling.queries import can_label, labels_in
from classifiers.models import TrainedModel
from classifiers.options import AllowedLabelling, CorpusOptions
from classifiers.training.actions import give_job
from classifiers.training.queries import labeller_of, model_for, require_trained, source_of
from gold.releases.queries import require_files
from studies.access import require_active
from studies.errors import Conflict, Refusal
from studies.items.removed import Removal
from studies.items.selection import passing_rows
from studies.jobs import one_at_a_time, start_job
from studies.models import Job, Round, Study
from studies.observations import standing_answers

TASK = "label_corpus"


@dataclass
class CorpusCost:
    model: str
    name: str
    source: str
    items: int
    """Those that the model has no label for."""
    requests: int = 0
    """The most that would go to the endpoint. A reply that is on record is not paid for again."""
    characters: int = 0
    """About how long the messages of those requests are."""
    prompt: str = ""
    """The system message."""
    example: str = ""
    """The first user message."""
    temperature: float | None = None
    begun: bool = False
    """The model has been asked in this way before, and carries on."""


def corpus_cost(round: Round, options: CorpusOptions) -> CorpusCost:
    """Nothing is sent or stored."""
    variable, study = labelled_variable(round, options.question), round.study
    size = (
        sum(1 for _ in passing_rows(round, 0, None, fields=("position",)))
        if round.spec.items
        else study.item_total
    )
    if not size or round.kind.own_items(round.spec.settings):
        raise Conflict("The round has no items of the study to label. Upload some first.")
    model = corpus_model(round, variable, options.model)
    cost = CorpusCost(model.key, model.name, model.source, size)
    messages = []
    if cost.source == Labeller.Source.CONNECTED:
        if not (messages := first_messages(round, cost.name)):
            raise Conflict("The round's first items have no texts. Upload those first.")
        cost.prompt, cost.example = messages[0][0], messages[0][-1]
        cost.name, cost.temperature = options.title_of(cost.name), options.temperature
    if earlier := _earlier(round, variable.key, cost):
        cost.items, cost.begun = max(size - earlier.count, 0), True
    if messages:
        cost.requests, cost.characters = (
            cost.items,
            int(cost.items * fmean(sum(map(len, one)) for one in messages)),
        )
    return cost


def label_corpus(round: Round, options: AllowedLabelling) -> Job:
    """A model that has labelled these items before, with the same prompt and temperature, carries on."""
    require_active(round.study)
    cost, question = corpus_cost(round, options), labelled_variable(round, options.question).key
    if cost.source == Labeller.Source.TRAINED:
        return request_labelling(model_for(round.study, int(cost.model.partition(":")[2])))
    if options.read_again and (options.requests or options.resend_unknown or options.resend_unusable):
        raise Refusal(
            "Reading the stored replies again sends nothing, so it takes no requests and no resending."
        )
    if options.read_again and not (cost.prompt and cost.begun):
        raise Conflict(f"“{cost.name}” has no stored replies to the round's present wording.")
    if cost.requests and not (options.requests or options.read_again):
        raise Conflict(
            f"This takes up to {cost.requests:,} requests, and none were allowed. Look at its cost, and allow some."
        )
    with one_at_a_time(round):
        labeller = _earlier(round, question, cost) or add_labeller(
            round,
            question,
            free_name(round.study, round.slug, question, cost.name),
            cost.source,
            cost.model,
            {"prompt": cost.prompt, "temperature": cost.temperature} if cost.prompt else {},
        )
        if labeller.busy:
            raise Conflict(f"“{labeller}” is labelling already. Wait for its job, or cancel that.")
        labeller.job = start_job(
            TASK,
            round.study,
            round,
            lane=f"{TASK}/{cost.source}",
            long=True,
            labeller=labeller.pk,
            requests=options.requests,
            endpoint=options.for_endpoint(),
            read_again=options.read_again,
            was_finished=labeller.finished is not None,
            until=standing_answers(round).aggregate(last=Max("pk", default=0))["last"],
            # The wording of this moment is what the cost was shown for.
            document=round.document,
        )
        labeller.save(update_fields=["job"])
    return labeller.job


def request_labelling(model: TrainedModel) -> Job:
    require_trained(model)
    if not can_label(model):
        raise Refusal(f"{model} predicts what one participant says of a judged item, and labels no texts.")
    require_files(model.release)
    at_hand = ["text", "thread", *source_of(model).known_beforehand]
    if absent := [name for name in model.about["inputs"] if name not in at_hand]:
        raise Refusal(f"{model} reads “{absent[0]}”, which unlabelled items lack. Train one without it.")
    return give_job(model, "label_items")


def remove_labeller(labeller: Labeller) -> None:
    """An endpoint's replies stay, so that asking again costs nothing."""
    kind, _, number = labeller.origin.partition(":")
    with transaction.atomic():
        if kind == "trained" and number.isdecimal():
            labeller.study.trained_models.filter(pk=number).update(labelled=None)
        delete_labellers(Labeller.objects.filter(pk=labeller.pk))


def discount_removed_items(study: Study, removal: Removal, **signal: Any) -> None:
    """Take them out of each trained model's counts, while their labels are still in the store."""
    for model in study.trained_models.filter(labelled__isnull=False).only("labelled", "study"):
        if (labeller := labeller_of(model)) and (summary := model.labelled):
            gone = labels_at(
                labeller, set(removal.positions).difference(labeller.about.get("settled", ()))
            ).values()
            counts = Counter(dict(summary["labels"])) - Counter(
                one for label in gone for one in labels_in(label)
            )
            model.labelled = summary | {"count": summary["count"] - len(gone), "labels": counts.most_common()}
            model.save(update_fields=["labelled"])


def _earlier(round: Round, question: str, cost: CorpusCost) -> Labeller | None:
    same = round.study.labellers.filter(round=round.slug, question=question, origin=cost.model)
    asked = (cost.prompt, cost.temperature)
    return next(
        (one for one in same if (one.about.get("prompt", ""), one.about.get("temperature")) == asked), None
    )
