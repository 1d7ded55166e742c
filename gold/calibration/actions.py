"""Opening items for discussion."""

from gold.calibration.choosing import ItemChoice, choose_units
from studies.access import require_active
from studies.models import Round
from studies.rounds.discussing import end_blindness


def open_for_discussion(round: Round, choice: ItemChoice) -> list[str]:
    """Show the team each other's answers to these items, and return their ids. It cannot be undone."""
    require_active(round.study)
    units = choose_units(round, choice)
    opened = set(end_blindness(round, [unit for own in units.values() for unit in own]))
    return [key for key, own in units.items() if opened.intersection(own)]
