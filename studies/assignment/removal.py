"""What the removal of items does to a round's units, their places and the answers on them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from django.db.models import Count, F, QuerySet

from studies.db.batches import batches
from studies.items.removed import RoundRemoval, goes_on, units_naming
from studies.models import Answer, Assignment, Enrolment, Quota, Round, Unit
from studies.screens.presenting import shown_order

State, Purpose = Assignment.State, Assignment.Purpose


def cut_units(change: RoundRemoval, units: Iterable[Unit], keys: Collection[str]) -> None:
    """Take the items out of these units. The caller holds the locks, and saves the round."""
    ended = []
    for unit in units:
        left = [key for key in unit.items if key not in keys]
        if len(left) == len(unit.items):
            # What stood above the removed item would pass for the parent of what stands below it.
            last = max(at for at, key in enumerate(unit.thread) if key in keys)
            Unit.objects.filter(pk=unit.pk).update(thread=unit.thread[last + 1 :])
            change.replies.append(unit.pk)
        elif goes_on(change.round, unit, keys):
            _shrink(change, unit, left)
        else:
            ended.append(unit)
    end_units(change, ended, keys)


def cut_removed_meanwhile(round: Round, units: list[int], since: datetime) -> None:
    """For units that have just been written from an older plan."""
    keys = set(round.study.removed_items.filter(removed__gte=since).values_list("key", flat=True))
    cut_units(RoundRemoval(round), list(units_naming(round.units.filter(pk__in=units), keys)), keys)


def end_units(change: RoundRemoval, units: Sequence[Unit], keys: Collection[str]) -> None:
    """Leave only their rows, which positions and the answers in outboxes still point at."""
    round = change.round
    for some in batches(units, 500):
        quotas = Quota.objects.filter(unit__in=some)
        for pool, count in quotas.values_list("pool").annotate(Count("id")):
            start, stop, size = round.pools[pool]
            round.pools[pool] = [start, stop, size - count]
        quotas.delete()
        given = Assignment.objects.filter(unit__in=some)
        # What people have done stays to their credit, and takes nothing from the work that is left for them.
        done = given.filter(purpose=Purpose.WORK, state__in=[State.ANSWERED, State.SKIPPED])
        _add_to_enrolments("done_in_vain", done, 1)
        for purpose, counter in ((Purpose.CHECK, "checks"), (Purpose.REPEAT, "repeats")):
            _add_to_enrolments(counter, given.filter(purpose=purpose, state=State.LEASED), -1)
        change.assignments += erase_answers(given)
        for unit in some:
            unit.dropped = [*(unit.dropped or ()), *(key for key in unit.items if key in keys)]
        Unit.objects.bulk_update(some, ["dropped"])
        Unit.objects.filter(pk__in=[unit.pk for unit in some]).update(
            items=[], thread=[], own_items=None, expected=None, predicted=None
        )
    round.units_removed += sum(unit.position >= 0 for unit in units)
    change.units += [unit.pk for unit in units]


def erase_answers(assignments: QuerySet[Assignment]) -> list[int]:
    """Returns the assignments' ids. The rows stay, so that an answer on its way is still acknowledged."""
    ids = list(assignments.exclude(state=State.REMOVED).values_list("pk", flat=True))
    for some in batches(ids, 500):
        Answer.objects.filter(assignment__in=some).delete()
        rows = Assignment.objects.filter(pk__in=some)
        rows.exclude(state=State.ANSWERED).update(revision=None)
        rows.update(state=State.REMOVED, suggestion=None, shown=None)
    return ids


def discard_judgment(assignment: Assignment) -> None:
    """For one that rests on an item which its unit has lost. It was paid for, so its place is not offered again."""
    person, row = assignment.enrolment, Assignment.objects.filter(pk=assignment.pk)
    holding = assignment.purpose == Purpose.WORK and assignment.state in (State.LEASED, State.ANSWERED)
    if holding and not (assignment.surplus or person.participant.exclusion):
        quota = Quota.objects.filter(unit=assignment.unit_id, pool=person.pool)
        quota.update(places=F("places") - 1, taken=F("taken") - 1)
    erase_answers(row)
    row.update(revision=assignment.revision or 0)


def _shrink(change: RoundRemoval, unit: Unit, left: list[str]) -> None:
    """The unit goes on with its other items, and so do the answers that hold without the removed ones."""
    round, removed = change.round, [key for key in unit.items if key not in left]
    given = unit.assignments.filter(state=State.ANSWERED).select_related("enrolment__participant")
    for assignment in given.prefetch_related("answers"):
        if not _narrow_answers(round, assignment, removed):
            discard_judgment(assignment)
            change.assignments.append(assignment.pk)
            continue
        order = unit.items if assignment.imported else shown_order(unit.items, round.seed, assignment.pk)
        assignment.shown = [key for key in assignment.shown or order if key in left]
        assignment.save(update_fields=["shown"])
    unit.items, unit.dropped = left, [*(unit.dropped or ()), *removed]
    unit.save(update_fields=["items", "dropped"])
    change.units.append(unit.pk)


def _narrow_answers(round: Round, assignment: Assignment, removed: list[str]) -> bool:
    """Whether the answer that stands is still one."""
    for answer in assignment.answers.all():
        if answer.value is None:
            continue
        value = round.kind.without(round.spec.settings, answer.value, removed)
        if value is None and answer.revision == assignment.revision:
            return False
        if value is None:
            answer.delete()
        elif value != answer.value:
            Answer.objects.filter(pk=answer.pk).update(value=value)
    return True


def _add_to_enrolments(counter: str, assignments: QuerySet[Assignment], step: int) -> None:
    for enrolment, count in Counter(assignments.values_list("enrolment", flat=True)).items():
        Enrolment.objects.filter(pk=enrolment).update(**{counter: F(counter) + step * count})
