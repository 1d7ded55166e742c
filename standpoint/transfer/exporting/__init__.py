"""Exporting a study."""
