"""Standpoint's own exports and releases."""
