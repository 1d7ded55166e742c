"""Replications of published systems, each with its citation. They need the `neural` extra."""
