"""Models against the people's gold: accuracy, the alternative annotator test, and which of two is better."""
