"""Kinds that ask about a text."""
