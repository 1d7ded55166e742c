"""What `crowd` tells its own upper layers. `standpoint.receivers` lists who listens."""

from django.dispatch import Signal

invitations_changed = Signal()
"""Sent with the `study`, after somebody was invited or an invitation was revoked."""
