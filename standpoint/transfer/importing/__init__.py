"""Importing a study."""
