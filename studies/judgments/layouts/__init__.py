"""Proposing the layout of a table that is no tool's export."""
