"""Settling what annotators disagree on, by rule or by hand."""
