"""Who belongs to a study, and in which role."""
