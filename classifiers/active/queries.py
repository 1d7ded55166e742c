"""A round's trainings, and its units as the classifier sees them: labelled, held out, or still to choose."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, islice
from random import Random

from classifiers.active.ordering import is_held_out
from classifiers.annotating.bundled import main_question, row_of
from classifiers.estimators.recipe import Row
from classifiers.models import Retraining
from studies.db.batches import batches
from studies.db.bulk import stream_rows
from studies.errors import or_missing
from studies.kinds import ShownItem
from studies.models import Job, Round, Unit
from studies.observations import counted_answers
from studies.schema.active_learning import ActiveLearning
from studies.screens.presenting import load_items

MOST_EXAMPLES = 20_000
MOST_HELD_OUT = 1000
MOST_CANDIDATES = 5000
TASK = "retrain_round"


def majority_labels(round: Round) -> dict[int, str]:
    """By the unit's position, in the order of the first answers: its most frequent label, unless that is tied."""
    key, votes = main_question(round).key, defaultdict[int, Counter[str]](Counter)
    answers = counted_answers(round).order_by("id")
    for position, keys, value in stream_rows(
        answers, "assignment__unit__position", "assignment__unit__items", "value"
    ):
        given = round.kind.flatten(round.spec.settings, keys, value or {})
        votes[position].update(label for _, question, label in given if question == key)
    tops = ((position, counts.most_common(2)) for position, counts in votes.items() if counts)
    return {position: top[0][0] for position, top in tops if len(top) == 1 or top[0][1] > top[1][1]}


def held_out_positions(round: Round) -> list[int]:
    """Those that people reach first, and on which the classifier is tested."""
    return list(islice((at for at in range(round.unit_count) if is_held_out(round, at)), MOST_HELD_OUT))


def candidates(round: Round, rng: Random) -> list[tuple[int, int]]:
    """The ids and positions of units that nobody has. As units were shuffled, any stretch is a random sample."""
    start = rng.randrange(round.unit_count)
    free = round.work_units.exclude(quotas__taken__gt=0).order_by("position").values_list("pk", "position")
    parts = (free.filter(position__gte=start), free.filter(position__gte=0, position__lt=start))
    found = chain.from_iterable(part[: 2 * MOST_CANDIDATES] for part in parts)
    return list(islice((unit for unit in found if not is_held_out(round, unit[1])), MOST_CANDIDATES))


def rows_at(round: Round, positions: Sequence[int]) -> list[Row]:
    rows = {}
    for batch in batches(positions, 500):
        units = list(Unit.objects.filter(round=round, position__in=batch))
        items = load_items(round.study_id, (key for unit in units for key in unit.items))
        for unit in units:
            # A removed item keeps its row, so that earlier predictions for the hold-out stay in line.
            shown = unit.own_items or [items[key] for key in unit.items] or [ShownItem(id="", text="")]
            rows[unit.position] = row_of(round, shown[0])
    return [rows[position] for position in positions]


def learning_of(round: Round) -> ActiveLearning:
    why = "This round has no active learning. Tick “Active learning” before a round opens."
    return or_missing(round.spec.active_learning, why)


def last_job(round: Round) -> Job | None:
    return round.jobs.filter(task=TASK).first()


def latest_training(round: Round) -> Retraining | None:
    return round.retrainings.defer("predictions").last()
