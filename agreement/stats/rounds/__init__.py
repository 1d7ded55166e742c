"""Figures that reach beyond one round: forecasts from a pilot, and two rounds joined."""
