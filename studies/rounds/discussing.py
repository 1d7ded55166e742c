"""The moment at which a unit's answers stop being blind."""

from collections.abc import Collection

from django.db.models import F
from django.utils import timezone

from studies.db.batches import batches
from studies.db.cursor import write_cursor
from studies.items.importing import lock_study
from studies.models import Assignment, Participant, Round, Unit


def end_blindness(round: Round, units: Collection[int]) -> list[int]:
    """Note which answers stand on these units, and open them. Returns the ids of those that were not open before.

    An answer is stored under its participant's lock. So it is either committed before this and noted as blind, or
    stored afterwards, when its author may have seen the others'.
    """
    opened: list[int] = []
    with write_cursor():
        lock_study(round.study)
        people = Participant.objects.filter(pk__in=round.enrolments.values("participant"))
        list(people.select_for_update(no_key=True).values_list("pk"))
        now = timezone.now()
        for some in batches(units, 500):
            fresh = list(round.work_units.filter(pk__in=some, discussed=None).values_list("pk", flat=True))
            answered = Assignment.objects.filter(unit__in=fresh, state=Assignment.State.ANSWERED)
            answered.update(blind_revision=F("revision"))
            Unit.objects.filter(pk__in=fresh).update(discussed=now)
            opened += fresh
        if opened:
            # Reports say how many items were discussed.
            round.enrolments.update(changes=F("changes") + 1)
    return opened
