"""Statistics for adaptive rounds: what to ask next, and what may be reported."""
