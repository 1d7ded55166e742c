from django.dispatch import Signal

collecting_exclusions = Signal()
"""Sent with the `round`. Receivers return the ids of the items that are excluded from it."""

analyzing = Signal()
"""Sent with the `round` and the `answers` and `context` of `analyze`. A receiver may return a report to use instead."""

report_computed = Signal()
"""Sent with the `round`, its `answers`, whether they are being `released`, and the `report`, to add to it.

`name_of` turns a participant's name in the study into the one that the answers have.
"""
