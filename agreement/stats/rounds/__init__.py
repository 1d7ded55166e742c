"""Figures that reach beyond one round."""
