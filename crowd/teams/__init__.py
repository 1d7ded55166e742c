"""A team of invited coders: their names, their shares of the work, and how each is doing."""
