"""Participants' reports and comments as researchers read them."""

from collections.abc import Sequence

from django.db.models import QuerySet

from crowd.models import Note
from studies.kinds import ShownItem
from studies.models import Study, Unit
from studies.screens.presenting import load_items


def notes_of(study: Study) -> QuerySet[Note]:
    """The open ones first, the newest in front."""
    notes = Note.objects.filter(enrolment__round__study=study)
    return notes.select_related("enrolment__participant", "enrolment__round", "assignment__unit")


def items_shown(study: Study, units: Sequence[Unit]) -> dict[int, list[ShownItem]]:
    """The items of these units by unit id, in one query."""
    items = load_items(study.pk, (key for unit in units if not unit.own_items for key in unit.items))
    return {unit.pk: unit.own_items or [items[key] for key in unit.items] for unit in units}


def with_items(study: Study, notes: Sequence[Note]) -> list[tuple[Note, list[ShownItem]]]:
    """Each note with the items that it reports."""
    shown = items_shown(study, [note.assignment.unit for note in notes if note.assignment])
    return [(note, shown[note.assignment.unit_id] if note.assignment else []) for note in notes]
