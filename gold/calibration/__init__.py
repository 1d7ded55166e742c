"""Calibration: opening items for discussion, and the team's answers to them side by side."""
