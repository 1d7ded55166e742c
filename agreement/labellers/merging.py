"""Carrying labellers' labels through a merge of their question's labels."""

from typing import Any

from django.db.models import QuerySet

from agreement.labellers.labels import pack, unpack
from agreement.models import Labeller
from studies.codebook.carrying import Merge
from studies.codebook.plans import Plan
from studies.models import Job, Round


def foresee_labellers(round: Round, plan: Plan, **signal: Any) -> dict[str, Any]:
    busy = _of_question(round, plan.merge.question).filter(job__state__in=Job.PENDING) if plan.merge else ()
    return {"problems": [f"“{one}” is labelling items in the old labels. Wait for its job." for one in busy]}


def merge_labellers(round: Round, merge: Merge, **signal: Any) -> None:
    """A confidence stays that of the label which the model chose."""
    for labeller in _of_question(round, merge.question).select_for_update(no_key=True).order_by("pk"):
        for number in list(labeller.blocks.values_list("number", flat=True)):
            block = labeller.blocks.get(number=number)
            old = list(unpack(block))
            new = [
                one._replace(value=merge.label(one.value), cross_fitted=merge.label(one.cross_fitted))
                for one in old
            ]
            if new != old:
                pack(block, new)
                block.save()
        labeller.version += 1
        labeller.save(update_fields=["version"])


def _of_question(round: Round, question: str) -> QuerySet[Labeller]:
    return round.study.labellers.filter(round=round.slug, question=question)
