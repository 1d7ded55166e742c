"""Participants' reports on units, and their comments."""
