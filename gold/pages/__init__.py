"""Releases and curation in the browser."""
