"""A round's report: asking for it, storing it and serving it."""
