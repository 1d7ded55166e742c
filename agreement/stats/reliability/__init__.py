"""Coefficients of agreement, split-half reliability, and where disagreement comes from."""
