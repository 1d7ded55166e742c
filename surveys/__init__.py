"""Kinds that ask for the person's own view."""
