"""Participants as researchers see them."""
