"""What people would say of a whole corpus, from their labels on a random sample and a model's on all."""
