"""An item that was made of assertions has copies in their review, and in their authors' answers."""

from typing import Any

from django.db.models import F

from studies.db.batches import batches
from studies.items.removed import Removal
from studies.models import Answer, Assignment, Round, Study
from surveys.models import Decision, Standing


def erase_assertions(study: Study, removal: Removal, **signal: Any) -> None:
    decisions = Decision.objects.filter(assignment__enrolment__round__study=study)
    # Of the assertions on a removed prompt, those that have become items still need their authors.
    decisions.filter(assignment__state=Assignment.State.REMOVED, item="").delete()
    rounds = set()
    for keys in batches(iter(removal.texts), 500):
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
