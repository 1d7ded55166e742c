"""Models' scores for a page."""

from math import ceil
from typing import Any

from django.db.models import Sum

from agreement.labellers.queries import labelled_variable
from classifiers.scoring.contenders import contenders_for, pair_of
from classifiers.scoring.options import ScoreOptions
from classifiers.scoring.scores import find_model_scores
from studies.errors import Conflict
from studies.jobs.deferred import DeferredResult
from studies.models import Round
from studies.observations import counted_answers

ANSWERS_PER_ITEM, MODELS = 3, 2
"""What a page's limit of items assumes."""


def asked_of(round: Round, options: ScoreOptions) -> dict[str, Any]:
    """The arguments of `score_models`, or a refusal if there is nothing to score."""
    variable = labelled_variable(round, options.question)
    if not (contenders := contenders_for(round, variable)):
        raise Conflict("No model has labelled this question yet.")
    if not counted_answers(round).exists():
        raise Conflict("People have not answered yet, so there is no gold.")
    pair = dict(zip(("first", "second"), (one.key for one in pair_of(contenders, options)), strict=False))
    return {
        "options": options.model_dump() | {"question": variable.key} | pair,
        "models": [one.stamp for one in contenders],
    }


def find_scores(round: Round, options: ScoreOptions) -> DeferredResult:
    answers = round.enrolments.aggregate(done=Sum("done", default=0))["done"]
    size = max(round.study.item_count, answers // ANSWERS_PER_ITEM)
    asked = asked_of(round, options)
    return find_model_scores.for_page(round, size * ceil(len(asked["models"]) / MODELS), **asked)
