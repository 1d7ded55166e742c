"""Coefficients of agreement, and where disagreement comes from."""
