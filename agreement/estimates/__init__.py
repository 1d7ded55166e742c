"""Estimates of a whole corpus, for a round or from files."""
