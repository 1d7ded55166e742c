"""Adaptive rounds: the jobs that plan their waves, and what researchers see of them."""
