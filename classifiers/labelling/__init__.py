"""Letting a bundled, trained or connected model label all of a study's items."""
