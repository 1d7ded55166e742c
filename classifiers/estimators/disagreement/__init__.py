"""Models that learn from every judgment of a text, and so keep what a majority label loses."""
