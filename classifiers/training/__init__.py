"""Training, evaluating, storing and asking a study's models."""
