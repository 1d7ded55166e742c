"""Judging participants' care: the evidence, the limits, flags and exclusion."""
