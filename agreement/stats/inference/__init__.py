"""Intervals, correlations, significance tests and shrinkage, for any figure."""
