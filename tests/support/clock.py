"""Letting time pass for participants, by moving what is stored of it into the past."""

from django.db.models import F

from studies.models import Enrolment


def pass_time(seconds):
    Enrolment.objects.update(
        **{column: F(column) - seconds for column in ("leased_until", "waiting_since", "resting_until")}
    )
