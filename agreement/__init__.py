"""Reports on a round's reliability and scores."""
