"""Intervals, significance tests and shrinkage, for any figure."""
