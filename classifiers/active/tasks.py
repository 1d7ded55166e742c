"""The job that retrains a round's classifier, reorders the units and extends the learning curve."""

from random import Random
from typing import Any

from django.db import transaction

from classifiers.active import queries
from classifiers.active.curve import learning_curve
from classifiers.active.ordering import bring_forward, is_held_out
from classifiers.active.queries import TASK, learning_of
from classifiers.estimators import registry
from classifiers.estimators.errors import BadExamples
from classifiers.estimators.recipe import Rows
from classifiers.models import Retraining
from studies.items.texts import require_round_texts
from studies.jobs import Progress, round_of
from studies.models import Job, Round

FEWEST_AHEAD, MOST_AHEAD = 100, 1000
CURVE_STEP = 1.15
"""A training stays on the curve if it had this many times the examples of the point before it."""
KEPT_JOBS = 5


def retrain_round(job: Job, progress: Progress) -> dict[str, Any]:
    import numpy as np

    from classifiers.estimators.examples import check_labels

    round = round_of(job)
    stale = round.jobs.filter(task=TASK, id__lt=job.pk).values_list("id", flat=True)[KEPT_JOBS:]
    Job.objects.filter(id__in=list(stale)).delete()
    require_round_texts(round, "Active learning")
    labels, held = queries.majority_labels(round), queries.held_out_positions(round)
    held_rows = queries.rows_at(round, held)
    rows, y = _examples(round, labels, held_rows)
    try:
        check_labels(np.array(y))
    except BadExamples:
        return {"examples": len(y), "placed": 0}
    estimator = registry.build(learning_of(round).model, {"seed": round.seed})
    estimator.fit(rows, y, lambda done, step: progress(done / 2))
    training = Retraining(round=round, examples=len(y))
    training.predictions = estimator.predict(held_rows).tolist() if held else []
    training.placed = _reorder(round, estimator, len(y), job.arguments["new"], progress)
    truth, targets = [labels.get(position) for position in held], [row.get("target", "") for row in held_rows]
    _record(training, truth, targets, max(sorted(set(y)), key=y.count))
    return {"examples": training.examples, "placed": training.placed}


def _examples(round: Round, labels: dict[int, str], held_rows: Rows) -> tuple[Rows, list[str]]:
    """Neither the hold-out nor a copy of one of its texts is learned from."""
    positions = [at for at in labels if not is_held_out(round, at)][-queries.MOST_EXAMPLES :]
    tested = {row["text"] for row in held_rows}
    pairs = zip(queries.rows_at(round, positions), positions, strict=True)
    kept = [(row, labels[position]) for row, position in pairs if row["text"] not in tested]
    return [row for row, _ in kept], [label for _, label in kept]


def _reorder(round: Round, estimator: Any, examples: int, new: int, progress: Progress) -> int:
    """Plan for twice the answers that came since the last training, so that a fast crowd does not outrun it."""
    from classifiers.active.choosing import choose_items

    if round.spec.suggests:
        checks = list(round.units.filter(position__lt=0).values_list("position", flat=True))
        guesses = estimator.predict(queries.rows_at(round, checks)).tolist() if checks else []
        for position, guess in zip(checks, guesses, strict=True):
            round.units.filter(position=position).update(predicted=guess)
    units = queries.candidates(round, Random(f"{round.seed}|{examples}"))
    if not units:
        return 0
    rows = queries.rows_at(round, [position for _, position in units])
    probabilities = estimator.predict_proba(rows)
    picks = choose_items(probabilities, rows, min(max(2 * new, FEWEST_AHEAD), MOST_AHEAD))
    progress(0.9)
    likeliest = estimator.classes_[probabilities.argmax(axis=1)].tolist()
    return bring_forward(round, {units[pick][0]: likeliest[pick] for pick in picks})


def _record(training: Retraining, truth: list[str | None], targets: list[str], commonest: str) -> None:
    earlier = training.round.retrainings
    points = list(earlier.filter(predictions__isnull=False).defer("curve"))
    dropped = [point for point in points if point.examples >= training.examples]
    points = [point for point in points if point not in dropped]
    if len(points) > 1 and points[-1].examples < CURVE_STEP * points[-2].examples:
        dropped.append(points.pop())
    training.curve = learning_curve([*points, training], truth, commonest, training.round.seed, targets)
    with transaction.atomic():
        earlier.filter(pk__in=[point.pk for point in dropped]).update(predictions=None)
        earlier.filter(curve__isnull=False).update(curve=None)
        training.save()
