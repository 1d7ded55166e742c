"""Reliability and scores from plain arrays, with no Django."""
