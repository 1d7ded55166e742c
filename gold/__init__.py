"""Releases of gold data."""
