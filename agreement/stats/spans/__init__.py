"""Spans that carry a target and a stance."""
