from django.dispatch import Signal

listing_assertions = Signal()
"""Sent with a `round` and its `assertions` by id, when the review lists them, so that paraphrases can be sought."""
