"""The doors of a study with paid strangers in it."""

from studies.work.doors import Doors


class CrowdDoors(Doors):
    """Each door stands open until the study's document closes it."""
