"""Taking items back, and giving texts to those that came as ids alone."""
