"""Releases and curation through the API."""
