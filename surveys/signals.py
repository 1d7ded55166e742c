from django.dispatch import Signal

listing_assertions = Signal()
"""Sent with a `round` and its `assertions` by id, for an app that can start that task."""
