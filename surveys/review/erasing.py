"""What a withdrawal, or the removal of an item, erases of assertions.

Those that became items go with their author, unless someone else has said the same. Such an item has copies in the
review, and in its authors' answers.
"""

from collections import defaultdict
from typing import Any

from django.db.models import F

from studies.db.batches import batches
from studies.items.removed import Removal
from studies.jobs import cancel_jobs
from studies.models import Answer, Assignment, Item, Participant, Round, Study
from studies.removal.actions import remove_items
from studies.uploads.storage import discard_uploads
from surveys.models import Decision, Standing
from surveys.review.queries import decisions_of, imports_of, written_assertions


def remove_their_items(participant: Participant, **signal: Any) -> None:
    theirs = Decision.objects.filter(assignment__enrolment__participant=participant).exclude(item="")
    for round in Round.objects.filter(pk__in=theirs.values("assignment__enrolment__round")):
        made = decisions_of(round).filter(item__in=theirs.values("item"))
        own = set(theirs.values_list("pk", flat=True))
        by_item = defaultdict[str, list[Decision]](list)
        for decision in made:
            by_item[decision.item].append(decision)
        # An excluded person's assertion, or one that its author has since reworded, stands behind nothing.
        written = written_assertions(round) if made.exclude(pk__in=own).exists() else {}
        orphans = []
        for key, decisions in by_item.items():
            kept = next((one for one in decisions if one.frozen), None)
            heirs = [one for one in decisions if one.pk not in own and one.key in written]
            if kept and kept.pk not in own:
                continue
            if heirs:
                _hand_over(round, key, heirs[0])
            else:
                orphans.append(key)
        _stop_import(round, list(by_item))
        remove_items(participant.study, orphans)


def _hand_over(round: Round, key: str, heir: Decision) -> None:
    """The item is theirs from now on, so that it goes if they withdraw too."""
    wording = round.study.items.filter(key=key).values_list("text", flat=True).first()
    heir.state, heir.into, heir.text = Standing.ACCEPTED, None, wording or heir.text
    heir.save()
    decisions_of(round).filter(item=key, state=Standing.MERGED).update(into=heir)


def _stop_import(round: Round, keys: list[str]) -> None:
    """Assertions on their way to becoming items lie in a file. The review offers to add the others again."""
    study = round.study
    unfinished = study.uploads.filter(job__in=imports_of(round), result__isnull=True)
    if unfinished.exists():
        cancel_jobs(imports_of(round))
        discard_uploads(unfinished)
        Item.objects.filter(study=study, key__in=keys, position__gte=study.item_count).delete()


def erase_assertions(study: Study, removal: Removal, **signal: Any) -> None:
    decisions = Decision.objects.filter(assignment__enrolment__round__study=study)
    # Of the assertions on a removed prompt, those that have become items still need their authors.
    decisions.filter(assignment__state=Assignment.State.REMOVED, item="").delete()
    rounds = set()
    for keys in batches(removal.texts, 500):
        behind = decisions.filter(item__in=keys).exclude(original="")
        for one in behind.select_related("assignment__enrolment"):
            _unsay(one)
            rounds.add(one.assignment.enrolment.round_id)
        # The rows stay, so that no later assertion gets the id, and earlier releases can be traced.
        behind.update(original="", text="", state=Standing.REJECTED, into=None)
    Round.objects.filter(pk__in=rounds).update(version=F("version") + 1)


def _unsay(decision: Decision) -> None:
    """In every revision, and in a repeat. The author's other assertions stay."""
    assignment = decision.assignment
    answers = Answer.objects.filter(
        assignment__enrolment=assignment.enrolment, assignment__unit=assignment.unit_id
    )
    for answer in answers:
        if answer.value:
            kept = [one for one in answer.value["assertions"] if one["text"] != decision.original]
            answers.filter(pk=answer.pk).update(value=answer.value | {"assertions": kept})
