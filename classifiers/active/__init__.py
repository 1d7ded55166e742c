"""Active learning: a worker retrains a classifier on a round's answers, and brings forward what it is unsure of."""
