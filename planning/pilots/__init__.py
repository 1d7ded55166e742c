"""Learning from a pilot: copying a round, comparing two, and forecasting reliability."""
