"""Erasing what a withdrawal or the removal of items leaves in files and in derived data."""
