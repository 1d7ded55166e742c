"""Questions whose answer is a set of labels."""
